"""How often site-categories agrees with a filter vendor, and what its default filter blocks."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from measure.commands import output_of, print_table, write_headline
from recipes.tables import read_tsv

UNWANTED = {"Adult", "Gambling"}
RANKS = {"top 1,000": 1000, "top 10,000": 10_000, "all": 10**9}

Site = dict[str, Any]


def judged(table: Path) -> list[Site]:
    """Gives each row with the answer of site-categories, and the decision of the default filter."""
    flags = ("--model", "site-categories", "--match", ",".join(UNWANTED))
    records = output_of("webkind", "url", "--input", table, *flags).rstrip("\n").split("\n")
    sites = []
    for row, record in zip(read_tsv(table), map(json.loads, records), strict=True):
        answer = record.get("predictions", {}).get("site-categories", {})
        labels = set(row["label"].split(","))
        sites.append(
            {
                "rank": int(row.get("rank", 0)),
                "labels": labels,
                "known": "known" in answer,
                "sure": answer.get("sure", False),
                "score": answer.get("score", 0),
                "right": answer.get("label") in labels,
                "blocked": record.get("decision", {}).get("match", False),
            }
        )
    return sites


def mean(field: str, sites: Iterable[Site]) -> float:
    values = [site[field] for site in sites]
    return float(sum(values) / len(values))


def figures(sites: list[Site]) -> list[float]:
    return [
        mean("right", sites),
        mean("known", sites),
        mean("right", (site for site in sites if site["known"])),
        mean("right", (site for site in sites if not site["known"])),
        mean("blocked", (site for site in sites if site["labels"] & UNWANTED)),
        mean("blocked", (site for site in sites if not site["labels"] & UNWANTED)),
    ]


def measure(data: Path, _scratch: Path) -> None:
    vendor = judged(data / "sites/vendor-2021.tsv")
    print_table(
        [
            "hosts",
            "accuracy",
            "share known",
            "accuracy of known",
            "of guessed",
            "Adult and Gambling found",
            "others blocked",
        ],
        (
            [name, *figures([site for site in vendor if site["rank"] <= rank])]
            for name, rank in RANKS.items()
        ),
        name="sites",
    )
    accuracy, *_, found, blocked = figures(
        [site for site in vendor if site["rank"] <= RANKS["top 10,000"]]
    )
    for name, figure in [
        ("sites", f"{accuracy:.0%}"),
        ("found", f"{found:.0%}"),
        ("blocked", f"{blocked:.1%}"),
    ]:
        write_headline(name, figure)
    parts = {
        (basis, is_sure): [s for s in vendor if (s["known"], s["sure"]) == (is_known, is_sure)]
        for basis, is_known in (("known", True), ("guessed", False))
        for is_sure in (True, False)
    }
    print_table(
        ["answers", "sure", "hosts", "mean score", "accuracy"],
        (
            [basis, "yes" if is_sure else "no", len(part), mean("score", part), mean("right", part)]
            for (basis, is_sure), part in parts.items()
        ),
        name="site-scores",
    )
    harmless = judged(data / "sites/must-not-block.tsv")
    on_sex = (site for site in harmless if "XED" in site["labels"])
    print_table(
        ["blocked of all", "of those on sex education"],
        [[f"{mean('blocked', part):.2%}" for part in (harmless, on_sex)]],
        name="harmless-sites",
    )
