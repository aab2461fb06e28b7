"""The exact model in floats, with the quirks of some port: quick enough to try a thousand theories."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from .exact.conventions import CONVENTIONS, parsed
from .exact.model import ExactModel

Method = Callable[..., Any]


@dataclass(frozen=True)
class Quirk:
    """A departure from the textbook. A convention has a name, by which the exact model knows it.

    A mistake overrides one `method` of the exact model, as `wrong(model, right, *arguments)`,
    where `right` is the method as it was.
    """

    does: str
    name: str = ""
    method: str = ""
    wrong: Any = field(default=None, compare=False)
    in_training: bool = True
    in_queries: bool = True
    confined: bool = False  # to one of those two, though it might be in both


Theory = tuple[Quirk, ...]


def conventions_in(spellings: str | Iterable[str]) -> Theory:
    """In one order, however they were given."""
    given = dict.fromkeys([spellings] if isinstance(spellings, str) else spellings)
    ordered = sorted(given, key=lambda spelling: list(CONVENTIONS).index(parsed(spelling)[0]))
    return tuple(Quirk(CONVENTIONS[parsed(s)[0]].format(s.partition("=")[2]), s) for s in ordered)


def numbers_of(theory: Theory) -> dict[str, float]:
    """Its conventions, as the exact model takes them."""
    return dict(parsed(quirk.name) for quirk in theory if quirk.name)


class Sketch(ExactModel):
    def number(self, x: Any) -> float:
        return float(x)

    def asked_with(self, theory: Theory) -> Sketch:
        """This fitted model, with the mistakes that the theory makes in queries."""
        model = copy(self)
        model.__class__ = mistaken(tuple(quirk for quirk in theory if quirk.in_queries))
        return model


@lru_cache(maxsize=1024)
def mistaken(theory: Theory) -> type[Sketch]:
    """The subclass that makes the theory's mistakes."""
    if not theory:
        return Sketch
    base, last = mistaken(theory[:-1]), theory[-1]

    def override(model: Sketch, *arguments: Any) -> Any:
        return last.wrong(model, getattr(base, last.method).__get__(model), *arguments)

    return type("Mistaken", (base,), {last.method: override}) if last.method else base
