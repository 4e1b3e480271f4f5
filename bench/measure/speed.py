"""webkind beside each peer, on the same real inputs and one thread. No rate includes a start."""

import gzip
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from measure import networks
from measure.commands import Cost, Word, cost_of, evaluate, output_of, print_table, race
from measure.peers import words_of
from measure.url_models import fasttext_figure, tokens, train_fasttext, write_lines
from recipes.tables import Row, read_jsonl, read_tsv

ROOT = Path(__file__).parents[2]
HEADER = ["work", "a second", "peer", "times", "peak MB", "peer", "first answer, ms"]


Runner = Callable[[], Cost]


def ours(verb: str, *words: Word, threads: int = 1) -> Runner:
    return partial(cost_of, "webkind", verb, "--threads", str(threads), *words)


def python_peer(work: str, model: Word, files: Sequence[Word]) -> Runner:
    def run() -> Cost:
        command = [sys.executable, "-m", "measure.peers", work, model, *files]
        cost = cost_of(*command, keeps_output=True)
        return replace(cost, seconds=float(cost.output.split()[-1]))

    return run


def row_of(name: str, count: int, *runners: Runner) -> list[object]:
    """Webkind on one item and on all; then the peer on all and, if that includes its start, one."""
    start, whole, peer, *peer_start = race(*runners)
    seconds = whole.seconds - start.seconds
    peer_seconds = peer.seconds - sum(cost.seconds for cost in peer_start)
    return [
        name,
        *(f"{count / each:,.0f}" for each in (seconds, peer_seconds)),
        f"{peer_seconds / seconds:.1f}",
        round(whole.peak_megabytes),
        round(peer.peak_megabytes),
        round(1000 * start.seconds),
    ]


def compare_urls(data: Path, model: Path, scratch: Path) -> list[object]:
    urls = [row["url"] for row in read_tsv(data / "urls/topics/test.tsv")]
    peer = partial(cost_of, "fasttext", "predict-prob", model)
    return row_of(
        "URLs",
        len(urls),
        ours("url", "--model", "url-topics", "a.example"),
        ours("url", "--model", "url-topics", "--input", write_lines(scratch / "urls.txt", urls)),
        partial(peer, write_lines(scratch / "tokens.txt", list(map(tokens, urls)))),
        partial(peer, write_lines(scratch / "one.txt", ["a"])),
    )


def train_text_peer(data: Path, scratch: Path) -> Path:
    rows = sorted(read_jsonl(data / "text/topics.jsonl"), key=lambda row: row["text"][::-1])
    lines = [f"__label__{row['label']} {words_of(row['text'])}" for row in rows]
    flags = ["-epoch", "10", "-lr", "0.5", "-dim", "32", "-thread", "1", "-verbose", "0"]
    output_of(
        "fasttext",
        "supervised",
        "-input",
        write_lines(scratch / "texts.txt", lines),
        "-output",
        scratch / "text",
        *flags,
    )
    return scratch / "text.bin"


def write_warc(path: Path, rows: list[Row]) -> Path:
    with path.open("wb") as archive:
        for row in rows:
            block = (
                b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"
                + Path(row["file"]).read_bytes()
            )
            head = (
                f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {row['url']}\r\n"
                "Content-Type: application/http; msgtype=response\r\n"
                f"Content-Length: {len(block)}\r\n\r\n"
            )
            archive.write(gzip.compress(head.encode() + block + b"\r\n\r\n", 6))
    return path


def indexed(folder: Path) -> list[Row]:
    return [row | {"file": str(folder / row["file"])} for row in read_tsv(folder / "index.tsv")]


def compare_scaling(files: list[str], scratch: Path) -> None:
    """With ten times the pages, with two threads, and with both default models of `url`."""
    once = write_lines(scratch / "once.txt", files)
    tenfold = write_lines(scratch / "tenfold.txt", files * 10)
    runs = {
        "pages": ours("page", "--input", once),
        "ten times the pages": ours("page", "--input", tenfold),
        "those on two threads": ours("page", "--input", tenfold, threads=2),
        "one URL": ours("url", "a.example"),
        "URLs": ours("url", "--input", scratch / "urls.txt"),
        "URLs on two threads": ours("url", "--input", scratch / "urls.txt", threads=2),
    }
    costs = zip(runs, race(*runs.values()), strict=True)
    print_table(
        ["run", "seconds", "peak MB"],
        ([name, f"{cost.seconds:.3f}", round(cost.peak_megabytes)] for name, cost in costs),
    )


def compare_others(
    data: Path, text_peer: Path, rows: list[Row], scratch: Path
) -> Iterator[list[object]]:
    files = [row["file"] for row in rows]
    small = ROOT / "examples/flight-search.html"
    peer = python_peer("pages", text_peer, files)
    yield row_of("pages", len(files), ours("page", small), ours("page", *files), peer)

    warc = write_warc(scratch / "pages.warc.gz", rows)
    peer = python_peer("archives", text_peer, [warc])
    yield row_of("pages in a gzip WARC", len(files), ours("page", small), ours("page", warc), peer)

    files = sorted({row["file"] for row in indexed(data / "forms/types")})
    forms = partial(ours, "forms", "--model", "form-type", "--encoding", "utf-8")
    peer = python_peer("forms", "", files)
    yield row_of("pages' forms", len(files), forms(small), forms(*files), peer)

    photos = sorted((data / "images/flickr8k/images").iterdir())[:20]
    image = partial(ours, "image", "--model", "image-news", photos[0])
    yield row_of("images", len(photos), image(), image(*photos), python_peer("images", "", photos))


def megabytes(*files: Path) -> int:
    return round(sum(file.stat().st_size for file in files) / 1e6)


def shipped(*names: str) -> Iterator[Path]:
    return (ROOT / f"models/{name}.safetensors" for name in names)


def compare_models(data: Path, url_peer: Path, text_peer: Path, scratch: Path) -> None:
    test, home = data / "urls/topics/test.tsv", indexed(data / "pages/home")
    topics = python_peer("pages", text_peer, [row["file"] for row in home])().output.split()
    right = sum(topic in row["label"].split(",") for topic, row in zip(topics, home, strict=False))
    on_pages = ["--label-separator", ",", "--no-url", "--model", "text-topics"]
    print_table(
        ["set", "accuracy", "peer", "model MB", "peer"],
        [
            [
                "URLs",
                evaluate(test, "--model", "url-topics")["accuracy"],
                fasttext_figure(url_peer, read_tsv(test), "accuracy", scratch),
                megabytes(*shipped("url-topics", "glossary")),
                megabytes(url_peer),
            ],
            [
                "home pages",
                evaluate(data / "pages/home/index.tsv", *on_pages)["accuracy"],
                right / len(home),
                megabytes(*shipped("text-topics", "vectors", "glossary")),
                megabytes(text_peer),
            ],
        ],
    )


def measure(data: Path, scratch: Path) -> None:
    url_peer, text_peer = train_fasttext(data, "topics", scratch), train_text_peer(data, scratch)
    pages = indexed(data / "pages/home") + indexed(data / "pages/news")
    urls = compare_urls(data, url_peer, scratch)
    print_table(HEADER, [urls, *compare_others(data, text_peer, pages, scratch)])
    compare_models(data, url_peer, text_peer, scratch)
    compare_scaling([row["file"] for row in pages], scratch)
    networks.measure(data, scratch)
