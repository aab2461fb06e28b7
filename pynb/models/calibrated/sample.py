"""A bounded sample of the rows of one call, to which the weights are fitted. It ends with the call.

This is priority sampling (Duffield, Lund and Thorup, 2007), class by class. Each row draws a number
u from 0 to 1, and a class keeps the rows with the lowest u / weight. So a heavy row is not missed,
and a light row that is kept stands for others that were not.

A row's u looks random, but it is a hash of its cells. So the sample is the same in every run, and
the exact repeats of a row are in it or out of it together.
"""

from __future__ import annotations

from binascii import crc32
from math import fsum, inf, log, pi

from ...hints import Cells, Collection, Counts, Key, Label, Mapping, Sequence, Vector, Weights
from ...inputs.lists import flattened
from ...learning.counting import tally

# The regression's work is about rows × terms × classes. A sample has as many rows as the usual work
# allows, within the next three bounds, but never so many that it exceeds the most work.
USUAL_WORK = 400_000
FEWEST_ROWS = 1000
ROWS_PER_CLASS = 20
MOST_ROWS = 2400
MOST_WORK = 2_000_000
OVERHEAD = 10  # the work for a row and a class besides the terms, counted in terms
SLACK = 1.25  # A sample is trimmed once it has this many times its limit.

TURNS = 1000  # About so many times, a number's hash runs from 0 to 1 over the middle of its column.
CRC_RANGE = 2**32


class SampledRow:
    """One distinct row, with the weight of all its repeats in the call."""

    def __init__(self, label: Label, draw: float, cells: Mapping[Key, object]) -> None:
        self.label = label
        self.draw = draw  # its u, which rows share only if they have the same cells
        self.cells = cells
        self.weight = 0.0

    def priority(self) -> float:
        """The rows with the lowest are kept."""
        return self.draw / self.weight


def turns_for(salt: int) -> float:
    """An irrational factor for each column, so that the columns' hashes do not fall in step."""
    return TURNS * log(salt + pi)


class NumberHash:
    """Spreads a column's numbers from 0 to 1. It goes by their quartiles, so no unit changes it."""

    def __init__(self, first_numbers: Collection[float], salt: int) -> None:
        ranked = sorted(first_numbers)
        low = ranked[len(ranked) // 4]
        high = ranked[len(ranked) * 3 // 4]
        self.span = high - low or abs(low) or 1
        self.origin = low - self.span / pi  # Dividing by π keeps it from being a round number.
        self.turns = turns_for(salt)

    def of(self, numbers: Sequence[float | None]) -> list[float]:
        origin, span, turns = self.origin, self.span, self.turns
        return [0.0 if x is None else (x - origin) / span * turns % 1.0 for x in numbers]


def name_hashes(cells: Cells, salt: int) -> list[float]:
    """A number from 0 to 1 for each category or message. Python's own `hash` differs by process."""
    turns = turns_for(salt)
    hashes = {None: 0.0}
    for cell in set(cells) - {None}:
        hashes[cell] = crc32(ascii(cell).encode()) / CRC_RANGE * turns % 1.0
    return list(map(hashes.__getitem__, cells))


class Sample:
    """Some distinct rows of each class. It takes the rows of a call block by block."""

    def __init__(self) -> None:
        self.class_weights: Counts = {}  # of all rows, sampled or not
        self.row_count = 0  # likewise
        self.limit = 1  # the number of rows to aim at
        self._kept: dict[Label, dict[float, SampledRow]] = {}  # by class, and then by draw
        self._thresholds: Counts = {}  # A class takes new rows whose priority is below its own.
        self._number_hashes: dict[Key, NumberHash] = {}
        self._salts: dict[Key, int] = {}  # a number for each column of categories or messages

    def add(
        self,
        numbers: Mapping[Key, Cells],
        names: Mapping[Key, Cells],
        labels: Sequence[Label],
        weights: Weights,
    ) -> None:
        """Take some rows, as their numeric columns and their others. A gap is None."""
        self.row_count += len(labels)
        for label, weight in tally(labels, weights).items():
            self.class_weights[label] = self.class_weights.get(label, 0) + weight
            self._kept.setdefault(label, {})
            self._thresholds.setdefault(label, inf)

        draws = self._draws(numbers, names) or [0.0] * len(labels)
        columns = {**numbers, **names}
        cells_of = dict(zip(draws, zip(*columns.values())))
        for (label, draw), weight in tally(list(zip(labels, draws)), weights).items():
            kept = self._kept[label]
            if draw not in kept:
                if draw >= self._thresholds[label] * weight:
                    continue
                cells = dict(zip(columns, cells_of.get(draw, ())))
                kept[draw] = SampledRow(label, draw, cells)
            kept[draw].weight += weight

    def _draws(self, numbers: Mapping[Key, Cells], names: Mapping[Key, Cells]) -> Vector:
        """Each row's u: the fraction of the sum of its cells' hashes."""
        hashes = []
        for key, cells in numbers.items():
            if key not in self._number_hashes:
                present = set(cells)
                present.discard(None)
                if not present:
                    continue
                self._number_hashes[key] = NumberHash(present, len(self._number_hashes))
            hashes.append(self._number_hashes[key].of(cells))
        for key, cells in names.items():
            hashes.append(name_hashes(cells, self._salts.setdefault(key, len(self._salts))))
        # An exact sum does not depend on the order of the columns.
        return [total % 1.0 for total in map(fsum, zip(*hashes))]

    def trim(self, terms: int, classes: int) -> None:
        """Keep as many rows as a model of this size can afford to fit its weights to.

        Small classes keep every row, and the others share the room that is left equally.
        """
        work_per_row = (terms + OVERHEAD) * classes
        wanted = max(USUAL_WORK // work_per_row, FEWEST_ROWS, ROWS_PER_CLASS * len(self._kept))
        self.limit = min(wanted, MOST_ROWS, MOST_WORK // work_per_row + 1)
        sizes = list(map(len, self._kept.values()))
        if sum(sizes) <= SLACK * self.limit:
            return
        # Let the classes take turns to seat one row. This is the turn in which the room runs out.
        turns = sorted(flattened(map(range, sizes)))
        room = max(turns[self.limit], 1)
        for label, kept in self._kept.items():
            dropped = sorted(kept.values(), key=SampledRow.priority)[room:]
            if dropped:
                self._thresholds[label] = min(self._thresholds[label], dropped[0].priority())
            for row in dropped:
                del kept[row.draw]

    def rows(self) -> list[SampledRow]:
        return [row for kept in self._kept.values() for row in kept.values()]

    def represented_weights(self) -> dict[SampledRow, float]:
        """The weight that each row stands for. In each class they add up to `class_weights`."""
        represented = {}
        for label, kept in self._kept.items():
            least = 1 / self._thresholds[label] if self._thresholds[label] else 0
            estimates = {row: max(row.weight, least) for row in kept.values()}
            correction = self.class_weights[label] / sum(estimates.values())
            represented.update({row: weight * correction for row, weight in estimates.items()})
        return represented
