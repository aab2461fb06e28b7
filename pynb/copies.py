"""Which rows are copies of one observation. Holding a row out is no test while its copy stays in.

A repeat is a copy if chance would hardly give it, going by how common each of its cells is.
Rows of three switches repeat by nature, and each of those is an observation of its own.
"""

from __future__ import annotations

from .cells import tally, tally_lists
from .hints import Cells, Counts, Iterable, Weights
from .rows import by_class

CHANCE = 0.05  # that any of the table's distinct rows would come out as the repeated one
DISCORD = 0.2  # Copies disagree about their label less than this times as often as strangers do.
DIGITS = set("0123456789")


def gist(words: Iterable[str]) -> frozenset[str]:
    """A message's distinct words, less those with digits, unless they are most of it.

    >>> sorted(gist(["order", "a17", "is", "late"])), sorted(gist(["error", "404"]))
    (['is', 'late', 'order'], ['404', 'error'])
    """
    distinct = frozenset(words)
    spelled = (
        distinct if "".join(distinct).isalpha() else frozenset(filter(DIGITS.isdisjoint, distinct))
    )
    return spelled if 2 * len(spelled) > len(distinct) else distinct


def frequencies(cells: Cells, weights: Weights) -> Counts:
    """The weight of each value, or of each word."""
    return tally_lists(cells, weights) if type(cells[0]) is frozenset else tally(cells, weights)


def without_references(cells: Cells, weights: Weights) -> tuple[Cells, Counts]:
    """The cells and their frequencies. What occurs once is a reference, unless it has a fraction."""
    is_text = type(cells[0]) is list
    cells = list(map(gist, cells)) if is_text else cells
    counts = frequencies(cells, weights)
    rare = {
        x: ... for x, count in counts.items() if count <= 1 and not (isinstance(x, float) and x % 1)
    }
    counts[...], references = sum([counts[x] for x in rare]), frozenset(rare)
    return tuple(
        [x - references for x in cells] if is_text else map(rare.get, cells, cells)
    ), counts


def discord(weights: Counts) -> float:
    """The weight of these labels, times the chance that two of them differ."""
    whole = sum(weights.values())
    return whole - sum([weight * weight for weight in weights.values()]) / whole


def copy_groups(
    columns: Iterable[Cells], labels: Cells, weights: Weights = None
) -> list[list[int]]:
    """The row numbers of each group of copies. All of a group have one label. Other rows are in none.

    A cell is hashable, with None for a gap, or in a column of text it is a list of words.
    A weight of 3 is three repeats, so a heavy row may be a group by itself.

    >>> sizes, prices = [1.5, 2.5, 3.5, 4.5, 5.5] * 2, [9.9, 7.2, 3.1, 5.6, 8.4] * 2
    >>> copy_groups([range(10), sizes, prices, list("vwxyz") * 2], list("aabbb") * 2)
    [[0, 5], [1, 6], [2, 7], [3, 8], [4, 9]]
    >>> copy_groups([["on", "off"] * 50], ["lit", "dark"] * 50)
    []
    """
    uneven = (
        weights if weights and set(weights) != {1} else None
    )  # Without weights, C does the counting.
    weights = weights or [1] * len(labels)
    compared: dict[Cells, Counts] = {}  # A column that is there twice makes no row rarer.
    for n, column in enumerate(columns if len(labels) else ()):
        compared.update([without_references(column, uneven)])
        if n in (0, 2, 6, 20) and max(weights) <= 1 and len(set(zip(*compared))) == len(labels):
            return []  # Most tables tell their rows apart early.
    first: dict[Cells, int] = {}
    alike = list(map(first.setdefault, zip([0] * len(labels), *compared), range(len(labels))))
    sizes, classes = tally(alike, weights), tally(labels, weights)
    repeats = {row: size for row, size in sizes.items() if size > 1}

    # The chance of a row is that of its cells in the whole table, or else among the rest of its class.
    members, whole = by_class(labels, list(range(len(labels)))), sum(classes.values())
    in_table, in_class = (
        {row: 1.0 for row in repeats},
        {row: classes[labels[row]] / whole for row in repeats},
    )
    for label in {labels[row] for row in repeats}:
        rows = members[label]
        own_weights, own_repeats = (
            uneven and [weights[row] for row in rows],
            list(filter(repeats.get, rows)),
        )
        for cells, overall in compared.items():
            own = frequencies([cells[row] for row in rows], own_weights)
            for row in own_repeats:
                for x in cells[row] if type(cells[row]) is frozenset else [cells[row]]:
                    in_table[row] *= overall[x] / whole
                    in_class[row] *= max(own[x] - repeats[row], 0) / classes[label]
    unlikely = {row for row in repeats if len(sizes) * max(in_table[row], in_class[row]) < CHANCE}
    suspected = (
        repeats if 2 * len(unlikely) > len(sizes) else unlikely
    )  # If most were copied, all were.
    suspects = [row for row, original in enumerate(alike) if original in suspected]
    groups = by_class([alike[row] for row in suspects], suspects)

    # Related columns also make repeats look unlikely. But such repeats disagree about their labels.
    votes = {
        g: tally([labels[i] for i in rows], [weights[i] for i in rows])
        for g, rows in groups.items()
    }
    share = sum([sizes[row] for row in unlikely]) / (whole or 1)
    if not groups or sum([discord(votes[row]) for row in unlikely]) > DISCORD * share * discord(
        classes
    ):
        return []
    return sorted([rows for row, rows in groups.items() if len(votes[row]) == 1])
