"""webkind on Apache Spark. Each executor needs the package, and any model file at the same path."""

import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote, urlsplit

import pyarrow as pa
import pyarrow.compute
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from webkind import Error, PageClassifier, TextClassifier, UrlClassifier, UsageError
from webkind._arrow import OUTCOME, columns_of, records_of

__all__ = ["annotate", "classify", "read_warcs"]

Kind = Literal["url", "text", "page"]

_CLASSIFIERS = {"url": UrlClassifier, "text": TextClassifier, "page": PageClassifier}
_SOURCE = ("file", "offset", "record_id")


@cache
def _classifier(kind: Kind, models: tuple[str, ...]) -> Any:  # noqa: ANN401
    """Builds a classifier once per worker, with one thread: Spark runs a task for each core."""
    if kind not in _CLASSIFIERS:
        raise UsageError("kind must be url, text or page")
    return _CLASSIFIERS[kind](models, threads=1)


def _arrays(table: pa.Table) -> dict[str, pa.Array]:
    return {name: table[name].combine_chunks() for name in table.column_names}


def _names(models: str | Iterable[str]) -> tuple[str, ...]:
    return (models,) if isinstance(models, str) else tuple(map(os.fspath, models))


def classify(
    frame: DataFrame,
    column: str,
    kind: Kind = "url",
    *,
    url_column: str | None = None,
    models: str | Iterable[str] = (),
) -> DataFrame:
    """Adds status, reason and language, and MODEL_label, MODEL_score and MODEL_sure for each model.

    For pages, `column` holds HTML as strings or bytes, and `url_column` may hold their addresses.
    Where the frame has a status, reason or language of its own, ours gets "webkind_" before it.
    """
    names = _names(models)
    blank = _arrays(_classifier(kind, names).classify_arrow([]))
    # Spark does not tell names apart by their letter case.
    own = {name.lower() for name in frame.columns}
    new_names = [f"webkind_{name}" if name in own and name in OUTCOME else name for name in blank]
    added = from_arrow_schema(pa.record_batch(list(blank.values()), new_names).schema)
    inputs = [column, url_column] if url_column and kind != "url" else [column]
    if missing := set(inputs) - set(frame.columns):
        raise UsageError(f"the DataFrame has no column {missing.pop()}")
    if taken := set(added.names) & set(frame.columns):
        raise UsageError(f"the DataFrame has a column {taken.pop()} already; rename it first")

    def add_answers(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            answers = _arrays(_classifier(kind, names).classify_arrow(*map(batch.column, inputs)))
            yield pa.record_batch(
                [*batch.columns, *answers.values()], [*batch.schema.names, *new_names]
            )

    return frame.mapInArrow(add_answers, StructType([*frame.schema, *added]))


def _archived(records: pa.RecordBatch) -> pa.RecordBatch:
    source = {name: pyarrow.compute.struct_field(records["source"], name) for name in _SOURCE}
    return pa.record_batch(
        {"url": records["input"], **source, "error": records["error"], **columns_of(records)}
    )


def _local(path: str) -> str:
    """Returns the absolute path of a local file, which Spark's users may name by its URI."""
    return str(Path(unquote(urlsplit(path).path) if path.startswith("file:") else path).absolute())


def _command(*words: str) -> str:
    done = subprocess.run([sys.executable, "-m", "webkind", *words], capture_output=True, text=True)
    if done.returncode != 0:
        raise Error(done.stderr.strip())
    return done.stdout


def annotate(
    spark: SparkSession,
    inputs: Iterable[str | os.PathLike[str]],
    output: str | os.PathLike[str],
    *flags: str,
) -> None:
    """Runs `webkind annotate` with a task for each shard. Executors must see the same paths."""
    paths = [_local(os.fspath(path)) for path in inputs]
    words = ["annotate", *paths, "--output", _local(os.fspath(output)), "--threads", "1", *flags]
    count = len(_command(*words, "--list").splitlines())
    tasks = spark.sparkContext.parallelize(range(count), count)
    tasks.foreach(lambda shard: _command(*words, "--shard", f"{shard}/{count}"))


def read_warcs(
    spark: SparkSession,
    paths: Iterable[str | os.PathLike[str]],
    *,
    models: str | Iterable[str] = (),
) -> DataFrame:
    """A row for each page, with a task for each file. Executors must see the same `paths`."""
    names = _names(models)
    blank = records_of(_classifier("page", names)._native.classify_arrow([], []))
    files = [_local(os.fspath(path)) for path in paths]

    def read(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for number in batch.column("id").to_pylist():
                yield from map(_archived, _classifier("page", names).read_warc_arrow(files[number]))

    tasks = spark.range(0, len(files), numPartitions=max(len(files), 1))
    return tasks.mapInArrow(read, from_arrow_schema(_archived(blank).schema))
