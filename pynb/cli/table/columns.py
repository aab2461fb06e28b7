"""How each kind of column turns its cells into the values that a model takes."""

from __future__ import annotations

import shlex
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from itertools import filterfalse
from typing import NamedTuple

from ...errors import PynbError, bad_cell
from ..output import shorten
from .cells import (
    CURRENCIES,
    MISSING,
    NO_NUMBER,
    PLAIN_NUMBER,
    SCALES,
    USUAL_GAPS,
    YES_NO,
    any_quantity,
    fold,
    is_one_word,
    quantity,
    tidy,
)

LARGEST_NUMBER = 1e100


class Block(NamedTuple):
    lines: Sequence[int]
    columns: list[Sequence[str]]


class Column:
    """A column that the model does not read. Its `position` is None where the table lacks it."""

    kind, word = "ignore", "ignored"  # What the models call it, and what users see.
    is_feature = False

    def __init__(self, name: str, position: int | None, missing: frozenset[str]) -> None:
        self.name, self.position, self.missing = name, position, missing

    def cells(self, block: Block) -> Sequence[str]:
        assert self.position is not None
        return block.columns[self.position]

    def read(self, block: Block) -> Sequence[Hashable]:
        if not self.is_feature:
            return [None] * len(block.lines)
        cells = self.cells(block)
        values: dict[str, Hashable] = dict.fromkeys(cells)
        try:
            for cell in values:
                values[cell] = self.value(cell)
        except PynbError as error:
            raise self.refusal(block, cells.index(cell), str(error)) from None
        return list(map(values.__getitem__, cells))

    def value(self, cell: str) -> Hashable:
        """None where the cell is missing."""
        key = fold(cell)
        return None if key in MISSING or key in self.missing else cell

    def refusal(self, block: Block, row: int, complaint: str) -> PynbError:
        return PynbError(f"line {block.lines[row]}, {bad_cell(self.name, self.cells(block)[row], complaint)}")

    def option(self, word: str) -> str:
        return f"--kind {shlex.quote(f'{shorten(self.name)}={word}')}"


class Empty(Column):
    kind = word = "empty"


class Text(Column):
    kind = word = "text"
    is_feature = True


class Categories(Column):
    kind, word = "categorical", "category"
    is_feature = True

    def __init__(self, name: str, position: int | None, missing: frozenset[str]) -> None:
        super().__init__(name, position, missing)
        self.known: dict[str, Hashable] = {}  # Each spelling's category.
        self.has_codes = True  # Whether Aa may be another category than AA.
        self.unseen = ""  # The first cell that matched none.
        self._alike: dict[str, list[str]] = {}  # The spellings that fold alike, the usual one first.

    def know(self, categories: Iterable[Hashable]) -> None:
        """Take a model's categories as they are."""
        for category in categories:
            self.known[str(category)] = category
            self._alike.setdefault(fold(str(category)), []).append(str(category))

    def learn(self, counts: dict[str, int]) -> None:
        """Give each of a table's spellings its category: a known one, or else the commonest spelling."""
        fresh = sorted(counts.keys() - self.known.keys(), key=lambda cell: (-counts[cell], cell))
        for cell in fresh:
            self._alike.setdefault(fold(cell), []).append(cell)
        for cell in fresh:
            usual = self.usual(cell)
            self.known[cell] = self.known[usual] if usual in self.known else self._new(cell)
            if self.known[cell] is None:
                raise bad_cell(self.name, cell, "is not a number, as the model's own values are")

    def value(self, cell: str) -> Hashable:
        if cell in self.known:
            return self.known[cell]
        if super().value(cell) is None:
            return None
        if (usual := self.usual(cell)) in self.known:
            return self.known[usual]
        self.unseen = self.unseen or cell
        return self._new(cell)

    def merges(self) -> dict[str, list[str]]:
        """The other spellings of each category that has some."""
        merged: dict[str, list[str]] = {}
        for cell, category in self.known.items():
            if cell != str(category):
                merged.setdefault(str(category), []).append(cell)
        return merged

    def usual(self, cell: str) -> str:
        alike = self._alike.get(fold(cell), [cell])
        if alike == [cell]:
            return cell
        is_yes_no = len(self._alike) > 1 and self._alike.keys() <= YES_NO.keys()
        plain = fold if not self.has_codes or is_yes_no or is_one_word([cell, *alike]) else tidy
        return next((other for other in alike if plain(other) == plain(cell)), cell)

    def _new(self, cell: str) -> Hashable:
        """A model fitted in Python may have numbers for categories, and then takes no text."""
        if isinstance(next(iter(self.known.values()), ""), str):
            return cell
        number, _ = quantity(cell, ".") or (None, "")
        return int(number) if number is not None and number.is_integer() else number


class Numbers(Column):
    kind, word = "gaussian", "number"
    is_feature = True

    def __init__(self, name: str, position: int | None, missing: frozenset[str]) -> None:
        super().__init__(name, position, missing)
        self.mark = ""  # The decimal mark, where something has settled it.
        self.unit: str | None = None
        self._gaps = {found[0] for found in map(any_quantity, missing) if found and not found[1]}

    def read(self, block: Block) -> Sequence[Hashable]:
        cells = self.cells(block)
        if self.mark == "." and self.unit not in SCALES:
            with suppress(ValueError):  # Most blocks hold nothing but plain numbers and the usual gaps.
                numbers = list(map(float, filterfalse(USUAL_GAPS.__contains__, cells)))
                is_plain = sum(map(abs, numbers)) <= LARGEST_NUMBER and "_" not in "".join(cells)
                if is_plain and not (self._gaps and self._gaps.intersection(numbers)):
                    if len(numbers) == len(cells):
                        return numbers
                    rest = iter(numbers)
                    return [None if cell in USUAL_GAPS else next(rest) for cell in cells]
        return super().read(block)

    def value(self, cell: str) -> float | None:
        if self.mark and PLAIN_NUMBER.fullmatch(cell) and ".,".replace(self.mark, "") not in cell:
            number, unit = float(cell.replace(",", ".")), ""
        elif (key := fold(cell)) in MISSING or key in NO_NUMBER or key in self.missing:
            return None
        else:
            number, unit = self._quantity(cell)
        if number in self._gaps:
            return None
        if number and unit != self.unit and {unit, self.unit} & SCALES:  # 5 beside 5% may be 5 or 0.05.
            way = f"with {self.unit}" if self.unit in SCALES else f"without {unit}"
            raise PynbError(f"must be written {way}, like the column's others")
        return number

    def _quantity(self, cell: str) -> tuple[float, str]:
        readings = {found for mark in self.mark or ".," if (found := quantity(cell, mark))}
        if len(readings) > 1:
            raise PynbError("may have decimals or thousands; pass --decimal . or --decimal ,")
        number, unit = readings.pop() if readings else (0.0, None)
        if unit is None or not (unit in ("", "%", self.unit) or (unit in CURRENCIES and not self.unit)):
            raise PynbError(
                f"is not a number{f' in {self.unit}' if self.unit else ''}; correct it, "
                f"name it with --missing, or train with {self.option('category')}"
            )
        if abs(number) > LARGEST_NUMBER:
            raise PynbError(f"is beyond the limit of {LARGEST_NUMBER}")
        return number, unit


class YesNo(Numbers):
    kind, word = "bernoulli", "yes/no"

    def value(self, cell: str) -> float | None:
        key = fold(cell)
        return YES_NO[key] if key in YES_NO and key not in self.missing else super().value(cell)


class Counts(YesNo):
    kind = word = "count"


CHOICES = (Numbers, Categories, YesNo, Text, Column)
KINDS = {reader.kind: reader for reader in (*CHOICES, Counts, Empty)}


def parse_kind(setting: str) -> tuple[str, str]:
    """
    >>> parse_kind("year=category")
    ('year', 'categorical')
    """
    name, _, word = setting.rpartition("=")
    for reader in CHOICES:
        if name and word.strip().lower() in (reader.kind, reader.word):
            return name.strip(), reader.kind
    raise PynbError(f"--kind takes COLUMN=number, category, yes/no, text or ignore, not {setting!r}")
