"""The small learner: the files of `parts/` that a model needs, and then the model as data."""

from __future__ import annotations

import json
import re

from ... import __version__
from ...classifier import Classifier
from ...errors import PynbError, shown
from ...fitted import Fitted
from ...hints import Json
from ...store.document import to_document
from ..saved_counts import vocabulary_of
from ..table_rules import table_rules
from .parts.tokenizer import plain_form
from .pasting import code_of

MODEL_PARTS = {
    "GaussianNB": "gaussian_nb",
    "CategoricalNB": "categorical_nb",
    "MixedNB": "mixed_nb",
    "MultinomialNB": "multinomial_nb",
    "ComplementNB": "complement_nb",
    "BernoulliNB": "bernoulli_nb",
    "TextNB": "text_nb",
    "CalibratedNB": "calibrated_nb",
}
# By kind of column, what `MixedNB` and `CalibratedNB` need besides.
MIXED_PARTS = {
    "gaussian": "curves",
    "categorical": "categories",
    "bernoulli": "flags",
    "text": "text_column",
}
CALIBRATED_PARTS = {
    "gaussian": "weighted_numbers",
    "categorical": "weighted_categories",
    "bernoulli": "weighted_categories",
    "text": "weighted_words",
}
TEXT_KINDS = ["multinomial", "complement", "bernoulli"]  # Each has a part of its name.
OPTIONAL_PARTS = ["settings", "names", "priors", "var_smoothing", "min_count", "spelling"]

DATA_LINE = re.compile(r".{1,93}(?:,|\Z)|.{93}")  # It ends at a comma, if it can.

TITLE = '"""Naive Bayes that goes on learning, from pynb {}. Import {}, dumps and loads."""\n\n'


def to_python_learner(model: Classifier | None) -> str:
    """The text of the file. It is ASCII, so it may be saved in any encoding."""
    if model is None:
        models = [part for name, part in MODEL_PARTS.items() if name != "CalibratedNB"]
        parts = [*models, *MIXED_PARTS.values(), *TEXT_KINDS, *OPTIONAL_PARTS]
        return TITLE.format(__version__, "a class") + code_of(parts)
    if not isinstance(model, Classifier):
        raise PynbError(f"{shown(model)} is not one of pynb's models")
    document = to_document(model)
    table_rules(model)  # A damaged record of the table is refused here, and not on the device.
    parts = parts_for(model, document)
    check_words(model, document)
    return TITLE.format(__version__, "model") + code_of(parts) + data_of(document)


def parts_for(model: Classifier, document: Json) -> list[str]:
    """The files of `parts/` that this model needs, besides those that they import."""
    name, params = document["model"], document["params"]
    parts = [MODEL_PARTS[name]]
    if "names" in document["header"]:
        parts.append("names")
    if params.get("priors") or params.get("class_prior") or params.get("fit_prior") is False:
        parts.append("priors")
    if params.get("var_smoothing") is not None:
        parts.append("var_smoothing")
    if params.get("min_count", 1) > 1:
        parts.append("min_count")
    if name == "TextNB":
        parts.append(params["kind"])
    elif name == "MixedNB":
        parts += parts_for_columns(model, MIXED_PARTS)
    elif name == "CalibratedNB" and document["state"]["messages"]:
        parts += ["messages", "weighted_words"]
    elif name == "CalibratedNB":
        parts += parts_for_columns(model, CALIBRATED_PARTS)
    if "table" in document["metadata"]:
        parts.append("spelling")
    return parts


def parts_for_columns(model: Classifier, part_by_kind: dict[str, str]) -> list[str]:
    # A column that `kinds` names may get its first value only on the device.
    named = model.get_params()["kinds"] or {}
    parts = []
    for column, kind in [*Fitted(model).kinds.items(), *named.items()]:
        if kind in part_by_kind:
            parts.append(part_by_kind[kind])
        elif kind != "ignore":
            raise PynbError(
                f"column {shown(column)}: the code of its kind, {shown(kind)}, cannot be exported; "
                "copy the pynb folder instead"
            )
    return parts


def check_words(model: Classifier, document: Json) -> None:
    """Refuse a model of a script in which the learner would refuse nearly every message."""
    if Fitted(model).takes_token_lists or document["params"].get("token_pattern") is not None:
        return
    for column in document["columns"]:
        if column["kind"] == "text":
            words = vocabulary_of(column)
            refused = sorted(word for word in words if not can_split(word))
            if len(refused) > len(words) / 2:
                raise PynbError(
                    f"the small learner cannot split most of this model's words, such as "
                    f"{shown(refused[0])}; export a predictor, or copy the pynb folder"
                )


def can_split(text: str) -> bool:
    try:
        for char in text:
            plain_form(char)
    except ValueError:
        return False
    return True


def data_of(document: Json) -> str:
    """The model as JSON in string literals, so that no word or label can become code."""
    for column in document["columns"]:
        for statistics in filter(None, column["by_class"]):
            for unused in "slack", "fingerprint":  # Only `forget` reads these.
                statistics.pop(unused, None)
    text = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
    literals = "".join(f"    {line!a}\n" for line in DATA_LINE.findall(text))
    return f"\n\n# ---- The fitted model.\n\nmodel = loads(\n{literals})\n"
