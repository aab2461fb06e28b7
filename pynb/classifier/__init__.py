"""What every Naive Bayes model does, whatever its likelihood.

Training adds rows to each class's totals. Prediction is Bayes' rule, in logs:

    score(class) = log P(class) + Σ log P(feature | class)
    P(class | row) = exp(score(class)) / Σ exp(score(each class))
"""

from __future__ import annotations

from math import exp

from ..cells import copied, one_of, to_float, whole_number
from ..errors import NotAvailable, PynbError, shown
from ..probability import log_sum_exp
from ..rows.containers import BLOCK, container, each, one_row
from .batch import Batch, as_label
from .settings import Estimator, as_settings
from .training import Training

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Iterable, Key, Label, Labels, Logs, Model, Row, Rows, SampleWeights, Settings
    from ..likelihood import Likelihood
    from ..scorer import Answers, Scorer
    from ..tables import Tables
    from .explanation import Explanation

# The parameters that only estimating reads, so that they can change without the rows.
RETUNABLE = (
    "alpha",
    "class_prior",
    "fit_prior",
    "min_categories",
    "min_count",
    "norm",
    "priors",
    "var_smoothing",
)


class Classifier(Estimator):
    """Owns the labels, the priors, training and prediction. A subclass names its likelihood.

    >>> from pynb import GaussianNB
    >>> model = GaussianNB().fit([[0], [1], [3], [4]], ["a", "a", "b", "b"])
    >>> model.predict([[0.5], [3]])
    ['a', 'b']
    >>> model.predict_proba([[2]])
    [[0.5, 0.5]]
    """

    def _likelihood(self, settings: Settings) -> Likelihood:
        raise NotImplementedError

    def _blank(self, params: Settings | None = None) -> Training:
        """Check the settings, and give the training of a model that has seen no rows."""
        settings = as_settings(self.get_params() if params is None else params)
        return Training(settings, self._likelihood(settings))

    def _fitted(self) -> Training:
        training = self._training
        if not (training and training.classes):
            raise NotAvailable(f"this {type(self).__name__} is not fitted yet; call fit(X, y) first")
        if training.backlog:
            training = self._training = training.caught_up()
        return training

    # Training

    def fit(self: Model, X: Rows, y: Labels, sample_weight: SampleWeights = None) -> Model:
        """Learn from these rows alone. A weight is a count: 3 equals three copies, 0 no row.

        >>> from pynb import CategoricalNB
        >>> CategoricalNB().fit([["sun"], ["rain"]], ["walk", "read"], [3, 1]).class_prior_
        [0.25, 0.75]
        """
        training = self._blank()
        training.absorb(Batch(training).read(X, y, sample_weight))
        if not training.classes:
            raise PynbError("every weight is 0, so there are no rows to learn from")
        training.likelihood.check_columns(training.columns)
        self._training = training
        return self

    def partial_fit(
        self: Model, X: Rows, y: Labels, classes: object = None, sample_weight: SampleWeights = None
    ) -> Model:
        """Learn from more rows. New classes may arrive at any time, so `classes` has no effect.

        >>> from pynb import GaussianNB
        >>> GaussianNB().partial_fit([[1]], ["a"]).partial_fit([[3]], ["a"]).theta_
        [[2.0]]
        """
        training = self._training
        if training and training.classes:
            is_one_row = (
                sample_weight is None and type(X) is list and type(y) is list and len(X) == len(y) == 1
            )
            if is_one_row and training.learn_row(X[0], y[0]):  # type: ignore[index]
                return self
            training = self._fitted()
        else:
            training = self._blank()
        training.absorb(Batch(training).read(X, y, sample_weight))
        self._training = training
        return self

    def forget(self: Model, X: Rows, y: Labels, sample_weight: SampleWeights = None) -> Model:
        """Undo `partial_fit` of these rows. Rows that the model cannot have learned are refused.

        >>> from pynb import TextNB
        >>> model = TextNB().fit(["win cash", "see you", "see cash"], ["spam", "ham", "oops"])
        >>> model.forget(["see cash"], ["oops"]).classes_
        ['ham', 'spam']
        """
        from .forgetting import take_out

        training = self._fitted()
        take_out(training, Batch(training).read(X, y, sample_weight))
        return self

    # New models from the same training

    def _copy(self: Model, changes: Settings | None = None) -> Model:
        from .copying import restored, training_data

        training = self._fitted()
        params = dict(training.settings, **changes or {})
        model = self._with(params)
        model._training = restored(model._blank(params), training_data(training))
        return model  # type: ignore[no-any-return]

    @classmethod
    def _with(cls: type[Model], settings: Settings) -> Model:
        """An unfitted model, whose parameters are tuples where their defaults are."""
        defaults = cls().get_params()
        return cls(  # type: ignore[no-any-return]
            **{
                name: tuple(value)
                if type(value) is list and type(defaults.get(name)) is tuple
                else copied(value)
                for name, value in settings.items()
            }
        )

    def merge(self: Model, other: Model) -> Model:
        """A new model, as if fitted on the rows of both.

        >>> from pynb import GaussianNB
        >>> GaussianNB().fit([[1]], ["a"]).merge(GaussianNB().fit([[3]], ["b"])).classes_
        ['a', 'b']
        """
        from .copying import merge_into

        settings = self._fitted().settings
        if type(other) is not type(self) or other._fitted().settings != settings:
            raise PynbError(f"cannot merge {shown(self)} with {shown(other)}: type and settings must match")
        model = self._copy()
        merge_into(model._training, other._copy()._training)
        return model  # type: ignore[no-any-return]

    def with_params(self: Model, **changes: object) -> Model:
        """A new model, as if fitted on the same rows with another `alpha`, priors or the like.

        >>> from pynb import CategoricalNB
        >>> model = CategoricalNB().fit([["sun"], ["rain"]], ["walk", "read"])
        >>> model.with_params(alpha=0).predict_proba([["sun"]])
        [[0.0, 1.0]]
        """
        self._check_names(changes)
        trained = self._fitted().settings
        for name, value in as_settings(changes).items():
            if name not in RETUNABLE and value != trained[name]:
                raise PynbError(f"{name} decides how rows are counted, so changing it needs a new fit")
        model = self._copy(changes)
        model._training.likelihood.check_columns(model._training.columns)
        return model  # type: ignore[no-any-return]

    def pruned(self: Model, n: int) -> Model:
        """A new model with only the n words or count features that have the most information gain.

        >>> from pynb import TextNB
        >>> TextNB().fit(["win win the", "the cat"], ["spam", "ham"]).pruned(2).feature_names_in_
        ['cat', 'win']
        """
        from .pruning import prune

        model = self._copy()
        prune(model._training, whole_number("n", n), self._estimates().hides)
        return model  # type: ignore[no-any-return]

    # Prediction

    def _scorer(self) -> Scorer:
        """Estimated on first use, so learning stays cheap. One assignment is safe from threads."""
        training = self._fitted()
        scorer = training.scorer = training.scorer or training.estimate()
        return scorer

    def _estimates(self) -> Any:
        """The fitted parameters, which exist even while given priors do not match the classes."""
        training = self._fitted()
        return training.scorer or training.estimate([0.0] * len(training.classes))

    def _answers(self, X: Any, joint: bool = False) -> Iterable[Answers]:
        """For each block of X: its rows, their scores, and the position of each one's best."""
        scorer = (self._training and self._training.scorer) or self._scorer()
        training: Any = self._training
        reader, columns = training.likelihood.reader, training.columns
        rows = type(X) is list and 0 < len(X) <= BLOCK and reader.plain_rows(X, columns)
        if rows:
            return (scorer.scores(rows, 0, joint),)
        source = container(X, columns)
        if source.is_table and training.likelihood.takes_arrays:
            from .arrays import array_answers

            answers = array_answers(scorer, source, joint)
            if answers:
                return answers
        blocks = reader.queries(source, columns)
        return (scorer.scores(block.rows, block.start, joint, block.usual) for block in blocks)

    def _scores(self, X: Rows, joint: bool = False) -> Iterable[Logs]:
        for _, table, _ in self._answers(X, joint):
            yield from table if type(table) is list else table.tolist()

    def predict_joint_log_proba(self, X: Rows) -> list[list[float]]:
        """log(P(class) · P(row | class)) for each row, in the order of `classes_`.

        >>> from pynb import CategoricalNB
        >>> model = CategoricalNB(alpha=0).fit([["sun"], ["sun"], ["rain"]], ["walk", "read", "read"])
        >>> [round(exp(score), 3) for score in model.predict_joint_log_proba([["rain"]])[0]]
        [0.333, 0.0]
        """
        return list(map(list, self._scores(X, joint=True)))

    def predict_proba(self, X: Rows) -> list[list[float]]:
        """P(class | row) for each row, in the order of `classes_`.

        >>> from pynb import CategoricalNB
        >>> model = CategoricalNB(alpha=0).fit([["sun"], ["sun"], ["rain"]], ["walk", "read", "read"])
        >>> model.predict_proba([["sun"], ["rain"]])
        [[0.5, 0.5], [1.0, 0.0]]
        """
        found: list[list[float]] = []
        for _, table, winners in self._answers(X):
            found += posteriors(table, winners)
        return found

    def predict_log_proba(self, X: Rows) -> list[list[float]]:
        """log P(class | row), which still ranks classes whose probability rounds to 0.

        >>> from pynb import GaussianNB
        >>> GaussianNB().fit([[0], [2], [2], [4]], ["a", "a", "b", "b"]).predict_log_proba([[1002]])
        [[-2000.0, 0.0]]
        """
        found = []
        for scores in self._scores(X):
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
        for rows, table, winners in self._answers(X):
            found = [classes[winner] for winner in winners]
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
        rows, table, _ = scorer.scores(block.rows, 0, False, block.usual)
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
        return Tables(self.classes_, list(scorer.log_priors), scorer.parts(), self._kinds(), named)

    # Pickles and copies hold plain data and public names, so that they outlive any change of layout.

    def __getstate__(self) -> dict[str, Any]:
        from .copying import FORMAT_VERSION, training_data

        attributes = {
            name: value for name, value in self.__dict__.items() if name not in ("_training", "_names")
        }
        state = {"version": FORMAT_VERSION, "attributes": attributes, "parameters": self._names}
        if self._training and self._training.classes:
            state.update(training_data(self._fitted()), params=self._fitted().settings)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        from .copying import FORMAT_VERSION, restored

        one_of("the pickle's format version", state.get("version"), [FORMAT_VERSION])
        defaults = self.get_params() if hasattr(self, "_names") else {}
        self._configure(**dict(dict.fromkeys(state["parameters"]), **defaults))
        self.__dict__.update(state["attributes"])
        if "params" in state:
            self._training = restored(self._blank(dict(defaults, **state["params"])), state)

    def __reduce_ex__(self, protocol: Any) -> Any:
        package = __name__.rpartition(".")[0]
        if not type(self).__module__.startswith(package + ".models."):
            return super().__reduce_ex__(max(protocol, 2))
        new_model = __import__(package, fromlist=["new_model"]).new_model
        return new_model, (type(self).__name__,), self.__getstate__()


def posteriors(table: Any, winners: list[int]) -> list[list[float]]:
    """P(class | row), from each row's scores and the position of its best."""
    if type(table) is not list:
        from .arrays import array_posteriors

        return array_posteriors(table)  # type: ignore[no-any-return]
    found = []
    for scores, winner in zip(table, winners):
        best = scores[winner]
        odds = [exp(score - best) for score in scores]  # The best has odds 1, so not all are 0.
        evidence = sum(odds)
        found.append([share / evidence for share in odds])
    return found
