"""Proof that a column has one value, after others have been forgotten.

Rounded squares cannot tell a spread too small to see from none at all. Integers can. Each value
gets an integer code b, and the *fingerprint* holds the exact sums n = Σ 1, Σ b and Σ b². By the
Cauchy–Schwarz inequality, n · Σ b² = (Σ b)² only if all the codes are equal.
"""

from __future__ import annotations

from math import ceil
from sys import byteorder

from ...hints import Iterable
from ...learning.counting import EXACT_INTEGERS

COPIES_PER_WEIGHT = 1024  # A row counts as so many copies, so that light rows count too.
LARGEST_EXACT_SQUARES = 1e13  # Below this, Σ x² of whole numbers can be rounded from their moments.


class Fingerprint:
    """The three sums: `count` is Σ 1, `total` is Σ b, and `squares` is Σ b²."""

    __slots__ = ("count", "squares", "total")

    def __init__(self, count: int, total: int, squares: int) -> None:
        self.count = count
        self.total = total
        self.squares = squares

    @staticmethod
    def of(values: Iterable[float], weights: Iterable[float]) -> Fingerprint:
        count = total = squares = 0
        for x, weight in zip(values, weights):
            code = code_of(x)
            copies = ceil(COPIES_PER_WEIGHT * weight)
            count += copies
            total += copies * code
            squares += copies * code * code
        return Fingerprint(count, total, squares)

    @staticmethod
    def of_whole_numbers(
        count: float, mean: float, squared_deviations: float
    ) -> Fingerprint | None:
        """Whole numbers are their own codes, so their moments give the sums, if not too large."""
        squares = squared_deviations + count * mean * mean
        if squares >= LARGEST_EXACT_SQUARES:
            return None
        sums = [COPIES_PER_WEIGHT * round(x) for x in (count, count * mean, squares)]
        return Fingerprint(*sums)

    def with_value(self, x: float) -> Fingerprint:
        """The fingerprint with one more row, of weight 1."""
        code = code_of(x)
        return Fingerprint(
            self.count + COPIES_PER_WEIGHT,
            self.total + COPIES_PER_WEIGHT * code,
            self.squares + COPIES_PER_WEIGHT * code * code,
        )

    def __add__(self, other: Fingerprint) -> Fingerprint:
        return Fingerprint(
            self.count + other.count, self.total + other.total, self.squares + other.squares
        )

    def __sub__(self, other: Fingerprint) -> Fingerprint:
        return Fingerprint(
            self.count - other.count, self.total - other.total, self.squares - other.squares
        )

    def only_value(self) -> float | None:
        """The value that all rows have, if there is one.

        >>> all_rows = Fingerprint.of([0.1, 0.1, 7.5], [1, 1, 1])
        >>> all_rows.only_value(), (all_rows - Fingerprint.of([7.5], [1])).only_value()
        (None, 0.1)
        """
        if self.count <= 0 or self.count * self.squares != self.total * self.total:
            return None
        return value_of(self.total // self.count)


def code_of(x: float) -> int:
    """A whole number is its own code. Any other's comes from its 64 bits, and lies above those."""
    if x % 1 == 0 and abs(x) < EXACT_INTEGERS:
        return int(x)
    as_float = memoryview(bytearray(8)).cast("d")  # Importing `struct` would slow start-up.
    as_float[0] = x
    return EXACT_INTEGERS + int.from_bytes(as_float, byteorder)


def value_of(code: int) -> float | None:
    if code < EXACT_INTEGERS:
        return float(code)
    bits = code - EXACT_INTEGERS
    if bits >= 2**64:  # Only rows that were never learned can lead here.
        return None
    return memoryview(bits.to_bytes(8, byteorder)).cast("d")[0]
