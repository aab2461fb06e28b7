"""What every Naive Bayes model does, whatever its likelihood.

Training adds rows to each class's totals. Prediction is Bayes' rule, in logs:

    score(class) = log P(class) + Σ log P(feature | class)
    P(class | row) = exp(score(class)) / Σ exp(score(each class))
"""

from __future__ import annotations

from math import exp

from ..cells import one_of, whole_number
from ..errors import NotAvailable, PynbError, shown
from ..probability import log_ratio, log_sum_exp
from ..rows.readers import each, one_row, query_blocks
from .explanation import Explanation
from .priors import Priors
from .settings import Estimator
from .training import Totals, as_label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Iterator, Key, Label, Logs, Model, Row
    from ..likelihood import Likelihood
    from ..scorer import Scorer


class Classifier(Estimator):
    """Owns the labels, the priors, training and prediction. A subclass names its likelihood.

    >>> from pynb import GaussianNB
    >>> model = GaussianNB().fit([[0], [1], [3], [4]], ["a", "a", "b", "b"])
    >>> model.predict([[0.5], [3]])
    ['a', 'b']
    >>> model.predict_proba([[2]])
    [[0.5, 0.5]]
    """

    _settings: dict[str, Any]
    _priors: Priors

    def _likelihood(self, settings: dict[str, Any]) -> Likelihood:
        raise NotImplementedError

    def _forget(self) -> None:
        self._totals: Totals | None = None
        self._cached: Scorer | None = None

    def _blank(self, settings: dict[str, Any]) -> tuple[dict[str, Any], Priors, Totals]:
        """Check the settings, and give the state of a model that has seen no rows."""
        return settings, Priors(settings), Totals(self._likelihood(settings))

    def _adopt(self: Model, settings: dict[str, Any], priors: Priors, totals: Totals) -> Model:
        self._settings, self._priors, self._totals, self._cached = settings, priors, totals, None
        return self

    # Training

    def fit(self: Model, X: Any, y: Any, sample_weight: Any = None) -> Model:
        """Learn from these rows alone. A weight is a count: 3 equals three copies, 0 no row.

        >>> from pynb import CategoricalNB
        >>> CategoricalNB().fit([["sun"], ["rain"]], ["walk", "read"], [3, 1]).class_prior_
        [0.25, 0.75]
        """
        settings, priors, totals = self._blank(self._snapshot())
        totals.learn(X, y, sample_weight)
        if not totals.classes:
            raise PynbError("every weight is 0, so there are no rows to learn from")
        totals.likelihood.check_columns(totals.columns.known)
        return self._adopt(settings, priors, totals)  # type: ignore[no-any-return]

    def partial_fit(self: Model, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Model:
        """Learn from more rows. New classes may arrive at any time, so `classes` has no effect.

        >>> from pynb import GaussianNB
        >>> GaussianNB().partial_fit([[1]], ["a"]).partial_fit([[3]], ["a"]).theta_
        [[2.0]]
        """
        if self._totals:
            self._totals.learn(X, y, sample_weight)
            self._cached = None
            return self
        settings, priors, totals = self._blank(self._snapshot())
        totals.learn(X, y, sample_weight)
        return self._adopt(settings, priors, totals) if totals.classes else self  # type: ignore[no-any-return]

    def merge(self: Model, other: Model) -> Model:
        """A new model, as if fitted on the rows of both.

        >>> from pynb import GaussianNB
        >>> GaussianNB().fit([[1]], ["a"]).merge(GaussianNB().fit([[3]], ["b"])).classes_
        ['a', 'b']
        """
        mine, theirs = self._fitted(), type(other) is type(self) and other._fitted()
        if not theirs or other._settings != self._settings:
            raise PynbError(f"cannot merge {shown(self)} with {shown(other)}: type and settings must match")
        totals = mine.merged(theirs)
        return type(self)(**self.get_params())._adopt(self._settings, self._priors, totals)  # type: ignore[no-any-return]

    # Prediction

    def _fitted(self) -> Totals:
        if not self._totals:
            raise NotAvailable(f"this {type(self).__name__} is not fitted yet; call fit(X, y) first")
        return self._totals

    def _scorer(self) -> Scorer:
        """Estimated on first use, so learning stays cheap. One assignment is safe from threads."""
        scorer = self._cached
        if scorer is None:
            scorer = self._cached = self._fitted().estimate([log_ratio(p, 1) for p in self.class_prior_])
        return scorer

    def _estimates(self) -> Any:
        """The fitted parameters, which exist even while given priors do not match the classes."""
        return self._cached or self._fitted().estimate([0.0] * len(self.classes_))

    def _scores(self, X: Any, joint: bool = False) -> Iterator[tuple[Logs, float]]:
        totals = self._fitted()
        return self._scorer().scores(query_blocks(X, totals.columns, totals.likelihood.form), joint)

    def predict_joint_log_proba(self, X: Any) -> list[list[float]]:
        """log(P(class) · P(row | class)) for each row, in the order of `classes_`.

        >>> from pynb import CategoricalNB
        >>> model = CategoricalNB(alpha=0).fit([["sun"], ["sun"], ["rain"]], ["walk", "read", "read"])
        >>> [round(exp(score), 3) for score in model.predict_joint_log_proba([["rain"]])[0]]
        [0.333, 0.0]
        """
        return [list(scores) for scores, _ in self._scores(X, joint=True)]

    def predict_proba(self, X: Any) -> list[list[float]]:
        """P(class | row) for each row, in the order of `classes_`.

        >>> from pynb import CategoricalNB
        >>> model = CategoricalNB(alpha=0).fit([["sun"], ["sun"], ["rain"]], ["walk", "read", "read"])
        >>> model.predict_proba([["sun"], ["rain"]])
        [[0.5, 0.5], [1.0, 0.0]]
        """
        posteriors = []
        for scores, best in self._scores(X):
            odds = [exp(score - best) for score in scores]  # The best has odds 1, so not all are 0.
            evidence = sum(odds)
            posteriors.append([share / evidence for share in odds])
        return posteriors

    def predict_log_proba(self, X: Any) -> list[list[float]]:
        """log P(class | row), which still ranks classes whose probability rounds to 0.

        >>> from pynb import GaussianNB
        >>> GaussianNB().fit([[0], [2], [2], [4]], ["a", "a", "b", "b"]).predict_log_proba([[1002]])
        [[-2000.0, 0.0]]
        """
        posteriors = []
        for scores, best in self._scores(X):
            log_odds = [score - best for score in scores]
            log_evidence = log_sum_exp(log_odds)
            posteriors.append([share - log_evidence for share in log_odds])
        return posteriors

    def predict(self, X: Any) -> list[Label]:
        """The most probable class of each row; of equals, the first in `classes_`.

        >>> from pynb import GaussianNB
        >>> GaussianNB().fit([[0], [4]], ["a", "b"]).predict([[3], [2]])
        ['b', 'a']
        """
        classes = self._fitted().classes
        return [classes[scores.index(best)] for scores, best in self._scores(X)]

    def score(self, X: Any, y: Any) -> float:
        """The share of rows whose label is predicted correctly.

        >>> from pynb import GaussianNB
        >>> GaussianNB().fit([[0], [4]], ["a", "b"]).score([[1], [3]], ["a", "a"])
        0.5
        """
        predicted, labels = self.predict(X), list(each("y", y))
        if len(labels) != len(predicted):
            raise PynbError(f"X has {len(predicted)} rows, but y has {len(labels)} labels")
        known = self._fitted().weights
        return sum([guess == as_label(label, known) for guess, label in zip(predicted, labels)]) / len(labels)

    # What the model has learned

    def explain(self, row: Row) -> Explanation:
        """One row's score before it is summed: the prior, and each feature's evidence.

        >>> from pynb import TextNB
        >>> why = TextNB().fit(["win cash", "see you"], ["spam", "ham"]).explain("win big")
        >>> why.label, list(why.terms), why.skipped
        ('spam', ['win'], ['big'])
        """
        totals, scorer = self._fitted(), self._scorer()
        block = next(query_blocks(one_row(row), totals.columns, totals.likelihood.form))
        scores, _ = next(scorer.scores([block]))
        return Explanation(totals.classes, scores, scorer.log_priors, scorer.terms(block[1][0]))

    def top_features(self, label: Label, n: int = 10) -> list[tuple[Key, float]]:
        """The words, counts or categories most typical of a class: log(P in it / P in the rest).

        >>> from pynb import TextNB
        >>> model = TextNB().fit(["win win cash", "see you soon"], ["spam", "ham"])
        >>> [word for word, strength in model.top_features("spam", n=2)]
        ['win', 'cash']
        """
        index = self.classes_.index(one_of("label", label, self.classes_))
        strengths = self._estimates().strengths(index)
        ranking = sorted([(-strength, position) for position, (_, strength) in enumerate(strengths)])
        return [strengths[position] for _, position in ranking[: whole_number("n", n, least=0)]]

    @property
    def classes_(self) -> list[Label]:
        return list(self._fitted().classes)

    @property
    def class_count_(self) -> list[float]:
        return [float(self._fitted().weights[label]) for label in self.classes_]

    @property
    def class_prior_(self) -> list[float]:
        totals = self._fitted()
        return self._priors.of(totals.classes, totals.weights)

    @property
    def n_features_in_(self) -> int:
        return len(self._features())

    @property
    def feature_names_in_(self) -> list[Key]:
        if self._fitted().columns.positional:
            raise NotAvailable("the model was fitted on lists, so its columns have no names")
        return list(self._features())

    def _features(self) -> Any:
        return self._fitted().columns.in_order()
