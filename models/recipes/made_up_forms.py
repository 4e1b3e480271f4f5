"""Makes forms in many kinds of markup, from written_purposes.txt and written_fields.txt."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape

from recipes.tables import labelled_lines

# These roles are no autofill names, so no page has them in `autocomplete`.
OWN_ROLES = {
    "search-query",
    "search-filter",
    "message",
    "subject",
    "captcha",
    "remember-me",
    "consent",
    "quantity",
    "other",
}


@dataclass
class FieldKind:
    role: str
    types: list[str]
    names: list[str]
    captions: list[str]
    foreign_captions: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class MadeUpForm:
    form_type: str
    page: str
    # The id and the role of each field.
    fields: list[tuple[str, str]]


def choices_in(line: str) -> list[list[str]]:
    return [part.split(", ") for part in line.split(" | ")]


def field_kinds() -> dict[str, FieldKind]:
    kinds: dict[str, FieldKind] = {}
    for heading, line in labelled_lines("written_fields.txt"):
        name, _, role = heading.partition(":")
        if line.startswith("+ "):
            kinds[name].foreign_captions = line[2:].split(", ")
        else:
            kinds[name] = FieldKind(role or name, *choices_in(line))
    return kinds


def field_markup(
    kind: FieldKind, number: str, style: str, is_foreign: bool, chance: random.Random
) -> str:
    caption = escape(chance.choice((is_foreign and kind.foreign_captions) or kind.captions))
    control = chance.choice(kind.types)
    attributes = f'id="{number}"'
    # Frameworks often leave the name out, and then the caption has to tell.
    if chance.random() < (0.35 if is_foreign else 0.8):
        attributes += f' name="{chance.choice(kind.names)}"'
    if kind.role not in OWN_ROLES and chance.random() < 0.35:
        attributes += f' autocomplete="{kind.role}"'
    if style != "label" and control not in ("checkbox", "radio"):
        attributes += f' {style}="{caption}"'
    if control in ("select", "textarea"):
        tag = f"<{control} {attributes}></{control}>"
    else:
        tag = f'<input type="{control}" {attributes}>'
    has_label = style == "label" or control in ("checkbox", "radio", "select")
    return (
        f'<div><label for="{number}">{caption}</label>{tag}</div>'
        if has_label
        else f"<div>{tag}</div>"
    )


def made_up_forms(samples: int, foreign_share: float) -> Iterator[MadeUpForm]:
    chance = random.Random(1)
    kinds = field_kinds()
    for form_type, line in labelled_lines("written_purposes.txt"):
        headings, actions, (order,), buttons, links = choices_in(line)
        for _ in range(samples):
            is_foreign = chance.random() < foreign_share
            style = chance.choice(["label", "label", "placeholder", "aria-label"])
            chosen = [
                kinds[name.rstrip("?")]
                for name in order.split()
                if name[-1] != "?" or chance.random() < 0.5
            ]
            numbers = [f"f{number}" for number in chance.sample(range(1000), len(chosen))]
            markup = "".join(
                field_markup(kind, number, style, is_foreign, chance)
                for kind, number in zip(chosen, numbers, strict=True)
            )
            action = f' action="{chance.choice(actions)}"' if chance.random() < 0.4 else ""
            method = ' method="post"' if form_type != "search" and chance.random() < 0.5 else ""
            heading = f"<h2>{chance.choice(headings)}</h2>" if chance.random() < 0.6 else ""
            if chance.random() < 0.9:
                markup += f"<button>{chance.choice(buttons)}</button>"
            markup += "".join(
                f"<p><a href=#>{link}</a></p>" for link in links if chance.random() < 0.35
            )
            start = f"<form{action}{method}>"
            page = (
                (start + heading if chance.random() < 0.5 else heading + start) + markup + "</form>"
            )
            yield MadeUpForm(
                form_type,
                page,
                [(number, kind.role) for kind, number in zip(chosen, numbers, strict=True)],
            )
