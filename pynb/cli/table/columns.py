"""How each kind of column turns its cells into the values that a model takes."""

from __future__ import annotations

import math
import re
import shlex
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import cast

from ...errors import PynbError, bad_cell
from ..output import shorten
from .cells import MISSING, NO_NUMBER, USUAL_GAPS, YES_NO, are_one_word, fold, tidy
from .dates import is_date
from .numbers import (
    DEBIT_AND_CREDIT,
    THOUSANDS_MARK,
    Quantity,
    is_number,
    quantity,
    without_currency_sign,
)
from .table import Block

LARGEST_NUMBER = 1e100  # Sums of squares must stay finite.
SCALES = frozenset({"%", "‰", "k", "K", "M", "B", "bn"})  # Beside 5k, a bare 5 is another size.
LONGEST_GAP = 10  # characters, with room for the quotes of ="#N/A"
SENTENCE_WORDS = 8  # A cell this long is data, and hardly a column's name.

Spellings = dict[str, list[str]]  # The other spellings of each category that has some.


class BadCell(PynbError):
    """It keeps its line, so that the table can advise on skipping that."""

    def __init__(self, line: int, trouble: PynbError) -> None:
        super().__init__(f"line {line}, {trouble}")
        self.line = line


class Column:
    """A column that the model does not read, and the base of those that it does.

    position: its place in the table from 0, or None where the table lacks it.
    missing: the user's own spellings of a missing value, as `fold` gives them.
    """

    kind = "ignore"  # What the models call it.
    word = "ignored"  # What users see.
    is_feature = False

    def __init__(self, name: str, position: int | None, missing: frozenset[str]) -> None:
        self.name = name
        self.position = position
        self.missing = missing

    def cells(self, block: Block) -> Sequence[str]:
        if self.position is None:
            return [""] * len(block.lines)
        return block.columns[self.position]

    def read(self, block: Block) -> Sequence[Hashable]:
        """The values of the block's cells, with None for a missing one."""
        cells = self.cells(block)
        values = {}
        for cell in dict.fromkeys(cells):
            try:
                values[cell] = self.value(cell)
            except PynbError as error:
                raise self.refusal(block, cells.index(cell), str(error)) from None
        return list(map(values.__getitem__, cells))

    def value(self, cell: str) -> Hashable:
        return None if self.is_missing(cell) else cell

    def is_missing(self, cell: str) -> bool:
        folded = fold(cell)
        return folded in MISSING or folded in self.missing

    def fits(self, cell: str) -> bool | None:
        """Whether a cell is like the column's others, or None if there is no telling."""
        return True if len(cell.split()) >= SENTENCE_WORDS else None

    def refusal(self, block: Block, row: int, complaint: str) -> BadCell:
        cell = self.cells(block)[row]
        return BadCell(block.lines[row], bad_cell(self.name, cell, complaint))

    def option(self, word: str) -> str:
        """The option that gives this column a kind, as a user would type it."""
        is_too_long_to_show = shorten(self.name) != self.name
        if is_too_long_to_show and self.position is not None:
            return f"--kind {self.position + 1}={word}"
        return "--kind " + shlex.quote(f"{self.name}={word}")


class Dates(Column):
    """A model would never meet the same date again, so it ignores them too."""

    word = "date"

    def fits(self, cell: str) -> bool | None:
        return None if self.is_missing(cell) else is_date(cell)


class Empty(Column):
    """A column that has had no value yet. A later update may give it a kind."""

    kind = "empty"
    word = "empty"


class Text(Column):
    """A column of messages, which the model cuts into words."""

    kind = "text"
    word = "text"
    is_feature = True

    def read(self, block: Block) -> Sequence[Hashable]:
        """Seeing whether a cell is missing takes long, and only a short one can be."""
        if self.missing:  # The user's own spellings may have any length.
            return super().read(block)
        return [cell if len(cell) > LONGEST_GAP else self.value(cell) for cell in self.cells(block)]


class Categories(Column):
    """A column of categories or labels, each of which may have several spellings.

    has_codes: whether letter case may tell two categories apart, as it does AA and Aa.
    known: each spelling's category.
    unseen: the first cell that was read and matched none.
    """

    kind = "categorical"
    word = "category"
    is_feature = True

    def __init__(
        self, name: str, position: int | None, missing: frozenset[str], has_codes: bool = True
    ) -> None:
        super().__init__(name, position, missing)
        self.has_codes = has_codes
        self.known: dict[str, Hashable] = {}
        self.unseen = ""
        self._alike: dict[str, list[str]] = {}  # Spellings by their fold, the usual one first.
        self._earlier_merges: Spellings = {}

    def know(self, categories: Iterable[Hashable], merges: Spellings | None = None) -> None:
        """Take a model's categories as they are, with the spellings that training merged."""
        for category in categories:
            spelling = str(category)
            self.known[spelling] = category
            self._alike.setdefault(fold(spelling), []).append(spelling)
            if merges and spelling in merges:
                self._earlier_merges[spelling] = merges[spelling]

    def learn(self, counts: Mapping[str, int]) -> None:
        """Give each of a table's spellings its category: a known one, or else the commonest."""
        new = sorted(counts.keys() - self.known.keys(), key=lambda cell: (-counts[cell], cell))
        for cell in new:
            self._alike.setdefault(fold(cell), []).append(cell)
        for cell in new:
            usual = self.usual(cell)
            category = self.known[usual] if usual in self.known else self._new_category(cell)
            if category is None:
                raise bad_cell(self.name, cell, "is not a number, as the model's own values are")
            self.known[cell] = category

    def usual(self, cell: str) -> str:
        """The usual spelling of a cell, which may be its own.

        >>> column = Categories("x", 0, frozenset())
        >>> column.know(["male", "AA"])
        >>> column.usual("MALE."), column.usual("Aa")
        ('male', 'Aa')
        """
        alike = self._alike.get(fold(cell), [cell])
        if alike == [cell]:
            return cell
        if not self.has_codes or self._holds_yes_and_no() or are_one_word([cell, *alike]):
            return alike[0]
        return next((other for other in alike if tidy(other) == tidy(cell)), cell)

    def _holds_yes_and_no(self) -> bool:
        """Then y and Y are no codes."""
        return len(self._alike) > 1 and self._alike.keys() <= YES_NO.keys()

    def value(self, cell: str) -> Hashable:
        if cell in self.known:
            return self.known[cell]
        if self.is_missing(cell):
            return None
        usual = self.usual(cell)
        if usual in self.known:
            return self.known[usual]
        self.unseen = self.unseen or cell
        return self._new_category(cell)

    def _new_category(self, cell: str) -> Hashable:
        """A model fitted in Python may have numbers for categories. A word is then None."""
        some_category = next(iter(self.known.values()), "")
        if isinstance(some_category, str):
            return cell
        found = quantity(cell, ".")
        if found is None or found.unit:
            return None
        return int(found.value) if found.value.is_integer() else found.value

    def fits(self, cell: str) -> bool | None:
        if self.usual(cell) in self.known:
            return True
        if self.is_missing(cell) or fold(cell) in NO_NUMBER:
            return None
        return False

    def new_merges(self) -> Spellings:
        """The spellings that this table has merged."""
        merges: Spellings = {}
        for cell, category in self.known.items():
            if cell != str(category):
                merges.setdefault(str(category), []).append(cell)
        return merges

    def merges(self) -> Spellings:
        """The spellings that this table, or any that the model learned before, has merged."""
        merges = dict(self._earlier_merges)
        for usual, others in self.new_merges().items():
            merges[usual] = sorted({*merges.get(usual, []), *others})
        return merges


class Numbers(Column):
    """A column of numbers, which all have one unit or none.

    decimal: the decimal mark in training, or "" if no cell needed one.
    needs_unit: whether a bare number is refused. In a new table, 5 and 5 DR may be opposites.
    mark: the decimal mark in this file, or "" if it is not settled.
    gaps: the numbers that the user has called missing, such as -999.
    """

    kind = "gaussian"
    word = "number"
    is_feature = True

    def __init__(
        self,
        name: str,
        position: int | None,
        missing: frozenset[str],
        unit: str = "",
        decimal: str = "",
        needs_unit: bool = False,
    ) -> None:
        super().__init__(name, position, missing)
        self.unit = unit
        self.decimal = decimal
        self.needs_unit = needs_unit or unit in SCALES
        self.mark = decimal
        self.gaps = {found.value for found in map(quantity, missing) if found and not found.unit}

    def read(self, block: Block) -> Sequence[float | None]:
        numbers = None
        if self.mark and not self.needs_unit:
            numbers = _plain_numbers(self.cells(block), self.mark, self.unit)
        if numbers is None:
            return cast("list[float | None]", super().read(block))
        if self.gaps:
            return [None if number in self.gaps else number for number in numbers]
        return numbers

    def is_missing(self, cell: str) -> bool:
        folded = fold(cell)
        return folded in MISSING or folded in NO_NUMBER or folded in self.missing

    def value(self, cell: str) -> float | None:
        if self.is_missing(cell):
            return None
        number, unit = self._quantity(cell)
        if unit and self.unit not in (unit, without_currency_sign(unit)):
            raise self._not_a_number(unit)
        if number in self.gaps:
            return None
        if self.needs_unit and not unit and number != 0:
            trouble = f"must be written with {self.unit}, like the column's others"
            raise PynbError(f"{trouble}; {self._advice_on_units(unit)}")
        if abs(number) > LARGEST_NUMBER:
            raise PynbError(f"is beyond the limit of {LARGEST_NUMBER}")
        return number

    def _quantity(self, cell: str) -> Quantity:
        """The cell's one reading. Without a settled mark, both marks must agree on it."""
        readings = {found for mark in self.mark or ".," if (found := quantity(cell, mark))}
        if len(readings) != 1 and is_number(cell, self.unit):
            raise PynbError("may have decimals or thousands; pass --decimal . or --decimal ,")
        if not readings:
            raise self._not_a_number("")
        return readings.pop()

    def _not_a_number(self, unit: str) -> PynbError:
        trouble = f"is not a number in {self.unit}" if self.unit else "is not a number"
        if unit and (self.unit or unit.lower() in DEBIT_AND_CREDIT):
            return PynbError(f"{trouble}; {self._advice_on_units(unit)}")
        advice = f"correct it, name it with --missing, or train with {self.option('category')}"
        return PynbError(f"{trouble}; {advice}")

    def _advice_on_units(self, unit: str) -> str:
        fix = "write them all in one unit"
        if unit.lower() in DEBIT_AND_CREDIT or self.unit.lower() in DEBIT_AND_CREDIT:
            fix = "write the debits with a minus and the credits bare"
        return f"{fix}, or train with {self.option('ignore')}"

    def fits(self, cell: str) -> bool | None:
        return None if self.is_missing(cell) else is_number(cell, self.unit)


def _plain_numbers(cells: Sequence[str], mark: str, unit: str) -> Sequence[float | None] | None:
    """The values of many cells at once, or None if one needs a closer look.

    Most blocks hold only plain numbers and the usual gaps, which `float` reads ten times as fast
    as `quantity` does.

    >>> _plain_numbers(["-$1,234.50", "", "7"], ".", "$"), _plain_numbers(["(5)"], ".", "")
    ([-1234.5, None, 7.0], None)
    >>> _plain_numbers(["2,5", "NA"], ",", "")
    [2.5, None]
    """
    text = "\0".join(cells)
    thousands = THOUSANDS_MARK[mark]
    if "_" in text:  # Python alone reads 1_000 as a number.
        return None
    if thousands in text or (unit and unit in text):
        if not _amounts_pattern(mark, unit).fullmatch(text + "\0"):
            return None
        cells = text.replace(unit, "").replace(thousands, "").replace(mark, ".").split("\0")
    elif mark == ",":
        cells = text.replace(mark, ".").split("\0")
    # Each of the usual gaps is empty, or has one of these characters.
    may_have_gaps = not all(cells) or "n" in text or "N" in text or "?" in text
    numbers: Sequence[float | None]
    try:
        if may_have_gaps:
            numbers = [None if cell in USUAL_GAPS else float(cell) for cell in cells]
        else:
            numbers = list(map(float, cells))
    except ValueError:
        return None
    size = math.hypot(*filter(None, numbers))  # One call finds any NaN, infinity or huge number.
    return numbers if size <= LARGEST_NUMBER else None


@lru_cache
def _amounts_pattern(mark: str, unit: str) -> re.Pattern[str]:
    """Matches cells that are empty or like -$1,234.50, each followed by a NUL."""
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{THOUSANDS_MARK[mark]}]\d{{3}})+|\d+)"
    number = rf"{whole}(?:[{mark}]\d+)?"
    if unit:
        number = rf"(?:{re.escape(unit)}{number}|{number}(?: ?{re.escape(unit)})?)"
    return re.compile(rf"(?:(?:[-+]?{number})?\0)*")


class YesNo(Numbers):
    """Yes is read as 1 and no as 0. A number stays as it is, and the model compares it with 0."""

    kind = "bernoulli"
    word = "yes/no"

    def value(self, cell: str) -> float | None:
        folded = fold(cell)
        if folded in YES_NO and folded not in self.missing:
            return YES_NO[folded]
        return super().value(cell)

    def fits(self, cell: str) -> bool | None:
        return fold(cell) in YES_NO or super().fits(cell)


class Counts(YesNo):
    """A column of a model of counts that was fitted in Python. `--kind` does not offer it."""

    kind = "count"
    word = "count"


CHOICES = (Numbers, Categories, YesNo, Text, Column)  # What `--kind` offers.
KINDS: dict[str, type[Column]] = {reader.kind: reader for reader in (*CHOICES, Counts, Empty)}


def verdicts(columns: Iterable[Column], cells: Sequence[str]) -> dict[Column, bool]:
    """Whether each of a row's cells fits its column, in the columns that can tell."""
    found = {}
    for column in columns:
        if column.position is not None and column.position < len(cells):
            fits = column.fits(cells[column.position])
            if fits is not None:
                found[column] = fits
    return found
