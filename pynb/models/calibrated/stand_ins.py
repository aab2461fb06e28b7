"""Made-up rows of the other classes, for a call whose rows all have one class.

The regression cannot learn from one class alone, yet rows that are sorted by class come that way.
The other classes' rows are gone. But Naive Bayes is a *generative* model, so its counts can make up
rows like them. Each real row is set against one such *stand-in*, whose class is drawn by the
priors, and whose cells are drawn from that class's counts.

The stand-ins show which columns tell the classes apart. They cannot show which columns repeat each
other, because each cell is drawn by itself. The real rows show that.
"""

from __future__ import annotations

from bisect import bisect_left
from itertools import accumulate
from random import Random

from ...column import AnyColumn
from ...hints import Counts, Key, Label
from ...inputs.lists import ordered
from .calibration_set import CalibrationSet, Example
from .columns import DistinctWords, Numbers
from .histogram import LEAST_WEIGHT
from .model_terms import ModelTerms
from .sample import SampledRow


class Urn:
    """Values to draw from. They lie in order along a line, and each is as long as its count.

    >>> urn = Urn({"rain": 1, "sun": 3})
    >>> urn.total, urn.at(0.5), urn.at(1.5)
    (4, 'rain', 'sun')
    """

    def __init__(self, counts: Counts) -> None:
        self.values = ordered([value for value, count in counts.items() if count])
        self.ends = list(accumulate([counts[value] for value in self.values]))
        self.total = self.ends[-1]

    def at(self, position: float) -> Key:
        return self.values[bisect_left(self.ends, min(position, self.total))]

    def draw(self, random: Random) -> Key:
        return self.at(random.uniform(0, self.total))


Urns = dict[tuple[AnyColumn, Label], Urn]  # the categories or words of a column in a class


class StandIns:
    """Draws rows from the counts behind some terms. The same seed gives the same rows.

    urns: those that earlier calls made, of counts that have not changed since. It adds to them.
    """

    def __init__(self, terms: ModelTerms, urns: Urns, seed: int) -> None:
        self.terms = terms
        self.urns = urns
        self.random = Random(seed)

    def set_against(self, real: list[Example], established: Counts, room: int) -> CalibrationSet:
        """The real examples, which have one class, and stand-ins of the other established ones."""
        label = real[0].row.label
        rivals = {other: weight for other, weight in established.items() if other != label}
        urn = Urn(rivals)
        # A stand-in weighs as much as its real row, or less if the other classes are smaller.
        ratio = min(urn.total / established[label], 1)
        shares = dict.fromkeys(self.terms.classes, 0.0)
        shares[label] = 1 / (1 + ratio)
        for rival, weight in rivals.items():
            shares[rival] = (1 - shares[label]) * weight / urn.total

        stand_ins = [self.stand_in(each, urn.draw(self.random), ratio) for each in real]
        # Stand-ins are easier to classify than real rows, and the offsets would favour the real.
        return CalibrationSet(real + stand_ins, shares, room, fits_offsets=False)

    def stand_in(self, real: Example, label: Label, ratio: float) -> Example:
        """Its cells come from the counts, so it is left out of them as a learned row is."""
        cells = {column.key: self.cell(column, label) for column in self.terms.columns}
        row = SampledRow(label, real.row.draw, cells)
        row.weight = ratio * real.row.weight
        return Example(row, 1, ratio * real.weight, ratio * real.observations)

    def cell(self, column: AnyColumn, label: Label) -> object:
        """A value, or None as often as the class has had a gap."""
        rows = self.terms.class_weights[label]
        gaps = self.terms.gaps.get(column.key, {}).get(label, 0)
        if label not in column.statistics or self.random.uniform(0, rows) <= gaps:
            return None
        if isinstance(column, Numbers):
            return self.number(column, label)
        if (column, label) not in self.urns:
            self.urns[column, label] = Urn(column.statistics[label].counts)
        urn = self.urns[column, label]
        if column.kind != "text":
            return urn.draw(self.random)
        mean_length = round(urn.total / (rows - gaps))
        return DistinctWords(dict.fromkeys([urn.draw(self.random) for _ in range(mean_length)]))

    def number(self, column: Numbers, label: Label) -> float:
        """A point of the histogram stands for a few numbers, which lay anywhere around it.

        Numbers that were exactly at the points would make a small class's bins look sharper than
        they are. So the number lies between two values that are a few rows either side of a draw.
        """
        histogram = column.histogram
        urn = Urn(dict(zip(histogram.points, histogram.counts[label])))
        position = self.random.uniform(0, urn.total)
        return self.random.uniform(urn.at(position - LEAST_WEIGHT), urn.at(position + LEAST_WEIGHT))
