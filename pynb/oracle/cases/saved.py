"""Cases for a port that only predicts. A saved model gives the answers, and its tables the queries."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import exp
from random import Random
from typing import Any, cast

from ...cells import ordered
from ...classifier import Classifier
from ...errors import PynbError
from ...tables import Bins, Counted, Curves, Features, Lookup, Tables
from ..exact.arithmetic import single
from ..exact.likelihoods import Coin, Die, Normal, Word
from ..exact.model import Reply, Sketch
from .case import Case, Rows
from .queries import close_calls

MOST_CELLS = 20_000  # in one request, or one answer
STYLES = ["{0}", "{1}", "{2}", "{0},", "({0})", "{0}\n", "{0} "]  # of a word, its title case and its capitals
MOST_TERMS = 500  # in a row's score, if quirks are to be tried on it
# name: suite; what it catches
TWISTS = {
    "typical rows": ("core", "a wrong formula or table"),
    "every category and word": ("core", "one wrong entry in a table, or a faulty look-up"),
    "capitals and punctuation": ("core", "another rule for words"),
    "unseen words": ("core", "unseen words scored, or not passed over"),
    "far rows": ("edge", "probabilities beyond a float's range"),
    "unseen categories": ("edge", "a look-up past the end of a table"),
    "missing cells": ("missing", "a missing cell that is scored"),
}


class Tabled(Sketch):
    """A saved model's scoring, to try quirks on. Where it has other parts than these, none is tried."""

    def __init__(self, tables: Tables) -> None:
        self.name = self.kind = "table" if tables.kinds else "text"
        self.classes, self.priors = list(range(len(tables.classes))), list(map(exp, tables.start))
        self.width, self.unseen, self.columns = None, [], {}
        place: dict[Hashable, int] = {column: j for j, column in enumerate(tables.kinds)}
        for part in tables.parts:
            if isinstance(part, Curves):
                self.columns[place[part.column]] = [
                    Normal(m, d * d) for m, d in zip(part.means, part.deviations)
                ]
            elif isinstance(part, Lookup):
                self.columns[place[part.column]] = [
                    Die(
                        {key: exp(logs[c]) for key, logs in logs_of(part).items()},
                        exp(part.unseen[c]) if part.unseen else 1,
                    )
                    for c in self.classes
                ]
            elif isinstance(part, Features) and part.column is None:
                self.tokenizer, cut = part.source.tokenizer, getattr(part.source, "threshold", 0) or 0
                self.kind = "bernoulli" if part.blank else "multinomial"
                for key, logs in logs_of(part).items():
                    self.columns[place.get(key, key)] = [
                        Coin(exp(x), cut) if part.blank else Word(exp(x)) for x in logs
                    ]
        if len(self.columns) > MOST_TERMS and (self.name, self.kind) != ("text", "multinomial"):
            self.columns = {}


@dataclass(frozen=True, eq=False)
class SavedCase(Case):
    saved: Any = None
    tables: Any = None
    tabled: Any = None

    @property
    def request(self) -> dict[str, Any]:
        return {"classes": self.labels, "query": self.query}

    @property
    def labels(self) -> list[Any]:
        return list(self.tables.classes)

    @cached_property
    def plain(self) -> Sketch:
        return cast(Sketch, self.tabled)

    @cached_property
    def replies(self) -> list[Reply]:
        rows = named(self.tables, self.query)
        return [Reply(proba, dict(enumerate(proba))) for proba in self.saved.predict_proba(rows)]


@lru_cache(maxsize=256)
def logs_of(part: Counted) -> dict[Any, Any]:
    logs = part.own_logs if isinstance(part, Features) else part.look_up
    return {feature: logs(feature) for feature in ordered(part.known)}


def named(tables: Tables, rows: Rows) -> Rows:
    """Rows as the model takes them, even if its training left the order of its columns in doubt."""
    return [dict(zip(tables.kinds, row)) for row in rows] if tables.named and tables.kinds else rows


def saved_cases(model: Classifier, data: Rows | None, suites: Sequence[str], precision: int) -> list[Case]:
    tables, random = model._tables(), Random(0)
    kinds = list(tables.kinds.values())
    where = " ".join(sorted(set(kinds))).replace("count", "multinomial bernoulli") or "text"
    size = max(1, min(100, MOST_CELLS // max(len(kinds), len(tables.classes))))
    blank = SavedCase(
        "", "", [], [], [], {}, where, "saved", saved=model, tables=tables, tabled=Tabled(tables)
    )
    found: list[Case] = []

    def add(name: str, catches: str, rows: Rows) -> None:
        controls = tuple(found[:1]) if data is None else ()
        for i in range(0, len(rows), size):
            title = name + f" {i + 1} to {min(i + size, len(rows))}" * (len(rows) > size)
            found.append(
                replace(blank, name=title, catches=catches, query=rows[i : i + size], controls=controls)
            )

    def scores(row: Any) -> list[float]:
        with suppress(PynbError):  # without smoothing, a made-up row may have no answer
            return model.predict_log_proba(named(tables, [row]))[0]
        return []

    def fair(rows: Rows) -> Rows:
        if precision == 32 and kinds:
            rows = [
                [single(x) if kind == "gaussian" and x else x for kind, x in zip(kinds, row)] for row in rows
            ]
        return list(filter(scores, rows))

    if data is not None:
        add("rows", "", [list(map(row.get, tables.kinds)) if isinstance(row, dict) else row for row in data])
        return found
    applies = {"word": "text" in where, "categories": "categorical" in where, "far": "gaussian" in where}
    applies |= {"capitals": applies["word"], "missing": bool(kinds) and "count" not in kinds}
    longest = max([len(part.known) for part in tables.parts if isinstance(part, Counted)], default=0)
    for twist, (suite, catches) in TWISTS.items():
        wanted = twist == "typical rows" or suite in suites or "all" in suites and suite != "missing"
        if wanted and (longest if "every" in twist else all(applies[key] for key in applies if key in twist)):
            count = min(longest, 10 * size) if "every" in twist else max(size, 20)
            add(twist, catches, fair([made_up(tables, twist, i, count, random) for i in range(count)]))
        if twist == "typical rows" and found:
            measured, typical = (
                [j for j, kind in enumerate(kinds) if kind == "gaussian"],
                [row for case in found for row in case.query],
            )
            calls = [
                close_calls(lambda row: scores(row) or [0.0], typical[i:], measured, random)
                for i in range(0, len(typical), 34)
            ]
            add("near the boundaries", "a small error in a score", fair(sum(calls, [])))
            add("one query row", "a query of one row", typical[:1])
    return found


def made_up(tables: Tables, twist: str, i: int, count: int, random: Random) -> Any:
    """Row i of `count`, drawn from one class."""
    c = i % len(tables.classes)

    def draw(logs: dict[Any, Any], most: int) -> list[Any]:
        if "every" in twist:
            return list(logs)[i % len(logs) :: count][:most]
        top = max(each[c] for each in logs.values())
        chances = [exp(each[c] - top) if top > -1e300 else 1 for each in logs.values()]
        return random.choices(list(logs), chances, k=random.randint(1, most))

    blank = {"ignore": None, "categorical": None, "text": ""}
    row: dict[Any, Any] = {column: blank.get(kind, 0) for column, kind in tables.kinds.items()}
    for part in tables.parts:
        if isinstance(part, Curves):
            row[part.column] = random.gauss(part.means[c], part.deviations[c] * (30 if "far" in twist else 1))
        elif isinstance(part, Bins) and part.edges and (i % 2 or not row[part.column]):
            row[part.column] = random.choice(part.edges) + random.gauss(
                0, (part.edges[-1] - part.edges[0]) / 9 or 1
            )
        elif isinstance(part, Lookup) and part.known:
            (value,) = draw(logs_of(part), 1)
            new = {str: "unseen", int: 9999}.get(type(value), value)
            row[part.column] = new if twist == "unseen categories" and random.random() < 0.3 else value
        elif isinstance(part, Features) and not part.source.tokenizer:
            for key in draw(logs_of(part), len(part.known) // 2 + 1 if part.blank else 8):
                row[key] = (part.source.threshold or 0) + 1 if part.blank else row[key] + 1
        elif isinstance(part, Features) and part.known:
            words = ["zqxj"] * (twist == "unseen words") + draw(logs_of(part), 8)
            styled = (random.choice(STYLES).format(w, w.title(), w.upper()) for w in words)
            row[part.column] = " ".join(styled if "capitals" in twist else words)
    if not tables.kinds:
        return row.get(None, "")
    return [None if "missing" in twist and random.random() < 0.3 else x for x in row.values()]
