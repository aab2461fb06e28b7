"""The models that the command line offers, and their settings."""

from __future__ import annotations

from ast import literal_eval
from contextlib import suppress
from importlib import import_module
from typing import Any

from ..classifier import Classifier
from ..errors import PynbError, shown
from ..scorer import terms_of
from ..store import load
from ..tables import ODDS
from .output import some_of
from .table.columns import Categories, Column, Numbers, Text
from .table.reading import Reading
from .table.schema import schema_of

# Each model, and the columns that it takes. The first is the default.
MODELS: dict[str, type[Column]] = {"calibrated": Column, "mixed": Column, "categorical": Categories}
MODELS |= dict.fromkeys(["gaussian", "multinomial", "bernoulli", "complement"], Numbers) | {
    "text": Text
}
DEFAULT = next(iter(MODELS))
_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None, "null": None}


def new_model(name: str, settings: dict[str, str], reading: Reading) -> Classifier:
    """An unfitted model of the table's features."""
    model = blank(name, reading.schema.features)
    return model.set_params(**_values(model, settings, reading.schema.features))


def load_model(path: str, name: str | None, settings: dict[str, str]) -> Classifier:
    model: Classifier = load(path)
    if name not in (None, name_of(model), model.get_params().get("kind")):
        raise PynbError(f"--model {name}: {path} holds a {type(model).__name__}")
    return (
        model.with_params(**_values(model, settings, schema_of(model).features))
        if settings
        else model
    )


def name_of(model: Classifier) -> str:
    return type(model).__name__.removesuffix("NB").lower()


def blank(name: str, features: dict[Any, Column]) -> Classifier:
    params: Any = (
        {"kinds": {key: c.kind for key, c in features.items()}} if MODELS[name] is Column else {}
    )
    is_text = list(map(type, features.values())) == [Text]
    if is_text and name in ("multinomial", "bernoulli", "complement"):
        name, params = "text", {"kind": name}
    if name == "text" and not is_text:
        raise PynbError(
            "--model text takes one column of text; mark it, and ignore the rest, with --kind"
        )
    for column in features.values():
        if not isinstance(column, MODELS[name]):
            trouble = f"--model {name} cannot take the {column.kind} column {shown(column.name)}"
            raise PynbError(f"{trouble}; use --model mixed, or {column.option('ignore')}")
    model: Classifier = getattr(import_module("...", __name__), f"{name.title()}NB")(**params)
    return model


def _values(
    model: Classifier, settings: dict[str, str], features: dict[Any, Column]
) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, text in settings.items():
        if name not in model.get_params():
            advice = _advice(name, model, features)
            raise PynbError(
                f"--set {name}: the {name_of(model)} model has no such setting; {advice}"
            )
        values[name] = value = text if name == "token_pattern" else setting_value(text)
        if isinstance(value, dict):  # A table's labels and names are text, even 0 and 1.
            keys = {str(label): label for label in getattr(model, "classes_", ())}
            keys = (
                {c.name: key for key, c in features.items()} if name == "min_categories" else keys
            )
            values[name] = {keys.get(str(key), str(key)): each for key, each in value.items()}
    return values


def _advice(setting: str, model: Classifier, features: dict[Any, Column]) -> str:
    """Name a model that has the setting, and takes these columns."""
    for name in MODELS:
        with suppress(PynbError):
            if setting in blank(name, features).get_params():
                return f"{'train a new one with' if hasattr(model, 'classes_') else 'use'} --model {name}"
    return f"it has {some_of([name for name in model.get_params() if name != 'kinds']) or 'none'}"


def setting_value(text: str) -> Any:
    """
    >>> [setting_value(text) for text in ("0.1", "1,2", "false", "char", '{"a": 0.3}')]
    [0.1, (1, 2), False, 'char', {'a': 0.3}]
    """
    try:
        return _WORDS[text.lower()] if text.lower() in _WORDS else literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError):
        return text


def log_odds(model: Classifier, row: Any) -> tuple[Any, float, dict[Any, float]]:
    """A row's runner-up, and the log odds against it from the prior, and from each feature by strength."""
    scorer, [block] = model._scorer(), model._blocks([row])
    [scores], [best] = scorer.scores(block, ODDS)
    rival = max(range(len(scores)), key=lambda k: (k != best, scores[k]))
    odds: dict[Any, float] = {}
    for feature, logs in terms_of(scorer.placed(block.keys), block.row(0)):
        if logs:  # A class that is ruled out ties with another that is.
            lead = logs[best] - logs[rival] if logs[best] != logs[rival] else 0.0
            odds[feature] = odds.get(feature, 0) + lead
    strongest = sorted(odds.items(), key=lambda entry: -abs(entry[1]))
    return model.classes_[rival], scorer.start[best] - scorer.start[rival], dict(strongest)
