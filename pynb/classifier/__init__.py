"""What every Naive Bayes model does, whatever its likelihood.

Training adds rows to each class's totals. Prediction is Bayes' rule, in logs:

    score(class) = log P(class) + Σ log P(feature | class)
    P(class | row) = exp(score(class)) / Σ exp(score(each class))
"""

from __future__ import annotations

from math import exp

from ..cells import one_of, to_float, whole_number
from ..errors import NotAvailable, PynbError, shown
from ..probability import log_sum_exp
from ..rows.containers import BLOCK, container, each, one_row
from ..rows.lists import picked
from ..scorer import JOINT, ODDS, WINNERS
from .batch import as_label
from .learning import Learner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Iterable, Key, Label, Labels, Logs, Row, Rows
    from ..scorer import Answers, Scorer
    from ..tables import Tables
    from .explanation import Explanation


class Classifier(Learner):
    """Owns the labels, the priors, training and prediction. A subclass names its likelihood.

    >>> from pynb import GaussianNB
    >>> model = GaussianNB().fit([[0], [1], [3], [4]], ["a", "a", "b", "b"])
    >>> model.predict([[0.5], [3]])
    ['a', 'b']
    >>> model.predict_proba([[2]])
    [[0.5, 0.5]]
    """

    def _scorer(self) -> Scorer:
        """Estimated on first use, so learning stays cheap. One assignment is safe from threads."""
        training = self._fitted()
        scorer = training.scorer = training.scorer or training.estimate()
        return scorer

    def _estimates(self) -> Any:
        """The fitted parameters, which exist even while given priors do not match the classes."""
        training = self._fitted()
        return training.scorer or training.estimate([0.0] * len(training.classes))

    def _answers(self, X: Any, need: str) -> Iterable[Answers]:
        """For each block of X: its rows, their scores, and the position of each one's best."""
        scorer = (self._training and self._training.scorer) or self._scorer()
        training: Any = self._training
        rows = (
            type(X) is list
            and 0 < len(X) <= BLOCK
            and training.likelihood.reader.plain_rows(X, training.columns)
        )
        return (scorer.scores(rows, 0, need),) if rows else self._answers_by_block(X, need)

    def _answers_by_block(self, X: Any, need: str) -> Iterable[Answers]:
        scorer, training = self._scorer(), self._fitted()
        reader, columns = training.likelihood.reader, training.columns
        source = container(X, columns)
        if source.is_table and training.likelihood.takes_arrays:
            from .arrays import array_answers

            answers = array_answers(scorer, source, need)
            if answers:
                return answers
        blocks = reader.queries(source, columns)
        return (scorer.scores(block.rows, block.start, need, block.usual) for block in blocks)

    def _scores(self, X: Rows, need: str) -> Iterable[Logs]:
        for _, table, _ in self._answers(X, need):
            yield from table if type(table) is list else table.tolist()

    def predict_joint_log_proba(self, X: Rows) -> list[list[float]]:
        """log(P(class) · P(row | class)) for each row, in the order of `classes_`.

        >>> from pynb import CategoricalNB
        >>> model = CategoricalNB(alpha=0).fit([["sun"], ["sun"], ["rain"]], ["walk", "read", "read"])
        >>> [round(exp(score), 3) for score in model.predict_joint_log_proba([["rain"]])[0]]
        [0.333, 0.0]
        """
        return list(map(list, self._scores(X, JOINT)))

    def predict_proba(self, X: Rows) -> list[list[float]]:
        """P(class | row) for each row, in the order of `classes_`.

        >>> from pynb import CategoricalNB
        >>> model = CategoricalNB(alpha=0).fit([["sun"], ["sun"], ["rain"]], ["walk", "read", "read"])
        >>> model.predict_proba([["sun"], ["rain"]])
        [[0.5, 0.5], [1.0, 0.0]]
        """
        found: list[list[float]] = []
        for _, table, winners in self._answers(X, ODDS):
            found += posteriors(table, winners)
        return found

    def predict_log_proba(self, X: Rows) -> list[list[float]]:
        """log P(class | row), which still ranks classes whose probability rounds to 0.

        >>> from pynb import GaussianNB
        >>> GaussianNB().fit([[0], [2], [2], [4]], ["a", "a", "b", "b"]).predict_log_proba([[1002]])
        [[-2000.0, 0.0]]
        """
        found = []
        for scores in self._scores(X, ODDS):
            best = max(scores)
            log_odds = [score - best for score in scores]
            log_evidence = log_sum_exp(log_odds)
            found.append([share - log_evidence for share in log_odds])
        return found

    def predict(self, X: Rows, min_confidence: float | None = None) -> list[Label]:
        """The most probable class of each row; of equals, the first in `classes_`.

        With `min_confidence`, None where that class is less probable, or no feature gave evidence.

        >>> from pynb import CategoricalNB
        >>> model = CategoricalNB().fit([["sun"], ["sun"], ["rain"]], ["walk", "walk", "read"])
        >>> model.predict([["sun"], ["rain"], ["fog"]], min_confidence=0.6)
        ['walk', None, None]
        """
        classes = self._fitted().classes
        labels: list[Label] = []
        for rows, table, winners in self._answers(X, WINNERS if min_confidence is None else ODDS):
            found = picked(classes, winners)
            if min_confidence is not None:
                sure = self._are_sure(rows, posteriors(table, winners), min_confidence)
                found = [label if is_sure else None for label, is_sure in zip(found, sure)]
            labels += found
        return labels

    def _are_sure(self, rows: Any, table: list[list[float]], least: float) -> list[bool]:
        if not 0 <= to_float(least) <= 1:
            raise PynbError(f"min_confidence must be a probability from 0 to 1, not {shown(least)}")
        scorer = self._scorer()
        blank = list(scorer.blank_scores())
        unmoved = max(posteriors([blank], [blank.index(max(blank))])[0])
        return [
            best >= least - 1e-12 and (abs(best - unmoved) > 1e-9 or scorer.has_evidence(rows[index]))
            for index, best in enumerate(map(max, table))
        ]

    def score(self, X: Rows, y: Labels) -> float:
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
        from .explanation import Explanation

        scorer, training = self._scorer(), self._fitted()
        columns = training.columns
        block = next(training.likelihood.reader.queries(container(one_row(row), columns), columns))
        rows, table, _ = scorer.scores(block.rows, 0, ODDS, block.usual)
        return Explanation(training.classes, table[0], scorer.log_priors, scorer.terms(rows[0]))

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
        training = self._fitted()
        return [float(training.weights[label]) for label in training.classes]

    @property
    def class_prior_(self) -> list[float]:
        return self._fitted().class_priors()

    @property
    def n_features_in_(self) -> int:
        return len(self._features())

    @property
    def feature_names_in_(self) -> list[Key]:
        if self._fitted().columns.positional:
            raise NotAvailable("the model was fitted on lists, so its columns have no names")
        return list(self._features())

    @property
    def metadata_(self) -> dict[str, Any]:
        """Any JSON data of your own. It is saved with the model, and stays until the next `fit`."""
        return self._fitted().metadata

    def _features(self) -> Any:
        return self._fitted().columns.in_order()

    def _kinds(self) -> dict[Key, str]:
        """The kind of every column, in the order of a row's cells."""
        training = self._fitted()
        return {column: training.likelihood.kind(column) for column in training.columns.in_order()}

    def _tables(self) -> Tables:
        from ..tables import Tables

        scorer, named = self._scorer(), not self._fitted().columns.positional
        tables = Tables(self.classes_, list(scorer.log_priors), scorer.parts(), self._kinds(), named)
        tables.token_lists = self._fitted().columns.token_lists
        return tables


def posteriors(table: Any, winners: list[int]) -> list[list[float]]:
    """P(class | row), from each row's scores and the position of its best."""
    if type(table) is not list:
        from .arrays import array_posteriors

        return array_posteriors(table)  # type: ignore[no-any-return]
    found = []
    for scores, winner in zip(table, winners):  # For few classes, loops are quicker than comprehensions.
        best, odds, shares = scores[winner], [], []
        for score in scores:
            odds.append(exp(score - best))  # The best has odds 1, so not all are 0.
        evidence = sum(odds)
        for share in odds:
            shares.append(share / evidence)
        found.append(shares)
    return found
