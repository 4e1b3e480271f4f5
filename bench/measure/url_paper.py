"""Tables 1 and 2 of the URL paper, on the directory's URLs split at random."""

import re
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from measure.commands import evaluate, print_table, train
from recipes.tables import read_tsv

PUBLISHED = {"cnn-bigru": 0.8204, "bigru": 0.7962, "gru": 0.7792, "cnn": 0.7521}
PUBLISHED_ALL_GRAMS = "0.80"
HYBRID = "--arch hybrid --no-multilingual"
BEST_FLAGS = "--characters --shortest-ngram 1 --longest-ngram 7 --hash-bits 24"


def all_grams(url: str) -> list[str]:
    """The 4- to 8-grams within each run of letters (Baykan et al.)."""
    return [
        token[start : start + length]
        for token in re.findall("[a-z]+", url.lower())
        for length in range(4, 9)
        for start in range(len(token) - length + 1)
    ]


def all_gram_accuracy(folder: Path) -> float:
    def columns(name: str) -> tuple[list[str], list[str]]:
        rows = read_tsv(folder / name)
        return [row["url"] for row in rows], [row["label"] for row in rows]

    svm = make_pipeline(TfidfVectorizer(analyzer=all_grams), LinearSVC(random_state=1))
    return float(svm.fit(*columns("train.tsv")).score(*columns("test.tsv")))


def measure(data: Path, scratch: Path) -> None:
    folder = data / "urls/kids-paper"

    def accuracy(flags: str) -> float:
        # The test rows share sites with the training rows, so the validation rows must too.
        model = train(folder / "train.tsv", scratch / "model", "--group-by", "url", *flags.split())
        return float(evaluate(folder / "test.tsv", "--model", model)["accuracy"])

    print_table(
        ["`--arch`", "published", "`--no-split-words`", "with word splitting"],
        (
            [name, figure, accuracy(f"--arch {name} --no-split-words"), accuracy(f"--arch {name}")]
            for name, figure in PUBLISHED.items()
        ),
        name="url-paper-networks",
    )
    others = ["--arch cnn-bigru --characters", HYBRID, f"{HYBRID} {BEST_FLAGS}"]
    print_table(
        ["method", "published", "measured"],
        [["all-grams + SVM", PUBLISHED_ALL_GRAMS, all_gram_accuracy(folder)]]
        + [[f"`{flags}`", "", accuracy(flags)] for flags in others],
        name="url-paper-others",
    )
