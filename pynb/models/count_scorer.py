"""The scorer of every model whose row is a bag of features, with its tuned loops."""

from __future__ import annotations

from itertools import repeat
from math import dist, isfinite
from operator import mul

from ..rows.lists import LONG, flattened, tally
from ..scorer import Scorer
from ..tables import Part, Weights
from .frequencies import Frequencies
from .packed import COARSE, FINE, LARGEST_START, MOST_TERMS, Lanes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Key, Logs, Row, Term


class CountScorer(Scorer):
    """`source.read(row)` gives a row's features, and their counts, or None if each counts once."""

    def __init__(self, frequencies: Frequencies, log_priors: Logs, source: Any) -> None:
        self.frequencies, self.source = frequencies, source
        self.log_priors = frequencies.log_priors(log_priors)
        self.start = frequencies.start(self.log_priors)

    def terms(self, row: Row, reference: int | None = None) -> list[Term]:
        return self.frequencies.terms_of(tally(*self.source.read(row)))

    def quick(self, rows: list[Row]) -> list[Logs]:
        if not self.start:
            return []
        if len(rows) >= LONG:
            found = self.totals(rows, FINE)
            table = FINE.scores(found[0], self.start) if found else self.dense_scores(rows)
            if table:
                return table
        score, read, table = self.frequencies.score, self.source.read, []
        for row in rows:
            features, counts = read(row)
            table.append(score(features, counts, self.start))
        return table

    def quick_winners(self, rows: list[Row]) -> list[int]:
        found = self.totals(rows, COARSE)
        return COARSE.winners(found[0], self.start, found[1]) if found else super().quick_winners(rows)

    def packs(self, lanes: Lanes, lookups: int, terms: int) -> dict[Key, int] | None:
        fits = self.start and terms <= MOST_TERMS and max(map(abs, self.start)) <= LARGEST_START
        return self.frequencies.packs_for(lanes, lookups) if fits else None

    def totals(self, rows: list[Row], lanes: Lanes) -> tuple[list[int], int] | None:
        """Each row's packed sum, and the most terms in one; or None where rows cannot be packed."""
        counts = flattened(map(dict.values, rows)) if set(map(type, rows)) == {dict} else ()
        if not counts or set(map(type, counts)) != {int} or min(counts) < 0:
            return None
        counted = self.source.as_counts(list(map(dict.values, rows)))
        terms = max(map(sum, counted))
        packs = self.packs(lanes, len(counts), terms)
        if not packs:
            return None
        get, zeros = packs.get, repeat(0)
        return [sum(map(mul, map(get, row, zeros), each)) for row, each in zip(rows, counted)], terms

    def dense_scores(self, rows: list[Row]) -> list[Logs] | None:
        if self.source.reader.sparse and dict not in map(type, rows):
            return dot_products(
                self.source.as_counts(rows), self.frequencies.weights(len(rows[0])), self.start
            )
        return None

    def strengths(self, index: int) -> list[tuple[Key, float]]:
        return self.frequencies.ratios(index)

    def blank_scores(self) -> Logs:
        return self.frequencies.blank_scores(self.log_priors)

    def has_evidence(self, row: Row) -> bool:
        features, _ = self.source.read(row)
        return self.frequencies.is_evidence(features)

    def parts(self) -> list[Part]:
        return [Weights(self.frequencies.by_key(), self.frequencies.absent_by_key(), self.source.binarize)]


def dot_products(rows: list[Row], weights: list[list[float]], start: Logs) -> list[Logs] | None:
    """x · w = (|x|² + |w|² − |x − w|²) / 2, and C measures lengths. None if too long to be precise."""
    origin, rows = (0.0,) * len(rows[0]), list(map(tuple, rows))
    squares = [length * length for length in map(dist, rows, repeat(origin))]
    sizes = [dist(vector, origin) ** 2 for vector in weights]
    if not (isfinite(sum(squares)) and max(squares) + max(sizes) < 2e5 and min(map(min, rows)) >= 0):
        return None
    by_class = [
        [
            first + (square + size - gap * gap) / 2
            for square, gap in zip(squares, map(dist, rows, repeat(vector)))
        ]
        for first, size, vector in zip(start, sizes, map(tuple, weights))
    ]
    return list(zip(*by_class))
