"""The rows and flags of web-topics, web-formats, foreign-formats and page-type."""

import math
import random
import re
from collections import Counter
from functools import partial
from pathlib import Path

from recipes.prevalence import prevalence_flags
from recipes.tables import Row, read_jsonl, read_tsv

# Many corpora have no addresses, so the models must not come to rely on them.
SHARE_WITHOUT_URL = 0.15
SENTENCE_END = r"[.!?\u0964] |\u3002"


def common_flags(hash_bits: int = 17) -> list[str]:
    return [
        *("--share-vectors", "--group-by", "site", "--hash-bits", str(hash_bits), "--address"),
        *("--learning-rate", "0.005"),
    ]


def without_some_urls(rows: list[Row]) -> list[Row]:
    chance = random.Random(1)
    return [row | {"url": ""} if chance.random() < SHARE_WITHOUT_URL else row for row in rows]


def true_shares(data: Path, field: str) -> dict[str, float]:
    shares: Counter[str] = Counter()
    for row in read_tsv(data / "webtext/organizer/priors.tsv"):
        shares.update({row[field]: float(row["weight"])})
    return dict(shares)


def organizer(field: str, own_flags: list[str], data: Path) -> tuple[list[Row], list[str]]:
    rows = [
        row | {"label": row[field]} for row in read_jsonl(data / "webtext/organizer/train.jsonl")
    ]
    shares = true_shares(data, field)
    counts = Counter(row["label"] for row in rows)
    # On held-out sites weighed by the true shares, going half the way there is right most often.
    halfway = {label: math.sqrt(shares[label] * count) for label, count in sorted(counts.items())}
    return without_some_urls(rows), [*common_flags(), *own_flags, *prevalence_flags(halfway)]


def foreign_texts(data: Path, split: str) -> list[Row]:
    """HPLT's texts in 23 languages, with a topic and a format that are model-labelled."""
    texts = read_jsonl(data / "webtext/hplt-unlabelled.jsonl")
    return [
        row | texts[int(row["line"]) - 1] | {"site": row["line"], "url": ""}
        for row in read_tsv(Path(__file__).with_name("foreign_texts.tsv"))
        if row["split"] == split
    ]


def in_paragraphs(text: str, chance: random.Random) -> str:
    """HPLT's texts have lost their line breaks, and a model must not learn that as a style."""
    text = re.sub(r" (?=- )", "\n", text)
    return re.sub(SENTENCE_END, lambda end: end[0] + "\n" * (chance.random() < 0.5), text)


def evened_out(rows: list[Row]) -> list[Row]:
    """Repeats the rows of rare labels, or else any foreign word would speak for the commonest.
    Every second copy is in paragraphs."""
    chance = random.Random(1)
    counts = Counter(row["label"] for row in rows)
    copies = [
        row
        for row in rows
        for _ in range(min(round((max(counts.values()) / counts[row["label"]]) ** 0.7), 5))
    ]
    return [
        row | {"text": in_paragraphs(row["text"], chance)} if number % 2 else row
        for number, row in enumerate(copies)
    ]


def foreign_formats(data: Path) -> tuple[list[Row], list[str]]:
    """English rows teach it the rare formats, through the glosses. They are few, to leave the small
    table to the other languages."""
    english = without_some_urls(read_jsonl(data / "webtext/organizer/train.jsonl"))[::3]
    english, foreign = (
        [row | {"label": row["format"]} for row in rows]
        for rows in (english, foreign_texts(data, "train"))
    )
    return english + evened_out(foreign), [*common_flags(hash_bits=15), "--style"]


def page_types(data: Path) -> tuple[list[Row], list[str]]:
    folder = data / "page-types"
    rows = [row | {"file": str(folder / row["file"])} for row in read_tsv(folder / "train.tsv")]
    return without_some_urls(rows), [*common_flags(), "--style", "--encoding", "utf-8"]


RECIPES = {
    "web-topics": partial(organizer, "topic", []),
    "web-formats": partial(organizer, "format", ["--style"]),
    "foreign-formats": partial(foreign_formats),
    "page-type": partial(page_types),
}
