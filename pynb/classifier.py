"""What every Naive Bayes model does. A subclass only says which kind each column is.

Training adds rows to each class's statistics. Prediction is Bayes' rule, in logs:

    score(class) = log P(class) + Σ log P(feature | class)
    P(class | row) = exp(score(class)) / Σ exp(score(each class))
"""

from __future__ import annotations

from math import exp, log

from .cells import as_list, copied, each, one_of, to_float, whole_number
from .errors import NotAvailable, PynbError, shown
from .fading import as_factor
from .hints import (
    Any,
    Iterable,
    Key,
    Label,
    Labels,
    Model,
    Row,
    Rows,
    SampleWeights,
    Sequence,
    Settings,
)
from .journal import Journal
from .rows import WHOLE, Block
from .scorer import Scorer, posteriors
from .tables import JOINT, ODDS, WINNERS
from .training import Training, as_label

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .explanation import Explanation

# The parameters that decide how rows are counted. Only estimating reads the others.
COUNTING = ("analyzer", "binarize", "kind", "kinds", "ngram_range", "token_pattern")


class Classifier:
    """The base of all models.

    >>> from pynb import GaussianNB
    >>> model = GaussianNB().fit([[0], [1], [3], [4]], ["a", "a", "b", "b"])
    >>> model.predict([[0.5], [3]])
    ['a', 'b']
    >>> model.predict_proba([[2]])
    [[0.5, 0.5]]
    """

    def _new_training(self, settings: Settings) -> Training:
        raise NotImplementedError

    # Settings, as scikit-learn's users expect them. They are checked when training starts.

    def _configure(self, **params: Any) -> None:
        """The parameters are these, and the attributes that the constructor has set."""
        for name, value in params.items():
            setattr(self, name, value)
        self._names: list[str] = getattr(self, "_names", None) or sorted(self.__dict__)
        self._training: Training | None = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments. `deep` is accepted for scikit-learn, and has no effect.

        >>> from pynb import ComplementNB
        >>> ComplementNB(alpha=0.5).get_params()
        {'alpha': 0.5, 'norm': False}
        """
        return {name: getattr(self, name) for name in self._names}

    def set_params(self: Model, **params: object) -> Model:
        """Change settings, and discard the training. Assigning an attribute takes effect at the next `fit`.

        >>> from pynb import ComplementNB
        >>> ComplementNB().set_params(norm=True)
        ComplementNB(norm=True)
        """
        for name in params:
            one_of(f"a parameter of {type(self).__name__}", name, self._names)
        self._configure(**params)
        return self

    def __repr__(self) -> str:
        params, defaults = self.get_params(), type(self)().get_params()
        changed = [name for name in self._names if repr(params[name]) != repr(defaults[name])]
        return (
            f"{type(self).__name__}({', '.join([f'{name}={params[name]!r}' for name in changed])})"
        )

    def __sklearn_tags__(self) -> None:
        # Not a ValueError: scikit-learn would swallow it, and report scores of NaN.
        raise RuntimeError("wrap a pynb model for scikit-learn: pynb.interop.as_sklearn(model)")

    def _blank(self, params: Settings | None = None) -> Training:
        """The training of a model that has seen no rows."""
        return self._new_training(as_settings(self.get_params() if params is None else params))

    def _fitted(self) -> Training:
        training = self._training
        if not (training and training.classes):
            raise NotAvailable(
                f"this {type(self).__name__} is not fitted yet; call fit(X, y) first"
            )
        return training

    # Training

    def fit(self: Model, X: Rows, y: Labels, sample_weight: SampleWeights = None) -> Model:
        """Learn from these rows alone. A weight is a count: 3 equals three copies, 0 no row.

        Either all rows have names or none has. Values above 1e110 are refused, and so are weights outside
        1e-60 to 1e60. A column whose values differ by less than about 1e-150 is refused at prediction.

        >>> from pynb import CategoricalNB
        >>> CategoricalNB().fit([["sun"], ["rain"]], ["walk", "read"], [3, 1]).class_prior_
        [0.25, 0.75]
        """
        training = self._blank()
        training.learn(X, y, sample_weight)
        if not training.classes:
            raise PynbError("every weight is 0, so there are no rows to learn from")
        training.check()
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
        training = self._training if self._training and self._training.classes else self._blank()
        is_one_row = (
            sample_weight is None and type(X) is list and type(y) is list and len(X) == len(y) == 1
        )
        if not (is_one_row and training.learn_row(X[0], y[0])):  # type: ignore[index]
            training.learn(X, y, sample_weight)
        self._training = training
        return self

    def forget(self: Model, X: Rows, y: Labels, sample_weight: SampleWeights = None) -> Model:
        """Undo `partial_fit` of these rows. The result is right, or the call is refused.

        Rows that the model cannot have learned are refused. So is a call whose result rounding could spoil:
        the squares of [1, 2, 3, 1e9] keep no trace of the spread of the first three. Where rows' weights
        differ by a factor of 1e9, a light row could hide in the same way. A class is left with one value
        in a column only where its fingerprint proves that, as models/gaussian_forgetting.py explains.

        >>> from pynb import TextNB
        >>> model = TextNB().fit(["win cash", "see you", "see cash"], ["spam", "ham", "oops"])
        >>> model.forget(["see cash"], ["oops"]).classes_
        ['ham', 'spam']
        """
        self._fitted().forget(X, y, sample_weight)
        return self

    def fade(self: Model, factor: float) -> Model:
        """Make all rows so far count less, so that the model follows drift. Return the model.

        factor (float): what the weight of each row is multiplied by; above 0, and at most 1.

        Nothing fades away: a class stops at a weight of 1e-60, and words and categories stay known.
        `alpha` and `min_count` do not fade, so they weigh more against what is left. After a fade,
        `forget` needs each row's present weight as its `sample_weight`.

        >>> from pynb import GaussianNB
        >>> model = GaussianNB().fit([[10], [10]], ["a", "a"])
        >>> model.fade(0.5).partial_fit([[20]], ["a"]).theta_
        [[15.0]]
        """
        training = self._fitted()
        factor = as_factor(factor)
        if factor < 1:
            with Journal() as journal:
                training.fade(factor, journal)
        return self

    # New models from the same training

    def _copy(self: Model, changes: Settings) -> Model:
        from .copying import model_with, restore, training_data

        model = model_with(type(self), self._fitted().settings).set_params(**copied(changes))
        model._training = restore(model._blank(), training_data(self._fitted()))
        return model  # type: ignore[no-any-return]

    def merge(self: Model, other: Model) -> Model:
        """A new model, as if fitted on the rows of both.

        >>> from pynb import GaussianNB
        >>> GaussianNB().fit([[1]], ["a"]).merge(GaussianNB().fit([[3]], ["b"])).classes_
        ['a', 'b']
        """
        settings = self._fitted().settings
        if type(other) is not type(self) or other._fitted().settings != settings:
            raise PynbError(
                f"cannot merge {shown(self)} with {shown(other)}: type and settings must match"
            )
        model = self._copy({})
        model._training.merge(other._copy({})._training)
        return model  # type: ignore[no-any-return]

    def with_params(self: Model, **changes: object) -> Model:
        """A new model, as if fitted on the same rows with another `alpha`, priors or the like.

        >>> from pynb import CategoricalNB
        >>> model = CategoricalNB().fit([["sun"], ["rain"]], ["walk", "read"])
        >>> model.with_params(alpha=0).predict_proba([["sun"]])
        [[0.0, 1.0]]
        """
        trained = self._fitted().settings
        for name, value in as_settings(changes).items():
            if name in COUNTING and value != trained.get(name, value):
                raise PynbError(
                    f"{name} decides how rows are counted, so changing it needs a new fit"
                )
        model = self._copy(changes)
        model._training.check()
        return model  # type: ignore[no-any-return]

    def pruned(self: Model, n: int) -> Model:
        """A new model with only the n words or count features that have the most information gain.

        It goes on learning and forgetting, but only those: its vocabulary is fixed. A model that has no
        more than n is copied as it is. One fitted on lists still takes the whole width.

        >>> from pynb import TextNB
        >>> TextNB().fit(["win win the", "the cat"], ["spam", "ham"]).pruned(2).feature_names_in_
        ['cat', 'win']
        """
        from .pruning import prune

        model = self._copy({})
        prune(model._training, whole_number("n", n))
        return model  # type: ignore[no-any-return]

    # Pickles and copies hold plain data and public names, so that they outlive any change of layout.

    def __getstate__(self) -> dict[str, Any]:
        from .copying import FORMAT_VERSION, training_data

        attributes = {
            name: x for name, x in self.__dict__.items() if name not in ("_training", "_names")
        }
        state = {"version": FORMAT_VERSION, "attributes": attributes, "parameters": self._names}
        if self._training and self._training.classes:
            state.update(training_data(self._training), params=self._training.settings)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        from .copying import restore

        defaults = self.get_params() if hasattr(self, "_names") else {}
        self._configure(**dict(dict.fromkeys(state["parameters"]), **defaults))
        self.__dict__.update(state["attributes"])
        if "params" in state:
            self._training = restore(self._blank(dict(defaults, **state["params"])), state)

    def __reduce_ex__(self, protocol: Any) -> Any:
        package = __name__.rsplit(".", 1)[0]
        if not type(self).__module__.startswith(package + ".models."):
            return super().__reduce_ex__(max(protocol, 2))
        new_model = __import__(package, fromlist=["new_model"]).new_model
        return new_model, (type(self).__name__,), self.__getstate__()

    # Prediction

    def _scorer(self) -> Scorer:
        """Estimated on first use, so learning stays cheap. One assignment is safe from threads."""
        training = self._fitted()
        scorer = training.scorer = training.scorer or training.estimate()
        return scorer

    def _blocks(self, X: Any) -> Iterable[Block]:
        training: Any = self._training
        block = type(X) is list and len(X) == 1 and training.reader.lone(X[0], training.header)
        if block:
            return (block,)
        reader = training.reader(training.header, True, training.takes_arrays)
        blocks = (block for piece in reader.pieces(X) for block in reader.matched(piece))
        gap_columns = self._scorer().gap_columns
        return (block.including(gap_columns) for block in blocks)

    def predict_joint_log_proba(self, X: Rows) -> list[list[float]]:
        """log(P(class) · P(row | class)) for each row, in the order of `classes_`.

        >>> from pynb import CategoricalNB
        >>> model = CategoricalNB(alpha=0).fit([["sun"], ["sun"], ["rain"]], ["walk", "read", "read"])
        >>> [round(exp(score), 3) for score in model.predict_joint_log_proba([["rain"]])[0]]
        [0.333, 0.0]
        """
        scorer = self._scorer()
        return [
            list(row)
            for block in self._blocks(X)
            for row in as_list(scorer.scores(block, JOINT)[0])
        ]

    def predict_proba(self, X: Rows) -> list[list[float]]:
        """P(class | row) for each row, in the order of `classes_`.

        The last digits may differ with the size of the batch. Far from all classes, a column whose curves
        agree to 1e-12 of a deviation cancels. Each count in a query adds an error of about 1e-16.

        >>> from pynb import CategoricalNB
        >>> model = CategoricalNB(alpha=0).fit([["sun"], ["sun"], ["rain"]], ["walk", "read", "read"])
        >>> model.predict_proba([["sun"], ["rain"]])
        [[0.5, 0.5], [1.0, 0.0]]
        """
        scorer = (self._training and self._training.scorer) or self._scorer()
        found: list[list[float]] = []
        for block in self._blocks(X):
            table, winners = scorer.scores(block, ODDS)
            found += posteriors(table, winners)
        return found

    def predict_log_proba(self, X: Rows) -> list[list[float]]:
        """log P(class | row), which still ranks classes whose probability rounds to 0.

        >>> from pynb import GaussianNB
        >>> GaussianNB().fit([[0], [2], [2], [4]], ["a", "a", "b", "b"]).predict_log_proba([[1002]])
        [[-2000.0, 0.0]]
        """
        scorer, found = self._scorer(), []
        for block in self._blocks(X):
            for scores in as_list(scorer.scores(block, ODDS)[0]):
                best = max(scores)
                log_evidence = log(sum([exp(score - best) for score in scores]))
                found.append([score - best - log_evidence for score in scores])
        return found

    def predict(self, X: Rows, min_confidence: float | None = None) -> list[Label]:
        """The most probable class of each row. A tie, to within 1e-12 in log score, goes to the first.

        With `min_confidence`, None where that class is less probable, or no feature gave evidence.

        >>> from pynb import CategoricalNB
        >>> model = CategoricalNB().fit([["sun"], ["sun"], ["rain"]], ["walk", "walk", "read"])
        >>> model.predict([["sun"], ["rain"], ["fog"]], min_confidence=0.6)
        ['walk', None, None]
        """
        if min_confidence is not None and not 0 <= to_float(min_confidence) <= 1:
            raise PynbError(
                f"min_confidence must be a probability from 0 to 1, not {shown(min_confidence)}"
            )
        scorer, classes = self._scorer(), self._fitted().classes
        labels: list[Label] = []
        for block in self._blocks(X):
            table, winners = scorer.scores(block, WINNERS if min_confidence is None else ODDS)
            found = [classes[winner] for winner in winners]
            if min_confidence is not None:
                for index, shares in enumerate(posteriors(table, winners)):
                    if max(shares) < min_confidence - 1e-12 or not scorer.has_evidence(
                        block, index
                    ):
                        found[index] = None
            labels += found
        return labels

    def score(self, X: Rows, y: Labels) -> float:
        """The share of rows whose label is predicted correctly.

        >>> from pynb import GaussianNB
        >>> GaussianNB().fit([[0], [4]], ["a", "b"]).score([[1], [3]], ["a", "a"])
        0.5
        """
        predicted, labels, known = self.predict(X), list(each("y", y)), self._fitted().weights
        if len(labels) != len(predicted):
            raise PynbError(f"X has {len(predicted)} rows, but y has {len(labels)} labels")
        return sum(
            [guess == as_label(label, known) for guess, label in zip(predicted, labels)]
        ) / len(labels)

    # What the model has learned

    def explain(self, row: Row) -> Explanation:
        """One row's score before it is summed: the prior, and each feature's evidence.

        >>> from pynb import TextNB
        >>> why = TextNB().fit(["win cash", "see you"], ["spam", "ham"]).explain("win big")
        >>> why.label, list(why.terms), why.skipped
        ('spam', ['win'], ['big'])
        """
        from .explanation import explained

        scorer, training = self._scorer(), self._fitted()
        row = row.reshape(1, -1) if hasattr(row, "tocsr") and len(row.shape) == 1 else row
        [block] = self._blocks(row if tuple(getattr(row, "shape", ()))[:-1] == (1,) else [row])
        cells, keys = dict(zip(block.keys, block.row(0))), training.keys()
        whole = Block((0,), keys, [cells[None] if keys is WHOLE else list(map(cells.get, keys))])
        return explained(training, scorer, whole)

    def top_features(self, label: Label, n: int = 10) -> list[tuple[Key, float]]:
        """The words, counts or categories most typical of a class: log(P in it / P in the rest).

        >>> from pynb import TextNB
        >>> model = TextNB().fit(["win win cash", "see you soon"], ["spam", "ham"])
        >>> [word for word, strength in model.top_features("spam", n=2)]
        ['win', 'cash']
        """
        one_of("label", label, self.classes_)
        strengths = [entry for column in self._columns() for entry in column.strengths(label)]
        ranking = sorted(
            [(-strength, position) for position, (_, strength) in enumerate(strengths)]
        )
        return [strengths[position] for _, position in ranking[: whole_number("n", n, least=0)]]

    @property
    def classes_(self) -> list[Label]:
        return list(self._fitted().classes)

    @property
    def class_count_(self) -> list[float]:
        return [float(self._fitted().weights[label]) for label in self.classes_]

    @property
    def class_prior_(self) -> list[float]:
        return self._fitted().priors()

    @property
    def n_features_in_(self) -> int:
        return len(self._features())

    @property
    def feature_names_in_(self) -> list[Key]:
        if self._fitted().header.width:
            raise NotAvailable("the model was fitted on lists, so its columns have no names")
        return list(self._features())

    @property
    def metadata_(self) -> dict[str, Any]:
        """Any JSON data of your own. It is saved with the model, and stays until the next `fit`."""
        return self._fitted().metadata

    def _columns(self) -> list[Any]:
        """The columns in order. Their estimates exist even while given priors do not match the classes."""
        training = self._fitted()
        training.check()
        return list(map(training.columns.__getitem__, training.keys()))

    def _features(self) -> Sequence[Key]:
        """The columns of a table or of counts, or the words of messages."""
        training = self._fitted()
        if training.reader.has_header:
            return training.header.in_order()
        return sorted(self._columns()[0].in_use()[0])

    def _kinds(self) -> dict[Key, str]:
        """The kind of every cell of a row, in order. A message has no cells."""
        training = self._fitted()
        columns, is_whole = training.columns, training.reader.is_whole
        return {key: columns[None if is_whole else key].kind for key in training.header.in_order()}


def as_settings(params: Settings) -> Settings:
    """Parameters in plain data of their own, so that a later change cannot reach the training."""
    return {
        name: copied(list(value) if type(value) is tuple else value)
        for name, value in params.items()
    }
