"""One question for a port, and its exact answer."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import Any

from ...errors import PynbError
from ..exact.model import SCORING, ExactModel, Example, Quirk, Reply, Sketch

Rows = list[Any]  # each a list of cells, or a message
Step = tuple[str, int]  # a call, and which of two models it is made on
LEARNING = ("fit", "partial_fit")


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    catches: str  # the mistake that the case is built to expose
    X: Rows
    y: list[int]
    query: Rows
    params: dict[str, Any] = field(default_factory=dict)
    model: str = ""
    suite: str = "edge"
    weights: list[float] = field(default_factory=list)
    steps: tuple[Step, ...] = ()  # a stream's calls, in place of one fit
    batches: list[int] = field(default_factory=list)  # the step at which each row is learned
    conventions: tuple[Quirk, ...] = ()  # those that the answer follows
    controls: tuple[Case, ...] = ()  # plainer cases: only if they pass is `catches` worth a mention
    proves: bool = False  # whether the first is so alike that `catches` is then the cause

    @property
    def request(self) -> dict[str, Any]:
        def batch(step: int) -> dict[str, Any]:
            lists = {"X": self.X, "y": self.y, "sample_weight": self.weights}
            chosen = [i for i, e in enumerate(self.examples) if e.batch == step]
            return {key: [items[i] for i in chosen] for key, items in lists.items() if items and chosen}

        steps = [
            {"call": call, "on": on, **batch(step)}
            for step, (call, on) in enumerate(self.steps)
            if call not in LEARNING or step in self.batches
        ]
        training = {"steps": steps} if steps else batch(0)
        return {"model": self.model, "params": self.params, **training, "query": self.query}

    @cached_property
    def examples(self) -> list[Example]:
        """Every row, with what befell it. One that model 0 should not hold in the end weighs nothing."""
        steps = self.steps or [("fit", 0)]
        held: list[list[int]] = [[], []]
        events: list[tuple[str, list[int]]] = []
        for step, (call, on) in enumerate(steps):
            old, new = held[on], {"merge": held[1 - on], "predict": []}.get(call, [step])
            if old and on == 0:
                events += {
                    "fit": [("dropped", old), ("refitted", new)],
                    "partial_fit": [("followed", old), ("added", new)],
                    "merge": [("merged", new)],
                }.get(call, [])
                events += [("late", new)] * (("predict", 0) in steps[:step])
            held[on] = new if call == "fit" else old + new
        events.append(("elsewhere", [step for step in held[1] if step not in held[0]]))
        routes = [frozenset(what for what, whom in events if step in whom) for step in range(len(steps))]
        weights, batches = self.weights or [1] * len(self.y), self.batches or [0] * len(self.y)
        return [
            Example(row, label, weight * (step in held[0]), step, routes[step])
            for row, label, weight, step in zip(self.X, self.y, weights, batches)
        ]

    @property
    def labels(self) -> list[Any]:
        return sorted(set(self.y))

    @cached_property
    def cells(self) -> int:
        return sum(map(len, self.X + self.query))

    @cached_property
    def exact(self) -> ExactModel:
        return ExactModel(self.model, self.examples, self.params, self.conventions)

    @cached_property
    def plain(self) -> Sketch:
        return Sketch(self.model, self.examples, self.params)

    def sketch(self, quirks: Sequence[Quirk] = ()) -> Sketch:
        """The model in floats. It is fitted again only for a quirk in training."""
        steps = {step for quirk in quirks for step in quirk.steps}
        if self.X and steps - SCORING:
            return Sketch(self.model, self.examples, self.params, quirks)
        model = copy(self.plain)
        model.quirks, model.steps = quirks, steps
        return model

    @cached_property
    def replies(self) -> list[Reply] | None:
        """The textbook's answers, or None where it defines none and pynb's own rules would decide."""
        try:
            if self.model in ("gaussian", "categorical", "mixed") and self._lacks_values():
                return None
            if self.model == "complement" and any(inf in self.exact.joint_log(row) for row in self.query):
                return None
            return [self.exact.reply(row) for row in self.query]
        except PynbError:
            return None

    @property
    def expected(self) -> dict[str, Any] | None:
        if self.replies is None:
            return None
        labels = [self.labels[max(merits, key=merits.__getitem__)] for _, merits in self.replies]
        return {"proba": [reply.proba for reply in self.replies], "predict": labels}

    def under(self, conventions: tuple[Quirk, ...]) -> Case:
        return self if conventions == self.conventions else replace(self, conventions=conventions)

    def without_rows(self, part: slice) -> Case:
        X, y, weights, batches = (
            without(each, part) for each in (self.X, self.y, self.weights, self.batches)
        )
        return replace(self, X=X, y=y, weights=weights, batches=batches)

    def without_columns(self, part: slice) -> Case:
        """A message's columns are its words."""

        def cut(row: Any) -> Any:
            return " ".join(without(row.split(" "), part)) if isinstance(row, str) else without(row, part)

        return replace(self, X=list(map(cut, self.X)), query=list(map(cut, self.query)))

    def without_queries(self, part: slice) -> Case:
        return replace(self, query=without(self.query, part))

    def _lacks_values(self) -> bool:
        """Whether a class has no spread in a Gaussian column, or a category is new."""
        learned = [e for e in self.examples if e.weight]
        room = {None, *range(self.params.get("min_categories", 0))}
        for j, asked in enumerate(zip(*self.query)):
            seen = [{e.row[j] for e in learned if e.label == c} - {None} for c in set(self.y)]
            if self.exact.kinds.get(j, self.model) == "gaussian":
                if min(map(len, seen)) < 2:
                    return True
            elif set(asked) - room.union(*seen):
                return True
        return False


def without(items: list[Any], part: slice) -> list[Any]:
    kept = list(items)
    del kept[part]
    return kept
