"""score(class) = log P(class) + the sum of log P(cell | class)"""

import gc
import json
from math import exp, log

from .positions import Positions
from .values import FAINTEST, INFINITY, LIGHTEST, as_key, as_list, as_number

VERSION = 4  # of the model format
TIE = 1e-12  # Probabilities this close differ by rounding alone.
PARTS = {}  # the optional code that this file has


def part(name):
    if name not in PARTS:
        raise ValueError("this file lacks the code for %r" % name)
    return PARTS[name]


def posteriors(scores):
    best = max(scores)
    if best == INFINITY and scores.count(best) == 1:  #: complement
        return [float(score == best) for score in scores]
    odds = [exp(score - best) for score in scores]
    total = sum(odds)
    if total != total:
        raise ValueError("the row rules out every class")
    return [each / total for each in odds]


class Model:
    def __init__(self, **params):
        self.params = params
        given = params.get("priors", params.get("class_prior"))
        is_learned = given is None and params.get("fit_prior", True)
        self.priors = None if is_learned else part("priors")(params)
        self.header = PARTS.get("names", Positions)({})
        self.weights = {}  # by class
        self.columns = {}
        self.state = {}
        self.metadata_ = {}
        self.start = None  # each class's log prior, once estimated

    @property
    def classes_(self):
        return sorted(self.weights)

    def read(self, row, is_learning):
        """A row's cells, and the checked values of those that are not missing."""
        cells, values = self.header.cells(row, is_learning), {}
        if "table" in self.metadata_:
            cells = part("pynb train")(self, cells)
        for name, cell in cells.items():
            if cell is not None and cell == cell:
                if is_learning and name not in self.columns:
                    self.add_column(name, cell)
                if name in self.columns:
                    values[name] = self.columns[name].read(name, cell)
        return cells, values

    def fit(self, X, y, sample_weight=None):
        """Learn from these rows alone."""
        fresh = self.untrained().partial_fit(X, y, None, sample_weight)
        if not fresh.weights:
            raise ValueError("there are no rows to learn from")
        for name, value in fresh.__dict__.items():
            setattr(self, name, value)
        return self

    def partial_fit(self, X, y, classes=None, sample_weight=None):
        """Learn from more rows, or from none if one is bad. New classes may come."""
        rows = self.header.rows(X, True)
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
        examples, before = [], (self.header.width, dict(self.columns))
        for number, (row, label, weight) in enumerate(zip(rows, labels, weights)):
            try:
                if weight != 0:
                    weight = as_number("sample_weight", weight, LIGHTEST, 1 / LIGHTEST)
                    examples.append((self.read(row, True), label, weight))
            except ValueError as error:
                self.header.width, self.columns = before
                raise ValueError("row %d: %s" % (number, error)) from None
        for (cells, values), label, weight in examples:
            self.learn(cells, values, label, weight)
        return self

    def learn(self, cells, values, label, weight):
        self.start = None
        self.header.learn(cells, weight)  #: names messages
        for name, value in values.items():
            self.columns[name].learn(value, label, weight)
        self.weights[label] = self.weights.get(label, 0) + weight

    def fade(self, factor):
        """Multiply the weight of every row so far by the factor."""
        factor = as_number("factor", factor, FAINTEST, 1)
        if factor < 1:
            self.start = None
            self.state["faded"] = True
            self.header.fade(factor)  #: names messages
            for label in self.classes_:
                self.fade_class(label, max(factor, LIGHTEST / self.weights[label]))
        return self

    def fade_class(self, label, factor):
        self.weights[label] *= factor
        for column in self.columns.values():
            if label in column.statistics:
                column.fade(label, factor)

    def untrained(self):
        model = type(self)(**self.params)
        model.metadata_ = dict(self.metadata_)
        return model

    def blank(self):
        """The same settings and columns, with no rows. Teach it too, to keep what is new."""
        blank = Model.untrained(self)
        blank.header = type(self.header)(self.header.saved())
        blank.header.fade(0)  #: names messages
        blank.columns = {name: column.blank(self) for name, column in self.columns.items()}
        return blank

    def log_priors(self, classes):
        if self.priors:  #: priors
            return self.priors.logs(classes)
        return [log(self.weights[label]) for label in classes]

    def estimate(self, classes):
        """Prepare the columns for scoring, and give the scores to start from."""
        for column in self.columns.values():
            column.estimate(classes)
        return self.log_priors(classes)

    def add_logs(self, values, scores):
        """Add the values' terms to the scores, and say whether there were any."""
        return any([self.columns[name].add_logs(x, scores) for name, x in values.items()])

    def answers(self, X):
        if not self.weights:
            raise ValueError("the model has learned no rows yet")
        self.start = self.start or self.estimate(self.classes_)
        for row in self.header.rows(X, False):
            _, values = self.read(row, False)
            scores = list(self.start)
            has_evidence = self.add_logs(values, scores)
            yield posteriors(scores), has_evidence

    def predict_proba(self, X):
        """P(class | row) for each row, in the order of `classes_`."""
        return [shares for shares, _ in self.answers(X)]

    def predict(self, X, min_confidence=None):
        """Each row's class; None if it is below `min_confidence`, or rests on no evidence."""
        least = as_number("min_confidence", min_confidence or 0, 0, 1)
        classes, labels = self.classes_, []
        for shares, has_evidence in self.answers(X):
            best = max(shares)
            winners = [label for label, share in zip(classes, shares) if share >= best - TIE]
            is_sure = min_confidence is None or (has_evidence and best >= least - TIE)
            labels.append(winners[0] if is_sure else None)
        return labels

    def saved(self):
        classes = self.classes_
        saved = {"format": "pynb", "version": VERSION, "model": type(self).__name__}
        saved["params"] = self.params
        saved["header"] = self.header.saved()
        saved["classes"] = [{"label": label, "weight": self.weights[label]} for label in classes]
        saved["columns"] = [column.saved(name, classes) for name, column in self.columns.items()]
        return dict(saved, state=self.state, metadata=self.metadata_)

    def load(self, saved):
        classes = [as_key(entry["label"]) for entry in saved["classes"]]
        self.weights = dict(zip(classes, [entry["weight"] for entry in saved["classes"]]))
        self.header = type(self.header)(saved["header"])
        self.state, self.metadata_ = saved["state"], saved["metadata"]
        for entry in saved["columns"]:
            column = self.new_column(entry["kind"])
            column.load(entry, classes)
            self.columns[entry["name"] and as_key(entry["name"])] = column

    def new_column(self, kind):
        return part(kind)(self.params)


def dumps(model):
    """The text of an ordinary model file."""
    if hasattr(gc, "mem_free"):  # A board needs room for the text in one piece.
        gc.collect()
    return json.dumps(model.saved())


def loads(text):
    try:
        saved = json.loads(text)
        as_number("version", saved["version"], 3, VERSION)
        model = part(saved["model"])(**saved["params"])
        model.load(saved)
    except (AttributeError, LookupError, TypeError) as error:
        raise ValueError("not a pynb model: %r" % error) from None
    return model
