"""The rows of field-role, and the forms of Firefox's set whose fields give their type away."""

import zlib
from itertools import groupby
from pathlib import Path

from recipes.made_up_forms import made_up_forms
from recipes.tables import Row, read_tsv

EITHER_PASSWORD = "current-password,new-password"
PASSWORD_OF_TYPE = {"login": "current-password", "registration": "new-password"}


def read_fields(data: Path, name: str, set_name: str) -> list[Row]:
    table = data / "fields" / name
    return [
        {
            "fold": str(zlib.crc32(row["site"].encode()) % 10),
            **row,
            "file": str((table.parent / row["file"]).resolve()),
            "set": set_name,
        }
        for row in read_tsv(table)
    ]


def formasaurus_rows(data: Path) -> list[Row]:
    """Its authors do not tell a new password from a current one, but the form's type does."""
    folder = data / "forms/types"
    forms = {
        (str((folder / row["file"]).resolve()), row["form_index"]): row
        for row in read_tsv(folder / "index.tsv")
    }
    rows = []
    for row in read_fields(data, "formasaurus.tsv", "formasaurus"):
        form = forms.get((row["file"], row["form_index"]), {})
        label = row["label"]
        if label == EITHER_PASSWORD:
            label = PASSWORD_OF_TYPE.get(form.get("label", ""), label)
        # HTML's name for whatever identifies an account is username, be it an address or not.
        label = label.replace("username,email", "username")
        rows.append(
            {**row, "label": label, "given_label": row["label"], "url": form.get("url", "")}
        )
    return rows


def type_by_fields(roles: set[str], page: str, is_by_people: bool) -> str:
    """Gives nothing where the fields leave it open. Of the set's two halves, the one that people
    labelled is of checkouts, and the other mostly of contact and sign-up forms."""
    has_password, has_message = 'type="password"' in page, "<textarea" in page
    has_address = {"street-address", "postal-code"} <= roles
    if {"cc-number", "cc-exp"} <= roles:
        return "payment"
    if is_by_people:
        return "address" if has_address and not has_password else ""
    if has_password and roles & {"given-name", "name"}:
        return "registration"
    return "contact/comment" if has_message and not has_password and not has_address else ""


def firefox_forms(data: Path) -> list[Row]:
    most_of_a_type = 100
    by_type: dict[str, list[Row]] = {}
    for _, group in groupby(
        read_fields(data, "firefox/train.tsv", "firefox"),
        lambda row: (row["file"], row["form_index"]),
    ):
        first, *rest = group
        page = (
            Path(first["file"])
            .read_text(encoding="utf-8")
            .split("<form")[int(first["form_index"]) + 1]
        )
        label = type_by_fields(
            {row["label"] for row in [first, *rest]}, page, first["labelled_by"] == "people"
        )
        form = {key: first[key] for key in ("file", "form_index", "site", "fold", "set")}
        by_type.setdefault(label, []).append({**form, "label": label})
    del by_type[""]
    return [row for rows in by_type.values() for row in rows[:: 1 + len(rows) // most_of_a_type]]


def role_rows(data: Path) -> list[Row]:
    written = [
        {
            "html": form.page,
            "form_index": "0",
            "id": field_id,
            "label": role,
            "site": f"written {number}",
            "fold": "",
            "set": "written",
        }
        for number, form in enumerate(made_up_forms(samples=60, foreign_share=0.5))
        for field_id, role in form.fields
    ]
    return formasaurus_rows(data) + read_fields(data, "firefox/train.tsv", "firefox") + written
