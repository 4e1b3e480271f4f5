"""field-role, and the grouping of fields that stand outside any form."""

import re
from pathlib import Path
from typing import Any

from measure.commands import evaluate, print_table, records_of, train, write_headline
from measure.folds import Fold, for_each_fold
from measure.form_models import duckduckgo_forms
from recipes.fields import read_fields
from recipes.forms import RECIPES
from recipes.tables import Row, write_jsonl

READING = ["--encoding", "utf-8", "--label-separator", ",", "--kind", "field"]


def without_autocomplete(rows: list[Row], folder: Path) -> list[Row]:
    """The attribute gets another name of the same length, so that every offset holds."""
    copies = {
        file: folder / f"{number}.html" for number, file in enumerate({row["file"] for row in rows})
    }
    for file, copy in copies.items():
        copy.write_bytes(re.sub(rb"(?i)autocomplete(?=\s*=)", b"x" * 12, Path(file).read_bytes()))
    return [{**row, "file": str(copies[row["file"]])} for row in rows]


def accuracies(
    model: Path | str, rows: list[Row], folder: Path, models: Path | None = None
) -> list[float]:
    figures = []
    for each in (rows, without_autocomplete(rows, folder)):
        write_jsonl(folder / "fields.jsonl", each)
        figures.append(
            evaluate(folder / "fields.jsonl", "--model", model, *READING, models=models)["accuracy"]
        )
    return figures


def cross_validate(data: Path, scratch: Path) -> list[object]:
    """Each fold has a form-type of its own too, since the shipped one has learnt these forms."""
    forms = RECIPES["form-type"][0](data)

    def work(fold: Fold) -> tuple[int, list[float]]:
        models = fold.models_folder()
        other_forms = [row for row in forms if row["fold"] != fold.held_out[0]["fold"]]
        train(
            fold.table("forms", other_forms),
            models / "form-type.safetensors",
            *RECIPES["form-type"][1].split(),
        )
        flags = RECIPES["field-role"][1].split()
        model = train(
            fold.table("training", fold.training), fold.folder / "roles", *flags, models=models
        )
        rows = [
            {**row, "label": row["given_label"]}
            for row in fold.held_out
            if row["set"] == "formasaurus"
        ]
        return len(rows), accuracies(model, rows, fold.folder, models)

    folds = for_each_fold(RECIPES["field-role"][0](data), scratch, work)
    total = sum(size for size, _ in folds)
    means = [sum(size * figures[i] for size, figures in folds) / total for i in (0, 1)]
    return ["Formasaurus's, cross-validated", total, *means]


def inputs_of(record: dict[str, Any]) -> list[tuple[str, str]]:
    return [
        (field["name"], field.get("id", ""))
        for field in record.get("fields", [])
        if "role" in field
    ]


def measure_groups(data: Path, scratch: Path) -> None:
    """Takes the added form tags out again, and looks for a group with the inputs that they held."""
    rows = [row for row in duckduckgo_forms(data) if row["form_tag_added"] == "1"]
    whole = typed = 0
    for row in rows:
        bare = scratch / "bare.html"
        bare.write_bytes(re.sub(rb"</?form>", b"", Path(row["file"]).read_bytes()))
        before, after = (
            records_of("forms", "--encoding", "utf-8", file) for file in (row["file"], bare)
        )
        wanted = inputs_of(before[int(row["form_index"])])
        best = max(after, key=lambda record: len(set(inputs_of(record)) & set(wanted)))
        whole += inputs_of(best) == wanted
        typed += best.get("predictions", {}).get("form-type", {}).get("label") == row["label"]
    print(f"Of {len(rows)} forms without an element, {whole} are found exactly, {typed} by type.")
    write_headline("groups exact", str(whole))
    write_headline("groups typed", str(typed))


def measure(data: Path, scratch: Path) -> None:
    measure_groups(data, scratch)
    sets = {
        "Firefox's checkouts, test split": "firefox/test.tsv",
        "DuckDuckGo's logins, sign-ups and checkouts": "duckduckgo/fields.tsv",
    }
    rows: list[list[object]] = []
    for name, table in sets.items():
        fields = read_fields(data, table, name)
        rows.append([name, len(fields), *accuracies("field-role", fields, scratch)])
    write_headline("field-role", f"{rows[1][2]:.0%}")
    header = ["set", "fields", "accuracy", "without `autocomplete`"]
    print_table(header, [*rows, cross_validate(data, scratch)], name="field-role")
