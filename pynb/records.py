"""One row, in whatever form, as a plain list, dict or message."""

from __future__ import annotations

from itertools import islice

from .cells import BLOCK, as_list, plain
from .errors import PynbError, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .header import Header
    from .hints import Any, Iterator, Key, Row, Sequence


def as_row(row: Any, header: Header, is_query: bool) -> Row:
    """Whatever has names goes by name, unless the model's columns have none."""
    if type(row) is list or type(row) is dict or type(row) is tuple:
        return row
    if hasattr(row, "keys") and hasattr(row, "items"):
        return {key: plain(value) for key, value in row.items()}
    names, cells = fields_of(row)
    if names and not header.width:
        if is_query:  # Unlike a dict of counts, a record claims to be a whole row.
            header.check_spelling(names)
        return dict(zip(distinct(names), cells))
    if isinstance(row, tuple) and not header.width and repr(row)[0] != "(":
        raise PynbError(f"{shown(row)}, has names that cannot be read here; pass a dict, or list(row)")
    if isinstance(row, str):
        raise PynbError(
            f"{shown(row)}, is not a list or a dict; TextNB takes messages, and a row of one cell is [x]"
        )
    if not isinstance(cells, (list, tuple, range)):
        raise PynbError(
            f"{shown(cells)}, is not a list or a dict; "
            "for one row write predict([row]), and for one column [[x] for x in X]"
        )
    return cells if type(cells) is list else list(cells)


def as_message(row: Any) -> Row:
    """A string, or a list of plain strings. A record of one cell is the message in it."""
    if isinstance(row, str) or (type(row) is list and set(map(type, row)) <= {str}):
        return row
    if type(row) is dict:
        names, cells = list(row), list(row.values())
    else:
        names, cells = (None, as_list(row)) if hasattr(row, "items") else fields_of(row)  # type: ignore[assignment]
    is_text = isinstance(cells, (list, tuple)) and all(isinstance(cell, str) for cell in cells)
    if not is_text or (names and len(names) > 1):
        raise PynbError(f"{shown(row)}, is not a message: give a string, or a list of strings")
    return cells[0] if names else list(map(str, cells))


def fields_of(row: Any) -> tuple[Sequence[Key] | None, Any]:
    """The names, if any, and the cells of a named tuple, a record, a database's row or a dataclass."""
    if hasattr(row, "__dataclass_fields__"):
        import dataclasses

        declared = [field.name for field in dataclasses.fields(row)]
        return declared, [getattr(row, name) for name in declared]
    if hasattr(row, "_fields"):
        return row._fields, list(row)
    if hasattr(row, "keys"):
        return row.keys(), [row[position] for position in range(len(row))]
    names = getattr(getattr(row, "dtype", None), "names", None)
    return names, [plain(row[name]) for name in names] if names else as_list(row)


def distinct(names: Sequence[Key]) -> tuple[Key, ...]:
    names = tuple(names)
    if len(set(names)) < len(names):
        raise PynbError(f"two columns are named {shown(max(names, key=names.count))}; rename one")
    return names


def streamed(rows: Iterator[Row], header: Header, is_query: bool) -> Iterator[list[Row]]:
    """Blocks of rows that stay as they are, though a generator may fill the same buffer again."""

    def snapshot(row: Any) -> Row:
        try:
            return (
                row
                if type(row) is str
                else row.copy()
                if hasattr(row, "copy")
                else as_row(row, header, is_query)
            )
        except PynbError:
            return row  # It is refused later, with its number.

    while True:
        block = list(map(snapshot, islice(rows, BLOCK)))
        if not block:
            return
        yield block
