"""The shipped URL models beside fastText, on URLs and on hosts."""

import re
from pathlib import Path

from sklearn.metrics import roc_auc_score

from measure.commands import ROOT, evaluate, output_of, print_table
from recipes.tables import Row, host_of, read_tsv, write_jsonl, write_lines

FASTTEXT_FLAGS = "-minn 3 -wordNgrams 2 -dim 32 -epoch 3 -verbose 0"
QUANTISING = "-cutoff 100000 -retrain -qnorm -epoch 1 -thread 1 -verbose 0"
FASTTEXT_FLAGS_BY_SET = {"topics": "-maxn 7 -lr 0.4", "kids": "-maxn 6 -lr 0.3"}


def tokens(url: str) -> str:
    """fastText splits at spaces only. Its time does not include this step."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"^\w+://(www\.)?", "", url.lower())))


def labelled_lines_of(data: Path, name: str) -> list[str]:
    rows = read_tsv(data / "urls" / name / "train.tsv")
    return [f"__label__{row['label']} {tokens(row['url'])}" for row in rows]


def train_fasttext(data: Path, name: str, scratch: Path, threads: int = 1) -> Path:
    lines = labelled_lines_of(data, name)
    flags = f"{FASTTEXT_FLAGS} {FASTTEXT_FLAGS_BY_SET[name]} -thread {threads}".split()
    source = write_lines(scratch / "train.txt", lines)
    output_of("fasttext", "supervised", "-input", source, "-output", scratch / name, *flags)
    return scratch / f"{name}.bin"


def fasttext_figure(model: Path, rows: list[Row], metric: str, scratch: Path) -> float:
    source = write_lines(scratch / "test.txt", [tokens(row["url"]) for row in rows])
    lines = output_of("fasttext", "predict-prob", model, source).splitlines()
    answers = [line.removeprefix("__label__").split() for line in lines]
    if metric == "accuracy":
        pairs = zip(answers, rows, strict=True)
        return sum(label == row["label"] for (label, _), row in pairs) / len(rows)
    scores = [float(score) if label == "Kids" else 1 - float(score) for label, score in answers]
    return float(roc_auc_score([row["label"] == "Kids" for row in rows], scores))


def compare_figures(data: Path, peers: dict[str, Path], scratch: Path) -> None:
    table = []
    for name, test, metric in [
        ("topics", "topics/test", "accuracy"),
        ("kids", "kids/test", "auc"),
        ("kids", "kids-2023", "auc"),
    ]:
        urls = read_tsv(data / "urls" / f"{test}.tsv")
        hosts = [{**row, "url": host_of(row["url"])} for row in urls]
        figures = []
        for rows in (urls, hosts):
            write_jsonl(scratch / "test.jsonl", rows)
            figures.append(evaluate(scratch / "test.jsonl", "--model", f"url-{name}")[metric])
            figures.append(fasttext_figure(peers[name], rows, metric, scratch))
        table.append([f"`url-{name}`", test, metric.replace("auc", "AUC"), *figures])
    header = ["model", "set", "figure", "URLs", "fastText", "hosts only", "fastText"]
    print_table(header, table, name="url-models")


def compare_sizes(data: Path, peer: Path, scratch: Path) -> None:
    """fastText at its smallest keeps 100,000 rows, quantised, and trains on them again."""
    source = write_lines(scratch / "train.txt", labelled_lines_of(data, "topics"))
    output_of(
        "fasttext",
        "quantize",
        "-input",
        source,
        "-output",
        peer.with_suffix(""),
        *QUANTISING.split(),
    )
    test = data / "urls/topics/test.tsv"
    own = ROOT / "models/url-topics.safetensors"
    rows = [["`url-topics`", megabytes(own), evaluate(test, "--model", "url-topics")["accuracy"]]]
    for name, file in [("fastText", peer), ("fastText, quantised", peer.with_suffix(".ftz"))]:
        rows.append(
            [name, megabytes(file), fasttext_figure(file, read_tsv(test), "accuracy", scratch)]
        )
    print_table(["model", "MB", "accuracy"], rows, name="url-sizes")


def megabytes(file: Path) -> int:
    return round(file.stat().st_size / 1e6)


def measure(data: Path, scratch: Path) -> None:
    peers = {name: train_fasttext(data, name, scratch) for name in FASTTEXT_FLAGS_BY_SET}
    compare_figures(data, peers, scratch)
    compare_sizes(data, peers["topics"], scratch)
