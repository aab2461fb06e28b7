"""A saved model as the checker sees it: its answers, and a sketch to try quirks on."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from math import exp

from ...classifier import Classifier
from ...errors import PynbError
from ...fitted import Fitted
from ...hints import Key, Row
from ...inputs.lists import ordered
from ...models.counted.bernoulli import Presences
from ...tables import Counted, Curves, Features, Lookup, Table
from ..exact.model import Bernoulli, Categorical, Distribution, Normal, Reply, Word
from ..sketch import Sketch
from .case import Rows

MOST_TERMS = 500  # in a row's score; with more, it would be slow to try quirks
WORD_RULES = ("token_pattern", "ngram_range", "analyzer")

LogsByFeature = dict[Key, Sequence[float]]  # of each category, word or column of counts, by class


class SavedModel:
    """A row is a list in the order of the model's columns, or a string for a model of messages."""

    def __init__(self, model: Classifier) -> None:
        fitted = Fitted(model)
        self.model = model
        self.classes = fitted.classes
        self.kinds = fitted.kinds
        self.has_names = fitted.has_names and bool(self.kinds)
        self.start = fitted.start()
        self.tables = fitted.tables()
        self.logs = {table: logs_of(table) for table in self.tables if isinstance(table, Counted)}
        self.sketch = SavedSketch(self)

    def replies(self, rows: Rows) -> list[Reply]:
        answers = self.model.predict_proba(self._named(rows))
        return [Reply(proba, dict(zip(self.classes, proba))) for proba in answers]

    def log_proba(self, row: Row) -> list[float] | None:
        """None if the row has no answer, as may happen without smoothing."""
        try:
            return self.model.predict_log_proba(self._named([row]))[0]
        except PynbError:
            return None

    def _named(self, rows: Rows) -> Rows:
        """With names, the model takes them even if training left the order of columns in doubt."""
        return [dict(zip(self.kinds, row)) for row in rows] if self.has_names else rows


def logs_of(table: Counted) -> LogsByFeature:
    look_up = table.own_logs if isinstance(table, Features) else table.look_up
    return {feature: look_up(feature) or [] for feature in ordered(table.known)}


class SavedSketch(Sketch):
    """The saved tables in place of a training.

    The textbook has nothing like the bins, weights and gaps of a CalibratedNB. A sketch that lacks
    them does not give the model's answers, so `evidence.py` leaves it out and no cause is named.
    """

    def __init__(self, saved: SavedModel) -> None:
        rules = {key: value for key, value in saved.model.get_params().items() if key in WORD_RULES}
        name = "categorical" if saved.kinds else "text"  # Categorical leaves cells as they are.
        super().__init__(name, [], rules)
        self.classes = saved.classes
        self.priors = [exp(score) for score in saved.start]
        self.kind = "mixed"
        places = {column: j for j, column in enumerate(saved.kinds)}
        for table in saved.tables:
            if isinstance(table, Features) and table.column is None:
                self.kind = "bernoulli" if table.blank else "multinomial"
            for key, by_class in distributions(table, saved).items():
                self.columns[places.get(key, key)] = by_class
        scores_only_its_words = name == "text" and self.kind == "multinomial"
        if len(self.columns) > MOST_TERMS and not scores_only_its_words:
            self.columns = {}


def distributions(table: Table, saved: SavedModel) -> dict[Hashable, Sequence[Distribution]]:
    """What a table holds, as the exact model would: by column or word, and then by class."""
    if isinstance(table, Curves):
        variances = [deviation**2 for deviation in table.deviations]
        return {table.column: list(map(Normal, table.means, variances))}
    if isinstance(table, Lookup):
        classes = range(len(saved.classes))
        return {table.column: [categorical(table, saved.logs[table], c) for c in classes]}
    if isinstance(table, Features) and table.column is None:
        features = saved.logs[table].items()
        return {key: [word_or_flag(table, log) for log in logs] for key, logs in features}
    return {}


def categorical(table: Lookup, logs: LogsByFeature, c: int) -> Categorical:
    unseen = exp(table.unseen[c]) if table.unseen else 1
    return Categorical({category: exp(logs[category][c]) for category in logs}, unseen)


def word_or_flag(table: Features, log: float) -> Distribution:
    if isinstance(table, Presences):
        return Bernoulli(exp(log), table.threshold or 0)
    return Word(exp(log))
