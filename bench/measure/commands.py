"""Runs webkind and its peers, and prints what came of it."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from statistics import median, median_low
from typing import Any

Word = str | Path
ROOT = Path(__file__).parents[2]


def environment_with(models: Path | None) -> dict[str, str]:
    return {**os.environ, **({"WEBKIND_MODELS": str(models)} if models else {})}


def output_of(*command: Word, models: Path | None = None) -> str:
    """A folder of models stands in for the shipped ones."""
    environment = environment_with(models)
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, env=environment
    ).stdout


def records_of(*words: Word) -> list[dict[str, Any]]:
    """Runs webkind with these words, and parses the JSON Lines that it prints."""
    return [json.loads(line) for line in output_of("webkind", *words).split("\n") if line]


def train(data: Path, model: Path, *flags: Word, models: Path | None = None) -> Path:
    """On one thread, so that a seed gives the same model on any number of cores."""
    command: list[Word] = [
        "webkind",
        "train",
        data,
        "--output",
        model,
        "--quiet",
        "--threads",
        "1",
        *flags,
    ]
    run = subprocess.run(
        command, check=False, capture_output=True, text=True, env=environment_with(models)
    )
    if run.returncode != 0:
        raise RuntimeError(run.stderr)
    return model


def evaluate(data: Path, *flags: Word, models: Path | None = None) -> dict[str, Any]:
    """Measures the model itself, without the table of known sites."""
    lines = output_of(
        "webkind", "eval", data, "--quiet", "--threads", "1", "--no-known", *flags, models=models
    )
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


def turns_of(*runners: Callable[[], Cost], rounds: int = 9) -> list[list[Cost]]:
    """They take turns, so that a busy spell of the machine hits all."""
    return [[run() for run in runners] for _ in range(rounds)]


def race(*runners: Callable[[], Cost], rounds: int = 9) -> list[Cost]:
    """Gives each one's median run."""
    return [median_low(runs) for runs in zip(*turns_of(*runners, rounds=rounds), strict=True)]


def with_range(values: Sequence[float], form: str = ".1f") -> str:
    return f"{median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def replace_marked(marked: re.Pattern[str], content: str) -> bool:
    """Puts `content` between the pattern's two groups, and says whether any page has them."""
    pages = [
        page
        for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
        if marked.search(page.read_text("utf-8"))
    ]
    for page in pages:
        text = marked.sub(lambda found: found[1] + content + found[2], page.read_text("utf-8"))
        page.write_text(text, "utf-8")
    return bool(pages)


def write_headline(name: str, figure: str) -> None:
    """Replaces the figure between the comments NAME and "/" within a line of any page."""
    replace_marked(re.compile(rf"(<!--{re.escape(name)}-->).*?(<!--/-->)"), figure)


def write_into_manual(name: str, table: str) -> None:
    """Replaces what stands between the comments "table NAME" and "end" on any page."""
    marked = re.compile(rf"(<!-- table {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    if not replace_marked(marked, table):
        print(f"No page has the table {name}.", file=sys.stderr)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], name: str = "") -> None:
    """Prints row by row, since some take minutes. A table with a name goes into the manual too."""
    lines = []
    for row in chain([header, ["---"] * len(header)], rows):
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        lines.append(f"| {' | '.join(cells)} |\n")
        print(lines[-1], end="", flush=True)
    print()
    if name:
        write_into_manual(name, "".join(lines))
