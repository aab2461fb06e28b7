"""The methods that every model has. A subclass only says what a row is, and each column's kind.

A model holds its parameters and one *state* (learning/state.py), which is all that it has learned.
The methods here check their arguments, and hand the work to that state or to its scorer.

Training adds rows to each class's statistics. Prediction is Bayes' rule, in logs:

    score(class) = log P(class) + Σ log P(feature | class)
    P(class | row) = exp(score(class)) / Σ exp(score(each class))
"""

from __future__ import annotations

from .errors import Declined, NotAvailable, PynbError, shown
from .hints import (
    Callable,
    Iterable,
    Json,
    Key,
    Label,
    Labels,
    Optional,
    Row,
    Rows,
    SampleWeights,
    Settings,
    Union,
)
from .inputs.blocks import Block
from .inputs.lists import copied
from .inputs.values import one_of, to_float, whole_number
from .learning.state import ModelState
from .learning.undo import NoUndo, UndoLog, all_or_nothing
from .scoring.scorer import Scorer
from .scoring.scores import JOINT, ODDS, WINNERS
from .tables import TIE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import SupportsIndex, TypeVar

    from .column import AnyColumn
    from .scoring.explanation import Explanation

    Model = TypeVar("Model", bound="Classifier")
else:  # As in hints.py, these can be evaluated, but load nothing.
    AnyColumn = Explanation = Model = SupportsIndex = object

# The parameters that decide how rows are counted. The others matter only when estimating.
COUNTING_PARAMETERS = ("analyzer", "binarize", "kind", "kinds", "ngram_range", "token_pattern")


class Classifier:
    """The base of all models.

    >>> from pynb import GaussianNB
    >>> model = GaussianNB().fit([[0], [1], [3], [4]], ["a", "a", "b", "b"])
    >>> model.predict([[0.5], [3]])
    ['a', 'b']
    >>> model.predict_proba([[2]])
    [[0.5, 0.5]]
    """

    _defaults: Settings = {}  # of each parameter
    _state: ModelState | None = None  # all that has been learned

    def __init_subclass__(cls) -> None:
        """A model's parameters are its constructor's keyword-only arguments, and its parent's."""
        own = getattr(cls.__init__, "__kwdefaults__", None) or {}
        cls._defaults = dict(sorted({**cls._defaults, **own}.items()))

    def _new_state(self, settings: Settings) -> ModelState:
        """Check the settings, and return the state of a model that has seen no rows."""
        raise NotImplementedError

    def _blank(self) -> ModelState:
        """An empty state, for the parameters as they are now."""
        return self._new_state(as_settings(self.get_params()))

    def _fitted(self) -> ModelState:
        """The state, provided that it has learned something."""
        state = self._state
        if state is None or not state.classes:
            name = type(self).__name__
            raise NotAvailable(f"this {name} is not fitted yet; call fit(X, y) first")
        return state

    # Settings, as scikit-learn's users expect them. They are checked when training starts.

    def get_params(self, deep: bool = True) -> Settings:
        """Return the constructor's arguments, as a dict.

        deep (bool, default True): accepted for scikit-learn's sake. It has no effect.

        >>> from pynb import ComplementNB
        >>> ComplementNB(alpha=0.5).get_params()
        {'alpha': 0.5, 'norm': False}
        """
        return {name: getattr(self, name, default) for name, default in self._defaults.items()}

    def set_params(self: Model, **params: object) -> Model:
        """Change settings, discard the training, and return the model.

        params (keywords): new values for any of the constructor's arguments.

        To keep the training, use `with_params`. Assigning to an attribute takes effect at the next
        `fit`.

        >>> from pynb import ComplementNB
        >>> ComplementNB().set_params(norm=True)
        ComplementNB(norm=True)
        """
        for name in params:
            one_of(f"a parameter of {type(self).__name__}", name, list(self._defaults))
        self._state = None
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        changed = [
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(self._defaults[name])
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> None:
        # Not a ValueError: scikit-learn would swallow it, and report scores of NaN.
        raise RuntimeError("wrap a pynb model for scikit-learn: pynb.interop.as_sklearn(model)")

    # Training

    def fit(self: Model, X: Rows, y: Labels, sample_weight: SampleWeights = None) -> Model:
        """Learn from these rows alone, and return the model.

        X (rows): lists, dicts, records or messages, in any iterable; or an array or a data frame.
            Either all rows name their cells or none does. Numbers above 1e110 are refused.
        y (labels): the class of each row; any hashable values that sort together.
        sample_weight (numbers, default None): how often each row counts. A weight of 3 equals three
            copies, and 0 no row. Others must be from 1e-60 to 1e60. By default each row counts
            once.

        A column whose values differ by less than about 1e-150 is refused at prediction.

        >>> from pynb import CategoricalNB
        >>> CategoricalNB().fit([["sun"], ["rain"]], ["walk", "read"], [3, 1]).class_prior_
        [0.25, 0.75]
        """
        state = self._blank()
        state.learn(X, y, sample_weight, NoUndo())
        if not state.classes and sample_weight is None:
            raise PynbError("X has no rows")
        if not state.classes:
            raise PynbError(
                "X has no rows, or every weight is 0, so there is nothing to learn from"
            )
        state.prepare()
        self._state = state
        return self

    def partial_fit(
        self: Model, X: Rows, y: Labels, classes: object = None, sample_weight: SampleWeights = None
    ) -> Model:
        """Learn from more rows, and return the model.

        X (rows), y (labels), sample_weight (numbers, default None): as for `fit`, but they may
            be empty.
        classes (labels, default None): accepted for scikit-learn's sake. It has no effect, as new
            classes may arrive at any time.

        >>> from pynb import GaussianNB
        >>> GaussianNB().partial_fit([[1]], ["a"]).partial_fit([[3]], ["a"]).theta_
        [[2.0]]
        """
        state = self._state
        if state is None or not state.classes:
            blank = self._blank()
            blank.learn(X, y, sample_weight, NoUndo())
            self._state = blank
            return self
        if sample_weight is None and type(X) is list and type(y) is list and len(X) == len(y) == 1:
            try:
                all_or_nothing(lambda undo: state.learn_single_row(X[0], y[0], undo))
                return self
            except (Declined, PynbError):  # If the row is bad, the plain way names its fault.
                pass
        all_or_nothing(lambda undo: state.learn(X, y, sample_weight, undo))
        return self

    def forget(self: Model, X: Rows, y: Labels, sample_weight: SampleWeights = None) -> Model:
        """Take rows out again, and return the model. The result is right, or the call is refused.

        X (rows), y (labels), sample_weight (numbers, default None): as they were learned.

        Rows that the model cannot have learned are refused. So is a call whose result rounding
        could spoil: the squared deviations of [1, 2, 3, 1e9] keep no trace of the spread of the
        first three. Where weights differ by a factor of 1e9, a light row could hide in that way.

        >>> from pynb import TextNB
        >>> model = TextNB().fit(["win cash", "see you", "see cash"], ["spam", "ham", "oops"])
        >>> model.forget(["see cash"], ["oops"]).classes_
        ['ham', 'spam']
        """
        from .learning.spellings import drop_unused_spellings

        state = self._fitted()

        def change(undo: UndoLog) -> None:
            state.forget(X, y, sample_weight, undo)
            drop_unused_spellings(state, undo)

        all_or_nothing(change)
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
        state = self._fitted()
        number = to_float(factor)
        if not 0 < number <= 1:
            raise PynbError(f"factor must be a number above 0, and at most 1, not {shown(factor)}")
        if number < 1:
            all_or_nothing(lambda undo: state.fade(number, undo))
        return self

    # New models from the same training

    def merge(self: Model, other: Classifier) -> Model:
        """Return a new model, as if fitted on the rows of both.

        other (model): a fitted model of the same type, with the same settings.

        >>> from pynb import GaussianNB
        >>> GaussianNB().fit([[1]], ["a"]).merge(GaussianNB().fit([[3]], ["b"])).classes_
        ['a', 'b']
        """
        settings = self._fitted().settings
        if type(other) is not type(self) or other._fitted().settings != settings:
            models = f"{shown(self)} with {shown(other)}"
            advice = "with_params can change settings"
            raise PynbError(f"cannot merge {models}: type and settings must match; {advice}")
        model = self._copy()
        model._fitted().merge(other._copy()._fitted(), NoUndo())
        return model

    def with_params(self: Model, **changes: object) -> Model:
        """Return a new model, as if fitted on the same rows with other settings.

        changes (keywords): new values for `alpha`, the priors, `var_smoothing`, `ddof`, `norm`,
            `min_categories` or `min_count`. The other parameters need a new `fit`.

        >>> from pynb import CategoricalNB
        >>> model = CategoricalNB().fit([["sun"], ["rain"]], ["walk", "read"])
        >>> model.with_params(alpha=0).predict_proba([["sun"]])
        [[0.0, 1.0]]
        """
        trained = self._fitted().settings
        for name, value in as_settings(changes).items():
            if name in COUNTING_PARAMETERS and value != trained.get(name, value):
                raise PynbError(
                    f"{name} decides how rows are counted, so changing it needs a new fit"
                )
        model = self._copy(**changes)
        model._fitted().prepare()
        return model

    def pruned(self: Model, n: int) -> Model:
        """Return a smaller model, with only the features that have the most information gain.

        n (int): how many words or count features to keep in all, and how many categories to keep
            in each column. A model that has no more than that is copied as it is.

        What was pruned has a fixed vocabulary from then on: the model goes on learning and
        forgetting, but passes over all other words and categories. One that was fitted on lists
        still takes the whole width.

        >>> from pynb import TextNB
        >>> TextNB().fit(["win win the", "the cat"], ["spam", "ham"]).pruned(2).feature_names_in_
        ['cat', 'win']
        """
        from .learning.pruning import prune

        model = self._copy()
        prune(model._fitted(), whole_number("n", n))
        return model

    def _copy(self: Model, **changes: object) -> Model:
        """A model that shares no training with this one. It has the settings of that training."""
        from .store.plain import restore, state_data

        state = self._fitted()
        model = object.__new__(type(self))
        vars(model).update(vars(self))  # A subclass may have attributes of its own.
        model.set_params(**{**self._as_params(state.settings), **copied(changes)})
        model._state = restore(model._blank(), state_data(state))
        return model

    @classmethod
    def _as_params(cls, settings: Settings) -> Settings:
        """The inverse of `as_settings`: a parameter is a tuple again if its default is one."""
        params: Settings = copied(settings)
        for name, value in params.items():
            if type(value) is list and type(cls._defaults.get(name)) is tuple:
                params[name] = tuple(value)
        return params

    # Pickles hold plain data and public names, so that they outlive any change in this package.

    def __getstate__(self) -> dict[str, Json]:
        from .store.plain import FORMAT_VERSION, state_data

        attributes = {name: value for name, value in vars(self).items() if name != "_state"}
        data = {"version": FORMAT_VERSION, "attributes": attributes}
        if self._state and self._state.classes:
            data.update(state_data(self._state), params=self._state.settings)
        return data

    def __setstate__(self, data: dict[str, Json]) -> None:
        vars(self).update(data["attributes"])
        if "params" in data:
            self._restore({**self._defaults, **data["params"]}, data)

    @classmethod
    def _restored(cls: type[Model], settings: Settings, data: dict[str, Json]) -> Model:
        """The model that a file describes."""
        model = cls().set_params(**cls._as_params(settings))
        model._restore(model.get_params(), data)
        return model

    def _restore(self, params: Settings, data: dict[str, Json]) -> None:
        """Take the training from a file's or a pickle's data, of any format."""
        from .store.plain import FORMAT_VERSION, format_version, restore

        state = self._new_state(as_settings(params))
        if format_version(data) < FORMAT_VERSION:
            data = self._upgraded(data, state)
        self._state = restore(state, data)

    def _upgraded(self, data: dict[str, Json], state: ModelState) -> dict[str, Json]:
        """Data of an older format in today's. `state` is the blank one that it is meant for."""
        from .store.older import upgraded

        return upgraded(data, state)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Union[str, tuple[object, ...]]:
        """A pickle calls `pynb.new_model(name)`, so that it does not name the model's file."""
        package = __name__.rpartition(".")[0]
        if not type(self).__module__.startswith(f"{package}.models."):  # a user's subclass
            return super().__reduce_ex__(max(int(protocol), 2))
        new_model: Callable[[str], Classifier] = __import__(package, fromlist=["*"]).new_model
        return new_model, (type(self).__name__,), self.__getstate__()

    # Prediction

    def _queries(self, X: Rows) -> tuple[Scorer, Iterable[Block]]:
        """The scorer, and X checked and cut into blocks for it."""
        state = self._fitted()
        scorer = state.scorer()
        blocks = state.schema.queries(X)
        if scorer.gap_columns:
            blocks = (block.including(scorer.gap_columns) for block in blocks)
        return scorer, blocks

    def predict(self, X: Rows, min_confidence: Optional[float] = None) -> list[Label]:
        """Return the most probable label for each row. A tie goes to the first in `classes_`.

        X (rows): in any form that `fit` takes. It may be empty.
        min_confidence (float, default None): if given, the answer is None for a row whose best
            probability is below this, or in which no feature gave evidence.

        >>> from pynb import TextNB
        >>> model = TextNB().fit(["win cash", "see you"], ["spam", "ham"])
        >>> model.predict(["win win", "see cash", "bonjour"], min_confidence=0.7)
        ['spam', None, None]
        """
        if min_confidence is not None:
            return self._predict_if_sure(X, min_confidence)
        scorer, blocks = self._queries(X)
        classes = self._fitted().classes
        labels: list[Label] = []
        for block in blocks:
            labels += [classes[winner] for winner in scorer.scores(block, WINNERS).winners]
        return labels

    def _predict_if_sure(self, X: Rows, min_confidence: float) -> list[Label]:
        least = to_float(min_confidence)
        if not 0 <= least <= 1:
            given = shown(min_confidence)
            raise PynbError(f"min_confidence must be a probability from 0 to 1, not {given}")
        scorer, blocks = self._queries(X)
        classes = self._fitted().classes
        labels = []
        for block in blocks:
            scores = scorer.scores(block, ODDS)
            for index, shares in enumerate(scores.posteriors()):
                winner = scores.winners[index]
                is_sure = shares[winner] >= least - TIE and scorer.has_evidence(block, index)
                labels.append(classes[winner] if is_sure else None)
        return labels

    def predict_proba(self, X: Rows) -> list[list[float]]:
        """Return P(class | row) for each row, in the order of `classes_`.

        X (rows): in any form that `fit` takes. It may be empty.

        The last digits may differ with the size of the batch. In a row of counts, each count adds
        an error of about 1e-16.

        >>> from pynb import CategoricalNB
        >>> weather = [["sun"], ["sun"], ["rain"]]
        >>> model = CategoricalNB(alpha=0).fit(weather, ["walk", "read", "read"])
        >>> model.predict_proba([["sun"], ["rain"]])
        [[0.5, 0.5], [1.0, 0.0]]
        """
        scorer, blocks = self._queries(X)
        table: list[list[float]] = []
        for block in blocks:
            table += scorer.scores(block, ODDS).posteriors()
        return table

    def predict_log_proba(self, X: Rows) -> list[list[float]]:
        """Return log P(class | row), which still ranks classes whose probability rounds to 0.

        X (rows): in any form that `fit` takes. It may be empty.

        >>> from pynb import GaussianNB
        >>> GaussianNB().fit([[0], [2], [2], [4]], ["a", "a", "b", "b"]).predict_log_proba([[1002]])
        [[-2000.0, 0.0]]
        """
        scorer, blocks = self._queries(X)
        return [row for block in blocks for row in scorer.scores(block, ODDS).log_posteriors()]

    def predict_joint_log_proba(self, X: Rows) -> list[list[float]]:
        """Return log(P(class) · P(row | class)) for each row, in the order of `classes_`.

        X (rows): in any form that `fit` takes. It may be empty.

        >>> from math import exp
        >>> from pynb import CategoricalNB
        >>> weather = [["sun"], ["sun"], ["rain"]]
        >>> model = CategoricalNB(alpha=0).fit(weather, ["walk", "read", "read"])
        >>> [round(exp(score), 3) for score in model.predict_joint_log_proba([["rain"]])[0]]
        [0.333, 0.0]
        """
        scorer, blocks = self._queries(X)
        return [row for block in blocks for row in scorer.scores(block, JOINT).as_lists()]

    def score(self, X: Rows, y: Labels, sample_weight: SampleWeights = None) -> float:
        """Return the accuracy: the share of the rows whose label is predicted correctly.

        X (rows), y (labels): the rows, and their true labels.
        sample_weight (numbers, default None): how often each row counts. By default, once.

        >>> from pynb import GaussianNB
        >>> GaussianNB().fit([[0], [4]], ["a", "b"]).score([[1], [3]], ["a", "a"])
        0.5
        """
        from .inputs.truth import row_weights, true_labels

        predicted = self.predict(X)
        labels = true_labels(y, len(predicted), self.classes_)
        weights = row_weights(sample_weight, len(predicted))
        right = [weight for weight, a, b in zip(weights, predicted, labels) if a == b]
        return sum(right) / sum(weights)

    # What the model has learned

    def explain(self, row: Row) -> Explanation:
        """Return one row's score before it is summed: the prior, and each feature's evidence.

        row (list, dict, record or message): one row, such as an entry of `fit`'s X.

        >>> from pynb import TextNB
        >>> why = TextNB().fit(["win cash", "see you"], ["spam", "ham"]).explain("win big")
        >>> why.label, list(why.terms), why.skipped
        ('spam', ['win'], ['big'])
        """
        from .inputs.records import as_one_row
        from .scoring.explanation import Explanation, Line, feature_lines

        state = self._fitted()
        scorer, [block] = self._queries(as_one_row(row))
        block = block.in_order_of(state.schema.column_keys())
        [scores] = scorer.scores(block, ODDS).as_lists()
        weights = state.column_weights()
        lines = feature_lines(scorer.placed(block.keys), block.cells(0), weights)
        is_plain_prior = state.uses_prior and not weights
        formulas = state.priors.by_hand(state.classes, state.weights) if is_plain_prior else []
        prior = Line("prior", scorer.start, formulas)
        return Explanation(state.classes, scores, prior, lines, is_weighted=bool(weights))

    def top_features(self, label: Label, n: int = 10) -> list[tuple[Key, float]]:
        """Return the words, counts or categories most typical of a class, each with its strength.

        label (label): one of `classes_`.
        n (int, default 10): how many to return, at most.

        A feature's strength is log(its probability in this class / that in all the others).

        >>> from pynb import TextNB
        >>> model = TextNB().fit(["win win cash", "see you soon"], ["spam", "ham"])
        >>> [word for word, strength in model.top_features("spam", n=2)]
        ['win', 'cash']
        """
        one_of("label", label, self.classes_)
        strengths = [pair for column in self._columns() for pair in column.strengths(label)]
        strengths.sort(key=lambda pair: pair[1], reverse=True)
        return strengths[: whole_number("n", n, least=0)]

    @property
    def classes_(self) -> list[Label]:
        """The labels, sorted."""
        return list(self._fitted().classes)

    @property
    def class_count_(self) -> list[float]:
        """The weight of the rows of each class."""
        state = self._fitted()
        return [float(state.weights[label]) for label in state.classes]

    @property
    def class_prior_(self) -> list[float]:
        """P(class) for each class."""
        return self._fitted().class_priors()

    @property
    def class_log_prior_(self) -> list[float]:
        """log P(class) for each class."""
        return self._fitted().log_priors()

    @property
    def n_features_in_(self) -> int:
        """The number of columns, or of words."""
        return len(self._fitted().features())

    @property
    def feature_names_in_(self) -> list[Key]:
        """The names of the columns, or the words. A model that was fitted on lists has none."""
        if self._fitted().schema.names.width:
            raise NotAvailable("the model was fitted on lists, so its columns have no names")
        return list(self._fitted().features())

    @property
    def metadata_(self) -> dict[str, Json]:
        """A dict for JSON data of your own. It is saved with the model, until the next `fit`."""
        return self._fitted().metadata

    def _columns(self) -> list[AnyColumn]:
        """The columns in order, ready to estimate. Unlike the scorer, they need no priors."""
        state = self._fitted()
        state.prepare()
        return state.ordered_columns()

    def _cell_columns(self) -> list[AnyColumn]:
        """The column of each cell of a table's row. A model of messages has none."""
        return self._columns() if self._fitted().cell_kinds() else []


def as_settings(params: Settings) -> Settings:
    """Parameters as plain data of their own, so that a later change cannot reach the training."""
    return {
        name: copied(list(value) if type(value) is tuple else value)
        for name, value in params.items()
    }
