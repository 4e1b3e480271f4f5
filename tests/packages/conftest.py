import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

# Otherwise `datasets` reports each load to its makers.
os.environ["HF_HUB_OFFLINE"] = "1"

ROOT = Path(__file__).parents[2]
ENVIRONMENT = Path(os.environ.get("WEBKIND_ENVIRONMENT", ROOT / ".environment"))
EXAMPLES = ROOT / "examples"
PAGES = sorted(EXAMPLES.glob("*.html"))


def records_of(*words):
    command = [Path(sys.executable).with_name("webkind"), *words]
    lines = subprocess.run(command, check=True, capture_output=True, env={}).stdout.splitlines()
    return [json.loads(line) for line in lines]


@pytest.fixture
def warc(tmp_path):
    path = tmp_path / "pages.warc.gz"
    with path.open("wb") as file:
        for page in PAGES * 30:
            html = page.read_bytes()
            head = (
                f"WARC/1.1\r\nWARC-Type: resource\r\nWARC-Target-URI: http://a.example/{page.stem}"
                f"\r\nContent-Type: text/html\r\nContent-Length: {len(html)}\r\n\r\n"
            )
            file.write(gzip.compress(head.encode() + html + b"\r\n\r\n"))
    return path
