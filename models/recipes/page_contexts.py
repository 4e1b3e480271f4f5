"""Titles, descriptions and addresses of pages, each labelled with the domain that a plain search
box on such a page would search. All labels come from rules."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from recipes.tables import labelled_lines, read_jsonl, read_tsv

DOMAIN_OF_CATEGORY = {
    "Arts/Literature": "Books",
    "Arts/Movies": "Movies",
    "Arts/Music": "MusicRecords",
    "Shopping/Music": "MusicRecords",
    "Recreation/Autos": "Automobiles",
    "Shopping/Vehicles": "Automobiles",
}
# These have sites both within the domains and outside them.
MIXED_CATEGORIES = (
    "Recreation/Travel",
    "Recreation/Aviation",
    "Shopping/Publications",
    "Shopping/Entertainment",
    "Arts/",
)
SAMPLES_OF_EACH_DOMAIN = 40
SAMPLES_OF_OTHER = 600
HEADLINES_OF_EACH_DOMAIN = 40
NEWS_SITES = ["", " | Daily Record", " - News", " | The Herald", " - Evening Times", " | Blog"]


@dataclass(frozen=True)
class Context:
    label: str
    title: str
    description: str
    url: str


def subject_words() -> dict[str, list[str]]:
    return {label: line.split(", ") for label, line in labelled_lines("page_subjects.txt")}


def domain_of(text: str, patterns: dict[str, re.Pattern[str]]) -> str:
    """Gives nothing where one word names a domain only in passing."""
    counts = {label: len(pattern.findall(text)) for label, pattern in patterns.items()}
    best = max(counts, key=lambda label: counts[label])
    if counts[best] == 0:
        return "Other"
    return best if counts[best] > 1 else ""


def headlines(
    data: Path, patterns: dict[str, re.Pattern[str]], chance: random.Random
) -> Iterator[Context]:
    """A story about a domain does not make its newspaper a site of that domain."""
    stories = [
        row["text"].partition("\n")[0][:100]
        for row in read_jsonl(data / "text/topics.jsonl")
        if row["source"] in ("huffpost", "reddit")
    ]
    for pattern in patterns.values():
        found = list(filter(pattern.search, stories))
        for story in chance.sample(found, min(len(found), HEADLINES_OF_EACH_DOMAIN)):
            yield Context("Other", story + chance.choice(NEWS_SITES), "", "")


def page_contexts(data: Path, chance: random.Random) -> list[Context]:
    words = subject_words()
    patterns = {
        label: re.compile(rf"(?i)\b(?:{'|'.join(each)})\b") for label, each in words.items()
    }
    found: dict[str, list[Context]] = {}
    for row in read_jsonl(data / "webtext/home-unlabelled.jsonl"):
        label = domain_of(f"{row['title']} {row['description']}", patterns)
        found.setdefault(label, []).append(
            Context(label, row["title"], row["description"], row["url"])
        )
    for row in read_jsonl(data / "webtext/organizer/train.jsonl"):
        title, _, rest = row["text"][:300].partition("\n")
        label = domain_of(f"{title[:100]} {rest[:200]}", patterns)
        if row["format"] == "News Article" and label != "Other":
            label = ""
        found.setdefault(label, []).append(Context(label, title[:100], rest[:200], row["url"]))
    urls: dict[str, list[str]] = {}
    for row in read_tsv(data / "sites/directory/train.tsv"):
        if row["label"] in DOMAIN_OF_CATEGORY or not row["label"].startswith(MIXED_CATEGORIES):
            urls.setdefault(DOMAIN_OF_CATEGORY.get(row["label"], "Other"), []).append(row["url"])

    contexts = chance.sample(found["Other"], SAMPLES_OF_OTHER)
    contexts += [replace(context, label="Other") for context in found[""]]
    contexts += headlines(data, patterns, chance)
    for label, each in words.items():
        real = found.get(label, [])
        contexts += chance.sample(real, min(len(real), SAMPLES_OF_EACH_DOMAIN))
        # A short title has one or two telling words among others that could stand on any page.
        for other in chance.sample(found["Other"], SAMPLES_OF_EACH_DOMAIN):
            title = " ".join([*other.title.split()[: chance.randrange(4)], *chance.sample(each, 2)])
            contexts.append(
                Context(label, title, "", chance.choice(urls.get(label, urls["Other"])))
            )
    return contexts
