"""The rows and flags of form-type and field-role.

Each row has a `set`. One that is made from others has their `fold`, so that cross-validation
holds it out with them. One without a fold is never held out.
"""

from pathlib import Path

from recipes.fields import firefox_forms, role_rows
from recipes.made_up_forms import made_up_forms
from recipes.tables import Row, read_tsv

FOLDS = [str(fold) for fold in range(10)]


def read_index(data: Path, name: str) -> list[Row]:
    folder = data / "forms" / name
    return [
        {**row, "file": str(folder / row["file"]), "set": name}
        for row in read_tsv(folder / "index.tsv")
    ]


def type_rows(data: Path) -> list[Row]:
    """The real forms have few searches with many fields, so a third of TEL-8 joins them."""
    searches = [{**row, "label": "search"} for row in read_index(data, "tel8")[::3]]
    written = [
        {
            "html": form.page,
            "form_index": "0",
            "label": form.form_type,
            "site": f"written {number}",
            "fold": "",
            "set": "written",
        }
        for number, form in enumerate(made_up_forms(samples=40, foreign_share=0))
    ]
    return read_index(data, "types") + searches + firefox_forms(data) + written


COMMON_FLAGS = "--encoding utf-8 --group-by site --share-vectors --shortest-ngram 4"
RECIPES = {
    "form-type": (
        type_rows,
        f"{COMMON_FLAGS} --arch linear --no-lemmatise --style --hash-bits 17",
    ),
    "field-role": (
        role_rows,
        "--kind field --encoding utf-8 --group-by site --share-vectors --label-separator ,"
        " --arch linear --hash-bits 16 --longest-ngram 4",
    ),
}
