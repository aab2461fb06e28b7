"""The models that the command line offers, and their settings."""

from __future__ import annotations

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Hashable, Sequence
from importlib import import_module
from typing import Any

from ..classifier import Classifier
from ..errors import PynbError, shown
from .output import some_of
from .table.columns import Categories, Column, Numbers, Text
from .table.reading import Reading

# Each model's class, and the columns that it takes. The first is the default.
MODELS: dict[str, tuple[str, type[Column]]] = {
    "calibrated": ("CalibratedNB", Column),
    "mixed": ("MixedNB", Column),
    "gaussian": ("GaussianNB", Numbers),
    "categorical": ("CategoricalNB", Categories),
    "multinomial": ("MultinomialNB", Numbers),
    "bernoulli": ("BernoulliNB", Numbers),
    "complement": ("ComplementNB", Numbers),
    "text": ("TextNB", Text),
}
DEFAULT = next(iter(MODELS))
TEXT_KINDS = ("multinomial", "bernoulli", "complement")
_WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None, "null": None}


def add_model_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", metavar="NAME", choices=MODELS, help=f"{', '.join(MODELS)} (default: {DEFAULT})")
    add("--set", metavar="NAME=VALUE", action=_Set, default={}, help="a model's setting, such as alpha=0.1")


class _Set(Action):
    """Gathers the settings by name. `kinds` says how the table is read, so it joins `--kind`."""

    def __call__(
        self, parser: ArgumentParser, args: Namespace, setting: Any, option: str | None = None
    ) -> None:
        name, equals, text = map(str.strip, str(setting).partition("="))
        if not equals:
            raise PynbError(f"--set takes NAME=VALUE, such as alpha=0.1, not {shown(setting)}")
        if name != "kinds":
            args.set = args.set | {name.replace("-", "_"): text}
        elif isinstance(kinds := _value(text), dict) and all(isinstance(key, str) for key in kinds):
            args.kind = [*args.kind, *(f"{column}={kind}" for column, kind in kinds.items())]
        else:
            raise PynbError("--set kinds: give each column's kind with --kind COLUMN=KIND")


def new_model(reading: Reading, keys: Sequence[Hashable], args: Namespace) -> Classifier:
    """An unfitted model that knows the features by these keys."""
    model: Classifier = _blank(args.model or DEFAULT, reading.features, keys)
    reading.suit(model, as_messages=name_of(model) == "text")
    settings = _settings(model, reading.features, args)
    if isinstance(least := settings.get("min_categories"), dict):
        key_at = {column.position: key for column, key in zip(reading.features, keys)}
        found = {reading.table.find(name, "--set min_categories"): count for name, count in least.items()}
        settings["min_categories"] = {key_at[j]: count for j, count in found.items() if j in key_at}
    return model.set_params(**settings)


def load_model(path: str, args: Namespace) -> Classifier:
    from ..store import load

    model: Classifier = load(path)
    if args.model not in (None, name_of(model), model.get_params().get("kind")):
        raise PynbError(f"--model {args.model}: {path} holds a {type(model).__name__}")
    return model.with_params(**_settings(model, None, args)) if args.set else model


def name_of(model: Classifier) -> str:
    return type(model).__name__.removesuffix("NB").lower()


def _model_class(name: str) -> Any:
    return getattr(import_module("...", __name__), MODELS[name][0])  # Only the model in use is imported.


def _blank(name: str, features: Sequence[Column], keys: Sequence[Hashable]) -> Any:
    is_text = list(map(type, features)) == [Text]
    if is_text and name in TEXT_KINDS:
        return _model_class("text")(kind=name)
    if name == "text" and not is_text:
        raise PynbError("--model text takes one column of text; mark it, and ignore the rest, with --kind")
    for column in features:
        if not isinstance(column, MODELS[name][1]):
            raise PynbError(
                f"--model {name} cannot take the {column.kind} column {shown(column.name)}; "
                f"use --model mixed, or {column.option('ignore')}"
            )
    kinds = {key: column.kind for key, column in zip(keys, features)}
    return _model_class(name)(kinds=kinds) if MODELS[name][1] is Column else _model_class(name)()


def _settings(model: Classifier, features: Sequence[Column] | None, args: Namespace) -> dict[str, Any]:
    settings = {}
    for name, text in args.set.items():
        if name not in model.get_params():
            raise PynbError(f"--set {name}: the {name_of(model)} model {_advice(name, model, features)}")
        settings[name] = text if name == "token_pattern" else _value(text)
        if isinstance(settings[name], dict):  # A table's labels and names are text, even 0 and 1.
            known = () if features else model._kinds() if name == "min_categories" else model.classes_
            keys = {str(key): key for key in known}
            settings[name] = {keys.get(str(key), str(key)): value for key, value in settings[name].items()}
    return settings


def _advice(setting: str, model: Classifier, features: Sequence[Column] | None) -> str:
    """Name a model that has the setting, and takes these columns."""
    for name in MODELS:
        try:
            other = _blank(name, features, range(len(features))) if features else _model_class(name)()
        except PynbError:
            continue
        if setting in other.get_params():
            return f"has no such setting; {'use' if features else 'train a new one with'} --model {name}"
    own = [name for name in model.get_params() if name != "kinds"]
    return f"has no such setting; it has {some_of(own) or 'none'}"


def _value(text: str) -> Any:
    """
    >>> _value("0.1"), _value("1,2"), _value("false"), _value("char"), _value('{"a": 0.3}')
    (0.1, (1, 2), False, 'char', {'a': 0.3})
    """
    from ast import literal_eval

    try:
        return _WORDS[text.lower()] if text.lower() in _WORDS else literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError):
        return text
