"""The text models on pages: each strategy and weighting, and false alarms for a filter."""

import json
from pathlib import Path

from measure.commands import Word, evaluate, output_of, print_table

ABLATIONS = [
    "--strategy whole",
    "--strategy local --weighting none",
    *(
        f"--strategy local --weighting {weighting}"
        for weighting in ("appearance", "appearance,size,colour", "place", "tf-idf", "bm25")
    ),
    *(
        f"--strategy {strategy} --weighting place,tf-idf,bm25"
        for strategy in ("local", "global", "softmax", "local --drop-outliers 2")
    ),
]


def compare_strategies(home: Path, news: Path) -> None:
    def accuracy(pages: Path, model: str, flags: str) -> float:
        words = ["--label-separator", ",", "--model", model, *flags.split()]
        return float(evaluate(pages, *words)["accuracy"])

    rows: list[list[object]] = [
        [
            f"`{flags}`",
            accuracy(home, "text-topics", f"--no-url {flags}"),
            accuracy(news, "text-news", f"--no-url {flags}"),
        ]
        for flags in ABLATIONS
    ]
    rows.append(["whole, with the URL", accuracy(home, "text-topics", "--model url-topics"), ""])
    print_table(["flags", "home pages", "news pages"], rows)


def count_alarms(name: str, *command: Word) -> list[object]:
    records = map(json.loads, output_of("webkind", *command).removesuffix("\n").split("\n"))
    answers = [record["predictions"]["text-topics"] for record in records]
    alarms = [answer for answer in answers if answer["label"] in ("Adult", "Gambling")]
    return [name, len(answers), len(alarms), sum(answer["sure"] for answer in alarms)]


def measure(data: Path, _scratch: Path) -> None:
    home, news = data / "pages/home/index.tsv", data / "pages/news/index.tsv"
    compare_strategies(home, news)
    near_misses = Path(__file__).parents[2] / "examples/near-misses.csv"
    print_table(
        ["set", "items", "Adult or Gambling", "of those, sure"],
        [
            count_alarms("home pages", "page", "--input", home),
            count_alarms("news pages", "page", "--input", news),
            count_alarms("sexual health and card games", "text", "--input", near_misses),
        ],
    )
