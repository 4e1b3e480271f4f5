"""Cross-validates form models on the folds of the data, and keeps each row's answer."""

import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import TypeVar

from sklearn.metrics import precision_recall_fscore_support

from measure.commands import Word, output_of, train
from recipes.tables import Row, write_jsonl

FOLDS = [str(fold) for fold in range(10)]
Result = TypeVar("Result")


@dataclass(frozen=True)
class Answer:
    row: Row
    label: str
    is_sure: bool = False

    @property
    def is_right(self) -> bool:
        return self.label == self.row["label"]


@dataclass(frozen=True)
class Fold:
    folder: Path
    training: list[Row]
    held_out: list[Row]

    def table(self, name: str, rows: list[Row]) -> Path:
        write_jsonl(self.folder / f"{name}.jsonl", rows)
        return self.folder / f"{name}.jsonl"


def for_each_fold(rows: list[Row], scratch: Path, work: Callable[[Fold], Result]) -> list[Result]:
    """Side by side, one on each core."""
    folds = [
        Fold(
            Path(mkdtemp(dir=scratch)),
            [row for row in rows if row["fold"] != name],
            [row for row in rows if row["fold"] == name],
        )
        for name in FOLDS
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, folds))


def answers_of(model: Word, rows: list[Row], table: Path) -> list[Answer]:
    """A form without an answer gets an empty label, which is wrong."""
    write_jsonl(table, rows)
    flags = ["--encoding", "utf-8", "--threads", "1"]
    lines = output_of("webkind", "forms", "--model", model, "--input", table, *flags)
    answers = []
    for row, line in zip(rows, lines.removesuffix("\n").split("\n"), strict=True):
        predictions = json.loads(line).get("predictions", {}).values()
        found = [Answer(row, best["label"], best["sure"]) for best in predictions]
        answers.extend(found or [Answer(row, "")])
    return answers


def cross_validate(rows: list[Row], flags: str, scratch: Path) -> list[Answer]:
    def answer(fold: Fold) -> list[Answer]:
        model = train(fold.table("training", fold.training), fold.folder / "model", *flags.split())
        return answers_of(model, fold.held_out, fold.folder / "held-out.jsonl")

    return [each for answers in for_each_fold(rows, scratch, answer) for each in answers]


def of_set(name: str, answers: list[Answer]) -> list[Answer]:
    return [answer for answer in answers if answer.row["set"] == name]


def accuracy(answers: list[Answer]) -> float:
    return sum(answer.is_right for answer in answers) / len(answers)


def precision_recall_f(answers: list[Answer], labels: list[str] | None = None) -> list[float]:
    """Means over the labels."""
    truth = [answer.row["label"] for answer in answers]
    figures = precision_recall_fscore_support(
        truth,
        [answer.label for answer in answers],
        labels=labels or sorted(set(truth)),
        average="macro",
        zero_division=0,
    )
    return [float(figure) for figure in figures[:3]]
