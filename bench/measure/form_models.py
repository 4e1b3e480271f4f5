"""The recipe of form-type, in ten folds by site."""

from pathlib import Path

from measure.commands import print_table
from measure.folds import accuracy, answers_of, cross_validate, of_set, precision_recall_f
from recipes.fields import read_fields
from recipes.forms import RECIPES
from recipes.tables import Row


def duckduckgo_forms(data: Path) -> list[Row]:
    """Four are for a change of password. form-type lacks that label, so they count as wrong."""
    return read_fields(data, "duckduckgo/forms.tsv", "duckduckgo")


def measure(data: Path, scratch: Path) -> None:
    rows, flags = RECIPES["form-type"]
    answers = of_set("types", cross_validate(rows(data), flags, scratch, "form-type"))
    search_f = precision_recall_f(answers, ["search"])[2]
    today = answers_of("form-type", duckduckgo_forms(data), scratch / "rows.jsonl")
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
