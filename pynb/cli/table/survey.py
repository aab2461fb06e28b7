"""What a column holds, judged by all its cells, whatever their order, in constant memory."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import filterfalse, islice
from zlib import crc32

from .cells import (
    NO_NUMBER,
    PLAIN_NUMBER,
    USUAL_GAPS,
    is_number,
    marks_in,
    present,
    quantity,
    sans_currency,
)
from .columns import Categories, Column, Numbers

MOST_VALUES, HASHES, FEW_VALUES = 3_000, 2**32, 20
# These match a name's words, in lower case and with spaces between them.
_ID_NAME = re.compile(
    r"\b(id|uuid|guid|identifier)\b|^(index|idx|row ?names|level 0|unnamed 0( \d)*)$"
    r"|^(user|customer|client|patient|subject|student|employee|passenger|order|product|item|sample|row)id$"
)
_SERIAL_NAME, _TIME_NAME = (
    re.compile(r"\b(no|nr|num|number)$|^row$"),
    re.compile(r"\b(age|year)s?\b"),
)
# Some scripts put no spaces between words.
_WORD = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]|(?<!\S)\W?[^\W\d_]{2}")


class Survey:
    """Counts a column's values. Of too many, it keeps those with the lowest hashes: a fair sample.

    Thousands of different plain decimals settle that a column is measured, and the rest is not looked at.
    """

    def __init__(self, cells: Sequence[str] = ()) -> None:
        self.counts: Counter[str] = Counter()
        self.n_cells, self.ceiling, self.is_measured = 0, HASHES, False
        self.marks: set[str] = set()  # From every cell, as one may be all that tells.
        self.add(cells)

    def add(self, cells: Sequence[str]) -> None:
        self.n_cells += len(cells)
        if self.is_measured:
            return
        known, is_whole = len(self.counts), self.ceiling == HASHES
        self.counts.update(cells if is_whole else self._kept(cells))
        self.marks |= marks_in(islice(self.counts, known, None) if is_whole else cells)
        while len(self.counts) > MOST_VALUES:
            n_decimals = len(re.findall(r"(?m)^-?\d+[.,]\d+$", "\n".join(self.counts)))
            self.is_measured = n_decimals > MOST_VALUES * 0.75 and bool(self.marks - {"doubtful"})
            self.ceiling = self.ceiling * 3 // 4
            self.counts = Counter({cell: self.counts[cell] for cell in self._kept(self.counts)})

    def _kept(self, cells: Iterable[str]) -> list[str]:
        return [cell for cell in cells if crc32(cell.encode()) < self.ceiling or cell in USUAL_GAPS]


class Profile:
    """A survey's findings. `counts` has the values that are not missing, and `size` is their total."""

    def __init__(self, survey: Survey, missing: frozenset[str]) -> None:
        self.survey, self.missing, self.is_whole = survey, missing, survey.ceiling == HASHES
        self.counts = counts = present(survey.counts, missing)
        self.size = survey.n_cells - sum(survey.counts.values()) + sum(counts.values())
        self.n_values = min(len(counts) * HASHES // survey.ceiling, self.size)
        self.seldom_repeats = self.n_values > 0.9 * self.size
        # A word has no unit, and a bare number has "".
        self.units = {
            c: (quantity(c) or (0, None))[1] for c in filterfalse(PLAIN_NUMBER.fullmatch, counts)
        }
        uses = Counter(self.units.get(cell, "") for cell in counts if cell != "0")
        # A currency need not be on every number, so the bare ones count for it.
        votes = {
            u: n + uses[""] * (u != sans_currency(u) == "")
            for u, n in uses.items()
            if u is not None
        }
        self.unit = max(sorted(votes), key=votes.__getitem__, default="")
        self.is_numeric = self._is_numeric()
        self.marks = survey.marks - {"doubtful"} if self.is_numeric else set()

    def _is_numeric(self) -> bool:
        """A few stray words leave a column numeric, and so do amounts with units that differ.

        The reader then reports them, where another kind would lose the numbers in silence.
        """
        marked = [cell for cell, unit in self.units.items() if unit]
        words = {cell for cell in self.units if not is_number(cell, self.unit)}
        strays = [cell for cell in words if cell.lower() not in NO_NUMBER]
        numbers = [count for cell, count in self.counts.items() if cell not in words]
        are_rare = (
            sum(self.counts[cell] for cell in strays) <= sum(numbers) / 9
            and not self.unit.isalpha()
        )
        if numbers and (are_rare or len(strays) < min(11, len(numbers) / 3)):
            is_prefixed = (
                sum(cell[0].isalpha() or cell[0] == "#" for cell in marked) > len(numbers) / 2
            )
            is_lettered = strays and re.fullmatch("[A-Z]", self.unit)
            return not (is_prefixed or is_lettered) or self._are_amounts(marked)
        n_words = sum(not re.fullmatch(r"\S{1,12}|\W .", self.units[cell] or "") for cell in strays)
        is_varied = (
            self.n_values > min(FEW_VALUES, self.size / 2) and n_words <= len(self.counts) / 10
        )
        return bool(marked) and is_varied and self._are_amounts(marked)

    def _are_amounts(self, cells: list[str]) -> bool:
        """Whether cells that have a number beside something else are like USD 12, and not S12 or 18C."""

        def many(pattern: str, share: float = 0.9) -> bool:
            return sum(bool(re.search(pattern, cell)) for cell in cells) > share * len(cells)

        units = {self.units[cell] or "" for cell in cells}
        if any(sans_currency(unit) != unit for unit in units):
            return True
        if many(
            r"\d[.,]\d", 0.25
        ):  # Diagnoses such as E11.9 have many letters, and versions few values.
            return not many(r"^[A-Za-z]\d") or (len(units) <= 3 and self.n_values > FEW_VALUES)
        if len(units) <= 3 and many(r"(?i)^(?!no\b|id )\D{1,3}\.? \W?\d|^\W?\d+(?!,)\D{2,4}$"):
            return True
        # Codes are given out in a run, or have one width. Amounts are scattered.
        is_scattered = max(self.numbers) - min(self.numbers) >= 3 * self.n_values
        is_short = (
            max(map(len, units)) <= 3 and self.seldom_repeats and len(set(map(len, cells))) > 1
        )
        return is_scattered and sum([len(units) <= 3, many(" "), is_short]) >= 2

    @cached_property
    def numbers(self) -> list[float]:
        mark = ",." if "," in self.survey.marks else ".,"
        return [found[0] for cell in self.counts if (found := quantity(cell, mark))]

    def witness(self, position: int, least: int = 1) -> Column:
        """A column that tells whether a cell is like these. A category must have come `least` times."""
        if self.is_numeric:
            return Numbers("", position, self.missing, unit=self.unit)
        seen_once = list(self.counts.values()).count(1)
        if (
            self.n_values == self.size
            or seen_once > max(least, self.size / 20)
            or not self.is_whole
        ):
            return Column("", position, self.missing)
        categories = Categories("", position, self.missing)
        categories.has_codes = False
        categories.know(cell for cell, count in self.counts.items() if count >= least)
        return categories

    def kind(self, name: str) -> str:
        """
        >>> Profile(Survey(["Dream", "Biscoe", "Dream", "NA"]), frozenset()).kind("island")
        'categorical'
        """
        if not self.size:
            return "empty"
        name = " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).lower()
        if _ID_NAME.search(name):
            return "categorical" if self.n_values <= min(FEW_VALUES, self.size / 2) else "ignore"
        if self.is_numeric and not self._has_padded_codes():
            return (
                "ignore" if self._counts_rows(name) and not _TIME_NAME.search(name) else "gaussian"
            )
        some = sorted(self.counts)[:: 1 + len(self.counts) // 200]
        words = sum(len(_WORD.findall(cell[:200])) for cell in some) / len(some)
        if words >= 5 or (words > 1.5 and self.n_values > self.size / 2):
            return "text"
        return "ignore" if self.seldom_repeats and self.size >= FEW_VALUES else "categorical"

    def _has_padded_codes(self) -> bool:
        """Leading zeros are no slip of the hand where they are common, or give all numbers one width."""
        codes = list(filter(str.isdecimal, self.counts))
        slips = 0 if len(set(map(len, codes))) == 1 else len(codes) / 10
        return sum(c[0] == "0" != c for c in codes) > slips and all(
            map(float.is_integer, self.numbers)
        )

    def _counts_rows(self, name: str) -> bool:
        """Whole numbers, each once, that run from 0 or 1, or lie close together under a serial's name."""
        if not all(cell.isdecimal() and count == 1 for cell, count in self.counts.items()):
            return False
        low, span = min(self.numbers), max(self.numbers) - min(self.numbers)
        most = self.size * (
            2 if self.size >= 30 else 1
        )  # In a long table, some rows may have been dropped.
        from_one = (
            low <= (1 if self.is_whole else self.size / 50) and span < most
        )  # A sample lacks some.
        # A handful of measurements may well run from 1 to 5, so there it takes both signs.
        return (
            from_one + bool(_SERIAL_NAME.search(name) and span < most + low / 2) + (self.size > 10)
            >= 2
        )
