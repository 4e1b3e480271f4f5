"""Texts made of the words of labelled URLs, which teach the topics that only the URL data has."""

import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from wordfreq import top_n_list

from recipes.tables import Row, read_tsv

TEXTS_FOR_EACH_TOPIC = 8000
URLS_FOR_EACH_TEXT = 6
SYNTAX = re.compile(r"^\w+://|www\.|\.\w{2,5}(\.\w\w)?(?=/|$)|index")


@cache
def known_words() -> frozenset[str]:
    return frozenset(word for word in top_n_list("en", 30000) if len(word) > 2)


def words_within(token: str) -> list[str]:
    """The division into the fewest known words; none where there is no such division."""
    best: dict[int, list[str]] = {0: []}
    for end in range(3, len(token) + 1):
        ways = [[*best[at], token[at:end]] for at in best if token[at:end] in known_words()]
        if ways:
            best[end] = min(ways, key=len)
    return best.get(len(token), [])


def url_texts(data: Path, chance: random.Random) -> Iterator[Row]:
    """All topics get them, or the mere look of such a text would say Adult or Gambling."""
    urls: dict[str, list[str]] = {}
    for row in read_tsv(data / "urls/topics/train.tsv"):
        urls.setdefault(row["label"], []).append(SYNTAX.sub(" ", row["url"].lower()))
    for label, examples in urls.items():
        for number in range(TEXTS_FOR_EACH_TOPIC):
            tokens = re.findall("[a-z]+", " ".join(chance.sample(examples, URLS_FOR_EACH_TEXT)))
            text = " ".join(word for token in tokens for word in words_within(token))
            if text:
                yield {"text": text, "label": label, "section": f"{label} URLs {number // 50}"}
