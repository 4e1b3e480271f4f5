"""The shipped URL models beside fastText, on URLs and on hosts."""

import re
from pathlib import Path

from sklearn.metrics import roc_auc_score

from measure.commands import evaluate, output_of, print_table
from recipes.tables import Row, host_of, read_tsv, write_jsonl

FASTTEXT_FLAGS = "-minn 3 -wordNgrams 2 -dim 32 -epoch 3 -verbose 0"
FASTTEXT_FLAGS_BY_SET = {"topics": "-maxn 7 -lr 0.4", "kids": "-maxn 6 -lr 0.3"}


def tokens(url: str) -> str:
    """fastText splits at spaces only. Its time does not include this step."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"^\w+://(www\.)?", "", url.lower())))


def write_lines(path: Path, lines: list[str]) -> Path:
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


def train_fasttext(data: Path, name: str, scratch: Path, threads: int = 1) -> Path:
    rows = read_tsv(data / "urls" / name / "train.tsv")
    lines = [f"__label__{row['label']} {tokens(row['url'])}" for row in rows]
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
        table.append([f"url-{name}", test, metric, *figures])
    header = ["model", "set", "figure", "URLs", "fastText", "hosts only", "fastText"]
    print_table(header, table)


def measure(data: Path, scratch: Path) -> None:
    peers = {name: train_fasttext(data, name, scratch) for name in FASTTEXT_FLAGS_BY_SET}
    compare_figures(data, peers, scratch)
