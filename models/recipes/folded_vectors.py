"""usage: python -m recipes.folded_vectors DATA VECTORS FOLDER   Writes what fold_vectors packs.

FOLDER must hold stop_words.txt, and the models of `SAYS` as they were trained on VECTORS. Such a
model's head is linear in a text's embedding, so it reads only a few directions of the word vectors.
This finds the directions that serve all the heads together.
"""

import random
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from recipes.tables import read_jsonl, write_lines

Matrix: TypeAlias = NDArray[np.float64]
Tensors: TypeAlias = dict[str, Matrix]

# The heads span 88 directions. With 64, the errors in their logits are up to four times as large.
DIMENSIONS = 96
# How much the errors in each model's logits count. Those in the embedding itself count too, since
# its length scales the logits, and its direction tells unfamiliar texts. page-type keeps the whole
# vectors all the same, since folding cost it up to three of 138 pages.
SAYS = {"text-topics": 2, "web-topics": 1, "web-formats": 1, "page-type": 1, "foreign-formats": 0.6}
SAY_OF_EMBEDDING = 3
SAMPLE_SIZE = 6000
STEPS = 150


@dataclass(frozen=True)
class Sample:
    """Each text's embedding at unit length, and the sum of its words' squared lengths in that."""

    embeddings: Matrix
    squares: Matrix

    def squared_lengths(self, folding: Matrix, residual: float) -> Matrix:
        return ((self.embeddings @ folding.T) ** 2).sum(1, keepdims=True) + residual * self.squares


def power(symmetric: Matrix, exponent: float) -> Matrix:
    values, directions = np.linalg.eigh(symmetric)
    return directions * values**exponent @ directions.T


def sample_of(
    data: Path, rows: dict[str, int], vectors: Matrix, models: dict[str, Tensors]
) -> Sample:
    """Of training texts, whole and cut short, since a few words point in far more directions."""

    def words_in(table: str, *fields: str) -> list[list[int]]:
        chosen = random.Random(1).sample(read_jsonl(data / table), SAMPLE_SIZE)
        texts = (" ".join(row[field] for field in fields).lower() for row in chosen)
        all_words = (re.findall(r"[^\W\d_]+|\d+", text) for text in texts)
        return [[rows[word] for word in words if word in rows] for words in all_words]

    web = words_in("webtext/organizer/train.jsonl", "text")
    short = words_in("text/topics.jsonl", "text")
    homes = words_in("homes/train.jsonl", "title", "title", "description", "text")
    texts = {
        "web-topics": web + [words[:20] for words in web[::2]],
        "text-topics": homes + short + [words[:3] for words in short[::3]],
    }
    sums, squares = [], []
    for name, of_model in texts.items():
        for words in filter(None, of_model):
            weighted = models[name]["network.word_weights"][words, None] * vectors[words]
            sums.append(weighted.sum(0))
            squares.append([(weighted**2).sum()])
    lengths = np.linalg.norm(sums, axis=1, keepdims=True)
    return Sample(sums / lengths, squares / lengths**2)


def telling_directions(embeddings: Matrix, models: dict[str, Tensors]) -> Matrix:
    """Reduced-rank regression. A softmax ignores what all logits share, so the heads lose that."""
    targets = [SAY_OF_EMBEDDING * np.eye(embeddings.shape[1])]
    for name, model in models.items():
        head = model["mix"][1] * model["network.output.weight"]
        targets.append(SAYS[name] * (head - head.mean(0)))
    spread = power(embeddings.T @ embeddings / len(embeddings), 0.5)
    directions = np.linalg.svd(np.vstack(targets) @ spread, full_matrices=False)[2]
    return directions[:DIMENSIONS] @ np.linalg.inv(spread)


def keeping_lengths(directions: Matrix, sample: Sample) -> tuple[Matrix, float]:
    """Stretches the directions, and fits the residual that stands for all others, until each text
    has a length near 1. It is gradient descent on the squared logarithms of the lengths."""
    embeddings = sample.embeddings
    overlap = directions @ (embeddings.T @ embeddings / len(embeddings))
    folding, residual = power(overlap @ overlap.T, 0.5) @ directions, 0.2
    for step in range(STEPS):
        folded = embeddings @ folding.T
        squares = sample.squared_lengths(folding, residual)
        errors = np.log(squares) / squares
        values, axes = np.linalg.eigh(folded.T @ (folded * errors) / len(folded))
        rate = 0.5 if step < 8 else 2
        folding = axes * np.exp(-rate * values) @ axes.T @ folding
        residual *= np.exp(-3 * np.mean(errors * residual * sample.squares))
    return folding, residual


def write_rows(path: Path, keys: list[str], rows: Matrix) -> None:
    lines = zip(keys, rows, strict=True)
    write_lines(path, (" ".join([key, *(f"{x:.6f}" for x in row)]) for key, row in lines))


def main(data: Path, vectors_file: Path, folder: Path) -> None:
    shipped = load_file(vectors_file)
    models = {name: load_file(folder / f"{name}.safetensors") for name in SAYS}
    centre = models["text-topics"]["network.centre"].astype(np.float64)
    table = shipped["network.table"][:, : len(centre)] * shipped["network.table.scales"][:, None]
    vectors = table - centre
    words = shipped["vocabulary"].tobytes().decode().splitlines()
    stop_words = set((folder / "stop_words.txt").read_text(encoding="utf-8").split())
    rows = {word: row for row, word in enumerate(words) if word not in stop_words}

    sample = sample_of(data, rows, vectors, models)
    folding, residual = keeping_lengths(telling_directions(sample.embeddings, models), sample)
    folded = sample.embeddings @ folding.T / np.sqrt(sample.squared_lengths(folding, residual))
    unfolding = np.linalg.lstsq(folded, sample.embeddings)[0]
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    write_rows(folder / "words.txt", words, directions @ folding.T)
    write_lines(folder / "residual.txt", [f"{residual:.6f}"])
    write_rows(folder / "unfolding.txt", list(map(str, range(DIMENSIONS))), unfolding)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
