"""usage: python -m measure.site DATA PAGES LARGEST   Serves a made-up web on loopback.

Each of its pages is a real one of at most LARGEST bytes, under its real path, and is linked to by
its real title. Links are drawn at random, so a page's topic says nothing of its neighbours'.
"""

import asyncio
import html
import random
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from recipes.tables import read_tsv

HOSTS = [f"127.0.1.{number}" for number in range(1, 51)]
PORT = 18471
LINKS_ON_EACH_PAGE = 12


@dataclass(frozen=True)
class SavedPage:
    body: bytes
    path: str
    title: str
    is_sport: bool


def without_ways_out(body: bytes) -> bytes:
    """The page's own links stay, as work for a parser, but lead to a name that cannot exist."""
    body = re.sub(rb"(?i)<base\b|nofollow|http-equiv=.?refresh", b"<x ", body)
    return re.sub(rb"""(?i)\b(href|src)\s*=\s*(["']?)""", rb"\1=\2http://elsewhere.invalid/", body)


def saved_pages(data: Path, largest: int) -> list[SavedPage]:
    pages = []
    for folder in (data / "pages/home", data / "pages/news"):
        for row in read_tsv(folder / "index.tsv"):
            body = (folder / row["file"]).read_bytes()
            title = re.search(rb"(?is)<title[^>]*>(.*?)</title>", body)
            text = html.unescape(title[1].decode(errors="ignore")) if title else ""
            path = re.sub(r"[^\w/-]", "-", urlsplit(row["url"]).path, flags=re.ASCII)
            if len(body) <= largest:
                is_sport = "sport" in row["label"].lower()
                pages.append(SavedPage(without_ways_out(body), path or "/", text, is_sport))
    random.Random(1).shuffle(pages)
    return pages


class Web:
    def __init__(self, data: Path, size: int, largest: int) -> None:
        self.saved = saved_pages(data, largest)
        self.size = size

    def original(self, number: int) -> SavedPage:
        return self.saved[number % len(self.saved)]

    def url(self, number: int) -> str:
        host = HOSTS[number // 7 % len(HOSTS)]
        return f"http://{host}:{PORT}/{number}{self.original(number).path}"

    def page(self, number: int) -> bytes:
        chance = random.Random(number)
        targets = [chance.randrange(self.size) for _ in range(LINKS_ON_EACH_PAGE - 1)]
        links = "".join(
            f'<a href="{self.url(target)}">{html.escape(self.original(target).title)}</a>'
            for target in [*targets, (number + 1) % self.size]
        )
        menu = f"<nav>{links}</nav>".encode("ascii", "xmlcharrefreplace")
        # Scrapy's parser drops what follows the end of the document.
        body = self.original(number).body
        end = len(body) if (found := body.rfind(b"</body>")) < 0 else found
        return body[:end] + menu + body[end:]

    async def answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                found = re.match(rb"GET /(\d+)/", await reader.readuntil(b"\r\n\r\n"))
                status, body = (200, self.page(int(found[1]))) if found else (404, b"")
                head = f"HTTP/1.1 {status} X\r\nContent-Type: text/html\r\n"
                writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    async def serve(self) -> None:
        server = await asyncio.start_server(self.answer, HOSTS, PORT)
        print("ready", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(Web(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])).serve())
