"""Choices that sound libraries make and the textbook does not. `--allow` accepts them by name."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from ...errors import PynbError
from .likelihoods import Table, Word, weighted_sum
from .model import Quirk

Change = Callable[[Any, Any], Any]
SMALL = (*(f"1e-{power}" for power in range(1, 13)), "1.1920929e-7")  # the last is C's FLT_EPSILON


def unbiased(variance: Any, at: Any) -> Any:
    return variance * at.n / (at.n - 1) if at.n > 1 else variance


def floored(params: dict[str, Any], at: Any) -> dict[str, Any]:
    return {"var_smoothing": Fraction(1, 10**9), **params}


def occurring(table: Table, at: Any) -> Table:
    return {word: classes for word, classes in table.items() if any(map(weighted_sum, classes))}


def scored(_: object, at: Any) -> list[Word]:
    return [Word(p, -1 if at.kind == "complement" else 1) for p in at.shares]


def long_enough(words: list[str], at: Any) -> list[str]:
    return [word for word in words if len(word) >= at.k]


def first_seen(_: object, at: Any) -> list[Any]:
    return list({e.label: None for e in at.examples if e.weight})


# name: what the port does; at which steps; how
CONVENTIONS: dict[str, tuple[str, str, Change]] = {
    "variance-ddof-1": ("divides variances by n - 1", "variance", unbiased),
    "variance-floor-sklearn": (
        "adds 1e-9 of the largest column variance to every variance",
        "params",
        floored,
    ),
    "variance-plus": ("adds {} to every variance", "variance", lambda v, at: v + at.k),
    "variance-at-least": ("raises variances to {}", "variance", lambda v, at: max(v, type(v)(at.k))),
    "prior-add-one": ("adds 1 to each class count", "size", lambda n, at: n + 1),
    "prior-add-half": ("adds 0.5 to each class count", "size", lambda n, at: n + Fraction(1, 2)),
    "no-prior": ("learns no prior, and takes the classes as equally likely", "size", lambda n, at: 1),
    "default-alpha": (
        "smooths by {} where no alpha is given",
        "params",
        lambda old, at: {"alpha": at.k, **old},
    ),
    "categories-from-largest-code": (
        "takes the largest code + 1 as the number of categories",
        "categories",
        lambda k, at: max(at.seen) + 1,
    ),
    "vocabulary-seen": (
        "takes the vocabulary to be the words that occur in training",
        "vocabulary",
        occurring,
    ),
    "unseen-words-scored": ("scores an unseen word as one with a count of 0", "unseen", scored),
    "case-kept": ("tells capitals from small letters", "training case, query case", lambda _, at: at.message),
    "shortest-word": ("drops words of under {} characters", "training words, query words", long_enough),
    "classes-first-seen": ("keeps the classes in the order first seen", "classes", first_seen),
}
# The conventions that take a number, and those that a diagnosis tries.
NUMBERS = {
    "variance-plus": SMALL,
    "variance-at-least": SMALL,
    "default-alpha": ("0", "1e-10", "1e-9", "1e-6", "0.001", "0.01", "0.1", "0.5", "2"),
    "shortest-word": ("2", "3", "4"),
}
SPELLINGS = ", ".join(name + "=NUMBER" * (name in NUMBERS) for name in CONVENTIONS)


def convention(spelling: str) -> Quirk:
    """The convention with this name, followed by =NUMBER if it takes one."""
    name, _, number = str(spelling).partition("=")
    try:
        does, steps, change = CONVENTIONS[name]
        if (name in NUMBERS) == bool(number) and 0 <= float(number or 0) < 1e100:
            return Quirk(
                does.format(number), steps.split(", "), change, Fraction(float(number or 0)), spelling
            )
    except (KeyError, ValueError):
        pass
    raise PynbError(f"unknown convention {spelling!r}: choose from {SPELLINGS}")


USUAL = [convention(name + (k and f"={k}")) for name in CONVENTIONS for k in NUMBERS.get(name, [""])]
