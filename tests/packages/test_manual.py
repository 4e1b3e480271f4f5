"""Runs the commands of the manual's console blocks, page by page, each page in an empty folder.

With WEBKIND_WRITE_MANUAL set, it writes their output into the pages instead of comparing it.
"""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from conftest import EXAMPLES, ROOT

BLOCK = re.compile(r"(?<=```console\n).*?(?=```)", re.DOTALL)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if BLOCK.search(page.read_text())
]
SHOWN_HOST = "localhost:8000"


@pytest.fixture
def host():
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=EXAMPLES)
    )
    Thread(target=server.serve_forever, daemon=True).start()
    yield f"127.0.0.1:{server.server_port}"
    server.shutdown()


def without_figures(text):
    """Scores differ a little between processors, and times differ between runs."""
    return re.sub(r"\d+\.\d+|\d+ s\b", "#", text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_shows_what_its_commands_print(page, host, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    for table in tmp_path.glob("examples/*.csv"):
        table.write_text(table.read_text().replace(SHOWN_HOST, host))
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"

    def transcript(block):
        lines = []
        for command in re.findall(r"^\$ (.*)", block[0], re.MULTILINE):
            run = subprocess.run(
                ["bash", "-o", "pipefail", "-c", command.replace(SHOWN_HOST, host)],
                cwd=tmp_path,
                env={"PATH": path},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                check=False,
            )
            assert run.returncode == 0, run.stdout
            lines += [f"$ {command}", *run.stdout.replace(host, SHOWN_HOST).splitlines()]
        return "".join(line.rstrip() + "\n" for line in lines)

    printed = BLOCK.sub(transcript, page.read_text())
    if os.environ.get("WEBKIND_WRITE_MANUAL"):
        page.write_text(printed)
    assert without_figures(printed) == without_figures(page.read_text())
