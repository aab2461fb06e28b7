"""Every form of X, as blocks of rows. Only here and in frames.py do libraries' containers differ."""

from __future__ import annotations

from itertools import islice

from ..cells import as_list
from ..errors import PynbError, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Iterable, Iterator, Key, Row, Sequence
    from .columns import Columns

BLOCK = 2000  # rows: enough for C to do the looping, few enough to stay in the processor's cache


class Container:
    """Any iterable of rows."""

    names: Sequence[Key] | None = None  # what the container itself calls its columns
    declared: Sequence[Key] = ()  # the columns that it says are categories
    is_table = False
    is_sparse = False

    def __init__(self, X: Any, columns: Columns) -> None:
        self.X, self.columns = X, columns

    def blocks(self, sparse: bool = False) -> Iterable[list[Row]]:
        """With `sparse`, a row may be a dict that leaves out its zeros."""
        X = self.X
        if type(X) is list:
            return sliced(X) if len(X) > BLOCK or not X else (X,)
        return self.streamed(each("X", X))

    def streamed(self, rows: Iterator[Row]) -> Iterator[list[Row]]:
        from .records import snapshot

        by_position = self.columns.positional
        while True:
            block = [snapshot(row, by_position) for row in islice(rows, BLOCK)]
            if not block:
                return
            yield block

    def numbers(self) -> Any:
        """All of it as a NumPy array of numbers, or None."""
        return None


def container(X: Any, columns: Columns) -> Container:
    if type(X) is list or not (hasattr(X, "shape") or hasattr(X, "collect")):
        return Container(X, columns)
    from .frames import shaped

    return shaped(X, columns)


def each(name: str, values: Any) -> Iterator[Any]:
    """An iterator over rows, labels or weights. Text and dicts iterate too, but by mistake."""
    if type(values) is list:
        return iter(values)
    if hasattr(type(values), "columns"):
        raise PynbError(f"{name} is a table; pass its one column, as in table[name]")
    if hasattr(values, "keys") and not hasattr(values, "shape") and name == "X":
        raise PynbError(
            "X needs one entry for each row, not a dict; pass [X] for one row, zip(*X.values()) for columns"
        )
    items: Iterable[Any] = as_list(values)
    try:
        if not (isinstance(items, (str, bytes, set)) or hasattr(items, "keys")):
            return iter(items)
    except TypeError:
        pass
    raise PynbError(f"{name} needs one entry for each row, but is {shown(values)}; put one in a list: [...]")


def sliced(X: Any, size: int = BLOCK) -> Iterator[Any]:
    length = X.shape[0] if hasattr(X, "shape") else len(X)
    return (getattr(X, "iloc", X)[start : start + size] for start in range(0, length, size))


def one_row(row: Any) -> Any:
    """The row as a table of its own."""
    shape: Any = getattr(row, "shape", ())
    if len(shape) == 2 and shape[0] == 1:
        return row
    return row.reshape(1, -1) if hasattr(row, "tocsr") and len(shape) == 1 else [row]
