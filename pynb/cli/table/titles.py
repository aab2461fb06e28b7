"""The rows above a table: its title, comments, or details of the export."""

from __future__ import annotations

from collections.abc import Collection
from itertools import zip_longest

from .cells import fold_name, is_number
from .rows import Row
from .survey import Profile, Survey, fitting

MOST_TITLES = 20


def count_titles(
    head: list[Row], lines: list[str], names: Collection[str] | None, missing: frozenset[str]
) -> int:
    """The rows above the header or, where there is none, those too narrow to be data."""
    rows = [cells for _, cells in head]
    if names:
        matches = [len({*map(fold_name, cells)}.intersection(names)) for cells in rows[: MOST_TITLES + 1]]
        return matches.index(max(matches))
    usual = sorted(map(_filled, rows))[len(rows) // 2]
    top = 0  # A header may follow # comments, an empty line, or rows that are mostly empty.
    for i, (cells, (next_line, _)) in enumerate(zip(rows[:MOST_TITLES], head[1:])):
        is_sparse = _filled(cells) < usual and _filled(cells) <= max(1, usual / 2)
        if not lines[next_line - 2].strip(" \t,;|") or (i == top and (cells[0][:1] == "#" or is_sparse)):
            top = i + 1
            if names is None and _is_below_titles(rows, top, missing):
                return top
    width = sorted(map(len, rows))[len(rows) // 2]
    widest = width / 2 if names is None else (width - 1) / 2  # A prediction must not lose its first row.
    is_title = [len(cells) <= widest and not is_number(cells[0]) for cells in rows[:MOST_TITLES]]
    return is_title.index(False) if False in is_title else 0


def _is_below_titles(rows: list[list[str]], top: int, missing: frozenset[str]) -> bool:
    """Whether this row is a full header, and no row above it is data or the same header."""
    header, below = rows[top], rows[top + 1 :]
    if not below or header in rows[:top] or _filled(header) < max(map(_filled, below[:3])) - 1:
        return False
    profiles = [Profile(Survey(cells), missing) for cells in zip_longest(*below, fillvalue="")]
    *above, own = (fitting(cells, profiles) for cells in rows[: top + 1])
    is_data = any(fits and all(fits) and len(cells) >= len(header) for fits, cells in zip(above, rows))
    return sum(own) <= len(own) / 3 and not is_data


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells[1:]))
