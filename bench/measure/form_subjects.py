"""form-domain, and `forms --labels`, on real forms and on written ones that both have not seen."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from measure.commands import Word, output_of, print_table, write_headline
from measure.folds import Answer, accuracy, cross_validate, of_set
from recipes.form_domain import FLAGS, domain_rows, titled
from recipes.forms import read_index
from recipes.subject_forms import DOMAINS, WRITTEN_FILES, read_subjects, whole_form
from recipes.tables import Row, write_jsonl

FEW_WORDS = 10
LABELS_AT_ONCE = 4
FIGURES = ["set", "forms", "accuracy", "sure", "right when sure"]


def unseen_rows(file: str = "unseen_forms.txt") -> list[Row]:
    """Every second form stands under a title of its subject."""
    chance = random.Random(1)
    return [
        {
            "html": titled(chance.choice(subject.titles) * (number % 2), whole_form(line, chance)),
            "form_index": "0",
            "label": subject.domain,
            "subject": subject.name,
        }
        for subject in read_subjects(Path(__file__).with_name(file))
        for number, line in enumerate(subject.forms)
    ]


def answers_by(model: str, rows: list[Row], scratch: Path, *flags: Word) -> list[Answer]:
    """As a user gets them, beside form-type. A form that gets no subject counts as Other."""
    write_jsonl(scratch / "rows.jsonl", rows)
    flags = ("--input", scratch / "rows.jsonl", "--encoding", "utf-8", "--threads", "1", *flags)
    lines = output_of("webkind", "forms", *flags).removesuffix("\n").split("\n")
    found = [json.loads(line).get("predictions", {}).get(model, {}) for line in lines]
    return [
        Answer(row, best.get("label", "Other"), best.get("sure", False))
        for row, best in zip(rows, found, strict=True)
    ]


def figures_of(parts: dict[str, list[Answer]]) -> Iterator[list[object]]:
    for name, part in parts.items():
        sure = [answer for answer in part if answer.is_sure]
        yield [name, len(part), accuracy(part), len(sure) / len(part), accuracy(sure)]


def of_other(answers: list[Answer], is_other: bool = True) -> list[Answer]:
    return [answer for answer in answers if (answer.row["label"] == "Other") == is_other]


def spared(answers: list[Answer]) -> float:
    return sum(answer.label == "Other" or not answer.is_sure for answer in answers) / len(answers)


def is_short(answer: Answer) -> bool:
    """TEL-8's pages hold nothing but the form."""
    page = Path(answer.row["file"]).read_text(encoding="utf-8")
    return len(re.findall(r"\w+", re.sub(r"<[^>]*>", " ", page))) < FEW_WORDS


def measure_folds(data: Path, scratch: Path) -> None:
    answers = cross_validate(domain_rows(data), FLAGS, scratch)
    queries, searches = of_set("tel8", answers), of_set("searches", answers)
    parts = {
        "TEL-8": queries,
        "of those, under 10 words": list(filter(is_short, queries)),
        "TEL-8 with fields for a name and address": of_set("personal", answers),
        "real search forms of 2015": searches,
        "of those, in one of the 8 domains": of_other(searches, is_other=False),
    }
    print_table(FIGURES, figures_of(parts), name="form-domain")


def measure_strangers(data: Path, scratch: Path) -> None:
    unseen = answers_by("form-domain", unseen_rows(), scratch)
    write_headline("form-domain near misses", f"{spared(of_other(unseen)):.0%}")
    parts = {
        "written forms in the 8 domains": of_other(unseen, is_other=False),
        "written near misses, of 16 other subjects": of_other(unseen),
        "OntoBuilder's, in no domain": answers_by(
            "form-domain", read_index(data, "ontobuilder"), scratch
        ),
    }
    print_table(
        ["set", "forms", "accuracy", "sure and wrong"],
        (
            [name, len(part), accuracy(part), sum(a.is_sure and not a.is_right for a in part)]
            for name, part in parts.items()
        ),
        name="form-strangers",
    )


def names_file(names: list[str], scratch: Path) -> Path:
    (scratch / "names.txt").write_text("\n".join(names), encoding="utf-8")
    return scratch / "names.txt"


def spaced(domain: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", domain).capitalize()


def among_few_names(rows: list[Row], scratch: Path) -> list[Answer]:
    """Each subject is named once, with a few others. The forms of the rest are then Other."""
    subjects = sorted({row["subject"] for row in rows})
    random.Random(1).shuffle(subjects)
    answers = []
    for start in range(0, len(subjects), LABELS_AT_ONCE):
        names = subjects[start : start + LABELS_AT_ONCE]
        asked = [r | {"label": r["subject"] if r["subject"] in names else "Other"} for r in rows]
        answers += answers_by("names", asked, scratch, "--labels", names_file(names, scratch))
    return answers


def extended(names: Path, scratch: Path) -> Path:
    """The paper's extension at its own threshold, with the bigrams of the written forms."""
    lines = [line for path in WRITTEN_FILES[:2] for s in read_subjects(path) for line in s.forms]
    write_jsonl(scratch / "bigrams.jsonl", ({"text": line} for line in lines))
    flags: list[Word] = ["--kind", "form", "--labels", names, "--extension-rounds", "1", "--quiet"]
    model = scratch / "names.safetensors"
    flags += ["--extension-texts", scratch / "bigrams.jsonl", "--output", model]
    output_of("webkind", "train", *flags)
    return model


def measure_names(data: Path, scratch: Path) -> None:
    queries = [row | {"label": spaced(row["label"])} for row in read_index(data, "tel8")]
    names = names_file([spaced(domain) for domain in DOMAINS], scratch)
    parts = {
        "TEL-8, from its 8 names": answers_by("names", queries, scratch, "--labels", names),
        "the same with `--no-other`": answers_by(
            "names", queries, scratch, "--labels", names, "--no-other"
        ),
        "the same with Other and feature extension": answers_by(
            "names", queries, scratch, "--model", extended(names, scratch)
        ),
    }
    unseen = among_few_names([row for row in unseen_rows() if row["label"] == "Other"], scratch)
    parts["16 unseen subjects, 4 named at a time"] = of_other(unseen, is_other=False)
    parts["the forms of the 12 not named"] = of_other(unseen)
    parts["both, for 16 subjects that guided `sure`"] = among_few_names(
        unseen_rows("development_forms.txt"), scratch
    )
    print_table(FIGURES, figures_of(parts), name="form-labels")


def measure(data: Path, scratch: Path) -> None:
    measure_folds(data, scratch)
    measure_strangers(data, scratch)
    measure_names(data, scratch)
