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

from measure.commands import ROOT, Word, output_of, train
from recipes.forms import FOLDS
from recipes.tables import Row, write_jsonl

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

    def models_folder(self) -> Path:
        """Makes a folder that can stand in for that of the shipped models."""
        models = self.folder / "models"
        models.mkdir()
        for table in ("glossary", "vectors", "lexicon"):
            (models / f"{table}.safetensors").symlink_to(ROOT / f"models/{table}.safetensors")
        return models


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


def answers_of(
    model: Word, rows: list[Row], table: Path, models: Path | None = None
) -> list[Answer]:
    """A form without an answer gets an empty label, which is wrong."""
    write_jsonl(table, rows)
    flags = ["--encoding", "utf-8", "--threads", "1"]
    lines = output_of("webkind", "forms", "--model", model, "--input", table, *flags, models=models)
    answers = []
    for row, line in zip(rows, lines.removesuffix("\n").split("\n"), strict=True):
        predictions = json.loads(line).get("predictions", {}).values()
        found = [Answer(row, best["label"], best["sure"]) for best in predictions]
        answers.extend(found or [Answer(row, "")])
    return answers


def cross_validate(rows: list[Row], flags: str, scratch: Path, name: str = "model") -> list[Answer]:
    """Under a shipped model's name, each fold's model is corrected by that model's rules."""

    def answer(fold: Fold) -> list[Answer]:
        models = fold.models_folder()
        table = fold.table("training", fold.training)
        model = train(table, models / f"{name}.safetensors", *flags.split())
        held_out = fold.folder / "held-out.jsonl"
        return answers_of(model, fold.held_out, held_out, None if name == "model" else models)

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
