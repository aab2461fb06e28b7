"""Complement Naive Bayes (Rennie and others, 2003): a class wins where all the others fit badly.

    score(class) = − Σ count in the row · log P(feature | every other class)

A rare class has few rows of its own, but as many others as any class. The model uses no prior.
"""

from __future__ import annotations

from math import fsum, inf

from ...errors import PynbError
from ...hints import Key, Label, Logs, Sequence, Settings
from ...inputs.features.counts import Amounts
from ...inputs.values import one_of
from ...learning.state import ModelState
from ...tables import Features
from .bag import Bag
from .multinomial import CountAttributes, CountState, Multinomial, SmoothedFeatures
from .smoothing import Smoothing


def complements(values: Sequence[float]) -> list[float]:
    """For each value, the sum of all the others.

    >>> complements([1, 2, 1e20])
    [1e+20, 1e+20, 3.0]
    """
    total = fsum(values)
    sums = []
    for k, value in enumerate(values):
        if value <= total / 2:
            sums.append(total - value)
        else:  # Subtracting a value that dwarfs the others would leave only rounding.
            sums.append(fsum([*values[:k], *values[k + 1 :]]))
    return sums


class ComplementSmoothing(Smoothing):
    """Gives each class the weight −log P(feature | every other class) / its norm."""

    is_separable = False

    def __init__(
        self, totals: list[float], alpha: float, outcomes: int, norms: list[float]
    ) -> None:
        super().__init__(complements(totals), alpha, outcomes)
        self.norms = norms

    def logs(self, counts: Sequence[float]) -> Logs:
        logs = super().logs(complements(counts))
        return [-log / norm for log, norm in zip(logs, self.norms)]

    def written(self, counts: Sequence[float], power: float = 1) -> list[str]:
        fractions = super().written(complements(counts))
        return [f"({each})^{-power / norm:.10g}" for each, norm in zip(fractions, self.norms)]


class Complement(Multinomial):
    """Counts as a multinomial column does. Only the estimate differs."""

    def feature_table(self, classes: list[Label]) -> Features:
        bags = self.bags_in_use(classes)
        totals = [bag.total for bag in bags]
        smoothing = ComplementSmoothing(totals, self.alpha, self.outcomes(), [1] * len(classes))
        if self.settings.get("norm") and self.outcomes():
            norms = self._norms(bags, smoothing)
            smoothing = ComplementSmoothing(totals, self.alpha, self.outcomes(), norms)
        return SmoothedFeatures(self, bags, smoothing)

    def _norms(self, bags: list[Bag], smoothing: ComplementSmoothing) -> list[float]:
        """The sum of each class's weights, over all the features."""
        weights = [
            smoothing.logs([bag.counts.get(feature, 0) for bag in bags]) for feature in self.known
        ]
        uncounted = self.outcomes() - len(self.known)  # These all have the same weights.
        if uncounted:
            weights.append([uncounted * weight for weight in smoothing.logs([0] * len(bags))])
        norms = list(map(fsum, zip(*weights)))
        if not all(0 < norm < inf for norm in norms):
            raise PynbError("norm=True is undefined here: it needs two features, and alpha above 0")
        return norms


class ComplementState(CountState):
    """The state of a `ComplementNB`."""

    def __init__(self, settings: Settings) -> None:
        one_of("norm", settings["norm"], (True, False))
        super().__init__(settings, uses_prior=False)

    def new_column(self, key: Key) -> Complement:
        return Complement(key, self.settings, Amounts(self.schema.names))


class ComplementNB(CountAttributes):
    """Naive Bayes for counts, where the classes are of very unequal size. It uses no prior.

    alpha (float, default 1.0): added to every count, so that nothing unseen is impossible.
    norm (bool, default False): whether to scale each class's weights to a sum of 1.

    >>> model = ComplementNB().fit([[3, 0], [4, 1], [0, 2]], ["common", "common", "rare"])
    >>> model.predict([[0, 1]])
    ['rare']
    """

    def __init__(self, *, alpha: float = 1.0, norm: bool = False) -> None:
        self.alpha = alpha
        self.norm = norm

    def _new_state(self, settings: Settings) -> ModelState:
        return ComplementState(settings)

    @property
    def feature_all_(self) -> list[float]:
        """How often each feature came, in all classes together."""
        return [fsum(counts) for counts in zip(*self.feature_count_)]
