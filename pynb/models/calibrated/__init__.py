"""Naive Bayes whose probabilities can be believed.

Plain Naive Bayes counts the same evidence again in every column that repeats it. Here each term has a weight:

    score(class) = log P(class) + intercept(class) + Σ weight(term) · term(value, class)

terms.py has the terms, and weights.py fits their weights to the rows that sample.py picks as they pass.
"""

from __future__ import annotations

from ...hints import (
    Analyzer,
    Any,
    Curve,
    GivenPriors,
    Key,
    Labels,
    Mapping,
    Model,
    Rows,
    SampleWeights,
    Sequence,
    Settings,
)
from ..mixed import WithKinds
from .columns import OfNumbers
from .training import MESSAGE, CalibratedTraining


class CalibratedNB(WithKinds):
    """Weighted Naive Bayes, for the rows of `MixedNB` or the messages of `TextNB`. It needs no tuning.

    kinds: by column, "gaussian", "categorical", "bernoulli", "text" or "ignore", instead of the guess.
    analyzer: whether the tokens of a text are words or characters. Characters suit names and short strings.
    ngram_range: the shortest and longest runs of words or characters that count as a token.

    Here ten columns say the same thing, which is right four times in five:

    >>> rows, labels = [["sun"] * 10] * 400 + [["rain"] * 10] * 400, ["walk"] * 320 + ["read"] * 80
    >>> model = CalibratedNB().fit(rows, labels + ["read"] * 320 + ["walk"] * 80)
    >>> round(model.predict_proba([["sun"] * 10])[0][1], 1)
    0.8
    """

    def __init__(
        self,
        *,
        kinds: Mapping[Any, str] | None = None,
        analyzer: Analyzer = "word",
        ngram_range: Sequence[int] = (1, 1),
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
    ) -> None:
        self.fit_prior = fit_prior
        self.class_prior = class_prior
        self.kinds, self.analyzer, self.ngram_range = kinds, analyzer, ngram_range
        self._configure()

    def _new_training(self, settings: Settings) -> CalibratedTraining:
        return CalibratedTraining(settings)

    def calibrate(self: Model, X: Rows, y: Labels, sample_weight: SampleWeights = None) -> Model:
        """Fit the weights afresh, on rows that the model has not learned. The counts stay as they are.

        >>> model = CalibratedNB().fit([["sun"], ["rain"]] * 50, ["walk", "read"] * 50)
        >>> _ = model.calibrate([["sun"], ["sun"], ["rain"], ["rain"]] * 100, ["walk", "read"] * 200)
        >>> round(model.predict_proba([["sun"]])[0][0], 1)
        0.5
        """
        self._fitted().calibrate(X, y, sample_weight)
        return self

    @property
    def weights_(self) -> dict[Key, float]:
        """How much each column counts: the mean weight of its terms, where plain Naive Bayes has 1."""
        weights = self._fitted().column_weights()  # type: ignore[attr-defined]
        return (
            {MESSAGE: weights[None]}
            if None in weights
            else {key: weights[key] for key in self.kinds_}
        )

    def _curves(self, column: Any) -> list[Curve]:
        if not column.statistics:
            return []
        training: Any = self._fitted()
        curves = OfNumbers(column, training.classes, training.scale).curves
        return list(zip(curves.means, curves.variances, curves.deviations))
