"""A step for the pipelines of datatrove."""

import json
from collections.abc import Iterable
from typing import Any

from datatrove.data import Document
from datatrove.pipeline.filters.base_filter import BaseFilter

from webkind import TextClassifier
from webkind._core import corpus_models

__all__ = ["Annotator"]

# These reasons are about a document itself, whatever models read it.
_JUNK = frozenset(
    ("parked", "bot_wall", "consent_wall", "login_wall", "block_page", "error_page", "script_shell")
)


def _filled(blank: dict[str, Any], given: dict[str, Any], nulls: bool) -> dict[str, Any]:
    def value_of(key: str) -> object:
        if key not in given and nulls and key != "predictions":
            return None
        if isinstance(blank[key], dict):
            return _filled(blank[key], given.get(key, {}), nulls)
        return given.get(key, blank[key])

    return {key: value_of(key) for key in blank}


def _earlier_record(document: Document) -> dict[str, Any]:
    record = document.metadata.get("webkind")
    return record if isinstance(record, dict) else {}


def _keeps_verdict(document: Document) -> bool:
    earlier = _earlier_record(document)
    return earlier.get("status") in {"empty", "error"} and (
        earlier.get("reason") in _JUNK or not document.text.strip()
    )


class Annotator(BaseFilter):  # type: ignore[misc, unused-ignore]
    """Puts each document's record into its metadata, under "webkind".

    It drops the documents for which the rule `where` fails, or that have no label in `only`.

    datatrove's Parquet writer takes its types from the first document, and None has none. So what
    a record lacks is "", 0 or False. With `nulls` it is None, as in a shard, and that writer then
    needs a `schema` with `record_type`.
    """

    name = "webkind"

    def __init__(
        self,
        models: str | Iterable[str] = tuple(corpus_models),
        *,
        where: str = "",
        only: str | Iterable[str] = (),
        exclusion_writer: Any = None,  # noqa: ANN401
        scores: bool = True,
        nulls: bool = False,
    ) -> None:
        super().__init__(exclusion_writer, batch_size=256)
        # datatrove runs a process for each core.
        self.classifier = TextClassifier(models, threads=1, scores=scores)
        self._blank = json.loads(self.classifier._native.blank_record())
        del self._blank["input"]
        self.where = where
        self.only = [only] if isinstance(only, str) else list(only)
        self.nulls = nulls
        # A mistake in the rule shows here, and not later on a worker.
        self.filter_batch([])

    @property
    def record_type(self) -> Any:  # noqa: ANN401
        """The pyarrow type of the records that this step makes."""
        import pyarrow

        return pyarrow.scalar(self._blank).type

    def filter(self, doc: Document) -> bool:
        return self.filter_batch([doc])[0]

    def filter_batch(self, batch: list[Document]) -> list[bool]:
        urls = [document.metadata.get("url") for document in batch]
        texts = ["" if _keeps_verdict(document) else document.text for document in batch]
        judged = self.classifier.classify_where(texts, self.where, urls, only=self.only)
        for document, (record, _) in zip(batch, judged, strict=True):
            own = _filled(self._blank, dict(record), self.nulls)
            earlier = _earlier_record(document)
            predictions = (earlier.get("predictions") or {}) | own["predictions"]
            if _keeps_verdict(document):
                own |= {key: earlier[key] for key in own if earlier.get(key) is not None}
            document.metadata["webkind"] = earlier | own | {"predictions": predictions}
        return [is_kept for _, is_kept in judged]
