"""Each wrong formula does what its sentence says, or else a report would name a false cause."""

from math import exp, inf, log, pi

import pytest

from pynb.oracle import mistakes
from pynb.oracle.exact.columns import Cell
from pynb.oracle.exact.model import Example
from pynb.oracle.sketch import Count, Spread


def assert_formulas(table, arguments, by_hand):
    """`by_hand` goes by a part of each sentence. It may leave out those that have a number."""
    unchecked = {does for does in table if not any(map(str.isdigit, does))}
    for words, value in by_hand.items():
        (does,) = [does for does in table if words in does]
        assert table[does](*arguments) == pytest.approx(value), does
        unchecked.discard(does)
    assert not unchecked


def test_densities():
    """The value is 3 from the mean, and the deviation is 5."""
    root, exponent = log(50 * pi) / 2, 9 / 50
    by_hand = {
        "the deviation for the variance": -log(10 * pi) / 2 - 9 / 10,
        "the variance for the deviation": -log(1250 * pi) / 2 - 9 / 1250,
        "leaves the factor": -exponent,
        "leaves the square root": -2 * root - exponent,
        "the deviation under the root": -root / 2 - exponent,  # but for a constant
        "where it should divide": root - exponent,
        "leaves the 2 out": -root - 9 / 25,
        "out of both terms": -2 * root - 9 / 25,
        "halves neither": -2 * root - 3 / 25,
        "multiplies the exponent": -root - 9 / 2 * 25,
        "divides the exponent": -root - 9 / 10,
        "adds 0.1 to": log(exp(-root - exponent) + 0.1),
        "each density to 0.1": log(0.1),
    }
    densities = dict(mistakes.DENSITIES)
    assert densities.pop("uses |x - mean| for its square")(-3, 25) == pytest.approx(-root - 3 / 50)
    assert_formulas(densities, (-3, 25), by_hand)


def test_variances():
    """The class has 1, 3 and 8, whose squared deviations sum to 26. The other has 9 and 9."""
    cells = [Cell(1, 1), Cell(1, 3), Cell(1, 8)]
    by_hand = {
        "by n + 1": 26 / 4,
        "never divides": 26,
        "by all the training rows": 26 / 5,
        "Welford": (1**2 + 2**2 + 6**2) / 3,
        "pools": 26 / 5,
        "whole column": (25 + 9 + 4 + 9 + 9) / 5,
        "adds 0.1 to": ((26 / 3) ** 0.5 + 0.1) ** 2,
    }
    assert_formulas(mistakes.VARIANCES, [Spread(26 / 3, cells, [cells, [Cell(2, 9)]])], by_hand)


def test_probabilities():
    count = Count(x=3, n=10, outcomes=5, alpha=2, classes=3, columns=7)
    by_hand = {
        "alpha once": 5 / 12,
        "adds nothing": 5 / 10,
        "too many": 5 / 22,
        "too few": 5 / 18,
        "number of classes": 5 / 16,
        "number of columns": 5 / 24,
        "without alpha": 5 / 15,
        "adds 1 to each": 4 / 20,
        "counts of 0": 3 / 10,
        "never had": 5 / 20,
    }
    assert_formulas(mistakes.PROBABILITIES | mistakes.COLUMN_PROBABILITIES, [count], by_hand)


def test_totals():
    rows = [Example({"a": 2, "b": 1}, 0, 2), Example({"a": 5}, 1, 3)]
    assert_formulas(mistakes.CLASS_TOTALS, (rows, 0), {"class's rows": 2, "all classes": 21})


def test_flags():
    by_hand = {"absent": log(0.2), "1 - log": log(0.2), "only a 1": log(0.8)}
    by_hand["not binarize"] = 3 * log(0.2) - 2 * log(0.8)
    assert_formulas(mistakes.FLAGS, (0.2, 3, True), by_hand)
    by_hand = {"absent": 0, "1 - log": 1 - log(0.2), "only a 1": log(0.8), "not binarize": log(0.8)}
    assert_formulas(mistakes.FLAGS, (0.2, 0, False), by_hand)


def test_scores():
    logs, prior = [-1, -2, -6], log(0.25)
    by_hand = {"ignores": -9, "not its log": -8.75, "twice": 2 * prior - 9}
    by_hand |= {"each column": 3 * prior - 9, "averages": prior - 3}
    assert_formulas(mistakes.SCORE, (0.25, logs), by_hand)

    by_hand = {"first column": [-2, -6], "skips the last": [-1, -2], "only the last": [-6]}
    by_hand |= {"likelihoods": [exp(-1) + exp(-2) + exp(-6)], "first 2 of": [-1, -2]}
    assert_formulas(mistakes.TERMS, [logs], by_hand)

    by_hand = {"base 10": [2, 0], "base 2": [log(100, 2), 0], "carries": [log(100), log(100)]}
    assert_formulas(mistakes.SCORES, [[log(100), 0]], by_hand)

    by_hand = {"least likely": [1, 2, 6], "last class": [-1, -2, -inf], "at 0": [0]}
    assert_formulas(mistakes.RANKINGS, [logs], by_hand)
