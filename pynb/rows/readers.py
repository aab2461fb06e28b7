"""Row readers: each gives a likelihood its rows in the form that it takes, matched to the known columns."""

from __future__ import annotations

from ..cells import plain
from ..errors import PynbError, in_row, shown
from .containers import BLOCK, Container

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Iterator, Key, Row, Sequence
    from .columns import Columns


class QueryBlock:
    """`start` is the first row's number. Unless they are `usual`, the rows must not be scored quickly."""

    def __init__(self, start: int, rows: list[Row], usual: bool = True) -> None:
        self.start, self.rows, self.usual = start, rows, usual


class RowReader:
    sparse = False  # Whether a cell that a dict lacks is 0.
    has_columns = True
    most_columns = 10**6

    def plain_rows(self, rows: list[Row], columns: Columns) -> list[Row] | None:
        """The rows of a query if that takes no matching, as it seldom does; otherwise None."""
        raise NotImplementedError

    def matched(self, row: Row, columns: Columns) -> Row:
        """A dict of a query, as the likelihood takes it."""
        raise NotImplementedError

    def complete(self, row: Row, columns: Columns) -> tuple[Any, ...] | None:
        """The cells of a plain row of a table that has just the known columns, in their order."""
        return None

    def are_usual(self, rows: list[Row]) -> bool:
        return True

    def check(self, X: Container, columns: Columns) -> None:
        """Refuse a container whose columns cannot be meant for this model."""

    def queries(self, X: Container, columns: Columns) -> Iterator[QueryBlock]:
        self.check(X, columns)
        start, order = 0, columns.in_order() if X.names else None
        for given in X.blocks(self.sparse):
            rows = self.plain_rows(given, columns) if X.names is None else None
            if rows is None and X.names == order and all_lists(given, len(order or ())) and not self.sparse:
                rows = given
            if rows is None:
                rows = self.match_each(start, given, X.names, columns)
            yield QueryBlock(start, rows, self.are_usual(rows))
            start += len(rows)
        if not start:
            raise PynbError("X has no rows")

    def match_each(self, start: int, rows: list[Row], names: Any, columns: Columns) -> list[Row]:
        from .records import as_row

        matched: list[Row] = []
        try:
            for given in rows:
                row = as_row(given, columns.positional)
                if type(row) is dict and not hasattr(given, "items"):  # A record is a whole row.
                    check_spelling(row, columns)
                if type(row) is not dict:
                    keys = names or columns.for_width(len(row))
                    row = row if type(keys) is range else dict(zip(keys, row))
                matched.append(self.matched(row, columns) if type(row) is dict else row)
        except PynbError as error:
            raise in_row(start + len(matched), error) from None
        return matched

    def training_rows(
        self, numbers: Sequence[int], rows: list[Row], keys: Any, named: bool | None, columns: Columns
    ) -> tuple[list[Row], Any]:
        """Rows that are all dicts, or all lists of one width with their keys. The first row decides."""
        checked: list[Row] = []
        try:
            if named is None and not keys and type(rows[0]) is list:
                keys = columns.for_width(len(rows[0]))
            if not named and keys and all_lists(rows, len(keys)):
                return rows, keys
            if named is not False and not columns.width and set(map(type, rows)) == {dict}:
                return rows, keys
            from .records import as_row

            for given in rows:
                row = as_row(given, columns.positional)
                if named is None:
                    named = type(row) is dict
                    keys = keys if named or keys else columns.for_width(len(row))
                if named != (type(row) is dict):
                    raise PynbError(
                        f"{shown(row)}, is unlike the rows before it; use lists or dicts throughout"
                    )
                if not named and len(row) != len(keys):
                    raise PynbError(f"of width {len(row)}: expected {len(keys)} columns")
                checked.append(by_key(row, columns) if named else row)
        except PynbError as error:
            raise in_row(numbers[len(checked)], error) from None
        return checked, keys


class TableReader(RowReader):
    """A row is a list with a cell for every column. What a dict lacks is missing."""

    def plain_rows(self, rows: list[Row], columns: Columns) -> list[Row] | None:
        first = rows[0]
        if type(first) is list and len(rows) == 1:
            return rows if 0 < len(first) == columns.list_width else None
        if type(first) is not dict:
            return rows if all_lists(rows, columns.list_width) else None
        complete: list[Row] = list(map(self.complete, rows, [columns] * len(rows)))
        return complete if all(complete) else None

    def complete(self, row: Row, columns: Columns) -> tuple[Any, ...] | None:
        if type(row) is dict:
            return tuple(row.values()) if tuple(row) == (columns.order or columns.in_order()) else None
        return (
            tuple(row)
            if (type(row) is list or type(row) is tuple) and len(row) == columns.list_width
            else None
        )

    def matched(self, row: Row, columns: Columns) -> Row:
        order = columns.in_order()
        try:
            return [row[name] for name in order]
        except KeyError:
            check_spelling(row, columns)
        # A few cells of a very wide table stay a dict, to cost no more than they hold.
        return row if len(order) > 100 + 10 * len(row) else [row.get(name) for name in order]

    def are_usual(self, rows: list[Row]) -> bool:
        return dict not in map(type, rows)


class CountReader(RowReader):
    """A row is a dict, where what is lacking is 0, or a list if the columns are positions."""

    sparse = True
    most_columns = 2**32

    def plain_rows(self, rows: list[Row], columns: Columns) -> list[Row] | None:
        is_plain = all_lists(rows, columns.width) if columns.width else set(map(type, rows)) == {dict}
        return rows if is_plain else None

    def matched(self, row: Row, columns: Columns) -> Row:
        return by_key(row, columns)

    def check(self, X: Container, columns: Columns) -> None:
        if X.names and not X.is_sparse:  # A frame lists its zeros, so it should lack no column.
            check_spelling(dict(zip(X.names, X.names)), columns)


def all_lists(rows: list[Row], width: int) -> bool:
    if len(rows) > BLOCK // 100:
        return width > 0 and set(map(type, rows)) <= {list, tuple} and set(map(len, rows)) == {width}
    for row in rows:  # noqa: SIM110 (for one row, `all` is slower)
        if (type(row) is not list and type(row) is not tuple) or len(row) != width:
            return False
    return width > 0


def check_spelling(row: dict[Key, Any], columns: Columns) -> None:
    """A query may have extra columns, or lack some. Both at once is probably a slip."""
    extra = [name for name in row if name not in columns.known]
    if extra and len(row) - len(extra) < len(columns.known):
        lacking = next(name for name in columns.in_order() if name not in row)
        raise PynbError(
            f"column {shown(extra[0])}: it is unknown, and {shown(lacking)} is absent; "
            "correct the spelling, or drop the extra columns"
        )


def by_key(row: dict[Key, Any], columns: Columns) -> dict[Key, Any]:
    if columns.width and not set(map(type, row)) <= {int}:
        row = {plain(key): value for key, value in row.items()}
        columns.check_names(row)
    return row
