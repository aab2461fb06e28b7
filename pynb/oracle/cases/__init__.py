"""The questions that a port is asked."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from ...errors import PynbError
from ..exact.model import keywords
from .case import Case
from .core import generated
from .edge import EDGES
from .rewritten import one_query, rescaled, streamed, weighted, with_gaps, with_offset

SUITES = ("core", "edge", "all", "weights", "missing", "stream")
TOLERANCES = {64: 1e-6, 32: 1e-3}


def suites_in(names: str | Iterable[str]) -> tuple[str, ...]:
    asked = ",".join([names] if isinstance(names, str) else names).replace(",", " ").split()
    for name in asked or [""]:
        if name not in SUITES:
            raise PynbError(f"unknown suite {name!r}: choose from {', '.join(SUITES)}")
    return tuple(dict.fromkeys(asked))


@cache
def cases(model: str, suites: tuple[str, ...], precision: int = 64) -> list[Case]:
    keywords(model)  # refuses an unknown model
    asked = {*suites, *(("core", "edge") if "all" in suites else ())}
    named = generated(model)
    plainest, *others = named.values()
    origin = named["three classes"]
    found = [plainest, one_query(plainest), *(rescaled(origin) if model == "gaussian" else ()), *others]
    offset = [with_offset(plainest)] if model == "gaussian" and precision == 32 else []
    for case in EDGES[model](precision == 64):
        own = [replace(control, model=model) for control in case.controls]
        found.append(replace(case, model=model, controls=(*own, plainest)))
    weights = list(weighted(origin)) if "weights" in asked else []
    has_gaps = "missing" in asked and model in ("gaussian", "categorical", "mixed")
    gaps = list(with_gaps(named.get("whole numbers", origin))) if has_gaps else []
    found += offset + weights + gaps
    if "stream" in asked:
        found += streamed(origin)
        # What else is asked for must hold in a stream too.
        also = [named[name] for name in ("light smoothing", "unseen words", "word presence") if name in named]
        far = [case for case in found if case.suite in asked and "offset" in case.name]
        for case in also + weights[1:2] + gaps[2:3]:
            found += streamed(case, ("two batches", "queries between batches", "merge"), f" with {case.name}")
        for case in far:
            found += streamed(case, ("row by row",), f" with {case.name}")
    if not (chosen := [case for case in found if case.suite in asked]):
        raise PynbError(f"the {model} model has no {' or '.join(suites)} cases")
    return chosen
