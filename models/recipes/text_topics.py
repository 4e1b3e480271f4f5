"""The rows of text-topics: public texts, how sites speak of themselves, and the words of URLs."""

import random
from collections.abc import Iterator
from pathlib import Path

from recipes.tables import Row, labelled_lines, read_jsonl
from recipes.url_texts import url_texts

SAMPLES_OF_EACH_DESCRIPTION = 200
SHARE_OF_WORDS_KEPT = 0.35


def description_samples() -> Iterator[Row]:
    chance = random.Random(1)
    for label, line in labelled_lines("site_descriptions.txt"):
        for _ in range(SAMPLES_OF_EACH_DESCRIPTION):
            words = [word for word in line.split() if chance.random() < SHARE_OF_WORDS_KEPT]
            yield {"text": " ".join(words) or line, "label": label, "section": line}


def rows(data: Path) -> list[Row]:
    """Validation holds out whole sections, since many sources cover a single topic."""
    texts = [
        {
            "text": row["text"],
            "label": row["label"],
            "section": f"{row['source']}/{row['source_label']}",
        }
        for row in read_jsonl(data / "text/topics.jsonl")
    ]
    return [*texts, *description_samples(), *url_texts(data, random.Random(1))]
