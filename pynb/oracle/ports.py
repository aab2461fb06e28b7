"""Ask a Python class, and put any port's answer into the one form that the judge reads."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from inspect import signature
from math import exp
from numbers import Number
from reprlib import repr as brief
from typing import Any

from ..errors import PynbError
from .cases.case import Case
from .judge import Answer

METHODS = {"proba": "predict_proba", "predict": "predict"}
ATTRIBUTES = [
    ("mean", "theta_", float),
    ("variance", "var_", float),
    ("probability", "feature_log_prob_", exp),
]


def ask_class(
    factory: Callable[..., Any], convert: Callable[[list[Any]], Any] | None, case: Case
) -> Answer:
    def data(rows: list[Any]) -> Any:
        return (
            convert(deepcopy(rows)) if convert else deepcopy(rows)
        )  # a port may change what it is given

    def perform(call: str, on: int, **rows: Any) -> None:
        if call == "predict":
            for name in methods.values():
                with suppress(Exception):  # half a training may well define no answer
                    getattr(models[on], name)(data(case.query))
        elif call == "merge":
            merged = models[on].merge(models[1 - on])
            models[on] = models[on] if merged is None else merged
        else:
            method = getattr(models[on], call)
            takes = signature(method).parameters
            extra = {"classes": data(sorted(set(case.y)))} if "classes" in takes else {}
            if case.weights:
                if "sample_weight" not in takes and all(
                    p.kind != p.VAR_KEYWORD for p in takes.values()
                ):
                    raise NotImplementedError
                extra["sample_weight"] = data(rows["sample_weight"])
            method(data(rows["X"]), data(rows["y"]), **extra)

    try:
        models = [
            factory(**deepcopy(case.params)) for _ in range(1 + any(on for _, on in case.steps))
        ]
    except (TypeError, ValueError, NotImplementedError):
        if case.params:
            return {"unsupported": True}
        raise
    methods = {key: name for key, name in METHODS.items() if hasattr(models[0], name)}
    if not methods or not hasattr(models[0], "fit"):
        raise PynbError(f"{type(models[0]).__name__} needs fit, and predict or predict_proba")
    if not all(hasattr(models[0], call) for call, _ in case.steps if call != "predict"):
        return {"unsupported": True}
    answer: Answer = {}
    request = case.request
    try:
        for step in request.get("steps") or [{"call": "fit", "on": 0, **request}]:
            perform(**step)
        for key, name in methods.items():
            answer[key] = plain(getattr(models[0], name)(data(case.query)))
    except NotImplementedError:
        return {"unsupported": True}
    except Exception as error:  # a refusal, to be judged with whatever was answered before it
        answer["error"] = f"{type(error).__name__}: {error}"
    return answer | fitted_attributes(models[0], case)


def fitted_attributes(model: Any, case: Case) -> Answer:
    """What a model shows under scikit-learn's names. They only help to explain a fault, so any may fail."""
    found: Answer = {}
    with suppress(Exception):
        found["priors"] = plain(model.class_prior_) if case.exact.kind != "complement" else None
    for key, name, value_of in (
        ATTRIBUTES if case.model in ("gaussian", "multinomial", "bernoulli") else ()
    ):
        with suppress(Exception):
            table = [list(map(value_of, row)) for row in plain(getattr(model, name))]
            before = found.get("parameters", [[{}] * len(row) for row in table])
            found["parameters"] = [
                [old | {key: x} for old, x in zip(*rows)] for rows in zip(before, table)
            ]
    return found


def plain(value: Any, depth: int = 2) -> Any:
    """Turn arrays, tuples and numbers of any type into lists and floats, and the rest into short text."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if value is None or isinstance(value, (bool, str)) or type(value) is int and abs(value) < 2**53:
        return value
    if isinstance(value, Number):
        with suppress(TypeError, OverflowError):
            return float(value)  # type: ignore[arg-type]
    if depth > 2 and isinstance(value, Mapping):
        return {key: plain(item, depth - 1) for key, item in value.items()}
    if depth and isinstance(value, Iterable) and not isinstance(value, Mapping):
        return [plain(item, depth - 1) for item in value]
    return brief(value)
