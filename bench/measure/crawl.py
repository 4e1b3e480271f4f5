"""The crawler on a made-up web: its speed beside Scrapy, its memory, and what a focus is worth."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from measure.commands import Word, cost_of, output_of, print_table, with_range, write_headline
from measure.site import HOSTS, Web

ANY_SIZE = 10**9
SMALL = 20_000
PAGES = 2000


@contextmanager
def served(data: Path, size: int, largest: int) -> Iterator[Web]:
    command = [sys.executable, "-m", "measure.site", str(data), str(size), str(largest)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        assert server.stdout and server.stdout.readline(), "the server did not start"
        try:
            yield Web(data, size, largest)
        finally:
            server.kill()


def crawl(web: Web, scratch: Path, *flags: str) -> list[Word]:
    for file in scratch.glob("crawl.db*"):
        file.unlink()
    local_web = ["--scope", ",".join(HOSTS), "--allow-private", "--delay", "0", "--images", "never"]
    return [
        "webkind",
        "crawl",
        web.url(0),
        "--store",
        scratch / "crawl.db",
        "--quiet",
        *local_web,
        *flags,
    ]


def rate(*command: Word) -> float:
    """Both crawlers get one core, since Scrapy can use no more."""
    start = time.perf_counter()
    pages = output_of("taskset", "--cpu-list", "0", *command).count("\n")
    return pages / (time.perf_counter() - start)


def sport_pages(web: Web, scratch: Path, *flags: str) -> int:
    lines = output_of(*crawl(web, scratch, "--max-pages", str(PAGES // 10), *flags)).split("\n")
    paths = (urlsplit(json.loads(line)["input"]).path for line in lines if line)
    return sum(web.original(int(path.split("/")[1])).is_sport for path in paths)


def measure(data: Path, scratch: Path) -> None:
    with served(data, PAGES, ANY_SIZE) as web:
        scrapy = [sys.executable, "-m", "measure.scrapy_crawl", web.url(0)]
        turns = [(rate(*crawl(web, scratch, "--threads", "1")), rate(*scrapy)) for _ in range(3)]
        names = [
            "webkind, which also classifies and stores",
            "Scrapy, which only fetches and finds links",
        ]
        rates = (with_range(each, ".0f") for each in zip(*turns, strict=True))
        print_table(
            ["crawler", "pages a second"], zip(names, rates, strict=True), name="crawl-rate"
        )
        found = {
            "breadth-first": sport_pages(web, scratch),
            "--focus Sports": sport_pages(web, scratch, "--focus", "Sports"),
        }
        print_table(["order", f"sport pages among the first {PAGES // 10}"], found.items())
        for order, pages in found.items():
            write_headline(f"crawl {order}", str(pages))
    rows = []
    for size in (10_000, 100_000):
        with served(data, size, SMALL) as web:
            rows.append([size, round(cost_of(*crawl(web, scratch)).peak_megabytes)])
    print_table(["pages", "peak memory, MB"], rows)
    for size, megabytes in rows:
        write_headline(f"crawl {size}", str(megabytes))
