"""Complement Naive Bayes: multinomial counts, judged by how badly the other classes fit a row."""

from __future__ import annotations

from math import fsum, inf

from ..cells import one_of
from ..errors import PynbError
from ..likelihood import Likelihood
from .frequencies import Frequencies, others
from .multinomial import Multinomial, WithFrequencies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Collection, Key, Logs, Settings, Summary


class Complement(Multinomial):
    """A class scores well where all the *other* classes fit badly. It uses no prior."""

    def __init__(self, alpha: Any, norm: Any = False) -> None:
        super().__init__(alpha)
        self.norm = one_of("norm", norm, (True, False))

    def frequencies(self, summaries: list[Summary], known: Collection[Key]) -> Frequencies:
        frequencies = ComplementFrequencies(summaries, known, self.alpha)
        if self.norm and known:
            frequencies.scale_to_one()
        return frequencies


class ComplementFrequencies(Frequencies):
    def __init__(self, bags: list[Summary], known: Collection[Key], alpha: float) -> None:
        super().__init__(bags, known, alpha, len(known))
        self.other_totals, self.norms = others(self.totals()), [1.0] * len(bags)

    def logs(self, key: Key) -> Logs:
        outside = others([counts.get(key, 0) for counts, _ in self.classes])
        return [-log / norm for log, norm in zip(self.smoothed(outside, self.other_totals), self.norms)]

    def scale_to_one(self) -> None:
        counted = self.pooled_counts()
        vectors, uncounted = [self.logs(key) for key in counted], len(self.known) - len(counted)
        if uncounted:
            vectors.append([uncounted * log for log in self.logs(object())])
        self.norms = list(map(fsum, zip(*vectors)))
        if not all(0 < norm < inf for norm in self.norms):
            raise PynbError("norm=True is undefined here: it needs two features or more, and alpha above 0")

    def log_priors(self, given: Logs) -> Logs:
        return self.nothing

    def irregular(self) -> Collection[Key]:
        return self.known


class ComplementNB(WithFrequencies):
    """Naive Bayes for counts where classes are of very unequal size.

    alpha: added to every count, so that nothing unseen is impossible.
    norm: whether to scale each class's weights to a sum of 1.

    >>> ComplementNB().fit([[3, 0], [4, 1], [0, 2]], ["common", "common", "rare"]).predict([[0, 1]])
    ['rare']
    """

    alpha: float
    norm: bool

    def __init__(self, *, alpha: float = 1.0, norm: bool = False) -> None:
        self._configure(alpha=alpha, norm=norm)

    def _likelihood(self, settings: Settings) -> Likelihood:
        return Complement(settings["alpha"], settings["norm"])
