"""All classes in one addition.

A feature's logs are packed side by side into one long integer, each class in a lane of its own, as
a whole number of small units. Python adds such integers exactly, so one `sum` scores every class.
"""

from __future__ import annotations

from itertools import repeat
from operator import mul

from ..rows.lists import in_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Iterable, Logs

MOST_TERMS, LARGEST_TERM, LARGEST_START = 4000, 30, 1e4  # Within these, no lane overflows.
MOST_CLASSES = 10_000


class Lanes:
    def __init__(self, bits: int, unit: float) -> None:
        self.bits, self.unit = bits, unit

    def in_lane(self, log: float, lane: int, largest: float = LARGEST_TERM) -> int:
        if not (-largest <= log <= largest and lane < MOST_CLASSES):
            raise OverflowError("too large to pack")
        return round(log / self.unit) << self.bits * lane

    def packed(self, logs: Logs, largest: float = LARGEST_TERM) -> int:
        return sum([self.in_lane(log, lane, largest) for lane, log in enumerate(logs)])

    def ones(self, lanes: int) -> int:
        return int.from_bytes((1).to_bytes(self.bits // 8, "little") * lanes, "little")


class FineLanes(Lanes):
    def scores(self, totals: Iterable[int], start: Logs) -> list[Logs]:
        """Each total's logs, with `start` added.

        >>> FINE.scores([FINE.packed([-1.5, 2.0]) + FINE.packed([-1.0, -4.0])], start=[0.5, 0.0])
        [(-2.0, -2.0)]
        """
        from struct import unpack  # Imported late, as it slows start-up.

        signs, size = self.ones(len(start)) << 63, 8 * len(start)
        first = self.packed(start, LARGEST_START) + signs  # With every lane above 0, none borrows.
        data = b"".join([((first + total) ^ signs).to_bytes(size, "little") for total in totals])
        return list(in_rows(map(mul, repeat(self.unit), unpack(f"<{len(data) // 8}q", data)), len(start)))


class CoarseLanes(Lanes):
    def winners(self, totals: list[int], start: Logs, terms: int) -> list[int]:
        """Each total's best lane, or −1 where the rounding of so many terms could have picked it.

        The lanes are regrouped, one integer for each class, so that one subtraction compares all rows.

        >>> COARSE.winners([COARSE.packed([-3, -1, -2]), COARSE.packed([-1, -2, -1])], [0, 0, 0], terms=1)
        [1, -1]
        """
        from struct import unpack

        classes, ones = len(start), self.ones(len(totals))
        first, tops = self.packed(start, LARGEST_START) + (self.ones(classes) << 30), ones << 31
        table = memoryview(b"".join([(first + total).to_bytes(4 * classes, "little") for total in totals]))
        by_class = [
            int.from_bytes(table.cast("I")[k::classes].tobytes(), "little") | tops for k in range(classes)
        ]
        best = 0
        for scores in by_class:
            ahead = (
                scores - best
            ) & tops  # A lane's top bit is borrowed unless its score is at least the best.
            best ^= (best ^ scores) & (ahead - (ahead >> 31))
        # Each class within reach of the best adds its position and a step. Two steps are a tie.
        reach = best - (terms + 2) * ones
        votes = sum([(((scores - reach) & tops) >> 31) * (classes + k) for k, scores in enumerate(by_class)])
        counted = unpack(f"<{len(totals)}I", votes.to_bytes(4 * len(totals), "little"))
        return [vote - classes if vote < 2 * classes else -1 for vote in counted]


FINE = FineLanes(64, 2.0**-45)  # for probabilities: the most terms round by 6e-11 in all
COARSE = CoarseLanes(32, 2.0**-13)  # for labels: half the length, and so quicker
