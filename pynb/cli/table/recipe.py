"""How to read a table for a fitted model: as its own table was read, which `train` keeps in its metadata."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from typing import Any

from ...classifier import Classifier
from ...errors import PynbError, shown
from ..output import plural, some_of
from . import Table, add_table_arguments, missing_words
from .cells import NO_NUMBER, YES_NO, fold, fold_name, is_number
from .columns import KINDS, Categories, Column, Numbers, YesNo
from .reading import Reading
from .rows import UNDIVIDED
from .source import Source, open_source
from .survey import Profile

USUAL_MARKS = {",": ".", ";": ","}  # The decimal mark that goes with a delimiter.


def recipe_of(reading: Reading) -> dict[str, Any]:
    table, target = reading.table, reading.target
    assert target
    columns = [
        {"name": column.name, "kind": column.kind}
        | ({"decimal": column.mark, "unit": column.unit} if isinstance(column, Numbers) else {})
        for column in reading.columns
    ]
    return {
        "header": table.has_header,
        "delimiter": table.delimiter,
        "missing": sorted(table.missing),
        "codes": True,
        "target": target.position,
        "target_name": target.name,
        "columns": columns,
    }


def rows_for(model: Classifier, path: str) -> list[Any]:
    """A table's rows as the model takes them, read as `pynb predict` reads them without options."""
    parser = ArgumentParser()
    add_table_arguments(parser)
    args = parser.parse_args(["--", path])
    with open_source(path, args.encoding) as source:
        return [row for _, rows, _ in follow(model, source, args).blocks() for row in rows]


def follow(model: Classifier, source: Source, args: Namespace, learns: bool = False) -> Reading:
    """A model that `learns` from the table takes new categories and classes in their commonest spellings."""
    recipe = _Recipe(model, args)
    names = {fold_name(column.name) for column in recipe.columns if recipe.named}
    expected = names if args.header is not False and names else None if args.header else ()
    table = Table(source, args, recipe.delimiter_for(source.head, names, args), expected)
    recipe.match(table, args)
    target = None if recipe.target.position is None else recipe.target
    reading = Reading(table, recipe.columns, recipe.features, target)
    keys = list(model._kinds())
    reading.suit(model, as_messages=not keys)
    reading.keys = () if model._fitted().columns.list_width else keys  # Training may have left no one order.
    sorts = (Numbers, Categories) if learns else Numbers
    wanted = {
        c.position: c for c in [*recipe.features, target] if isinstance(c, sorts) and c.position is not None
    }
    surveys = table.surveys(wanted)
    for position, each in wanted.items():
        if isinstance(each, Categories):  # The model's own also tell whether NA is a code.
            surveys[position].add(list(each.known))
    profiles = {j: Profile(survey, recipe.target.missing) for j, survey in surveys.items()}
    if table.width > 1 and table.delimiter != recipe.delimiter:  # Saved by another program.
        for column in recipe.features:
            if isinstance(column, Numbers) and USUAL_MARKS.get(table.delimiter, column.mark) != column.mark:
                column.mark = ".," * bool(column.mark)
    reading.settle_numbers(profiles, args)
    if learns:
        reading.learn_spellings(profiles)
    return reading


class _Recipe:
    """`columns` are those besides the target. Unless they are `named`, they are matched by position."""

    def __init__(self, model: Classifier, args: Namespace) -> None:
        try:
            self._load(model, args)
        except (KeyError, TypeError, ValueError, AttributeError):
            raise PynbError("the model file's record of its columns is damaged; train it again") from None
        for key, column in zip(model._kinds(), self.features):
            if isinstance(column, Categories):
                column.know(sorted(model._fitted().columns.categories.get(key, ()), key=str))
        self.target.know(model.classes_)

    def _load(self, model: Classifier, args: Namespace) -> None:
        kinds = model._kinds() or {0: "text"}
        has_names = any(isinstance(key, str) for key in kinds)
        saved = model.metadata_.get("table", {"header": has_names, "columns": [], "codes": True})
        self.named, self.target_position = bool(saved["header"]), saved.get("target")
        self.delimiter = _text(saved.get("delimiter", ""))
        missing = frozenset(map(fold, saved.get("missing", []))) | missing_words(args)
        self.target = Categories(_text(saved.get("target_name", "")), None, missing)
        self.columns = [_column(entry, missing, "codes" in saved) for entry in saved["columns"]]
        # The record lacks the columns of a model fitted in Python, and any that Python has added since.
        recorded = (column for column in self.columns if column.is_feature)
        by_key = {column.name if has_names else j: column for j, column in enumerate(recorded)}
        self.features = []
        for number, (key, kind) in enumerate(kinds.items(), 1):
            reader = YesNo if kind == "count" else KINDS[kind]
            column = by_key.pop(key, None)
            if column is None:
                column = reader(str(key) if has_names else f"column {number}", None, missing)
                self.columns.append(column)
            elif not issubclass(reader, type(column)) and not isinstance(column, reader):
                raise ValueError
            self.features.append(column)
        if by_key or ("table" in model.metadata_ and not saved["columns"]):
            raise ValueError

    def delimiter_for(self, head: list[str], names: set[str], args: Namespace) -> str:
        """Bare messages must not be split at their commas, nor numbers at their decimal mark."""
        if len(self.features) > 1:
            return self.delimiter
        if names and args.header is not False:
            is_bare = any(fold_name(line.strip().strip('"')) in names for line in head[:20])
            row_name = re.compile(rf'\s*"?\d+"?{re.escape(self.delimiter)}')
            is_bare &= not ("column1" in names and len(names) > 1 and all(map(row_name.match, head[1:])))
        else:
            [column] = self.features
            mark = column.mark if isinstance(column, Numbers) else None
            between = re.escape(f",;|\t{self.delimiter}".replace(mark or "\0", ""))
            labels = set(map(fold, self.target.known))
            split = [re.split(f"[{between}]", line.replace('"', "")) for line in head if line.strip()]
            labelled = sum(len(cells) > 1 and not labels.isdisjoint(map(fold, cells)) for cells in split)
            has_others = args.target or args.kind or len(self.columns) > 1 or labelled >= len(split) / 2
            is_bare = mark in (None, ",") and not has_others
        return UNDIVIDED if is_bare else self.delimiter

    def match(self, table: Table, args: Namespace) -> None:
        """Settle the header, and give each column its position in this table."""
        by_name = self.named and args.header is not False
        table.set_header(by_name or bool(args.header) or not self._is_data(table, args))
        if by_name:
            self._match_names(table, args)
        else:
            self._match_in_order(table, args)
        given = table.given_kinds(args)
        for column in self.columns:
            kind = given.get(-1 if column.position is None else column.position, column.kind)
            if kind != column.kind and not (isinstance(column, YesNo) and kind == Numbers.kind):
                raise PynbError(f"--kind: the model was trained with {shown(column.name)} as {column.kind}")
        if self.target.position is not None:
            self.target.name = table.names[self.target.position]

    def _match_names(self, table: Table, args: Namespace) -> None:
        positions = table.positions(column.name for column in self.columns)
        for column, position in zip(self.columns, positions):
            column.position = position
        lacking = [column.name for column in self.features if column.is_feature and column.position is None]
        if lacking and set(positions) == {None}:
            raise PynbError(
                f"no header names the model's columns ({some_of(lacking)}); for that order, pass --no-header"
            )
        if lacking:
            raise PynbError(f"the model needs columns that {table.source.name} lacks: {some_of(lacking)}")
        others, name = sorted({*range(table.width)}.difference(positions)), args.target or self.target.name
        found = table.position(name) if name else self._find_labels(table, others)
        self.target.position = found if found in others else None

    def _match_in_order(self, table: Table, args: Namespace) -> None:
        """The table's columns less the labels and, if that leaves too many, those that `--kind` ignores."""
        needed, given = len(self.columns), table.given_kinds(args)
        positions = list(range(max(table.used_width, min(table.width, needed + 1))))
        self.target.position = None if args.target is None else table.find(args.target, "--target")
        positions = [j for j in positions if j != self.target.position]
        if len(positions) > needed:
            positions = [j for j in positions if given.get(j) != "ignore"]
        if len(positions) == needed + 1 and args.target is None:
            self.target.position = self._find_labels(table, positions)
            positions = [j for j in positions if j != self.target.position]
        if len(positions) != needed:
            raise PynbError(
                f"the model takes {plural(needed, 'column')} by position, not {len(positions)}; "
                "name a column of labels with --target, and any others with --kind COLUMN=ignore"
            )
        for column, position in zip(self.columns, positions):
            column.position = position

    def _find_labels(self, table: Table, positions: list[int]) -> int | None:
        """The column that holds the model's classes, if just one does or it is where it was in training."""
        rows = table.head or [table.first]
        fitting = [
            j
            for j in positions
            if sum(_knows(self.target, cells[j]) is not False for cells in rows if j < len(cells))
            > 0.9 * len(rows)
        ]
        if self.target_position in fitting:
            return int(self.target_position)
        return fitting[0] if len(fitting) == 1 else None

    def _is_data(self, table: Table, args: Namespace) -> bool:
        """A few rows cannot show whether the first is like the rest, but the model can."""
        if args.header is False or not table.head:
            return True
        self._match_in_order(table, args)
        first = [
            (c, table.first[c.position]) for c in [*self.features, self.target] if c.position is not None
        ]
        verdicts = {column: _knows(column, cell) for column, cell in first}
        if table.numbers_its_columns():
            raise table.unsure_of_header()
        if True in verdicts.values() or False not in verdicts.values():
            return True
        # One stray word among numbers is a header only where the model does not know that it had none.
        words = sum(v is False and isinstance(c, Numbers) for c, v in verdicts.items())
        is_name = verdicts.get(self.target) is False or words > (self.target_position is not None)
        if is_name and all(len(cell.split()) <= 4 for cell in table.first):
            return False
        raise table.unsure_of_header()


def _column(entry: dict[str, Any], missing: frozenset[str], has_codes: bool) -> Column:
    """Format 1 knew no unit but the percent, and no codes that differ in letter case."""
    column = KINDS[entry["kind"]](_text(entry["name"]), None, missing)
    if isinstance(column, Numbers):
        column.mark = {"": "", ".": ".", ",": ","}[entry["decimal"]]
        column.unit = _text(entry.get("unit", "%" if entry.get("percent") else ""))
    elif isinstance(column, Categories):
        column.has_codes = has_codes
    return column


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _knows(column: Column, cell: str) -> bool | None:
    """Whether the model knows a cell for one of the column's values, where it can tell."""
    if isinstance(column, Categories) and column.usual(cell) in column.known:
        return True
    if Column.value(column, cell) is None or fold(cell) in NO_NUMBER:
        return None
    if isinstance(column, Numbers):
        return is_number(cell, column.unit or "") or (isinstance(column, YesNo) and fold(cell) in YES_NO)
    return False if isinstance(column, Categories) else None
