"""A file of format version 1, rewritten as version 2. It is checked afterwards, like any other."""

from __future__ import annotations

from math import fsum

from ..saved import fields, read_counts, read_key, read_list, read_mapping, read_number, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any

# Every file has those of these that its model takes, so one that lacks any is damaged.
FIRST_PARAMETERS = [
    "alpha",
    "binarize",
    "class_prior",
    "fit_prior",
    "kind",
    "kinds",
    "min_categories",
    "min_count",
    "ngram_range",
    "norm",
    "priors",
    "token_pattern",
    "var_smoothing",
]


def from_version_1(document: dict[str, Any]) -> dict[str, Any]:
    _, _, model, params, columns, classes, _ = fields(
        document, "format", "version", "model", "params", "columns", "classes", "metadata"
    )
    require(type(params) is dict, "expected an object of parameters", params)
    classes = read_list(classes, lambda entry: fields(entry, "label", "weight", "summary"))
    rewrite: Any = (
        with_totals if model == "CategoricalNB" else mixed_with_totals if model == "MixedNB" else None
    )
    summaries = [read_mapping(summary, rewrite) if rewrite else summary for _, _, summary in classes]
    state: dict[str, Any] = {"word_rules": 1} if model == "TextNB" else {}
    if model == "MixedNB" and "text" in read_mapping(params.get("kinds") or {}, read_key).values():
        state = {"text": {"word_rules": 1}}
    weight = sum([read_number(weight) for _, weight, _ in classes])
    return dict(
        document,
        version=2,
        state=state,
        columns={"width": columns} if type(columns) is int else named_columns(columns, summaries, weight),
        classes=[
            {"label": old[0], "weight": old[1], "summary": summary}
            for old, summary in zip(classes, summaries)
        ],
    )


def with_totals(data: Any) -> dict[str, Any]:
    counts = read_counts(data)
    return {"counts": counts, "total": fsum(counts.values())}


def mixed_with_totals(column: Any) -> Any:
    is_counted = type(column) is list and len(column) == 2 and column[0] != "gaussian"
    return [column[0], with_totals(column[1])] if is_counted else column


def named_columns(data: Any, summaries: list[Any], weight: float) -> dict[str, Any]:
    """Lists followed the order of the names. Which rows had a name is unknown, so a column lasts while it
    has values, and for good if it has none."""
    names = read_list(data, read_key)
    valued: set[Any] = set()
    for summary in summaries:
        is_bag = type(summary) is dict and type(summary.get("total")) in (int, float)
        valued.update(read_mapping(summary.get("counts") if is_bag else summary, lambda _: None))
    mentions = [0 if name in valued else weight for name in names]
    return {"names": data, "mentions": mentions, "settled": len(names)} if names else {}
