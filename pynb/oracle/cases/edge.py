"""The edge suite: small inputs on which a plain implementation goes wrong.

Such a fault often gives every row the same label: the first, the last or that of a NaN. A port may
give nothing but labels, so the queries of a case have different labels, or that of a middle class.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from .case import Case, Rows


class Pitfall(NamedTuple):
    """What an edge case is built to expose, and the advice for a port that fails it."""

    mistake: str
    fix: str  # completes the sentence "Ports usually ..."


UNDERFLOW = Pitfall(
    "probabilities beyond a float's range, as in a product, or in exp of a whole score",
    "add logs in place of multiplying, and subtract the largest score from all before exp",
)
ABSORBED = Pitfall(
    "a huge term that swallows the difference between classes",
    "subtract one class's term from the others' in each column before they add, with z^2 - w^2 as "
    "(z - w)(z + w), and divide the posteriors by their sum; or accept this limit of floats",
)
HUGE_SCORES = Pitfall(
    "a huge score that swallows the log of the posteriors' sum",
    "subtract the largest score from all before exp, and then divide the results by their sum",
)
OFFSET = Pitfall(
    "digits lost where values lie far from 0, as with a variance from the sum of squares",
    "subtract the mean before they square, in a second pass or by Welford's update",
)
UNITS = Pitfall(
    "a fixed floor, a constant added to each density, or 32-bit floats",
    "work in logs of 64 bits, and make any floor a share of the column's own variance",
)
BORROWED_FLOOR = Pitfall(
    "a floor taken from another column", "take each column's floor from that column's own variance"
)
NO_SPREAD = Pitfall(
    "division by a variance of 0",
    "give a variance of 0 a small share of the column's variance, and leave out a column that has "
    "none; or refuse such data with an error",
)
ZERO_PROBABILITY = Pitfall(
    "log(0), 0 * log(0) or 0/0",
    "take log(0) as minus infinity, skip a term whose count is 0, and raise an error if every "
    "class is impossible",
)
FLOOR = Pitfall(
    "a floor under probabilities, or totals held in 32-bit integers",
    "keep totals in floats, and put no floor under a smoothed probability, which is never 0",
)
TIE = Pitfall(
    "a tie that is not shared equally", "divide each class's share by the sum of them all"
)
EMPTY_ROW = Pitfall(
    "an empty row that is not scored",
    "start each score at the log prior, and score an empty row too",
)
EMPTY_EXAMPLE = Pitfall(
    "a message left out of the prior", "count a row in the prior even if it has no words"
)
NO_WORDS = Pitfall(
    "division by a length of 0",
    "add alpha for each word to a class's total before they divide by it",
)
UNCOUNTED = Pitfall("a count that is never started", "read a count that is absent as 0")
LARGEST_CODE = Pitfall(
    "a number of categories taken from the largest code",
    "count the different codes that training had, or else allow categories-from-largest-code",
)
PAST_THE_END = Pitfall(
    "a look-up past the end of a table", "leave out a category that training never had"
)
NO_ROOM = Pitfall(
    "min_categories ignored",
    "smooth over at least min_categories values, and give an unseen one a count of 0",
)

PAIRS = [0, 0, 1, 1]
UNEVEN = [0, 0, 1, 1, 1]


def edge_cases(model: str, has_64_bits: bool) -> list[Case]:
    if model == "gaussian":
        return gaussian(has_64_bits)
    if model == "mixed":
        return [case for case in gaussian(has_64_bits) if not case.params]
    if model == "bernoulli":
        return bernoulli(has_64_bits)
    if model == "categorical":
        return bernoulli(has_64_bits) + codes()
    if model == "text":
        return text(has_64_bits)
    return counts(has_64_bits)


def edge(name: str, pitfall: Pitfall, X: Rows, y: list[int], query: Rows, **params: object) -> Case:
    return Case(name, pitfall.mistake, X, y, query, params, fix=pitfall.fix)


def with_twin(case: Case, X: Rows, query: Rows) -> Case:
    """The case, with a twin that is as large but keeps clear of the pitfall."""
    twin = replace(case, name=f"{case.name}, but less", X=X, query=query)
    return replace(case, controls=(twin,), difference=case.catches)


def column(*values: float) -> Rows:
    return [[value] for value in values]


def forty_columns(*values: float) -> Rows:
    return [[value] * 40 for value in values]


def second_column(*values: float) -> Rows:
    """The values, beside a column that tells the classes apart."""
    return [[telling, value] for telling, value in zip((0, 1, 3, 4), values)]


def moved(name: str, pitfall: Pitfall, scale: float = 1, offset: float = 0) -> Case:
    X = [[x * scale + offset] for x in (0, 1, 3, 4, 8)]
    query = [[x * scale + offset] for x in (1.5, 2)]
    return edge(name, pitfall, X, UNEVEN, query)


def gaussian(has_64_bits: bool) -> list[Case]:
    line = column(0, 1, 3, 4)
    two_scales = [[0, 0], [1, 1e6], [3, 0], [4, 1e6], [5, 5e5]]
    across = [[x, 0] for x in (0.5, 3, 1.5, 2, 2.5)]
    underflow = edge("densities underflow", UNDERFLOW, line, PAIRS, column(40, -1000))
    cases = [
        edge("mixed scales", BORROWED_FLOOR, two_scales, UNEVEN, across),
        with_twin(underflow, line, column(20 if has_64_bits else 9.5)),
    ]
    if has_64_bits:
        wide = forty_columns(0, 1, 7, 8)
        alike = second_column(0, 1, 0, 1)
        at_zero = moved("no offset", OFFSET)
        cases += [
            edge("many columns", UNDERFLOW, wide, PAIRS, forty_columns(4.001, 3.999)),
            edge("far outlier", ABSORBED, line, PAIRS, column(-1e17, 1e17)),
            edge("alike column asked far out", ABSORBED, alike, PAIRS, [[1, 1e9], [3, 1e9]]),
            with_twin(moved("large offset", OFFSET, offset=1e9), at_zero.X, at_zero.query),
            moved("tiny units", UNITS, scale=1e-90),
            moved("huge units", UNITS, scale=1e90),
        ]
    return cases + [
        edge("constant column", NO_SPREAD, second_column(5, 5, 5, 5), PAIRS, [[3, 5], [3, 1e5]]),
        edge("every column constant", NO_SPREAD, column(5, 5, 5, 5, 5), UNEVEN, column(5, 9)),
        edge("perfect predictor", NO_SPREAD, column(0, 0, 1, 1), PAIRS, column(0, 1, 0.5)),
        edge("class of one row", NO_SPREAD, column(0, 1, 2, 9), [0, 0, 0, 1], column(9, 5)),
        edge("prior of 0", ZERO_PROBABILITY, line, PAIRS, column(0), priors=[0.0, 1.0]),
        edge("tie", TIE, line, PAIRS, column(2)),
    ]


def zeros_and_ones() -> list[Case]:
    """These suit counts, flags and categories alike."""
    apart = [[1, 0], [0, 1]]
    shared = [[1, 0, 1], [1, 1, 0], [0, 1, 0], [0, 1, 1], [0, 1, 1]]
    # Class 0 never has the last column, and always the first: so log 0 meets a factor of 0.
    lacking = [[1, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 1, 1], [1, 0, 0], [1, 1, 0]]
    lopsided = [[1, 0]] * 8 + [[1, 1]]  # With any smoothing, the prior would decide.
    zero = ZERO_PROBABILITY
    return [
        edge("class of one row", UNCOUNTED, shared[:3], [1, 0, 0], shared[:3]),
        edge("row of zeros", EMPTY_ROW, shared, [0, 2, 1, 1, 1], [[0, 0, 0]]),
        edge("no smoothing", zero, lacking, [0, 0, 0, 1, 1, 1, 1], lacking[1:4], alpha=0.0),
        edge("impossible in one class", zero, lopsided, [0] * 8 + [1], lopsided[-2:], alpha=0.0),
        edge("impossible in every class", zero, apart, [0, 1], [[1, 1]], alpha=0.0),
        edge("tie", TIE, apart, [0, 1], [[1, 1]]),
    ]


def counts(has_64_bits: bool) -> list[Case]:
    X = [[2, 1], [1, 2]]
    n = 5120 if has_64_bits else 256  # n - 1 fits in a byte that n leaves at 0.
    long_document = edge("long document", UNDERFLOW, X, [0, 1], [[n, n - 1], [n - 1, n]])
    cases = [*zeros_and_ones(), with_twin(long_document, [[1999, 1], [1998, 2]], [[n, 1]])]
    if has_64_bits:
        cases.append(edge("huge counts", HUGE_SCORES, X, [0, 1], [[1e16, 1e16]]))
    # Each count fits in 32 bits, but the second word has a probability of only 5e-11 or 3e-11.
    one_word = [[2 * 10**9, 0]] * 40
    return cases + [
        edge("class with no words", NO_WORDS, [[0, 0], [1, 2]], [0, 1], [[1, 3], [3, 1]]),
        edge("rare word", FLOOR, one_word + [[0, 1]], [0] * 10 + [1] * 31, [[0, 3], [1, 0]]),
    ]


def bernoulli(has_64_bits: bool) -> list[Case]:
    width = 900 if has_64_bits else 130
    y = [0, 0, 0, 1, 1, 1]
    usual, rare = [1] * width, [0] * width  # alike in both classes; only the last column tells
    X = [[*flags, label] for flags, label in zip([usual, usual, rare] * 2, y)]
    many_columns = edge("many columns", UNDERFLOW, X, y, [[*rare, 0], [*rare, 1]])
    return [*zeros_and_ones(), with_twin(many_columns, X, [[*usual, 1]])]


def codes() -> list[Case]:
    skipping = column(0, 3, 3, 7, 9, 7, 7, 3, 9, 7)
    unbroken = column(0, 1, 1, 2, 2)
    return [
        edge("gaps in the codes", LARGEST_CODE, skipping, [0] * 3 + [1] * 7, column(0, 3, 7, 9)),
        edge("unseen category", PAST_THE_END, unbroken, UNEVEN, column(5)),
        edge("room for more", NO_ROOM, unbroken, UNEVEN, column(0, 4), min_categories=5),
    ]


def text(has_64_bits: bool) -> list[Case]:
    colours = "red orange yellow green blue indigo violet"
    two = [f"{colours} black win win", f"{colours} black noon noon"]
    three = [*two, "noon black"]
    four = [*three, two[0]]
    n = 256 if has_64_bits else 30
    balanced = "win noon " * (n - 1)
    long = edge("long message", UNDERFLOW, two, [0, 1], [balanced + "win", balanced + "noon"])
    mostly_unseen = "zebra " * 2 * n + "win noon " * (n // 3) + "noon"
    unsmoothed = ["black", "noon" + " red" * 24, colours]
    return [
        with_twin(long, two, [mostly_unseen]),
        edge("empty message", EMPTY_ROW, four, [0, 1, 1, 2], ["", " ?! "]),
        edge("only unseen words", EMPTY_ROW, four, [0, 1, 1, 2], ["zebra quartz"]),
        edge("empty message in training", EMPTY_EXAMPLE, [*two, ""], [0, 1, 1], ["win", "red"]),
        edge("class with no words", NO_WORDS, [*two, "?"], [0, 1, 2], ["win", "red noon"]),
        edge("no smoothing", ZERO_PROBABILITY, three, [0, 1, 1], unsmoothed, alpha=0.0),
        edge("tie", TIE, two, [0, 1], ["win noon"]),
    ]
