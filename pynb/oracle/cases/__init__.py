"""The questions that a port is asked."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from ...cells import one_of
from ...errors import PynbError
from .case import Case
from .core import ORDINARY, WHOLE_NUMBERS, generated
from .edge import EDGES, OFFSET
from .rewritten import one_query, rescaled, row_by_row, streamed, weighted, with_gaps, with_offset

SUITES = ("core", "edge", "all", "weights", "missing", "stream")
TOLERANCES = {64: 1e-6, 32: 1e-3}


def suites_in(names: str | Iterable[str]) -> tuple[str, ...]:
    asked = ",".join([names] if isinstance(names, str) else names).replace(",", " ").split()
    return tuple({one_of("suite", name, SUITES): None for name in asked or [""]})


def chosen(found: list[Case], suites: tuple[str, ...]) -> list[Case]:
    """Those of the suites. To pass a suite that has no cases would be to pass for nothing."""
    if empty := [
        suite for suite in suites if suite not in {"all", *(case.suite for case in found)}
    ]:
        raise PynbError(f"this model has no {empty[0]} cases: leave that suite out")
    wanted = {*suites, "core", "edge"} if "all" in suites else suites
    return [case for case in found if case.suite in wanted]


@cache
def cases(model: str, suites: tuple[str, ...], precision: int = 64) -> list[Case]:
    """Suites that are asked for together also combine: streams then have weights, gaps and offsets."""
    made = generated(one_of("model", model, list(EDGES)))
    (plainest, *others), origin = made.values(), made[ORDINARY]
    measures = model in ("gaussian", "mixed")
    found = [plainest, one_query(plainest), *(rescaled(origin) if measures else ()), *others]
    for case in EDGES[model](precision == 64):
        own = [replace(control, model=model) for control in case.controls]
        found.append(replace(case, model=model, controls=(*own, plainest, origin)))
    offset = [with_offset(plainest)] if measures and precision == 32 else []
    weights = list(weighted(origin)) if "weights" in suites else []
    has_gaps = "missing" in suites and (measures or model == "categorical")
    gaps = list(with_gaps(made.get(WHOLE_NUMBERS, origin))) if has_gaps else []
    found += offset + weights + gaps
    if "stream" in suites:
        also = [case for recipe, case in made.items() if recipe.streamed] + weights[1:2] + gaps[2:3]
        pairs = [(stream, case) for case in also for stream in streamed(case)[:3]]
        found += streamed(origin)
        pairs += [
            (row_by_row(case, case), case)
            for case in chosen(found, suites)
            if case.catches is OFFSET
        ]
        found += [replace(stream, name=f"{stream.name} with {case.name}") for stream, case in pairs]
    return chosen(found, suites)
