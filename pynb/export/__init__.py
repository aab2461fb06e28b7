"""Models as source code that runs without pynb: the whole model in Python, or a small predictor."""

from __future__ import annotations

from ..cells import one_of
from ..classifier import Classifier
from ..errors import PynbError, shown
from .c import to_c
from .c_learner import to_c_learner
from .plan import Plan
from .scripts import to_javascript, to_python
from .source import to_source as to_python_source
from .sql import to_sql

__all__ = ["to_predictor", "to_source"]

EMITTERS = {"python": to_python, "javascript": to_javascript, "c": to_c, "sql": to_sql}


def to_source(
    model: Classifier | None = None, language: str = "python", name: str = "model"
) -> str:
    """The text of one file that predicts and goes on learning.

    model (a fitted model or None, default None): without one, Python gets the models' classes.
    language (str, default "python"): or "c", for a plain model of numbers and categories.
    name (str, default "model"): the prefix of every name in C.
    """
    if one_of("language", language, ["python", "c"]) == "c":
        return to_c_learner(model, name)
    return to_python_source(model)


def to_predictor(model: Classifier, language: str, name: str = "model") -> str:
    """The text of one small file that only predicts, in "python", "javascript", "c" or "sql".

    `name` is the prefix of every name in C, and the table's name in SQL.

    >>> from pynb import GaussianNB
    >>> model = GaussianNB().fit([[160], [170], [180], [190]], ["short", "short", "tall", "tall"])
    >>> predictor = {}
    >>> exec(to_predictor(model, "python"), predictor)
    >>> predictor["predict"]([[172]])
    ['short']
    """
    emit = EMITTERS[one_of("language", language, list(EMITTERS))]
    if not isinstance(model, Classifier):
        raise PynbError(f"{shown(model)} is not one of pynb's models")
    if not (isinstance(name, str) and name):
        raise PynbError(f"name must be a string that is not empty, not {shown(name)}")
    return emit(Plan(model), name)
