import datetime
import json
import subprocess
import sys
from pathlib import Path

import datasets
import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from datatrove.data import Document

import webkind
from webkind.datatrove import Annotator

TEXTS = [
    "The striker scored twice in the cup final.",
    "Simmer the onions, and add the broth.",
    None,
]
TOPICS = ["Sports & Fitness", "Food & Dining", None]


def annotate(*words):
    subprocess.run([Path(sys.executable).with_name("webkind"), "annotate", *words], check=True)


def test_parquet_keeps_every_type_and_opens_in_pyarrow_and_duckdb(tmp_path):
    table = pa.table(
        {
            "id": pa.array([2**64 - 1, 0, None], pa.uint64()),
            "text": pa.array(TEXTS, pa.large_string()),
            "metadata": [{"url": "a.example", "tags": [[1], [], None]}, None, {"url": None}],
            "seen": pa.array(
                [datetime.datetime(2026, 1, 1), None, None], pa.timestamp("ms", "UTC")
            ),
            "kind": pa.array(["a", "b", "a"]).dictionary_encode(),
            "bytes": [b"\xff", b"", None],
        }
    )
    pq.write_table(table, tmp_path / "a.parquet")
    annotate(tmp_path / "a.parquet", "--output", tmp_path / "out")
    written = pq.read_table(tmp_path / "out")
    assert written.drop_columns("webkind").equals(pq.read_table(tmp_path / "a.parquet"))
    query = f"""SELECT webkind.predictions."web-topics".label FROM '{tmp_path}/out/*.parquet'"""
    assert [label for (label,) in duckdb.sql(query).fetchall()] == TOPICS


def test_json_lines_become_parquet_without_a_changed_value(tmp_path):
    rows = [{"id": 2**63 + 1, "date": "2026-01-01", "text": text} for text in TEXTS]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    annotate(tmp_path / "a.jsonl", "--output", tmp_path / "out", "--format", "parquet")
    assert pq.read_table(tmp_path / "out/a.parquet").drop_columns("webkind").to_pylist() == rows


def test_datasets_maps_batches_through_arrow():
    classifier = webkind.TextClassifier("web-topics")
    labelled = datasets.Dataset.from_dict({"text": TEXTS}).map(
        lambda batch: classifier.classify_arrow(batch["text"]).to_pydict(), batched=True
    )
    assert list(labelled["web_topics_label"]) == TOPICS
    assert classifier.classify_arrow([]).num_rows == 0


def test_the_datatrove_step_takes_a_rule():
    documents = [Document(text, str(number)) for number, text in enumerate(TEXTS[:2])]
    (kept,) = Annotator(where="status = ok and not 'Food & Dining'").run(iter(documents))
    assert kept.id == "0"
    with pytest.raises(webkind.UsageError, match="character 10"):
        Annotator(where="sure and Tutoral")


def test_the_datatrove_step_annotates_and_filters():
    documents = [Document(text, str(number)) for number, text in enumerate(TEXTS[:2])]
    (kept,) = Annotator(only="Food & Dining").run(iter(documents))
    assert kept.id == "1"
    assert kept.metadata["webkind"]["predictions"].keys() == {"web-topics", "web-formats"}
