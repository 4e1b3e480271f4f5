"""usage: python -m recipes.glossary ENGLISH CACHE FOLDER   Writes what pack_glossary packs.

Each word passes once through a multilingual transformer, and gets the three English words that
come out most like it. That takes half an hour on one core, so CACHE keeps the transformer's output.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from anyascii import anyascii
from icu import Transliterator
from transformers import AutoModel, AutoTokenizer

from recipes.word_lists import GLOSSED, UNGLOSSED, commonest_words

TRANSFORMER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
GLOSSES = 3
ENGLISH_CANDIDATES = 36_000
# A rare English word is often a name that only looks alike.
PENALTY_OF_RARITY = 0.035
TEMPERATURE = 0.1
# The inverse document frequency of a word of content. Commoner words weigh less.
FULL_RARITY = 6.0
# An English word counts as foreign where it is this many times as common in another language.
HOMOGRAPH_RATIO = 30
ENTRIES = 770_000
RESPELLED_WORDS = 8000


@dataclass
class Entry:
    share: float
    weight: float
    first_share: float
    glosses: list[int]


@cache
def transformer() -> tuple[Any, Any]:
    return AutoTokenizer.from_pretrained(TRANSFORMER), AutoModel.from_pretrained(TRANSFORMER).eval()


def pieces_of(language: str, word: str) -> list[int]:
    """Folding has taken away Greek's final sigma, and German's capitals and sharp s. Of those
    spellings, the transformer knows best that which it cuts into the fewest pieces."""
    spellings = [re.sub("\u03c3$", "\u03c2", word)]
    if language == "de":
        spellings += [word.replace("ss", "ß")]
        spellings += [spelling.capitalize() for spelling in spellings]
    cuts: list[list[int]] = transformer()[0](spellings)["input_ids"]
    return min(cuts, key=len)


def embed(language: str, words: list[str], folder: Path) -> torch.Tensor:
    """Less their mean, which holds what all words of a language share."""
    cached = folder / f"{language}.npy"
    if not cached.exists():
        model = transformer()[1]
        pieces = [pieces_of(language, word) for word in words]
        lengths = torch.tensor([len(each) for each in pieces])
        vectors = torch.zeros(len(words), model.config.hidden_size)
        with torch.no_grad():
            for length in lengths.unique():
                for batch in (lengths == length).nonzero().flatten().split(100):
                    states = model(torch.tensor([pieces[i] for i in batch])).last_hidden_state
                    vectors[batch] = states.mean(1)
        np.save(cached, vectors.half().numpy())
    vectors = torch.from_numpy(np.load(cached)).float()
    return vectors - vectors.mean(0)


def entries_of(
    shares: list[float], vectors: torch.Tensor, english: torch.Tensor
) -> Iterator[Entry]:
    """A word with much meaning lies far from the mean, and so weighs more."""
    candidates = torch.nn.functional.normalize(english[:ENGLISH_CANDIDATES])
    penalties = PENALTY_OF_RARITY * (torch.arange(len(candidates)) + 100).log()
    rarities = (1700 / (30_000 * torch.tensor(shares) + 1.5)).log().clamp(0, FULL_RARITY)
    weights = vectors.norm(dim=1) / english.norm(dim=1).mean() * rarities / FULL_RARITY
    for batch in torch.arange(len(shares)).split(500):
        embeddings = torch.nn.functional.normalize(vectors[batch])
        best = torch.addmm(-penalties, embeddings, candidates.T).topk(GLOSSES)
        firsts = (best.values / TEMPERATURE).softmax(1)[:, 0].tolist()
        for i, first, glosses in zip(batch.tolist(), firsts, best.indices.tolist(), strict=True):
            yield Entry(shares[i], float(weights[i]), first, glosses)


@cache
def traditional() -> Any:  # noqa: ANN401
    return Transliterator.createInstance("Hans-Hant")


def other_spellings(language: str, word: str, rank: int) -> set[str]:
    """Traditional Chinese, and a word as a URL has it."""
    if language == "zh":
        return {traditional().transliterate(word)} - {word}
    if rank >= RESPELLED_WORDS or len(word) < 5 or max(word) > "\u024f":
        return set()
    umlauts = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"} if language == "de" else {})
    return {anyascii(word), anyascii(word.translate(umlauts))} - {word}


def gather_entries(english_words: list[str], cached: Path) -> dict[str, Entry]:
    """Of a word in several languages, that where it is commonest counts."""
    english = embed("en", english_words, cached)
    in_english = dict.fromkeys(english_words, 1e-6) | dict(commonest_words("en", 20_000))
    entries: dict[str, Entry] = {}
    respelled: dict[str, Entry] = {}
    for language, count in GLOSSED.items():
        words, shares = map(list, zip(*commonest_words(language, count), strict=True))
        found = entries_of(shares, embed(language, words, cached), english)
        for rank, (word, entry) in enumerate(zip(words, found, strict=True)):
            if entry.share < HOMOGRAPH_RATIO * in_english.get(word, 0) and entry.share < 0.001:
                continue
            if word not in entries or entries[word].share < entry.share:
                entries[word] = entry
            for spelling in other_spellings(language, word, rank) - in_english.keys():
                respelled.setdefault(spelling, entry)
    return respelled | entries


def write_shares(path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for language in ["en", *GLOSSED, *UNGLOSSED]:
            for rank, (word, share) in enumerate(commonest_words(language, 40_000)):
                print(language, word, share, sep="\t", file=file)
                for spelling in other_spellings(language, word, rank) if language == "zh" else []:
                    print(language, spelling, share / 2, sep="\t", file=file)


def write_glosses(path: Path, entries: dict[str, Entry]) -> None:
    commonest = sorted(entries.items(), key=lambda named: -named[1].share)[:ENTRIES]
    with path.open("w", encoding="utf-8") as file:
        for word, entry in commonest:
            print(word, entry.weight, entry.first_share, *entry.glosses, sep="\t", file=file)


if __name__ == "__main__":
    english_list, cache_folder, folder = map(Path, sys.argv[1:])
    cache_folder.mkdir(exist_ok=True)
    write_shares(folder / "shares.tsv")
    words_of_vectors = english_list.read_text(encoding="utf-8").split()
    write_glosses(folder / "glosses.tsv", gather_entries(words_of_vectors, cache_folder))
    (folder / "glossed.txt").write_text("\n".join(["en", *GLOSSED]) + "\n", encoding="utf-8")
