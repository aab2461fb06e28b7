"""Made-up rows of the other classes, for a call whose rows all have one class.

The regression cannot learn from one class alone, yet rows that are sorted by class come that way.
The other classes' rows are gone. But Naive Bayes is a *generative* model, so its counts can make up
rows like them. Each real row is set against one such *stand-in*, whose class is drawn by the
priors, and whose cells are drawn from that class's counts.

If each cell were drawn by itself, columns that repeat each other would seem to be independent, and
would get too much weight. So a stand-in's cells are tied together:

- A number has the same rank in the stand-in's class as the real row's number has in its own.
- One random number, the row's `luck`, draws all its categories and breaks all ties of rank.
"""

from __future__ import annotations

from bisect import bisect_left
from itertools import accumulate

from ...column import AnyColumn
from ...hints import Cell, Counts, Key, Label
from ...inputs.lists import ordered
from .calibration_set import CalibrationSet, Example
from .columns import DistinctWords, Numbers
from .histogram import LEAST_WEIGHT
from .model_terms import ModelTerms
from .sample import SampledRow


class Urn:
    """Values to draw from. They lie in order from 0 to 1, and each is as long as its share.

    >>> urn = Urn({"rain": 1, "sun": 3})
    >>> urn.at(0.2), urn.at(0.3), urn.rank_of("sun", luck=0.5)
    ('rain', 'sun', 0.625)
    """

    def __init__(self, counts: Counts) -> None:
        self.values = ordered([value for value, count in counts.items() if count])
        self.ends = list(accumulate([counts[value] for value in self.values]))
        self.total = self.ends[-1]

    def at(self, rank: float) -> Key:
        return self.values[bisect_left(self.ends, min(rank, 1) * self.total)]

    def rank_of(self, value: Key, luck: float) -> float:
        """Where the value lies. `luck` says how far along its own length, from 0 to 1."""
        index = bisect_left(self.values, value, hi=len(self.values) - 1)
        start = self.ends[index - 1] if index else 0
        return (start + luck * (self.ends[index] - start)) / self.total


Urns = dict[tuple[AnyColumn, Label], Urn]  # the values of a column in a class


class StandIns:
    """Draws rows from the counts behind some terms. The same seed gives the same rows.

    urns: those that earlier calls made, of counts that have not changed since. It adds to them.
    """

    def __init__(self, terms: ModelTerms, urns: Urns, seed: int) -> None:
        from random import Random  # Most models never need it, and it would slow their start.

        self.terms = terms
        self.urns = urns
        self.random = Random(seed)

    def set_against(self, real: list[Example], class_weights: Counts, room: int) -> CalibrationSet:
        """The real examples, which have one of these classes, and stand-ins of the others."""
        label = real[0].row.label
        rivals = {other: weight for other, weight in class_weights.items() if other != label}
        urn = Urn(rivals)
        # A stand-in weighs as much as its real row, or less if the other classes are smaller.
        ratio = min(urn.total / class_weights[label], 1)
        shares = dict.fromkeys(self.terms.classes, 0.0)
        shares[label] = 1 / (1 + ratio)
        for rival, weight in rivals.items():
            shares[rival] = ratio / (1 + ratio) * weight / urn.total

        stand_ins = [self.stand_in(each, urn.at(self.random.random()), ratio) for each in real]
        # Stand-ins are easier to classify than real rows, so offsets would favour the real class.
        return CalibrationSet(real + stand_ins, shares, room, fits_offsets=False)

    def stand_in(self, real: Example, label: Label, ratio: float) -> Example:
        """Its cells come from the counts, so it is left out of them as a learned row is."""
        luck = self.random.random()
        cells = {each.key: self.cell(each, label, real.row, luck) for each in self.terms.columns}
        row = SampledRow(label, real.row.draw, cells)
        row.weight = ratio * real.row.weight
        return Example(row, 1, ratio * real.weight, ratio * real.observations)

    def cell(self, column: AnyColumn, label: Label, real: SampledRow, luck: float) -> Cell:
        """A value of the class, or None as often as the class has had a gap."""
        rows = self.terms.class_weights[label]
        gaps = self.terms.gaps.get(column.key, {}).get(label, 0)
        if label not in column.statistics or self.random.uniform(0, rows) <= gaps:
            return None
        urn = self.urn(column, label)
        if isinstance(column, Numbers):
            return self.number(urn, self.rank_of_number(column, real, luck))
        if column.kind == "text":
            return self.message(urn, length=round(urn.total / (rows - gaps)))
        return urn.at(luck)

    def rank_of_number(self, column: Numbers, real: SampledRow, luck: float) -> float:
        x: Cell = real.cells.get(column.key)
        if x is None:
            return luck
        histogram = column.histogram
        point = histogram.points[histogram.nearest(x)]
        return self.urn(column, real.label).rank_of(point, luck)

    def number(self, points: Urn, rank: float) -> float:
        """A point of the histogram stands for a few numbers, which lay anywhere around it.

        Numbers that were exactly at the points would make a small class's bins look sharper than
        they are. So this one lies anywhere within a few rows of its rank.
        """
        reach = LEAST_WEIGHT / points.total
        return self.random.uniform(points.at(rank - reach), points.at(rank + reach))

    def message(self, words: Urn, length: int) -> DistinctWords:
        drawn = [words.at(self.random.random()) for _ in range(length)]
        return DistinctWords(dict.fromkeys(drawn))

    def urn(self, column: AnyColumn, label: Label) -> Urn:
        if (column, label) not in self.urns:
            if isinstance(column, Numbers):
                counts = dict(zip(column.histogram.points, column.histogram.counts[label]))
            else:
                counts = column.statistics[label].counts
            self.urns[column, label] = Urn(counts)
        return self.urns[column, label]


def still_good(urns: Urns, changed: Counts) -> Urns:
    """The urns that outlast a change to these classes. A histogram changes for all at once."""
    return {
        (column, label): urn
        for (column, label), urn in urns.items()
        if label not in changed and not isinstance(column, Numbers)
    }
