"""Training in English and labelling in other languages: texts, news pages and forms."""

from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

from measure.commands import print_table, records_of, train, write_headline
from recipes.tables import Row, read_jsonl, read_tsv, write_jsonl

DEVELOPMENT = {"de", "ru", "zh", "ar"}
CODES = {
    **{"arb": "ar", "ces": "cs", "ind": "id", "jpn": "ja", "pes": "fa"},
    **{"pol": "pl", "por": "pt", "spa": "es", "swe": "sv", "tur": "tr"},
}


def label_of(record: dict[str, Any], model: str) -> str:
    return str(record.get("predictions", {}).get(model, {}).get("label"))


def language_of(row: Row) -> str:
    return CODES.get(row["lang"][:3], row["lang"][:2])


def first_words(row: Row, count: int) -> Row:
    """Chinese and Japanese have about two characters to a word."""
    if row.get("lang", "").startswith(("zho", "jpn")):
        return row | {"text": row["text"][: 2 * count]}
    return row | {"text": " ".join(row["text"].split()[:count])}


def measure_identification(data: Path, scratch: Path) -> None:
    """The constants of `language_score` were fitted on the odd lines."""
    texts = read_jsonl(data / "webtext/hplt-unlabelled.jsonl")[1::2]
    table: list[list[object]] = []
    for name, count in [("whole", 0), ("10 words", 10), ("3 words", 3), ("1 word", 1)]:
        rows = [first_words(row, count) if count else row for row in texts]
        write_jsonl(scratch / "texts.jsonl", rows)
        records = records_of("text", "--input", scratch / "texts.jsonl")
        said = [
            (record["language"] == language_of(row), record["language_score"])
            for row, record in zip(rows, records, strict=True)
            if "language" in record and any(map(str.isalpha, row["text"]))
        ]
        right, scores = zip(*said, strict=True)
        table.append([name, len(said), right.count(False), mean(map(float, right)), mean(scores)])
    print_table(["texts", "count", "wrong", "right", "mean score"], table, name="language-scores")


def measure_texts(folder: Path, scratch: Path) -> None:
    model = train(folder / "train.jsonl", scratch / "sib.safetensors")
    records = records_of("text", "--input", folder / "test.jsonl", "--model", model)
    right, named = defaultdict(list), []
    for row, record in zip(read_jsonl(folder / "test.jsonl"), records, strict=True):
        language = language_of(row)
        right[language].append(label_of(record, "sib") == row["label"])
        named.append(float(record.get("language") == language))
    others = {language: mean(each) for language, each in sorted(right.items()) if language != "en"}
    print_table(list(others), [[f"{value:.2f}" for value in others.values()]])
    unseen = mean(value for language, value in others.items() if language not in DEVELOPMENT)
    print_table(
        ["English", "the other 16", "the 12 not tuned on", "the worst", "language"],
        [[mean(right["en"]), mean(others.values()), unseen, min(others.values()), mean(named)]],
        name="language-means",
    )


def measure_pages(index: Path) -> None:
    records = records_of("page", "--input", index, "--no-url", "--model", "text-news")
    right = defaultdict(list)
    for row, record in zip(read_tsv(index), records, strict=True):
        part = "English" if row["html_lang"] in ("", "en") else "others"
        right[part].append(label_of(record, "text-news") == row["label"])
    print_table(
        ["news pages", "count", "accuracy"],
        [[k, len(v), mean(v)] for k, v in right.items()],
    )
    for part, results in right.items():
        write_headline(f"news pages {part}", f"{mean(results):.3f}")


def form_of(fields: str, button: str) -> str:
    """Its names and its action say nothing, so that only its words and field types can."""
    markup = ""
    for number, field in enumerate(fields.split(", ")):
        label, _, kind = field.partition(":")
        tag = kind if kind in ("select", "textarea") else "input"
        markup += f"<label>{label} <{tag} name=f{number} type={kind or 'text'}></{tag}></label>"
    return f"<form>{markup}<button>{button}</button></form>"


def measure_forms(scratch: Path) -> None:
    lines = Path(__file__).with_name("foreign_forms.txt").read_text(encoding="utf-8").splitlines()
    rows = [[cell.strip() for cell in line.split("|")] for line in lines if line[0] != "#"]
    page = scratch / "forms.html"
    page.write_text("".join(form_of(*row[3:]) for row in rows), encoding="utf-8")
    types = [label_of(each, "form-type") for each in records_of("forms", page)]
    domains = [
        label_of(each, "form-domain")
        for each in records_of("forms", page, "--model", "form-domain")
    ]
    typed = [said == row[1] for said, row in zip(types, rows, strict=True)]
    placed = [said == row[2] for said, row in zip(domains, rows, strict=True) if row[2]]
    print_table(
        ["model", "forms", "right"],
        [["form-type", len(typed), sum(typed)], ["form-domain", len(placed), sum(placed)]],
    )
    for model, results in (("form-type", typed), ("form-domain", placed)):
        write_headline(f"foreign {model}", f"{sum(results)} of {len(results)}")


def measure(data: Path, scratch: Path) -> None:
    measure_identification(data, scratch)
    measure_texts(data / "text/sib200", scratch)
    measure_pages(data / "pages/news/index.tsv")
    measure_forms(scratch)
