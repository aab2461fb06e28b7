"""Naive Bayes whose probabilities can be believed.

Plain Naive Bayes counts the same evidence again in every column that repeats it. Here each term has a weight:

    score(class) = log P(class) + intercept(class) + Σ weight(term) · term(value, class)

evidence.py has the terms, and regression.py finds the weights, from the rows that sample.py keeps.
"""

from __future__ import annotations

from ...classifier.settings import as_settings
from ...errors import PynbError, shown
from ..mixed import WithKinds
from .counting import MESSAGE, Calibrated
from .evidence import EVIDENCE
from .fitting import SampledBatch, fitted_weights
from .scoring import CalibratedTraining

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...hints import Any, Key, Labels, Mapping, Model, Rows, SampleWeights, Settings


class CalibratedNB(WithKinds):
    """Weighted Naive Bayes, for the rows of `MixedNB` or the messages of `TextNB`. It needs no tuning.

    kinds: by column, "gaussian", "categorical", "bernoulli", "text" or "ignore", instead of the guess.

    Here ten columns say the same thing, which is right four times in five:

    >>> rows, labels = [["sun"] * 10] * 400 + [["rain"] * 10] * 400, ["walk"] * 320 + ["read"] * 80
    >>> model = CalibratedNB().fit(rows, labels + ["read"] * 320 + ["walk"] * 80)
    >>> round(model.predict_proba([["sun"] * 10])[0][1], 1)
    0.8
    """

    kinds: Mapping[Any, str] | None

    def __init__(self, *, kinds: Mapping[Any, str] | None = None) -> None:
        self._configure(kinds=kinds)

    def _blank(self, params: Settings | None = None) -> CalibratedTraining:
        settings = as_settings(self.get_params() if params is None else params)
        return CalibratedTraining(settings, Calibrated(settings))

    def _learn_all(self, training: Any, X: Rows, y: Labels, sample_weight: SampleWeights) -> None:
        batch = SampledBatch(training)
        training.absorb(batch.read(X, y, sample_weight))
        if training.classes:
            fit_weights(training, batch, learned=True)

    def calibrate(self: Model, X: Rows, y: Labels, sample_weight: SampleWeights = None) -> Model:
        """Fit the weights again, on rows that the model has not learned. The counts stay as they are.

        >>> model = CalibratedNB().partial_fit([["sun"], ["rain"]] * 50, ["walk", "read"] * 50)
        >>> _ = model.calibrate([["sun"], ["sun"], ["rain"], ["rain"]] * 100, ["walk", "read"] * 200)
        >>> round(model.predict_proba([["sun"]])[0][0], 1)
        0.5
        """
        training = self._fitted()
        batch = SampledBatch(training)
        batch.read(X, y, sample_weight)
        for label in batch.weights:
            if label not in training.weights:
                raise PynbError(f"label {shown(label)}: the model has no such class; learn it first")
        if len(batch.weights) < min(2, len(training.classes)):
            raise PynbError("calibrating needs rows of at least two classes")
        fit_weights(training, batch, learned=False)
        return self

    def _features(self) -> Any:
        training: Any = self._fitted()
        words = training.columns.categories.get(MESSAGE, ())
        return sorted(words) if training.likelihood.messages else super()._features()

    @property
    def weights_(self) -> dict[Key, float]:
        """How much each column counts: the mean weight of its terms, where plain Naive Bayes has 1."""
        likelihood: Any = self._fitted().likelihood
        start, weights = likelihood.starting_weight(), {}
        for column in list(likelihood.kinds) if likelihood.messages else self.kinds_:
            kind = likelihood.kind(column)
            terms = range(len(EVIDENCE[kind].tilted) if kind in EVIDENCE else 0)
            own = [likelihood.fitted.get(("weight", column, term), start) for term in terms]
            weights[column] = sum(own) / len(own) if own else 0.0
        return weights


def fit_weights(training: CalibratedTraining, batch: SampledBatch, learned: bool) -> None:
    scorer = training.estimate()
    fitted = fitted_weights(scorer, batch, learned)
    scorer.reweigh(fitted)
    training.commit([(training.use, training.likelihood.with_fitted(fitted))])
    training.scorer = scorer
