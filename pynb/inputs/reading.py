"""X, y and the weights, read a batch at a time, so that any generator fits in memory."""

from __future__ import annotations

from itertools import islice

from ..errors import PynbError, bad_row, in_row
from ..hints import Cell, Iterable, Iterator, Key, Labels, Row, SampleWeights, Sequence
from .blocks import BATCH_ROWS, ArrayRows, Batch
from .lists import each, sliced
from .names import ColumnNames, wrong_width
from .values import as_weight


def batches_of_list(X: list[Row]) -> Iterable[Batch]:
    if 0 < len(X) <= BATCH_ROWS:
        return [Batch(range(len(X)), X)]
    return numbered(sliced(X, BATCH_ROWS))


def numbered(
    parts: Iterable[list[Row] | ArrayRows], titles: Sequence[Key] = (), declared: Sequence[Key] = ()
) -> Iterator[Batch]:
    """A batch for each part of X."""
    start = 0
    for rows in parts:
        end = start + len(rows)
        yield Batch(range(start, end), rows, titles, declared)
        start = end


# Labels and weights


def labelled(batches: Iterable[Batch], y: Labels, sample_weight: SampleWeights) -> Iterator[Batch]:
    """The batches with their labels and weights. Rows of weight 0 are left out."""
    labels = each("y", y)
    weights = None if sample_weight is None else each("sample_weight", sample_weight)
    row_count = 0
    for batch in batches:
        row_count += len(batch.rows)
        own_labels = next_values("y", labels, batch)
        if weights is None:
            yield batch.with_labels(own_labels, None)
            continue
        own_weights = batch.convert(as_weight, next_values("sample_weight", weights, batch))
        batch = batch.with_labels(own_labels, own_weights)
        if all(own_weights):
            yield batch
        elif any(own_weights):
            yield batch.only([i for i, weight in enumerate(own_weights) if weight])
    require_used_up("y", labels, row_count)
    if weights is not None:
        require_used_up("sample_weight", weights, row_count)


def next_values(name: str, values: Iterator[Cell], batch: Batch) -> list[Cell]:
    """One label, or one weight, for each row of the batch."""
    found = list(islice(values, len(batch.rows)))
    if len(found) < len(batch.rows):
        raise PynbError(f"{name} is shorter than X: it ends after {batch.numbers[len(found)]} rows")
    return found


def require_used_up(name: str, values: Iterator[Cell], row_count: int) -> None:
    if list(islice(values, 1)):
        raise PynbError(f"{name} is longer than X, which has {row_count} rows")


# Rows of one form. A *uniform* batch has only dicts, or only lists of the width of its `titles`.


def uniform_examples(batches: Iterable[Batch], names: ColumnNames) -> Iterator[Batch]:
    """Training rows must be all lists or all dicts, or what a position means would be a guess."""
    first_was_dict = None
    for batch in batches:
        batch, types = lists_and_dicts(batch, names, is_query=False)
        if first_was_dict is None:
            first_was_dict = type(batch.rows[0]) is dict
        has_unlike_rows = types != {dict} if first_was_dict else dict in types
        if has_unlike_rows:
            raise unlike_row(batch, first_was_dict)
        yield batch if first_was_dict else with_titles(batch, names)


def uniform_query(batch: Batch, names: ColumnNames) -> Batch:
    """A query may mix lists and dicts, as the model's columns are known."""

    def as_dict(row: Row) -> Row:
        return row if type(row) is dict else dict(zip(names.for_width(len(row)), row))

    batch, types = lists_and_dicts(batch, names, is_query=True)
    if dict not in types:
        return with_titles(batch, names)
    if types == {dict}:
        return batch
    return batch.with_rows(batch.convert(as_dict, batch.rows))


def lists_and_dicts(batch: Batch, names: ColumnNames, is_query: bool) -> tuple[Batch, set[type]]:
    """The batch with every record made a list or a dict, and the types of its rows."""
    if isinstance(batch.rows, ArrayRows):
        return batch, {type(batch.rows[0])}
    types = set(map(type, batch.rows))
    if types <= {list, tuple, dict}:
        return batch, types
    from .records import as_row

    rows = batch.convert(lambda row: as_row(row, names, is_query), batch.rows)
    return batch.with_rows(rows, batch.titles), set(map(type, rows))


def with_titles(batch: Batch, names: ColumnNames) -> Batch:
    """Lists are in the order of the model's columns, unless a frame has named their cells."""
    titles = batch.titles
    if not titles:
        [titles] = batch.convert(names.for_width, [len(batch.rows[0])])
    if isinstance(batch.rows, list) and set(map(len, batch.rows)) != {len(titles)}:
        for number, row in zip(batch.numbers, batch.rows):
            if len(row) != len(titles):
                raise in_row(number, wrong_width(len(row), titles))
    return batch.with_rows(batch.rows, titles)


def unlike_row(batch: Batch, first_was_dict: bool) -> PynbError:
    index = next(i for i, row in enumerate(batch.rows) if (type(row) is dict) != first_was_dict)
    problem = "is unlike the rows before it; use lists or dicts throughout"
    return in_row(batch.numbers[index], bad_row(batch.rows[index], problem))
