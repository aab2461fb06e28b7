"""How each kind of column turns its cells into the values that a model takes."""

from __future__ import annotations

import math
import re
import shlex
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ...errors import PynbError, bad_cell
from ..output import shorten
from .cells import (
    MISSING,
    NO_NUMBER,
    USUAL_GAPS,
    YES_NO,
    fold,
    is_number,
    quantity,
    sans_currency,
    tidy,
)

LARGEST_NUMBER = 1e100
SCALES = frozenset(
    {"%", "‰", "k", "K", "M", "B", "bn"}
)  # Beside 5k, a bare 5 is no slip of the hand.
_SHORT_WORDS = {"no", "ok", "on", "up", "ja", "si", "sí", "да"}
Gaps = dict[
    int, list[bool]
]  # By row, the lines without data just above it: whether each has cells.


class Block(NamedTuple):
    lines: Sequence[int]
    columns: list[Sequence[str]]
    gaps: Gaps


class Column:
    """A column that the model does not read. Its `position` is None where the table lacks it."""

    kind, word = "ignore", "ignored"  # What the models call it, and what users see.
    is_feature = False

    def __init__(self, name: str, position: int | None, missing: frozenset[str]) -> None:
        self.name, self.position, self.missing = name, position, missing

    def cells(self, block: Block) -> Sequence[str]:
        return [""] * len(block.lines) if self.position is None else block.columns[self.position]

    def read(self, block: Block) -> Sequence[Any]:
        cells = self.cells(block)
        values: dict[str, Hashable] = dict.fromkeys(cells)
        try:
            for cell in values if self.is_feature else ():
                values[cell] = self.value(cell)
        except PynbError as error:
            raise self.refusal(block, cells.index(cell), str(error)) from None
        return list(map(values.__getitem__, cells))

    def is_missing(self, cell: str) -> bool:
        return (key := fold(cell)) in MISSING or key in self.missing

    def value(self, cell: str) -> Hashable:
        return None if self.is_missing(cell) else cell

    def fits(self, cell: str) -> bool | None:
        """Whether a cell is like the column's others, or None where it cannot tell."""
        return len(cell.split()) >= 8 or None  # A sentence is no name.

    def refusal(self, block: Block, row: int, complaint: str) -> PynbError:
        return PynbError(
            f"line {block.lines[row]}, {bad_cell(self.name, self.cells(block)[row], complaint)}"
        )

    def as_json(self) -> dict[str, str]:
        return {"name": self.name, "kind": self.kind}

    def option(self, word: str) -> str:
        return f"--kind {shlex.quote(f'{shorten(self.name)}={word}')}"


class Dates(Column):
    word = "date"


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
        self.saved_spellings: dict[str, list[str]] = {}
        self.has_codes = True  # Whether Aa may be another category than AA.
        self.unseen = ""  # The first cell that matched none.
        self._alike: dict[
            str, list[str]
        ] = {}  # The spellings that fold alike, the usual one first.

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
        if cell not in self.known and self.is_missing(cell):
            return None
        if (usual := cell if cell in self.known else self.usual(cell)) in self.known:
            return self.known[usual]
        self.unseen = self.unseen or cell
        return self._new(cell)

    def fits(self, cell: str) -> bool | None:
        if self.usual(cell) in self.known:
            return True
        return None if self.is_missing(cell) or fold(cell) in NO_NUMBER else False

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
        plain = fold if not self.has_codes or is_yes_no or _is_one_word([cell, *alike]) else tidy
        return next((other for other in alike if plain(other) == plain(cell)), cell)

    def _new(self, cell: str) -> Hashable:
        """A model fitted in Python may have numbers for categories, and then takes no text."""
        if isinstance(next(iter(self.known.values()), ""), str):
            return cell
        number, unit = quantity(cell, ".") or (0.0, None)
        return None if unit != "" else int(number) if number.is_integer() else number


def _is_one_word(spellings: Sequence[str]) -> bool:
    """Whether spellings that differ in letter case are the usual ways to type a word, and no codes.

    >>> _is_one_word(["male", "Male", "MALE"]), _is_one_word(["AA", "Aa"]), _is_one_word(["AaBb", "aabb"])
    (True, False, False)
    """
    runs = [run for spelling in spellings for run in re.findall(r"[^\W\d_]+", spelling)]
    is_usual = all(run in (run.lower(), run.upper(), run.capitalize()) for run in runs)
    # Letters that all come in repeats, as in Aaa or AAbb, are a grade or a genotype.
    words = [run for run in map(str.lower, runs) if not re.fullmatch(r"(?:(.)\1+(?!\1))+", run)]
    return is_usual and any(len(word) > 2 or word in _SHORT_WORDS for word in words)


class Numbers(Column):
    kind, word = "gaussian", "number"
    is_feature = True

    def __init__(
        self, name: str, position: int | None, missing: frozenset[str], unit: str = ""
    ) -> None:
        super().__init__(name, position, missing)
        self.decimal = self.mark = (
            ""  # The decimal marks of the schema and of this file, where settled.
        )
        self.unit, self.needs_unit = (
            unit,
            False,
        )  # In a new table, it may be what tells 5 DR from 5.
        self.gaps = {found[0] for found in map(quantity, missing) if found and not found[1]}

    def read(self, block: Block) -> Sequence[Any]:
        """Most blocks hold only plain numbers and the usual gaps, which `float` reads ten times as fast."""
        text, is_bare = (
            "\0".join(cells := self.cells(block)),
            not self.needs_unit and self.unit not in SCALES,
        )
        if self.mark and is_bare and "_" not in text and ".,".replace(self.mark, "") not in text:
            cells = cells if self.mark == "." else text.replace(",", ".").split("\0")
            is_full = all(cells) and not any(
                sign in text for sign in "nN?"
            )  # Every usual gap has one.
            with suppress(ValueError):
                numbers: Any = list(map(float, cells)) if is_full else []
                numbers = numbers or [None if cell in USUAL_GAPS else float(cell) for cell in cells]
                if math.hypot(*filter(None, numbers)) <= LARGEST_NUMBER:
                    return (
                        [None if x in self.gaps else x for x in numbers] if self.gaps else numbers
                    )
        return super().read(block)

    def is_missing(self, cell: str) -> bool:
        return super().is_missing(cell) or fold(cell) in NO_NUMBER

    def value(self, cell: str) -> float | None:
        if self.is_missing(cell):
            return None
        readings = {found for mark in self.mark or ".," if (found := quantity(cell, mark))}
        if len(readings) != 1 and is_number(cell, self.unit):
            raise PynbError("may have decimals or thousands; pass --decimal . or --decimal ,")
        number, unit = readings.pop() if readings else (0.0, None)
        if unit is None or (unit and self.unit not in (unit, sans_currency(unit))):
            advice = f"correct it, name it with --missing, or train with {self.option('category')}"
            raise PynbError(f"is not a number{f' in {self.unit}' if self.unit else ''}; {advice}")
        if (
            number
            and not unit
            and number not in self.gaps
            and (self.needs_unit or self.unit in SCALES)
        ):
            raise PynbError(f"must be written with {self.unit}, like the column's others")
        if abs(number) > LARGEST_NUMBER:
            raise PynbError(f"is beyond the limit of {LARGEST_NUMBER}")
        return None if number in self.gaps else number

    def fits(self, cell: str) -> bool | None:
        return None if self.is_missing(cell) else is_number(cell, self.unit)

    def as_json(self) -> dict[str, str]:
        return super().as_json() | {"decimal": self.decimal, "unit": self.unit}


class YesNo(Numbers):
    kind, word = "bernoulli", "yes/no"

    def value(self, cell: str) -> float | None:
        key = fold(cell)
        return YES_NO[key] if key in YES_NO and key not in self.missing else super().value(cell)

    def fits(self, cell: str) -> bool | None:
        return fold(cell) in YES_NO or super().fits(cell)


class Counts(YesNo):
    kind = word = "count"


CHOICES = (Numbers, Categories, YesNo, Text, Column)
KINDS = {reader.kind: reader for reader in (*CHOICES, Counts, Empty)}


def verdicts(columns: Iterable[Column], cells: Sequence[str]) -> dict[Column, bool]:
    """Whether each of a row's cells fits its column, in the columns that can tell."""
    placed = {
        c: cells[c.position] for c in columns if c.position is not None and c.position < len(cells)
    }
    return {
        column: fits for column, cell in placed.items() if (fits := column.fits(cell)) is not None
    }
