"""The recipes of form-type and form-domain, in ten folds by site."""

import re
from pathlib import Path

from measure.commands import print_table, train, write_headline
from measure.folds import Answer, Fold, accuracy, answers_of, for_each_fold, precision_recall_f
from recipes.fields import read_fields
from recipes.forms import RECIPES, read_index
from recipes.tables import Row

FEW_WORDS = 10


def cross_validate(name: str, data: Path, scratch: Path) -> list[Answer]:
    rows, flags = RECIPES[name]

    def answer(fold: Fold) -> list[Answer]:
        model = train(fold.table("training", fold.training), fold.folder / name, *flags.split())
        return answers_of(model, fold.held_out, fold.folder / "held-out.jsonl")

    folds = for_each_fold(rows(data, scratch), scratch, answer)
    return [answer for answers in folds for answer in answers]


def of_set(name: str, answers: list[Answer]) -> list[Answer]:
    return [answer for answer in answers if answer.row["set"] == name]


def is_short(answer: Answer) -> bool:
    """TEL-8's pages hold nothing but the form."""
    page = Path(answer.row["file"]).read_text(encoding="utf-8")
    return len(re.findall(r"\w+", re.sub(r"<[^>]*>", " ", page))) < FEW_WORDS


def duckduckgo_forms(data: Path) -> list[Row]:
    """Four are for a change of password. form-type lacks that label, so they count as wrong."""
    return read_fields(data, "duckduckgo/forms.tsv", "duckduckgo")


def measure_types(data: Path, scratch: Path) -> None:
    answers = of_set("types", cross_validate("form-type", data, scratch))
    search_f = precision_recall_f(answers, ["search"])[2]
    today = answers_of("form-type", duckduckgo_forms(data), scratch / "rows.jsonl")
    write_headline("form-type", f"{accuracy(today):.0%}")
    checkouts = [answer for answer in today if answer.row["label"] == "payment"]
    print_table(
        ["set", "forms", "accuracy"],
        [
            ["Formasaurus's forms of 2015, cross-validated", len(answers), accuracy(answers)],
            ["of those, searches (F1)", sum(a.row["label"] == "search" for a in answers), search_f],
            ["DuckDuckGo's forms of today", len(today), accuracy(today)],
            ["of those, checkouts", len(checkouts), accuracy(checkouts)],
        ],
        name="form-type",
    )


def measure_domains(data: Path, scratch: Path) -> None:
    answers = cross_validate("form-domain", data, scratch)
    searches = of_set("searches", answers)
    write_headline("form-domain", f"{accuracy(searches):.0%}")
    in_domain = [answer for answer in searches if answer.row["label"] != "Other"]
    write_headline("form-domain found", str(round(accuracy(in_domain) * len(in_domain))))
    parts = {
        "TEL-8": of_set("tel8", answers),
        "of those, under 10 words": list(filter(is_short, of_set("tel8", answers))),
        "TEL-8 with a real search box's markup added": of_set("noisy", answers),
        "real search forms": searches,
        "of those, in one of the 8 domains": in_domain,
    }
    print_table(
        ["set", "forms", "accuracy", "sure"],
        (
            [name, len(part), accuracy(part), sum(a.is_sure for a in part) / len(part)]
            for name, part in parts.items()
        ),
        name="form-domain",
    )


def measure_strangers(data: Path, scratch: Path) -> None:
    answers = answers_of("form-domain", read_index(data, "ontobuilder"), scratch / "rows.jsonl")
    rejected = sum(answer.label in ("Other", "") or not answer.is_sure for answer in answers)
    print_table(
        ["OntoBuilder forms", "Other or unsure"],
        [[len(answers), rejected / len(answers)]],
        name="form-strangers",
    )


def measure(data: Path, scratch: Path) -> None:
    measure_types(data, scratch)
    measure_domains(data, scratch)
    measure_strangers(data, scratch)
