"""A step for the pipelines of datatrove."""

from collections.abc import Iterable
from typing import Any

from datatrove.data import Document
from datatrove.pipeline.filters.base_filter import BaseFilter

from webkind import TextClassifier
from webkind._core import corpus_models

__all__ = ["Annotator"]


class Annotator(BaseFilter):  # type: ignore[misc, unused-ignore]
    """Puts each document's record into its metadata, under "webkind".

    With `only`, it drops the documents that have none of those labels.
    """

    name = "webkind"

    def __init__(
        self,
        models: str | Iterable[str] = tuple(corpus_models),
        *,
        only: str | Iterable[str] = (),
        exclusion_writer: Any = None,  # noqa: ANN401
    ) -> None:
        super().__init__(exclusion_writer, batch_size=256)
        # datatrove runs a process for each core.
        self.classifier = TextClassifier(models, threads=1)
        self.only = {only} if isinstance(only, str) else set(only)

    def filter(self, doc: Document) -> bool:
        return self.filter_batch([doc])[0]

    def filter_batch(self, batch: list[Document]) -> list[bool]:
        urls = [document.metadata.get("url") for document in batch]
        records = self.classifier.classify([document.text for document in batch], urls)
        kept = []
        for document, record in zip(batch, records, strict=True):
            document.metadata["webkind"] = {k: v for k, v in record.items() if k != "input"}
            labels = {said["label"] for said in record.get("predictions", {}).values()}
            kept.append(not self.only or not self.only.isdisjoint(labels))
        return kept
