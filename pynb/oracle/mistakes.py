"""Slips that ports make, each as a wrong formula in floats, which overrides a method of the exact model.

Faults in parameters, weights, gaps, streams and sizes need no entry: their own cases point to them.
A test holds every entry to failing the suites, under any convention.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import accumulate
from math import exp, inf, log, sqrt, tau
from typing import Any

from .exact.conventions import SMALL
from .exact.model import Coin, Normal, Reply, Table, pooled, spread, weight, weighted_sum
from .sketch import Method, Quirk, Sketch

TINY = [*map(float, SMALL), 1e-15, 1e-20, 1e-30, 1e-300]
FEW = [1, 2, 4, 8, 10, 16, 20, 32, 50, 64]


def density(
    gap: float, variance: float, root: float = 0.5, half: float = 0.5, power: int = 2
) -> float:
    return -root * log(tau * variance) - half * abs(gap) ** power / variance


# From x - mean, and the variance.
DENSITIES: dict[str, Callable[[float, float], float]] = {
    "uses the deviation for the variance": lambda gap, v: density(gap, sqrt(v)),
    "uses the variance for the deviation": lambda gap, v: density(gap, v * v),
    "leaves the factor 1 / sqrt(2 pi variance) out of the density": partial(density, root=0),
    "leaves the square root out of 1 / sqrt(2 pi variance)": partial(density, root=1),
    "has the deviation under the root in 1 / sqrt(2 pi variance)": partial(density, root=0.25),
    "multiplies by sqrt(2 pi variance), where it should divide": partial(density, root=-0.5),
    "leaves the 2 out of the exponent (x - mean)^2 / (2 variance)": partial(density, half=1),
    "leaves the half out of both terms of the log density": partial(density, root=1, half=1),
    "uses |x - mean| for its square": partial(density, power=1),
    "uses |x - mean| for its square, and halves neither term": partial(
        density, root=1, half=1, power=1
    ),
    "multiplies the exponent by the variance": lambda gap, v: density(gap, v, half=v * v / 2),
    "divides the exponent by the deviation": lambda gap, v: density(gap, v, half=sqrt(v) / 2),
    **{
        f"adds {k} to each density": partial(lambda k, *at: log(exp(density(*at)) + k), k)
        for k in TINY
    },
    **{
        f"raises each density to {k}": partial(lambda k, *at: max(density(*at), log(k)), k)
        for k in TINY
    },
}
# From the right variance, the class's number of rows, and the cells of every class.
VARIANCES: dict[str, Callable[[Any, Any, Any], Any]] = {
    "divides variances by n + 1": lambda v, n, column: v * n / (n + 1),
    "never divides the sum of squared deviations by n": lambda v, n, column: v * n,
    "divides variances by all the training rows": lambda v, n, column: (
        v * n / sum(map(weight, column))
    ),
    "pools the variances of all classes": lambda v, n, column: pooled(column),
    "takes the variance of the whole column": lambda v, n, column: spread(sum(column, [])),
    **{
        f"adds {k} to every deviation": partial(lambda k, v, *_: (sqrt(v) + k) ** 2, k)
        for k in TINY[:9]
    },
}
# From a count x out of n, the number of outcomes k, and alpha.
PROBABILITIES: dict[str, Callable[[float, float, int, float], float]] = {
    "adds alpha once to the denominator, not once for each outcome": lambda x, n, k, a: (
        (x + a) / (n + a)
    ),
    "adds nothing to the denominator when it smooths": lambda x, n, k, a: (x + a) / n,
    "adds the number of outcomes to the denominator, without alpha": lambda x, n, k, a: (
        (x + a) / (n + k)
    ),
    "adds 1 to each count, whatever alpha is": lambda x, n, k, a: (x + 1) / (n + a * k),
    "smooths only the counts of 0": lambda x, n, k, a: x / n if x else a / (n + a * k),
    "leaves out what the class never had": lambda x, n, k, a: (x + a) / (n + a * k) if x else 1,
    "smooths over one word or value too many": lambda x, n, k, a: (x + a) / (n + a * (k + 1)),
    "smooths over one word or value too few": lambda x, n, k, a: (x + a) / (n + a * (k - 1)),
}
# From the probability of a Bernoulli feature, the cell, and whether that is above the threshold.
COINS: dict[str, Callable[[float, float, bool], float]] = {
    "ignores absent features": lambda p, x, present: log(p) if present else 0,
    "does not binarize queries": lambda p, x, present: x * log(p) + (1 - x) * log(1 - p),
}
# From a class's prior and its log likelihoods.
JOINTS: dict[str, Callable[[float, list[float]], float]] = {
    "ignores the prior": lambda p, logs: sum(logs),
    "adds the prior, not its log": lambda p, logs: p + sum(logs),
    "counts the prior twice": lambda p, logs: 2 * log(p) + sum(logs),
    "counts the prior once for each column": lambda p, logs: len(logs) * log(p) + sum(logs),
    "averages the log likelihoods": lambda p, logs: log(p) + sum(logs) / (len(logs) or 1),
}
# From a class's log likelihoods, those that are added.
TERMS: dict[str, Callable[[list[float]], list[float]]] = {
    "skips the first column": lambda logs: logs[1:],
    "skips the last column": lambda logs: logs[:-1],
    "keeps only the last column's term": lambda logs: logs[-1:],
    "adds the columns' likelihoods, not their logs": lambda logs: [sum(map(exp, logs))],
    **{
        f"reads only the first {k} of the columns": partial(lambda k, logs: logs[:k], k)
        for k in FEW
    },
}
# From the right scores, those that give the posteriors; and those that give only the label.
SCORES: dict[str, Callable[[list[float]], list[float]]] = {
    "takes logs to base 10, and undoes them with exp": lambda scores: [s / log(10) for s in scores],
    "takes logs to base 2, and undoes them with exp": lambda scores: [s / log(2) for s in scores],
    "carries each class's score into the next": lambda scores: list(accumulate(scores)),
}
LABELS: dict[str, Callable[[list[float]], list[float]]] = {
    "predicts the least likely class": lambda scores: [-s for s in scores],
    "never predicts the last class": lambda scores: [*scores[:-1], -inf],
    "starts its search for the best score at 0": lambda scores: scores if max(scores) > 0 else [0],
}
# From a message in small letters, its words.
WORDS: dict[str, Callable[[str], list[str]]] = {
    "splits at white space only, so punctuation stays in words": str.split,
    "splits at spaces only": re.compile("[^ ]+").findall,
    "counts an empty string at either end of a split as a word": re.compile(r"\W+").split,
    "counts the empty string between two separators as a word": re.compile(r"\W").split,
    "deletes punctuation, and does not split there": lambda text: re.sub(
        r"[^\w\s]", "", text
    ).split(),
    "leaves digits out of words": re.compile(r"[^\W\d]+").findall,
    "takes only the letters A to Z for words": re.compile("[a-zA-Z]+").findall,
    "splits words at an underscore": re.compile(r"[^\W_]+").findall,
    "keeps apostrophes in words": re.compile(r"[\w']+").findall,
    "splits words at any letter outside ASCII": re.compile(r"(?a)\w+").findall,
    "drops words that are all digits": re.compile(r"\b(?!\d+\b)\w+").findall,
    "drops the last word": lambda text: re.findall(r"\w+", text)[:-1],
    "drops a word that ends the message": re.compile(r"\w+(?=\W)").findall,
}
# From a cell, the value that is used; and the models in which that can show.
CELLS: dict[str, tuple[Any, ...]] = {
    "cuts values to whole numbers": (int, "gaussian", "multinomial", "complement"),
    "drops the sign of values": (abs, "gaussian", "bernoulli"),
    "counts a repeated word once": (partial(min, 1), "multinomial", "complement", "text"),
    "counts a value at the threshold as present": (lambda x: x + 1e-9, "bernoulli"),
}
# From the training rows, those that are learned.
ROWS: dict[str, Callable[[list[Any]], list[Any]]] = {
    "skips the first training row": lambda rows: rows[1:],
    "skips the last training row": lambda rows: rows[:-1],
}


def mistakes(model: str) -> Iterator[Quirk]:
    """Those that can show in this model. An override takes the wrong formula f first: see `Quirk`."""
    yield from scoring("joint_log", SCORES, lambda f, m, right, row: f(right(row)))
    yield from scoring("reply", LABELS, other_label)
    yield from training(
        "__init__", ROWS, lambda f, m, right, name, rows, *rest: right(name, f(rows), *rest)
    )
    yield from training(
        "ordered", {"sorts the labels as text": str}, lambda f, m, _, y: sorted({*y}, key=f)
    )
    yield Quirk(
        "ignores params (it may answer that they are unsupported)", "", "__init__", no_params
    )
    if model != "complement":
        yield from scoring("log_joint", JOINTS, lambda f, m, right, prior, logs: f(prior, logs))
    if model != "text":
        yield from scoring(
            "log_joint", TERMS, lambda f, m, right, prior, logs: right(prior, f(logs))
        )
    if model in ("gaussian", "mixed"):
        yield from training("normal", VARIANCES, other_variance)
        yield from scoring("log_likelihood", DENSITIES, other_density)
    if model != "gaussian":
        yield from training(
            "probability", PROBABILITIES, lambda f, m, right, *counts: f(*counts, m.alpha)
        )
    if model not in ("gaussian", "bernoulli"):
        yield Quirk("smooths over only the words or values that the class has", "", "die", own_die)
    if model in ("bernoulli", "text"):
        yield from scoring("log_likelihood", COINS, other_coin)
    if model == "text":
        yield from reading("words", WORDS, other_words)
    cells = {does: change for does, (change, *models) in CELLS.items() if model in models}
    yield from reading(
        "cells", cells, lambda f, m, right, row: {j: f(x) for j, x in right(row).items()}
    )


def training(method: str, formulas: Mapping[str, Any], override: Method) -> list[Quirk]:
    return [
        Quirk(does, "", method, partial(override, f), in_queries=False)
        for does, f in formulas.items()
    ]


def scoring(method: str, formulas: Mapping[str, Any], override: Method) -> list[Quirk]:
    return [
        Quirk(does, "", method, partial(override, f), in_training=False)
        for does, f in formulas.items()
    ]


def reading(method: str, formulas: Mapping[str, Any], override: Method) -> Iterator[Quirk]:
    """Training and queries both read rows, so a port may slip in either, or in both."""
    for does, f in formulas.items():
        yield (both := Quirk(does, "", method, partial(override, f)))
        yield replace(both, does=f"{does}, in training only", in_queries=False, confined=True)
        yield replace(both, does=f"{does}, in queries only", in_training=False, confined=True)


def no_params(m: Sketch, right: Method, name: str, rows: Any, params: Any, conventions: Any) -> Any:
    return right(name, rows, {}, conventions)


def other_variance(
    f: Method, m: Sketch, right: Method, cells: Any, column: Any, floor: Any
) -> Normal:
    mean, variance = right(cells, column, floor)
    return Normal(mean, f(variance, weight(cells), column))


def own_die(m: Sketch, right: Method, table: Table, c: int, outcomes: int) -> Any:
    return right(table, c, sum(weighted_sum(each[c]) > 0 for each in table.values()))


def other_density(f: Method, m: Sketch, right: Method, d: Any, x: Any) -> Any:
    return f(x - d.mean, d.variance) if isinstance(d, Normal) else right(d, x)


def other_coin(f: Method, m: Sketch, right: Method, d: Any, x: Any) -> Any:
    return f(d.probability, x, x > d.threshold) if isinstance(d, Coin) else right(d, x)


def other_words(f: Method, m: Sketch, right: Method, message: str) -> Any:
    return f(message if "case-kept" in m.conventions else message.lower())


def other_label(f: Method, m: Sketch, right: Method, row: Any) -> Reply:
    return Reply(right(row).proba, dict(zip(m.classes, f(m.joint_log(row)))))
