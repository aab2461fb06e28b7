"""The questions that a port is asked, suite by suite."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from ...errors import PynbError
from ...inputs.values import one_of
from ..exact.model import PARAMETERS
from . import streams, variations
from .by_hand import hand_written_cases
from .case import Case
from .core import drawn_cases
from .edge import OFFSET, edge_cases
from .recipes import ORDINARY, WHOLE_NUMBERS

SUITES = ("core", "edge", "all", "weights", "missing", "stream")
MODELS_OF_MEASUREMENTS = ("gaussian", "mixed")
MODELS_WITH_GAPS = ("gaussian", "categorical", "mixed")


def suites_in(names: str | Iterable[str]) -> tuple[str, ...]:
    """
    >>> suites_in(["core, edge", "stream", "core"])
    ('core', 'edge', 'stream')
    """
    text = names if isinstance(names, str) else " ".join(names)
    asked = text.replace(",", " ").split() or [""]
    return tuple(dict.fromkeys(one_of("suite", name, SUITES) for name in asked))


def in_suites(found: list[Case], suites: tuple[str, ...]) -> list[Case]:
    """Those of the suites. To pass a suite that has no cases would be to pass for nothing."""
    for suite in suites:
        if suite != "all" and not any(case.suite == suite for case in found):
            raise PynbError(f"this model has no {suite} cases: leave that suite out")
    wanted = {*suites, "core", "edge"} if "all" in suites else set(suites)
    return [case for case in found if case.suite in wanted]


@cache
def cases(model: str, suites: tuple[str, ...], precision: int = 64) -> list[Case]:
    """Suites that are asked for together also combine: streams then have weights and gaps."""
    drawn = drawn_cases(one_of("model", model, list(PARAMETERS)))
    found = list(core_and_edge(model, precision))
    if "weights" in suites:
        found += variations.weighted(drawn[ORDINARY])
    if "missing" in suites and model in MODELS_WITH_GAPS:
        found += variations.with_gaps(drawn.get(WHOLE_NUMBERS, drawn[ORDINARY]))
    if "stream" in suites:
        found += streams.all_routes(drawn[ORDINARY])
        found += combined_streams(model, found, suites)
    return in_suites(found, suites)


def cases_for_a_class(model: str, suites: tuple[str, ...], precision: int = 64) -> list[Case]:
    """A Python class gets one more core case than a program, whose labels the protocol fixes."""
    found = cases(model, suites, precision)
    if "core" in suites or "all" in suites:
        return [*found, variations.other_labels(drawn_cases(model)[ORDINARY])]
    return found


@cache
def core_and_edge(model: str, precision: int) -> list[Case]:
    """The cases of those two suites, from the plainest to the hardest."""
    plainest, *others = drawn_cases(model).values()
    ordinary = drawn_cases(model)[ORDINARY]
    found = [plainest, variations.one_query(plainest), variations.repeated_rows(plainest)]
    if model != "text":
        found.append(variations.repeated_column(plainest))
    if model in MODELS_OF_MEASUREMENTS:
        found += variations.rescaled(ordinary)
    found += hand_written_cases(model, plainest)
    found += others
    for case in edge_cases(model, has_64_bits=precision == 64):
        twins = [replace(twin, model=model) for twin in case.controls]
        found.append(replace(case, model=model, controls=(*twins, plainest, ordinary)))
    if model in MODELS_OF_MEASUREMENTS and precision == 32:
        found.append(variations.with_offset(plainest))
    return found


def combined_streams(model: str, found: list[Case], suites: tuple[str, ...]) -> list[Case]:
    """Streams of cases that have something more: a parameter, weights, gaps or an offset."""
    origins = [case for recipe, case in drawn_cases(model).items() if recipe.is_streamed]
    origins += [case for case in found if case.name in ("fractional weights", "missing in both")]
    combined: list[Case] = []
    for origin in origins:
        combined += streams.usual_routes(origin, f" with {origin.name}")
    for origin in in_suites(found, suites):
        if origin.catches == OFFSET.mistake:
            rows = streams.dealt(origin)
            combined.append(streams.row_by_row(rows, origin, f" with {origin.name}"))
    return combined
