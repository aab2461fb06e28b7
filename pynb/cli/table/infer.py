"""From a new table's own cells to its schema: its header, its target and each column's kind."""

from __future__ import annotations

from collections.abc import Mapping

from ...errors import PynbError
from ..output import some_of
from . import Options
from .cells import YES_NO, fold
from .columns import KINDS, Categories, Column, Numbers, Text, YesNo
from .delimiter import UNDIVIDED, find_delimiter
from .examples import check_has_two_classes, check_holds_classes, learn_categories
from .header import has_header_by_rows
from .kinds import holds_dates, kind_of, words_of
from .marks import decimal_mark, marks_shown
from .numbers import without_currency_sign
from .reading import Reading
from .schema import Schema
from .source import Source
from .survey import Findings, Profile, survey_table
from .table import Table


def infer(source: Source, options: Options, model: str | None = None) -> Reading:
    """Read a table that no model has seen. `model` is the name that `--model` gave, if any."""
    table = Table(source, options)
    if table.width == 1:
        raise _only_one_column(table)
    findings = _survey_and_settle_header(table)
    _drop_trailing_delimiters(table, findings.profiles)
    position = table.width - 1
    if options.target is not None:
        position = table.find(options.target, "--target")
    target = Categories(table.names[position], position, options.missing)
    others = dict(findings.profiles)
    labels = others.pop(position)
    columns = new_columns(table, others, model)
    schema = Schema(table.has_header, table.delimiter, target, columns, _repeats(table, position))
    if not schema.features:
        unused = some_of([column.name for column in schema.columns]) or "the rest"
        trouble = "no column is left to learn from besides the target"
        raise PynbError(f"{trouble}; to use {unused}, pass --kind")
    if table.given_kinds().get(position) != Categories.kind:
        check_holds_classes(target, labels)
    learn_categories(table, schema, findings)
    check_has_two_classes(target, labels)
    return Reading(table, schema, _date_columns(schema, others))


def _only_one_column(table: Table) -> PynbError:
    """A spreadsheet that opened a file with the wrong delimiter saves each line as one cell."""
    trouble = f"{table.source.name} has one column, so nothing is left to learn from"
    if find_delimiter([row.cells[0] for row in table.head]) in (UNDIVIDED, " "):
        return PynbError(f"{trouble}; check --delimiter")
    advice = "split it into columns in your spreadsheet, and save it again"
    return PynbError(f"{trouble}; if each line is in quotes as a whole, {advice}")


def _survey_and_settle_header(table: Table) -> Findings:
    """The survey leaves out the first row, to compare it with the rest. If it is data, it joins."""
    findings = survey_table(table, dict.fromkeys(range(table.width), ()))
    if not findings.ends:
        trouble = f"{table.source.name} has no rows below line {table.first.line}"
        raise PynbError(f"{trouble}, so there is too little to learn from")
    if has_header_by_rows(table, findings.profiles):
        return findings
    table.set_header(False)
    for title in table.titles:
        if len(title.cells) == table.width:  # With no header below it, it may be a sparse row.
            advice = f"pass --skip {table.first.line - 1}, or --skip 0 for data"
            raise PynbError(f"line {title.line} may be a title or data; {advice}")
    for position, cell in enumerate(table.first.cells):
        survey = findings.profiles[position].survey
        survey.add([cell] * (1 + table.n_repeats))
        findings.profiles[position] = Profile(survey, table.options.missing)
    return findings


def _drop_trailing_delimiters(table: Table, profiles: dict[int, Profile]) -> None:
    """A last column with neither a name nor a value must not be taken for the target."""
    while table.width > max(1, table.used_width) and not profiles[table.width - 1].size:
        del profiles[table.width - 1]
        table.drop_last_column()


def _repeats(table: Table, target_position: int) -> dict[str, str]:
    """Columns under the target's heading cannot go by their order, as a new table may lack it."""
    target = table.headings[target_position]
    return {name: each for name, each in table.repeated_headings().items() if each != target}


def _date_columns(schema: Schema, profiles: Mapping[int, Profile]) -> list[Column]:
    """Dates show the order of the rows, whatever kind the user has given them."""
    by_position = {column.position: column for column in schema.columns}
    return [
        by_position[position]
        for position, profile in profiles.items()
        if holds_dates(words_of(by_position[position].name), profile)
    ]


def new_columns(table: Table, profiles: Mapping[int, Profile], model: str | None) -> list[Column]:
    """A column of the right kind for each of these positions."""
    given_kinds = table.given_kinds()
    readers = {
        position: _reader(table, position, profile, given_kinds.get(position), model)
        for position, profile in profiles.items()
    }
    numeric = [profiles[position] for position in readers if issubclass(readers[position], Numbers)]
    files_marks = marks_shown(numeric)
    columns: list[Column] = []
    for position, reader in readers.items():
        name = table.names[position]
        profile = profiles[position]
        if issubclass(reader, Numbers):
            mark = table.options.decimal or decimal_mark(profile, "", files_marks, table.delimiter)
            needs_unit = bool(without_currency_sign(profile.unit))
            columns.append(reader(name, position, profile.missing, profile.unit, mark, needs_unit))
        else:
            columns.append(reader(name, position, profile.missing))
    return columns


def _reader(
    table: Table, position: int, profile: Profile, given_kind: str | None, model: str | None
) -> type[Column]:
    """`--kind` comes first, then what the chosen model can take, and then the column's cells."""
    if given_kind is not None:
        return KINDS[given_kind]
    is_unnamed_index = position == 0 and table.has_header and not table.first.cells[0]
    reader = kind_of("index" if is_unnamed_index else table.names[position], profile)
    if model == "text" and table.width == 2:
        return Text
    if model == "categorical" and reader in (Numbers, Text):
        return Categories
    if model == "bernoulli" and reader is Categories and _holds_yes_and_no(profile):
        return YesNo
    return reader


def _holds_yes_and_no(profile: Profile) -> bool:
    return all(fold(cell) in YES_NO for cell in profile.counts)
