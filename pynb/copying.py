"""A training as plain data, and back. Files, pickles, copies and merges all go this way."""

from __future__ import annotations

from .cells import copied, one_of
from .errors import PynbError, shown
from .header import CONTRADICTED, Header
from .hints import Any, Settings
from .journal import Journal
from .saved import fields, read_key, read_list, read_number, read_object, require, unique
from .training import Training

FORMAT_VERSION = 4
OLDEST_SAME_LAYOUT = 3  # Version 4 only added fields, which a file may lack.
COLUMN_FIELDS = ("name", "kind", "by_class")


def training_data(training: Training) -> dict[str, Any]:
    classes = [{"label": label, "weight": training.weights[label]} for label in training.classes]
    columns = []
    for column in map(training.column, training.keys()):
        if not column.is_empty():
            by_class = map(column.statistics.get, training.classes)
            saved = [None if each is None else column.save(each) for each in by_class]
            columns.append(
                dict(zip(COLUMN_FIELDS, (column.key, column.kind, saved)), **column.state())
            )
    state = dict(
        {} if training.lightest == 1 else {"lightest": training.lightest}, **training.state()
    )
    if training.has_faded:
        state["faded"] = True
    data = {"version": FORMAT_VERSION, "header": header_data(training.header), "classes": classes}
    return dict(data, columns=columns, state=state, metadata=training.metadata)


def header_data(header: Header) -> dict[str, Any]:
    data = {
        name: getattr(header, name) for name in ("fixed", "token_lists") if getattr(header, name)
    }
    if header.width:
        return dict(data, width=header.width)
    names = sorted(header.ranks, key=header.ranks.__getitem__)
    settled = min(sum([rank < header.settled for rank in header.ranks.values()]), header.settled)
    mentions = [header.mentions.get(name, 0) for name in names]
    return dict(data, names=names, mentions=mentions, settled=settled) if names else data


def read_header(header: Header, data: Any, widest: int) -> None:
    data = read_object(data)
    header.fixed = bool(one_of("fixed", data.pop("fixed", False), (False, True)))
    header.token_lists = read_number(data.pop("token_lists", 0))
    if "width" in data:
        require(type(fields(data, "width")[0]) is int, "expected a number of columns", data)
        header.width = read_number(data["width"], 1, widest)
    elif data:
        names, mentions, settled = fields(data, "names", "mentions", "settled")
        names, mentions = read_list(names, read_key), read_list(mentions, read_number)
        require(len(names) == len(mentions), "expected a mention for each name", mentions)
        header.ranks = unique([(name, rank) for rank, name in enumerate(names)])
        header.mentions, header.next_rank = dict(zip(names, mentions)), len(names)
        header.settled = int(read_number(settled, CONTRADICTED, len(names)))


def restore(training: Training, data: dict[str, Any]) -> Training:
    """Fill a blank training from data, which is checked throughout, and of which nothing is shared."""
    data = training.from_older(data) if format_version(data) < OLDEST_SAME_LAYOUT else data
    header, journal = training.header, Journal(needed=False)
    training.metadata, state = (
        copied(read_object(data.get("metadata"))),
        read_object(data.get("state")),
    )
    training.lightest = read_number(state.pop("lightest", 1), 1e-61, 1e75)
    training.has_faded = bool(one_of("faded", state.pop("faded", False), (False, True)))
    training.restore(state)
    require(not state, "unknown state", state)
    read_header(header, data.get("header"), 2**32 if training.reader.sparse else 10**6)
    require(
        training.reader.has_header or not header.known,
        "messages have no columns",
        data.get("header"),
    )
    entries = read_list(data.get("classes"), lambda entry: fields(entry, "label", "weight"))
    weights = [(read_key(label), read_number(weight, 1e-61, 1e75)) for label, weight in entries]
    require(unique(weights), "expected a list of classes", entries)
    for label, weight in weights:
        training.add_class(label, weight, journal)
    for saved in read_list(data.get("columns"), read_object):
        name, kind, by_class = [saved.pop(field, None) for field in COLUMN_FIELDS]
        key = None if name is None else read_key(name)
        is_known = key is None if training.reader.is_whole else header.has(key)
        require(
            is_known and key not in training.columns,
            "a column that the model lacks, or repeats",
            key,
        )
        require(
            type(by_class) is list and len(by_class) == len(weights),
            "expected each class's",
            by_class,
        )
        column = training.columns[key] = training.column_of_kind(key, kind)
        for (label, weight), each in zip(weights, by_class):
            if each is not None:
                column.add(label, column.load(each, weight), journal)
        column.restore(saved)
        require(not saved, "unknown entries in a column", saved)
    training.columns = {column.key: column for column in map(training.column, training.keys())}
    training.check_restored()
    return training


def model_with(model_type: Any, settings: Settings) -> Any:
    """An unfitted model, whose parameters are tuples where their defaults are."""
    defaults, params = model_type().get_params(), copied(settings)
    tuples = [
        name for name in params if type(params[name]) is list and type(defaults.get(name)) is tuple
    ]
    return model_type(
        **{name: tuple(value) if name in tuples else value for name, value in params.items()}
    )


def format_version(data: dict[str, Any]) -> int:
    version = data.get("version")
    if type(version) is not int or not 1 <= version <= FORMAT_VERSION:
        known = f"this pynb reads 1 to {FORMAT_VERSION}"
        raise PynbError(f"format version {shown(version)} is unknown: {known}; upgrade it")
    return version
