"""Choices that sound libraries make and the textbook does not. `model.py` has the formula of each."""

from __future__ import annotations

from contextlib import suppress

from ...errors import PynbError

# name: what the port does, with {} for the number of one that takes a number
CONVENTIONS = {
    "variance-ddof-1": "divides variances by n - 1",
    "variance-floor-sklearn": "adds 1e-9 of the largest column variance to every variance",
    "variance-plus": "adds {} to every variance",
    "variance-at-least": "raises variances to {}",
    "prior-add-one": "adds 1 to each class count",
    "prior-add-half": "adds 0.5 to each class count",
    "no-prior": "learns no prior, and takes the classes as equally likely",
    "default-alpha": "smooths by {} where no alpha is given",
    "categories-from-largest-code": "takes the largest code + 1 as the number of categories",
    "vocabulary-seen": "takes the vocabulary to be the words that occur in training",
    "unseen-words-scored": "scores an unseen word as one with a count of 0",
    "case-kept": "tells capitals from small letters",
    "shortest-word": "drops words of under {} characters",
    "classes-first-seen": "keeps the classes in the order first seen",
}
SMALL = (*(f"1e-{power}" for power in range(1, 13)), "1.1920929e-7")  # the last is C's FLT_EPSILON
# The conventions that take a number, with the numbers that a diagnosis tries.
NUMBERS = {
    "variance-plus": SMALL,
    "variance-at-least": SMALL,
    "default-alpha": ("0", "1e-10", "1e-9", "1e-6", "0.001", "0.01", "0.1", "0.5", "2"),
    "shortest-word": ("2", "3", "4"),
}
SPELLINGS = ", ".join(name + "=NUMBER" * (name in NUMBERS) for name in CONVENTIONS)


def parsed(spelling: str) -> tuple[str, float]:
    """A convention's name, and the number after it if it takes one.

    >>> parsed("default-alpha=0.5"), parsed("no-prior")
    (('default-alpha', 0.5), ('no-prior', 0.0))
    """
    name, _, number = str(spelling).partition("=")
    with suppress(ValueError):
        if (
            name in CONVENTIONS
            and (name in NUMBERS) == bool(number)
            and 0 <= float(number or 0) < 1e100
        ):
            return name, float(number or 0)
    raise PynbError(f"unknown convention {spelling!r}: choose from {SPELLINGS}")
