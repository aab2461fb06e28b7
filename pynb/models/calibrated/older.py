"""A calibrated model of format 2, rewritten so that it answers as it did until it learns more."""

from __future__ import annotations

from math import sqrt
from struct import pack, unpack

from ...cells import tally
from ...copying import restore
from ...hints import Any, Label
from ...saved import fields, read_key, read_list, read_mapping, read_number, require
from ...upgrade import from_older, words_in
from .histogram import POINT_COUNT, Histogram, Values, bin_starts, counted_at, pooled
from .weights import INTERCEPT, UNFITTED, TermWeight, TermWeights, trust_in

OLD_TERMS = {"gaussian": 2, "text": 2, "categorical": 1, "bernoulli": 1, "ignore": 0}
# No file says how many rows its weights were fitted to. They may have been only the first few.
ASSUMED_ROWS, ASSUMED_EVIDENCE = 500, 0.1


def from_format_2(data: dict[str, Any], training: Any) -> dict[str, Any]:
    """The third term of words gets a weight of 0. The others make up for the change in trust."""
    state, messages, fitted = fields(data.get("state"), "kinds", "messages", "weights")
    fitted = read_mapping(fitted, lambda value: read_number(value, -1e6, 1e6))
    classes = read_list(
        data.get("classes"), lambda entry: fields(entry, "label", "weight", "summary")
    )
    summaries = [read_mapping(summary, lambda each: each) for _, _, summary in classes]
    if messages:
        training.take_messages()
        bags = [own.get("message", ["text", None]) for own in summaries]
        data = dict(
            data, classes=[dict(entry, summary=bag) for entry, bag in zip(data["classes"], bags)]
        )
    new = from_older(dict(data, state=state), training)
    for column in [column for column in new["columns"] if column["kind"] == "gaussian"]:
        parts = [
            own and fields(own, "moments", "shift", "cells", "counts") for own in column["by_class"]
        ]
        histogram = old_histogram(
            {read_key(entry[0]): own[1:] for entry, own in zip(classes, parts) if own}
        )
        column.update(by_class=[own and own[0] for own in parts], histogram=histogram.saved())
    new["state"].update(messages=messages, weights=UNFITTED.saved())

    model: Any = restore(type(training)(training.settings), new)
    found = [(column.key, column.kind) for column in model.counted()]
    kinds = {"message": "text"} if messages else dict(found + list(model.given.items()))
    terms = sum([OLD_TERMS[kind] for kind in kinds.values()]) or 1
    texts = [
        (key, each[1]) for own in summaries for key, each in own.items() if kinds.get(key) == "text"
    ]
    words = len({(key, word) for key, bag in texts for word in words_in(bag)})
    gain = trust_in(model.total_weight(), terms + words) / model.trust()
    rows = min(model.total_weight(), ASSUMED_ROWS)
    intercepts = {
        label: fitted.get(("intercept", label), 0) / model.trust() for label in model.classes
    }
    weights = {INTERCEPT: TermWeight(0.0, 0.0, intercepts)}
    for name in model.term_names():
        tilts = {
            label: gain * fitted.get(("tilt", name[0], name[1], label), 0)
            for label in model.classes
        }
        weight = gain * fitted.get(("weight",) + name, 1 / sqrt(terms)) * (name[1] < 2)
        weights[name] = TermWeight(weight, ASSUMED_EVIDENCE * rows, tilts)
    new["state"]["weights"] = TermWeights(weights, rows, {}).saved()
    return new


def old_histogram(by_class: dict[Label, Any]) -> Histogram:
    """Each class had (shift, cells, counts), where a cell was a value without its last `shift` bits.

    Deciles came from cells that had lost more bits, until no more than 96 differed.
    """

    def number(bits: int) -> float:
        return unpack("<d", pack("<Q", bits))[0]  # type: ignore[no-any-return]

    found: list[Any] = []
    for label, (_, cells, counts) in by_class.items():
        cells = read_list(
            cells, lambda x: unpack("<Q", pack("<d", read_number(x, -1e120, 1e120) + 0.0))[0]
        )
        found += zip(
            cells, [label] * len(cells), read_list(counts, lambda n: read_number(n, 1e-80, 1e80))
        )
    require(found, "expected some cells", by_class)
    shift = int(max([read_number(own[0], 0, 59) for own in by_class.values()]))
    while len({bits >> shift for bits, _, _ in found}) > 96:
        shift += 1
    codes, labels, counts = zip(*[(bits >> shift << shift, label, n) for bits, label, n in found])
    weights, cells = tally(codes, counts), sorted(set(codes), key=number)
    starts, width = (
        bin_starts([weights[cell] for cell in cells]),
        2**shift - 1 - (2**shift >> 10),
    )
    ends = [sorted([number(cell), number(cell | width)]) for cell in cells]
    edges = [(ends[start - 1][1] + ends[start][0]) / 2 for start in starts]

    homes = {}  # Each cell moves to a point in its own bin.
    for start, end in zip([0] + starts, starts + [len(cells)]):
        points = pooled(
            {number(cell): weights[cell] for cell in cells[start:end]}, sum(counts) / POINT_COUNT
        )
        for cell in cells[start:end]:
            homes[cell] = min([(abs(x - number(cell)), x) for x in points])[1]
    points = sorted(set(homes.values()))
    return Histogram(
        points,
        counted_at(points, Values([homes[code] for code in codes], labels, counts), {}),
        edges,
    )
