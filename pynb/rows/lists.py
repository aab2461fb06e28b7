"""Reshaping and counting plain lists, with C doing the looping."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Collection, Counts, Iterable, Iterator, Key, Row, Sequence, Weights

LONG = 24  # From this many rows on, it pays to set up a loop in C.


def flattened(lists: Iterable[Iterable[Any]]) -> list[Any]:
    cells: list[Any] = []
    for part in lists:
        cells += part
    return cells


def columns_of(rows: list[Row]) -> Iterable[Sequence[Any]]:
    """Rows of one width, transposed. For many, slicing is quicker than `zip`."""
    if len(rows) < 10 * LONG:
        return zip(*rows)
    cells, width = flattened(rows), len(rows[0])
    return (cells[position::width] for position in range(width))


def in_rows(cells: Iterable[Any], width: int) -> Iterator[tuple[Any, ...]]:
    return zip(*[iter(cells)] * width)


def picked(items: Sequence[Any], positions: list[int]) -> Sequence[Any]:
    if len(positions) < LONG:
        return [items[position] for position in positions]
    from operator import itemgetter  # Imported late, as it slows start-up.

    return itemgetter(*positions)(items)  # type: ignore[no-any-return]


def quick_tally(values: Sequence[Key]) -> Counts | None:
    from collections import Counter  # Imported late, as it slows start-up.

    return dict(Counter(values))


def tally(values: Sequence[Key], weights: Weights = None) -> Counts:
    """The weight of each distinct value."""
    counts = not weights and len(values) > 50 and quick_tally(values)
    if counts:
        return counts
    counts = {}
    for value, weight in zip(values, weights or [1] * len(values)):
        counts[value] = counts.get(value, 0) + weight
    return counts


def tally_lists(lists: Sequence[Collection[Key]], weights: Weights) -> Counts:
    """The weight of each distinct value in several lists, where each list has a weight."""
    repeated = weights and [weight for values, weight in zip(lists, weights) for _ in values]
    return tally(flattened(lists), repeated)
