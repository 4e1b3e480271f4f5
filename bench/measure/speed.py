"""webkind beside each peer, on the same real inputs and one thread. No rate includes a start."""

import gzip
import sys
from collections.abc import Sequence
from pathlib import Path

from measure import networks
from measure.commands import Word, cost_of, evaluate, output_of, print_table
from measure.peers import words_of
from measure.url_models import fasttext_figure, tokens, train_fasttext, write_lines
from recipes.tables import Row, read_jsonl, read_tsv

ROOT = Path(__file__).parents[2]
HEADER = ["work", "a second", "peer", "times", "peak MB", "peer", "first answer, ms"]


def ours(verb: str, *words: Word, threads: int = 1) -> list[Word]:
    return ["webkind", verb, "--threads", str(threads), *words]


def row_of(
    name: str, count: int, one: Sequence[Word], many: Sequence[Word], peer: tuple[float, float]
) -> list[object]:
    """`peer` is its seconds and its peak memory."""
    start, whole = cost_of(*one), cost_of(*many, runs=3)
    seconds = whole.seconds - start.seconds
    rates = [f"{count / each:,.0f}" for each in (seconds, peer[0])]
    return [
        name,
        *rates,
        f"{peer[0] / seconds:.1f}",
        round(whole.peak_megabytes),
        round(peer[1]),
        round(1000 * start.seconds),
    ]


def python_peer(
    work: str, model: Word, files: Sequence[Word]
) -> tuple[tuple[float, float], list[str]]:
    cost = cost_of(
        sys.executable, "-m", "measure.peers", work, model, *files, runs=1, keeps_output=True
    )
    *answers, seconds = cost.output.splitlines()
    return (float(seconds), cost.peak_megabytes), answers


def compare_urls(data: Path, model: Path, scratch: Path) -> list[object]:
    urls = [row["url"] for row in read_tsv(data / "urls/topics/test.tsv")] * 3
    peer: list[Word] = ["fasttext", "predict-prob", model]
    start = cost_of(*peer, write_lines(scratch / "one.txt", ["a"]), runs=3)
    whole = cost_of(*peer, write_lines(scratch / "tokens.txt", list(map(tokens, urls))), runs=3)
    command = ours("url", "--model", "url-topics")
    many = [*command, "--input", write_lines(scratch / "urls.txt", urls)]
    return row_of(
        "URLs",
        len(urls),
        [*command, "a.example"],
        many,
        (whole.seconds - start.seconds, whole.peak_megabytes),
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
    """With ten times the pages, and with two threads."""
    once = write_lines(scratch / "once.txt", files)
    tenfold = write_lines(scratch / "tenfold.txt", files * 10)
    runs = {
        "pages": ours("page", "--input", once),
        "ten times the pages": ours("page", "--input", tenfold),
        "those on two threads": ours("page", "--input", tenfold, threads=2),
        "URLs": ours("url", "--input", scratch / "urls.txt"),
        "URLs on two threads": ours("url", "--input", scratch / "urls.txt", threads=2),
    }
    costs = {name: cost_of(*command, runs=3) for name, command in runs.items()}
    print_table(
        ["run", "seconds", "peak MB"],
        ([name, f"{cost.seconds:.2f}", round(cost.peak_megabytes)] for name, cost in costs.items()),
    )


def measure(data: Path, scratch: Path) -> None:
    url_peer, text_peer = train_fasttext(data, "topics", scratch), train_text_peer(data, scratch)
    home = indexed(data / "pages/home")
    rows = home + indexed(data / "pages/news")
    files = [row["file"] for row in rows]
    warc = write_warc(scratch / "pages.warc.gz", rows)
    with_forms = sorted({row["file"] for row in indexed(data / "forms/types")})
    photos = sorted((data / "images/flickr8k/images").iterdir())[:40]
    small = ROOT / "examples/flight-search.html"
    page_peer, topics = python_peer("pages", text_peer, files)
    forms, image = (
        ours("forms", "--model", "form-type", "--encoding", "utf-8"),
        ours("image", "--model", "image-news"),
    )
    print_table(
        HEADER,
        [
            compare_urls(data, url_peer, scratch),
            row_of("pages", len(files), ours("page", small), ours("page", *files), page_peer),
            row_of(
                "pages in a gzip WARC",
                len(files),
                ours("page", small),
                ours("page", warc),
                python_peer("archives", text_peer, [warc])[0],
            ),
            row_of(
                "pages' forms",
                len(with_forms),
                [*forms, small],
                [*forms, *with_forms],
                python_peer("forms", "", with_forms)[0],
            ),
            row_of(
                "images",
                len(photos),
                [*image, photos[0]],
                [*image, photos[0], *photos],
                python_peer("images", "", photos)[0],
            ),
        ],
    )
    test = data / "urls/topics/test.tsv"
    on_pages = ["--label-separator", ",", "--no-url", "--model", "text-topics"]
    right = sum(topic in row["label"].split(",") for topic, row in zip(topics, home, strict=False))
    sizes = [
        [
            round(
                sum((ROOT / f"models/{name}.safetensors").stat().st_size for name in names) / 1e6
            ),
            round(peer.stat().st_size / 1e6),
        ]
        for names, peer in [
            (["url-topics", "glossary"], url_peer),
            (["text-topics", "vectors", "glossary"], text_peer),
        ]
    ]
    print_table(
        ["set", "accuracy", "peer", "model MB", "peer"],
        [
            [
                "URLs",
                evaluate(test, "--model", "url-topics")["accuracy"],
                fasttext_figure(url_peer, read_tsv(test), "accuracy", scratch),
                *sizes[0],
            ],
            [
                "home pages",
                evaluate(data / "pages/home/index.tsv", *on_pages)["accuracy"],
                right / len(home),
                *sizes[1],
            ],
        ],
    )
    compare_scaling(files, scratch)
    networks.measure(data, scratch)
