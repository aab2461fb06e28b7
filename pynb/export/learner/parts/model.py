"""score(class) = log P(class) + the sum of log P(cell | class)"""

from __future__ import annotations

import gc
import json
from collections.abc import Callable, Iterator, Mapping
from math import exp, log
from typing import Any, Protocol

from ....hints import Cell, Json, Key, Label, Labels, Row, Rows, SampleWeights, Settings
from .positions import Positions
from .settings import check_settings  #: settings
from .values import FAINTEST, INFINITY, LIGHTEST, as_key, as_list, as_number

Cells = dict[Key, Cell]  # of one row, by column  #: types
Part = Callable[..., Any]  # a class or a function; whoever asks for it knows which  #: types


class Header(Protocol):  #: types
    """It turns a row into cells. See positions.py, names.py and messages.py."""

    width: int  # of a row that is a list, or 0

    def __init__(self, saved: Json) -> None: ...
    def cells(self, row: Row, is_learning: bool) -> Cells: ...
    def saved(self) -> Json: ...

    # `Positions` needs none of these, and a file with no other header never calls them.
    def batch(self, rows: list[Row], weights: list[float]) -> list[Row]: ...  # a query has none
    def learn(self, cells: Cells, weight: float) -> None: ...
    def fade(self, factor: float) -> None: ...


class Column(Protocol):  #: types
    """It keeps statistics for each class. `read` makes a value of a cell, or refuses it."""

    kind: str

    @property
    def statistics(self) -> Mapping[Label, object]: ...
    def read(self, name: Key, cell: Cell) -> Cell: ...
    def learn(self, value: Cell, label: Label, weight: float, /) -> None: ...
    def fade(self, label: Label, factor: float) -> None: ...
    def blank(self, model: Model) -> Column: ...
    def estimate(self, classes: list[Label]) -> None: ...
    def add_logs(self, value: Cell, scores: list[float], /) -> bool: ...
    def saved(self, name: Key, classes: list[Label]) -> Json: ...
    def load(self, saved: Json, classes: list[Label]) -> None: ...


class FixedPriors(Protocol):  #: types
    """See priors.py."""

    def check(self, classes: list[Label]) -> None: ...
    def logs(self, classes: list[Label]) -> list[float]: ...


VERSION = 4  # of the model format
TIE = 1e-12  # Closer probabilities tie.
PARTS: dict[str, Part] = {}  # this file's optional code


def part(name: str) -> Part:
    if name not in PARTS:
        raise ValueError("this file lacks the code for %r" % name)
    return PARTS[name]


def posteriors(scores: list[float]) -> list[float]:
    best = max(scores)
    if best == INFINITY and scores.count(best) == 1:  #: complement
        return [float(score == best) for score in scores]
    odds = [exp(score - best) for score in scores]
    total = sum(odds)
    if total != total:  # NaN
        raise ValueError("the row rules out every class")
    return [each / total for each in odds]


class Model:
    # A model of a table says what column a new name gets, if any.
    add_column: Callable[[Key, Cell], None]  #: types

    def __init__(self, **params: object) -> None:
        check_settings(params)  #: settings
        self.params: Settings = params
        self.priors: FixedPriors | None = None  #: priors
        given = params.get("priors", params.get("class_prior"))
        if given is not None or not params.get("fit_prior", True):
            self.priors = part("priors")(params)
        self.header: Header = PARTS.get("names", Positions)({})
        self.weights: dict[Label, float] = {}  # by class
        self.columns: dict[Key, Column] = {}
        self.state: Json = {}
        self.metadata_: Json = {}
        self.start: list[float] | None = None  # each class's log prior, once estimated

    @property
    def classes_(self) -> list[Label]:
        return sorted(self.weights)

    def cells_of(self, row: Row, is_learning: bool) -> Cells:
        cells = self.header.cells(row, is_learning)
        if "table" in self.metadata_:
            cells = part("pynb train")(self, cells)
        return cells

    def values_of(self, cells: Cells, is_learning: bool) -> Cells:
        """The cells that are not missing, checked."""
        values = {}
        for name, cell in cells.items():
            try:
                if cell is None or cell != cell:
                    continue
            except TypeError:  # pandas.NA
                continue
            if is_learning and name not in self.columns:
                self.add_column(name, cell)
            if name in self.columns:
                values[name] = self.columns[name].read(name, cell)
        return values

    def fit(self, X: Rows, y: Labels, sample_weight: SampleWeights = None) -> Model:
        """Learn from these rows alone."""
        fresh = self.untrained().partial_fit(X, y, None, sample_weight)
        if not fresh.weights:
            raise ValueError("there are no rows to learn from")
        for name, value in fresh.__dict__.items():
            setattr(self, name, value)
        return self

    def partial_fit(
        self, X: Rows, y: Labels, classes: object = None, sample_weight: SampleWeights = None
    ) -> Model:
        """Learn from more rows, or from none if one is bad. New classes may come."""
        rows = as_list(X)
        labels = [as_key(label) for label in as_list(y)]
        weights = [1] * len(rows) if sample_weight is None else as_list(sample_weight)
        if not len(rows) == len(labels) == len(weights):
            raise ValueError("X, y and sample_weight must be equally long")
        try:
            classes = sorted(set(labels).union(self.weights))
        except TypeError:
            raise ValueError("the labels must be of one type") from None
        if self.priors:  #: priors
            self.priors.check(classes)
        given_rows = rows  #: messages
        rows = self.header.batch(rows, weights)  #: names messages

        before = (self.header.width, dict(self.columns))
        examples = []
        for number, (row, label, weight) in enumerate(zip(rows, labels, weights)):
            try:
                if weight != 0:
                    weight = as_number("sample_weight", weight, LIGHTEST, 1 / LIGHTEST)
                    cells = self.cells_of(row, True)
                    examples.append((cells, self.values_of(cells, True), label, weight))
            except (TypeError, ValueError) as error:
                self.header.width, self.columns = before
                raise ValueError("row %d: %s" % (number, error)) from None
        for example in examples:
            self.learn(*example)
        if hasattr(self.header, "count_split_lists"):  #: messages
            self.header.count_split_lists(given_rows, weights, self.params)
        return self

    def learn(self, cells: Cells, values: Cells, label: Label, weight: float) -> None:
        self.start = None
        self.header.learn(cells, weight)  #: names messages
        for name, value in values.items():
            self.columns[name].learn(value, label, weight)
        self.weights[label] = self.weights.get(label, 0) + weight

    def fade(self, factor: float) -> Model:
        """Multiply every row's weight by the factor."""
        factor = as_number("factor", factor, FAINTEST, 1)
        if factor < 1:
            self.start = None
            self.state["faded"] = True
            self.header.fade(factor)  #: names messages
            for label in self.classes_:
                self.fade_class(label, max(factor, LIGHTEST / self.weights[label]))
        return self

    def fade_class(self, label: Label, factor: float) -> None:
        self.weights[label] *= factor
        for column in self.columns.values():
            if label in column.statistics:
                column.fade(label, factor)

    def untrained(self) -> Model:
        model = type(self)(**self.params)
        model.metadata_ = dict(self.metadata_)
        return model

    def blank(self) -> Model:
        """The same settings and columns, with no rows. Teach it too, to keep what is new."""
        blank = Model.untrained(self)
        blank.header = type(self.header)(self.header.saved())
        blank.header.fade(0)  #: names messages
        blank.columns = {name: column.blank(self) for name, column in self.columns.items()}
        return blank

    def log_priors(self, classes: list[Label]) -> list[float]:
        if self.priors:  #: priors
            return self.priors.logs(classes)
        return [log(self.weights[label]) for label in classes]

    def estimate(self, classes: list[Label]) -> list[float]:
        """Prepare the columns, and give the starting scores."""
        for column in self.columns.values():
            column.estimate(classes)
        return self.log_priors(classes)

    def add_logs(self, values: Cells, scores: list[float]) -> bool:
        """Say whether any value was evidence."""
        return any([self.columns[name].add_logs(x, scores) for name, x in values.items()])

    def answers(self, X: Rows) -> Iterator[tuple[list[float], bool]]:
        if not self.weights:
            raise ValueError("the model has learned no rows yet")
        self.start = self.start or self.estimate(self.classes_)
        rows = as_list(X)
        rows = self.header.batch(rows, [])  #: names messages
        for row in rows:
            values = self.values_of(self.cells_of(row, False), False)
            scores = list(self.start)
            has_evidence = self.add_logs(values, scores)
            yield posteriors(scores), has_evidence

    def predict_proba(self, X: Rows) -> list[list[float]]:
        """P(class | row) for each row, in the order of `classes_`."""
        return [shares for shares, _ in self.answers(X)]

    def predict(self, X: Rows, min_confidence: float | None = None) -> list[Label]:
        """Each row's class; None if it is below `min_confidence`, or rests on no evidence."""
        least = as_number("min_confidence", min_confidence or 0, 0, 1)
        classes = self.classes_
        labels = []
        for shares, has_evidence in self.answers(X):
            best = max(shares)
            winners = [label for label, share in zip(classes, shares) if share >= best - TIE]
            is_sure = min_confidence is None or (has_evidence and best >= least - TIE)
            labels.append(winners[0] if is_sure else None)
        return labels

    def saved(self) -> Json:
        classes = self.classes_
        return {
            "format": "pynb",
            "version": VERSION,
            "model": type(self).__name__,
            "params": self.params,
            "header": self.header.saved(),
            "classes": [{"label": label, "weight": self.weights[label]} for label in classes],
            "columns": [column.saved(name, classes) for name, column in self.columns.items()],
            "state": self.state,
            "metadata": self.metadata_,
        }

    def load(self, saved: Json) -> None:
        classes = [as_key(entry["label"]) for entry in saved["classes"]]
        self.weights = dict(zip(classes, [entry["weight"] for entry in saved["classes"]]))
        self.header = type(self.header)(saved["header"])
        self.state = saved["state"]
        self.metadata_ = saved["metadata"]
        for entry in saved["columns"]:
            name = entry["name"]
            name = as_key(name) if isinstance(name, list) else name  #: names
            self.columns[name] = self.new_column(entry["kind"])
            self.columns[name].load(entry, classes)

    def new_column(self, kind: str) -> Column:
        return part(kind)(self.params)  # type: ignore[no-any-return]


def dumps(model: Model) -> str:
    """The text of an ordinary model file."""
    if hasattr(gc, "mem_free"):  # A board needs room for it in one piece.
        gc.collect()
    return json.dumps(model.saved())


def loads(text: str) -> Model:
    try:
        saved = json.loads(text)
        as_number("version", saved["version"], 3, VERSION)
        model: Model = part(saved["model"])(**saved["params"])
        model.load(saved)
    except (AttributeError, LookupError, TypeError) as error:
        raise ValueError("not a pynb model: %r" % error) from None
    return model
