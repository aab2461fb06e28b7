"""A class's moments as a file holds them."""

from __future__ import annotations

from ...hints import Json
from ...inputs.values import LARGEST_VALUE
from ...store.checks import (
    LARGEST,
    LEEWAY,
    fields,
    read_list,
    read_number,
    read_object,
    read_weight,
    require,
)
from .error_bound import ErrorBound
from .fingerprint import Fingerprint
from .moments import Moments


def saved_moments(moments: Moments) -> Json:
    data: Json = {"weight": moments.weight, "mean": moments.mean, "squares": moments.squares}
    if bound := moments.error_bound:
        data["slack"] = [bound.of_sum, bound.of_squares, bound.anchor]
    if fingerprint := moments.fingerprint:
        data["fingerprint"] = [fingerprint.count, fingerprint.total, fingerprint.squares]
    return data


def read_moments(data: object, class_weight: float) -> Moments:
    entries = read_object(data)
    bound = read_error_bound(entries.pop("slack", []))
    fingerprint = read_fingerprint(entries.pop("fingerprint", []))
    saved_weight, saved_mean, saved_squares = fields(entries, "weight", "mean", "squares")
    weight = float(read_weight(saved_weight, most=class_weight * LEEWAY))
    mean = float(read_number(saved_mean, -LARGEST_VALUE * LEEWAY, LARGEST_VALUE * LEEWAY))
    squares = float(read_number(saved_squares))
    if not (fingerprint or bound or squares):  # That of one value can always be made.
        fingerprint = Fingerprint.of([mean], [weight])
    return Moments(weight, mean, squares, fingerprint, bound)


def read_error_bound(data: object) -> ErrorBound | None:
    numbers = read_list(data, lambda x: read_number(x, -LARGEST))
    if not numbers:
        return None
    require(len(numbers) == 3 and min(numbers[:2]) >= 0, "expected a slack", data)
    return ErrorBound(*numbers)


def read_fingerprint(data: object) -> Fingerprint | None:
    numbers = read_list(data, lambda x: read_number(x, -LARGEST))
    if not numbers:
        return None
    require(list(map(type, numbers)) == [int] * 3, "expected a fingerprint", data)
    return Fingerprint(*map(int, numbers))
