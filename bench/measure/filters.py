"""What a web filter would block wrongly, and how many requests the server answers."""

import re
import subprocess
from contextlib import ExitStack
from pathlib import Path
from statistics import median_low

from measure.commands import output_of, print_table, records_of, write_headline
from recipes.tables import read_tsv

UNWANTED = ("Adult", "Gambling")
THRESHOLDS = (0.3, 0.5, 0.7, 0.9, 0.97)


def blocked_shares(urls: list[str], labels: list[str], scratch: Path) -> list[list[str]]:
    """For each threshold: of the other sites, and then of each unwanted kind."""
    (scratch / "urls").write_text("".join(f"{url or '-'}\n" for url in urls), encoding="utf-8")
    # The table holds the lists that these URLs were drawn from, so only the guess is measured.
    flags = ("--model", "site-categories", "--no-known", "--match", ",".join(UNWANTED))
    records = records_of("url", "--input", scratch / "urls", *flags)
    scores = [record.get("decision", {}).get("score", 0) for record in records]
    kinds = [label if label in UNWANTED else "" for label in labels]
    parts = [
        [score for score, each in zip(scores, kinds, strict=True) if each == kind]
        for kind in ("", *UNWANTED)
    ]
    return [
        [f"{sum(score >= threshold for score in part) / len(part):.2%}" for part in parts]
        for threshold in THRESHOLDS
    ]


def measure_blocks(data: Path, scratch: Path) -> None:
    rows = read_tsv(data / "urls/topics/test.tsv")
    urls, labels = [row["url"] for row in rows], [row["label"] for row in rows]
    shares = blocked_shares(urls, labels, scratch)
    print_table(
        ["threshold", "false blocks", "Adult found", "Gambling found"],
        ([str(threshold), *row] for threshold, row in zip(THRESHOLDS, shares, strict=True)),
        name="false-blocks",
    )


def measure_server() -> None:
    with ExitStack() as cleanup:
        command = ["webkind", "serve", "--port", "0"]
        server = cleanup.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        cleanup.callback(server.terminate)
        assert server.stderr
        address = server.stderr.readline().split()[-1] + "v1/url?url=espn.com/nba"
        rows = []
        for run in (1, 2, 3):
            report = output_of("wrk", "--threads=1", "--connections=32", "--duration=5s", address)
            rate = re.findall(r"Requests/sec: *(\d+)", report)[0]
            resident = re.findall(
                r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text()
            )[0]
            errors = "some" if "errors" in report or "Non-2xx" in report else "none"
            rows.append((run, int(rate), errors, round(int(resident) * 1024 / 1e6)))
    print_table(["run", "requests a second", "errors", "resident, MB"], rows)
    _, rates, failures, megabytes = zip(*rows, strict=True)
    if "some" in failures:
        raise RuntimeError("some requests failed, so the rate says nothing")
    write_headline("server rate", f"{median_low(rates):,}")
    write_headline("server memory", str(median_low(megabytes)))


def measure(data: Path, scratch: Path) -> None:
    measure_blocks(data, scratch)
    measure_server()
