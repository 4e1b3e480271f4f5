"""Fits a table of word vectors, so that a text's mean vector lies near the name of its category.

Each step has four aims. A text's mean should lie among other texts where the teacher puts it. It
should find the words that the teacher finds for it. Its opening should find the rest of it. And a
text whose category is known should find that category's name among the others of its source.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from recipes.topic_corpus import Named, tokens_of

WORDS_OF_A_TEXT = 160
WORDS_OF_AN_OPENING = 6
# More steps fit the names of the sources better, and names that are new worse.
STEPS = 600
BATCH = 256
SHARPNESS = 14.0
WEIGHT_OF_TEACHER = 0.2
WEIGHT_OF_OPENINGS = 0.3


class Table(torch.nn.Module):  # type: ignore[misc]
    """A word's vector is a linear map of its fixed features, plus a correction of its own."""

    def __init__(self, words: list[str], features: Tensor, idfs: Tensor, dimensions: int) -> None:
        super().__init__()
        self.indices = {word: index for index, word in enumerate(words)}
        self.features = features
        self.map = torch.nn.Parameter(torch.eye(features.shape[1], dimensions))
        self.corrections = torch.nn.Parameter(torch.zeros(len(words), dimensions))
        self.idfs = idfs / idfs.mean()
        # A word's weight comes from its features too, so that rare words get a fair one.
        self.weighing = torch.nn.Parameter(torch.zeros(features.shape[1]))

    def bag_of(self, text: str) -> np.ndarray:
        known = [self.indices[word] for word in tokens_of(text) if word in self.indices]
        return np.array(known, dtype=np.int64)

    def rows(self, indices: Tensor) -> Tensor:
        features = self.features[indices]
        weights = self.idfs[indices] * torch.exp(features @ self.weighing)
        return (features @ self.map + self.corrections[indices]) * weights[:, None]

    def means(self, *groups: Sequence[np.ndarray]) -> tuple[Tensor, ...]:
        """Gives the embedding of each bag of each group."""
        bags = [bag[:WORDS_OF_A_TEXT] for group in groups for bag in group]
        indices, inverse = torch.from_numpy(np.concatenate(bags)).unique(return_inverse=True)
        lengths = torch.tensor([len(bag) for bag in bags])
        starts = lengths.cumsum(0) - lengths
        sums = functional.embedding_bag(inverse, self.rows(indices), starts, mode="sum")
        return tuple(functional.normalize(sums).split([len(group) for group in groups]))


@dataclass
class Lessons:
    """What the teacher made of the web texts and of each word, centred and at unit length."""

    texts: list[str]
    of_texts: Tensor
    of_words: Tensor
    named: list[Named]


def divergence(logits: Tensor, of_teacher: Tensor) -> Tensor:
    """Both ways: each text among the queries, and each query among the texts."""
    by_text = functional.cross_entropy(logits, of_teacher.softmax(1))
    return by_text + functional.cross_entropy(logits.T, of_teacher.T.softmax(1))


def fit(table: Table, lessons: Lessons) -> Tensor:
    chance = random.Random(1)
    texts = [table.bag_of(text) for text in lessons.texts]
    sources: dict[str, dict[str, list[np.ndarray]]] = {}
    for each in lessons.named:
        bag = table.bag_of(each.text)
        if len(bag) > 0 and len(table.bag_of(each.name)) > 0:
            sources.setdefault(each.source, {}).setdefault(each.name, []).append(bag)
    names = {source: [table.bag_of(name) for name in of] for source, of in sources.items()}
    optimizer = torch.optim.AdamW(
        [
            {"params": [table.map], "weight_decay": 0},
            {"params": [table.weighing], "lr": 0.01, "weight_decay": 0},
            {"params": [table.corrections], "weight_decay": 3},
        ],
        lr=0.002,
        fused=True,
    )
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.05, STEPS)
    for _ in range(STEPS):
        chosen = chance.sample(range(len(texts)), BATCH)
        bags = [texts[index] for index in chosen]
        # Most names of categories are common words.
        words = [int(len(lessons.of_words) * chance.random() ** 3) for _ in range(4 * BATCH)]
        source = chance.choices(list(sources), [len(of) ** 0.5 for of in sources.values()])[0]
        by_name = list(sources[source].values())
        labels = [chance.randrange(len(by_name)) for _ in range(BATCH)]
        wholes, openings, rests, queries, named, of_names = table.means(
            bags,
            [bag[:WORDS_OF_AN_OPENING] for bag in bags],
            [bag[WORDS_OF_AN_OPENING:] for bag in bags],
            [np.array([word]) for word in words],
            [chance.choice(by_name[label]) for label in labels],
            names[source],
        )
        taught = lessons.of_texts[chosen]
        sharp, own = SHARPNESS, torch.arange(BATCH)
        itself = 2 * torch.eye(BATCH)
        loss = WEIGHT_OF_TEACHER * (
            divergence(sharp * wholes @ queries.T, 2 * sharp * taught @ lessons.of_words[words].T)
            + divergence(
                sharp * (wholes @ wholes.T - itself), 1.5 * sharp * (taught @ taught.T - itself)
            )
        )
        loss += WEIGHT_OF_OPENINGS * functional.cross_entropy(sharp * openings @ rests.T, own)
        loss += functional.cross_entropy(sharp * named @ of_names.T, torch.tensor(labels))
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        schedule.step()
    return table.rows(torch.arange(len(table.indices))).detach()
