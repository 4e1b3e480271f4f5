"""The text models on pages: each strategy and weighting, and false alarms for a filter."""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from measure.commands import Word, evaluate, print_table, records_of, train, write_headline
from measure.workloads import indexed, python_peer, train_text_peer
from recipes.tables import Row, host_of, read_tsv, write_jsonl

FOLDS = 5
ALL_TEXT = "title,description,keywords,paragraphs,alt"
ABLATIONS = [
    "--strategy whole",
    *(f"--without {text}" for text in ALL_TEXT.split(",")),
    "--without title,description,keywords,alt",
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


def accuracy(pages: Path, model: str, flags: str) -> float:
    words = ["--label-separator", ",", "--model", model, *flags.split()]
    return float(evaluate(pages, *words)["accuracy"])


def write_pages(path: Path, rows: Iterable[Row], folder: Path) -> Path:
    write_jsonl(path, (row | {"file": str(folder / row["file"])} for row in rows))
    return path


def accuracy_of_learned_weights(pages: Path, model: str, scratch: Path) -> float:
    """In folds by host."""
    folds = defaultdict(list)
    for row in read_tsv(pages):
        folds[zlib.crc32(host_of(row["url"]).removeprefix("www.").encode()) % FOLDS].append(row)
    right = 0.0
    for fold, held_out in folds.items():
        others = (row for other, rows in folds.items() if other != fold for row in rows)
        weights = train(
            write_pages(scratch / "train.jsonl", others, pages.parent),
            scratch / "weights.safetensors",
            *("--arch", "weights", "--model", model, "--label-separator", ",", "--no-url"),
        )
        test = write_pages(scratch / "test.jsonl", held_out, pages.parent)
        right += len(held_out) * accuracy(test, model, f"--no-url --weights {weights}")
    return right / sum(map(len, folds.values()))


def compare_strategies(home: Path, news: Path, scratch: Path) -> None:
    sets = [(home, "text-topics"), (news, "text-news")]
    rows: list[list[object]] = [
        [f"`{flags}`", *(accuracy(pages, model, f"--no-url {flags}") for pages, model in sets)]
        for flags in ABLATIONS
    ]
    rows.append(["`--weights`", *(accuracy_of_learned_weights(*each, scratch) for each in sets)])
    rows.append(["whole, with the URL", accuracy(home, "text-topics", "--model url-topics"), ""])
    print_table(["flags", "home pages", "news pages"], rows, name="page-parts")


def compare_images(folder: Path, scratch: Path) -> None:
    rows = (
        row | {"file": row["file"].replace("page.html", "local.html")}
        for row in read_tsv(folder / "index.tsv")
        if row["label"] != "other"
    )
    pages = write_pages(scratch / "with-images.jsonl", rows, folder)

    def accuracies(flags: str) -> list[object]:
        # With an image model there is an evaluation for each, and the text model's comes first.
        command = f"--no-url --model text-news {flags}"
        strategies = ("", "--strategy global --weighting place", f"--without {ALL_TEXT}")
        return [
            f"`{flags}`",
            *(evaluate(pages, *f"{command} {each}".split())["accuracy"] for each in strategies),
        ]

    print_table(
        ["flags", "whole", "global", "without any text"],
        map(accuracies, ["--images never", "--images always", "--model image-news"]),
        name="page-images",
    )


def compare_models(data: Path, scratch: Path) -> None:
    home = indexed(data / "pages/home")
    topics = python_peer(
        "pages", train_text_peer(data, scratch), [row["file"] for row in home]
    )().output.split()
    peer = sum(
        topic in row["label"].split(",") for topic, row in zip(topics, home, strict=False)
    ) / len(home)
    flags = ["--label-separator", ",", "--model", "text-topics", "--model", "url-topics"]
    results = {
        "`text-topics` on home pages, with the URL": evaluate(
            data / "pages/home/index.tsv", *flags
        ),
        "`text-news` on BBC articles of 2004 and 2005": evaluate(
            data / "text/bbc/test.jsonl", "--model", "text-news"
        ),
        "`text-news` on BBC articles of 2022": evaluate(
            data / "text/bbc-2022.jsonl", "--model", "text-news"
        ),
    }
    columns = ("items", "accuracy", "sure_coverage", "sure_accuracy")
    rows = [[name, *(result[column] for column in columns)] for name, result in results.items()]
    rows.insert(1, ["Resiliparse and fastText on home pages", len(home), peer, "", ""])
    print_table(
        ["model and set", "items", "accuracy", "share sure", "accuracy if sure"],
        rows,
        name="text-models",
    )


def count_alarms(name: str, *command: Word) -> tuple[str, int, int, int]:
    answers = [record["predictions"]["text-topics"] for record in records_of(*command)]
    alarms = [answer for answer in answers if answer["label"] in ("Adult", "Gambling")]
    return name, len(answers), len(alarms), sum(answer["sure"] for answer in alarms)


def measure(data: Path, scratch: Path) -> None:
    home, news = data / "pages/home/index.tsv", data / "pages/news/index.tsv"
    compare_strategies(home, news, scratch)
    compare_images(data / "pages/with-images", scratch)
    compare_models(data, scratch)
    rows = [
        count_alarms("home pages", "page", "--input", home),
        count_alarms("news pages", "page", "--input", news),
    ]
    print_table(["set", "items", "Adult or Gambling", "of those, sure"], rows)
    _, items, alarms, _ = zip(*rows, strict=True)
    write_headline("false alarms", f"{sum(alarms)} of {sum(items)}")
