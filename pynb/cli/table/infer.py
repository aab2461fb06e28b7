"""From a table's own cells to its schema: its header, its target, and each column's kind and spellings."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable
from math import isclose
from typing import Any

from ...errors import PynbError
from ..output import plural, some_of
from . import Options, Table
from .cells import YES_NO, fold, fold_name, is_number, present, sans_currency
from .columns import KINDS, Categories, Column, Dates, Numbers, verdicts
from .dates import is_date
from .reading import Reading, bad_target
from .schema import Schema
from .source import Source
from .survey import Profile

Profiles = dict[int, Profile]  # By position.
Numeric = list[tuple[Numbers, Profile]]


def infer(source: Source, options: Options, model: str | None = None) -> Reading:
    """Read a table that no model has seen. The name of a `model` leans the kinds towards those it takes."""
    table = Table(source, options)
    if table.width == 1:
        raise PynbError(
            f"{source.name} has one column, so nothing is left to learn from; check --delimiter"
        )
    profiles = table.profiles(dict.fromkeys(range(table.width), ()))
    if options.header is False or not (options.header or _is_header(table, profiles)):
        table.set_header(False)
        for j, cell in enumerate(table.first):
            profiles[j].survey.add([cell] * (1 + table.repeats))
            profiles[j] = Profile(profiles[j].survey, options.missing)
        if lines := [line for line, cells in table.titles if len(cells) == table.width]:
            raise PynbError(
                f"line {lines[0]} may be a title or data; pass --skip N, or --skip 0 for data"
            )
    while table.width > max(1, table.used_width) and not profiles[table.width - 1].size:
        del (
            profiles[table.width - 1],
            table.names[-1],
        )  # An empty last column is only a trailing delimiter.
        table.width -= 1
    position = table.width - 1 if options.target is None else table.find(options.target, "--target")
    target = Categories(table.names[position], position, options.missing)
    columns = new_columns(table, {j: profiles[j] for j in profiles if j != position}, model)
    schema = Schema(table.has_header, table.delimiter, target, columns)
    if not schema.features:
        unused = some_of([column.name for column in columns]) or "the rest"
        raise PynbError(
            f"no column is left to learn from besides the target; to use {unused}, pass --kind"
        )
    if table.given_kinds().get(position) != "categorical":
        _check_target(target, profiles[position])
    learn(table, schema, profiles)
    if len(set(target.known.values())) < 2:
        raise bad_target(target, "has fewer than two classes")
    return Reading(table, schema)


def new_columns(table: Table, profiles: Profiles, model: str | None) -> list[Column]:
    given, columns = table.given_kinds(), []
    for j, profile in profiles.items():
        kind = profile.kind(
            "index" if table.has_header and j == 0 and not table.first[0] else table.names[j]
        )
        if (
            model == "text"
            and table.width == 2
            or model == "categorical"
            and kind in ("gaussian", "text")
        ):
            kind = model
        if (
            model == "bernoulli"
            and kind == "categorical"
            and set(map(fold, profile.counts)) <= set(YES_NO)
        ):
            kind = model
        reader = KINDS[given.get(j, kind)]
        has_dates = sum(map(is_date, profile.counts)) > len(profile.counts) / 2
        if has_dates and given.get(j, "ignore") == "ignore":
            reader = Dates
        columns.append(reader(table.names[j], j, profile.missing))
    for column, own in settle_marks(table, columns, profiles, table.delimiter):
        column.decimal, column.unit, column.needs_unit = (
            column.mark,
            own.unit,
            bool(sans_currency(own.unit)),
        )
    return columns


def settle_marks(
    table: Table, columns: Iterable[Column], profiles: Profiles, delimiter: str
) -> Numeric:
    """A column's own cells and its schema give its decimal mark, or else the file's other numbers do."""
    numeric = [
        (c, profiles[j])
        for c in columns
        if isinstance(c, Numbers) and (j := c.position) in profiles
    ]
    files_marks = {mark for _, profile in numeric for mark in profile.marks}
    for column, profile in numeric:
        # Between semicolons 1.234 is as doubtful as 1,234 is anywhere.
        is_doubtful = delimiter == ";" or "doubtful" in profile.survey.marks
        marks = profile.marks | {*column.mark} or (
            files_marks if is_doubtful else files_marks | {"."}
        )
        column.mark = table.options.decimal or (min(marks) if len(marks) == 1 else "")
    return numeric


def learn(table: Table, schema: Schema, profiles: Profiles) -> None:
    """Take up the table's categories and classes, and refuse any row that is no example."""
    target, at = schema.target, schema.target.position or 0
    sizes = Counter(2 * list(target.known.values()))  # A class that the model knows has examples.
    named = {c.position: c for c in [*schema.columns, target] if isinstance(c, Categories)}
    # A survey keeps only a sample of very many values.
    recounts = {j: Counter[str]() for j in profiles if j in named and not profiles[j].is_whole}
    for block in table.blocks("surveyed") if recounts else ():
        for j, counts in recounts.items():
            counts.update(block.columns[j])
    for j in filter(named.__contains__, profiles):
        named[j].learn(
            present(recounts[j], target.missing) if j in recounts else profiles[j].counts
        )
    # Units, a second header and totals stand at the table's ends, with a label that no example has.
    for cell, count in profiles[at].counts.items():
        sizes[target.known[cell]] += count
    lone = [line for line, cells in table.ends if sizes[target.known.get(cells[at])] == 1]
    if lone and profiles[at].size > 4:
        witnesses = {j: profile.witness(j, least=2) for j, profile in profiles.items()}
        # Classes such as 0 and 1 get added up too.
        columns = [*schema.columns, *[witnesses.pop(at)] * (not profiles[at].units)]
        if table.has_header and table.ends[0][0] in lone:
            _check_second_header(table, list(witnesses.values()))
        _check_totals(table, [column for column in columns if type(column) is Numbers], lone)


def _is_header(table: Table, profiles: Profiles) -> bool:
    found = verdicts([profile.witness(j) for j, profile in profiles.items()], table.first)
    numbers = [table.first[column.position or 0] for column in found if isinstance(column, Numbers)]
    numbers_fit = all(fits for column, fits in found.items() if isinstance(column, Numbers))
    # A rare copy may be the header of a file that was joined on. Many copies are data.
    is_common = table.repeats > profiles[0].survey.n_cells / 20 and numbers_fit
    names = {fold_name(cell) for cell in table.first if cell and not is_number(cell)}
    if fold_name(table.options.target or "") in names and not (is_common and table.repeats > 2):
        return True
    fits = [True] if is_common else list(found.values())
    # Names may be years, but they are not among their columns' categories.
    is_data = bool(fits) and (
        all(fits) or (numbers_fit and sum(fits) > max(len(numbers), len(fits) / 2))
    )
    is_measured = numbers_fit and not all(re.fullmatch(r"(19|20)\d\d", cell) for cell in numbers)
    return table.decide_header(is_data, sum(fits) < max(1, len(fits) / 2) and not is_measured)


def _check_target(target: Categories, labels: Profile) -> None:
    most = 30 if labels.is_numeric and all(map(float.is_integer, labels.numbers)) else 10
    is_continuous = labels.is_numeric and labels.n_values > min(most, max(3, labels.size / 2))
    if is_continuous or labels.n_values > max(20, labels.size / 2):
        looks = f"looks {'continuous' if is_continuous else 'like names or text'}"
        values = f"{labels.n_values:,} values" if labels.is_whole else "thousands of values"
        other_fix = f", or confirm that these are classes with {target.option('category')}"
        raise bad_target(
            target, f"{looks}, with {values} in {plural(labels.size, 'row')}", other_fix
        )


def _check_second_header(table: Table, columns: list[Column]) -> None:
    """An example has a number where the others do or, in a table without numbers, their categories."""
    (line, cells), numeric = (
        table.ends[0],
        [column for column in columns if isinstance(column, Numbers)],
    )
    fits = verdicts(numeric or [c for c in columns if isinstance(c, Categories)], cells).values()
    if not (any(fits) if numeric else fits and all(fits)):
        advice = (
            f"remove it, pass --skip {line - 1} if it has the names, or move it down if it is data"
        )
        raise PynbError(f"line {line} gives units or a second header; {advice}")


def _check_totals(table: Table, columns: list[Numbers], lines: Collection[int]) -> None:
    """A row of totals is known by its sums, whatever it is called. Averages and the like may follow it."""
    sums, rows, ends = [0.0] * len(columns), dict[int, Any](), [line for line, _ in table.ends]
    for block in table.blocks("surveyed"):
        values = [[x or 0.0 for x in column.read(block)] for column in columns]
        sums = list(map(sum, values, sums))
        rows.update((line, row) for line, *row in zip(block.lines, *values) if line in ends)
    for line in lines:
        apart = [rows[line]] if line == ends[0] else [rows[end] for end in ends if end >= line]
        # Sums of 0, 1 and 2 come about by chance.
        found = [
            (x, total - x - sum(below))
            for total, x, *below in zip(sums, *apart)
            if x not in (0, 1, 2)
        ]
        are_sums = [isclose(x, above, rel_tol=1e-3) for x, above in found]
        if sum(are_sums) >= max(1, len(are_sums) / 2):
            raise PynbError(f"line {line} is a row of totals, not an example; remove it")
