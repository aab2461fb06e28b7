"""A bounded sample of the rows of one call, from which the weights are fitted. It ends with the call.

Each class keeps the rows with the lowest *lots*. A row's lot looks random, but comes from its cells, in no
unit. So all its copies draw the same lot, and are in the sample or out of it together. A lot is divided by
the row's weight, so that no row that is a large part of the table is missed.
"""

from __future__ import annotations

from binascii import crc32
from itertools import repeat
from math import inf, isfinite, log, pi
from operator import add

from ...cells import as_numbers, flattened, plain_sum, tally
from ...copies import copy_groups, gist
from ...hints import Any, ByRow, Counts, Iterable, Key, Label, Sequence, Weights
from ...rows import by_class

Observed = tuple[
    Label, list[Any], float, float
]  # label, cells, weight, and one observation's weight

FEWEST_ROWS, MOST_ROWS, CLASS_ROWS = 1000, 2400, 20
USUAL_WORK, MOST_WORK = 400_000, 2_000_000  # rows × terms × classes


def checksum(value: Any) -> float | None:
    """A number for a category or a message, which is the same in every process."""
    text = " ".join(sorted(gist(value))) if type(value) is list else repr(value)
    return None if value is None or not text else crc32(text.encode("utf-8", "replace"))


def values_of(column: Any, cells: Sequence[Any]) -> Sequence[Any]:
    """Checked cells as their terms take them: words, or else plain values, with None for a gap."""
    if column.kind == "text":
        return [column.source.read(cell)[0] for cell in cells]
    if column.kind == "categorical":
        return cells if set(map(type, cells)) == {str} else list(map(column.category, cells))
    numbers = cells if isfinite(plain_sum(cells)) else as_numbers(column.key, cells)
    return numbers if column.kind == "gaussian" else [None if x is None else x > 0 for x in numbers]


class Sample:
    def __init__(self) -> None:
        self.rows: dict[
            Label, dict[float, Any]
        ] = {}  # by class and lot: the cells by key, and their weight
        self.bars: Counts = {}  # A class keeps the rows whose lot, over their weight, is below its bar.
        self.wholes: Counts = {}  # each class's weight, sampled or not
        self.rulers: dict[Key, tuple[float, float, float]] = {}
        self.limit = 1

    def lots(self, column: Any, values: Sequence[Any]) -> Iterable[float]:
        """What each cell adds to its row's lot, by the spread of its column's first values."""
        names = list(set(values)) if column.kind in ("categorical", "bernoulli") else []
        numbers: Any = values if column.kind == "gaussian" else list(map(checksum, names or values))
        distinct = () if column.key in self.rulers else sorted(set(numbers) - {None})
        if distinct:
            low, high = distinct[len(distinct) // 4], distinct[len(distinct) * 3 // 4]
            span = high - low or abs(low) or 1
            self.rulers[column.key] = (
                low - span / pi,
                span,
                1000 * log(len(self.rulers) + pi),
            )  # out of tune
        origin, span, stretch = self.rulers.get(column.key, (0, 1, 1))
        lots = [0.0 if x is None else (x - origin) / span * stretch % 1.0 for x in numbers]
        return map(dict(zip(names, lots)).__getitem__, values) if names else lots

    def add(self, columns: Any, labels: Sequence[Label], weights: Weights, width: int) -> None:
        """A block, as the values of each `Column`. `width` is the model's terms times its classes."""
        for label, weight in tally(labels, weights).items():
            self.wholes[label] = self.wholes.get(label, 0) + weight
            self.rows[label], self.bars[label] = self.rows.get(label, {}), self.bars.get(label, inf)
        lots = [0.0] * len(labels)
        for column in sorted(
            columns, key=lambda column: (column.kind != "text", column.kind == "gaussian")
        ):
            lots = list(map(add, lots, self.lots(column, columns[column])))
            # Once the rows are told apart, more columns could only part copies, by their references.
            if len(set(lots)) >= max(len(lots) * (0.99 if column.kind == "text" else 1), 500):
                break
        cells = [(column.key, values) for column, values in columns.items()]
        for index, label, total, weight in zip(
            range(len(labels)), labels, lots, weights or repeat(1.0)
        ):
            lot = total % 1.0
            if lot < self.bars[label] * weight or (weights and lot in self.rows[label]):
                row, before = self.rows[label].get(lot) or (
                    {key: own[index] for key, own in cells},
                    0,
                )
                self.rows[label][lot] = row, before + weight
        # Small classes keep every row, and the others share the room that is left. Trimming can wait.
        wanted = max(USUAL_WORK // width, FEWEST_ROWS, CLASS_ROWS * len(self.rows))
        self.limit = min(wanted, MOST_ROWS, MOST_WORK // width + 1)
        ranks = sorted(flattened([range(len(rows)) for rows in self.rows.values()]))
        for label, rows in self.rows.items() if len(ranks) > 1.25 * self.limit else ():
            for bar, lot in sorted([(lot / rows[lot][1], lot) for lot in rows])[
                max(ranks[self.limit], 1) :
            ]:
                self.bars[label] = min(bar, self.bars[label])
                del rows[lot]

    def observations(self, columns: list[Any]) -> list[Observed]:
        """The distinct rows. All the copies of a row are one observation, with all their weight."""
        gaps: Any = [(column.key, [] if column.kind == "text" else None) for column in columns]
        kept = [
            (label, row, weight)
            for label, rows in self.rows.items()
            for row, weight in rows.values()
        ]
        found = [
            (label, [row.get(key, gap) for key, gap in gaps], n, min(n, 1))
            for label, row, n in kept
        ]
        labels, cells, weights, _ = zip(*found) if found else [()] * 4
        by_row = dict(enumerate(found))
        for group in copy_groups(zip(*cells), labels, weights):
            weight = sum([by_row.pop(index)[2] for index in group])
            by_row[group[0]] = labels[group[0]], cells[group[0]], weight, weight
        return [by_row[index] for index in sorted(by_row)]


def with_earlier_copies(rows: list[Observed], columns: list[Any]) -> list[Observed]:
    """The rows of earlier calls are gone, but a message that comes again shows in the counts: its two
    rarest words have come equally often. That can be chance, so it must hold for much of a batch."""
    for j, column in enumerate(columns):
        if column.kind == "text" and len(rows) >= 20:
            bags = [bag["counts"] for bag in column.statistics.values()]
            rarest = [
                sorted([sum([bag.get(w, 0) for bag in bags]) for w in gist(row[1][j])])
                for row in rows
            ]
            again = {
                i: n[0] for i, n in enumerate(rarest) if n[1:] and rows[i][3] < n[0] == n[1] < 9
            }
            if len(again) > len(rows) / 4:
                rows = [row[:3] + (again.get(i, row[3]),) for i, row in enumerate(rows)]
    return rows


def number_of(observations: Iterable[Observed]) -> float:
    """A row lighter than 1 is that much of an observation."""
    return sum([weight / max(single, 1) for _, _, weight, single in observations])


class Lesson:
    """A sample as bare terms. If the model has `learned` its rows, each observation is left out of its own.

    The rows have the classes `truths`, count `counts` times, and stand for `size` observations.
    """

    def __init__(
        self, training: Any, sample: Sample, observations: list[Observed], learned: bool
    ) -> None:
        self.classes, self.priors, self.names = (
            training.classes,
            training.priors(),
            training.all_names(),
        )
        self.trust, self.first_weight = training.trust(), training.first_weight()
        stride = 1 + len(observations) // (2 * sample.limit)  # There may be more classes than room.
        positions, some = {label: k for k, label in enumerate(self.classes)}, observations[::stride]
        by_run = by_class(
            [(positions[label], single * learned) for label, _, _, single in some], some
        )
        runs = sorted(by_run)
        rows = flattened(map(by_run.__getitem__, runs))

        # A light row stands for others that drew higher lots.
        counts = [max(weight, 1 / (sample.bars[label] or inf)) for label, _, weight, _ in rows]
        sampled = tally([row[0] for row in rows], counts)
        counts = [
            count * sample.wholes[row[0]] / sampled[row[0]] for count, row in zip(counts, rows)
        ]
        unit = number_of(rows) / sum(counts)
        self.truths, self.counts = (
            [positions[row[0]] for row in rows],
            [unit * count for count in counts],
        )
        self.size = number_of(rows) * sum(counts) / sum([row[2] for row in rows])

        self.terms: list[ByRow] = []
        self.tilted = [stride == 1]  # for the intercept, and then for each term
        columns = zip(*[zip(*[row[1] for row in by_run[run]]) for run in runs])
        for terms, cells in zip(map(training.terms, training.counted()), columns):
            self.terms += terms.bare([run + (own,) for run, own in zip(runs, cells)])
            self.tilted += [each and stride == 1 and len(positions) > 2 for each in terms.tilted]
