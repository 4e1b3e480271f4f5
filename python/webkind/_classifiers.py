"""A classifier for each kind of item. They pickle, and threads may share them."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, ClassVar

from webkind import _core
from webkind._records import Record

ModelName = str | os.PathLike[str]
# A file or "iab", names, names with their descriptions, or rows as a table of categories has them.
Labels = ModelName | Mapping[str, str] | Iterable[str | Mapping[str, str]]
# A list, a pandas Series or an Arrow array. A missing value is an empty item.
Column = Iterable[object]


def _decoded(value: bytes | None) -> str | None:
    return None if value is None else value.decode(errors="surrogateescape")


def _items_of(column: Column) -> list[str | bytes]:
    if isinstance(column, str | bytes):
        raise TypeError("classify takes a list of items, not one item")
    values: Any = column
    if hasattr(values, "to_pylist"):
        # Spark lets any bytes into a string, and Python would refuse those that are not UTF-8.
        is_text = str(values.type) in ("string", "large_string")
        values = (
            map(_decoded, values.cast("large_binary").to_pylist())
            if is_text
            else values.to_pylist()
        )
    items: list[str | bytes] = []
    for value in values:
        if isinstance(value, str | bytes):
            items.append(value)
        elif isinstance(value, bytearray | memoryview):
            items.append(bytes(value))
        elif value is None or str(value) in ("nan", "<NA>"):
            items.append("")
        else:
            raise TypeError(f"an item must be str or bytes, not {type(value).__name__}")
    return items


def _with_urls(
    column: Column, urls: Column | None, name: str = "urls"
) -> tuple[list[str | bytes], list[str | bytes]]:
    items = _items_of(column)
    addresses = _items_of([""] * len(items) if urls is None else urls)
    if len(addresses) != len(items):
        raise ValueError(f"there are {len(items)} items and {len(addresses)} {name}")
    return items, addresses


def _located(model: ModelName) -> str:
    """Makes a path absolute, since a pickle may be opened in another folder."""
    name = os.fspath(model)
    return str(Path(name).absolute()) if "." in name or "/" in name else name


def _words_of(value: object) -> list[str]:
    """Writes an option's value as a command line would."""
    if isinstance(value, os.PathLike):
        return [os.fspath(value)]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [word for each in value for word in _words_of(each)]
    return [str(value)]


def _categories_of(labels: Labels) -> str | list[dict[str, str]]:
    if isinstance(labels, str | os.PathLike):
        return "iab" if labels == "iab" else str(Path(labels).absolute())
    if isinstance(labels, Mapping):
        return [{"label": name, "description": text} for name, text in labels.items()]
    return [{"label": each} if isinstance(each, str) else dict(each) for each in labels]


def _native_labels(labels: str | list[dict[str, str]] | None) -> str | list[list[str]] | None:
    if not isinstance(labels, list):
        return labels
    parts = ("label", "description", "parent", "id")
    return [[str(each.get(part) or "") for part in parts] for each in labels]


class _Classifier:
    _native_type: ClassVar[type[_core.Classifier]]
    _may_fetch: ClassVar[bool] = False
    _items_at_once: ClassVar[int] = 32768

    def __init__(
        self,
        models: ModelName | Iterable[ModelName] = (),
        *,
        labels: Labels | None = None,
        **options: object,
    ) -> None:
        """`models` are names or files, and replace the defaults.

        `options` are those of the command, by the names that the manual gives for Python.
        """
        named = [models] if isinstance(models, str | os.PathLike) else models
        self._models = [_located(model) for model in named]
        self._settings = _core.UserSettings()
        self._options = {
            name: self._settings.set(name, _words_of(value), self._may_fetch)
            for name, value in options.items()
            if value is not None
        }
        self._labels = None if labels is None else _categories_of(labels)
        self._native = self._native_type(self._models, self._settings, _native_labels(self._labels))

    @property
    def model_names(self) -> list[str]:
        """The keys that a record's predictions may have."""
        return self._native.model_names()

    def _records(self, items: list[str | bytes], urls: list[str | bytes]) -> list[Any]:
        """Goes a part at a time, since Python sees Ctrl-C only between native calls."""
        records = []
        for start in range(0, len(items), self._items_at_once):
            part = slice(start, start + self._items_at_once)
            records += json.loads(self._native.classify(items[part], urls[part]))
        return records

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), labels=self._labels, **self._options), (self._models,)


class _WithColumns(_Classifier):
    def classify_where(
        self,
        items: Column,
        where: str = "",
        urls: Column | None = None,
        *,
        only: str | Iterable[str] = (),
    ) -> list[tuple[Record, bool]]:
        """Each item's record, and whether the flags --where and --only would keep it."""
        labels = [only] if isinstance(only, str) else list(only)
        records, kept = self._native.classify_where(*_with_urls(items, urls), where, labels)
        return list(zip(json.loads(records), kept, strict=True))

    def classify_arrow(self, items: Column, urls: Column | None = None) -> Any:  # noqa: ANN401
        """A pyarrow Table with a row for each item. It needs pyarrow.

        It has status, reason and language, and MODEL_label, MODEL_score and MODEL_sure.
        """
        import pyarrow

        from webkind._arrow import columns_of, records_of

        capsules = self._native.classify_arrow(*_with_urls(items, urls))
        return pyarrow.table(columns_of(records_of(capsules)))


class _OfItems(_WithColumns):
    def classify(self, items: Column) -> list[Record]:
        """A record for each item, in order. Other threads run meanwhile."""
        return self._records(_items_of(items), [])


class _OfPages(_Classifier):
    _items_at_once = 2048

    def _reader(self, path: str | os.PathLike[str]) -> _core.RecordReader:
        return self._native.read(
            Path(path).resolve(strict=True) if str(path).startswith("http") else path
        )

    def read_warc(self, path: str | os.PathLike[str]) -> Iterator[Record]:
        """The records of a WARC or WET file, in constant memory. Damage is a record too."""
        reader = self._reader(path)
        while batch := json.loads(reader.next()):
            yield from batch

    def read_warc_arrow(self, path: str | os.PathLike[str]) -> Iterator[Any]:
        """The same records as pyarrow RecordBatches, with a column for each field."""
        from webkind._arrow import records_of

        reader = self._reader(path)
        while batch := records_of(self._native.next_arrow(reader)):
            yield batch


class UrlClassifier(_OfItems):
    """Classifies URLs and hosts. It never uses the network."""

    _native_type = _core.UrlClassifier


class TextClassifier(_OfItems):
    """Classifies texts."""

    _native_type = _core.TextClassifier

    def classify(self, items: Column, urls: Column | None = None) -> list[Record]:
        """A record for each text, in order. `urls` are their addresses, which some models read."""
        return self._records(*_with_urls(items, urls))


class ImageClassifier(_OfItems):
    """Captions and classifies the bytes of image files. It needs the extra `images`."""

    _native_type = _core.ImageClassifier
    _items_at_once = 128


class PageClassifier(_OfPages, _WithColumns):
    """Classifies pages, given as str or as the bytes that were served."""

    _native_type = _core.PageClassifier

    def classify(self, pages: Column, urls: Column | None = None) -> list[Record]:
        """A record for each page, in order. `urls` are their addresses, and are not fetched."""
        return self._records(*_with_urls(pages, urls))


class SiteClassifier(_Classifier):
    """Classifies whole sites, and reads the pages of those that no table is sure of.

    It also takes the keywords for fetching, such as `store`, `proxy` and `timeout`.
    """

    _native_type = _core.SiteClassifier
    _native: _core.SiteClassifier
    _may_fetch = True
    # Only one run can fetch into a store, so threads take turns.
    _turn_at_store = Lock()

    def classify(
        self, sites: Column, pages: Column | None = None, *, fetch: bool = True
    ) -> list[Record]:
        """A record for each host or URL, in order. Each site is fetched once.

        `pages` has the HTML of those sites for which nothing is to be fetched.
        """
        urls, html = _with_urls(sites, pages, "pages")
        with self._turn_at_store if fetch and "store" in self._options else nullcontext():
            found = self._native.classify_sites(html, urls, self._settings, fetch)
        records: list[Record] = json.loads(found)
        return records


class FormClassifier(_OfPages):
    """Classifies the forms of pages."""

    _native_type = _core.FormClassifier

    def classify(self, pages: Column, urls: Column | None = None) -> list[list[Record]]:
        """For each page, a record for each form, or one that says why there is none."""
        return self._records(*_with_urls(pages, urls))
