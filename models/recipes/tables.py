"""Reads and writes the tables of the data folder."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import urlsplit

Row = dict[str, str]


def read_tsv(path: Path) -> list[Row]:
    """The data's tables have no quoting, so a quote is an ordinary character."""
    header, *lines = path.read_text(encoding="utf-8").rstrip("\n").split("\n")
    return [dict(zip(header.split("\t"), line.split("\t"), strict=True)) for line in lines]


def read_jsonl(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


def write_jsonl(path: Path, rows: Iterable[Row]) -> None:
    write_lines(path, map(json.dumps, rows))


def own_lines(name: str) -> Iterator[str]:
    """The lines of a file beside the recipes, without comments and empty ones."""
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            yield line


def labelled_lines(name: str) -> Iterator[tuple[str, str]]:
    """Of `own_lines`, each with its label, which the last line in brackets above it gives."""
    label = ""
    for line in own_lines(name):
        if line.startswith("["):
            label = line.strip("[]")
        else:
            yield label, line


def labels_by_key(name: str) -> dict[str, list[str]]:
    """Of `own_lines` that have a key, a tab, and labels between commas."""
    lines = (line.split("\t") for line in own_lines(name))
    return {key: labels.split(",") for key, labels in lines}


def host_of(url: str) -> str:
    return urlsplit(url if "://" in url else "//" + url).hostname or ""
