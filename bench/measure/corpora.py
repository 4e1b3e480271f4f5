"""The models for corpora beside fastText, and the main text beside Resiliparse."""

import re
import statistics
from collections import Counter
from pathlib import Path

from resiliparse.extract.html2text import extract_plain_text

from measure.commands import evaluate, print_table, records_of, write_headline
from measure.languages import first_words
from measure.workloads import python_peer, train_corpus_peers
from recipes.corpora import foreign_texts, true_shares
from recipes.tables import Row, read_jsonl, read_tsv, write_jsonl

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
        if model == "web-topics":
            write_headline("web-topics ours", f"{without_url['accuracy']:.0%}")
            write_headline("web-topics peer", f"{peer[field]:.0%}")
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


def accuracies_of(rows: list[Row], scratch: Path) -> list[str]:
    """For each model, of all answers and of the sure ones, the share that is right."""
    write_jsonl(scratch / "rows.jsonl", ({"text": row["text"]} for row in rows))
    flags = [word for model in FIELDS for word in ("--model", model)]
    records = records_of("text", "--input", scratch / "rows.jsonl", *flags)
    cells = []
    for model, field in FIELDS.items():
        answers = [
            (said["label"] == row[field], said["sure"])
            for row, record in zip(rows, records, strict=True)
            if (said := record.get("predictions", {}).get(model))
        ]
        for right in ([each for each, _ in answers], [each for each, sure in answers if sure]):
            cells.append(f"{sum(right) / len(right):.2f} of {len(right):,}" if right else "none")
    return cells


def measure_lengths_and_languages(data: Path, scratch: Path) -> None:
    english = read_jsonl(data / "webtext/organizer/test.jsonl")
    foreign = foreign_texts(data, "test")
    tables = {
        f"{len(english):,} in English": english,
        **{
            f"their first {n} words": [first_words(row, n) for row in english]
            for n in (100, 30, 10)
        },
        f"{len(foreign)} in 23 other languages": foreign,
    }
    print_table(
        ["texts without URLs", "topics", "sure topics", "formats", "sure formats"],
        [[name, *accuracies_of(rows, scratch)] for name, rows in tables.items()],
        name="corpus-languages",
    )


def word_f1(text: str, truth: str) -> float:
    found, wanted = (Counter(re.findall(r"\w+", each.lower())) for each in (text, truth))
    return 2 * (found & wanted).total() / max(found.total() + wanted.total(), 1)


def measure_main_text(data: Path) -> None:
    table = data / "page-types/test.tsv"
    rows = read_tsv(table)
    records = records_of("page", "--input", table, "--text", "--encoding", "utf-8")
    own = [record.get("text", "") for record in records]
    pages = ((table.parent / row["file"]).read_text(encoding="utf-8") for row in rows)
    peer = [extract_plain_text(page, main_content=True) for page in pages]
    truths = [(table.parent / row["main_text"]).read_text(encoding="utf-8") for row in rows]
    means = [statistics.mean(map(word_f1, texts, truths)) for texts in (own, peer)]
    print_table(["mean word F1 of the main text", "Resiliparse's"], [means], name="main-text")


def measure(data: Path, scratch: Path) -> None:
    measure_models(data, scratch)
    measure_lengths_and_languages(data, scratch)
    measure_main_text(data)
