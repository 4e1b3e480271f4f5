"""The inputs and the peers' models that the measurements of speed share."""

import gzip
import random
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from measure.commands import Cost, Word, cost_of, output_of
from measure.peers import words_of
from measure.url_models import tokens
from recipes.tables import Row, read_jsonl, read_tsv, write_jsonl, write_lines

Runner = Callable[[], Cost]
REQUESTS_OF_A_DAY = 1_000_000
# A long shard has the texts this many times, so that it has many row groups.
LONG_SHARD = 8


def ours(verb: str, *words: Word, threads: int = 1) -> Runner:
    return partial(cost_of, "webkind", verb, "--threads", str(threads), *words)


def python_peer(work: str, model: Word, files: Sequence[Word]) -> Runner:
    """Its seconds are those that it states itself, which leave out its start."""

    def run() -> Cost:
        command = [sys.executable, "-m", "measure.peers", work, model, *files]
        cost = cost_of(*command, keeps_output=True)
        return replace(cost, seconds=float(cost.output.split()[-1]))

    return run


def annotate(shard: Path, threads: int = 1) -> Runner:
    def run() -> Cost:
        output_of("rm", "-rf", shard.with_name("out"))
        return ours("annotate", shard, "--output", shard.with_name("out"), threads=threads)()

    return run


def indexed(folder: Path) -> list[Row]:
    return [row | {"file": str(folder / row["file"])} for row in read_tsv(folder / "index.tsv")]


def train_on_texts(rows: list[Row], field: str, output: Path, *flags: str) -> Path:
    """The rows come sorted by source, so they are mixed first."""
    mixed = sorted(rows, key=lambda row: row["text"][::-1])
    lines = [f"__label__{row[field].replace(' ', '_')} {words_of(row['text'])}" for row in mixed]
    table = write_lines(output.with_suffix(".txt"), lines)
    output_of(
        "fasttext",
        "supervised",
        "-input",
        table,
        "-output",
        output,
        "-dim",
        "32",
        "-thread",
        "1",
        "-verbose",
        "0",
        *flags,
    )
    return output.with_suffix(".bin")


def train_text_peer(data: Path, scratch: Path) -> Path:
    return train_on_texts(
        read_jsonl(data / "text/topics.jsonl"),
        "label",
        scratch / "text",
        "-epoch",
        "10",
        "-lr",
        "0.5",
    )


def train_corpus_peers(data: Path, scratch: Path) -> None:
    rows = read_jsonl(data / "webtext/organizer/train.jsonl")
    for field in ("topic", "format"):
        train_on_texts(rows, field, scratch / field, "-epoch", "25", "-lr", "1")


def warc_record(row: Row) -> bytes:
    block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + Path(row["file"]).read_bytes()
    head = (
        f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {row['url']}\r\n"
        "Content-Type: application/http; msgtype=response\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


@dataclass(frozen=True)
class Workloads:
    """The files lie in `folder`, under the names that `write` gives them."""

    folder: Path
    urls: int
    texts: int
    pages: list[str]

    @staticmethod
    def write(data: Path, folder: Path) -> "Workloads":
        urls = [row["url"] for row in read_tsv(data / "urls/topics/test.tsv")]
        write_lines(folder / "urls.txt", urls)
        write_lines(folder / "url-tokens.txt", list(map(tokens, urls)))
        write_lines(folder / "one.txt", ["a"])

        texts = read_jsonl(data / "webtext/organizer/train.jsonl")
        write_jsonl(folder / "texts.jsonl", texts)
        write_jsonl(folder / "one.jsonl", texts[:1])
        write_lines(folder / "text-tokens.txt", [words_of(row["text"]) for row in texts])
        long_shard = (folder / "texts.jsonl").read_bytes() * LONG_SHARD
        (folder / "long.jsonl").write_bytes(long_shard)
        (folder / "long.jsonl.gz").write_bytes(gzip.compress(long_shard, 6))
        output_of(
            "webkind",
            "annotate",
            folder / "long.jsonl",
            "--format",
            "parquet",
            "--quiet",
            "--output",
            folder / "parquet",
        )

        pages = indexed(data / "pages/home") + indexed(data / "pages/news")
        records = list(map(warc_record, pages))
        (folder / "pages.warc").write_bytes(b"".join(records))
        packed = b"".join(gzip.compress(record, 6) for record in records)
        (folder / "pages.warc.gz").write_bytes(packed)
        (folder / "long.warc.gz").write_bytes(packed * 4)

        # By Zipf's law, a host gets requests in inverse proportion to its rank.
        popular = sorted(read_tsv(data / "sites/popular.tsv"), key=lambda row: int(row["rank"]))
        hosts = [row["host"] for row in popular]
        weights = [1 / rank for rank in range(1, len(hosts) + 1)]
        asked = random.Random(1).choices(hosts, weights, k=REQUESTS_OF_A_DAY)
        write_lines(
            folder / "requests.txt", [f"{i % 100} {host}:443 -" for i, host in enumerate(asked)]
        )
        return Workloads(folder, len(urls), len(texts), [row["file"] for row in pages])
