"""One row, in whatever form, as a plain list or dict."""

from __future__ import annotations

from ..cells import as_list, plain
from ..errors import PynbError, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Key, Row, Sequence


def as_row(row: Any, by_position: bool) -> Row:
    """Whatever has names goes by name, unless the model's columns have none."""
    if type(row) is list or type(row) is dict or type(row) is tuple:
        return row
    if hasattr(row, "keys") and hasattr(row, "items"):
        return {key: plain(value) for key, value in row.items()}
    names, cells = fields_of(row)
    if names and not by_position:
        return dict(zip(distinct(names), cells))
    if isinstance(row, tuple) and not by_position and repr(row)[0] != "(":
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


class Record(list):  # type: ignore[type-arg]
    """Named cells that, unlike a dict, claim to be a whole row."""

    def __init__(self, cells: dict[Key, Any]) -> None:
        super().__init__(cells.values())
        self._fields = list(cells)


def snapshot(row: Any, by_position: bool) -> Row:
    """A row that stays as it is, though a generator may fill the same buffer again."""
    if type(row) is str or type(row) is tuple:
        return row
    try:
        if hasattr(row, "copy"):
            return row.copy()
        copy = as_row(row, by_position)
        return Record(copy) if type(copy) is dict and not hasattr(row, "items") else copy
    except PynbError:
        return row  # It is refused later, with its number.
