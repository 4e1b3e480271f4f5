"""fastText's classifiers in webkind and in its own command: their speed, and their scores."""

import json
import random
import re
import resource
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

from measure.commands import Cost, cost_of, output_of, print_table, turns_of
from measure.workloads import Runner, ours
from recipes.tables import read_jsonl, write_lines

PAIRS = "-wordNgrams 2 -bucket 500000"
# Each has the field that it learns, its flags for training, and those for quantising, if any.
MODELS = {
    "softmax, bigrams": ("is_tutorial", f"-dim 100 {PAIRS}", ""),
    "softmax": ("topic", "-dim 100", ""),
    "one-against-all, bigrams": ("topic", f"-dim 50 -loss ova {PAIRS}", ""),
    # These two are built like lid.176.bin and lid.176.ftz.
    "subwords": ("topic", "-dim 16 -loss hs -minn 2 -maxn 4", ""),
    "subwords, quantised": (
        "topic",
        "-dim 16 -loss hs -minn 2 -maxn 4",
        "-qnorm -cutoff 50000",
    ),
}


def trained(lines: Path, training: str, quantising: str) -> Path:
    model = lines.with_name("model")
    files = ("-input", lines, "-output", model, "-verbose", "0")
    output_of("fasttext", "supervised", *files, *f"-lr 1 -epoch 3 -thread 1 {training}".split())
    if quantising:
        output_of("fasttext", "quantize", *files, *quantising.split())
    return model.with_suffix(".ftz" if quantising else ".bin")


def largest_difference(model: Path, texts: Path) -> float:
    records = output_of("webkind", "text", "--input", texts, "--model", model).splitlines()
    lines = output_of("fasttext", "predict-prob", model, texts, "-1").splitlines()
    largest = 0.0
    for record, line in zip(records, lines, strict=True):
        words = line.replace("__label__", "").split()
        theirs = dict(zip(words[::2], map(float, words[1::2]), strict=True))
        for label, score in json.loads(record)["predictions"]["model"]["scores"].items():
            largest = max(largest, abs(score - theirs.get(label, 0)))
    return largest


def in_user_time(runner: Runner) -> Runner:
    """The kernel's time to load a large model varies by more than the texts take."""

    def used() -> float:
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime

    def run() -> Cost:
        before = used()
        return replace(runner(), seconds=used() - before)

    return run


def compared(name: str, model: Path, texts: list[str], scratch: Path) -> list[object]:
    """Each side's time for one text is taken off its time for all."""
    many = write_lines(scratch / "many.txt", texts)
    one = write_lines(scratch / "one.txt", texts[:1])
    runners = [
        in_user_time(run)
        for file in (many, one)
        for run in (
            ours("text", "--input", file, "--model", model, "--no-scores"),
            partial(cost_of, "fasttext", "predict-prob", model, file),
        )
    ]
    turns = turns_of(*runners, rounds=3)
    ratios = [
        (turn[1].seconds - turn[3].seconds) / (turn[0].seconds - turn[2].seconds) for turn in turns
    ]
    difference = largest_difference(model, write_lines(scratch / "some.txt", texts[:2000]))
    return [name, f"{median(ratios):.1f}", f"{difference:.4f}"]


def measure(data: Path, scratch: Path) -> None:
    rows = read_jsonl(data / "webtext/organizer/train.jsonl")
    random.Random(1).shuffle(rows)
    # fastText ends a text at "</s>", and webkind drops a byte order mark at the start of a line.
    texts = [" ".join(re.sub("</s>|\ufeff", " ", row["text"]).split()) for row in rows]
    for row in rows:
        row["is_tutorial"] = str(row["format"] == "Tutorial")

    def row_of(name: str) -> list[object]:
        field, training, quantising = MODELS[name]
        lines = [
            f"__label__{row[field].replace(' ', '_')} {text}"
            for row, text in zip(rows, texts, strict=True)
        ]
        model = trained(write_lines(scratch / "train.txt", lines), training, quantising)
        return compared(name, model, texts, scratch)

    print_table(
        ["model", "times as fast", "largest score difference"],
        map(row_of, MODELS),
        name="fasttext-models",
    )
