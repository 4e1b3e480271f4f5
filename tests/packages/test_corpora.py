import base64
import datetime
import decimal
import json
import subprocess
import sys
import uuid
from pathlib import Path

import datasets
import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from datatrove.data import Document
from datatrove.pipeline.readers import JsonlReader, ParquetReader
from datatrove.pipeline.writers import ParquetWriter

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


def refusal_of(*words):
    command = [Path(sys.executable).with_name("webkind"), "annotate", *words]
    run = subprocess.run(command, check=False, capture_output=True, text=True)
    assert run.returncode == 1
    return run.stderr


def write_rows(path, texts):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))


def rows_in(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def topics_of(rows):
    return [(row["webkind"]["predictions"]["web-topics"] or {}).get("label") for row in rows]


UUID = "550e8400-e29b-41d4-a716-446655440000"
NOON = datetime.datetime(2026, 1, 1, 12)
# Each column has a type, a value, and that value in JSON.
COLUMNS = {
    "uuid": (pa.uuid(), uuid.UUID(UUID).bytes, UUID),
    "json": (pa.json_(), '{"a": 1}', '{"a": 1}'),
    "map": (
        pa.map_(pa.string(), pa.list_(pa.int8())),
        [("{", [1]), ("b", [])],
        {"{": [1], "b": []},
    ),
    "map_of_numbers": (pa.map_(pa.int8(), pa.bool_()), [(1, True)], [{"key": 1, "value": True}]),
    "view": (pa.string_view(), "more than twelve bytes", "more than twelve bytes"),
    "bytes_view": (pa.binary_view(), b"\xff", "/w=="),
    "inner_view": (pa.struct([("a", pa.string_view())]), {"a": "b" * 20}, {"a": "b" * 20}),
    "views": (pa.large_list(pa.string_view()), ["a", None], ["a", None]),
    "coded_bytes": (pa.dictionary(pa.int32(), pa.binary()), b"\xff", "/w=="),
    "inner_code": (
        pa.struct([("a", pa.dictionary(pa.int32(), pa.string()))]),
        {"a": "b"},
        {"a": "b"},
    ),
    "fixed_bytes": (pa.binary(3), b"\xff\0a", "/wBh"),
    "decimal": (
        pa.decimal128(22, 2),
        decimal.Decimal("12345678901234567890.12"),
        "12345678901234567890.12",
    ),
    "id": (pa.int64(), 1234567890123456789, 1234567890123456789),
    "half": (pa.float16(), 1.5, 1.5),
    "double": (pa.float64(), 0.1 + 0.2, 0.1 + 0.2),
    "date": (pa.date32(), datetime.date(9999, 12, 31), "9999-12-31"),
    "time": (pa.time64("us"), NOON.time(), "12:00:00.000000"),
    "zoned": (pa.timestamp("ms", "+01:00"), NOON, "2026-01-01 12:00:00.000Z"),
    "nothing": (pa.null(), None, None),
}


@pytest.mark.parametrize("flags", [[], ["--where", "status = ok"]])
def test_every_arrow_type_comes_through(tmp_path, flags):
    texts = ["", TEXTS[0], TEXTS[1], "", TEXTS[0]] * 60
    columns = {
        name: pa.array([value, value, None, value, value] * 60, kind)
        for name, (kind, value, _) in COLUMNS.items()
    }
    pq.write_table(pa.table({"text": texts} | columns), tmp_path / "a.parquet")
    given = pq.read_table(tmp_path / "a.parquet")
    annotate(tmp_path / "a.parquet", "--output", tmp_path / "p", *flags)
    written = pq.read_table(tmp_path / "p/a.parquet").drop_columns("webkind")
    assert written.schema == given.schema
    assert written.to_pylist() == [row for row in given.to_pylist() if row["text"] or not flags]
    annotate(tmp_path / "a.parquet", "--output", tmp_path / "j", "--format", "jsonl", *flags)
    row = rows_in(tmp_path / "j/a.jsonl")[-1]
    assert {name: row[name] for name in COLUMNS} == {
        name: each[2] for name, each in COLUMNS.items()
    }


def test_views_that_arrow_cannot_write_come_through(tmp_path):
    rows = [{"text": text, "parts": [{"a": "b" * 20}, None, {"a": None}]} for text in TEXTS]
    plain = pa.Table.from_pylist(rows)
    views = plain.schema.set(1, pa.field("parts", pa.list_(pa.struct([("a", pa.string_view())]))))
    with pq.ParquetWriter(tmp_path / "a.parquet", plain.schema, store_schema=False) as writer:
        writer.write_table(plain)
        writer.add_key_value_metadata({"ARROW:schema": base64.b64encode(views.serialize())})
    annotate(tmp_path / "a.parquet", "--output", tmp_path / "p")
    written = pq.read_table(tmp_path / "p").drop_columns("webkind")
    assert (written.schema, written.to_pylist()) == (views, rows)


def test_the_types_of_duckdb_come_through(tmp_path):
    duckdb.sql(f"""
        COPY (SELECT 'rye bread' AS text, [UUID '{UUID}'] AS ids, INTERVAL 3 MONTH AS age,
                '{{"a":1}}'::JSON AS extra, TIMETZ '12:00:00+00' AS noon,
                1.25::DECIMAL(9, 2) AS price, MAP {{'url': 'a.example'}} AS metadata,
                'infinity'::TIMESTAMP AS ends)
        TO '{tmp_path}/a.parquet'""")
    annotate(tmp_path / "a.parquet", "--output", tmp_path / "out", "--column", "url=metadata.url")
    given = duckdb.sql(f"FROM '{tmp_path}/a.parquet'")
    written = duckdb.sql(f"SELECT * EXCLUDE webkind FROM '{tmp_path}/out/a.parquet'")
    assert written.types == given.types
    assert (
        written.select("COLUMNS(*)::TEXT").fetchall() == given.select("COLUMNS(*)::TEXT").fetchall()
    )
    as_json = (tmp_path / "a.parquet", "--output", tmp_path / "j", "--format", "jsonl")
    assert "the column 'ends'" in refusal_of(*as_json)


@pytest.mark.parametrize(
    ("unit", "times", "shown"),
    [
        ("us", [253402300799999999, -62135596799999999], "9999-12-31 23:59:59.999999"),
        ("ns", [1767268800000000001, -1], "2026-01-01 12:00:00.000000001"),
    ],
)
def test_int96_keeps_its_years_or_its_nanoseconds(tmp_path, unit, times, shown):
    table = pa.table({"text": TEXTS[:2], "seen": pa.array(times, pa.timestamp(unit))})
    pq.write_table(table, tmp_path / "a.parquet", use_deprecated_int96_timestamps=True)
    annotate(tmp_path / "a.parquet", "--output", tmp_path / "p")
    written = pq.ParquetFile(tmp_path / "p/a.parquet", coerce_int96_timestamp_unit=unit)
    assert written.schema.column(1).physical_type == "INT96"
    assert written.read().drop_columns("webkind").equals(table)
    annotate(tmp_path / "p", "--output", tmp_path / "j", "--format", "jsonl")
    assert rows_in(tmp_path / "j/a.jsonl")[0]["seen"] == shown


def test_int96_with_both_is_refused_by_name(tmp_path):
    far, fine = pa.array([2**57], pa.timestamp("us")), pa.array([1], pa.timestamp("ns"))
    table = pa.table({"text": TEXTS[:1], "far": far, "fine": fine})
    pq.write_table(table, tmp_path / "a.parquet", use_deprecated_int96_timestamps=True)
    assert "INT96 column 'far'" in refusal_of(tmp_path / "a.parquet", "--output", tmp_path / "p")


@pytest.mark.parametrize("kind", ["jsonl", "parquet"])
def test_a_folder_is_one_table_whichever_shard_comes_first(tmp_path, kind):
    for name, text in zip("bca", TEXTS, strict=True):
        write_rows(tmp_path / "in" / name / "0.jsonl", [text or ""])
    annotate(tmp_path / "in", "--mirror", "--format", kind, "--output", tmp_path / "out")
    files = f"{tmp_path}/out/*/*.{kind}"
    expected = [None, *TOPICS[:2]]
    query = f"""SELECT webkind.predictions."web-topics".label, webkind.reason FROM '{files}'"""
    assert duckdb.sql(query).fetchall() == list(zip(expected, ["blank", None, None], strict=True))
    # datasets takes the types of JSON from the first file alone, where null has none.
    features = datasets.Features(text=datasets.Value("string"), webkind=datasets.Json())
    loaded = datasets.load_dataset(
        "json" if kind == "jsonl" else kind,
        data_files=files,
        features=features if kind == "jsonl" else None,
        cache_dir=str(tmp_path / "cache"),
    )
    assert topics_of(loaded["train"]) == expected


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


@pytest.mark.parametrize("texts", [[" ", *TEXTS[:2]], [*TEXTS[:2], " "]])
def test_the_parquet_writer_of_datatrove_takes_any_document_first(tmp_path, texts):
    documents = [Document(text, str(number)) for number, text in enumerate(texts)]
    steps = Annotator("text-news", scores=False).run(Annotator().run(iter(documents)))
    list(ParquetWriter(str(tmp_path), batch_size=1).run(steps))
    rows = [row["metadata"] for row in pq.read_table(tmp_path).to_pylist()]
    assert topics_of(rows) == [
        dict(zip(TEXTS, TOPICS, strict=True)).get(text, "") for text in texts
    ]
    assert rows[texts.index(" ")]["webkind"]["reason"] == "blank"
    answer = rows[texts.index(TEXTS[0])]["webkind"]["predictions"]["text-news"]
    assert (answer["label"], list(answer)) == ("sport", ["label", "score", "sure"])


def test_the_datatrove_step_gives_the_nulls_of_a_shard_and_their_type(tmp_path):
    step = Annotator(nulls=True)
    metadata = pa.struct({"webkind": step.record_type})
    schema = pa.schema({"text": pa.string(), "id": pa.string(), "metadata": metadata})
    texts = [" ", *TEXTS[:2]]
    documents = [Document(text, str(number)) for number, text in enumerate(texts)]
    list(ParquetWriter(str(tmp_path / "p"), batch_size=1, schema=schema).run(step.run(documents)))
    write_rows(tmp_path / "a.jsonl", texts)
    annotate(tmp_path / "a.jsonl", "--output", tmp_path / "out")
    assert [
        row["metadata"]["webkind"] | {"warnings": None}
        for row in pq.read_table(tmp_path / "p").to_pylist()
    ] == [row["webkind"] for row in rows_in(tmp_path / "out/a.jsonl")]


def test_the_datatrove_step_keeps_what_an_earlier_pass_found_amiss():
    earlier = [
        {"status": "empty", "reason": "bot_wall", "words": 8},
        {"status": "empty", "reason": "other_language", "warnings": ["truncated"]},
    ]
    documents = [Document(TEXTS[0], "0", metadata={"webkind": record}) for record in earlier]
    (kept,) = Annotator(where="status = ok").run(documents)
    assert kept.metadata["webkind"]["warnings"] == ["truncated"]
    assert documents[0].metadata["webkind"].items() >= earlier[0].items()


@pytest.mark.parametrize(("reader", "form"), [(JsonlReader, "jsonl"), (ParquetReader, "parquet")])
def test_datatrove_reads_an_output_folder_by_a_pattern(tmp_path, reader, form):
    for name in ("a.jsonl", "deep/b.jsonl"):
        write_rows(tmp_path / "in" / name, TEXTS[:1])
    annotate(tmp_path / "in", "--mirror", "--format", form, "--output", tmp_path / "out")
    documents = reader(str(tmp_path / "out"), glob_pattern=f"**/*.{form}")()
    assert topics_of([document.metadata for document in documents]) == TOPICS[:1] * 2


def test_other_readers_find_each_of_many_row_groups(tmp_path):
    ids = list(range(17 * 32))
    notes = [f"{number:x>{2**18}}" for number in ids]
    table = pa.table({"text": ["rye"] * len(ids), "id": ids, "note": notes})
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=20, use_dictionary=False)
    annotate(tmp_path / "a.parquet", "--output", tmp_path / "out", "--threads", "8")
    written = tmp_path / "out/a.parquet"
    assert pq.read_metadata(written).num_row_groups >= 15
    assert pq.read_table(written).drop_columns("webkind") == table
    assert duckdb.sql(f"select note from '{written}' where id = 500").fetchall() == [(notes[500],)]
