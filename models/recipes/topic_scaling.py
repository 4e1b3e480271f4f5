"""Fits what turns cosines into probabilities, across sets of labels that the table has not seen.

`prototypes` and `background` must do as src/train/labels/prototypes.cpp does.
"""

import random

import torch
from torch import Tensor
from torch.nn import functional

SETS_FROM_EACH_SOURCE = 12
ROWS_OF_A_SET = 300
# The library never lets the threshold that this gives fall below 0.8.
SURE_ACCURACY = 0.85


def clusters(sample: Tensor, count: int) -> Tensor:
    centres = sample[:count]
    for _ in range(10):
        nearest = (sample @ centres.T).argmax(1)
        centres = functional.normalize((1e-3 * centres).index_add(0, nearest, sample))
    return centres


def prototypes(names: Tensor, sample: Tensor) -> Tensor:
    cosines = functional.pad(sample @ names.T, (0, 1), value=0.25)
    shares = (20 * cosines).softmax(1)[:, :-1]
    moved: Tensor = functional.normalize(
        names + 2 * shares.T @ sample / (shares.sum(0)[:, None] + 5)
    )
    return moved


def background(texts: Tensor, labels: Tensor, topics: Tensor) -> Tensor:
    uncovered = topics[(topics @ labels.T).max(1).values < 0.55]
    return (13 * functional.pad(texts @ uncovered.T, (0, 1), value=0.2)).logsumexp(1)


def fit_scaling(
    sources: list[list[tuple[Tensor, Tensor]]], sample: Tensor, topics: Tensor
) -> list[float]:
    """A source has each category's name and texts. Half of the sets lack a third of theirs."""
    chance = random.Random(1)
    sets = []
    for source in sources:
        for number in range(SETS_FROM_EACH_SOURCE):
            chosen = chance.sample(source, chance.randint(min(6, len(source)), len(source)))
            kept = len(chosen) - (len(chosen) // 3 if number % 2 else 0)
            labels = prototypes(torch.stack([name for name, _ in chosen[:kept]]), sample)
            indices = [chance.randrange(len(chosen)) for _ in range(ROWS_OF_A_SET)]
            texts = torch.stack([chance.choice(chosen[index][1]) for index in indices])
            truth = torch.tensor(indices).clamp(max=kept)
            sets.append((texts @ labels.T, background(texts, labels, topics), truth))

    scaling = torch.tensor([12.0, 0.5, 0.0], requires_grad=True)

    def logits(cosines: Tensor, other: Tensor) -> Tensor:
        return torch.cat([scaling[0] * cosines, (scaling[1] * other + scaling[2])[:, None]], 1)

    optimizer = torch.optim.Adam([scaling], lr=0.05)
    for _ in range(250):
        optimizer.zero_grad()
        losses = [functional.cross_entropy(logits(a, b), truth) for a, b, truth in sets]
        torch.autograd.backward(torch.stack(losses).mean())
        optimizer.step()

    best = [(logits(a, b).softmax(1).max(1), truth) for a, b, truth in sets]
    scores = torch.cat([each.values for each, _ in best]).detach()
    right = torch.cat([each.indices == truth for each, truth in best]).float()
    thresholds = [step / 100 for step in range(50, 100)]
    sure = next(least for least in thresholds if right[scores >= least].mean() >= SURE_ACCURACY)
    return [*scaling.tolist(), sure]
