"""All classes in one addition.

A feature's logs are packed side by side into one long integer, each class in a lane of its own, as
a whole number of small units. Python adds such integers exactly, so one `sum` scores every class.
"""

from __future__ import annotations

from itertools import repeat
from operator import mul

from ..rows.lists import in_rows
from ..scorer import clear_winners

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Iterable, Logs

MOST_TERMS, LARGEST_TERM, LARGEST_START = 4000, 30, 1e4  # Within these, no lane overflows.


class Lanes:
    """
    >>> totals = [FINE.packed([-1.5, 2.0]) + FINE.packed([-1.0, -4.0])]
    >>> FINE.scores(totals, start=[0.5, 0.0])
    [(-2.0, -2.0)]
    """

    def __init__(self, code: str, bits: int, unit: float) -> None:
        self.code, self.bits, self.unit = code, bits, unit

    def in_lane(self, log: float, lane: int, largest: float = LARGEST_TERM) -> int:
        if not -largest <= log <= largest:
            raise OverflowError("too large to pack")
        return round(log / self.unit) << self.bits * lane

    def packed(self, logs: Logs, largest: float = LARGEST_TERM) -> int:
        return sum([self.in_lane(log, lane, largest) for lane, log in enumerate(logs)])

    def unpacked(self, totals: Iterable[int], start: Logs) -> tuple[int, ...]:
        """Every lane of every total, with `start` added."""
        from struct import unpack  # Imported late, as it slows start-up.

        signs = sum([1 << self.bits * (lane + 1) - 1 for lane in range(len(start))])
        first = (
            self.packed(start, LARGEST_START) + signs
        )  # With every lane above 0, none borrows from the next.
        size = self.bits // 8
        data = b"".join([((first + total) ^ signs).to_bytes(size * len(start), "little") for total in totals])
        return unpack(f"<{len(data) // size}{self.code}", data)

    def scores(self, totals: Iterable[int], start: Logs) -> list[Logs]:
        return list(in_rows(map(mul, repeat(self.unit), self.unpacked(totals, start)), len(start)))

    def winners(self, totals: Iterable[int], start: Logs, terms: int) -> list[int]:
        """Each of so many terms was rounded by half a unit at most, so a wider lead is real."""
        rows = in_rows(self.unpacked(totals, start), len(start))
        return clear_winners(rows, len(start), terms + 2, 2**30)


FINE = Lanes("q", 64, 2.0**-45)  # for probabilities: the most terms round by 6e-11 in all
COARSE = Lanes("i", 32, 2.0**-14)  # for labels: half the length, and so quicker
