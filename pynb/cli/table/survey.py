"""What a column holds, judged by all its cells, whatever their order, in constant memory."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import filterfalse, islice
from zlib import crc32

from .cells import (
    MISSING,
    NO_NUMBER,
    PLAIN_NUMBER,
    USUAL_GAPS,
    any_quantity,
    codes_like_missing,
    fold,
    is_number,
    quantity,
    shape,
)

MOST_VALUES, HASHES = 3_000, 2**32
FEW_VALUES = 20
# These match a name's words, in lower case and with spaces between them.
_ID_NAME = re.compile(
    r"\b(id|uuid|guid|identifier)\b|^(index|idx|row ?names|level 0|unnamed 0( \d)*)$"
    r"|^(user|customer|client|patient|subject|student|employee|passenger|order|product|item|sample|row)id$"
)
_SERIAL_NAME = re.compile(r"\b(no|nr|num|number)$|^row$")
_TIME_NAME = re.compile(r"\b(age|year)s?\b")
# Some scripts put no spaces between words.
_WORD = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]|(?<!\S)\W?[^\W\d_]{2}")


class Survey:
    """Counts a column's values. Of too many, it keeps those with the lowest hashes: a fair sample."""

    def __init__(self, cells: Sequence[str] = ()) -> None:
        self.counts: Counter[str] = Counter()
        self.n_cells, self.ceiling = 0, HASHES
        self.clues: set[str] = set()  # From every cell, as one may be all that tells.
        self.add(cells)

    def add(self, cells: Sequence[str]) -> None:
        self.n_cells += len(cells)
        if self.ceiling == HASHES:
            known = len(self.counts)
            self.counts.update(cells)
            fresh: Iterable[str] = islice(self.counts, known, None)
        else:
            self.counts.update(self._kept(cells))
            fresh = cells
        shapes = shape("\0".join(["", *fresh]).replace("\0-", "\0").replace("\x000", "\0\1"))
        self.clues.update(map(_clue, {each for each in set(shapes.split("\0")) if len(each) < 40}))
        while len(self.counts) > MOST_VALUES:
            self.ceiling = self.ceiling * 3 // 4
            self.counts = Counter({cell: self.counts[cell] for cell in self._kept(self.counts)})

    def add_copies(self, cell: str, count: int) -> None:
        self.add([cell])
        self.n_cells += count - 1
        self.counts.update(dict.fromkeys(self._kept([cell]), count - 1))

    def _kept(self, cells: Iterable[str]) -> list[str]:
        ceiling = self.ceiling
        return [cell for cell in cells if crc32(cell.encode()) < ceiling or cell in USUAL_GAPS]


@lru_cache(maxsize=1_000)
def _clue(cell: str) -> str:
    """The decimal mark that a number shows, or what else is odd about it. Code 1 is a leading zero."""
    cell = cell.replace("\1", "0")
    if cell.isdecimal():
        return "leading zero" if cell[0] == "0" and cell != "0" else ""
    marks = [mark for mark in ".," if quantity(cell, mark)]
    return marks[0] if len(marks) == 1 else "doubtful comma" if marks and "," in cell else ""


class Profile:
    """A survey's findings. `counts` has the values that are not missing, and `size` is their total."""

    def __init__(self, survey: Survey, missing: frozenset[str]) -> None:
        self.clues, self.n_cells, self.missing = survey.clues, survey.n_cells, missing
        self.is_whole = survey.ceiling == HASHES
        self.counts = self.present(survey.counts)
        self.size = survey.n_cells - sum(survey.counts.values()) + sum(self.counts.values())
        self.n_values = min(len(self.counts) * HASHES // survey.ceiling, self.size)

        # A word has no unit, and a bare number has "".
        unusual = filterfalse(PLAIN_NUMBER.fullmatch, self.counts)
        units = {cell: (any_quantity(cell) or (0, None))[1] for cell in unusual}
        uses = Counter(units.get(cell, "") for cell in self.counts if cell != "0")
        self.unit = max(sorted(unit for unit in uses if unit is not None), key=uses.__getitem__, default="")
        words = {cell for cell, unit in units.items() if unit is None or not is_number(cell, self.unit)}
        strays = [self.counts[cell] for cell in words if cell.lower() not in NO_NUMBER]
        numbers = [count for cell, count in self.counts.items() if cell not in words]
        # A few stray words leave a column numeric, so that they are reported instead of changing its kind.
        are_rare = sum(strays) <= sum(numbers) / 9 and not self.unit[:1].isalpha()
        are_few = len(strays) <= 10 and len(numbers) > 3 * len(strays)
        marks = self.clues & {".", ","}  # Codes such as 12A have none.
        mixes_units = (len(uses) == 2 or bool(marks)) and None not in uses and self.n_values > FEW_VALUES
        self.is_numeric = bool(numbers) and (are_rare or are_few or mixes_units)
        self.marks = marks if self.is_numeric else set()

    def present(self, counts: Counter[str]) -> Counter[str]:
        cells = counts if self.missing else filterfalse(PLAIN_NUMBER.fullmatch, counts)
        codes = codes_like_missing(counts) if "NA" in counts or "Na" in counts else set()
        present = counts.copy()
        for cell in cells:
            if (key := fold(cell)) in self.missing or (key in MISSING and cell not in codes):
                del present[cell]
        return present

    def fits(self, cell: str) -> bool | None:
        """Whether a cell is like the column's others, where the column can tell."""
        if fold(cell) in MISSING | NO_NUMBER | self.missing:
            return None
        seen_once = list(self.counts.values()).count(1)
        if self.is_numeric:
            return is_number(cell, self.unit)
        if self.n_values < self.size and seen_once <= max(1, self.size / 20) and self.is_whole:
            return fold(cell) in map(fold, self.counts)
        return len(cell.split()) >= 8 or None  # A sentence, above other free text.

    def whole_numbers(self) -> list[int] | None:
        """The column's numbers, unless one has a fraction."""
        numbers = []
        for found in filter(None, (quantity(cell, max(self.marks, default=".")) for cell in self.counts)):
            if not found[0].is_integer():
                return None
            numbers.append(int(found[0]))
        return numbers

    def kind(self, name: str) -> str:
        """
        >>> Profile(Survey(["Dream", "Biscoe", "Dream", "NA"]), frozenset()).kind("island")
        'categorical'
        """
        if not self.size:
            return "empty"
        variety = self.n_values / self.size
        name = " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).lower()
        if _ID_NAME.search(name):
            return "categorical" if self.n_values <= min(FEW_VALUES, self.size / 2) else "ignore"
        if self.is_numeric and not self._has_padded_codes():
            return "ignore" if variety > 0.9 and self._counts_rows(name) else "gaussian"
        some = sorted(self.counts)[:: 1 + len(self.counts) // 200]
        words = sum(len(_WORD.findall(cell[:200])) for cell in some) / len(some)
        if words >= 5 or (words > 1.5 and variety > 0.5):
            return "text"
        return "ignore" if variety > 0.9 and self.size >= FEW_VALUES else "categorical"

    def _has_padded_codes(self) -> bool:
        """Leading zeros are no slip of the hand where they are common, or give all numbers one width."""
        if "leading zero" not in self.clues or not self.whole_numbers():
            return False
        codes = list(filter(str.isdecimal, self.counts))
        padded = [code for code in codes if code[0] == "0" != code]
        return len(set(map(len, codes))) == 1 or len(padded) > len(codes) / 10

    def _counts_rows(self, name: str) -> bool:
        """Whole numbers from 0 or 1, each once. In a long table some rows may have been dropped since."""
        numbers = not self.unit and not _TIME_NAME.search(name) and self.whole_numbers()
        if not numbers or len(numbers) < len(self.counts):
            return False
        low, span = min(numbers), self.size * (2 if self.size >= 30 else 1)
        first = 1 if self.is_whole else self.size / 50  # A sample may lack the first few.
        counts = 0 <= low <= first and max(numbers) - low < span and max(self.counts.values()) == 1
        # Any two signs will do, as a handful of measurements may well run from 1 to 5.
        return counts + bool(_SERIAL_NAME.search(name)) + (self.size > 10) >= 2


def fitting(cells: Iterable[str], profiles: Iterable[Profile]) -> list[bool]:
    """Whether each cell is like its column's others, in the columns that can tell."""
    return [verdict for verdict in map(Profile.fits, profiles, cells) if verdict is not None]
