"""Naive Bayes whose probabilities can be believed.

Plain Naive Bayes counts the same evidence again in every column that repeats it. Here what each
cell says is a *term*, and each term has a weight:

    score(class) = log P(class) + trust · (intercept(class) + Σ weight(term, class) · term)

A call to `fit` or `partial_fit` goes through these files, in this order:

    state            adds the rows to the counts, as `MixedNB` does, and runs the other steps
    histogram, gaps  count two things more
    sample           keeps a few thousand of the rows, until the call ends
    class_shares     decides which classes those rows can teach about
    calibration_set  decides what to leave out of the counts, so that each row is judged as if new
    stand_ins        makes up rows of the other classes, if those rows all have one class
    terms, curve_term, word_terms
                     work out the terms of those rows
    update           moves the `weights`, by a logistic `regression` under a `prior`

The regression meets some `candidates` for each row, and is solved by `lbfgs`. To predict,
`model_terms` and `columns` turn terms and weights into the scorer's tables. The two `older` files
only read models that pynb 0.2.0 saved.
"""

from __future__ import annotations

from ...hints import (
    Analyzer,
    GivenPriors,
    Json,
    Key,
    Labels,
    Mapping,
    Optional,
    Rows,
    SampleWeights,
    Sequence,
    Settings,
)
from ...inputs.blocks import WHOLE_ROW
from ...learning.state import ModelState
from ...learning.undo import all_or_nothing
from ..gaussian.column import Gaussian, Normal
from ..mixed import MixedAttributes
from .columns import Numbers, OfNumbers
from .model_terms import MESSAGE
from .state import CalibratedState


class CalibratedNB(MixedAttributes):
    """Weighted Naive Bayes, for the rows of `MixedNB` or the messages of `TextNB`.

    kinds (dict or None, default None): the kind of some columns, instead of the guess: "gaussian",
        "categorical", "bernoulli", "text" or "ignore". The guess is `MixedNB`'s, except that
        strings are text if they average five words, or more than one and a half and mostly differ.
        They are judged when the first come, and if they seem categories, again once 20 differ.
    analyzer (str, default "word"): whether the tokens of a text are words ("word") or characters
        ("char"). Characters suit names and short strings.
    ngram_range (pair of int, default (1, 1)): the shortest and longest runs of words or characters
        that count as a token.
    fit_prior (bool, default True): whether to learn how common each class is. Otherwise all are
        equally likely before a row is read.
    class_prior (list, dict or None, default None): your own priors instead, as a list in `classes_`
        order or a dict by label. Like `fit_prior`, it shifts the odds and leaves the weights alone.

    Here ten columns say the same thing, which is right four times in five:

    >>> rows, labels = [["sun"] * 10] * 400 + [["rain"] * 10] * 400, ["walk"] * 320 + ["read"] * 80
    >>> model = CalibratedNB().fit(rows, labels + ["read"] * 320 + ["walk"] * 80)
    >>> round(model.predict_proba([["sun"] * 10])[0][1], 1)
    0.8
    """

    def __init__(
        self,
        *,
        kinds: Optional[Mapping[Key, str]] = None,
        analyzer: Analyzer = "word",
        ngram_range: Sequence[int] = (1, 1),
        fit_prior: bool = True,
        class_prior: GivenPriors = None,
    ) -> None:
        self.kinds = kinds
        self.analyzer = analyzer
        self.ngram_range = ngram_range
        self.fit_prior = fit_prior
        self.class_prior = class_prior

    def _new_state(self, settings: Settings) -> CalibratedState:
        return CalibratedState(settings)

    def calibrate(self, X: Rows, y: Labels, sample_weight: SampleWeights = None) -> CalibratedNB:
        """Fit the weights afresh, and return the model. The counts stay as they are.

        X (rows): rows that the model has not learned, in any form that `fit` takes.
        y (labels): the class of each row. There must be two at least, all known to the model.
        sample_weight (numbers or None, default None): how many times each row counts.

        >>> model = CalibratedNB().fit([["sun"], ["rain"]] * 50, ["walk", "read"] * 50)
        >>> new_rows = [["sun"], ["sun"], ["rain"], ["rain"]] * 100
        >>> _ = model.calibrate(new_rows, ["walk", "read"] * 200)
        >>> round(model.predict_proba([["sun"]])[0][0], 1)
        0.5
        """
        state = self._calibrated()
        all_or_nothing(lambda undo: state.calibrate(X, y, sample_weight, undo))
        return self

    @property
    def weights_(self) -> dict[Key, float]:
        """How much each column counts: the mean weight of its terms. Plain Naive Bayes has 1."""
        weights = self._calibrated().column_weights()
        if WHOLE_ROW in weights:
            return {MESSAGE: weights[WHOLE_ROW]}
        return {key: weights[key] for key in self.kinds_}

    def _calibrated(self) -> CalibratedState:
        state = self._fitted()
        assert isinstance(state, CalibratedState)
        return state

    def _normals(self, column: Gaussian) -> list[Normal]:
        """The curves that `theta_` and `var_` show: those of the terms, with padded variances."""
        if not column.statistics:
            return []
        assert isinstance(column, Numbers)
        state = self._calibrated()
        curves = OfNumbers(column, state.classes, state.scale).curves
        return [Normal(mean, variance, 1) for mean, variance in zip(curves.means, curves.variances)]

    def _upgraded(self, data: dict[str, Json], state: ModelState) -> dict[str, Json]:
        if data["version"] != 2:
            return super()._upgraded(data, state)
        from .older import from_format_2

        assert isinstance(state, CalibratedState)
        return from_format_2(data, state)
