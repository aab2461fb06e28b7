"""Files and pickles of older formats, rewritten in today's. They are checked afterwards, like any other."""

from __future__ import annotations

from math import fsum

from .cells import tally
from .hints import Any, Counts, Key
from .saved import (
    fields,
    read_counts,
    read_key,
    read_list,
    read_mapping,
    read_number,
    read_object,
    require,
)


def from_older(data: dict[str, Any], training: Any) -> dict[str, Any]:
    """Version 2 called the header "columns", and had "dropped" and "kept" in it once pruned."""
    is_first = data["version"] == 1
    classes = read_list(
        data.get("classes"), lambda entry: fields(entry, "label", "weight", "summary")
    )
    weights, summaries = [read_number(each[1]) for each in classes], [each[2] for each in classes]
    header = data.get("columns")
    header = read_object(first_header(header, summaries, sum(weights)) if is_first else header)
    state = {"word_rules": 1} if is_first else read_object(data.get("state"))
    columns = by_column(summaries, is_first, training)

    is_pruned, kept = bool(header.pop("dropped", None)), header.pop("kept", header.get("names", []))
    if is_pruned and training.reader.sparse:
        header["fixed"] = True
        columns[None].update(fixed=True, uncounted=kept)
    for key, kind in (
        training.settings.get("kinds") or {}
    ).items():  # Pruning may have left it no word.
        if (
            is_pruned
            and kind == "text"
            and (header.get("width") or key in read_list(kept, read_key))
        ):
            columns.setdefault(key, {"name": key, "kind": kind, "by_class": [None] * len(classes)})
    for key, column in columns.items():
        if column["kind"] == "text":
            column.update(
                word_rules=fields(state.get("text", state), "word_rules")[0], fixed=is_pruned
            )
            tokenizer = training.column_of_kind(key, "text").source.tokenizer
            is_given = is_first and key is None and has_given_tokens(column["by_class"], tokenizer)
            if is_given or header.get("token_lists"):
                header["token_lists"] = sum(weights)  # How many messages were lists is unknown.
            else:
                column["by_class"] = [
                    bag and refolded(bag, tokenizer) for bag in column["by_class"]
                ]
    labels = [{"label": label, "weight": weight} for label, weight, _ in classes]
    state = {"lightest": min(weights) if sum(weights) >= 2**53 else 1}
    return dict(
        data, version=3, header=header, classes=labels, columns=list(columns.values()), state=state
    )


def by_column(summaries: list[Any], is_first: bool, training: Any) -> dict[Key, Any]:
    """Each class had a summary of its columns: their statistics, or in a mixed table [kind, statistics]."""
    columns: dict[Key, Any] = {}
    for k, summary in enumerate(summaries):
        summary = (
            {None: summary}
            if training.reader.is_whole
            else read_mapping(summary, lambda each: each)
        )
        for key, saved in summary.items():
            saved = saved if "kinds" in training.settings else [training.column(key).kind, saved]
            require(
                type(saved) is list and len(saved) == 2, "expected a kind and statistics", saved
            )
            kind, saved = saved
            if is_first and kind != "gaussian" and key is not None:  # It had only the counts.
                saved = {"counts": saved, "total": fsum(read_counts(saved).values())}
            column = columns.setdefault(
                key, {"name": key, "kind": kind, "by_class": [None] * len(summaries)}
            )
            require(column["kind"] == kind, "a column has two kinds", key)
            column["by_class"][k] = saved
    require(summaries, "expected a list of classes", summaries)
    return columns


def first_header(data: Any, summaries: list[Any], weight: float) -> dict[str, Any]:
    """Version 1 had a width, or names in a settled order. Which rows had a name is unknown, so a column of a
    table stays for good, and a counted feature for as long as it has a count."""
    if type(data) is int:
        return {"width": data}
    names = read_list(data, read_key)
    counted: set[Any] = set()
    for summary in summaries:
        if type(summary) is dict and type(summary.get("total")) in (int, float):
            counted.update(read_mapping(summary.get("counts"), lambda _: None))
    mentions = [0 if name in counted else weight for name in names]
    return {"names": data, "mentions": mentions, "settled": len(names)} if names else {}


def words_in(bag: Any, name: str = "counts") -> Counts:
    require(type(bag) is dict and type(bag.get(name)) is dict, "words must be text", bag)
    return read_counts(bag[name])


def has_given_tokens(bags: list[Any], tokenizer: Any) -> bool:
    """Version 1 did not note that it had learned lists of tokens. It shows in one that no text gives."""
    tokens = [token for bag in bags for token in words_in(bag) if max(token or " ") < "\x80"]
    return not tokenizer.findall and any(token not in tokenizer.tokens(token) for token in tokens)


def refolded(bag: Any, tokenizer: Any) -> Any:
    """The bag with each word in today's spelling. Several may become one."""
    spelling = {word: tokenizer.refolded(word) for word in words_in(bag)}
    changed = {new for old, new in spelling.items() if new != old}
    folded = dict(bag)
    for name in [name for name in ("counts", "occurrences") if name in bag and changed]:
        counts = words_in(bag, name)
        folded[name] = tally([spelling.get(word, word) for word in counts], list(counts.values()))
    if "absent" in bag and changed:  # No more than all of a class's messages can have a word.
        total = read_number(bag.get("total"))
        folded["counts"] = {word: min(count, total) for word, count in folded["counts"].items()}
        absent = words_in(bag, "absent").items()
        folded["absent"] = {
            word: count for word, count in absent if spelling.get(word) not in changed
        }
    return folded
