"""Cases for a port that only predicts. A saved model gives the answers, and its tables the queries."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import exp
from random import Random
from typing import Any, NamedTuple

from ...cells import ordered
from ...errors import PynbError
from ...fitted import Fitted
from ...tables import Bins, Counted, Curves, Features, Lookup
from ..exact.model import Coin, Die, Normal, Reply, Word
from ..sketch import Sketch
from . import chosen
from .case import Case, Rows
from .queries import close_calls, single

MOST_CELLS = 20_000  # in one request, or one answer
MOST_TERMS = 500  # in a row's score, if quirks are to be tried on it
STYLES = [
    "{0}",
    "{1}",
    "{2}",
    "{0},",
    "({0})",
    "{0}\n",
    "{0} ",
]  # of a word, its title case and its capitals


class Twist(NamedTuple):
    """A way to make up rows."""

    name: str
    catches: str
    suite: str
    kinds: set[str]  # the model must have a column of one of these


DISCRETE = {"categorical", "bernoulli", "count", "text"}
TYPICAL = Twist("typical rows", "a wrong formula or table", "core", {"gaussian", *DISCRETE})
EVERY = Twist(
    "every category and word", "one wrong entry in a table, or a faulty look-up", "core", DISCRETE
)
STYLED = Twist("capitals and punctuation", "another rule for words", "core", {"text"})
NEW_WORDS = Twist("unseen words", "unseen words scored, or not passed over", "core", {"text"})
FAR = Twist("far rows", "probabilities beyond a float's range", "edge", {"gaussian"})
NEW_CATEGORIES = Twist(
    "unseen categories", "a look-up past the end of a table", "edge", {"categorical"}
)
GAPS = Twist(
    "missing cells",
    "a missing cell that is scored",
    "missing",
    {"gaussian", "categorical", "bernoulli"},
)


@lru_cache(maxsize=256)
def logs_of(part: Counted) -> dict[Any, Any]:
    """Of each category, word or column of counts, by class."""
    logs = part.own_logs if isinstance(part, Features) else part.look_up
    return {feature: logs(feature) for feature in ordered(part.known)}


def sketch_of(tables: Fitted, params: dict[str, Any]) -> Sketch:
    """A saved model's scoring, to try quirks on. Where it has other parts than these, no quirk will fit."""
    rules: Any = {
        key: params[key] for key in ("token_pattern", "ngram_range", "analyzer") if key in params
    }
    model = Sketch(
        "categorical" if tables.kinds else "text", [], rules, {}
    )  # cells are taken as they are
    model.classes, model.priors = list(range(len(tables.classes))), list(map(exp, tables.start()))
    model.kind, columns = "mixed", dict[Any, list[Any]]()
    for part in tables.tables():
        if isinstance(part, Curves):
            columns[part.column] = [
                Normal(mean, d * d) for mean, d in zip(part.means, part.deviations)
            ]
        elif isinstance(part, Lookup):
            by_class: Rows = [
                {x: exp(logs[c]) for x, logs in logs_of(part).items()} for c in model.classes
            ]
            columns[part.column] = list(
                map(Die, by_class, map(exp, part.unseen or [0] * len(by_class)))
            )
        elif isinstance(part, Features) and part.column is None:
            model.kind = "bernoulli" if part.blank else "multinomial"
            cut = getattr(part.source, "threshold", 0) or 0
            for key, logs in logs_of(part).items():
                columns[key] = [Coin(exp(x), cut) if part.blank else Word(exp(x)) for x in logs]
    if len(columns) <= MOST_TERMS or (model.name, model.kind) == ("text", "multinomial"):
        place = {column: j for j, column in enumerate(tables.kinds)}
        model.columns = {place.get(key, key): each for key, each in columns.items()}
    return model


@dataclass(frozen=True, eq=False)
class SavedCase(Case):
    saved: Any = None
    tables: Any = None
    plain: Any = None  # one for all the model's cases

    @property
    def request(self) -> dict[str, Any]:
        return {"classes": self.labels, "query": self.query}

    @property
    def labels(self) -> list[Any]:
        return list(self.tables.classes)

    @cached_property
    def replies(self) -> list[Reply]:
        rows = named(self.tables, self.query)
        return [Reply(proba, dict(enumerate(proba))) for proba in self.saved.predict_proba(rows)]


def named(tables: Fitted, rows: Rows) -> Rows:
    """Rows as the model takes them, even if its training left the order of its columns in doubt."""
    return (
        [dict(zip(tables.kinds, row)) for row in rows]
        if tables.has_names and tables.kinds
        else rows
    )


def saved_cases(
    model: Any, data: Rows | None, suites: tuple[str, ...], precision: int
) -> list[Case]:
    """The queries are the rows of `data`, or else made up. A request has up to 100 of them.

    A row is a list in the order of the model's columns, or a string for a model of messages.
    """
    tables, random = Fitted(model), Random(0)
    kinds, sketch = list(tables.kinds.values()), sketch_of(tables, model.get_params())
    measured = [j for j, kind in enumerate(kinds) if kind == "gaussian"]
    size = max(1, min(100, MOST_CELLS // max(len(kinds), len(tables.classes))))
    like = sketch.kind if kinds else "text"  # the model whose mistakes are tried
    blank = SavedCase("", "", [], [], [], model=like, saved=model, tables=tables, plain=sketch)
    found: list[Case] = []

    def add(rows: Rows, name: str, catches: str = "", suite: str = "core") -> None:
        case = replace(blank, catches=catches, suite=suite, controls=tuple(found[:1]))
        for i in range(0, len(rows), size):
            title = name + f" {i + 1} to {min(i + size, len(rows))}" * (len(rows) > size)
            found.append(replace(case, name=title, query=rows[i : i + size]))

    def scores(row: Any) -> Any:
        with suppress(PynbError):  # without smoothing, a made-up row may have no answer
            return model.predict_log_proba(named(tables, [row]))[0]
        return []

    def fair(rows: Rows) -> Rows:
        if precision == 32 and measured:
            rows = [
                [single(x) if j in measured and x else x for j, x in enumerate(row)] for row in rows
            ]
        return list(filter(scores, rows))

    def rows_with(twist: Twist) -> Rows:
        longest = max(
            [len(part.known) for part in tables.tables() if isinstance(part, Counted)], default=0
        )
        count = min(longest, 10 * size) if twist is EVERY else max(size, 20)
        return fair([made_up(tables, twist, i, count, random) for i in range(count)])

    if data is not None:
        add(
            [list(map(row.get, tables.kinds)) if isinstance(row, dict) else row for row in data],
            "rows",
        )
        return found
    add(typical := rows_with(TYPICAL), TYPICAL.name, TYPICAL.catches)
    starts = range(0, len(typical), 34)
    calls = [
        close_calls(lambda row: scores(row) or [0.0], typical[i:], measured, random) for i in starts
    ]
    add(fair(sum(calls, [])), "near the boundaries", "a small error in a score")
    add(typical[:1], "one query row", "a query of one row")
    for twist in (EVERY, STYLED, NEW_WORDS, FAR, NEW_CATEGORIES, GAPS):
        if twist.kinds & set(kinds or ["text"]):
            add(rows_with(twist), twist.name, twist.catches, twist.suite)
    return chosen(found, suites)


def made_up(tables: Fitted, twist: Twist, i: int, count: int, random: Random) -> Any:
    """Row i of `count`, drawn from one class."""
    c = i % len(tables.classes)

    def draw(part: Counted, most: int) -> list[Any]:
        logs = logs_of(part)
        if twist is EVERY:
            return list(logs)[i % len(logs) :: count][:most]
        top = max(each[c] for each in logs.values())
        chances = [exp(each[c] - top) if top > -1e300 else 1 for each in logs.values()]
        return random.choices(list(logs), chances, k=random.randint(1, most))

    blank = {"ignore": None, "categorical": None, "text": ""}
    row: dict[Any, Any] = {column: blank.get(kind, 0) for column, kind in tables.kinds.items()}
    for part in tables.tables():
        if isinstance(part, Curves):
            row[part.column] = random.gauss(
                part.means[c], part.deviations[c] * (30 if twist is FAR else 1)
            )
        elif isinstance(part, Bins) and part.edges and (i % 2 or not row[part.column]):
            step = (part.edges[-1] - part.edges[0]) / 9 or 1
            row[part.column] = random.gauss(random.choice(part.edges), step)
        elif isinstance(part, Lookup) and part.known:
            (value,) = draw(part, 1)
            new = {str: "unseen", int: 9999}.get(type(value), value)
            row[part.column] = new if twist is NEW_CATEGORIES and random.random() < 0.3 else value
        elif isinstance(part, Features) and not part.source.tokenizer:
            for key in draw(part, len(part.known) // 2 + 1 if part.blank else 8):
                row[key] = (part.source.threshold or 0) + 1 if part.blank else row[key] + 1
        elif isinstance(part, Features) and part.known:
            words = ["zqxj"] * (twist is NEW_WORDS) + draw(part, 8)
            styled = (random.choice(STYLES).format(w, w.title(), w.upper()) for w in words)
            row[part.column] = " ".join(styled if twist is STYLED else words)
    if not tables.kinds:
        return row.get(None, "")
    return [None if twist is GAPS and random.random() < 0.3 else x for x in row.values()]
