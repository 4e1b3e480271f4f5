"""Runs webkind and its peers, and prints what came of it."""

import json
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Word = str | Path


def output_of(*command: Word) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def train(data: Path, model: Path, *flags: Word) -> Path:
    """On one thread, so that a seed gives the same model on any number of cores."""
    output_of("webkind", "train", data, "--output", model, "--quiet", "--threads", "1", *flags)
    return model


def evaluate(data: Path, *flags: Word) -> dict[str, Any]:
    """Measures the model itself, without the table of known sites."""
    lines = output_of("webkind", "eval", data, "--quiet", "--threads", "1", "--no-known", *flags)
    evaluation: dict[str, Any] = json.loads(lines.split("\n")[0])
    return evaluation


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    peak_megabytes: float
    output: str


def cost_of(*command: Word, keeps_output: bool = False) -> Cost:
    """GNU time starts it, or Python's own memory would count as its peak."""
    start = time.perf_counter()
    run = subprocess.run(
        ["time", "--format=%M", *command],
        check=True,
        stdout=subprocess.PIPE if keeps_output else subprocess.DEVNULL,
        text=True,
        stderr=subprocess.PIPE,
    )
    seconds = time.perf_counter() - start
    return Cost(seconds, int(run.stderr.split()[-1]) * 1024 / 1e6, run.stdout or "")


def race(*runners: Callable[[], Cost], rounds: int = 9) -> list[Cost]:
    """Each one's quickest run. They take turns, so that a busy spell of the machine hits all."""
    costs = [[run() for run in runners] for _ in range(rounds)]
    return [min(runs) for runs in zip(*costs, strict=True)]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Row by row, since some take minutes."""

    def print_row(row: Sequence[object]) -> None:
        cells = (f"{cell:.4f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("|", " | ".join(cells), "|", flush=True)

    print_row(header)
    print_row(["---"] * len(header))
    for row in rows:
        print_row(row)
    print()
