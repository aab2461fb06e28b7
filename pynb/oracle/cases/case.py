"""One question for a port, and its exact answer."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import Any

from ...errors import PynbError
from ..exact.model import ExactModel, Example, Reply
from ..sketch import Sketch, Theory, mistaken, numbers_of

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
    conventions: Theory = ()  # those that the answer follows
    controls: tuple[Case, ...] = ()  # plainer cases: only if they pass is `catches` worth a mention
    proves: bool = False  # whether the first is a twin, so alike that `catches` is then the cause

    @property
    def request(self) -> dict[str, Any]:
        def batch(step: int) -> dict[str, Any]:
            lists = {"X": self.X, "y": self.y, "sample_weight": self.weights}
            chosen = [i for i in range(len(self.y)) if not self.steps or self.batches[i] == step]
            return {
                key: [items[i] for i in chosen] for key, items in lists.items() if items and chosen
            }

        steps = [
            {"call": call, "on": on, **batch(step)}
            for step, (call, on) in enumerate(self.steps)
            if call not in LEARNING or step in self.batches
        ]
        training = {"steps": steps} if steps else batch(0)
        return {"model": self.model, "params": self.params, **training, "query": self.query}

    @property
    def needs(self) -> set[str]:
        """What it takes to answer, beyond `fit` and `predict`."""
        calls = {call for call, _ in self.steps} - {"fit", "predict"}
        return {*calls, *self.params, *["sample_weight"] * bool(self.weights)}

    @cached_property
    def examples(self) -> list[Example]:
        """The rows that model 0 holds in the end."""
        held: list[list[int]] = [[], []]  # by each model, the steps whose rows it holds
        for step, (call, on) in enumerate(self.steps or [("fit", 0)]):
            held[on] = (
                [step]
                if call == "fit"
                else held[on] + (held[1 - on] if call == "merge" else [step])
            )
        rows = map(Example, self.X, self.y, self.weights or [1] * len(self.y))
        return [
            e
            for e, step in zip(rows, self.batches or [0] * len(self.y))
            if e.weight and step in held[0]
        ]

    @property
    def labels(self) -> list[Any]:
        return sorted(set(self.y))

    @cached_property
    def cells(self) -> int:
        return sum(map(len, self.X + self.query))

    @cached_property
    def exact(self) -> ExactModel:
        return ExactModel(self.model, self.examples, self.params, numbers_of(self.conventions))

    @cached_property
    def plain(self) -> Sketch:
        return Sketch(self.model, self.examples, self.params, {})

    def sketch(self, theory: Theory) -> Sketch:
        """The model in floats. It is fitted again only for a quirk in training."""
        if not self.X or not (quirks := tuple(quirk for quirk in theory if quirk.in_training)):
            return self.plain.asked_with(theory)
        return mistaken(quirks)(
            self.model, self.examples, self.params, numbers_of(quirks)
        ).asked_with(theory)

    @cached_property
    def replies(self) -> list[Reply] | None:
        """The textbook's answers, or None where it defines none and pynb's own rules would decide."""
        try:
            if self.model in ("gaussian", "categorical", "mixed") and self._lacks_values():
                return None
            if self.model == "complement" and any(
                inf in self.exact.joint_log(row) for row in self.query
            ):
                return None
            return [self.exact.reply(row) for row in self.query]
        except PynbError:
            return None

    @property
    def expected(self) -> dict[str, Any] | None:
        if self.replies is None:
            return None
        labels = [
            self.labels[max(by_label, key=by_label.__getitem__)] for _, by_label in self.replies
        ]
        return {"proba": [reply.proba for reply in self.replies], "predict": labels}

    def under(self, conventions: Theory) -> Case:
        return self if conventions == self.conventions else replace(self, conventions=conventions)

    def without_rows(self, part: slice) -> Case:
        lists: Any = {
            key: without(getattr(self, key), part) for key in ("X", "y", "weights", "batches")
        }
        return replace(self, **lists)

    def without_columns(self, part: slice) -> Case:
        """A message's columns are its words."""

        def cut(row: Any) -> Any:
            return (
                " ".join(without(row.split(" "), part))
                if isinstance(row, str)
                else without(row, part)
            )

        return replace(self, X=list(map(cut, self.X)), query=list(map(cut, self.query)))

    def without_queries(self, part: slice) -> Case:
        return replace(self, query=without(self.query, part))

    def _lacks_values(self) -> bool:
        """Whether a class has no spread in a Gaussian column, or a category is new."""
        room = {None, *range(self.params.get("min_categories", 0))}
        for j, asked in enumerate(zip(*self.query)):
            seen = [{e.row[j] for e in self.examples if e.label == c} - {None} for c in self.labels]
            is_measured = self.exact.kinds.get(j, self.model) == "gaussian"
            if min(map(len, seen)) < 2 if is_measured else set(asked) - room.union(*seen):
                return True
        return False


def without(items: list[Any], part: slice) -> list[Any]:
    return items[: part.start] + items[part.stop :]
