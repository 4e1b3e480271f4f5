"""Turns records into columns. Arrow parses their JSON, so Python makes no object for a row."""

import pyarrow as pa
import pyarrow.compute
import pyarrow.json

OUTCOME = ("status", "reason", "language")
_ANSWER = {"label": pa.string(), "score": pa.float64(), "sure": pa.bool_()}


def columns_of(lines: bytes, models: list[str], *, with_text: bool = False) -> pa.Table:
    """Spark would read a dot or a hyphen in a column's name as syntax."""
    texts = ("title", "text") if with_text else ()
    predictions = pa.struct({model: pa.struct(_ANSWER) for model in models})
    schema = pa.schema({**dict.fromkeys(OUTCOME + texts, pa.string()), "predictions": predictions})
    records = schema.empty_table()
    if lines:
        records = pyarrow.json.read_json(
            pa.BufferReader(lines),
            pyarrow.json.ReadOptions(use_threads=False, block_size=min(len(lines) + 1, 2**30)),
            pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore"),
        )
    columns = {name: records[name] for name in OUTCOME}
    for model in models:
        prefix = model.replace("-", "_").replace(".", "_")
        for name in _ANSWER:
            column = pyarrow.compute.struct_field(records["predictions"], [model, name])
            columns[f"{prefix}_{name}"] = column
    return pa.table(columns | {name: records[name] for name in texts})
