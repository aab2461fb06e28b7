"""A model as a *document*: its plain data in the types of JSON, with its name and settings."""

from __future__ import annotations

from math import isfinite

from ..classifier import Classifier
from ..column import AnyColumn, Column
from ..errors import PynbError, shown
from ..hints import Json, Key, Settings
from ..inputs.lists import nested
from ..inputs.values import one_of, plain
from ..models import MODEL_FILES, model_class
from .checks import (
    DEEPEST,
    are_finite_numbers,
    fields,
    read_key,
    read_mapping,
    read_object,
    require,
)
from .json_text import from_json, to_json
from .plain import FORMAT_VERSION, format_version, state_data

# A file may be older than these parameters. Their defaults are how pynb behaved before.
LATER_PARAMETERS = {
    "CalibratedNB": ["analyzer", "ngram_range", "fit_prior", "class_prior"],
    "GaussianNB": ["ddof"],
    "MixedNB": ["ddof"],
    "TextNB": ["analyzer"],
}


def to_document(model: Classifier) -> dict[str, Json]:
    name = type(model).__name__
    if name not in MODEL_FILES or type(model) is not model_class(name):
        raise cannot_save(model)
    state = model._fitted()
    for column in state.columns.values():
        require_string_keys(column)
    data = state_data(state)
    document = {
        "format": "pynb",
        "version": FORMAT_VERSION,
        "model": name,
        "params": encoded(state.settings),
        "header": encoded(data["header"]),
        "classes": encoded(data["classes"]),
        "columns": list(map(encoded_column, data["columns"])),
        "state": encoded(data["state"]),
        "metadata": encoded_metadata(state.metadata),
    }
    from_document(document)  # What could not be loaded is never saved.
    return document


def cannot_save(model: object) -> PynbError:
    full_name = f"{type(model).__module__}.{type(model).__name__}"
    if isinstance(model, Classifier):
        advice = "pickle a subclass of your own"
    elif hasattr(model, "get_params"):
        advice = "save the model_ of as_sklearn's estimator, or convert another with from_sklearn"
    else:
        advice = "the model is the first argument"
    return PynbError(f"cannot save a {full_name}: it is not one of pynb's models; {advice}")


def require_string_keys(column: AnyColumn) -> None:
    """A dict with other keys is written as pairs, which only a kind's own `load` can turn back."""
    if type(column).load is not Column.load:
        return
    for part in nested(list(map(column.save, column.statistics.values()))):
        if isinstance(part, dict) and not all(isinstance(key, str) for key in part):
            problem = f"cannot save {shown(part)}, whose keys are not all strings"
            raise PynbError(f"column {shown(column.key)}: {problem}; give its kind save and load")


def encoded(data: object) -> Json:
    """JSON's keys are strings, so a dict with others becomes a list of [key, value] pairs."""
    if data is None:
        return None
    if type(data) is list:
        return [encoded(item) for item in data]
    if type(data) is not dict:
        return encoded_key(data)
    if not set(map(type, data)) <= {str}:
        return [[encoded_key(key), encoded(value)] for key, value in data.items()]
    if are_finite_numbers(data.values()):  # A vocabulary needs nothing done.
        return data
    return {key: encoded(value) for key, value in data.items()}


def encoded_key(key: Key, depth: int = 0) -> Json:
    """A label, category, column name or number. JSON's array stands for a tuple."""
    if type(key) in (str, int, bool) or (type(key) is float and isfinite(key)):
        return key
    if type(key) is tuple and depth < DEEPEST:
        return [encoded_key(item, depth + 1) for item in key]
    if type(plain(key)) is not type(key):
        return encoded_key(plain(key), depth)
    advice = "convert it to a str, an int, a finite float, a bool or a tuple, or use pickle"
    raise PynbError(f"cannot save {shown(key)}, of type {type(key).__name__}: {advice}")


def encoded_column(column: dict[str, Json]) -> Json:
    try:
        return encoded(column)
    except PynbError as error:
        raise PynbError(f"column {shown(column['name'])}: {error}") from None


def encoded_metadata(metadata: dict[str, Json]) -> Json:
    if not isinstance(metadata, dict):
        raise PynbError(f"metadata must be a dict, not {shown(metadata)}")
    try:
        return from_json(to_json(metadata))  # This makes every key a string.
    except (TypeError, ValueError) as error:
        raise PynbError(f"cannot save the metadata: {error}") from None


def from_document(document: Json) -> Classifier:
    is_pynb = type(document) is dict and document.get("format") == "pynb"
    require(is_pynb, 'no "format": "pynb"', document)
    format_version(document)
    name = one_of("the model", document.get("model"), list(MODEL_FILES))
    defaults = model_class(name)().get_params()
    settings = {later: defaults[later] for later in LATER_PARAMETERS.get(name, ())}
    for parameter, value in read_object(document.get("params")).items():
        settings[parameter] = read_setting(value)
    fields(settings, *defaults)
    return model_class(name)._restored(settings, document)


def from_plain_data(name: str, settings: Settings, data: dict[str, Json]) -> Classifier:
    """The model of this name, from data in today's format that need not have JSON's types."""
    return model_class(name)._restored(settings, {**data, "version": FORMAT_VERSION})


def read_setting(data: object) -> object:
    is_pairs = type(data) is list and len(data) > 0 and type(data[0]) is list
    if type(data) is dict or is_pairs:
        return read_mapping(data, read_key)
    if type(data) is list:
        return [read_key(item) for item in data]
    return None if data is None else read_key(data)
