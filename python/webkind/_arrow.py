"""Turns records into columns. They come as Arrow arrays, so Python makes no object for a row."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute

OUTCOME = ("status", "reason", "language")


@dataclass
class _Exported:
    capsules: tuple[object, object]

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self.capsules


def records_of(capsules: tuple[object, object]) -> pa.RecordBatch:
    return pa.record_batch(_Exported(capsules))


def columns_of(records: pa.RecordBatch) -> dict[str, pa.Array]:
    """Spark would read a dot or a hyphen in a column's name as syntax."""
    columns = {name: records[name] for name in OUTCOME}
    for model in records["predictions"].type:
        prefix = model.name.replace("-", "_").replace(".", "_")
        for name in ("label", "score", "sure"):
            column = pyarrow.compute.struct_field(records["predictions"], [model.name, name])
            columns[f"{prefix}_{name}"] = column
    texts = [name for name in ("title", "text") if name in records.schema.names]
    return columns | {name: records[name] for name in texts}
