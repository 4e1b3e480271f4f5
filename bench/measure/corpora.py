"""The models for corpora, the main text, and the rate of annotate beside Python with fastText."""

import json
import re
import statistics
from collections import Counter
from functools import partial
from pathlib import Path

from resiliparse.extract.html2text import extract_plain_text

from measure.commands import Cost, cost_of, evaluate, output_of, print_table
from measure.peers import words_of
from measure.speed import Runner, indexed, ours, python_peer
from measure.url_models import write_lines
from recipes.corpora import true_shares
from recipes.tables import read_jsonl, read_tsv, write_jsonl

FIELDS = {"web-topics": "topic", "web-formats": "format"}
TURNS = 5


def measure_models(data: Path) -> None:
    """The test set has as many rows of each label. The second figure weighs them as on the web."""
    rows: list[list[object]] = []
    for model, field in FIELDS.items():
        flags = ("--model", model, "--column", f"label={field}")
        result = evaluate(data / "webtext/organizer/test.jsonl", *flags)
        shares = true_shares(data, field)
        weights = [(shares[each["label"]], each["recall"]) for each in result["classes"]]
        weighted = sum(share * recall for share, recall in weights) / sum(w for w, _ in weights)
        without_url = evaluate(data / "webtext/organizer/test.jsonl", *flags, "--no-url")
        rows.append([model, result["accuracy"], weighted, without_url["accuracy"]])
    for table in ("test.tsv", "other/index.tsv"):
        flags = ("--model", "page-type", "--encoding", "utf-8")
        with_url, without_url = (
            evaluate(data / "page-types" / table, *flags, *more) for more in ([], ["--no-url"])
        )
        rows.append([f"page-type, {table}", with_url["accuracy"], "", without_url["accuracy"]])
    print_table(["model", "accuracy", "at the true shares", "without URLs"], rows)


def measure_other_languages(data: Path, scratch: Path) -> None:
    """The labels are model-labelled from the start of each text, in six languages."""
    texts = read_jsonl(data / "webtext/hplt-unlabelled.jsonl")
    labelled = read_tsv(Path(__file__).with_name("foreign_texts.tsv"))
    table = scratch / "foreign.jsonl"
    write_jsonl(table, (row | texts[int(row["line"]) - 1] for row in labelled))
    accuracies = [
        evaluate(table, "--model", model, "--column", f"label={field}")["accuracy"]
        for model, field in FIELDS.items()
    ]
    print_table(["texts in other languages", *FIELDS], [[len(labelled), *accuracies]])


def word_f1(text: str, truth: str) -> float:
    found, wanted = (Counter(re.findall(r"\w+", each.lower())) for each in (text, truth))
    return 2 * (found & wanted).total() / max(found.total() + wanted.total(), 1)


def measure_main_text(data: Path) -> None:
    table = data / "page-types/test.tsv"
    rows = read_tsv(table)
    lines = output_of("webkind", "page", "--input", table, "--text", "--encoding", "utf-8")
    own = [json.loads(line).get("text", "") for line in lines.rstrip("\n").split("\n")]
    pages = ((table.parent / row["file"]).read_text(encoding="utf-8") for row in rows)
    peer = [extract_plain_text(page, main_content=True) for page in pages]
    truths = [(table.parent / row["main_text"]).read_text(encoding="utf-8") for row in rows]
    means = [statistics.mean(map(word_f1, texts, truths)) for texts in (own, peer)]
    print_table(["mean word F1 of the main text", "Resiliparse's"], [means])


def compare(name: str, count: int, *runners: Runner) -> list[object]:
    """Takes webkind on one item and on all, and the peer on all. Neither's start counts."""
    turns = [[run() for run in runners] for _ in range(TURNS)]
    start, whole, peer = (statistics.median_low(costs) for costs in zip(*turns, strict=True))
    rates = count / (whole.seconds - start.seconds), count / peer.seconds
    return [name, *map(round, rates), round(whole.peak_megabytes), round(peer.peak_megabytes)]


def train_peers(data: Path, scratch: Path) -> None:
    rows = sorted(read_jsonl(data / "webtext/organizer/train.jsonl"), key=lambda r: r["text"][::-1])
    flags = ["-epoch", "25", "-lr", "1", "-dim", "32", "-verbose", "0"]
    for field in FIELDS.values():
        lines = [f"__label__{r[field].replace(' ', '_')} {words_of(r['text'])}" for r in rows]
        table = write_lines(scratch / "lines.txt", lines)
        output_of("fasttext", "supervised", "-input", table, "-output", scratch / field, *flags)


def annotate(shard: Path, scratch: Path) -> Cost:
    output_of("rm", "-rf", scratch / "out")
    return cost_of("webkind", "annotate", shard, "--output", scratch / "out", "--threads", "1")


def measure_rates(data: Path, scratch: Path) -> None:
    train_peers(data, scratch)
    rows = read_jsonl(data / "webtext/organizer/test.jsonl") * 4
    write_jsonl(scratch / "all.jsonl", rows)
    write_jsonl(scratch / "one.jsonl", rows[:1])
    pages = [row["file"] for name in ("home", "news") for row in indexed(data / "pages" / name)]
    page = partial(ours, "page", "--text", "--model", "url-topics")
    print_table(
        ["work", "a second", "peer", "MB", "peer's MB"],
        [
            compare(
                "annotate",
                len(rows),
                partial(annotate, scratch / "one.jsonl", scratch),
                partial(annotate, scratch / "all.jsonl", scratch),
                python_peer("shards", scratch, [scratch / "all.jsonl"]),
            ),
            compare(
                "main text",
                len(pages),
                page(pages[0]),
                page(*pages),
                python_peer("texts", "", pages),
            ),
        ],
    )
    labelled = read_jsonl(scratch / "all.labelled")
    print_table(
        ["fastText's " + field for field in FIELDS.values()],
        [
            [
                statistics.mean(float(r[f] == r["guessed_" + f]) for r in labelled)
                for f in FIELDS.values()
            ]
        ],
    )


def measure(data: Path, scratch: Path) -> None:
    measure_models(data)
    measure_other_languages(data, scratch)
    measure_main_text(data)
    measure_rates(data, scratch)
