"""`help()` describes every parameter of every public name, with its type, default and meaning.

A description starts a line, as in `alpha (float, default 1.0): added to every count`. Several
parameters may share one meaning, as in `X (rows), y (labels): as for fit`.
"""

import inspect
import re

import pytest

import pynb
from pynb import datasets, export, interop, metrics, oracle, probability, textbook
from pynb.column import Column
from pynb.interop.wrapper import Wrapper
from pynb.scoring.explanation import Explanation

TEXTBOOK_MODELS = ["GaussianNB", "MultinomialNB", "BernoulliNB", "CategoricalNB"]
TEXTBOOK_METHODS = ["fit", "predict", "predict_proba", "predict_joint_log_proba"]
# What a kind of column of the user's own may define.
COLUMN_METHODS = ["summarize", "combine", "log_likelihood", "separate", "scale", "save", "load"]

NAME_AND_TYPE = r"\**(\w+) \(((?:[^()]|\([^()]*\))+)\)"
DESCRIPTION = re.compile(rf"^((?:{NAME_AND_TYPE}(?:,\s)?)+):\s+\S", re.MULTILINE)


def members(cls):
    """The public methods and properties that pynb has given a class."""
    for name, member in inspect.getmembers(cls):
        if name[0] != "_" and (inspect.isfunction(member) or isinstance(member, property)):
            yield member


def public_objects():
    for module in pynb, datasets, export, interop, metrics, oracle, probability:
        for name in module.__all__:
            value = getattr(module, name)
            if callable(value):
                yield value
            if inspect.isclass(value):
                yield from members(value)
    yield from members(Explanation)
    yield from members(Wrapper)
    yield from [getattr(textbook, name) for name in TEXTBOOK_MODELS]
    yield from [getattr(textbook.NaiveBayes, name) for name in TEXTBOOK_METHODS]
    yield from [getattr(Column, name) for name in COLUMN_METHODS]


def name_of(public):
    public = getattr(public, "fget", public)
    return f"{public.__module__}.{public.__qualname__}"


def parameters_of(public):
    if isinstance(public, property) or public is pynb.PynbError:
        return []
    return [each for each in inspect.signature(public).parameters.values() if each.name != "self"]


def described_in(docstring):
    """For each parameter that is given a meaning, what stands in its brackets."""
    described = {}
    for description in DESCRIPTION.finditer(docstring):
        for name, brackets in re.findall(NAME_AND_TYPE, description[1]):
            described[name] = " ".join(brackets.split())
    return described


@pytest.mark.parametrize("public", dict.fromkeys(public_objects()), ids=name_of)
def test_help_describes_every_parameter(public):
    assert public.__doc__
    described = described_in(inspect.getdoc(public))
    if inspect.isclass(public):
        described |= described_in(inspect.getdoc(public.__init__))
    parameters = parameters_of(public)
    assert sorted(described) == sorted(parameter.name for parameter in parameters)
    for parameter in parameters:
        its_type, _, default = described[parameter.name].partition(", default ")
        assert not its_type.startswith("default")
        if parameter.default is not parameter.empty:
            assert default.replace('"', "'") == repr(parameter.default), parameter.name
