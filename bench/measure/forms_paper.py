"""The experiments of the forms paper, on TEL-8 in ten folds by site."""

import random
import re
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import geometric_mean, mean

from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from measure.commands import output_of, print_table, train
from measure.folds import Answer, Fold, answers_of, for_each_fold, precision_recall_f
from measure.plots import plot_bars, plot_sweeps
from recipes.forms import read_index
from recipes.tables import Row, read_jsonl, write_jsonl

PUBLISHED = {"add-one": 4253, "good-turing": 754, "interpolation": 568, "kneser-ney": 532}
THRESHOLDS = ["0.005", "0.015", "0.05", "0.15", "0.4"]
ROUNDS = ["0", "1", "2", "3", "6"]
MEASURES = ["precision", "recall", "F"]
TRAINING = "--group-by site --no-refit --epochs 12"
# The CNN reads and trains as the Bi-LSTM does, not as in the URL paper.
CNN = (
    "--lemmatise --no-stem --no-correct-spelling --no-tune-vectors --max-words 100 --batch-size 32"
)
TEXTS_FOR_EACH_DOMAIN = 300


@dataclass(frozen=True)
class Run:
    figures: list[float]
    seconds: float
    models: list[Path]


class Experiments:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.rows = read_index(data, "tel8")
        self.scratch = scratch
        self.run = cache(self._run)

    def _run(self, flags: str) -> Run:
        def work(fold: Fold) -> tuple[list[Answer], float, Path]:
            table = fold.table("training", fold.training)
            start = time.perf_counter()
            model = train(table, fold.folder / "model", *f"{TRAINING} {flags}".split())
            seconds = time.perf_counter() - start
            return answers_of(model, fold.held_out, fold.folder / "held-out.jsonl"), seconds, model

        answers, seconds, models = zip(*for_each_fold(self.rows, self.scratch, work), strict=True)
        figures = precision_recall_f([answer for part in answers for answer in part])
        return Run(figures, mean(seconds), list(models))

    def network(
        self, name: str = "bilstm-attention", p: str = "0.015", m: str = "3", more: str = ""
    ) -> Run:
        return self.run(f"--arch {name} --extension-threshold {p} --extension-rounds {m} {more}")

    def svm(self, features: str) -> list[float]:
        """On the text that the network of the same fold reads."""
        models = self.network().models

        def work(fold: Fold) -> list[Answer]:
            def texts(rows: list[Row]) -> list[str]:
                model = models[int(fold.held_out[0]["fold"])]
                return output_of("form_words", model, fold.table("rows", rows)).splitlines()

            topics = LatentDirichletAllocation(n_components=40, random_state=1)
            steps = {
                "TF-IDF": [TfidfVectorizer(sublinear_tf=True)],
                "LDA": [CountVectorizer(), topics, StandardScaler()],
            }
            svm = make_pipeline(*steps[features], LinearSVC(random_state=1))
            svm.fit(texts(fold.training), [row["label"] for row in fold.training])
            return list(map(Answer, fold.held_out, svm.predict(texts(fold.held_out))))

        parts = for_each_fold(self.rows, self.scratch, work)
        return precision_recall_f([answer for part in parts for answer in part])


def sample_of_domain_text(data: Path, scratch: Path) -> Path:
    texts: dict[str, list[Row]] = {}
    for row in read_jsonl(data / "forms/domain-text.jsonl"):
        texts.setdefault(row["label"], []).append(row)
    chance = random.Random(1)
    samples = [
        chance.sample(rows, min(len(rows), TEXTS_FOR_EACH_DOMAIN)) for rows in texts.values()
    ]
    write_jsonl(scratch / "texts.jsonl", (row for sample in samples for row in sample))
    return scratch / "texts.jsonl"


def report_perplexities(models: list[Path]) -> None:
    cards = "".join(output_of("webkind", "models", model) for model in models)
    measured = {
        name: geometric_mean(map(float, re.findall(rf"{name} ([0-9.]+)", cards)))
        for name in PUBLISHED
    }
    rows = ([name, PUBLISHED[name], round(measured[name])] for name in PUBLISHED)
    print_table(["smoothing", "published", "measured"], rows, name="perplexities")


def report_sweeps(experiments: Experiments) -> None:
    sweeps = {
        "P": {p: experiments.network(p=p).figures[0] for p in THRESHOLDS},
        "M": {m: experiments.network(m=m).figures[0] for m in ROUNDS},
    }
    for parameter, points in sweeps.items():
        print_table([parameter, *points], [["precision", *points.values()]])
    plot_sweeps("forms-sweeps", "precision", sweeps)


def report_methods(experiments: Experiments, texts: Path) -> None:
    networks = {
        "Bi-LSTM, attention": experiments.network(),
        "the same, without extension": experiments.network(m="0"),
        "the same, extended with domain text": experiments.network(
            more=f"--extension-texts {texts}"
        ),
        "the same, pre-trained on domain text": experiments.network(more=f"--pretrain {texts}"),
        "Bi-LSTM, mean": experiments.network("bilstm-mean"),
        "Bi-LSTM, maximum": experiments.network("bilstm-max"),
        "CNN": experiments.network("cnn", more=CNN),
    }
    peers = {f"{features} + SVM": experiments.svm(features) for features in ("TF-IDF", "LDA")}
    print_table(
        ["method", *MEASURES, "seconds to train"],
        [[name, *run.figures, f"{run.seconds:.1f}"] for name, run in networks.items()]
        + [[name, *figures, ""] for name, figures in peers.items()],
        name="forms-methods",
    )
    figures = {name: run.figures for name, run in networks.items()} | peers
    plot_bars("forms-methods", MEASURES, figures)


def measure(data: Path, scratch: Path) -> None:
    experiments = Experiments(data, scratch)
    report_perplexities(experiments.network().models)
    report_sweeps(experiments)
    report_methods(experiments, sample_of_domain_text(data, scratch))
