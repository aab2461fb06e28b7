"""Slips that ports make: for each step of the model, a table of wrong formulas and what each does.

Faults in parameters, weights, gaps, streams and sizes need no entry, as twin cases find them.
A test holds every entry to failing the suites, under any convention.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import accumulate
from math import exp, inf, log, sqrt, tau

from ..hints import Label
from .exact.arithmetic import Number
from .exact.columns import all_cells, pooled_variance, total_weight, variance
from .exact.conventions import SMALL_NUMBERS
from .exact.model import Example
from .quirks import Quirk
from .sketch import Count, Spread

# Constants that ports add, or use as a floor, so that they never take the log of 0.
EPSILONS = [*map(float, SMALL_NUMBERS), 1e-15, 1e-20, 1e-30, 1e-300]
DEVIATION_EPSILONS = EPSILONS[:9]  # down to 1e-9, as a smaller one changes no answer
COLUMN_LIMITS = [1, 2, 4, 8, 10, 16, 20, 32, 50, 64]

# The log of a Gaussian density, from gap = x - mean and the variance v.


def log_density(
    gap: float, v: float, root: float = 0.5, half: float = 0.5, power: int = 2
) -> float:
    """The right formula, unless one of its three constants is changed."""
    return -root * log(tau * v) - half * abs(gap) ** power / v


def density_plus(epsilon: float, gap: float, v: float) -> float:
    return log(exp(log_density(gap, v)) + epsilon)


def density_at_least(epsilon: float, gap: float, v: float) -> float:
    return max(log_density(gap, v), log(epsilon))


DENSITIES: dict[str, Callable[[float, float], float]] = {
    "uses the deviation for the variance": lambda gap, v: log_density(gap, sqrt(v)),
    "uses the variance for the deviation": lambda gap, v: log_density(gap, v * v),
    "leaves the factor 1 / sqrt(2 pi variance) out of the density": partial(log_density, root=0),
    "leaves the square root out of 1 / sqrt(2 pi variance)": partial(log_density, root=1),
    "has the deviation under the root in 1 / sqrt(2 pi variance)": partial(log_density, root=0.25),
    "multiplies by sqrt(2 pi variance), where it should divide": partial(log_density, root=-0.5),
    "leaves the 2 out of the exponent (x - mean)^2 / (2 variance)": partial(log_density, half=1),
    "leaves the half out of both terms of the log density": partial(log_density, root=1, half=1),
    "uses |x - mean| for its square": partial(log_density, power=1),
    "uses |x - mean| for its square, and halves neither term": (
        partial(log_density, root=1, half=1, power=1)
    ),
    "multiplies the exponent by the variance": lambda gap, v: log_density(gap, v, half=v * v / 2),
    "divides the exponent by the deviation": lambda gap, v: log_density(gap, v, half=sqrt(v) / 2),
    **{f"adds {k} to each density": partial(density_plus, k) for k in EPSILONS},
    **{f"raises each density to {k}": partial(density_at_least, k) for k in EPSILONS},
}

# A class's variance.


def squares(spread: Spread) -> float:
    """The sum of squared deviations."""
    return spread.variance * total_weight(spread.cells)


def deviation_plus(epsilon: float, spread: Spread) -> float:
    return (sqrt(spread.variance) + epsilon) ** 2


def welford_without_new_mean(spread: Spread) -> float:
    """Welford's update multiplies the distances to the old mean and to the new."""
    n = mean = total = 0.0
    for weight, x in spread.cells:
        n += weight
        total += weight * (x - mean) ** 2
        mean += weight * (x - mean) / n
    return total / n


VARIANCES: dict[str, Callable[[Spread], float]] = {
    "divides variances by n + 1": lambda s: squares(s) / (total_weight(s.cells) + 1),
    "never divides the sum of squared deviations by n": squares,
    "divides variances by all the training rows": (
        lambda s: squares(s) / total_weight(all_cells(s.column))
    ),
    "squares the distance to the old mean in Welford's update": welford_without_new_mean,
    "pools the variances of all classes": lambda s: float(pooled_variance(s.column)),
    "takes the variance of the whole column": lambda s: float(variance(all_cells(s.column))),
    **{f"adds {k} to every deviation": partial(deviation_plus, k) for k in DEVIATION_EPSILONS},
}

# A smoothed probability, which should be (x + alpha) / (n + alpha * outcomes).


def smoothed(count: Count, outcomes: float) -> float:
    return (count.x + count.alpha) / (count.n + count.alpha * outcomes)


PROBABILITIES: dict[str, Callable[[Count], float]] = {
    "adds alpha once to the denominator, not once for each outcome": lambda c: smoothed(c, 1),
    "adds nothing to the denominator when it smooths": lambda c: smoothed(c, 0),
    "smooths over one word or value too many": lambda c: smoothed(c, c.outcomes + 1),
    "smooths over one word or value too few": lambda c: smoothed(c, c.outcomes - 1),
    "smooths over the number of classes, not of words or values": lambda c: smoothed(c, c.classes),
    "adds the number of outcomes to the denominator, without alpha": (
        lambda c: (c.x + c.alpha) / (c.n + c.outcomes)
    ),
    "adds 1 to each count, whatever alpha is": lambda c: (c.x + 1) / (c.n + c.alpha * c.outcomes),
    "smooths only the counts of 0": lambda c: c.x / c.n if c.x else smoothed(c, c.outcomes),
    "leaves out what the class never had": lambda c: smoothed(c, c.outcomes) if c.x else 1,
}
# The same, where the outcomes are one column's values. For counts, this would be right.
COLUMN_PROBABILITIES: dict[str, Callable[[Count], float]] = {
    "smooths over the number of columns, not of values": lambda c: smoothed(c, c.columns),
}
# The number of outcomes, from a class's count of each.
OUTCOMES: dict[str, Callable[[list[float]], int]] = {
    "smooths over only the words or values that the class has": (
        lambda counts: len([count for count in counts if count > 0])
    ),
}

# What a class's word counts are divided by, which should be their sum. A row is a dict of counts.


def words_in(example: Example) -> Number:
    length: Number = sum(example.row.values())
    return example.weight * length


CLASS_TOTALS: dict[str, Callable[[list[Example], Label], Number]] = {
    "divides counts by the class's rows, not by its total of counts": (
        lambda rows, label: sum(row.weight for row in rows if row.label == label)
    ),
    "divides counts by the total of all classes": lambda rows, label: sum(map(words_in, rows)),
}
# What a row adds to its class's prior, which should be its weight.
PRIOR_WEIGHTS: dict[str, Callable[[Example], Number]] = {
    "takes the prior from each class's total of counts, not from its rows": words_in,
}
# The log likelihood of a Bernoulli cell, from p, the cell, and whether that is above the threshold.
FLAGS: dict[str, Callable[[float, float, bool], float]] = {
    "ignores absent features": lambda p, x, is_present: log(p) if is_present else 0,
    "takes 1 - log(p) for log(1 - p)": lambda p, x, is_present: (
        log(p) if is_present else 1 - log(p)
    ),
    "takes only a 1 in a query as present": lambda p, x, is_present: log(p if x == 1 else 1 - p),
    "does not binarize queries": lambda p, x, is_present: x * log(p) + (1 - x) * log(1 - p),
}
# A class's score, from its prior and its log likelihoods.
SCORE: dict[str, Callable[[float, list[float]], float]] = {
    "ignores the prior": lambda prior, logs: sum(logs),
    "adds the prior, not its log": lambda prior, logs: prior + sum(logs),
    "counts the prior twice": lambda prior, logs: 2 * log(prior) + sum(logs),
    "counts the prior once for each column": lambda prior, logs: len(logs) * log(prior) + sum(logs),
    "averages the log likelihoods": lambda prior, logs: log(prior) + sum(logs) / (len(logs) or 1),
}

# Of a class's log likelihoods, those that are added.


def first(n: int, logs: list[float]) -> list[float]:
    return logs[:n]


TERMS: dict[str, Callable[[list[float]], list[float]]] = {
    "skips the first column": lambda logs: logs[1:],
    "skips the last column": lambda logs: logs[:-1],
    "keeps only the last column's term": lambda logs: logs[-1:],
    "adds the columns' likelihoods, not their logs": lambda logs: [sum(map(exp, logs))],
    **{f"reads only the first {n} of the columns": partial(first, n) for n in COLUMN_LIMITS},
}
# From the right scores, those that give the posteriors.
SCORES: dict[str, Callable[[list[float]], list[float]]] = {
    "takes logs to base 10, and undoes them with exp": lambda scores: [s / log(10) for s in scores],
    "takes logs to base 2, and undoes them with exp": lambda scores: [s / log(2) for s in scores],
    "carries each class's score into the next": lambda scores: list(accumulate(scores)),
}
# From the right scores, those that give the label. A list of one score gives the first class.
RANKINGS: dict[str, Callable[[list[float]], list[float]]] = {
    "predicts the least likely class": lambda scores: [-s for s in scores],
    "never predicts the last class": lambda scores: [*scores[:-1], -inf],
    "starts its search for the best score at 0": lambda scores: scores if max(scores) > 0 else [0],
}
# The words of a message that is in small letters.
WORDS: dict[str, Callable[[str], list[str]]] = {
    "splits at white space only, so punctuation stays in words": str.split,
    "splits at spaces only": re.compile("[^ ]+").findall,
    "counts an empty string at either end of a split as a word": re.compile(r"\W+").split,
    "counts the empty string between two separators as a word": re.compile(r"\W").split,
    "deletes punctuation, and does not split there": (
        lambda text: re.sub(r"[^\w\s]", "", text).split()
    ),
    "leaves digits out of words": re.compile(r"[^\W\d]+").findall,
    "takes only the letters A to Z for words": re.compile("[a-zA-Z]+").findall,
    "splits words at an underscore": re.compile(r"[^\W_]+").findall,
    "keeps apostrophes in words": re.compile(r"[\w']+").findall,
    "splits words at any letter outside ASCII": re.compile(r"(?a)\w+").findall,
    "drops words that are all digits": re.compile(r"\b(?!\d+\b)\w+").findall,
    "drops the last word": lambda text: re.findall(r"\w+", text)[:-1],
    "drops a word that ends the message": re.compile(r"\w+(?=\W)").findall,
}


def cell_mistakes(model: str) -> dict[str, Callable[[float], float]]:
    """The value that is used for a cell, in the ways that can show in this model."""
    found: dict[str, Callable[[float], float]] = {}
    if model in ("gaussian", "multinomial", "complement"):
        found["cuts values to whole numbers"] = int
    if model in ("gaussian", "bernoulli"):
        found["drops the sign of values"] = abs
    if model in ("multinomial", "complement", "text"):
        found["counts a repeated word once"] = lambda count: 1 if count else 0
    if model == "bernoulli":
        found["counts a value at the threshold as present"] = lambda x: x + 1e-9
    return found


def without_repeats(examples: list[Example]) -> list[Example]:
    return list({repr(example): example for example in examples}.values())


# Of the training rows, those that are learned.
ROWS: dict[str, Callable[[list[Example]], list[Example]]] = {
    "skips the first training row": lambda rows: rows[1:],
    "skips the last training row": lambda rows: rows[:-1],
    "learns a repeated training row only once": without_repeats,
}

Formulas = Mapping[str, Callable[..., object]]  # by what each does


def mistakes(model: str) -> list[Quirk]:
    """Those that can show in this model."""
    no_params: Formulas = {"ignores params (it may answer that they are unsupported)": lambda _: {}}
    found = in_scoring("scores", SCORES)
    found += in_scoring("ranking", RANKINGS)
    found += in_training("rows", ROWS)
    found += in_training("label_order", {"sorts the labels as text": str})
    found += in_training("params", no_params)
    if model == "complement":
        found += in_training("has_prior", {"adds a log prior, though it needs none": lambda: True})
    else:
        found += in_scoring("score", SCORE)
    if model != "text":
        found += in_scoring("terms", TERMS)
    if model in ("gaussian", "mixed"):
        found += in_training("variance", VARIANCES)
        found += in_scoring("density", DENSITIES)
    if model != "gaussian":
        found += in_training("probability", PROBABILITIES)
    if model in ("bernoulli", "categorical"):
        found += in_training("probability", COLUMN_PROBABILITIES)
    if model in ("multinomial", "text"):
        found += in_training("class_total", CLASS_TOTALS)
        found += in_training("prior_weight", PRIOR_WEIGHTS)
    if model not in ("gaussian", "bernoulli"):
        found += in_training("outcomes", OUTCOMES)
    if model in ("bernoulli", "text"):
        found += in_scoring("flag", FLAGS)
    if model == "text":
        found += in_reading("words", WORDS)
        # To keep capitals in both is the convention case-kept.
        found += confined(Quirk("keeps capitals", step="letter_case", formula=str))
    return found + in_reading("cell", cell_mistakes(model))


def quirks_at(step: str, formulas: Formulas) -> list[Quirk]:
    return [Quirk(does, step=step, formula=formula) for does, formula in formulas.items()]


def in_training(step: str, formulas: Formulas) -> list[Quirk]:
    return [replace(quirk, in_queries=False) for quirk in quirks_at(step, formulas)]


def in_scoring(step: str, formulas: Formulas) -> list[Quirk]:
    return [replace(quirk, in_training=False) for quirk in quirks_at(step, formulas)]


def in_reading(step: str, formulas: Formulas) -> list[Quirk]:
    """Training and queries both read rows, so a port may slip in either, or in both."""
    return [each for quirk in quirks_at(step, formulas) for each in (quirk, *confined(quirk))]


def confined(quirk: Quirk) -> list[Quirk]:
    return [
        replace(quirk, does=f"{quirk.does}, in training only", in_queries=False, is_confined=True),
        replace(quirk, does=f"{quirk.does}, in queries only", in_training=False, is_confined=True),
    ]
