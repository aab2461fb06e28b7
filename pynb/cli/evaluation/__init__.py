"""How well a model predicts rows that it has not seen.

An `Experiment` holds a table and a kind of model. `trials` pairs models with rows that they have
not learned, and `outcomes` collects what they answer. `figures` sums that up, and `wording` says
it in words and tables. `leaks` looks for columns that give the label away.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from ...classifier import Classifier
from ...errors import PynbError, shown
from ..models import Settings, new_model
from ..output import progress
from ..table.dates import TimeOrder
from ..table.reading import Reading
from . import trials
from .outcomes import Outcomes


class Evaluation(NamedTuple):
    """An experiment, what came of it, and how it was tested. What does not apply is None."""

    experiment: Experiment
    outcomes: Outcomes
    n_folds: int | None = None  # folds, or stretches of later rows
    seed: int | None = None
    time_column: str | None = None
    test_table: Reading | None = None


class Experiment:
    """A table's labelled rows, and the kind of model that is to learn them."""

    def __init__(self, reading: Reading, model_name: str, settings: Settings) -> None:
        reading.schema.number_features()  # So models know a column by its place in the features.
        self.reading = reading
        self.model_name = model_name
        self.settings = settings
        self.examples = reading.all_examples(self.new_model())
        self.class_sizes: Counter[str] = Counter(self.examples.labels)
        self.classes = sorted(self.class_sizes)

    def new_model(self) -> Classifier:
        return new_model(self.model_name, self.settings, self.reading.schema.features)

    @cached_property
    def model(self) -> Classifier:
        """The model of all the rows."""
        model = self.new_model().fit(self.examples.rows, self.examples.labels)
        self.reading.schema.save_in(model)
        return model

    def test_on_folds(self, n_folds: int | None, seed: int) -> Evaluation:
        folds = trials.shuffled_folds(self.examples, n_folds, seed)
        each_trial = trials.on_folds(self.new_model, folds)
        outcomes = self._collect(each_trial, len(folds), "folds")
        return Evaluation(self, outcomes, n_folds=len(folds), seed=seed)

    def test_on_later_rows(self, order: TimeOrder, n_folds: int | None) -> Evaluation:
        stretches = trials.stretches_of_time(self.examples, order, n_folds)
        n_tested = len(stretches) - 1  # The first is only learned.
        each_trial = trials.on_later_rows(self.new_model, stretches)
        outcomes = self._collect(each_trial, n_tested, "stretches")
        return Evaluation(self, outcomes, n_folds=n_tested, time_column=order.column)

    def test_on_table(self, table: Reading) -> Evaluation:
        test = table.all_examples(self.model)
        outcomes = Outcomes(sorted({*self.classes, *test.labels}), len(self.reading.features), 1)
        outcomes.add(trials.on_table(self.model, self.examples, test))
        return Evaluation(self, outcomes, test_table=table)

    def _collect(self, each_trial: Iterable[trials.Trial], n_trials: int, unit: str) -> Outcomes:
        outcomes = Outcomes(self.classes, len(self.reading.features), n_trials)
        with progress(f"of {n_trials} {unit} tested") as advance:
            for trial in each_trial:
                self._check_priors(trial.model)
                outcomes.add(trial)
                advance(1)
        return outcomes

    def _check_priors(self, model: Classifier) -> None:
        """Priors are given for all the classes, so they do not suit a model that lacks one."""
        has_priors = "priors" in self.settings or "class_prior" in self.settings
        lacking = sorted(set(self.classes).difference(model.classes_))
        if has_priors and lacking:
            raise PynbError(
                f"the class {shown(lacking[0])} is missing from a test's training rows, "
                "so it cannot take its prior; remove its rows, or pass --test"
            )
