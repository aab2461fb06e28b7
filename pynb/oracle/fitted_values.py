"""Compare what a port learned with the exact model, to tell a fault in training from one after."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from math import isclose, sqrt
from typing import Any, NamedTuple

from .cases.case import Case, Json
from .judge import Answer

FITTED_KEYS = ("priors", "parameters")


class Pair(NamedTuple):
    """A number that both the exact model and the port hold."""

    path: str  # such as parameters[1][0]['mean']
    exact: float
    got: float
    unit: float  # An error is small if it is small beside the number, or else beside this.


def fitted_values(case: Case) -> Json:
    """The exact priors, and the parameters by class and then by column, or for text by word."""
    columns: dict[Any, Any] = case.exact.columns
    parameters: list[object] = []
    for c in range(len(case.labels)):
        if case.model == "text":
            parameters.append({word: columns[word][c]._asdict() for word in columns})
        else:
            parameters.append([columns[j][c]._asdict() for j in sorted(columns)])
    return {"priors": case.exact.priors, "parameters": parameters}


def verdict_on_fitted_values(case: Case, answer: Answer, tolerance: float) -> str | None:
    """Say where a fault lies, or return None if the answer has no fitted values to tell it by."""
    compared = list(pairs(fitted_values(case), answer))
    for pair in compared:
        if not isclose(pair.exact, pair.got, rel_tol=tolerance, abs_tol=tolerance * pair.unit):
            return (
                "in the example, this is the first fitted value that differs: "
                f"{pair.path} is {pair.got:.7g}, and should be {pair.exact:.7g}"
            )
    if compared:
        return (
            f"in the example, the {len(compared)} fitted values that it gave are right, "
            "so the fault lies in prediction, or in a value that it left out"
        )
    return None


def pairs(exact: Any, got: Any, path: str = "", unit: float = 0) -> Iterator[Pair]:
    """Walk two nests of lists and dicts side by side. What the port left out is passed over."""
    if not isinstance(exact, (list, Mapping)):
        if exact == exact and type(got) in (int, float):  # NaN is 0/0, which has no right value.
            yield Pair(path, float(exact), got, unit)
    elif isinstance(got, (list, Mapping)):
        ours = by_key(exact)
        theirs = {str(key): value for key, value in by_key(got).items()}  # as JSON spells keys
        for key, value in ours.items():
            is_mean = key == "mean" and not isinstance(value, Mapping)  # and not the word "mean"
            deviation = sqrt(ours["variance"]) if is_mean else 0
            place = f"{path}[{key!r}]" if path else key
            yield from pairs(value, theirs.get(str(key)), place, deviation)


def by_key(items: Mapping[Any, Any] | list[Any]) -> Mapping[Any, Any]:
    return items if isinstance(items, Mapping) else dict(enumerate(items))
