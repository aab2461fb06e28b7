"""Models as source code that runs without pynb: a small predictor, or a small learner."""

from __future__ import annotations

from ..classifier import Classifier
from ..errors import PynbError, shown
from ..inputs.values import one_of
from .c import to_c
from .c_learner import to_c_learner
from .learner import to_python_learner
from .plan import Plan
from .scripts import to_javascript, to_python
from .sql import to_sql

__all__ = ["to_predictor", "to_source"]


def to_source(
    model: Classifier | None = None, language: str = "python", name: str = "model"
) -> str:
    """The text of one file that predicts and goes on learning.

    model (a fitted model or None, default None): in Python, the file offers it as `model`, beside
        `dumps` and `loads`. Without one, it offers the classes of the seven plain models.
    language (str, default "python"): or "c", for a plain model of numbers and categories.
    name (str, default "model"): the prefix of every name in C.

    >>> from pynb import GaussianNB
    >>> learner = {}
    >>> exec(to_source(GaussianNB().fit([[0], [1]], ["a", "a"])), learner)
    >>> learner["model"].partial_fit([[8], [9]], ["b", "b"]).predict([[7]])
    ['b']
    """
    if one_of("language", language, ["python", "c"]) == "c":
        return to_c_learner(model, name)
    return to_python_learner(model)


def to_predictor(model: Classifier, language: str, name: str = "model") -> str:
    """The text of one small file that only predicts.

    model (a fitted model): any of pynb's.
    language (str): "python", "javascript", "c" or "sql".
    name (str, default "model"): the prefix of every name in C, or the table's name in SQL, which
        may start with its schema's, as in "shop.birds".

    >>> from pynb import GaussianNB
    >>> model = GaussianNB().fit([[160], [170], [180], [190]], ["short", "short", "tall", "tall"])
    >>> predictor = {}
    >>> exec(to_predictor(model, "python"), predictor)
    >>> predictor["predict"]([[172]])
    ['short']
    """
    one_of("language", language, ["python", "javascript", "c", "sql"])
    if not isinstance(model, Classifier):
        raise PynbError(f"{shown(model)} is not one of pynb's models")
    if not (isinstance(name, str) and name):
        raise PynbError(f"name must be a string that is not empty, not {shown(name)}")
    plan = Plan(model)
    if language == "python":
        return to_python(plan)
    if language == "javascript":
        return to_javascript(plan)
    if language == "c":
        return to_c(plan, name)
    return to_sql(plan, name)
