"""How often site-categories agrees with a filter vendor, and what its default filter blocks."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from measure.commands import Word, print_table, records_of, write_headline
from measure.plots import plot_bars
from recipes.known_sites import own_labels
from recipes.public_suffixes import parents_of
from recipes.tables import Row, host_of, read_jsonl, read_tsv, write_jsonl

UNWANTED = {"Adult", "Gambling"}
RANKS = {"top 1,000": 1000, "top 10,000": 10_000, "all": 10**9}
LEAST_ANSWERS_DRAWN = 8

Site = dict[str, Any]


def judged(rows: list[Row], *command: Word) -> list[Site]:
    """Gives each row with the answers of a command that writes a record for it."""
    sites = []
    for row, record in zip(rows, records_of(*command), strict=True):
        answers = record.get("predictions", {})
        answer = answers.get("site-categories", {})
        labels = set(row["label"].split(","))
        sites.append(
            {
                "host": host_of(row["url"]),
                "rank": int(row.get("rank", 0)),
                "has_body": row.get("page") == "home" and bool(row["text"]),
                "labels": labels,
                "label": answer.get("label"),
                "known": "known" in answer,
                "sure": answer.get("sure", False),
                "score": answer.get("score", 0),
                "right": answer.get("label") in labels,
                "blocked": record.get("decision", {}).get("match", False),
                "kids": answers.get("url-kids", {}).get("label") == "Kids",
            }
        )
    return sites


def by_address(table: Path) -> list[Site]:
    models = ("--model", "site-categories", "--model", "url-kids")
    return judged(read_tsv(table), "url", "--input", table, *models, "--match", ",".join(UNWANTED))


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
        mean("kids", sites),
    ]


def print_addresses(vendor: list[Site]) -> None:
    print_table(
        [
            "hosts",
            "accuracy",
            "share known",
            "accuracy of known",
            "of guessed",
            "Adult and Gambling found",
            "others blocked",
            "called Kids",
        ],
        (
            [name, *figures([site for site in vendor if site["rank"] <= rank])]
            for name, rank in RANKS.items()
        ),
        name="sites",
    )
    popular = (site for site in vendor if site["rank"] <= RANKS["top 10,000"])
    write_headline("sites", f"{mean('right', popular):.0%}")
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


def print_harmless(every: list[Site]) -> None:
    harmless = [site for site in every if own_labels().keys().isdisjoint(parents_of(site["host"]))]
    on_sex = [site for site in harmless if "XED" in site["labels"]]
    print_table(
        ["sites", "hosts", "blocked"],
        (
            [name, len(part), f"{mean('blocked', part):.2%}"]
            for name, part in (("all", harmless), ("on sex education", on_sex))
        ),
        name="harmless-sites",
    )


def accuracy_by_label(sites: list[Site]) -> dict[str, float]:
    """Goes by the answers, since the vendor often allows several labels for a site."""
    answered = defaultdict(list)
    for site in sites:
        answered[site["label"]].append(site)
    return {
        label: mean("right", part)
        for label, part in answered.items()
        if label and len(part) >= LEAST_ANSWERS_DRAWN
    }


def print_pages(data: Path, scratch: Path) -> list[Site]:
    table = data / "homes/vendor.jsonl"
    rows = read_jsonl(table)
    unnamed = scratch / "pages.jsonl"
    write_jsonl(unnamed, (row | {"url": ""} for row in rows))
    flags = ("--model", "site-categories", "--no-known")
    ways = {
        "the name": judged(rows, "url", "--input", table, *flags),
        "the page": judged(rows, "site", "--input", unnamed, *flags, "--keep", "label"),
        "both": judged(rows, "site", "--input", table, *flags, "--keep", "label"),
    }
    print_table(
        ["from", "accuracy", "on home pages with a body", "share sure", "accuracy if sure"],
        (
            [
                way,
                mean("right", sites),
                mean("right", (site for site in sites if site["has_body"])),
                mean("sure", sites),
                mean("right", (site for site in sites if site["sure"])),
            ]
            for way, sites in ways.items()
        ),
        name="site-pages",
    )
    for name, way in (("site pages", "both"), ("site names", "the name")):
        homes = (site for site in ways[way] if site["has_body"])
        write_headline(name, f"{mean('right', homes):.0%}")
    return ways["both"]


def measure(data: Path, scratch: Path) -> None:
    vendor = by_address(data / "sites/vendor-2021.tsv")
    print_addresses(vendor)
    print_harmless(by_address(data / "sites/must-not-block.tsv"))
    ways = {
        "known": accuracy_by_label([site for site in vendor if site["known"]]),
        "from pages": accuracy_by_label(print_pages(data, scratch)),
        "from the name": accuracy_by_label([site for site in vendor if not site["known"]]),
    }
    labels = sorted(ways["known"], key=lambda label: -ways["known"][label])
    bars = {label: [way.get(label, 0) for way in ways.values()] for label in labels}
    plot_bars("site-labels", list(ways), bars, row_height=0.27)
