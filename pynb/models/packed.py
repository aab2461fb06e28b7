"""All classes in one addition.

A feature's logs are packed side by side into one long integer, 64 bits a class, in units of 2⁻⁴⁴.
Python adds such integers exactly, so one `sum` scores a row for every class.
"""

from __future__ import annotations

from itertools import repeat
from operator import mul

from ..scorer import in_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Iterable, Logs

UNIT = 2.0**-44
MOST_TERMS = 4000  # So many terms, each up to 100 in size, fit in 64 bits, and round by 1e-10 at most.


def in_lane(log: float, lane: int, largest: float = 100) -> int:
    if not -largest <= log <= largest:
        raise OverflowError("too large to pack")
    return round(log / UNIT) << 64 * lane


def packed(logs: Logs, largest: float = 100) -> int:
    return sum([in_lane(log, lane, largest) for lane, log in enumerate(logs)])


def unpacked(totals: Iterable[int], start: Logs) -> list[Logs]:
    """Each total's logs, with `start` added.

    >>> unpacked([packed([-1.5, 2.0]) + packed([-1.0, -4.0])], start=[0.5, 0.0])
    [(-2.0, -2.0)]
    """
    from struct import unpack  # Imported late, as it slows start-up.

    classes = len(start)
    signs = sum([1 << 64 * lane + 63 for lane in range(classes)])
    first = packed(start, 1e5) + signs  # With every lane above 0, none borrows from the next.
    data = b"".join([((first + total) ^ signs).to_bytes(8 * classes, "little") for total in totals])
    return list(in_rows(map(mul, repeat(UNIT), unpack(f"<{len(data) // 8}q", data)), classes))
