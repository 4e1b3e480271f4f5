"""How long the teacher of url-topics takes to train on two cores, beside fastText."""

import time
from pathlib import Path

from measure.commands import output_of, print_table
from measure.url_models import train_fasttext

RECIPE = ["--characters", "--tune-vectors", "--epochs", "3", "--share-vectors", "--no-verbatim"]


def measure(data: Path, scratch: Path) -> None:
    start = time.perf_counter()
    output_of(
        "webkind",
        "train",
        data / "urls/topics/train.tsv",
        "--output",
        scratch / "model",
        "--threads",
        "2",
        "--quiet",
        *RECIPE,
    )
    middle = time.perf_counter()
    train_fasttext(data, "topics", scratch, threads=2)
    print_table(
        ["seconds", "fastText"],
        [[round(middle - start), round(time.perf_counter() - middle)]],
        name="training-time",
    )
