"""The door. Whatever form X has, it leaves here in blocks of one form: some keys, and a cell for each.

A row of counts, or a message, is the one cell of the column None.
"""

from __future__ import annotations

from itertools import islice

from .cells import (
    BLOCK,
    HEAVIEST,
    LIGHTEST,
    as_list,
    each,
    flattened,
    sliced,
    tally_lists,
    to_float,
)
from .errors import PynbError, in_row, shown
from .header import DICTS_KEEP_ORDER, Header, wrong_width
from .hints import Any, Callable, Counts, Iterable, Iterator, Key, Label, Row, Sequence, Weights

WHOLE = (None,)  # the keys of a row that is one cell


class Block:
    """Some rows, with their numbers in X. `rows` is a list, or a NumPy array of ordinary numbers."""

    labels: Any = None
    weights: Weights = None
    names: Sequence[Key] = ()  # what every row called its cells, unless the rows came as
    dicts: Sequence[Any] = ()  # these dicts
    declared: Sequence[Key] = ()  # the columns that a frame says are categories

    def __init__(self, numbers: Sequence[int], keys: Sequence[Key], rows: Any) -> None:
        self.numbers, self.keys, self.rows = numbers, keys, rows

    def row(self, index: int) -> Sequence[Any]:
        row: Sequence[Any] = (
            self.rows[index] if type(self.rows) is list else self.rows[index].tolist()
        )
        return (row,) if self.keys is WHOLE else row

    def columns(self) -> Iterable[Sequence[Any]]:
        return columns_of(self.keys, self.rows)

    def only(self, indexes: Sequence[int]) -> Block:
        """A block of some of the rows."""

        def some(items: Any) -> Any:
            return items and [items[i] for i in indexes]

        part = Block(some(self.numbers), self.keys, some(as_list(self.rows)))
        part.labels, part.weights, part.dicts = (
            some(self.labels),
            some(self.weights),
            some(self.dicts),
        )
        part.names, part.declared = self.names, self.declared
        return part

    def including(self, keys: Sequence[Key]) -> Block:
        """The block of a query, with a missing cell for each of these keys that it lacks."""
        own = set(self.keys) if keys else ()
        lacking = [key for key in keys if key not in own]
        if not lacking:
            return self
        gaps = [None] * len(lacking)
        rows = [[*row, *gaps] for row in self.rows]
        return Block(self.numbers, (*self.keys, *lacking), rows)

    def mentions(self) -> Counts:
        """The weight of the rows that had each name."""
        if self.dicts:
            return tally_lists(self.dicts, self.weights)
        return dict.fromkeys(self.names, sum(self.weights) if self.weights else len(self.rows))

    def token_lists(self) -> float:
        """The weight of the messages that are lists of tokens."""
        weights = (
            zip(self.rows, self.weights or [1] * len(self.rows))
            if list in map(type, self.rows)
            else ()
        )
        return sum([weight for row, weight in weights if row and type(row) is list])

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
    """The cells of each key. For many rows, slicing is quicker than `zip`."""
    if keys is WHOLE:
        return [rows]
    if type(rows) is not list:
        from .arrays import array_columns

        return array_columns(rows)
    if len(rows) < 200:
        return zip(*rows)
    cells = flattened(rows)
    return (cells[position :: len(keys)] for position in range(len(keys)))


def by_class(labels: Iterable[Label], items: Any) -> dict[Label, Any]:
    """The rows, or the weights, of each label."""
    if hasattr(items, "shape"):
        from .arrays import array_by_class

        return array_by_class(labels, items)
    groups: dict[Label, list[Any]] = {}
    for label, item in zip(labels, items):
        try:
            groups[label].append(item)
        except KeyError:
            groups[label] = [item]
    return groups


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

    def matched(self, block: Block) -> Iterable[Block]:
        """The rows as they came, made to fit the header."""
        raise NotImplementedError

    def examples(self, X: Any, y: Any, sample_weight: Any) -> Iterator[Block]:
        """The rows with their labels and weights. Those of weight 0 are left out."""
        labels = each("y", y)
        weights = None if sample_weight is None else each("sample_weight", sample_weight)
        for block in self.pieces(X):
            block.labels, end = taken("y", labels, block.numbers), block.numbers[-1] + 1
            if weights:
                block.weights = block.convert(
                    as_weight, taken("sample_weight", weights, block.numbers)
                )
                if not all(block.weights):
                    block = block.only([i for i, weight in enumerate(block.weights) if weight])
            yield from self.matched(block) if block.numbers else ()
        for name, rest in ("y", labels), ("sample_weight", weights or ()):
            for _ in rest:
                raise PynbError(f"{name} is longer than X, which has {end} rows")

    def pieces(self, X: Any) -> Iterator[Block]:
        """The rows as they come, a block at a time."""
        if type(X) is list:
            names, declared, pieces = (), (), [X] if 0 < len(X) <= BLOCK else sliced(X, BLOCK)
        else:
            from .containers import opened

            names, declared, pieces = opened(X, self)
        start = 0
        for rows in pieces:
            block = Block(range(start, start + len(rows)), (), rows)
            block.names, block.declared, start = names, declared, start + len(rows)
            yield block
        if not start:
            raise PynbError("X has no rows")

    def make_uniform(self, block: Block) -> None:
        """Leave rows that are all `dicts`, or else all lists, with the `names` of their cells."""
        header, rows = self.header, block.rows
        types = set(map(type, rows)) if type(rows) is list else {list}
        if not types <= {list, tuple, dict}:
            from .containers import as_row

            rows = block.rows = block.convert(lambda row: as_row(row, header, self.is_query), rows)
            types = set(map(type, rows))
        if self.were_dicts is None:
            self.were_dicts = type(rows[0]) is dict
        if types == {dict} and (self.were_dicts or self.is_query):
            block.dicts = rows
        elif dict in types or (self.were_dicts and not self.is_query):
            block.rows = block.dicts = block.convert(self.as_dict, rows)
        else:
            block.names = block.names or block.convert(header.for_width, [len(rows[0])])[0]
            if type(rows) is list and set(map(len, rows)) != {len(block.names)}:
                index = next(i for i, row in enumerate(rows) if len(row) != len(block.names))
                raise in_row(block.numbers[index], wrong_width(len(rows[index]), block.names))

    def as_dict(self, row: Row) -> dict[Key, Any]:
        """A query may mix lists and dicts, but training may not."""
        if not self.is_query and (type(row) is dict) != self.were_dicts:
            raise PynbError(
                f"{shown(row)}, is unlike the rows before it; use lists or dicts throughout"
            )
        return row if type(row) is dict else dict(zip(self.header.for_width(len(row)), row))


class TableReader(Reader):
    """A row has a cell for each column. What a dict lacks is missing."""

    is_whole = False

    @staticmethod
    def lone(row: Row, header: Header) -> Block | None:
        if (type(row) is list or type(row) is tuple) and 0 < len(row) == (
            header.list_width or header.width
        ):
            return Block((0,), header.order or header.in_order(), [row])
        order = (
            type(row) is dict
            and len(row) == len(header.ranks)
            and (header.order or header.in_order())
        )
        return Block((0,), order, [list(row.values())]) if order and tuple(row) == order else None

    def matched(self, block: Block) -> Iterable[Block]:
        self.make_uniform(block)
        if block.dicts and len(set(map(tuple, block.dicts))) == 1 and DICTS_KEEP_ORDER:
            block.rows = list(map(list, map(dict.values, block.dicts)))
            block.names, block.dicts = tuple(block.dicts[0]), ()
        check = self.header.check_spelling if self.is_query else self.header.check_names
        block.keys = block.names
        if type(block.names) is not range:
            block.convert(check, block.dicts or [block.names])
        return filled(block) if block.dicts else [block]


def filled(block: Block) -> Iterator[Block]:
    """Unlike dicts as lists. Rows that share few keys are kept apart, to cost no more than they hold."""
    names, size = flattened(block.dicts), len(block.dicts)
    block.keys = tuple(dict.fromkeys(names))
    if len(block.keys) * size <= 10 * len(names):
        block.rows = [list(map(row.get, block.keys)) for row in block.dicts]
        yield block
    else:
        yield from filled(block.only(range(size // 2)))
        yield from filled(block.only(range(size // 2, size)))


class CountReader(Reader):
    """A row is one cell: a dict, where what is lacking is 0, or a list in the order of the header."""

    sparse = True

    @staticmethod
    def lone(row: Row, header: Header) -> Block | None:
        fits = (
            0 < len(row) == header.list_width
            if type(row) is list
            else type(row) is dict and header.ranks
        )
        return Block((0,), WHOLE, [row]) if fits else None

    def matched(self, block: Block) -> Iterable[Block]:
        header, block.keys = self.header, WHOLE
        if block.names and type(block.rows[0]) is dict:  # A sparse matrix's rows are ready.
            return [block]
        self.make_uniform(block)
        if block.dicts and header.width:
            block.convert(header.check_names, block.dicts)
        if block.names and header.known and block.names != header.in_order():
            block.convert(
                header.check_spelling, [block.names] * self.is_query
            )  # A frame lists its zeros.
            block.rows = [dict(zip(block.names, row)) for row in as_list(block.rows)]
        return [block]


class MessageReader(Reader):
    """A row is one cell: a string, or a list of tokens.

    A list of one string is the message in it, unless the model has been given longer lists.
    """

    has_header = False

    @staticmethod
    def lone(row: Row, header: Header) -> Block | None:
        return Block((0,), WHOLE, [row]) if type(row) is str else None

    def matched(self, block: Block) -> Iterable[Block]:
        block.keys = WHOLE
        if set(map(type, block.rows)) != {str}:
            from .containers import as_message

            rows = block.rows = block.convert(as_message, block.rows)
            has_longer = not self.is_query and any(
                [type(row) is list and len(row) > 1 for row in rows]
            )
            if not (self.header.token_lists or has_longer):
                block.rows = [
                    row[0] if type(row) is list and len(row) == 1 else row for row in rows
                ]
        return [block]


def taken(name: str, values: Iterator[Any], numbers: Sequence[int]) -> list[Any]:
    """The labels or weights of these rows."""
    found = list(islice(values, len(numbers)))
    if len(found) < len(numbers):
        raise PynbError(f"{name} is shorter than X: it ends after {numbers[len(found)]} rows")
    return found


def as_weight(value: Any) -> float:
    weight = value if type(value) is float else to_float(value)
    if weight != 0 and not LIGHTEST <= weight <= HEAVIEST:
        raise PynbError(f"weight {shown(value)}: it must be 0, or from {LIGHTEST} to {HEAVIEST}")
    return weight
