"""Choices that sound libraries make and the textbook does not. `model.py` has their formulas."""

from __future__ import annotations

from collections.abc import Mapping
from math import nan
from typing import NamedTuple

from ...errors import PynbError


class Convention(NamedTuple):
    does: str  # what the port does, with {} for the convention's number
    usual_numbers: tuple[str, ...] = ()  # those that a diagnosis tries, if it takes a number


Conventions = Mapping[str, float]  # those that a model follows, each with its number or 0

FLT_EPSILON = "1.1920929e-7"  # as C defines it
SMALL_NUMBERS = (*(f"1e-{power}" for power in range(1, 13)), FLT_EPSILON)
USUAL_ALPHAS = ("0", "1e-10", "1e-9", "1e-6", "0.001", "0.01", "0.1", "0.5", "2")
LARGEST_NUMBER = 1e100  # Beyond it, squares would soon overflow.

CONVENTIONS = {
    "variance-ddof-1": Convention("divides variances by n - 1"),
    "variance-floor-sklearn": Convention(
        "adds 1e-9 of the largest column variance to every variance"
    ),
    "variance-plus": Convention("adds {} to every variance", SMALL_NUMBERS),
    "variance-at-least": Convention("raises variances to {}", SMALL_NUMBERS),
    "prior-add-one": Convention("adds 1 to each class count"),
    "prior-add-half": Convention("adds 0.5 to each class count"),
    "no-prior": Convention("learns no prior, and takes the classes as equally likely"),
    "default-alpha": Convention("smooths by {} where no alpha is given", USUAL_ALPHAS),
    "categories-from-largest-code": Convention(
        "takes the largest code + 1 as the number of categories"
    ),
    "vocabulary-seen": Convention("takes the vocabulary to be the words that occur in training"),
    "unseen-words-scored": Convention("scores an unseen word as one with a count of 0"),
    "case-kept": Convention("tells capitals from small letters"),
    "shortest-word": Convention("drops words of under {} characters", ("2", "3", "4")),
    "classes-first-seen": Convention("keeps the classes in the order first seen"),
}
SPELLINGS = ", ".join(
    f"{name}=NUMBER" if convention.usual_numbers else name
    for name, convention in CONVENTIONS.items()
)


def name_and_number(spelling: str) -> tuple[str, float]:
    """A convention's name, and the number after it if it takes one.

    >>> name_and_number("default-alpha=0.5"), name_and_number("no-prior")
    (('default-alpha', 0.5), ('no-prior', 0.0))
    """
    name, _, digits = str(spelling).partition("=")
    try:
        number = float(digits or 0)
    except ValueError:
        number = nan
    is_known = name in CONVENTIONS and bool(digits) == bool(CONVENTIONS[name].usual_numbers)
    if not is_known or not 0 <= number < LARGEST_NUMBER:
        raise PynbError(f"unknown convention {spelling!r}: choose from {SPELLINGS}")
    return name, number
