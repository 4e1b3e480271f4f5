"""Draws the plots of the docs, into docs/plots."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

FOLDER = Path(__file__).parents[2] / "docs/plots"


def save(figure: Figure, name: str) -> None:
    """The same figures give the same file."""
    FOLDER.mkdir(exist_ok=True)
    with mpl.rc_context({"svg.hashsalt": name, "svg.fonttype": "none"}):
        figure.savefig(FOLDER / f"{name}.svg", metadata={"Date": None, "Creator": None})


def plot_sweeps(name: str, measure: str, sweeps: Mapping[str, Mapping[str, float]]) -> None:
    figure = Figure(figsize=(8, 2.8), layout="constrained")
    panels = figure.subplots(1, len(sweeps), sharey=True)
    for axes, (parameter, points) in zip(panels, sweeps.items(), strict=True):
        axes.plot(list(points), list(points.values()), marker="o")
        axes.set(xlabel=parameter, ylabel=measure)
        axes.grid(alpha=0.3)
    save(figure, name)


def plot_learning_curve(name: str, ways: Sequence[str], points: Sequence[Sequence[float]]) -> None:
    """A point has the number of rows, and then the accuracy of each way."""
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    rows, *curves = zip(*points, strict=True)
    for way, curve in zip(ways, curves, strict=True):
        axes.plot(rows, curve, marker="o", label=way)
    axes.set(xscale="log", xlabel="rows labelled", ylabel="accuracy on 23 web topics")
    axes.grid(alpha=0.3)
    axes.legend()
    save(figure, name)


def plot_bars(
    name: str,
    measures: Sequence[str],
    bars: Mapping[str, Sequence[float]],
    row_height: float = 0.45,
) -> None:
    figure = Figure(figsize=(8, row_height * len(bars) + 1), layout="constrained")
    axes = figure.subplots()
    height = 0.8 / len(measures)
    for number, measure in enumerate(measures):
        positions = [row + (number + 0.5) * height - 0.4 for row in range(len(bars))]
        axes.barh(positions, [figures[number] for figures in bars.values()], height, label=measure)
    axes.set_yticks(range(len(bars)), list(bars))
    axes.invert_yaxis()
    axes.grid(axis="x", alpha=0.3)
    figure.legend(loc="outside upper center", ncols=len(measures))
    save(figure, name)
