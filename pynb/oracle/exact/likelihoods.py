"""The models as the textbook gives them: a distribution for each column and class.

No arithmetic here is shared with pynb's own models, so that each checks the other.
`model.vary(step, value)` returns the value, unless the model has a quirk at that step.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping
from math import tau
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from ...errors import PynbError
from .arithmetic import PI, Number, log, total

if TYPE_CHECKING:
    from .model import ExactModel

Cells = list[tuple[Number, Any, int]]  # (weight, value, batch) for one class in one column
Table = dict[Hashable, list[Cells]]  # column -> the cells of each class
Shares = dict[Hashable, Union[Number, None]]  # outcome -> probability, or None where that is 0/0


class Normal(NamedTuple):
    mean: Number
    variance: Number

    def score(self, x: Number) -> Number:
        turn = tau if isinstance(self.variance, float) else 2 * PI
        return -(log(turn * self.variance) + (x - self.mean) ** 2 / self.variance) / 2


class Word(NamedTuple):
    probability: Number | None
    exponent: Number = 1  # negative for a word of the complement, which counts against the class

    def score(self, count: Number) -> Number:
        return log(self.probability, count * self.exponent)


class Coin(NamedTuple):
    probability: Number | None
    threshold: Number

    def score(self, x: Number) -> Number:
        p = self.probability
        return log(p if p is None or x > self.threshold else 1 - p)


class Die(NamedTuple):
    probabilities: Shares
    unseen: Number | None  # a factor of 1 leaves the cell out

    def score(self, category: Hashable) -> Number:
        if category in self.probabilities:
            return log(self.probabilities[category])
        if {isinstance(seen, str) for seen in self.probabilities} == {not isinstance(category, str)}:
            raise PynbError(f"category {category!r} is text where training had numbers, or the reverse")
        return log(self.unseen)


class Bag(NamedTuple):
    """A column of messages in a table."""

    probabilities: Shares

    def score(self, counts: Mapping[Hashable, Number]) -> Number:
        return total([log(self.probabilities.get(word, 1), count) for word, count in counts.items()])


Fitted = dict[Hashable, list[Union[Normal, Word, Coin, Die, Bag]]]  # column -> one for each class


def weight(cells: Cells) -> Any:
    return sum([w for w, _, _ in cells])


def weighted_sum(cells: Cells) -> Any:
    return sum([w * x for w, x, _ in cells])


def squares(cells: Cells, centre: Number) -> Any:
    return sum([w * (x - centre) ** 2 for w, x, _ in cells])


def average(cells: Cells) -> Any:
    return weighted_sum(cells) / weight(cells)


def moments(cells: Cells) -> Normal:
    mean = average(cells)
    return Normal(mean, squares(cells, mean) / weight(cells))


def gaussian(model: ExactModel, table: Table, var_smoothing: Number | None = None) -> Fitted:
    largest = max((moments(sum(each, [])).variance for each in table.values() if var_smoothing), default=0)
    fitted: Fitted = {}
    for column, classes in table.items():
        if len({x for cells in classes for _, x, _ in cells}) == 1 and var_smoothing is None:
            continue
        parts = {c: (weight(cells), moments(cells)) for c, cells in enumerate(classes) if cells}
        between = moments([(n, part.mean, 0) for n, part in parts.values()])
        pooled = average([(n, part.variance, 0) for n, part in parts.values()])
        whole = Normal(between.mean, between.variance + pooled)
        fitted[column] = []
        for c, cells in enumerate(classes):
            size, (mean, variance) = parts.get(c, (0, whole))
            if cells and model.steps:  # the same estimates, step by step
                n = model.vary("rows", size, c=c, cells=cells)
                mean = model.vary("mean", weighted_sum(cells) / n, c=c, cells=cells, n=n)
                known = {"c": c, "cells": cells, "n": n, "mean": mean, "pooled": pooled, "whole": whole}
                variance = model.vary("variance", squares(cells, mean) / n, **known)
            if var_smoothing is not None:
                variance += var_smoothing * largest
            elif variance == 0:
                variance = pooled / (size + 1) if pooled else whole.variance / 10**9
            if variance == 0:
                raise PynbError(f"a variance in column {column!r} stays 0: leave var_smoothing out")
            fitted[column].append(Normal(mean, variance))
    return fitted


def smoothed(
    model: ExactModel, c: int, unit: str, tallies: Mapping[Hashable, Cells], alpha: Number, outcomes: int
) -> tuple[Shares, Number | None]:
    """Lidstone's estimate, in class c, for each outcome and for one never met. `unit` is what is counted."""
    counts = {o: model.vary("count", weighted_sum(cells), cells=cells) for o, cells in tallies.items()}
    every = [cell for cells in tallies.values() for cell in cells]
    n = model.vary(unit, sum(counts.values()), c=c, cells=every, counts=counts.values())
    outcomes = model.vary("outcomes", outcomes, counts=counts.values())
    alpha = model.vary("alpha", alpha, c=c)
    out_of = model.vary("denominator", n + alpha * outcomes, n=n, alpha=alpha, outcomes=outcomes)

    def share(count: Number, cells: Cells) -> Any:
        p = (model.vary("numerator", count, cells=cells) + alpha) / out_of if out_of else None
        return model.vary("probability", p, count=count, n=n, alpha=alpha)

    return {outcome: share(count, tallies[outcome]) for outcome, count in counts.items()}, share(0, [])


def vocabularies(model: ExactModel, table: Table, alpha: Number) -> list[Shares]:
    """The probability of each word, in each class."""
    table = model.vary("vocabulary", table)
    estimates = [
        smoothed(model, c, "length", {word: classes[c] for word, classes in table.items()}, alpha, len(table))
        for c in range(len(model.classes) if table else 0)
    ]
    model.unseen = model.vary("unseen", [], shares=[unseen for _, unseen in estimates])
    return [shares for shares, _ in estimates] or [{}] * len(model.classes)


def multinomial(model: ExactModel, table: Table, alpha: Number) -> Fitted:
    by_class = vocabularies(model, table, alpha)
    return {word: [Word(shares[word]) for shares in by_class] for word in by_class[0]}


def complement(model: ExactModel, table: Table, alpha: Number, norm: bool = False) -> Fitted:
    others: Table = {
        word: [sum(classes[:c] + classes[c + 1 :], []) for c in range(len(classes))]
        for word, classes in table.items()
    }
    by_class = vocabularies(model, model.vary("complement", others, own=table), alpha)
    exponents = [normalizer(shares) if norm else -1 for shares in by_class]
    return {word: [Word(shares[word], e) for shares, e in zip(by_class, exponents)] for word in by_class[0]}


def normalizer(shares: Shares) -> Number:
    sum_of_logs = total([log(p) for p in shares.values()])
    if abs(sum_of_logs) in (0, float("inf")):
        raise PynbError("norm=True cannot scale weights whose sum is 0 or infinite")
    return 1 / sum_of_logs


def bernoulli(model: ExactModel, table: Table, alpha: Number, binarize: Number | None = 0) -> Fitted:
    def coin(c: int, cells: Cells) -> Coin:
        threshold = binarize or 0
        flags = [(w, model.vary("flag", x > threshold, x=x), b) for w, x, b in cells]
        tallies: dict[Hashable, Cells] = {True: flags, False: [(w, 1 - flag, b) for w, flag, b in flags]}
        return Coin(smoothed(model, c, "rows", tallies, alpha, 2)[0][True], threshold)

    table = model.vary("vocabulary", table)
    return {column: [coin(*each) for each in enumerate(classes)] for column, classes in table.items()}


def categorical(
    model: ExactModel, table: Table, alpha: Number, min_categories: int | Collection[int] | None = None
) -> Fitted:
    least = min_categories if isinstance(min_categories, Collection) else [min_categories or 0] * len(table)
    if len(least) != len(table):
        raise PynbError(f"min_categories has {len(least)} numbers for {len(table)} columns")
    fitted: Fitted = {}
    values = [{x: None for cells in classes for _, x, _ in cells} for classes in table.values()]
    most = max(map(len, values), default=0)
    for (column, classes), seen, minimum in zip(table.items(), values, map(int, least)):
        faces = max(model.vary("categories", len(seen), seen=seen, own=classes, most=most), minimum)
        fitted[column] = []
        for c, cells in enumerate(classes):
            tallies: dict[Hashable, Cells] = {category: [] for category in seen}
            for w, category, batch in cells:
                tallies[category].append((w, 1, batch))
            shares, unseen = smoothed(model, c, "rows", tallies, alpha, faces)
            fitted[column].append(Die(shares, unseen if faces > len(seen) else 1))
    return fitted


def text(model: ExactModel, table: Table, alpha: Number, min_count: int = 1) -> Fitted:
    if min_count > 1:
        met = {word: sum(classes, []) for word, classes in table.items()}
        counts = {word: model.vary("met", weighted_sum(cells), cells=cells) for word, cells in met.items()}
        table = {word: classes for word, classes in table.items() if counts[word] >= min_count}
    return LIKELIHOODS[model.kind](model, table, alpha)


def mixed(model: ExactModel, table: Table, alpha: Number) -> Fitted:
    fitted: Fitted = {}
    for column, classes in table.items():
        kind = model.kinds[column]
        if kind == "text":
            words: Table = defaultdict(lambda: [[] for _ in model.classes])
            for c, cells in enumerate(classes):
                for w, counts, batch in cells:
                    for word, count in counts.items():
                        words[word][c].append((w, count, batch))
            fitted[column] = list(map(Bag, vocabularies(model, words, alpha)))
        else:
            fitted |= LIKELIHOODS[kind](model, {column: classes}, *([] if kind == "gaussian" else [alpha]))
    return fitted


LIKELIHOODS: dict[str, Callable[..., Fitted]] = {
    model.__name__: model
    for model in (gaussian, multinomial, bernoulli, complement, categorical, text, mixed)
}
