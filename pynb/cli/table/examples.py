"""The categories and classes that a table teaches, and the rows in it that are no example.

Units, a survey's second header, totals and a closing balance stand at a table's ends. One that has
a label would become a class of its own, so only a row whose label is on no other row is suspect.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from ...errors import PynbError, shown
from ..output import plural, some_of
from .amounts import holds_numbers
from .columns import BadCell, Categories, Column, Dates, Numbers, verdicts
from .header import witness
from .numbers import is_number, quantity
from .rows import Record
from .schema import Schema
from .survey import Findings, Profile, count_exactly
from .table import Block, Table

# A target may have this many values before it looks like something other than classes.
MOST_WHOLE_NUMBERS = 30
MOST_FRACTIONS = 10
MOST_NUMBERS_IN_A_SHORT_TABLE = 3
MOST_NAMES_IN_A_SHORT_TABLE = 20
FEWEST_ROWS_CHECKED = 5  # In a shorter table, any label may come once.
SUMS_BY_CHANCE = (0, 1, 2)  # In a column of mostly zeros, any row may equal the others' sum.
ROUNDING_OF_A_TOTAL = 1e-3  # as a share of it


def bad_target(target: Categories, trouble: str, other_fix: str = "") -> PynbError:
    advice = f"choose one with --target{other_fix}"
    return PynbError(f"the target {shown(target.name)} {trouble}; {advice}")


def check_holds_classes(target: Categories, labels: Profile) -> None:
    """Refuse a target of dates, or with too many values, as it may be the wrong column."""
    if labels.has_dates:
        looks = "like dates"
    elif holds_numbers(labels) and labels.n_values > _most_numeric_classes(labels):
        looks = "continuous"
    elif labels.n_values > max(MOST_NAMES_IN_A_SHORT_TABLE, labels.size / 2):
        looks = "like names or text"
    else:
        return
    values = f"{labels.n_values:,} values" if labels.is_whole else "thousands of values"
    trouble = f"looks {looks}, with {values} in {plural(labels.size, 'row')}"
    other_fix = f", or confirm that these are classes with {target.option('category')}"
    raise bad_target(target, trouble, other_fix)


def _most_numeric_classes(labels: Profile) -> float:
    """Grades from 1 to 20 may be classes, if they come again. Twenty different prices are not."""
    most = MOST_FRACTIONS if labels.has_fractions else MOST_WHOLE_NUMBERS
    return min(most, max(MOST_NUMBERS_IN_A_SHORT_TABLE, labels.size / 2))


def check_has_two_classes(target: Categories, labels: Profile) -> None:
    if len(set(target.known.values())) >= 2:
        return
    gaps = sorted(cell for cell in labels.survey.counts if cell and cell not in labels.counts)
    if gaps:
        trouble = f"has fewer than two classes, as {some_of(gaps)} is read as a missing label"
        raise bad_target(target, trouble, ", or give that class another name")
    raise bad_target(target, "has fewer than two classes")


def learn_categories(table: Table, schema: Schema, findings: Findings) -> None:
    """Take up the table's categories and classes, and refuse any row that is no example."""
    model_classes = set(schema.target.known.values())
    columns = {
        column.position: column
        for column in [*schema.columns, schema.target]
        if isinstance(column, Categories) and column.position is not None
    }
    profiles = {position: findings.profiles[position] for position in columns}
    for position, counts in count_exactly(table, profiles).items():
        columns[position].learn(counts)
    if suspects := _ends_with_a_lone_label(schema.target, findings, model_classes):
        witnesses = [
            witness(profile, position, least_count=2)
            for position, profile in findings.profiles.items()
            if position != schema.target.position
        ]
        _refuse_captions(table, suspects, findings.ends[0], witnesses)
        _refuse_totals(table, suspects, findings.ends, _summed_columns(schema))


def _ends_with_a_lone_label(
    target: Categories, findings: Findings, model_classes: set[Hashable]
) -> list[Record]:
    """A class that the model knows has had other rows."""
    assert target.position is not None
    labels = findings.profiles[target.position]
    if labels.size < FEWEST_ROWS_CHECKED:
        return []
    class_sizes: Counter[Hashable] = Counter()
    for cell, count in labels.counts.items():
        class_sizes[target.known[cell]] += count
    lone = {label for label, size in class_sizes.items() if size == 1} - model_classes
    return [row for row in findings.ends if target.known.get(row.cells[target.position]) in lone]


def _refuse_captions(
    table: Table, suspects: list[Record], top: Record, witnesses: list[Column]
) -> None:
    """Refuse a row that has words of its own where the others have their values."""
    for row in suspects:
        if row == top and table.has_header and _is_second_header(row, witnesses):
            trouble = f"line {row.line} gives units or a second header"
            skip = table.advice(row.line) or f"; if it has the names, pass --skip {row.line - 1}"
            raise PynbError(f"{trouble}; remove it, or move it down if it is data{skip}")
        if row != top and _lacks_its_date(row, witnesses):
            trouble = f"line {row.line} has no date, and a label that no other row has"
            raise PynbError(f"{trouble}; correct it{table.advice(row.line)}")


def _is_second_header(row: Record, witnesses: list[Column]) -> bool:
    """An example has a number where the others do or, in a table of words, their categories.

    >>> _is_second_header(Record(2, ["kg", "class"]), [Numbers("weight", 0, frozenset())])
    True
    """
    figures = [column for column in witnesses if isinstance(column, (Numbers, Dates))]
    if figures:
        return not any(verdicts(figures, row.cells).values())
    categorical = [column for column in witnesses if isinstance(column, Categories)]
    fits = verdicts(categorical, row.cells).values()
    return not fits or not all(fits)


def _lacks_its_date(row: Record, witnesses: list[Column]) -> bool:
    """A closing balance has a caption where the other rows have their date.

    >>> _lacks_its_date(Record(9, ["Closing balance", "123.00"]), [Dates("day", 0, frozenset())])
    True
    """
    fits = verdicts([column for column in witnesses if isinstance(column, Dates)], row.cells)
    return bool(fits) and not any(fits.values())


def _summed_columns(schema: Schema) -> list[Numbers]:
    """The columns that a row of totals adds up. Classes such as 0 and 1 get added up too."""
    columns = [column for column in schema.columns if type(column) is Numbers]
    target = schema.target
    if all(map(is_number, target.known)):
        columns.append(Numbers(target.name, target.position, target.missing))
    return columns


def _refuse_totals(
    table: Table, suspects: list[Record], ends: list[Record], columns: list[Numbers]
) -> None:
    sums = _add_up(table, columns, ends)
    for row in suspects:
        # A total on top covers all the other rows, and one at the bottom those above it.
        outside = [row] if row == ends[0] else [end for end in ends if end.line >= row.line]
        if _is_row_of_totals(sums.totals, [sums.by_line[end.line] for end in outside]):
            trouble = f"line {row.line} is a row of totals, not an example"
            raise PynbError(f"{trouble}; remove it{table.advice(row.line)}")


class Sums(NamedTuple):
    totals: list[float]  # Of each column, over all the rows.
    by_line: dict[int, list[float]]  # The numbers of the rows at the table's ends.


def _add_up(table: Table, columns: list[Numbers], ends: list[Record]) -> Sums:
    sums = Sums([0.0] * len(columns), {row.line: [] for row in ends})
    for block in table.blocks("surveyed"):
        indices = {line: block.lines.index(line) for line in sums.by_line if line in block.lines}
        for k, column in enumerate(columns):
            numbers = _numbers_or_zeros(column, block)
            sums.totals[k] += sum(numbers)
            for line, index in indices.items():
                sums.by_line[line].append(numbers[index])
    return sums


def _numbers_or_zeros(column: Numbers, block: Block) -> list[float]:
    """A cell that is no number is refused later, if its row is used."""
    try:
        return [number or 0.0 for number in column.read(block)]
    except BadCell:
        found = (quantity(cell, column.mark or ".,") for cell in column.cells(block))
        return [each.value if each else 0.0 for each in found]


def _is_row_of_totals(totals: list[float], rows: list[list[float]]) -> bool:
    """Whether most numbers of the first of these rows are the sums of all the rows but these.

    Such a row is known by its sums, whatever it is called. Averages and the like may follow it.

    >>> _is_row_of_totals([3 + 4 + 7 + 3.5], [[7], [3.5]])
    True
    """
    are_sums = []
    for total, numbers in zip(totals, zip(*rows)):
        if numbers[0] not in SUMS_BY_CHANCE:
            others = total - sum(numbers)
            are_sums.append(math.isclose(numbers[0], others, rel_tol=ROUNDING_OF_A_TOTAL))
    return any(are_sums) and sum(are_sums) >= len(are_sums) / 2
