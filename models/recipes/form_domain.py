"""The rows and flags of form-domain. Rows have a `set` and a `fold`, as those of forms.py do."""

import random
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

from recipes.forms import FOLDS, read_index
from recipes.page_contexts import page_contexts
from recipes.subject_forms import (
    WRITTEN_FILES,
    Subject,
    any_markup,
    fields_in,
    read_subjects,
    varied_form,
)
from recipes.tables import Row, own_lines

SAMPLES_OF_A_FORM = 3
# These ask for a journey, a stay or a thing, and only their page says of what kind.
PLAIN_SEARCHES = {
    "From, To, Depart@, Return@, Adults#, Children#": ["Airfares", "Trains", "Ferries", "Coaches"],
    "Origin, Destination, Date@, Passengers#": ["Airfares", "Trains", "Ferries", "Coaches"],
    "Location, Start date@, End date@": ["CarRentals", "Hotels", "Parking", "Events", "Campsites"],
    "Keywords, Location, Category": ["Jobs", "Property", "Businesses", "Courses", "Doctors"],
}
# Hints, names and buttons.
WORDS_OF_PLAIN_BOXES = [
    ", , Search, Search, Search this site, Enter keywords, What are you looking for?, Suche,"
    " Buscar",
    "q, q, s, query, search, keywords, searchTerm, search_text",
    ", Search, Search, Go, Submit, Find, OK",
]

Page = tuple[Row, str]


def real_forms_by_domain(data: Path) -> list[Row]:
    domains = {
        (str(data / "forms/types" / file), index): domain
        for file, index, domain in map(str.split, own_lines("search_form_domains.txt"))
    }
    return [
        {
            **row,
            "label": domains.get((row["file"], row["form_index"]), "Other"),
            "set": "searches" if row["label"] == "search" else "others",
        }
        for row in read_index(data, "types")
    ]


def plain_box(chance: random.Random) -> str:
    hint, name, button = (chance.choice(words.split(", ")) for words in WORDS_OF_PLAIN_BOXES)
    action = chance.choice(["", "/", "/search", "/search.php"])
    box = f'<input name="{name}" placeholder="{hint}"><button>{button}</button>'
    return f'<form action="{action}">{box}</form>'


def titled(title: str, form: str) -> str:
    return f"<title>{escape(title)}</title>{form}"


def written_pages(subjects: list[Subject], chance: random.Random) -> Iterator[Page]:
    for subject in subjects:
        titles = subject.titles or [""]
        for line in subject.forms:
            row = {"label": subject.domain, "site": line, "fold": chance.choice(FOLDS)}
            for _ in range(SAMPLES_OF_A_FORM):
                title = chance.choice(titles) if chance.random() < 0.5 else ""
                yield row | {"set": "written"}, titled(title, varied_form(line, subject, chance))


def plain_pages(subjects: list[Subject], chance: random.Random) -> Iterator[Page]:
    """Each title of a site, above forms that name no subject."""
    for subject in subjects:
        for title in subject.titles:
            fold = chance.choice(FOLDS)
            row = {"label": subject.domain, "site": title, "fold": fold, "set": "contexts"}
            yield row, titled(title, plain_box(chance))
            for line, names in PLAIN_SEARCHES.items():
                if subject.name in names:
                    form = any_markup(chance).form(fields_in(line, chance), "Search")
                    yield row, titled(title, form)


def context_pages(data: Path, chance: random.Random) -> Iterator[Page]:
    for number, context in enumerate(page_contexts(data, chance)):
        fold = chance.choice(FOLDS)
        row = {"label": context.label, "url": context.url, "site": f"page {number}", "fold": fold}
        head = f'<meta name="description" content="{escape(context.description)}">'
        page = titled(context.title, head + plain_box(chance))
        yield row | {"set": "contexts"}, page


def personal_queries(queries: list[Row], chance: random.Random) -> Iterator[Page]:
    """TEL-8 has only the fields of each query. Many real forms also ask who is asking."""
    for row in queries:
        query = re.split("</?form>", Path(row["file"]).read_text(encoding="utf-8"))[1]
        if query.count("<div>") > 3:
            asked = fields_in(chance.choice(["+person", "+person, +address, Comments"]), chance)
            person = "".join(map(any_markup(chance).field, asked))
            yield row | {"set": "personal"}, f"<form>{query}{person}</form>"


def domain_rows(data: Path) -> list[Row]:
    chance = random.Random(1)
    real = real_forms_by_domain(data)
    queries = read_index(data, "tel8")
    subjects = [subject for path in WRITTEN_FILES for subject in read_subjects(path)]
    pages = [
        *written_pages(subjects, chance),
        *plain_pages(subjects, chance),
        *context_pages(data, chance),
        *personal_queries(queries, chance),
    ]
    made = [{**row, "file": "", "html": page, "form_index": "0"} for row, page in pages]
    # The real queries count twice, or the written forms would outweigh them.
    return queries + [row | {"set": "again"} for row in queries] + real + made


# Most rows are easier than real forms, so sure answers must do better on them.
FLAGS = (
    "--encoding utf-8 --group-by site --share-vectors --shortest-ngram 4 --no-markup --address"
    " --no-lemmatise --no-drop-stop-words --epochs 8 --hash-bits 17"
    " --prevalence Other=0.2 --form-type search --learning-rate 0.01 --sure-accuracy 0.96"
)
RECIPES = {"form-domain": (domain_rows, FLAGS)}
