"""Rows in any form, read in blocks. Only this file knows lists from arrays, frames and matrices.

A likelihood's `form` says what it is given. A "table" or "counts" row is a list or a dict, where
an absent key is missing in a table and 0 in counts. A "text" row passes through as it is.
"""

from __future__ import annotations

from itertools import islice

from ..cells import HEAVIEST, LIGHTEST, as_list, plain, to_float
from ..errors import PynbError, in_row, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Iterable, Iterator, Key, Row, Sequence
    from .columns import Columns

BLOCK = 2000  # rows: enough for C to do the looping, few enough to stay in the processor's cache


def each(name: str, values: Any) -> Iterator[Any]:
    """An iterator over rows, labels or weights. Text and dicts iterate too, but by mistake."""
    if type(values) is list:
        return iter(values)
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


def streamed(rows: Iterator[Row]) -> Iterator[list[Row]]:
    while True:
        # A generator may fill the same list again for every row.
        block = [row.copy() if hasattr(row, "copy") else row for row in islice(rows, BLOCK)]
        if not block:
            return
        yield block


def sparse_rows(matrix: Any, keys: Sequence[Key]) -> list[Row]:
    matrix = matrix.copy()
    matrix.sum_duplicates()
    ends, values = matrix.indptr.tolist(), matrix.data.tolist()
    names = [keys[position] for position in matrix.indices.tolist()]
    return [dict(zip(names[start:end], values[start:end])) for start, end in zip(ends, ends[1:])]


def blocks_of(X: Any, columns: Columns, form: str) -> tuple[Any, Iterable[list[Row]]]:
    """The keys that X gives its columns, if it does, and its rows in blocks."""
    if type(X) is list:
        return None, sliced(X) if len(X) > BLOCK or not X else (X,)
    dimensions = getattr(X, "ndim", 0)
    if form == "text" and dimensions > 1:
        raise PynbError("X is a table; pass its one column of messages, or use MixedNB")
    if dimensions == 2 and hasattr(X, "tocsr"):
        keys = columns.for_width(X.shape[1])
        if form == "table":
            return keys, (part.toarray().tolist() for part in sliced(X.tocsr(), 1 + 10**6 // len(keys)))
        return keys, (sparse_rows(part, keys) for part in sliced(X.tocsr()))
    if dimensions == 2 and hasattr(X, "iloc"):
        blocks = (list(zip(*[as_list(column) for _, column in part.items()])) for part in sliced(X))
        return frame_names(X, columns), blocks
    if dimensions and hasattr(X, "tolist"):
        return None, map(list if field_names(X) else as_list, sliced(X))
    return None, streamed(each("X", X))


def frame_names(frame: Any, columns: Columns) -> list[Key] | None:
    """A frame's column names, or None where its columns go by position."""
    names = [plain(name) for name in frame.columns]
    positions = list(range(len(names)))
    if not names:
        raise PynbError("X has no columns")
    if len(set(names)) < len(names):
        raise PynbError(f"two columns are named {shown(max(names, key=names.count))}; rename one")
    if set(names) != set(positions):
        return None if columns.positional else names
    if names != positions and not columns.names:
        raise PynbError(f"the columns {shown(names)} are positions out of order; sort or rename them")
    return None if names == positions else names


def one_row(row: Any) -> Any:
    """The row as a table of its own."""
    if getattr(row, "ndim", 0) == 2 and row.shape[0] == 1:
        return row
    return row.reshape(1, -1) if hasattr(row, "tocsr") and row.ndim == 1 else [row]


def as_row(row: Any, columns: Columns) -> Row:
    """A list, a tuple or a dict. A named tuple or a record goes by name if the model knows its names."""
    if type(row) is list or type(row) is dict:
        return row
    if hasattr(row, "keys") and hasattr(row, "items"):
        return dict(row.items())
    names = getattr(row, "_fields", None) or field_names(row)
    if names and not columns.positional and any(name in columns.known for name in names):
        return dict(zip(names, as_list(row)))
    row = as_list(row)
    if not isinstance(row, (list, tuple, range)):
        raise PynbError(
            f"{shown(row)}, is not a list or a dict; "
            "for one row write predict([row]), and for one column [[x] for x in X]"
        )
    return row


def field_names(records: Any) -> Any:
    return getattr(getattr(records, "dtype", None), "names", None)


def all_lists(rows: list[Row], width: int) -> bool:
    for row in rows:  # noqa: SIM110 (for one row, `all` is slower)
        if (type(row) is not list and type(row) is not tuple) or len(row) != width:
            return False
    return True


def query_blocks(X: Any, columns: Columns, form: str) -> Iterator[tuple[int, list[Row], bool]]:
    """Yield each block's first row number, its rows, and whether all are in their usual form."""
    names, blocks = blocks_of(X, columns, form)
    if names and form == "counts" and hasattr(X, "iloc"):  # A frame is not sparse: it lists its zeros.
        check_spelling(dict(zip(names, names)), columns)
    by_position = columns.positional or form == "table"
    start = 0
    for rows in blocks:
        usual = True
        if form != "text" and not (names is None and by_position and all_lists(rows, len(columns.names))):
            rows = query_rows(start, rows, names, columns, form)
            usual = form != "table" or dict not in map(type, rows)
        yield start, rows, usual
        start += len(rows)
    if not start:
        raise PynbError("X has no rows")


def query_rows(start: int, rows: list[Row], names: Any, columns: Columns, form: str) -> list[Row]:
    order = columns.in_order() if form == "table" else ()
    matched: list[Row] = []
    try:
        for given in rows:
            row = as_row(given, columns)
            if type(row) is not dict:
                keys = names or columns.for_width(len(row))
                if keys != order and (form == "table" or type(keys) is not range):
                    row = dict(zip(keys, row))
            if type(row) is dict:
                row = in_table_order(row, order, columns) if form == "table" else by_key(row, columns)
            matched.append(row)
    except PynbError as error:
        raise in_row(start + len(matched), error) from None
    return matched


def in_table_order(row: dict[Key, Any], order: Sequence[Key], columns: Columns) -> Row:
    try:
        return [row[name] for name in order]
    except KeyError:
        check_spelling(row, columns)
    # A few cells of a very wide table stay a dict, to cost no more than they hold.
    return row if len(order) > 100 + 10 * len(row) else [row.get(name) for name in order]


def check_spelling(row: dict[Key, Any], columns: Columns) -> None:
    """A query may have extra columns, or lack some. Both at once is probably a slip."""
    extra = [name for name in row if name not in columns.known]
    if extra and len(row) - len(extra) < len(columns.names):
        lacking = next(name for name in columns.names if name not in row)
        raise PynbError(
            f"column {shown(extra[0])}: it is unknown, and {shown(lacking)} is absent; "
            "correct the spelling, or drop the extra columns"
        )


def by_key(row: dict[Key, Any], columns: Columns) -> dict[Key, Any]:
    if columns.positional and not set(map(type, row)) <= {int}:
        row = {plain(key): value for key, value in row.items()}
        columns.check_names(row)
    return row


def training_blocks(X: Any, y: Any, sample_weight: Any, columns: Columns, form: str) -> Iterator[Any]:
    """Yield each block's row numbers, rows, labels, weights and columns. Weight 0 is no row."""
    keys, blocks = blocks_of(X, columns, form)
    all_labels = each("y", y)
    all_weights = None if sample_weight is None else each("sample_weight", sample_weight)
    start, named = 0, None
    for rows in blocks:
        numbers: Sequence[int] = range(start, start + len(rows))
        labels, weights = take("y", all_labels, numbers), None
        if all_weights is not None:
            weights = list(map(as_weight, numbers, take("sample_weight", all_weights, numbers)))
        start += len(rows)
        if weights and not all(weights):
            kept = [entry for entry in zip(numbers, rows, labels, weights) if entry[3]]
            if not kept:
                continue
            numbers, rows, labels, weights = map(list, zip(*kept))
        if form != "text":
            rows, keys = training_rows(numbers, rows, keys, columns, named)
            named = type(rows[0]) is dict
        names = keys or (() if form == "text" else keys_of(rows))
        yield numbers, rows, labels, weights, names
    if not start:
        raise PynbError("X has no rows")
    for _ in all_labels:
        raise PynbError(f"y is longer than X, which has {start} rows")
    for _ in all_weights or ():
        raise PynbError(f"sample_weight is longer than X, which has {start} rows")


def keys_of(rows: list[Row]) -> list[Key]:
    merged: dict[Key, Any] = {}
    for row in rows:
        merged.update(row)
    return list(merged)


def take(name: str, values: Iterator[Any], numbers: Sequence[int]) -> list[Any]:
    taken = list(islice(values, len(numbers)))
    if len(taken) < len(numbers):
        raise PynbError(f"{name} is shorter than X: it ends after {numbers[len(taken)]} rows")
    return taken


def as_weight(number: int, value: Any) -> float:
    weight = value if type(value) is float else to_float(value)
    if weight != 0 and not LIGHTEST <= weight <= HEAVIEST:
        raise in_row(number, f"weight {shown(value)}: it must be 0, or from {LIGHTEST} to {HEAVIEST}")
    return weight


def training_rows(
    numbers: Sequence[int], rows: list[Row], keys: Any, columns: Columns, named: bool | None
) -> Any:
    """Rows that are all dicts, or all lists of one width with their keys. The first row decides."""
    checked: list[Row] = []
    try:
        if named is None:
            first = as_row(rows[0], columns)
            named = type(first) is dict
            keys = keys if named or keys else columns.for_width(len(first))
        if not named and all_lists(rows, len(keys)):
            return rows, keys
        for given in rows:
            row = as_row(given, columns)
            if named != (type(row) is dict):
                raise PynbError(f"{shown(row)}, is unlike the rows before it; use lists or dicts throughout")
            if not named and len(row) != len(keys):
                raise PynbError(f"of width {len(row)}: expected {len(keys)} columns")
            checked.append(by_key(row, columns) if named else row)
    except PynbError as error:
        raise in_row(numbers[len(checked)], error) from None
    return checked, keys
