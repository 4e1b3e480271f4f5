"""Reads the written forms of many subjects, and gives them the markup of old and of new sites."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

LABELS_FOLDER = Path(__file__).parents[2] / "src/train/labels"
WRITTEN_FILES = [
    LABELS_FOLDER / "domain_forms.txt",
    LABELS_FOLDER / "subject_forms.txt",
    Path(__file__).with_name("more_subject_forms.txt"),
]
DOMAINS = [
    *("Airfares", "Automobiles", "Books", "CarRentals"),
    *("Hotels", "Jobs", "Movies", "MusicRecords"),
]
SHARED_FIELDS = {
    "+person": [
        "First name, Last name, Email, Phone",
        "Your name, Your e-mail address, Daytime telephone",
        "Salutation=Mr/Mrs/Ms, Surname, Forename, E-mail, Confirm e-mail, Telephone, Fax",
        "Full name, Company, Email address, Mobile number, *Send me news and offers",
    ],
    "+address": [
        "Street address, City, State, Zip, Country",
        "Address line 1, Address line 2, Town, County, Postcode",
    ],
    "+card": [
        "Card number, Name on card, Expiry date, Security code",
        "Credit card=Visa/MasterCard/American Express/Diners Club, Card no., Expiration,"
        " Cardholder",
    ],
    "+match": [
        "Match~All words/Any words/Exact phrase",
        "Operator=AND/OR/NOT, Results per page=10/25/50",
        "Sort by=Relevance/Date, Order~Ascending/Descending",
    ],
}
# These stand in forms of all subjects alike, so that a model learns to pass over them.
ASIDES = [
    *("+match", "Keyword", "Country", "Required fields are marked", "Please select", "Comments"),
    *("Advanced search", "More options", "Promotion code", "Optional", "Currency=USD/EUR/GBP"),
    *("How did you hear about us?", "Click here for help", "Clear all", "Language", "Other"),
]
MONTH_NAMES = (
    "January February March April May June July August September October November December"
)
MONTHS = MONTH_NAMES.split()
PLAIN_BUTTONS = ["Search", "Go", "Submit", "Find", "Continue"]


@dataclass
class Subject:
    name: str
    titles: list[str] = field(default_factory=list)
    # Each has its fields, a bar, and its button.
    forms: list[str] = field(default_factory=list)

    @property
    def domain(self) -> str:
        return self.name if self.name in DOMAINS else "Other"


def read_subjects(path: Path) -> Iterator[Subject]:
    text = re.sub(r"(?m)^#.*\n", "", path.read_text(encoding="utf-8"))
    for part in re.split(r"(?m)^\[", text)[1:]:
        heading, *lines = part.splitlines()
        subject = Subject(re.split(r"[:\]]", heading)[0])
        for line in lines:
            if line.startswith("= "):
                subject.titles = line[2:].split("; ")
            else:
                subject.forms.append(line)
        yield subject


def fields_in(line: str, chance: random.Random) -> list[str]:
    return [
        each
        for written in line.split(" | ")[0].split(", ")
        for each in chance.choice(SHARED_FIELDS.get(written, [written])).split(", ")
    ]


@dataclass
class Markup:
    """The habits of one site."""

    chance: random.Random
    # One of "bare", "table", "label", "placeholder" and "aria-label".
    style: str

    def __post_init__(self) -> None:
        self.naming = self.chance.choice(["none", "none", "snake", "camel", "joined", "short"])
        self.prefix = self.chance.choice(["", "", "", "txt", "ctl00_Main_", "search_"])

    def name_of(self, label: str) -> str:
        words = re.findall(r"[a-z]+", label.lower())[:3]
        if self.naming == "none" or not label.isascii():
            return ""
        name = {
            "snake": "_".join(words),
            "camel": "".join(word.title() for word in words),
            "joined": "".join(words),
            "short": "_".join(word[:3] for word in words),
        }[self.naming]
        return f' name="{self.prefix}{name}"'

    def select(self, label: str, options: list[str]) -> str:
        first = self.chance.choice([[], [], ["Any"], ["All"], ["Select"], ["No preference"]])
        listed = "".join(f"<option>{escape(option)}</option>" for option in first + options)
        return f"<select{self.name_of(label)}>{listed}</select>"

    def date(self, label: str) -> str:
        if self.style not in ("bare", "table") or not label.isascii():
            return f'<input type="date"{self.name_of(label)}>'
        if self.chance.random() < 0.3:
            return f'<input type="text"{self.name_of(label)}> (mm/dd/yy)'
        months = [month[: self.chance.choice([3, 9])] for month in MONTHS]
        year = self.chance.randrange(1999, 2010)
        return self.select(f"{label} month", months) + self.select(
            f"{label} year", [str(year), str(year + 1)]
        )

    def field(self, written: str) -> str:
        if written.startswith("*"):
            box = f'<input type="checkbox"{self.name_of(written)}>'
            return f"<label>{box}{escape(written[1:])}</label>"
        label, kind, options = re.split(r"([=~@#]|$)", written, maxsplit=1)
        caption = escape(label)
        if kind == "=":
            control = self.select(label, options.split("/"))
        elif kind == "~":
            button = f'<input type="radio"{self.name_of(label)}>'
            control = "".join(f"<label>{button}{escape(o)}</label>" for o in options.split("/"))
        elif kind == "@":
            control = self.date(label)
        elif kind == "#":
            control = self.select(label, [str(n) for n in range(self.chance.randrange(3, 10))])
        elif self.style in ("placeholder", "aria-label"):
            return f'<input type="text"{self.name_of(label)} {self.style}="{caption}">'
        else:
            control = f'<input type="text"{self.name_of(label)}>'
        if self.style == "table":
            return f"<tr><td><b>{caption}:</b></td><td>{control}</td></tr>"
        return f"<div><label>{caption}</label>{control}</div>"

    def form(self, fields: list[str], button: str) -> str:
        inside = "".join(map(self.field, fields))
        if self.style == "table":
            return f'<form><table>{inside}</table><input type="submit" value="{button}"></form>'
        return f"<form>{inside}{f'<button>{button}</button>' if button else ''}</form>"


def any_markup(chance: random.Random) -> Markup:
    return Markup(chance, chance.choice(["bare", "table", "label", "placeholder", "aria-label"]))


def whole_form(line: str, chance: random.Random) -> str:
    return any_markup(chance).form(fields_in(line, chance), escape(line.split(" | ")[1]))


def varied_form(line: str, subject: Subject, chance: random.Random) -> str:
    """Some of the line's fields, with a few of another form of its subject, and some asides."""
    written = fields_in(line, chance)
    kept_share = chance.choice([0.6, 0.8, 1])
    fields = [each for each in written if chance.random() < kept_share] or written
    if line.isascii():
        others = fields_in(
            chance.choice([each for each in subject.forms if each.isascii()]), chance
        )
        fields += chance.sample(others, min(len(others), chance.choice([0, 0, 1, 2])))
        for aside in chance.sample(ASIDES, chance.choice([0, 0, 1, 2])):
            fields += fields_in(aside, chance)
    button = line.split(" | ")[1]
    # Often only the button tells a train from a flight, so Other seldom loses it.
    if chance.random() < (0.1 if subject.domain == "Other" else 0.5):
        button = chance.choice([*PLAIN_BUTTONS, "", "", ""])
    return any_markup(chance).form(fields, escape(button))
