"""The models that the command line offers, and their settings."""

from __future__ import annotations

from ast import literal_eval
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module

from ..classifier import Classifier
from ..errors import PynbError, shown
from ..hints import Key, Row
from ..store.saving import load
from .output import some_of
from .table.columns import Categories, Column, Numbers, Text
from .table.schema import schema_of

Settings = dict[str, str]  # each parameter's value, as it was typed
Features = Mapping[Key, Column]  # the columns that a model reads, each under the model's key

DEFAULT = "calibrated"
# Each model, and the columns that it takes. `Column` stands for any.
MODELS: dict[str, type[Column]] = {
    "calibrated": Column,
    "mixed": Column,
    "categorical": Categories,
    "gaussian": Numbers,
    "multinomial": Numbers,
    "bernoulli": Numbers,
    "complement": Numbers,
    "text": Text,
}
KINDS_OF_TEXT_MODEL = ("multinomial", "bernoulli", "complement")
WORDS = {"true": True, "yes": True, "false": False, "no": False, "none": None, "null": None}


def new_model(name: str, settings: Settings, features: Features) -> Classifier:
    """An unfitted model of these columns."""
    model = _with_defaults(name, features)
    return model.set_params(**_parameters(model, settings, features))


def load_model(path: str, name: str | None, settings: Settings) -> Classifier:
    """A saved model with any changed settings. If `name` is given, it must be that model."""
    model = load(path)
    if name not in (None, name_of(model), model.get_params().get("kind")):
        raise PynbError(f"--model {name}: {path} holds a {type(model).__name__}")
    if not settings:
        return model
    return model.with_params(**_parameters(model, settings, schema_of(model).features))


def name_of(model: Classifier) -> str:
    """What `--model` calls it."""
    return type(model).__name__.removesuffix("NB").lower()


@contextmanager
def errors_by_line(model: Classifier, rows: Sequence[Row], lines: Sequence[int]) -> Iterator[None]:
    """If the model refuses to predict one of these rows, name its line in the file.

    The model itself knows only the row's place in its batch.
    """
    try:
        yield
    except PynbError:
        for row, line in zip(rows, lines):
            try:
                model.predict_proba([row])
            except PynbError as error:
                raise PynbError(f"line {line}: {str(error).removeprefix('row 0, ')}") from None
        raise


def setting_value(text: str) -> object:
    """A value as Python writes it, or else as a bare word.

    >>> [setting_value(text) for text in ("0.1", "1,2", "false", "char", '{"a": 0.3}')]
    [0.1, (1, 2), False, 'char', {'a': 0.3}]
    """
    if text.lower() in WORDS:
        return WORDS[text.lower()]
    try:
        return literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError):
        return text


def _with_defaults(name: str, features: Features) -> Classifier:
    is_one_text_column = [type(column) for column in features.values()] == [Text]
    if is_one_text_column and name in KINDS_OF_TEXT_MODEL:
        return _model_class("text")(kind=name)
    if name == "text" and not is_one_text_column:
        raise PynbError(
            "--model text takes one column of text; mark it, and ignore the rest, with --kind"
        )
    if MODELS[name] is Column:
        return _model_class(name)(kinds={key: column.kind for key, column in features.items()})
    for column in features.values():
        if not isinstance(column, MODELS[name]):
            trouble = f"--model {name} cannot take the {column.kind} column {shown(column.name)}"
            raise PynbError(f"{trouble}; use --model mixed, or {column.option('ignore')}")
    return _model_class(name)()


def _model_class(name: str) -> Callable[..., Classifier]:
    pynb = import_module("..", __package__)
    model_class: type[Classifier] = getattr(pynb, f"{name.title()}NB")
    return model_class


def _parameters(model: Classifier, settings: Settings, features: Features) -> dict[str, object]:
    """The settings as values that the model takes."""
    parameters = {}
    for name, text in settings.items():
        if name not in model.get_params():
            trouble = f"the {name_of(model)} model has no such setting"
            raise PynbError(f"--set {name}: {trouble}; {_advice(name, model, features)}")
        # A pattern such as [1] is no list.
        value = text if name == "token_pattern" else setting_value(text)
        if isinstance(value, dict):
            own_keys = _keys_by_spelling(name, model, features)
            value = {own_keys.get(str(key), str(key)): each for key, each in value.items()}
        parameters[name] = value
    return parameters


def _keys_by_spelling(setting: str, model: Classifier, features: Features) -> dict[str, Key]:
    """A dict is typed with the table's names or labels, but the model's own keys may be numbers."""
    if setting == "min_categories":
        return {column.name: key for key, column in features.items()}
    return {str(label): label for label in getattr(model, "classes_", ())}


def _advice(setting: str, model: Classifier, features: Features) -> str:
    """Name a model that has the setting and takes these columns, or else this model's settings."""
    is_trained = hasattr(model, "classes_")
    for name in MODELS:
        try:
            other = _with_defaults(name, features)
        except PynbError:
            continue
        if setting in other.get_params():
            return f"train a new one with --model {name}" if is_trained else f"use --model {name}"
    settings = [name for name in model.get_params() if name != "kinds"]
    return f"it has {some_of(settings) or 'none'}"
