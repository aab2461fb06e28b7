"""What each column holds, counted over all its cells, whatever their order, in constant memory."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse, islice
from typing import NamedTuple
from zlib import crc32

from .cells import USUAL_GAPS, without_missing
from .dates import is_date, is_day_without_year
from .numbers import (
    DOUBTFUL,
    PLAIN_NUMBER,
    has_currency_sign,
    marks_in,
    quantity,
    without_currency_sign,
)
from .rows import Record
from .table import Table

MOST_VALUES = 3_000  # that a survey keeps; they tell the number of values within a few percent
HASHES = 2**32  # the number of values that `crc32` can give
SHARE_KEPT = 0.75  # of the sample, each time that it grows too large
SHARE_OF_DECIMALS = 0.75  # of a full sample, which shows that a column is measured
SHARE_DISTINCT = 0.9  # of the cells, above which a column's values seldom repeat
VALUES_TRIED = 50  # They show as well as all would what most values are.
LAST_ROWS = 3  # A row of totals may be followed by averages and the like.
_DECIMAL_NUMBER = re.compile(r"^-?\d+[.,]\d+$", re.MULTILINE)


class Survey:
    """Counts a column's values. Of too many, it keeps those with the lowest hashes: a fair sample.

    counts: how often each value in the sample came.
    marks: the decimal marks in all the cells, as a single one may be all that tells.
    """

    def __init__(self, cells: Sequence[str] = ()) -> None:
        self.counts: Counter[str] = Counter()
        self.marks: set[str] = set()
        self.n_cells = 0
        self._hash_limit = HASHES
        self._is_settled = False
        self.add(cells)

    @property
    def share_sampled(self) -> float:
        return self._hash_limit / HASHES

    def add(self, cells: Sequence[str]) -> None:
        self.n_cells += len(cells)
        if self._is_settled:
            return
        if self.share_sampled == 1:
            n_before = len(self.counts)
            self.counts.update(cells)
            self.marks |= marks_in(islice(self.counts, n_before, None))
        else:
            self.counts.update(self._sampled(cells))
            self.marks |= marks_in(cells)
        while len(self.counts) > MOST_VALUES:
            self._is_settled = self._is_measured()
            self._hash_limit = int(self._hash_limit * SHARE_KEPT)
            self.counts = Counter({cell: self.counts[cell] for cell in self._sampled(self.counts)})

    def _is_measured(self) -> bool:
        """Thousands of different decimals settle a column's kind, so the rest is not looked at."""
        n_decimals = len(_DECIMAL_NUMBER.findall("\n".join(self.counts)))
        shows_its_mark = bool(self.marks - {DOUBTFUL})
        return shows_its_mark and n_decimals > SHARE_OF_DECIMALS * MOST_VALUES

    def _sampled(self, cells: Iterable[str]) -> list[str]:
        """Gaps are always kept, so that their number is exact."""
        limit = self._hash_limit
        return [cell for cell in cells if crc32(cell.encode()) < limit or cell in USUAL_GAPS]


class Profile:
    """What a survey has found.

    counts: how often each value came that is not missing. It is a sample unless `is_whole`.
    size: the number of cells that are not missing.
    n_values: the number of different values among them.
    """

    def __init__(self, survey: Survey, missing: frozenset[str]) -> None:
        self.survey = survey
        self.missing = missing
        self.is_whole = survey.share_sampled == 1
        self.counts = without_missing(survey.counts, missing)
        n_missing = sum(survey.counts.values()) - sum(self.counts.values())
        self.size = survey.n_cells - n_missing
        self.n_values = min(int(len(self.counts) / survey.share_sampled), self.size)
        self.seldom_repeats = self.n_values > SHARE_DISTINCT * self.size

    def is_mostly(self, is_so: Callable[[str], object]) -> bool:
        """Whether most of the different values pass a test."""
        return sum(1 for value in self._some_values if is_so(value)) > len(self._some_values) / 2

    @cached_property
    def has_dates(self) -> bool:
        """The other values may be words such as "Pending"."""
        return self.is_mostly(is_date) or self.is_mostly(is_day_without_year)

    @cached_property
    def has_only_bare_numbers(self) -> bool:
        return len(self.units) == len(self.counts) > 0 and not any(self.units.values())

    @cached_property
    def _some_values(self) -> list[str]:
        values = sorted(self.counts)
        return values[:: 1 + len(values) // VALUES_TRIED]

    @cached_property
    def units(self) -> dict[str, str]:
        """The unit of each value that has a number in it. A bare number's is ""."""
        units = dict.fromkeys(self.counts, "")
        for cell in filterfalse(PLAIN_NUMBER.fullmatch, self.counts):
            if found := quantity(cell):
                units[cell] = found.unit
            else:
                del units[cell]
        return units

    @cached_property
    def unit(self) -> str:
        """The unit of most values. Any 0 may be bare, and a currency sign may be left off.

        >>> profile_of(["0", "5 kg"]).unit, profile_of(["$5", "6", "7"]).unit
        ('kg', '$')
        """
        votes = Counter(unit for cell, unit in self.units.items() if cell != "0")
        for unit in list(votes):
            if has_currency_sign(unit) and not without_currency_sign(unit):
                votes[unit] += votes[""]
        return max(sorted(votes), key=votes.__getitem__, default="")

    @cached_property
    def numbers(self) -> list[float]:
        marks = ",." if "," in self.survey.marks else ".,"
        return [found.value for cell in self.counts if (found := quantity(cell, marks))]

    @cached_property
    def has_fractions(self) -> bool:
        return not all(number.is_integer() for number in self.numbers)


def profile_of(cells: Sequence[str], missing: frozenset[str] = frozenset()) -> Profile:
    return Profile(Survey(cells), missing)


class Findings(NamedTuple):
    """What one pass over a table has found."""

    profiles: dict[int, Profile]  # By position.
    ends: list[Record]  # The first row of data and the last few.


def survey_table(table: Table, known: Mapping[int, Sequence[str]]) -> Findings:
    """Survey the columns at some positions, each with any cells that are `known` to be in it."""
    surveys = {position: Survey(cells) for position, cells in known.items()}
    ends: list[Record] = []
    for block in table.blocks("surveyed"):
        for position, survey in surveys.items():
            survey.add(block.columns[position])
        last_indices = range(len(block.lines))[-LAST_ROWS:]
        ends += map(block.row, sorted({0, *last_indices}))
        del ends[1:-LAST_ROWS]
    missing = table.options.missing
    profiles = {position: Profile(survey, missing) for position, survey in surveys.items()}
    return Findings(profiles, ends)


def count_exactly(table: Table, profiles: Mapping[int, Profile]) -> dict[int, Counter[str]]:
    """All the values of these columns. The table is read again if a survey kept only a sample."""
    counts = {position: profile.counts for position, profile in profiles.items()}
    recounts = {position: Counter[str]() for position in counts if not profiles[position].is_whole}
    if recounts:
        for block in table.blocks("surveyed"):
            for position, recount in recounts.items():
                recount.update(block.columns[position])
    for position, recount in recounts.items():
        counts[position] = without_missing(recount, table.options.missing)
    return counts
