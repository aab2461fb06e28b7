"""The edge suite: small inputs on which a plain implementation goes wrong.

Such a fault often gives every row the same label, the first or the last or that of a NaN, and a port may
give nothing but labels. So the queries of a case have different labels, or else that of a middle class.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from .case import Case, Rows

PAIRS, UNEVEN = [0, 0, 1, 1], [0, 0, 1, 1, 1]
UNDERFLOW = "probabilities beyond a float's range, as in a product, or in exp of a whole score"
ABSORBED = "a huge term that swallows the difference between classes"
OFFSET = "digits lost where values lie far from 0, as with a variance from the sum of squares"
NO_SPREAD = "division by a variance of 0"
NO_SMOOTHING = "log(0), 0 * log(0) or 0/0"
TIE = "a tie that is not shared equally"
EMPTY = "an empty row that is not scored"
NO_WORDS = "division by a length of 0"


def column(*values: float) -> Rows:
    return [[value] for value in values]


def repeated(*values: float) -> Rows:
    return [[value] * 40 for value in values]


def beside(*values: float) -> Rows:
    """Put a column beside one that tells the classes apart."""
    return [[telling, value] for telling, value in zip((0, 1, 3, 4), values)]


def moved(name: str, catches: str, scale: float = 1, offset: float = 0) -> Case:
    X, query = (column(*(x * scale + offset for x in xs)) for xs in ((0, 1, 3, 4, 8), (1.5, 2)))
    return Case(name, catches, X, UNEVEN, query)


def underflow(name: str, X: Rows, y: list[int], query: Rows, /, **bearable: Any) -> Case:
    """A query whose probabilities no float holds, beside one as large whose probabilities fit."""
    case = Case(name, UNDERFLOW, X, y, query)
    return replace(
        case, controls=(replace(case, name=f"{name}, but less", **bearable),), proves=True
    )


LINE = column(0, 1, 3, 4)
MIXED: Rows = [[0, 0], [1, 1e6], [3, 0], [4, 1e6], [5, 5e5]]
APART: Rows = [[1, 0], [0, 1]]
SHARED: Rows = [[1, 0, 1], [1, 1, 0], [0, 1, 0], [0, 1, 1], [0, 1, 1]]
# Its first three rows never have the last column, and always the first: so log 0 meets a factor of 0.
LACKING: Rows = [[1, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 1, 1], [1, 0, 0], [1, 1, 0]]
LOPSIDED: Rows = [[1, 0]] * 8 + [[1, 1]]  # with any smoothing, the prior would decide
CODES = column(0, 1, 1, 2, 2)


def gaussian(wide: bool) -> list[Case]:
    offset = moved("large offset", OFFSET, offset=1e9)
    needing_64_bits = [
        Case("many columns", UNDERFLOW, repeated(0, 1, 7, 8), PAIRS, repeated(4.001, 3.999)),
        Case("far outlier", ABSORBED, LINE, PAIRS, column(-1e17, 1e17)),
        Case(
            "alike column asked far out", ABSORBED, beside(0, 1, 0, 1), PAIRS, [[1, 1e9], [3, 1e9]]
        ),
        replace(offset, controls=(moved("no offset", ""),), proves=True),
        moved("tiny units", "a fixed floor, or 32-bit floats", scale=1e-90),
        moved("huge units", "a constant added to each density, or 32-bit floats", scale=1e90),
    ]
    floor = "a floor taken from another column"
    return [
        Case("mixed scales", floor, MIXED, UNEVEN, [[x, 0] for x in (0.5, 3, 1.5, 2, 2.5)]),
        underflow(
            "densities underflow", LINE, PAIRS, column(40, -1000), query=column(20 if wide else 9.5)
        ),
        *needing_64_bits * wide,
        Case("constant column", NO_SPREAD, beside(5, 5, 5, 5), PAIRS, [[3, 5], [3, 1e5]]),
        Case("every column constant", NO_SPREAD, column(5, 5, 5, 5, 5), UNEVEN, column(5, 9)),
        Case("perfect predictor", NO_SPREAD, column(0, 0, 1, 1), PAIRS, column(0, 1, 0.5)),
        Case("class of one row", NO_SPREAD, column(0, 1, 2, 9), [0, 0, 0, 1], column(9, 5)),
        Case("prior of 0", "log(0)", LINE, PAIRS, column(0), {"priors": [0.0, 1.0]}),
        Case("tie", TIE, LINE, PAIRS, column(2)),
    ]


DISCRETE = [
    Case("class of one row", "a count that is never started", SHARED[:3], [1, 0, 0], SHARED[:3]),
    Case("row of zeros", EMPTY, SHARED, [0, 2, 1, 1, 1], [[0, 0, 0]]),
    Case(
        "no smoothing", NO_SMOOTHING, LACKING, [0, 0, 0, 1, 1, 1, 1], LACKING[1:4], {"alpha": 0.0}
    ),
    Case(
        "impossible in one class",
        NO_SMOOTHING,
        LOPSIDED,
        [0] * 8 + [1],
        LOPSIDED[-2:],
        {"alpha": 0.0},
    ),
    Case("impossible in every class", NO_SMOOTHING, APART, [0, 1], [[1, 1]], {"alpha": 0.0}),
    Case("tie", TIE, APART, [0, 1], [[1, 1]]),
]


def counts(wide: bool) -> list[Case]:
    X, n = [[2, 1], [1, 2]], 5120 if wide else 256  # n - 1 fits in a byte that n leaves at 0
    likely = {"X": [[1999, 1], [1998, 2]], "query": [[n, 1]]}
    return [
        *DISCRETE,
        underflow("long document", X, [0, 1], [[n, n - 1], [n - 1, n]], **likely),
        *[Case("huge counts", ABSORBED, X, [0, 1], [[1e16, 1e16]])] * wide,
        Case("class with no words", NO_WORDS, [[0, 0], [1, 2]], [0, 1], [[1, 3], [3, 1]]),
    ]


def bernoulli(wide: bool) -> list[Case]:
    width, y = 900 if wide else 130, [0, 0, 0, 1, 1, 1]
    X = [[flag] * width + [label] for flag, label in zip((1, 1, 0) * 2, y)]
    return [*DISCRETE, underflow("many columns", X, y, [X[2], X[5]], query=[X[3]])]


def categorical(wide: bool) -> list[Case]:
    gaps, y = column(0, 3, 3, 7, 9, 7, 7, 3, 9, 7), [0] * 3 + [1] * 7
    return [
        *bernoulli(wide),
        Case("gaps in the codes", "K from the largest code", gaps, y, column(0, 3, 7, 9)),
        Case("unseen category", "a look-up past the end of a table", CODES, UNEVEN, column(5)),
        Case(
            "room for more",
            "min_categories ignored",
            CODES,
            UNEVEN,
            column(0, 4),
            {"min_categories": 5},
        ),
    ]


def text(wide: bool) -> list[Case]:
    shared = "red orange yellow green blue indigo violet black"
    X, y = [f"{shared} win win", f"{shared} noon noon"], [0, 1]
    n = 256 if wide else 30
    long, padded = "win noon " * (n - 1), "zebra " * 2 * n + "win noon " * (n // 3) + "noon"
    lopsided = "noon" + " red" * 24
    more, three, middle = [*X, "noon black"], [0, 1, 1], [0, 1, 1, 2]
    return [
        underflow("long message", X, y, [long + "win", long + "noon"], query=[padded]),
        Case("empty message", EMPTY, [*more, X[0]], middle, ["", " ?! "]),
        Case("only unseen words", EMPTY, [*more, X[0]], middle, ["zebra quartz"]),
        Case(
            "empty message in training",
            "a message left out of the prior",
            [*X, ""],
            three,
            ["win", "red"],
        ),
        Case("class with no words", NO_WORDS, [*X, "?"], [0, 1, 2], ["win", "red noon"]),
        Case(
            "no smoothing",
            NO_SMOOTHING,
            more,
            three,
            ["black", lopsided, shared[:-6]],
            {"alpha": 0.0},
        ),
        Case("tie", TIE, X, y, ["win noon"]),
    ]


# Each takes whether the port has 64 bits.
EDGES: dict[str, Callable[[bool], list[Case]]] = {
    "gaussian": gaussian,
    "multinomial": counts,
    "bernoulli": bernoulli,
    "complement": counts,
    "categorical": categorical,
    "text": text,
    "mixed": lambda wide: [case for case in gaussian(wide) if not case.params],
}
