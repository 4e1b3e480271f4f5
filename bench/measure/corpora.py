"""The models for corpora beside fastText, and the main text beside Resiliparse."""

import json
import re
import statistics
from collections import Counter
from pathlib import Path

from resiliparse.extract.html2text import extract_plain_text

from measure.commands import evaluate, output_of, print_table, write_headline
from measure.workloads import python_peer, train_corpus_peers
from recipes.corpora import true_shares
from recipes.tables import read_jsonl, read_tsv, write_jsonl

FIELDS = {"web-topics": "topic", "web-formats": "format"}


def fasttext_accuracies(data: Path, scratch: Path) -> dict[str, float]:
    train_corpus_peers(data, scratch)
    write_jsonl(scratch / "test.jsonl", read_jsonl(data / "webtext/organizer/test.jsonl"))
    python_peer("shards", scratch, [scratch / "test.jsonl"])()
    rows = read_jsonl(scratch / "test.labelled")
    return {
        field: statistics.mean(float(row[field] == row["guessed_" + field]) for row in rows)
        for field in FIELDS.values()
    }


def measure_models(data: Path, scratch: Path) -> None:
    """The test set has as many rows of each label. The second figure weighs them as on the web."""
    rows: list[list[object]] = []
    peer = fasttext_accuracies(data, scratch)
    for model, field in FIELDS.items():
        flags = ("--model", model, "--column", f"label={field}")
        result = evaluate(data / "webtext/organizer/test.jsonl", *flags)
        shares = true_shares(data, field)
        weights = [(shares[each["label"]], each["recall"]) for each in result["classes"]]
        weighted = sum(share * recall for share, recall in weights) / sum(w for w, _ in weights)
        without_url = evaluate(data / "webtext/organizer/test.jsonl", *flags, "--no-url")
        rows.append(
            [f"`{model}`", result["accuracy"], weighted, without_url["accuracy"], peer[field]]
        )
        write_headline(model, f"{weighted:.0%}")
    for name, table in [("WCXB's test pages", "test.tsv"), ("other sources", "other/index.tsv")]:
        flags = ("--model", "page-type", "--encoding", "utf-8")
        with_url, without_url = (
            evaluate(data / "page-types" / table, *flags, *more) for more in ([], ["--no-url"])
        )
        rows.append(
            [f"`page-type`, on {name}", with_url["accuracy"], "", without_url["accuracy"], ""]
        )
    print_table(
        ["model", "accuracy", "at the true shares", "without URLs", "fastText, without URLs"],
        rows,
        name="corpus-models",
    )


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
    print_table(
        ["texts in other languages", *FIELDS],
        [[len(labelled), *accuracies]],
        name="corpus-languages",
    )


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
    print_table(["mean word F1 of the main text", "Resiliparse's"], [means], name="main-text")


def measure(data: Path, scratch: Path) -> None:
    measure_models(data, scratch)
    measure_other_languages(data, scratch)
    measure_main_text(data)
