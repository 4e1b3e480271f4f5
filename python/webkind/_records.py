"""The shape of the records, which are those that the command prints."""

from typing import Any, Literal, TypedDict

# Its key is a keyword, which the syntax of a class cannot name.
_Evidence = TypedDict("_Evidence", {"from": Literal["known", "page", "name"]}, total=False)


class _Answer(TypedDict):
    label: str
    score: float
    sure: bool


class Prediction(_Answer, _Evidence, total=False):
    scores: dict[str, float]
    words: list[dict[str, Any]]
    top: list[str]
    new_classes: list[str]
    id: str
    labels: list[str]
    known: dict[str, Any]


class _NamedField(TypedDict):
    name: str
    type: str


class FormField(_NamedField, total=False):
    label: str
    placeholder: str
    options: list[str]
    role: str
    role_score: float
    id: str
    autocomplete: str
    required: bool
    selector: str
    value: str
    checked: bool
    disabled: bool
    hidden: bool
    legend: str
    option_values: list[str]
    pattern: str
    maxlength: int


class _Outcome(TypedDict):
    input: str
    status: Literal["ok", "empty", "error"]


class Record(_Outcome, total=False):
    reason: str
    error: str
    warnings: list[
        Literal[
            "truncated",
            "bad_bytes",
            "script_shell",
            "unread_frame",
            "post_refused",
            "request_failed",
            "cookie_dropped",
        ]
    ]
    language: str
    language_score: float
    words: int
    repetition: float
    target: str
    rendered: bool
    decision: dict[str, Any]
    predictions: dict[str, Prediction]
    caption: str
    tags: dict[str, float]
    pages: list[str]
    components: list[dict[str, Any]]
    form_index: int
    action: str
    method: str
    fields: list[FormField]
    query_url: str
    frame: str
    source: dict[str, Any]
    title: str
    text: str
