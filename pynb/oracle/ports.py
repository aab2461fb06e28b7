"""Ask a Python class, and put any port's answer into the one form that the judge reads."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from inspect import Parameter, signature
from math import exp
from numbers import Number
from typing import Any

from ..errors import PynbError
from ..learning.counting import EXACT_INTEGERS
from .cases.case import OTHER_LABELS, Case, Json
from .judge import Answer

Convert = Callable[[list[Any]], object]

METHODS = {"proba": "predict_proba", "predict": "predict"}  # by their key in an answer


def ask_class(factory: Callable[..., Any], convert: Convert | None, case: Case) -> Answer:
    """Make the models that the case needs, and give their answer as a program would print it."""
    count = 2 if any(step.on == 1 for step in case.steps) else 1
    try:
        models = [factory(**deepcopy(case.params)) for _ in range(count)]
    except (TypeError, ValueError, NotImplementedError):
        if case.params:
            return {"unsupported": True}
        raise
    if not hasattr(models[0], "fit") or not methods_of(models[0]):
        raise PynbError(f"{type(models[0]).__name__} needs fit, and predict or predict_proba")
    if any(step.call != "predict" and not hasattr(models[0], step.call) for step in case.steps):
        return {"unsupported": True}
    return Session(models, case, convert).answer()


def methods_of(model: object) -> dict[str, str]:
    return {key: name for key, name in METHODS.items() if hasattr(model, name)}


class Session:
    """The calls of one case, on new models."""

    def __init__(self, models: list[Any], case: Case, convert: Convert | None) -> None:
        self.models = models
        self.case = case
        self.convert = convert
        self.methods = methods_of(models[0])

    def answer(self) -> Answer:
        request = self.case.request
        answer: Answer = {}
        try:
            for step in request.get("steps", [{"call": "fit", "on": 0, **request}]):
                self.perform(step)
            for key, name in self.methods.items():
                answer[key] = to_plain_data(self.query(self.models[0], name))
        except NotImplementedError:
            return {"unsupported": True}
        except Exception as error:  # a refusal, to be judged with whatever was answered before it
            if OTHER_LABELS in self.case.needs:  # To refuse them misleads nobody.
                return {"unsupported": True}
            answer["error"] = f"{type(error).__name__}: {error}"
        return answer | fitted_attributes(self.models[0], self.case)

    def perform(self, step: Json) -> None:
        """Make one of the calls that the protocol lists as `steps`."""
        on = step["on"]
        if step["call"] == "predict":
            for name in self.methods.values():
                with suppress(Exception):  # Half a training may well define no answer.
                    self.query(self.models[on], name)
        elif step["call"] == "merge":
            merged = self.models[on].merge(self.models[1 - on])
            if merged is not None:
                self.models[on] = merged
        else:
            self.learn(getattr(self.models[on], step["call"]), step)

    def learn(self, method: Callable[..., object], step: Json) -> None:
        """Call `fit` or `partial_fit`, with the keywords that it takes."""
        takes = signature(method).parameters
        keywords = {}
        if "classes" in takes:
            keywords["classes"] = self.handed(self.case.labels)
        if "sample_weight" in step:
            takes_any = any(each.kind == Parameter.VAR_KEYWORD for each in takes.values())
            if "sample_weight" not in takes and not takes_any:
                raise NotImplementedError
            keywords["sample_weight"] = self.handed(step["sample_weight"])
        method(self.handed(step["X"]), self.handed(step["y"]), **keywords)

    def query(self, model: object, method: str) -> object:
        return getattr(model, method)(self.handed(self.case.query))

    def handed(self, items: list[Any]) -> object:
        """A copy, since a port may change what it is given."""
        copy = [list(item) if isinstance(item, list) else item for item in items]
        return self.convert(copy) if self.convert else copy


def fitted_attributes(model: Any, case: Case) -> Answer:
    """What a model shows under scikit-learn's names. They only explain a fault, so any may fail."""
    found: Answer = {}
    if case.params.get("kind", case.model) != "complement":  # It has priors, but uses none.
        with suppress(Exception):
            found["priors"] = to_plain_data(model.class_prior_)
    tables = {}  # each by class and column
    if case.model == "gaussian":
        with suppress(Exception):
            tables["mean"] = table_of(model.theta_, float)
        with suppress(Exception):
            tables["variance"] = table_of(model.var_, float)
    if case.model in ("multinomial", "bernoulli"):
        with suppress(Exception):
            tables["probability"] = table_of(model.feature_log_prob_, exp)
    if tables:
        found["parameters"] = [
            [dict(zip(tables, values)) for values in zip(*rows_of_a_class)]
            for rows_of_a_class in zip(*tables.values())
        ]
    return found


def table_of(attribute: object, value_of: Callable[[float], float]) -> list[list[float]]:
    return [list(map(value_of, row)) for row in to_plain_data(attribute)]


def to_plain_data(value: Any, depth: int = 2) -> Any:
    """Arrays and tuples as lists, and numbers of any type as floats, to the given depth.

    Anything else, or deeper, becomes a short text, which the judge will object to.
    """
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, (bool, str)):
        return value
    if type(value) is int and abs(value) < EXACT_INTEGERS:
        return value
    if isinstance(value, Number):
        with suppress(TypeError, OverflowError):
            return float(value)  # type: ignore[arg-type]
    if depth and isinstance(value, Mapping):
        return {key: to_plain_data(item, depth - 1) for key, item in value.items()}
    if depth and isinstance(value, Iterable):
        return [to_plain_data(item, depth - 1) for item in value]
    return reprlib.repr(value)
