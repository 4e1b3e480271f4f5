"""What the web may send, under a cap of 1 GB: each input is followed by one that is sound."""

import gzip
import json
import random
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

from measure.commands import Word, cost_of, print_table, write_headline

EXAMPLES = Path(__file__).parents[2] / "examples"
CAP = ["prlimit", f"--as={10**9}"]
MILLION = 10**6

Outcome = tuple[str, str, str, str, float, int]


def gzip_bomb(opening: bytes) -> bytes:
    """Two gigabytes in two megabytes."""
    return gzip.compress(opening) + gzip.compress(b" " * 10 * MILLION) * 200


def blank_png(side: int) -> bytes:
    """Interlaced, so that it can only be decoded whole."""

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    deflate = zlib.compressobj(1)
    # Eight bytes a pixel, and room for the filter bytes of all passes.
    rows = b"".join(deflate.compress(bytes(8 * side + 2)) for _ in range(min(side, 8000)))
    header = struct.pack(">IIBBBBB", side, side, 16, 6, 0, 0, 1)
    parts = (b"IHDR" + header, b"IDAT" + rows + deflate.flush(), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, parts))


def response_record(body: bytes) -> bytes:
    block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Encoding: gzip\r\n\r\n" + body
    head = "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://a.example/\r\n"
    return f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def pages() -> Iterator[tuple[str, str, bytes]]:
    attributes = b" ".join(b"a%d=1" % number for number in range(MILLION))
    yield "a page of 200 MB", "html", b"<p>tennis court " * (200 * MILLION // 16)
    yield "a page of 30 MB", "html", b"<form>" + b"<p>tennis court " * (30 * MILLION // 16)
    yield "100,000 nested tags", "html", b"<form>" + b"<div><b>" * 50_000 + b"tennis<input name=q>"
    yield "4 million stray end tags", "html", b"<form>" + b"<div>" * 300 + b"</span>" * 4 * MILLION
    yield "a million attributes", "html", b"<form>tennis<input " + attributes + b">"
    yield "a million options", "html", b"<form><select name=s>" + b"<option>tennis" * MILLION
    yield "a million scripts with open comments", "html", b"<script><!--<script></script>" * MILLION
    yield "binary junk", "html", random.Random(1).randbytes(10 * MILLION)
    yield "a gzip bomb", "html.gz", gzip_bomb(b"<p>")
    yield "a gzip bomb in an archive", "warc", response_record(gzip_bomb(b"<p>"))


def outcome(name: str, verb: str, *words: Word) -> Outcome:
    cost = cost_of(*CAP, "webkind", verb, "--threads", "2", *words, keeps_output=True)
    first, *_, last = map(json.loads, cost.output.removesuffix("\n").split("\n"))
    answer = first.get("reason", "a result")
    goes_on = "yes" if last["status"] == "ok" else "no"
    return name, verb, answer, goes_on, cost.seconds, round(cost.peak_megabytes)


def outcomes(scratch: Path) -> Iterator[Outcome]:
    for name, extension, content in pages():
        file = scratch / f"input.{extension}"
        file.write_bytes(content)
        for verb in ("page", "forms"):
            yield outcome(name, verb, file, EXAMPLES / "flight-search.html")
    for name, side in [
        ("a PNG of 10 billion pixels", 100_000),
        ("a PNG of 512 MB once decoded", 8000),
        ("a PNG of 190 MB once decoded", 4870),
    ]:
        file = scratch / "input.png"
        file.write_bytes(blank_png(side))
        yield outcome(name, "image", file, file, EXAMPLES / "pitch.png")
    file = scratch / "urls.txt"
    file.write_text(f"a.example/{'a' * 10 * MILLION}\nespn.com\n")
    yield outcome("a URL of 10 MB", "url", "--input", file)


def measure(_data: Path, scratch: Path) -> None:
    rows = list(outcomes(scratch))
    print_table(["input", "verb", "answer", "goes on", "seconds", "peak MB"], rows)
    *_, goes_on, seconds, megabytes = zip(*rows, strict=True)
    if "no" in goes_on:
        raise RuntimeError("a hostile input cost the item after it")
    write_headline("strength seconds", f"{max(seconds):.1f}")
    write_headline("strength memory", str(max(megabytes)))
