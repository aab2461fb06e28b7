"""Turn a pickle made by pynb 0.1 into a saved model, which `pynb.load` opens in every release.

Run: python convert_pickle.py OLD.pickle NEW.json

The pickle names modules that have since moved. Nothing that it names is imported or run: each class
is read as an inert stand-in, since all that a saved model needs is the plain data inside.
"""

from __future__ import annotations

import json
import pickle
import sys
from typing import Any

MODELS = [
    "BernoulliNB",
    "CategoricalNB",
    "ComplementNB",
    "GaussianNB",
    "MixedNB",
    "MultinomialNB",
    "TextNB",
]


class StandIn:
    """Takes whatever pickle hands it, and keeps its arguments and its state."""

    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: object) -> None:
        self.state = state

    def __setitem__(self, key: object, value: object) -> None:
        pass

    def append(self, item: object) -> None:
        pass


class Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if name in ("range", "xrange"):  # the columns of a model that was fitted on lists
            return range
        if name == "_reconstructor":  # how protocols 0 and 1 make an instance
            return lambda stand_in, *_: stand_in()
        if (module, name) == ("_codecs", "encode"):  # how protocols 0 to 2 write bytes
            return str.encode
        return type(name, (StandIn,), {})


def document(model: Any) -> dict[str, Any]:
    """The model in version 1 of the format."""
    if type(model).__name__ == "blank":  # as_sklearn's wrapper, which holds its model once fitted
        model = model.state.get("model_", model)
    name, state = type(model).__name__, getattr(model, "state", None)
    if name not in MODELS or not isinstance(state, dict) or not state.get("_totals"):
        raise ValueError(f"expected one fitted model of pynb 0.1, which this {name!r} is not")
    totals = state["_totals"].state
    columns = [] if name == "TextNB" else totals["columns"].state["names"]
    classes = [
        {
            "label": key(label),
            "weight": totals["weights"][label],
            "summary": data(totals["summaries"][label]),
        }
        for label in totals["classes"]
    ]
    return {
        "format": "pynb",
        "version": 1,
        "model": name,
        "params": data(state["_settings"]),
        "columns": len(columns) if isinstance(columns, range) else list(map(key, columns)),
        "classes": classes,
        "metadata": {},
    }


def key(value: Any) -> object:
    """A label, a category or a column's name."""
    if type(value).__name__ == "scalar" and value.arguments[0].arguments[0][0] in "biufU":
        import numpy  # One of its numbers or strings, so whoever made the pickle has it.

        dtype, raw = value.arguments
        return numpy.frombuffer(raw, dtype.state[1] + dtype.arguments[0]).item()
    if isinstance(value, tuple):
        return list(map(key, value))
    if not isinstance(value, (str, int, float)):
        raise ValueError(
            f"a saved model holds only text, numbers and tuples, not a {type(value).__name__!r}"
        )
    return value


def data(value: object) -> object:
    """Settings or a summary. JSON's keys are text, so a dict with others is a list of pairs."""
    if isinstance(value, tuple):
        return dict(zip(["weight", "mean", "squares"], value))
    if isinstance(value, list):
        return list(map(data, value))
    if isinstance(value, dict):
        pairs = [(key(name), data(item)) for name, item in value.items()]
        return dict(pairs) if all(isinstance(name, str) for name, _ in pairs) else pairs
    return None if value is None else key(value)


def main(source: str, target: str) -> None:
    try:
        with open(source, "rb") as old:
            text = json.dumps(document(Reader(old).load()), allow_nan=False)
        with open(target, "x", encoding="utf-8") as new:  # "x" never replaces a file.
            print(text, file=new)
    except Exception as error:  # A damaged pickle can raise anything.
        sys.exit(f"cannot convert {source}: {error}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
