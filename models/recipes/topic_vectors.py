"""usage: python -m recipes.topic_vectors DATA CACHE FOLDER   Writes what pack_topic_vectors packs.

FOLDER must hold glove.txt and stop_words.txt. The teacher takes ten minutes on two cores, so CACHE
keeps its output.
"""

import math
import random
import sys
from collections import Counter
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import normalize

from recipes import topic_corpus as corpus
from recipes.tables import read_tsv
from recipes.teacher import encode
from recipes.topic_fitting import Lessons, Table, fit
from recipes.topic_scaling import clusters, fit_scaling

TEACHER = "sentence-transformers/all-mpnet-base-v2"
DIMENSIONS = 112
TEACHER_FEATURES = 340
WEB_SAMPLE = 3000
SHORT_SAMPLE = 1000
TOPICS = 150


def centred(rows: Tensor) -> Tensor:
    return normalize(rows - rows.mean(0))


def glove_rows(path: Path, words: list[str]) -> Tensor:
    """A word that GloVe lacks gets zeros."""
    known: dict[str, list[float]] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        word, *numbers = line.split(" ")
        known.setdefault(word.casefold(), list(map(float, numbers)))
    rows = dict(zip(known, centred(normalize(torch.tensor(list(known.values())))), strict=True))
    return torch.stack([rows.get(word, torch.zeros(300)) for word in words])


def write_rows(path: Path, keys: list[str], rows: Tensor) -> None:
    lines = (
        " ".join([key, *(f"{x:.5f}" for x in row.tolist())])
        for key, row in zip(keys, rows, strict=True)
    )
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def write_iab(data: Path, path: Path) -> None:
    rows = read_tsv(data / "sites/taxonomies/iab-content-3.1.tsv")
    lines = (f"{row['id']}\t{row['path']}\n" for row in rows)
    path.write_text("".join(lines), encoding="utf-8")


def main(data: Path, cache: Path, folder: Path) -> None:
    web, short = corpus.web_texts(data), corpus.short_texts(data)
    stop_words = set((folder / "stop_words.txt").read_text(encoding="utf-8").split())
    words = corpus.vocabulary(web + short, stop_words)
    of_words = centred(encode(TEACHER, words, 16, cache))
    of_texts = centred(encode(TEACHER, web, 96, cache))

    common = of_words[:15000]
    spread = of_texts.T @ of_texts / len(of_texts) + common.T @ common / len(common)
    axes = torch.linalg.eigh(spread).eigenvectors.flip(1)[:, :TEACHER_FEATURES]
    features = torch.cat([of_words @ axes, glove_rows(folder / "glove.txt", words) / 2], 1)
    counts = Counter(word for text in web for word in set(corpus.tokens_of(text)))
    idfs = torch.tensor([math.log((len(web) + 1) / (counts[word] + 3)) for word in words])
    table = Table(words, features, idfs, DIMENSIONS)
    write_rows(
        folder / "words.txt",
        words,
        fit(table, Lessons(web, of_texts, of_words, corpus.named_texts(data))),
    )

    def embeddings(texts: list[str]) -> Tensor:
        return table.means([table.bag_of(text) for text in texts])[0].detach()

    chance = random.Random(1)
    texts = chance.sample(web, WEB_SAMPLE) + chance.sample(short, SHORT_SAMPLE)
    sample = embeddings(chance.sample(texts, len(texts)))
    topics = clusters(sample, TOPICS)
    for name, rows in (("sample", sample), ("topics", topics)):
        write_rows(folder / f"{name}.txt", [str(index) for index in range(len(rows))], rows)
    sources = [
        [(embeddings([name])[0], embeddings(texts)) for name, texts in source.items()]
        for source in corpus.unseen_sources(data)
    ]
    scaling = fit_scaling(sources, sample, topics)
    (folder / "scaling.txt").write_text(" ".join(map(str, scaling)), encoding="utf-8")
    write_iab(data, folder / "iab.tsv")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
