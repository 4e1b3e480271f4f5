"""The commonest words of each language, with their shares of running text."""

import unicodedata
from importlib.resources import files

import wordfreq

# How many words of each language get glosses: more for those with more of the web.
LARGE = "ar de el es fr hi it ja ko nl pl pt ru th tr zh"
SMALL = "bg ca cs da fa fi he hu id lt lv nb ro sk sl sv uk ur vi"
GLOSSED = dict.fromkeys(LARGE.split(), 40_000) | dict.fromkeys(SMALL.split(), 16_000)
# These are only recognised, so that they are not taken for their neighbours.
UNGLOSSED = ["bn", "hr", "is", "mk", "ta", "tl"]
WORDFREQ_NAMES = {"hr": "sh", "tl": "fil"}


def thai_shares() -> dict[str, float]:
    lines = (files("pythainlp") / "corpus/tnc_freq.txt").read_text(encoding="utf-8").splitlines()
    counts = {word: int(count) for word, count in (line.split("\t") for line in lines)}
    total = sum(counts.values())
    return {word: count / total for word, count in counts.items()}


def commonest_words(language: str, count: int) -> list[tuple[str, float]]:
    name = WORDFREQ_NAMES.get(language, language)
    shares = thai_shares() if language == "th" else wordfreq.get_frequency_dict(name)
    ranked = sorted(shares.items(), key=lambda entry: -entry[1])
    return [
        (word, share)
        for word, share in ranked
        if word and all(unicodedata.category(letter)[0] in "LM" for letter in word)
    ][:count]
