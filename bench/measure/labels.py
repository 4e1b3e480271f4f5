"""Categories from their names: alone, with rows, as a tree, and several at once."""

import random
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from typing import Any

import fasttext
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from measure.commands import Word, output_of, print_table, records_of, train, write_headline
from measure.plots import plot_learning_curve
from recipes.tables import Row, read_jsonl, read_tsv, write_jsonl

HERE = Path(__file__).parent
LINES = HERE / "topic_lines.tsv"
DRAWS = 5


def organizer(data: Path, part: str, field: str = "topic") -> list[Row]:
    rows = read_jsonl(data / f"webtext/organizer/{part}.jsonl")
    return [{"text": row["text"], "label": row[field], "site": row["site"]} for row in rows]


class Bench:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch

    def table(self, rows: list[Row], name: str = "rows") -> Path:
        write_jsonl(self.scratch / f"{name}.jsonl", rows)
        return self.scratch / f"{name}.jsonl"

    def names(self, labels: set[str]) -> Path:
        (self.scratch / "names.txt").write_text("\n".join(sorted(labels)), encoding="utf-8")
        return self.scratch / "names.txt"

    def score(self, rows: list[Row], *flags: Word) -> dict[str, Any]:
        (scored,) = records_of("eval", self.table(rows), "--quiet", *flags)
        return scored

    def after(self, training: list[Row], test: list[Row], *flags: Word) -> float:
        model = train(self.table(training), self.scratch / "model.bin", "--share-vectors", *flags)
        return float(self.score(test, "--model", model, "--no-other")["accuracy"])

    def fasttext_model(self, rows: list[Row], **settings: object) -> Any:  # noqa: ANN401
        lines = [
            "".join(f"__label__{each.replace(' ', '_')} " for each in row["label"].split("|"))
            + plain(row)
            for row in rows
        ]
        # fastText reads its lines in order, and would learn only the last label of sorted ones.
        random.Random(1).shuffle(lines)
        (self.scratch / "peer.txt").write_text("\n".join(lines), encoding="utf-8")
        # It needs about this many updates to converge, however few the rows are.
        epochs = max(25, 50_000 // len(rows))
        return fasttext.train_supervised(
            str(self.scratch / "peer.txt"), epoch=epochs, lr=0.5, thread=1, verbose=0, **settings
        )

    def fasttext_after(self, training: list[Row], test: list[Row]) -> float:
        answers = self.fasttext_model(training).predict([plain(row) for row in test])[0]
        return mean(
            label_of(best[0]) == row["label"] for best, row in zip(answers, test, strict=True)
        )


def plain(row: Row) -> str:
    return " ".join("".join(c if c.isalnum() else " " for c in row["text"].lower()).split())


def label_of(answer: str) -> str:
    return answer.removeprefix("__label__").replace("_", " ")


def labels_of(rows: list[Row]) -> set[str]:
    return {row["label"] for row in rows}


def scored_sets(data: Path) -> dict[str, list[Row]]:
    sib = read_jsonl(data / "text/sib200/test.jsonl")
    return {
        "web texts, 23 topics": organizer(data, "test"),
        "home pages, 24 lines of business": read_jsonl(data / "webtext/home-categories.jsonl"),
        "BBC articles, 5 sections": read_jsonl(data / "text/bbc/test.jsonl"),
        "SIB-200 in English, 7 topics": [row for row in sib if row["lang"] == "eng_Latn"],
        "SIB-200 in 16 other languages": [row for row in sib if row["lang"] != "eng_Latn"],
    }


def from_names(bench: Bench, data: Path) -> Iterator[list[object]]:
    def figures(rows: list[Row], names: Path) -> list[object]:
        free = bench.score(rows, "--labels", names)
        forced = bench.score(rows, "--labels", names, "--no-other")["accuracy"]
        return [
            forced,
            free["accuracy"],
            free["sure_coverage"],
            free["sure_accuracy"],
            free["calibration_error"],
        ]

    for name, rows in scored_sets(data).items():
        yield [name, *figures(rows, bench.names(labels_of(rows)))]
    yield ["web texts, with a line on each topic", *figures(organizer(data, "test"), LINES)]


def with_a_third_left_out(bench: Bench, data: Path) -> Iterator[list[object]]:
    for name, rows in scored_sets(data).items():
        draws = []
        for seed in range(DRAWS):
            labels = sorted(labels_of(rows))
            kept = set(random.Random(seed).sample(labels, len(labels) - round(len(labels) / 3)))
            cut = [row if row["label"] in kept else row | {"label": "Other"} for row in rows]
            scored = bench.score(cut, "--labels", bench.names(kept))
            other = next(each for each in scored["classes"] if each["label"] == "Other")
            draws.append(
                [scored["accuracy"], other["recall"], other["precision"], scored["sure_accuracy"]]
            )
        yield [name, *map(mean, zip(*draws, strict=True))]


def drawn(rows: list[Row], of_each: int, seed: int) -> list[Row]:
    shuffled = random.Random(seed).sample(rows, len(rows))
    return [
        row
        for label in sorted(labels_of(rows))
        for row in [each for each in shuffled if each["label"] == label][:of_each]
    ]


def measure_rows(bench: Bench, data: Path) -> None:
    training, test = organizer(data, "train"), organizer(data, "test")
    names = bench.names(labels_of(test))
    ways: dict[str, list[Word]] = {
        "names": ["--labels", names],
        "names and lines": ["--labels", LINES],
        "rows alone": [],
    }
    curve = []
    for of_each in (1, 5, 20, 100, 400):
        samples = [drawn(training, of_each, seed) for seed in range(DRAWS if of_each <= 5 else 1)]
        own = [mean(bench.after(rows, test, *flags) for rows in samples) for flags in ways.values()]
        curve.append([len(samples[0]), *own, bench.fasttext_after(samples[0], test)])
    print_table(["rows", *ways, "fastText"], curve, name="labels-rows")
    write_headline("names peer", f"{curve[-1][-1]:.0%}")
    plot_learning_curve("learning-curve", [*ways, "fastText"], curve)


def picked_and_random(bench: Bench, data: Path) -> Iterator[list[object]]:
    sets = {
        "web texts": (organizer(data, "train"), organizer(data, "test")),
        "BBC articles": (
            read_jsonl(data / "text/bbc/train.jsonl"),
            read_jsonl(data / "text/bbc/test.jsonl"),
        ),
        "SIB-200": (
            read_jsonl(data / "text/sib200/train.jsonl"),
            read_jsonl(data / "text/sib200/test.jsonl"),
        ),
    }
    for name, (training, test) in sets.items():
        flags: list[Word] = ["--labels", bench.names(labels_of(test))]
        draws = []
        for seed in range(2 * DRAWS):
            pool = random.Random(seed).sample(training, min(1500, len(training)))
            unlabelled = bench.table([row | {"label": ""} for row in pool])
            records = records_of("text", "--input", unlabelled, *flags, "--to-label", "100")
            picked = [pool[record["source"]["row"] - 1] for record in records]
            draws.append([bench.after(rows, test, *flags) for rows in (pool[:100], picked)])
        wins = f"{sum(picked > chance for chance, picked in draws)} of {len(draws)}"
        yield [
            name,
            bench.score(test, *flags, "--no-other")["accuracy"],
            *map(mean, zip(*draws, strict=True)),
            wins,
        ]


def iab_levels(bench: Bench, texts: list[Row], name: str) -> Iterator[list[object]]:
    """The pages are model-labelled, each from the start of its text."""
    rows = [texts[int(row["row"]) - 1] | row for row in read_tsv(HERE / name)]
    records = records_of("text", "--labels", "iab", "--input", bench.table(rows))
    answers = [record["predictions"]["iab"] for record in records]
    for level in (1, 2):
        paths = [
            (
                row["label"].split(" > ")[:level],
                answer["label"].split(" > ")[:level],
                answer["sure"],
            )
            for row, answer in zip(rows, answers, strict=True)
            if row["label"].count(" > ") >= level - 1
        ]
        reached = [(truth == given, sure) for truth, given, sure in paths if len(given) == level]
        if_sure = [is_right for is_right, sure in reached if sure]
        yield [
            level,
            len(paths),
            len(reached) / len(paths),
            float(mean(is_right for is_right, _ in reached)),
            len(if_sure) / len(paths),
            float(mean(if_sure)),
        ]


def measure_iab(bench: Bench, data: Path) -> None:
    header = ["IAB level", "pages", "reached", "accuracy if reached", "sure", "accuracy if sure"]
    print_table(header, iab_levels(bench, organizer(data, "train"), "iab_development_pages.tsv"))
    scored = iab_levels(bench, organizer(data, "test"), "iab_pages.tsv")
    print_table(header, scored, name="labels-iab")


def several_labels(bench: Bench, data: Path) -> Iterator[list[object]]:
    """Each text has its topic and its format, and a fifth are two texts joined, with all labels."""

    def derived(part: str) -> list[Row]:
        chance = random.Random(1)
        source = read_jsonl(data / f"webtext/organizer/{part}.jsonl")
        chance.shuffle(source)
        rows = []
        while source:
            joined = [
                source.pop() for _ in range(min(len(source), 2 if chance.random() < 0.2 else 1))
            ]
            labels = sorted({row[field] for row in joined for field in ("topic", "format")})
            rows.append(
                {"text": "\n".join(row["text"] for row in joined), "label": "|".join(labels)}
            )
        return rows

    training, test = derived("train"), derived("test")
    flags = ["--label-separator", "|"]
    model = train(bench.table(training), bench.scratch / "model.bin", "--multi-label", *flags)
    scored = bench.score(test, "--model", model, *flags)
    yield ["webkind", scored["micro_f1"], scored["macro_f1"]]

    binarizer = MultiLabelBinarizer().fit([row["label"].split("|") for row in training])

    def f1(peer: Any, rows: list[Row], threshold: float, average: str) -> float:  # noqa: ANN401
        answers = peer.predict([plain(row) for row in rows], k=-1, threshold=threshold)[0]
        given = binarizer.transform([map(label_of, each) for each in answers])
        truth = binarizer.transform([row["label"].split("|") for row in rows])
        return float(f1_score(truth, given, average=average, zero_division=0))

    peer = bench.fasttext_model(training[1000:], loss="ova")
    best = max(
        (0.02, 0.05, 0.1, 0.2, 0.3, 0.5), key=lambda each: f1(peer, training[:1000], each, "micro")
    )
    peer = bench.fasttext_model(training, loss="ova")
    yield [
        "fastText, one against all",
        f1(peer, test, best, "micro"),
        f1(peer, test, best, "macro"),
    ]


def seconds_to_make(labels: Word) -> float:
    def once() -> float:
        start = time.perf_counter()
        output_of("webkind", "text", "--labels", labels, "tennis")
        return time.perf_counter() - start

    return median(once() for _ in range(9))


def measure(data: Path, scratch: Path) -> None:
    bench = Bench(scratch)
    header = [
        "scored on",
        "accuracy, forced",
        "with Other",
        "share sure",
        "accuracy if sure",
        "calibration error",
    ]
    rows = list(from_names(bench, data))
    print_table(header, rows, name="labels-names")
    write_headline("names alone", f"{rows[0][1]:.0%}")
    header = ["a third left out of", "accuracy", "Other found", "Other right", "accuracy if sure"]
    print_table(header, with_a_third_left_out(bench, data), name="labels-other")
    measure_iab(bench, data)
    seconds = {"23 with lines": seconds_to_make(LINES), "IAB's 704": seconds_to_make("iab")}
    print_table(["categories", "seconds to the first answer"], seconds.items())
    write_headline("labels seconds", format(seconds["IAB's 704"], ".2f"))
    header = ["scored on", "no rows", "100 random rows", "100 picked rows", "picked wins"]
    print_table(header, picked_and_random(bench, data), name="labels-picked")
    measure_rows(bench, data)
    print_table(
        ["several labels", "micro F1", "macro F1"], several_labels(bench, data), name="labels-multi"
    )
