"""How long the teacher of url-topics takes to train on two cores, beside fastText."""

import time
from pathlib import Path

from measure.commands import output_of, write_headline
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
    for side, seconds in [("ours", middle - start), ("peer", time.perf_counter() - middle)]:
        print(f"{side}: {seconds:.0f} s")
        write_headline(f"training {side}", f"{seconds:.0f}")
