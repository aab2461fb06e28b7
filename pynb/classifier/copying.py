"""A training as plain data, and back. Files, pickles, copies and merges all go this way."""

from __future__ import annotations

from ..cells import copied, one_of
from ..errors import PynbError
from ..rows.columns import CONTRADICTED, Columns
from ..rows.sieve import read_sieve, sieve_text
from ..saved import fields, read_key, read_list, read_number, require, unique
from .batch import Batch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any
    from .training import Training

FORMAT_VERSION = 2
TRAINING_FIELDS = ("columns", "classes", "state", "metadata")


def training_data(training: Training) -> dict[str, Any]:
    likelihood = training.likelihood
    classes = [
        {
            "label": label,
            "weight": training.weights[label],
            "summary": likelihood.to_saved(training.summaries[label]),
        }
        for label in training.classes
    ]
    parts = columns_data(training.columns), classes, likelihood.state(), training.metadata
    return dict(zip(TRAINING_FIELDS, parts))


def columns_data(columns: Columns) -> dict[str, Any]:
    data: dict[str, Any] = {"token_lists": True} if columns.token_lists else {}
    if columns.dropped:
        data["dropped"] = list(map(sieve_text, columns.dropped))
    if columns.width:
        return dict(
            data,
            width=columns.width,
            **({"kept": sorted(columns.known)} if type(columns.known) is dict else {}),
        )
    if not columns.known:
        return data
    names = sorted(columns.known, key=columns.known.get)
    settled = sum([rank < columns.settled for rank in columns.known.values()])
    mentions = [columns.mentions.get(name, 0) for name in names]
    return dict(data, names=names, mentions=mentions, settled=min(settled, columns.settled))


def read_columns(data: Any, most: int) -> Columns:
    require(type(data) is dict, "expected an object for the columns", data)
    data = dict(data)
    token_lists = one_of("token_lists", data.pop("token_lists", False), (False, True))
    dropped = read_list(data.pop("dropped", []), read_sieve)
    if "width" in data:
        width = fields(data, "width", *["kept"] * ("kept" in data))[0]
        require(type(width) is int, "expected a number of columns", width)
        columns = Columns(read_number(width, 1, most))
        if "kept" in data:
            columns.known = unique([(key, key) for key in read_list(data["kept"], read_key)])
            require(all(type(key) is int and 0 <= key < width for key in columns.known), "bad position", data)
    else:
        columns = Columns()
        names, mentions, settled = fields(data, "names", "mentions", "settled") if data else ([], [], 0)
        names, mentions = read_list(names, read_key), read_list(mentions, read_number)
        require(len(names) == len(mentions), "expected a mention for each name", mentions)
        columns.known = unique([(name, rank) for rank, name in enumerate(names)])
        columns.mentions, columns.next_rank = dict(zip(names, mentions)), len(names)
        columns.settled = int(read_number(settled, CONTRADICTED, len(names)))
    columns.dropped, columns.token_lists = dropped, bool(token_lists)
    return columns


def restored(training: Training, data: dict[str, Any]) -> Training:
    """Fill a blank training from data, which is checked throughout, and of which nothing is shared."""
    likelihood = training.likelihood
    require(type(data["metadata"]) is dict, "metadata must be an object", data["metadata"])
    training.metadata = copied(data["metadata"])
    training.columns = columns = read_columns(data["columns"], likelihood.reader.most_columns)
    likelihood.restore(data["state"])
    require(likelihood.reader.has_columns or not columns.known, "messages have no columns", data["columns"])
    batch = Batch(training)
    entries = read_list(data["classes"], lambda entry: fields(entry, "label", "weight", "summary"))
    require(entries, "expected a list of classes", entries)
    batch.weights = unique(
        [(read_key(label), read_number(weight, 1e-61, 1e75)) for label, weight, _ in entries]
    )
    for label, weight, saved in entries:
        summary = batch.summaries[read_key(label)] = likelihood.from_saved(saved, weight)
        for key in likelihood.columns_in(summary):
            if not ((type(key) is int or not columns.width) and key in columns.known):
                require(False, "a summary names a column that the model lacks", key)
    training.absorb(batch)
    return training


def merge_into(mine: Training, theirs: Training) -> Training:
    """Add one copy to another. Both are used up."""
    ours, other = mine.columns, theirs.columns
    if ours.width and other.width and ours.width != other.width:
        raise PynbError(f"cannot merge a model of {ours.width} columns with one of {other.width}")
    for first, second in (ours, other), (other, ours):
        first.check_names(() if second.width else second.known)
    if ours.dropped or other.dropped:  # Counts from one model alone would pass for strong evidence.
        from .pruning import keep_only

        positions = list((ours if type(ours.known) is dict else other).known)
        keep_only(mine, other.admits, positions)
        keep_only(theirs, ours.admits, positions)
        ours.dropped += [sieve for sieve in other.dropped if sieve not in ours.dropped]
    batch = Batch(mine)
    vocabularies = list(ours.categories.values()) + list(other.categories.values())
    batch.likelihood = mine.likelihood.merged(theirs.likelihood, vocabularies)
    batch.weights, batch.summaries = theirs.weights, theirs.summaries
    batch.columns.join(other, sum(theirs.weights.values()))
    mine.absorb(batch)
    mine.metadata = dict(theirs.metadata, **mine.metadata)
    return mine
