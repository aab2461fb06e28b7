"""Models as JSON. A file holds settings and training summaries: nothing smoothed, and no code."""

from __future__ import annotations

from math import fsum, isfinite

from ..cells import LARGEST_VALUE, one_of, plain
from ..errors import PynbError, shown
from ..models.bernoulli import BernoulliNB
from ..models.categorical import CategoricalNB
from ..models.gaussian import GaussianNB
from ..models.mixed import MixedNB
from ..models.multinomial import ComplementNB, MultinomialNB
from ..models.text import TextNB
from .files import replacing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from os import PathLike

    from ..classifier import Classifier
    from ..hints import Any, Callable, Counts, Key, Moments, Summary

FORMAT_VERSION = 1
MOMENT_FIELDS = ("weight", "mean", "squares")
DEEPEST = 20  # tuples within tuples
SLACK = 1 + 1e-6  # Sums that should be equal may have been rounded differently.


def save(model: Classifier, path: str | PathLike[str]) -> None:
    """Write a fitted model to a file. If that fails or is killed, the old file stays whole.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     save(GaussianNB().fit([[0], [4]], ["a", "b"]), f"{folder}/model.json")
    ...     load(f"{folder}/model.json").classes_
    ['a', 'b']
    """
    text = dumps(model)
    with replacing(path) as file:
        file.write(text)


def load(path: str | PathLike[str]) -> Any:
    """Read a model from a file, which is checked throughout and runs no code."""
    with open(path, "rb") as file:
        return loads(file.read())


def dumps(model: Classifier, metadata: dict[str, Any] | None = None) -> str:
    """A fitted model as JSON. `metadata` is any JSON object to keep beside it.

    >>> model = GaussianNB().fit([[0], [1], [3], [4]], ["a", "a", "b", "b"])
    >>> loads(dumps(model)).theta_
    [[0.5], [3.5]]
    """
    try:
        metadata = metadata and from_json(to_json(metadata))  # JSON makes every key a string.
    except (TypeError, ValueError) as error:
        raise PynbError(f"cannot save the metadata: {error}") from None
    return to_text(to_document(model, metadata))


def to_text(document: dict[str, Any]) -> str:
    text = laid_out(document, to_json) + "\n"
    return text.encode("utf-8", "backslashreplace").decode()  # A lone surrogate has only an escape.


def to_document(model: Classifier, metadata: dict[str, Any] | None = None) -> dict[str, Any]:
    name = type(model).__name__
    if name not in MODELS or type(model) is not MODELS[name][0]:
        raise PynbError(f"cannot save a {name}: it is not one of {', '.join(sorted(MODELS))}")
    totals = model._fitted()
    names = [] if totals.likelihood.form == "text" else totals.columns.names
    classes = [
        {
            "label": encode_key(label),
            "weight": totals.weights[label],
            "summary": encode(totals.summaries[label]),
        }
        for label in totals.classes
    ]
    document = {
        "format": "pynb",
        "version": FORMAT_VERSION,
        "model": name,
        "params": encode(model._settings),
        "columns": len(names) if totals.columns.positional else [encode_key(key) for key in names],
        "classes": classes,
        "metadata": metadata or {},
    }
    from_document(document)  # What could not be loaded is never saved.
    return document


def loads(text: str | bytes) -> Any:
    """The model that `dumps` wrote. It predicts exactly the same, and goes on learning."""
    return loads_with_metadata(text)[0]


def loads_with_metadata(text: str | bytes) -> tuple[Any, dict[str, Any]]:
    try:
        document = from_json(text)
    except (TypeError, ValueError, RuntimeError) as error:  # RecursionError is a RuntimeError.
        raise PynbError(f"not a pynb model: the JSON is broken, cut short or too deep ({error})") from None
    return from_document(document), document["metadata"]


# Writing


def encode_key(key: Any, depth: int = 0) -> Any:
    """A label, category or column name. A list is never one, so JSON's array stands for a tuple."""
    key = plain(key)
    if type(key) is tuple and depth < DEEPEST:
        return [encode_key(item, depth + 1) for item in key]
    if type(key) not in (str, int, float, bool) or (type(key) is float and not isfinite(key)):
        kind = type(key).__name__
        raise PynbError(
            f"cannot save {shown(key)}, of type {kind}: use str, int, finite float, bool or tuple"
        )
    return key


def encode(data: Any) -> Any:
    """Settings or a summary. JSON's keys are text, so a dict with others is a list of pairs."""
    if type(data) is tuple:
        return dict(zip(MOMENT_FIELDS, data))
    if type(data) is list:
        return [encode(item) for item in data]
    if type(data) is not dict:
        return None if data is None else encode_key(data)
    pairs = [[encode_key(key), encode(value)] for key, value in data.items()]
    return dict(pairs) if all(type(key) is str for key, _ in pairs) else pairs


def to_json(data: Any) -> str:
    import json  # Imported late, so that an exported model starts without it.

    return json.dumps(data, ensure_ascii=False, allow_nan=False)


def laid_out(data: Any, spell: Callable[[Any], str], indent: str = "\n") -> str:
    """What is short goes on one line, and otherwise each entry has its own."""
    if type(data) not in (dict, list) or (len(data) < 30 and len(spell(data)) <= 100):
        return spell(data)
    inner = indent + " "
    if type(data) is list:
        return "[" + ",".join([inner + laid_out(item, spell, inner) for item in data]) + indent + "]"
    entries = [inner + spell(key) + ": " + laid_out(value, spell, inner) for key, value in data.items()]
    return "{" + ",".join(entries) + indent + "}"


# Reading


def require(condition: Any, problem: str, found: Any) -> None:
    if not condition:
        raise PynbError(f"not a valid pynb model: {problem}: {shown(found)}")


def from_json(text: str | bytes) -> Any:
    import json

    return json.loads(
        text, object_pairs_hook=unique, parse_constant=lambda name: require(0, "not JSON", name)
    )


def unique(pairs: list[Any]) -> dict[Any, Any]:
    mapping = dict(pairs)
    require(len(mapping) == len(pairs), "a key is repeated", [key for key, _ in pairs[:20]])
    return mapping


def fields(data: Any, *names: str) -> list[Any]:
    require(type(data) is dict and set(data) == set(names), f"expected the fields {', '.join(names)}", data)
    return [data[name] for name in names]


def read_number(value: Any, least: float = 0, most: float = 1e300) -> Any:
    require(type(value) in (int, float) and least <= value <= most, f"expected {least} to {most}", value)
    return value


def read_key(data: Any, depth: int = 0) -> Key:
    if type(data) is list and depth < DEEPEST:
        return tuple([read_key(item, depth + 1) for item in data])
    require(type(data) in (str, int, bool) or type(data) is float and isfinite(data), "bad name", type(data))
    return data


def read_mapping(data: Any, read_value: Callable[[Any], Any]) -> dict[Key, Any]:
    if type(data) is dict:
        return {key: read_value(value) for key, value in data.items()}
    is_pairs = type(data) is list and all(type(pair) is list and len(pair) == 2 for pair in data)
    require(is_pairs, "expected an object or a list of pairs", data)
    return unique([(read_key(key), read_value(value)) for key, value in data])


def read_setting(data: Any) -> Any:
    if type(data) is dict or (type(data) is list and data and type(data[0]) is list):
        return read_mapping(data, read_key)
    return (
        [read_key(item) for item in data] if type(data) is list else None if data is None else read_key(data)
    )


def read_moments(data: Any, class_weight: float) -> Moments:
    weight, mean, squares = fields(data, *MOMENT_FIELDS)
    read_number(weight, 1e-61, class_weight * SLACK)
    read_number(mean, -LARGEST_VALUE * SLACK, LARGEST_VALUE * SLACK)
    return float(weight), float(mean), float(read_number(squares))


def read_tally(data: Any, most: float = 1e300) -> Counts:
    counts = read_mapping(data, read_number)
    read_number(sum(counts.values()), 0, most * SLACK)
    return counts


def read_gaussian(data: Any, weight: float, params: Any) -> Summary:
    return read_mapping(data, lambda column: read_moments(column, weight))


def read_categorical(data: Any, weight: float, params: Any) -> Summary:
    return read_mapping(data, lambda column: read_tally(column, weight))


def read_multinomial(data: Any, weight: float, params: Any) -> Summary:
    counts, total = fields(data, "counts", "total")
    counts = read_tally(counts)
    expected = fsum(counts.values())
    return {"counts": counts, "total": read_number(total, expected / SLACK, expected * SLACK)}


def read_bernoulli(data: Any, weight: float, params: Any) -> Summary:
    total, counts, absent = fields(data, "total", "counts", "absent")
    counts = read_mapping(counts, lambda count: read_number(count, 0, weight * SLACK))
    absent = read_tally(absent)
    for feature, count in absent.items():
        require(feature in counts, "only a counted feature may be listed as absent", feature)
        read_number(count + counts[feature], weight / SLACK, weight * SLACK)
    return {"total": read_number(total, weight / SLACK, weight * SLACK), "counts": counts, "absent": absent}


def read_text(data: Any, weight: float, params: Any) -> Summary:
    if params["kind"] == "bernoulli":
        total, counts, absent, occurrences = fields(data, "total", "counts", "absent", "occurrences")
        summary = read_bernoulli({"total": total, "counts": counts, "absent": absent}, weight, params)
        summary["occurrences"] = read_tally(occurrences)
        require(set(summary["occurrences"]) == set(summary["counts"]), "other words occur", occurrences)
    else:
        summary = read_multinomial(data, weight, params)
    require(type(data["counts"]) is dict, "words must be text", data["counts"])
    return summary


def read_mixed(data: Any, weight: float, params: Any) -> Summary:
    def read_column(column: Any) -> list[Any]:
        require(type(column) is list and len(column) == 2, "expected a kind and its statistics", column)
        kind = one_of("a column's kind", column[0], ("gaussian", "categorical", "bernoulli", "text"))
        if kind == "gaussian":
            return [kind, read_moments(column[1], weight)]
        counts = read_tally(column[1]) if kind == "text" else read_tally(column[1], weight)
        key_type = {"bernoulli": bool, "text": str}.get(kind)
        require(not key_type or all(type(key) is key_type for key in counts), f"not {kind} counts", counts)
        return [kind, counts]

    return read_mapping(data, read_column)


MODELS: dict[str, Any] = {
    "GaussianNB": (GaussianNB, read_gaussian),
    "MultinomialNB": (MultinomialNB, read_multinomial),
    "ComplementNB": (ComplementNB, read_multinomial),
    "BernoulliNB": (BernoulliNB, read_bernoulli),
    "CategoricalNB": (CategoricalNB, read_categorical),
    "TextNB": (TextNB, read_text),
    "MixedNB": (MixedNB, read_mixed),
}


def read_columns(data: Any, form: str) -> Any:
    if type(data) is int and form != "text":
        return range(read_number(data, 1, 10**6 if form == "table" else 2**32))
    require(type(data) is list and not (data and form == "text"), "bad list of columns", data)
    names = [read_key(name) for name in data]
    unique([(name, None) for name in names])
    return names


def from_document(document: Any) -> Any:
    """The model that parsed JSON describes."""
    require(type(document) is dict and document.get("format") == "pynb", 'no "format": "pynb"', document)
    version = document.get("version")
    if type(version) is not int or version != FORMAT_VERSION:
        raise PynbError(
            f"format version {shown(version)} is unknown: this pynb reads {FORMAT_VERSION}; upgrade it"
        )
    _, _, name, params, columns, classes, metadata = fields(
        document, "format", "version", "model", "params", "columns", "classes", "metadata"
    )
    require(type(metadata) is dict, "metadata must be an object", metadata)
    require(type(classes) is list and classes, "expected a list of classes", classes)
    model_type, read_summary = MODELS[one_of("the model", name, sorted(MODELS))]
    defaults = model_type().get_params()
    params = dict(zip(sorted(defaults), map(read_setting, fields(params, *sorted(defaults)))))
    model = model_type(**{k: tuple(v) if type(v) is list and defaults[k] else v for k, v in params.items()})
    settings, priors, totals = model._blank(model._snapshot())
    form = totals.likelihood.form
    names = read_columns(columns, form)
    entries = [fields(entry, "label", "weight", "summary") for entry in classes]
    weights = unique([(read_key(label), read_number(weight, 1e-61, 1e75)) for label, weight, _ in entries])
    summaries = {read_key(label): read_summary(summary, weight, params) for label, weight, summary in entries}
    used = {
        key for summary in summaries.values() for key in (summary if form == "table" else summary["counts"])
    }
    totals.restore(list(used) if form == "text" else names, weights, summaries)
    for key in used:
        known = (type(key) is int or not totals.columns.positional) and key in totals.columns.known
        require(known, "a summary names a column that the model lacks", key)
    return model._adopt(settings, priors, totals)
