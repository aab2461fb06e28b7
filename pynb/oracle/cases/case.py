"""One question for a port, and its exact answer."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import Any, NamedTuple, TypeVar

from ...errors import PynbError
from ...hints import Label, Row
from ..exact.columns import Cell, distinct_values, total_weight
from ..exact.model import ExactModel, Example, Params, Reply
from ..quirks import Theory, conventions_of
from ..sketch import Sketch

Rows = list[Row]  # each a list of cells, or a message
Json = dict[str, Any]  # a request or an answer, as the protocol has it
Item = TypeVar("Item")

OTHER_LABELS = "labels other than 0, 1, 2 and so on"


class Step(NamedTuple):
    """One call of a stream."""

    call: str  # "fit", "partial_fit", "predict" or "merge"
    on: int = 0  # which of the two models it is made on

    @property
    def learns(self) -> bool:
        return self.call in ("fit", "partial_fit")


@dataclass(frozen=True, eq=False)
class Case:
    """Training data and a query, and what a failure would suggest.

    `controls` are plainer cases, from the most alike. Only if they pass does a failure say
    something of this case. If the first control is a twin, which differs from this case in just
    one thing, then `difference` names that thing.
    """

    name: str
    catches: str  # the mistake that the case is built to expose
    X: Rows
    y: list[int]
    query: Rows
    params: Params = field(default_factory=dict)
    model: str = ""
    suite: str = "edge"
    weights: list[float] = field(default_factory=list)
    steps: tuple[Step, ...] = ()  # a stream's calls, in place of one fit
    batches: list[int] = field(default_factory=list)  # the step at which each row is learned
    conventions: Theory = ()  # those that the exact answer follows
    controls: tuple[Case, ...] = ()
    difference: str = ""
    fix: str = ""  # for an edge case, how ports usually come to pass it

    # The question

    @property
    def request(self) -> Json:
        if self.steps:
            training: Json = {"steps": self._calls()}
        else:
            training = self._batch(list(range(len(self.y))))
        return {"model": self.model, "params": self.params, **training, "query": self.query}

    def _calls(self) -> list[Json]:
        calls = []
        for number, step in enumerate(self.steps):
            places = [i for i, batch in enumerate(self.batches) if batch == number]
            if not step.learns:
                calls.append(step._asdict())
            elif places:  # Shrinking may have left the call no row.
                calls.append(step._asdict() | self._batch(places))
        return calls

    def _batch(self, places: list[int]) -> Json:
        batch: Json = {"X": [self.X[i] for i in places], "y": [self.y[i] for i in places]}
        if self.weights:
            batch["sample_weight"] = [self.weights[i] for i in places]
        return batch

    @property
    def labels(self) -> list[Label]:
        return sorted(set(self.y))

    @cached_property
    def size(self) -> int:
        """In cells, or for text in characters."""
        return sum(map(len, self.X + self.query))

    @cached_property
    def needs(self) -> set[str]:
        """What it takes to answer, beyond `fit` and `predict`. A right port may lack any of it."""
        needs = {step.call for step in self.steps} - {"fit", "predict"}
        needs.update(self.params)
        if self.weights:
            needs.add("sample_weight")
        if any(None in row for row in self.X + self.query if not isinstance(row, str)):
            needs.add("missing cells")
        if set(self.y) != set(range(len(set(self.y)))):
            needs.add(OTHER_LABELS)
        return needs

    # The answer

    @cached_property
    def examples(self) -> list[Example]:
        """The rows that model 0 holds in the end."""
        weights = self.weights or [1] * len(self.y)
        examples = list(map(Example, self.X, self.y, weights))
        if self.steps:
            held = self._steps_held()
            examples = [example for example, step in zip(examples, self.batches) if step in held]
        return [example for example in examples if example.weight]

    def _steps_held(self) -> set[int]:
        """The steps whose rows model 0 holds in the end."""
        held: list[set[int]] = [set(), set()]  # by each model
        for number, step in enumerate(self.steps):
            if step.call == "fit":
                held[step.on] = {number}
            elif step.call == "partial_fit":
                held[step.on].add(number)
            elif step.call == "merge":
                held[step.on] |= held[1 - step.on]
        return held[0]

    @cached_property
    def exact(self) -> ExactModel:
        return ExactModel(self.model, self.examples, self.params, conventions_of(self.conventions))

    @cached_property
    def replies(self) -> list[Reply] | None:
        """The textbook's answers, or None where it has none and pynb's own rules would decide."""
        try:
            if self._is_undefined():
                return None
            return [self.exact.reply(row) for row in self.query]
        except PynbError:
            return None

    def _is_undefined(self) -> bool:
        if self.model == "complement":
            return any(inf in self.exact.joint_log(row) for row in self.query)
        if self.model in ("gaussian", "categorical", "mixed"):
            columns = enumerate(zip(*self.query))
            return any(self._lacks_values(j, set(asked)) for j, asked in columns)
        return False

    def _lacks_values(self, j: int, asked: set[Any]) -> bool:
        """Whether a class has no spread in Gaussian column j, or a category asked is new."""
        cells: dict[Label, list[Cell]] = {label: [] for label in self.labels}
        for example in self.examples:
            if example.row[j] is not None:
                cells[example.label].append(Cell(example.weight, example.row[j]))
        if self.exact.kinds.get(j, self.model) == "gaussian":
            return not all(map(self._has_spread, cells.values()))
        seen = distinct_values(list(cells.values()))
        has_room_for = range(self.params.get("min_categories", 0))
        return bool(asked.difference([None], has_room_for, seen))

    def _has_spread(self, cells: list[Cell]) -> bool:
        """Small weights can leave n - 1 below 0, however many values there are."""
        return len({cell.value for cell in cells}) > 1 and total_weight(cells) > self.exact.ddof

    @property
    def expected(self) -> Json | None:
        if self.replies is None:
            return None
        return {
            "proba": [reply.proba for reply in self.replies],
            "predict": [reply.label for reply in self.replies],
        }

    def under(self, conventions: Theory) -> Case:
        """The same question, with the answer of a model that follows these conventions."""
        if conventions not in self._variants:
            self._variants[conventions] = replace(self, conventions=conventions)
        return self._variants[conventions]

    @cached_property
    def _variants(self) -> dict[Theory, Case]:
        """Kept, as an exact answer is slow to work out."""
        return {self.conventions: self}

    def sketch(self, theory: Theory) -> Sketch:
        """The model in floats. It is fitted again only for a quirk in training."""
        quirks = tuple(quirk for quirk in theory if quirk.in_training)
        if quirks:
            return Sketch(self.model, self.examples, self.params, quirks).asked_with(theory)
        return self._textbook_sketch.asked_with(theory)

    @cached_property
    def _textbook_sketch(self) -> Sketch:
        return Sketch(self.model, self.examples, self.params)

    # Smaller cases

    def without_rows(self, part: slice) -> Case:
        return replace(
            self,
            X=without(self.X, part),
            y=without(self.y, part),
            weights=without(self.weights, part),
            batches=without(self.batches, part),
        )

    def without_columns(self, part: slice) -> Case:
        """A message's columns are its words."""

        def cut(row: Row) -> Row:
            if isinstance(row, str):
                return " ".join(without(row.split(" "), part))
            return without(row, part)

        return replace(self, X=list(map(cut, self.X)), query=list(map(cut, self.query)))

    def without_queries(self, part: slice) -> Case:
        return replace(self, query=without(self.query, part))


def without(items: list[Item], part: slice) -> list[Item]:
    return items[: part.start] + items[part.stop :]
