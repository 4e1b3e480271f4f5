"""usage: python -m recipes.students NAME DATA ROWS FOLDER

Writes the lists on which a URL model that learnt from ROWS teaches its student: addresses, words to
make more addresses of, and addresses that neither model sees.
"""

import lzma
import random
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from anyascii import anyascii
from wordfreq import top_n_list

from recipes.public_suffixes import PublicSuffixes
from recipes.scored_sites import scored_domains
from recipes.tables import labelled_lines, own_lines, read_jsonl, read_tsv, write_lines
from recipes.word_lists import GLOSSED

SCORED = (
    "urls/topics/test.tsv",
    "urls/kids/test.tsv",
    "urls/kids-2023.tsv",
    "sites/directory/test.tsv",
    "sites/must-not-block.tsv",
    "sites/vendor-2021.tsv",
)
HOST_LISTS = ("sites/lists.tsv", "more-sites/lists.tsv", "sites/popular.tsv")
URL_LISTS = ("urls/topics/train.tsv", "urls/kids/train.tsv", "sites/directory/train.tsv")
# The teacher's own rows make up this share of the real addresses.
OWN_SHARE = 0.6
# One domain in so many is kept from the student.
UNSEEN_PART = 12
ENGLISH_COPIES = 4
COPIES_OF_TELLING_WORDS = 12
# Hosts in these languages are seldom spelled in a way that the glossary knows.
OTHER_SCRIPTS = {"ar", "fa", "he", "hi", "ja", "ko", "th", "ur", "zh"}


def bare(url: str) -> str:
    return url.rpartition("://")[2].removeprefix("www.").removesuffix("/").lower()


def listed(data: Path, names: Iterable[str]) -> Iterator[str]:
    for name in names:
        yield from (bare(row.get("url") or row["host"]) for row in read_tsv(data / name))


def words(data: Path) -> Iterator[str]:
    """A word that stands here more often is drawn more often."""
    with lzma.open(data / "words/glove.840B.300d.top50k.txt.xz", "rt", encoding="utf-8") as lines:
        yield from [line.partition(" ")[0].lower() for line in lines] * ENGLISH_COPIES
    yield from top_n_list("en", 80_000)
    for language in sorted(GLOSSED.keys() - OTHER_SCRIPTS):
        for word in top_n_list(language, GLOSSED[language] // 8):
            yield word
            yield anyascii(word).lower()
    for name in ("site_words.txt", "helping_words.txt"):
        for _, line in labelled_lines(name):
            yield from line.split() * COPIES_OF_TELLING_WORDS
    for line in own_lines("kids_words.txt"):
        yield from line.split()[2:] * COPIES_OF_TELLING_WORDS


def write(name: str, data: Path, rows: Path, folder: Path) -> None:
    suffixes = PublicSuffixes(data)
    scored = scored_domains(data, suffixes, *SCORED)

    def domain_of(address: str) -> str:
        return suffixes.domain_of(address.partition("/")[0])

    own = [bare(row["url"]) for row in (read_tsv if rows.suffix == ".tsv" else read_jsonl)(rows)]
    taken = scored | set(map(domain_of, own))
    others = listed(data, HOST_LISTS + URL_LISTS)
    if name == "site-categories":
        others = (address.partition("/")[0] for address in others)
    seen: list[str] = []
    unseen: list[str] = []
    for address in dict.fromkeys(others):
        if (domain := domain_of(address)) not in taken:
            (seen if zlib.crc32(domain.encode()) % UNSEEN_PART else unseen).append(address)
    own = random.Random(1).choices(own, k=round(len(seen) * OWN_SHARE / (1 - OWN_SHARE)))
    write_lines(folder / "addresses.txt", own + seen)
    write_lines(folder / "unseen.txt", unseen)
    write_lines(folder / "words.txt", (w for w in words(data) if w.isalpha() and len(w) > 2))


if __name__ == "__main__":
    write(sys.argv[1], *map(Path, sys.argv[2:]))
