"""Naive Bayes in exact arithmetic, with a switch for each way in which ports depart from it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from ...errors import PynbError
from .conventions import CONVENTIONS, convention
from .model import ExactModel, Example


def exact_proba(
    model_name: str,
    X: Iterable[object],
    y: Iterable[Hashable],
    query: Iterable[object],
    sample_weight: Iterable[float] | None = None,
    **params: object,
) -> list[list[float]]:
    """Return the exact posteriors of each row of `query`, with columns in sorted label order.

    `params` holds the model's constructor arguments, and conventions such as `prior_add_one=True`.

    >>> exact_proba("multinomial", [[2, 0], [0, 2]], ["a", "b"], [[1, 0], [2, 0]])
    [[0.75, 0.25], [0.9, 0.1]]
    """
    rows, labels = list(X), list(y)
    weights = [1.0] * len(rows) if sample_weight is None else list(sample_weight)
    if not len(rows) == len(labels) == len(weights):
        raise PynbError(f"{len(rows)} rows have {len(labels)} labels and {len(weights)} weights")
    switches = {name: params.pop(name.replace("-", "_"), False) for name in CONVENTIONS}
    on = {name: value for name, value in switches.items() if value is not False}
    quirks = [convention(name if value is True else f"{name}={value}") for name, value in on.items()]
    model = ExactModel(model_name, map(Example, rows, labels, weights), params, quirks)
    return [model.reply(row).proba for row in query]
