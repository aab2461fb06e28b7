"""Files and pickles of older formats, rewritten in today's. They are then checked like any other.

Format 1   has the statistics by class and then by column, and only a width or a list of names.
Format 2   adds "state", and keeps what is now "header" under "columns".
Format 3   has today's layout, but words may hold invisible characters that are now dropped.
"""

from __future__ import annotations

from math import fsum

from ..hints import Counts, Json, Key
from ..inputs.blocks import WHOLE_ROW
from ..inputs.count_schema import CountSchema
from ..inputs.features.messages import Words
from ..inputs.features.tokenizer import Tokenizer
from ..inputs.schema import TableSchema
from ..learning.counting import EXACT_INTEGERS, tally
from ..learning.state import ModelState
from .checks import (
    fields,
    read_counts,
    read_key,
    read_list,
    read_mapping,
    read_number,
    read_object,
    require,
)
from .plain import format_version

Data = dict[str, Json]


def upgraded(data: Data, state: ModelState) -> Data:
    """The data in today's format. `state` is the blank one that it is meant for."""
    version = format_version(data)
    if version == 1:
        data = from_format_1(data, state)
    elif version == 2:
        data = from_format_2(data, state)
    return with_words_refolded(data, state)


class OldClass:
    """A class as formats 1 and 2 have it, with the statistics of all its columns in a `summary`."""

    def __init__(self, data: object) -> None:
        self.label, weight, self.summary = fields(data, "label", "weight", "summary")
        self.weight = read_number(weight)


def read_old_classes(data: Data) -> list[OldClass]:
    classes = read_list(data.get("classes"), OldClass)
    require(classes, "expected a list of classes", classes)
    return classes


def in_new_layout(
    data: Data, header: Data, classes: list[OldClass], columns: dict[Key, Data]
) -> Data:
    weights = [each.weight for each in classes]
    # The lightest row is unknown. It matters only where the weights are too large to be exact.
    lightest = min(weights) if sum(weights) >= EXACT_INTEGERS else 1
    return {
        "header": header,
        "classes": [{"label": each.label, "weight": each.weight} for each in classes],
        "columns": list(columns.values()),
        "state": {"lightest": lightest},
        "metadata": data.get("metadata"),
    }


def by_column(classes: list[OldClass], state: ModelState) -> dict[Key, Data]:
    """Regroup the summaries. In a mixed table, each column's statistics came after its kind."""
    is_mixed = "kinds" in state.settings
    columns: dict[Key, Data] = {}
    for k, each in enumerate(classes):
        summary = {WHOLE_ROW: each.summary}
        if isinstance(state.schema, TableSchema):
            summary = read_mapping(each.summary, lambda saved: saved)
        for key, saved in summary.items():
            if not is_mixed:
                saved = [state.new_column(key).kind, saved]
            is_pair = type(saved) is list and len(saved) == 2
            require(is_pair, "expected a kind and statistics", saved)
            kind, statistics = saved
            column = columns.setdefault(key, empty_column(key, kind, classes))
            require(column["kind"] == kind, "a column has two kinds", key)
            column["by_class"][k] = statistics
    return columns


def empty_column(key: Key, kind: object, classes: list[OldClass]) -> Data:
    return {"name": key, "kind": kind, "by_class": [None] * len(classes)}


# Format 1


def from_format_1(data: Data, state: ModelState) -> Data:
    classes = read_old_classes(data)
    header = header_of_format_1(data.get("columns"), classes)
    columns = by_column(classes, state)
    for key, column in columns.items():
        if key is not WHOLE_ROW and column["kind"] != "gaussian":
            column["by_class"] = list(map(bag_of_counts, column["by_class"]))
        if column["kind"] == "text":
            column["word_rules"] = 1
            if key is WHOLE_ROW and has_given_tokens(column["by_class"], tokenizer_of(state)):
                header["token_lists"] = total_weight(classes)  # How many were lists is unknown.
    return in_new_layout(data, header, classes, columns)


def bag_of_counts(counts: object) -> Data | None:
    """A table's column had only its counts, without their total."""
    if counts is None:
        return None
    return {"counts": counts, "total": fsum(read_counts(counts).values())}


def total_weight(classes: list[OldClass]) -> float:
    return sum([each.weight for each in classes])


def header_of_format_1(data: object, classes: list[OldClass]) -> Data:
    """It was a width, or names in a settled order.

    Which rows had a name is unknown. So a table's column stays for good, and a counted feature
    stays for as long as it has a count.
    """
    if type(data) is int:
        return {"width": data}
    names = read_list(data, read_key)
    if not names:
        return {}
    counted: set[Key] = set()
    for each in classes:
        is_bag = type(each.summary) is dict and type(each.summary.get("total")) in (int, float)
        if is_bag:
            counted.update(read_counts(each.summary.get("counts")))
    weight = total_weight(classes)
    mentions = [0 if name in counted else weight for name in names]
    return {"names": data, "mentions": mentions, "settled": len(names)}


def has_given_tokens(bags: list[Json], tokenizer: Tokenizer) -> bool:
    """Whether the model learned lists of tokens, which shows in a token that no text would give."""
    if tokenizer.pattern:
        return False
    tokens = [token for bag in bags for token in words_in(bag) if token.isascii()]
    return any(token not in tokenizer.tokens(token) for token in tokens)


# Format 2


def from_format_2(data: Data, state: ModelState) -> Data:
    classes = read_old_classes(data)
    header = read_object(data.get("columns"))
    columns = by_column(classes, state)
    is_pruned = bool(header.pop("dropped", None))
    kept = header.pop("kept", header.get("names", []))
    if is_pruned and isinstance(state.schema, CountSchema):
        header["fixed"] = True
        columns[WHOLE_ROW].update(fixed=True, uncounted=kept)
    if is_pruned:  # Pruning may have left a column of text no word.
        for key, kind in (state.settings.get("kinds") or {}).items():
            if kind == "text" and (header.get("width") or key in read_list(kept, read_key)):
                columns.setdefault(key, empty_column(key, kind, classes))

    old_state = read_object(data.get("state"))
    for column in columns.values():
        if column["kind"] == "text":
            [word_rules] = fields(old_state.get("text", old_state), "word_rules")
            column.update(word_rules=word_rules, fixed=is_pruned)
    if header.get("token_lists"):  # It said only whether any were lists.
        header["token_lists"] = total_weight(classes)
    return in_new_layout(data, header, classes, columns)


# Words


def tokenizer_of(state: ModelState) -> Tokenizer:
    return Words(WHOLE_ROW, state.settings, once=False).tokenizer


def words_in(bag: object, field: str = "counts") -> Counts:
    counts = read_object(bag).get(field)
    require(type(counts) is dict, "words must be text", bag)
    return read_counts(counts)


def with_words_refolded(data: Data, state: ModelState) -> Data:
    """Words that were found in texts get today's spelling. Given tokens stay as they are."""
    if read_object(data.get("header")).get("token_lists"):
        return data
    columns = read_list(data.get("columns"), read_object)
    for column in columns:
        if column.get("kind") == "text":
            tokenizer = tokenizer_of(state)
            bags = read_list(column.get("by_class"), lambda bag: bag)
            column["by_class"] = [bag and refolded(bag, tokenizer) for bag in bags]
    return {**data, "columns": columns}


def refolded(bag: Json, tokenizer: Tokenizer) -> Json:
    """The bag with each word in today's spelling. Several words may become one."""
    spellings = {word: tokenizer.refolded(word) for word in words_in(bag) if not word.isascii()}
    changed = {new for old, new in spellings.items() if new != old}
    if not changed:
        return bag
    new_bag = dict(bag)
    for field in ("counts", "occurrences"):
        if field in bag:
            counts = words_in(bag, field)
            words = [spellings.get(word, word) for word in counts]
            new_bag[field] = tally(words, list(counts.values()))
    if "absent" in bag:  # In a Bernoulli model, no more than all of a class's rows can have a word.
        total = read_number(bag.get("total"))
        new_bag["counts"] = {word: min(count, total) for word, count in new_bag["counts"].items()}
        new_bag["absent"] = {
            word: count
            for word, count in words_in(bag, "absent").items()
            if spellings.get(word, word) not in changed
        }
    return new_bag
