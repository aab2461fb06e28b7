"""The terms that each kind of column adds to a class's score.

Each class here gives them twice: weighted, for one value of a query, and bare, for a whole column of the
sample, with each row left out of the counts. The sample comes in *runs*: (class, weight to leave out,
first row, end). Bare terms are indexed by term, then class, then row.
"""

from __future__ import annotations

from bisect import bisect_left
from math import fsum, isfinite, log, sqrt
from operator import add, mul

from ...cells import as_number, as_numbers, plain_sum
from ...tables import Bins, Curves, Lookup, Part, Words
from ..gaussian import PRECISE, overall
from ..tallies import bags_of
from .histograms import deciles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...hints import Any, Callable, Curve, Iterable, Key, Logs, Sequence, Summary, Term

    Run = tuple[int, float, int, int]
    Bare = list[Sequence[Sequence[float]]]

PADDING_ROWS = 8  # of the typical variance, that each class's curve pretends to have
CLIP = 8.0  # No curve falls further than this below the best, so an outlier cannot decide alone.


def count_term(counts: Logs, totals: Logs) -> list[float]:
    """How much more common a value is in each class than overall, in logs.

    The padding pulls that ratio toward 1 where the value is rare, or the class is small.

    >>> [round(x, 3) for x in count_term([10, 0], [10, 10])]  # log(21 / 11), log(1 / 11)
    [0.647, -2.398]
    """
    everywhere, whole, logs = sum(counts), sum(totals), []
    for count, total in zip(counts, totals):
        padding = (total + everywhere) / 2
        logs.append(log((count * whole + padding) / (everywhere * total + padding)) if total else 0.0)
    return logs


def word_terms(counts: Logs, shares: Logs) -> list[float]:
    """For each class, how rare a word is in the others; then for each, how far it has more than its share."""
    total, boost = sum(counts), min(len(counts) - 1, 3)  # The more other classes, the less one word shows.
    rarity = [
        boost * log((total + 2) / ((total - count) / (1 - share) + 2)) if share < 1 else 0.0
        for count, share in zip(counts, shares)
    ]
    return rarity + [4 * (count - total * share) / (total + 1) for count, share in zip(counts, shares)]


def leaving_out(counts: Logs, k: int, weight: float) -> list[float]:
    left = list(counts)
    left[k] = left[k] - weight if left[k] > weight * (1 + 1e-9) else 0
    return left


class Evidence:
    """`plain` is the same column in `MixedNB`, which checks cells and ranks features."""

    tilted: Sequence[bool] = (True,)  # for each term, whether its weight may differ by class
    weights: list[list[float]]  # by term, then class

    def __init__(self, key: Key, summaries: list[Summary], plain: Any) -> None:
        self.key, self.plain, self.bags = key, plain, bags_of(key, summaries)
        self.totals = [bag["total"] for bag in self.bags]
        self.nothing = [0.0] * len(summaries)
        self.cache: dict[Key, Logs] = {}

    def counts(self, value: Key) -> Logs:
        return [bag["counts"].get(value, 0) for bag in self.bags]

    def bare(self, values: Sequence[Any], runs: list[Run]) -> Bare:
        found: list[Logs] = []
        for k, weight, start, end in runs:
            totals, terms = leaving_out(self.totals, k, weight), {None: self.nothing}
            for value in set(values[start:end]) - {None}:
                terms[value] = count_term(leaving_out(self.counts(value), k, weight), totals)
            found += map(terms.__getitem__, values[start:end])
        return [list(zip(*found))]

    def weighted(self, value: Key) -> Logs:
        logs = self.cache.get(value)
        if logs is None:
            logs = self.cache[value] = list(
                map(mul, self.weights[0], count_term(self.counts(value), self.totals))
            )
        return logs

    def logs(self, value: Any) -> Logs:
        raise NotImplementedError

    def logs_of_each(self, values: Sequence[Any]) -> Iterable[Logs]:
        known = {value: self.logs(value) for value in set(values)}
        return map(known.__getitem__, values)

    def terms(self, value: Any, reference: int | None) -> list[Term]:
        logs = self.logs(value)
        return [(self.key, None if logs is self.nothing else logs)]

    def strengths(self, index: int) -> list[tuple[Key, float]]:
        return self.plain.strengths(index) if self.plain else []


class CategoryEvidence(Evidence):
    def logs(self, value: Any) -> Logs:
        if type(value) is str and value in self.cache:
            return self.cache[value]
        return self.nothing if self.plain.evidence(value) is self.plain.nothing else self.weighted(value)

    def parts(self) -> list[Part]:
        return [Lookup(self.key, {value: self.weighted(value) for value in self.plain.known})]


class FlagEvidence(Evidence):
    def bare(self, values: Sequence[Any], runs: list[Run]) -> Bare:
        return super().bare([None if x is None else x > 0 for x in as_numbers(self.key, values)], runs)

    def logs(self, value: Any) -> Logs:
        x = as_number(self.key, value)
        return self.nothing if x is None or not any(self.totals) else self.weighted(x > 0)

    def parts(self) -> list[Part]:
        return (
            [Bins(self.key, [0.0], [self.weighted(False), self.weighted(True)])] if any(self.totals) else []
        )


class NumberEvidence(Evidence):
    """Two terms: the counts in the column's deciles, and a bell curve. One value alone gives no edge."""

    tilted = (True, False)

    def __init__(self, key: Key, summaries: list[Summary], plain: Any) -> None:
        self.key, self.plain, self.nothing, self.cache = key, None, [0.0] * len(summaries), {}
        classes = [summary.get(key, (None, (0, {}))) for summary in summaries]
        self.edges, self.bins = deciles([histogram for _, histogram in classes])
        self.totals = list(map(sum, zip(*self.bins)))
        weight, self.mean, squares, _ = overall([moments for moments, _ in classes])
        self.moments = [(moments or (0.0, self.mean, 0.0))[:3] for moments, _ in classes]
        # The typical variance is that within classes, with one more row of the whole column's.
        variance, within = squares / (weight or 1), fsum([own for _, _, own in self.moments])
        spare_rows = fsum([max(own - 1, 0) for own, _, _ in self.moments])  # One row alone shows no spread.
        self.padding = max(PADDING_ROWS * (within + variance) / (spare_rows + 1), PRECISE * (weight + 1))
        self.shapes = [self.shape(*moments) for moments in self.moments]
        reach = 1e6 * sqrt(variance + self.padding)  # Further out, nothing changes but that squares overflow.
        self.lowest, self.highest = self.mean - reach, self.mean + reach

    def shape(self, weight: float, mean: float, squares: float) -> Curve:
        """The mean, and the scale and peak for which the log density is peak − ((x − mean) · scale)²."""
        scale = sqrt((weight + PADDING_ROWS) / 2) / sqrt(squares + self.padding)
        return mean, scale, log(scale)

    @property
    def curves(self) -> list[Curve]:
        return [(mean, 0.5 / scale / scale, sqrt(0.5) / scale) for mean, scale, _ in self.shapes if self.bins]

    def counts(self, value: int) -> Logs:
        return self.bins[value]

    def number(self, value: Any) -> float | None:
        x = as_number(self.key, value)
        return None if x is None or not self.edges else min(max(x, self.lowest), self.highest)

    def logs(self, value: Any) -> Logs:
        is_usual = (type(value) is float or type(value) is int) and self.lowest <= value <= self.highest
        x = value if is_usual and self.edges else self.number(value)
        if x is None:
            return self.nothing
        heights = [peak - (x - mean) * scale * (x - mean) * scale for mean, scale, peak in self.shapes]
        top, weight, counted = max(heights), self.weights[1][0], self.weighted(bisect_left(self.edges, x))
        return [term + weight * (h - top if h - top > -CLIP else -CLIP) for term, h in zip(counted, heights)]

    def logs_of_each(self, values: Sequence[Any]) -> Iterable[Logs]:
        if len(set(values)) < len(values) / 3:
            return super().logs_of_each(values)
        counted, curved = self.bare(values, [(-1, 0, 0, len(values))])  # One run, with nothing left out.
        by_class = zip(self.weights[0], counted, self.weights[1], curved)
        return zip(*[[u * a + v * b for a, b in zip(first, second)] for u, first, v, second in by_class])

    def bare(self, values: Sequence[Any], runs: list[Run]) -> Bare:
        edges, numbers, gaps = self.edges, list(values), []
        if not (
            edges
            and isfinite(plain_sum(values))
            and self.lowest <= min(values) <= max(values) <= self.highest
        ):
            numbers = list(map(self.number, values))
            gaps = [i for i, x in enumerate(numbers) if x is None]
            numbers = [self.mean if x is None else x for x in numbers]
        bins: list[int | None] = [bisect_left(edges, x) for x in numbers]
        heights: list[list[float]] = [[] for _ in self.shapes]
        for own, weight, start, end in runs:
            run = numbers[start:end]
            for k, shape in enumerate(self.shapes):
                heights[k] += self.left_out(k, weight, run) if k == own else heights_under(shape, run)
        tops = list(map(max, *heights))
        clipped = [[h - top if h - top > -CLIP else -CLIP for h, top in zip(each, tops)] for each in heights]
        for i in gaps:
            bins[i] = None
            for each in clipped:
                each[i] = 0.0
        return super().bare(bins, runs) + [clipped]

    def left_out(self, k: int, weight: float, numbers: list[float]) -> list[float]:
        """Each number's height under class k's curve, as that would be without it."""
        total, mean, squares = self.moments[k]
        rest = total - weight
        if rest <= 1e-9 * total:
            return heights_under(self.shape(0.0, self.mean, 0.0), numbers)
        # Without x, the mean is further from it by total / rest, and the squares lose x's part.
        stretch, padding, half = total / rest, self.padding, (rest + PADDING_ROWS) / 2
        own, whole = weight / stretch, squares + padding
        distances = [(x - mean) * stretch * (x - mean) * stretch for x in numbers]
        spreads = [(whole - own * d if own * d < squares else padding) / half for d in distances]
        return [-0.5 * log(spread) - d / spread for d, spread in zip(distances, spreads)]

    def parts(self) -> list[Part]:
        if not self.edges:
            return []
        means, _, deviations = zip(*self.curves)
        return [
            Bins(self.key, list(self.edges), list(map(self.weighted, range(len(self.bins))))),
            Curves(self.key, list(means), list(deviations), self.weights[1][0], CLIP),
        ]


def heights_under(shape: Curve, numbers: list[float]) -> list[float]:
    mean, scale, peak = shape
    return [peak - (x - mean) * scale * (x - mean) * scale for x in numbers]


class WordEvidence(Evidence):
    """Two terms, each summed over a message's distinct known words, over the root of their number."""

    tilted = (True, True)

    def __init__(self, key: Key, summaries: list[Summary], plain: Any) -> None:
        super().__init__(key, summaries, plain)
        self.shares = [total / (sum(self.totals) or 1) for total in self.totals]

    def bare(self, values: Sequence[Any], runs: list[Run]) -> Bare:
        found, classes = [], len(self.totals)
        for k, weight, start, end in runs:
            messages = [self.plain.words(value) for value in values[start:end]]
            words = list({word for message in messages for word in message})
            counts = list(zip(*[[bag["counts"].get(word, 0) for word in words] for bag in self.bags]))
            left = {each: leaving_out(each, k, weight) for each in set(counts)}  # Most words count alike.
            terms = {each: word_terms(rest, self.shares) for each, rest in left.items() if any(rest)}
            by_word = dict(zip(words, map(terms.get, counts)))
            found += [damped(message, by_word.get) or self.nothing * 2 for message in messages]
        by_class = list(zip(*found))
        return [by_class[:classes], by_class[classes:]]

    def weighted(self, value: Key) -> Logs:
        logs = self.cache.get(value)
        if logs is None and value in self.plain.known:
            terms = list(
                map(mul, self.weights[0] + self.weights[1], word_terms(self.counts(value), self.shares))
            )
            logs = self.cache[value] = list(map(add, terms, terms[len(self.shares) :]))
        return logs or ()

    def logs(self, value: Any) -> Logs:
        return damped(self.plain.words(value), self.weighted) or self.nothing

    def terms(self, value: Any, reference: int | None) -> list[Term]:
        words = {word: self.weighted(word) for word in self.plain.words(value)}
        root = sqrt(sum(map(bool, words.values())))
        terms: list[Term] = [
            ((self.key, word), [x / root for x in logs] or None) for word, logs in words.items()
        ]
        return terms or [(self.key, None)]

    def parts(self) -> list[Part]:
        logs = {word: self.weighted(word) for word in self.plain.known}
        return [
            Words(self.key, self.plain.tokenizer, logs, self.plain.counts_by_key(), once=True, damped=True)
        ]


def damped(words: list[str], logs_of: Callable[[str], Logs | None]) -> list[float]:
    known = list(filter(None, map(logs_of, {word: 0 for word in words})))
    root = sqrt(len(known))
    return [total / root for total in map(sum, zip(*known))]


EVIDENCE = {
    "gaussian": NumberEvidence,
    "categorical": CategoryEvidence,
    "bernoulli": FlagEvidence,
    "text": WordEvidence,
}
