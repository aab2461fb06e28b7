"""A model as JSON's data, and back. It holds settings and summaries: nothing smoothed, and no code."""

from __future__ import annotations

from math import isfinite

from ..cells import one_of, plain
from ..copying import FORMAT_VERSION, format_version, model_with, restore, training_data, upgraded
from ..errors import PynbError, shown
from ..models.bernoulli import BernoulliNB
from ..models.calibrated import CalibratedNB
from ..models.categorical import CategoricalNB
from ..models.counts import ComplementNB, MultinomialNB
from ..models.gaussian import GaussianNB
from ..models.mixed import MixedNB
from ..models.text import TextNB
from ..saved import DEEPEST, fields, read_key, read_mapping, require
from .json_text import from_json, to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..classifier import Classifier
    from ..hints import Any

MODELS: dict[str, type[Classifier]] = {
    "GaussianNB": GaussianNB,
    "MultinomialNB": MultinomialNB,
    "ComplementNB": ComplementNB,
    "BernoulliNB": BernoulliNB,
    "CategoricalNB": CategoricalNB,
    "TextNB": TextNB,
    "MixedNB": MixedNB,
    "CalibratedNB": CalibratedNB,
}
LATER_PARAMETERS = {"TextNB": ["analyzer"], "CalibratedNB": ["analyzer", "ngram_range"]}


def to_document(model: Classifier) -> dict[str, Any]:
    name = type(model).__name__
    if type(model) is not MODELS.get(name):
        raise PynbError(f"cannot save a {name}: it is not one of {', '.join(sorted(MODELS))}")
    training = model._fitted()
    data = dict(training_data(training), params=training.settings)
    document = {"format": "pynb", "version": FORMAT_VERSION, "model": name}
    for field in "params", "header", "classes", "columns", "state":
        document[field] = encode(data[field])
    document["metadata"] = as_json(training.metadata)
    from_document(document)  # What could not be loaded is never saved.
    return document


def as_json(metadata: dict[str, Any]) -> Any:
    try:
        return metadata and from_json(to_json(metadata))  # JSON makes every key a string.
    except (TypeError, ValueError) as error:
        raise PynbError(f"cannot save the metadata: {error}") from None


def encode_key(key: Any, depth: int = 0) -> Any:
    """A label, category, column name or number. JSON's array stands for a tuple."""
    key = plain(key)
    if type(key) is tuple and depth < DEEPEST:
        return [encode_key(item, depth + 1) for item in key]
    if type(key) not in (str, int, float, bool) or (type(key) is float and not isfinite(key)):
        advice = "use str, int, finite float, bool or tuple"
        raise PynbError(f"cannot save {shown(key)}, of type {type(key).__name__}: {advice}")
    return key


def encode(data: Any) -> Any:
    """JSON's keys are text, so a dict with others becomes a list of pairs."""
    if type(data) is list:
        return [encode(item) for item in data]
    if type(data) is not dict:
        return None if data is None else encode_key(data)
    if set(map(type, data)) <= {str}:
        is_whole = set(map(type, data.values())) <= {int}
        return dict(data) if is_whole else {key: encode(value) for key, value in data.items()}
    return [[encode_key(key), encode(value)] for key, value in data.items()]


def read_setting(data: Any) -> Any:
    if type(data) is dict or (type(data) is list and data and type(data[0]) is list):
        return read_mapping(data, read_key)
    if type(data) is list:
        return [read_key(item) for item in data]
    return None if data is None else read_key(data)


def from_document(document: Any) -> Classifier:
    """The model that parsed JSON describes."""
    require(type(document) is dict and document.get("format") == "pynb", 'no "format": "pynb"', document)
    format_version(document)
    name, given = one_of("the model", document.get("model"), sorted(MODELS)), document.get("params")
    require(type(given) is dict, "expected an object of parameters", given)
    # A parameter that is newer than the file takes its default, which must be how pynb behaved before.
    defaults = MODELS[name]().get_params()
    params = {later: defaults[later] for later in LATER_PARAMETERS.get(name, ()) if later in defaults}
    params.update({key: read_setting(value) for key, value in given.items()})
    fields(params, *sorted(defaults))
    model: Classifier = model_with(MODELS[name], params)
    training = model._blank()
    model._training = restore(training, upgraded(document, training))
    return model
