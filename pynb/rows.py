"""The door. Whatever form X has, it leaves here in blocks of one form: some keys, and a cell of each in every row.

A row of counts, or a message, is the one cell of the column None.
"""

from __future__ import annotations

from itertools import islice

from .cells import BLOCK, HEAVIEST, LIGHTEST, as_list, flattened, sliced, tally_lists, to_float
from .errors import PynbError, in_row, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .header import Header
    from .hints import Any, Callable, Counts, Iterable, Iterator, Key, Label, Row, Sequence, Weights

WHOLE = (None,)  # the keys of a row that is one cell
DICTS_KEEP_ORDER = list({2: 0, 1: 0, 0: 0}) == [2, 1, 0]  # MicroPython's do not.


class Block:
    """Some rows, with their numbers in X. `rows` is a list, or a NumPy array of ordinary numbers."""

    labels: Any = None
    weights: Weights = None
    names: Sequence[Key] = ()  # what every row called its cells, unless they were
    dicts: Sequence[dict[Key, Any]] = ()  # these dicts
    declared: Sequence[Key] = ()  # the columns that a frame says are categories

    def __init__(self, numbers: Sequence[int], keys: Sequence[Key], rows: Any) -> None:
        self.numbers, self.keys, self.rows = numbers, keys, rows

    def row(self, index: int) -> Sequence[Any]:
        row = self.rows[index] if type(self.rows) is list else self.rows[index].tolist()
        return (row,) if self.keys is WHOLE else row  # type: ignore[no-any-return]

    def columns(self) -> Iterable[Sequence[Any]]:
        return columns_of(self.keys, self.rows)

    def only(self, indexes: Sequence[int]) -> Block:
        """A block of some of the rows, as they came."""
        rows = as_list(self.rows)
        part = Block([self.numbers[i] for i in indexes], self.keys, [rows[i] for i in indexes])
        part.labels = self.labels and [self.labels[i] for i in indexes]
        part.weights = self.weights and [self.weights[i] for i in indexes]
        part.names, part.declared = self.names, self.declared
        return part

    def mentions(self) -> Counts:
        """The weight of the rows that had each name."""
        if self.dicts:
            return tally_lists(self.dicts, self.weights)
        return dict.fromkeys(self.names, sum(self.weights) if self.weights else len(self.rows))

    def layouts(self) -> Iterable[Sequence[Key]]:
        """The orders in which rows gave their names."""
        return (map(tuple, self.dicts) if DICTS_KEEP_ORDER else ()) if self.dicts else [self.names]

    def convert(self, function: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
        """The function of each row's item. A refusal names the row."""
        done: list[Any] = []
        try:
            for item in items:
                done.append(function(item))
        except PynbError as error:
            raise in_row(self.numbers[len(done)], error) from None
        return done


def columns_of(keys: Sequence[Key], rows: Any) -> Iterable[Sequence[Any]]:
    """The cells of each key."""
    if keys is WHOLE:
        return [rows]
    if type(rows) is not list:
        from .arrays import array_columns

        return array_columns(rows)
    if len(rows) < 200:
        return zip(*rows)
    cells = flattened(rows)
    return (cells[position :: len(keys)] for position in range(len(keys)))


class Reader:
    """Reads the X of one call. A subclass says what a row is."""

    is_whole = True  # whether a row is one cell
    has_header = True  # whether a row's cells have names or positions
    sparse = False  # whether a row may leave out its zeros

    def __init__(self, header: Header, is_query: bool, takes_arrays: bool) -> None:
        self.header, self.is_query, self.takes_arrays = header, is_query, takes_arrays
        self.were_dicts: bool | None = None  # what the first row was

    @staticmethod
    def lone(row: Row, header: Header) -> Block | None:
        """The block of one row, if that needs no matching, as it seldom does."""
        return None

    def matched(self, block: Block) -> Iterable[Block]:
        """The rows as they came, made to fit the header."""
        raise NotImplementedError

    def queries(self, X: Any) -> Iterator[Block]:
        for block in self.pieces(X):
            yield from self.matched(block)

    def examples(self, X: Any, y: Any, sample_weight: Any) -> Iterator[Block]:
        """The rows with their labels and weights. Those of weight 0 are left out."""
        pieces, end = self.pieces(X), 0
        labels = y if type(y) is list or is_array_of_labels(y) else each("y", y)
        weights = None if sample_weight is None else each("sample_weight", sample_weight)
        for block in pieces:
            block.labels, end = taken("y", labels, block.numbers), end + len(block.numbers)
            if type(block.rows) is list:
                block.labels = as_list(block.labels)
            if weights is not None:
                block.weights = block.convert(as_weight, taken("sample_weight", weights, block.numbers))
                if not all(block.weights):
                    block = block.only([i for i, weight in enumerate(block.weights) if weight])
            if len(block.rows):
                yield from self.matched(block)
        for name, values in ("y", labels), ("sample_weight", weights or ()):
            for _ in values[end:] if hasattr(values, "__getitem__") else values:  # type: ignore[index]
                raise PynbError(f"{name} is longer than X, which has {end} rows")

    def pieces(self, X: Any) -> Iterator[Block]:
        """The rows as they come, a block at a time."""
        names: Sequence[Key] = ()
        declared: Sequence[Key] = ()
        if type(X) is list:
            pieces = sliced(X, BLOCK)
        elif hasattr(X, "shape") or hasattr(X, "collect"):
            from .frames import opened

            names, declared, pieces = opened(X, self.header, self.sparse, self.takes_arrays)
            self.check_table(X, names)
        else:
            from .records import streamed

            pieces = streamed(each("X", X), self.header, self.is_query)
        start = 0
        for rows in pieces:
            block = Block(range(start, start + len(rows)), (), rows)
            block.names, block.declared, start = names, declared, start + len(rows)
            yield block
        if not start:
            raise PynbError("X has no rows")

    def check_table(self, X: Any, names: Sequence[Key]) -> None:
        """Refuse an array or a frame that cannot be meant for this model."""

    def make_uniform(self, block: Block) -> None:
        """Leave rows that are all `dicts`, or else all lists, with the `names` of their cells."""
        header, rows = self.header, block.rows
        types = set(map(type, rows)) if type(rows) is list else {list}
        if not types <= {list, tuple, dict}:
            from .records import as_row

            rows = block.rows = block.convert(lambda row: as_row(row, header, self.is_query), rows)
            types = set(map(type, rows))
        if self.were_dicts is None:
            self.were_dicts = type(rows[0]) is dict
        if not self.is_query and (types != {dict} if self.were_dicts else dict in types):
            block.convert(self.check_like_first, rows)
        if dict in types:
            block.dicts = rows if types == {dict} else block.convert(self.as_dict, rows)
            return
        block.names = block.names or block.convert(header.for_width, [len(rows[0])])[0]
        if type(rows) is list and set(map(len, rows)) != {len(block.names)}:
            block.convert(lambda row: check_width(row, block.names), rows)

    def check_like_first(self, row: Row) -> None:
        if (type(row) is dict) != self.were_dicts:
            raise PynbError(f"{shown(row)}, is unlike the rows before it; use lists or dicts throughout")

    def as_dict(self, row: Row) -> dict[Key, Any]:
        return row if type(row) is dict else dict(zip(self.header.for_width(len(row)), row))


class TableReader(Reader):
    """A row has a cell for each column. What a dict lacks is missing."""

    is_whole = False

    @staticmethod
    def lone(row: Row, header: Header) -> Block | None:
        if type(row) is list and 0 < len(row) == header.list_width:
            return Block((0,), header.order or header.in_order(), [row])
        if type(row) is dict and 0 < len(row) == len(header.ranks) and tuple(row) == header.in_order():
            return Block((0,), header.in_order(), [list(row.values())])
        return None

    def matched(self, block: Block) -> Iterable[Block]:
        self.make_uniform(block)
        check = self.header.check_spelling if self.is_query else self.header.check_names
        if not block.dicts:
            block.keys = block.names
            if type(block.names) is not range:
                block.convert(check, [block.names])
            return [block]
        layouts = set(map(tuple, block.dicts))
        block.convert(check, block.dicts[:1] if len(layouts) == 1 else block.dicts)
        return filled(block, len(layouts) == 1)


def filled(block: Block, alike: bool) -> Iterator[Block]:
    """Dicts as lists. Rows that share few keys are kept apart, to cost no more than they hold."""
    dicts = block.dicts
    block.keys = keys = tuple(dicts[0] if alike else dict.fromkeys(flattened(dicts)))
    if alike:
        block.rows = list(map(list, map(dict.values, dicts)))
        if DICTS_KEEP_ORDER:
            block.names, block.dicts = keys, ()
        yield block
    elif len(keys) * len(dicts) <= 10 * sum(map(len, dicts)) or len(dicts) == 1:
        block.rows = [list(map(row.get, keys)) for row in dicts]
        yield block
    else:
        block.rows = dicts
        for half in range(len(dicts) // 2), range(len(dicts) // 2, len(dicts)):
            part = block.only(half)
            part.dicts = part.rows
            yield from filled(part, False)


class CountReader(Reader):
    """A row is one cell: a dict, where what is lacking is 0, or a list in the order of the header."""

    sparse = True

    @staticmethod
    def lone(row: Row, header: Header) -> Block | None:
        fits = 0 < len(row) == header.list_width if type(row) is list else type(row) is dict and header.ranks
        return Block((0,), WHOLE, [row]) if fits else None

    def check_table(self, X: Any, names: Sequence[Key]) -> None:
        if (
            self.is_query and type(names) is not range
        ):  # A frame lists its zeros, so it should lack no column.
            self.header.check_spelling(names)

    def matched(self, block: Block) -> Iterable[Block]:
        header = self.header
        if not (block.names and type(block.rows[0]) is dict):  # A sparse matrix's rows are ready.
            self.make_uniform(block)
        if block.dicts:
            block.rows = block.dicts
            if header.width and set(map(type, flattened(block.dicts))) != {int}:
                block.convert(header.check_names, block.dicts)
        elif header.known and block.names != header.in_order() and type(block.rows[0]) is not dict:
            block.rows = [dict(zip(block.names, row)) for row in as_list(block.rows)]
        block.keys = WHOLE
        return [block]


class MessageReader(Reader):
    """A row is one cell: a string, or a list of tokens.

    A list of one string is the message in it, unless the model has been given longer lists.
    """

    has_header = False

    @staticmethod
    def lone(row: Row, header: Header) -> Block | None:
        return Block((0,), WHOLE, [row]) if type(row) is str else None

    def check_table(self, X: Any, names: Sequence[Key]) -> None:
        if names or len(X.shape) > 1:
            raise PynbError(
                "X is a table; pass its one column of messages, or use MixedNB(kinds={column: 'text'})"
            )

    def matched(self, block: Block) -> Iterable[Block]:
        block.keys = WHOLE
        if set(map(type, block.rows)) != {str}:
            from .records import as_message

            rows = block.rows = block.convert(as_message, block.rows)
            if not (self.header.token_lists or (not self.is_query and has_token_lists(rows))):
                block.rows = [row[0] if type(row) is list and len(row) == 1 else row for row in rows]
        return [block]


def has_token_lists(messages: list[Row]) -> bool:
    return list in map(type, messages) and any([type(row) is list and len(row) > 1 for row in messages])


def check_width(row: Row, names: Sequence[Key]) -> None:
    if len(row) != len(names):
        raise PynbError(f"of width {len(row)}: expected {len(names)} columns")


def each(name: str, values: Any) -> Iterator[Any]:
    """An iterator over rows, labels or weights. Text and dicts iterate too, but by mistake."""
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


def is_array_of_labels(y: Any) -> bool:
    """NumPy's integers stay an array, which sorts itself by class."""
    return type(y).__name__ == "ndarray" and y.ndim == 1 and y.dtype.kind in "iu"


def taken(name: str, values: Any, numbers: Sequence[int]) -> Any:
    """The labels or weights of these rows."""
    start, size = numbers[0], len(numbers)
    found = values[start : start + size] if hasattr(values, "__getitem__") else list(islice(values, size))
    if len(found) < size:
        raise PynbError(f"{name} is shorter than X: it ends after {start + len(found)} rows")
    return found


def as_weight(value: Any) -> float:
    weight = value if type(value) is float else to_float(value)
    if weight != 0 and not LIGHTEST <= weight <= HEAVIEST:
        raise PynbError(f"weight {shown(value)}: it must be 0, or from {LIGHTEST} to {HEAVIEST}")
    return weight


def by_class(labels: Iterable[Label], items: Any) -> dict[Label, Any]:
    """The rows, or the weights, of each label."""
    if type(items) is not list:
        from .arrays import array_by_class

        return array_by_class(labels, items)
    groups: dict[Label, list[Any]] = {}
    for label, item in zip(labels, items):
        try:
            groups[label].append(item)
        except KeyError:
            groups[label] = [item]
    return groups
