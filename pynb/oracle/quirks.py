"""A quirk is one departure from the textbook. A theory is a few quirks that one port may have."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from .exact.conventions import CONVENTIONS, Conventions, name_and_number


@dataclass(frozen=True)
class Quirk:
    """Either a convention, which has a `spelling`, or a mistake, which has a wrong `formula`."""

    does: str  # completes the sentence "It ..."
    spelling: str = ""  # as --allow takes it
    step: str = ""  # the field of `sketch.WrongFormulas` that the formula fills
    formula: Callable[..., object] | None = field(default=None, compare=False)
    in_training: bool = True
    in_queries: bool = True
    is_confined: bool = False  # to training or to queries, though a port might have it in both

    @property
    def is_convention(self) -> bool:
        return bool(self.spelling)


Theory = tuple[Quirk, ...]


def theory_of(spellings: Iterable[str]) -> Theory:
    """The conventions as quirks. They come in one order, however they were given."""
    places = {name: place for place, name in enumerate(CONVENTIONS)}
    names = {spelling: name_and_number(spelling)[0] for spelling in spellings}
    quirks = []
    for spelling in sorted(names, key=lambda spelling: places[names[spelling]]):
        _, _, number = spelling.partition("=")
        quirks.append(Quirk(CONVENTIONS[names[spelling]].does.format(number), spelling))
    return tuple(quirks)


def conventions_of(theory: Theory) -> Conventions:
    """Its conventions, as the exact model takes them."""
    return dict(name_and_number(quirk.spelling) for quirk in theory if quirk.is_convention)


def usual_conventions() -> Theory:
    """Every convention, and one that takes a number with each of its usual numbers."""
    spellings = []
    for name, convention in CONVENTIONS.items():
        spellings += [f"{name}={number}" for number in convention.usual_numbers] or [name]
    return theory_of(spellings)
