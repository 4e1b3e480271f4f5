"""Makes ICU's data library again with only the items that webkind and its libraries read.

Most of the data is for locales, collation and time zones. SQLite links ICU for its collations, but
reads those only when a query asks for one.
"""

import itertools
import re
import struct
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

# Every charset and its aliases, character properties, the normalisations with IDNA's among them,
# and the rules and dictionaries that break words.
USED = re.compile(
    r"[^/]+\.(cnv|nrm)|(cnvalias|uemoji|ulayout)\.icu|brkitr/([^/]+\.(res|dict)|word[^/]*\.brk)"
)
# A package's header has its length, a magic number, 8 bytes about the machine, and its format.
HEADER = re.compile(rb"..\xda\x27.{8}CmnD", re.DOTALL)
ALIGNMENT = 16
ASSEMBLY = """\
.section .note.GNU-stack, "", @progbits
.section .rodata
.balign {alignment}
.globl {symbol}
.type {symbol}, @object
{symbol}: .incbin "package"
.size {symbol}, . - {symbol}
"""


def read_package(library: bytes) -> tuple[bytes, dict[str, bytes]]:
    """The header and the items, as ICU's ucmndata.h lays them out. The last item is left out, since
    its length is not stored. It is the last locale of the alphabet."""
    found = HEADER.search(library)
    if found is None:
        raise ValueError("the library holds no package of ICU's data")
    table = found.start() + struct.unpack_from("=H", library, found.start())[0]
    (count,) = struct.unpack_from("=I", library, table)
    entries = [struct.unpack_from("=II", library, table + 4 + 8 * index) for index in range(count)]
    items = {}
    for (name, start), (_, end) in itertools.pairwise(entries):
        text = library[table + name : library.index(b"\0", table + name)].decode()
        items[text] = library[table + start : table + end]
    return library[found.start() : table], items


def write_package(header: bytes, items: dict[str, bytes]) -> bytes:
    names = b"".join(name.encode() + b"\0" for name in items)
    name_offset = 4 + 8 * len(items)
    padding = bytes(-(name_offset + len(names)) % ALIGNMENT)
    item_offset = name_offset + len(names) + len(padding)
    table = struct.pack("=I", len(items))
    for name, item in items.items():
        table += struct.pack("=II", name_offset, item_offset)
        name_offset += len(name) + 1
        item_offset += len(item)
    return b"".join([header, table, names, padding, *items.values()])


def write_trimmed(source: Path, target: Path) -> None:
    header, items = read_package(source.read_bytes())
    used = {name: item for name, item in items.items() if USED.fullmatch(name.partition("/")[2])}
    symbol = f"icudt{source.suffix[1:]}_dat"
    with TemporaryDirectory() as scratch:
        (Path(scratch) / "package").write_bytes(write_package(header, used))
        assembly = ASSEMBLY.format(symbol=symbol, alignment=ALIGNMENT)
        subprocess.run(["as", "-o", "data.o"], input=assembly.encode(), cwd=scratch, check=True)
        subprocess.run(["ld", "-shared", "-o", target, Path(scratch) / "data.o"], check=True)
