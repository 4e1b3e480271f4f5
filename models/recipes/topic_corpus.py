"""The words, texts and names of categories that the topic vectors are fitted to."""

import random
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from wordfreq import top_n_list, word_frequency

from recipes.tables import labelled_lines, read_jsonl, read_tsv
from recipes.url_texts import SYNTAX, words_within

VOCABULARY = 42_000
# Their sections are named as a person would name a category.
NAMED_SOURCES = {"reddit", "huffpost", "odp"}
# The table learns none of these names, so that they can stand for a user's.
UNSEEN_SOURCES = ["wikipedia_schools", "rss_feeds", "shein", "dbpedia", "snippets", "companies"]
LEAST_TEXTS_OF_A_NAME = 8
TEXTS_FOR_EACH_CATEGORY = 60
URLS_FOR_EACH_TEXT = 8


@dataclass
class Named:
    """A text, and the name of its category in one source."""

    source: str
    name: str
    text: str


def tokens_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", unicodedata.normalize("NFKC", text).casefold())


def web_texts(data: Path) -> list[str]:
    """Their labels are not read, so that they can be scored on as categories nobody has seen."""
    folder = data / "webtext"
    homes = read_jsonl(folder / "home-unlabelled.jsonl")
    crawled = read_jsonl(folder / "hplt-unlabelled.jsonl")
    return [
        *(row["text"] for row in read_jsonl(folder / "organizer/train.jsonl")),
        *(f"{row['title']}. {row['description']}\n{row['text']}"[:3000] for row in homes),
        *(row["text"][:3000] for row in crawled if row["lang"] == "eng_Latn"),
    ]


def short_texts(data: Path) -> list[str]:
    return [row["text"][:3000] for row in read_jsonl(data / "text/topics.jsonl")]


def vocabulary(texts: list[str], stop_words: set[str]) -> list[str]:
    """Ranks by the mean of a word's shares of general English and of the texts."""
    counts = Counter(word for text in texts for word in set(tokens_of(text)))
    total = counts.total()
    candidates = {*top_n_list("en", 80_000), *(w for w, n in counts.items() if n >= 3)}
    words = [w for w in candidates - stop_words if tokens_of(w) == [w] and 1 < len(w) < 25]
    words.sort(key=lambda word: (-word_frequency(word, "en") - counts[word] / total, word))
    return [word for word in words if word.isascii()][:VOCABULARY]


def spoken(section: str) -> str:
    """Gives "AskHistorians" as "ask historians", and a path as its last part."""
    parts = re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", re.split("[/.]", section)[-1])
    return " ".join(" ".join(words_within(part.lower()) or [part.lower()]) for part in parts)


def unseen_sources(data: Path) -> list[dict[str, list[str]]]:
    """Gives each source's texts by the names of their categories."""
    sources: dict[str, dict[str, list[str]]] = {source: {} for source in UNSEEN_SOURCES}
    for row in read_jsonl(data / "text/topics.jsonl"):
        if row["source"] in sources:
            sources[row["source"]].setdefault(spoken(row["source_label"]), []).append(row["text"])
    return [
        {name: texts for name, texts in source.items() if len(texts) >= LEAST_TEXTS_OF_A_NAME}
        for source in sources.values()
    ]


def named_texts(data: Path) -> list[Named]:
    named = []
    for row in read_jsonl(data / "text/topics.jsonl"):
        if row["source"] not in UNSEEN_SOURCES:
            named.append(Named("topics", row["label"], row["text"]))
        if row["source"] in NAMED_SOURCES:
            named.append(Named(row["source"], spoken(row["source_label"]), row["text"]))
    named += [Named("topics", *line) for line in labelled_lines("site_descriptions.txt")]

    urls: dict[str, list[str]] = {}
    for row in read_tsv(data / "sites/directory/train.tsv"):
        urls.setdefault(row["label"], []).append(SYNTAX.sub(" ", row["url"].lower()))
    chance = random.Random(1)
    for path, examples in urls.items():
        for _ in range(min(TEXTS_FOR_EACH_CATEGORY, len(examples) // URLS_FOR_EACH_TEXT)):
            runs = re.findall("[a-z]+", " ".join(chance.sample(examples, URLS_FOR_EACH_TEXT)))
            text = " ".join(word for run in runs for word in words_within(run))
            named.append(Named("directory", path.split("/")[-1].replace("_", " "), text))
    return named
