"""Every way to train a model, or to make another from its training."""

from __future__ import annotations

from ..cells import copied, one_of, whole_number
from ..errors import NotAvailable, PynbError, shown
from .batch import Batch
from .settings import Estimator, as_settings
from .training import Training

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Labels, Model, Rows, SampleWeights, Settings
    from ..likelihood import Likelihood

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


class Learner(Estimator):
    """Holds a `Training`, which only ever changes by one assignment or one commit."""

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
        self._learn_all(training, X, y, sample_weight)
        if not training.classes:
            raise PynbError("every weight is 0, so there are no rows to learn from")
        training.likelihood.check_columns(training.columns)
        self._training = training
        return self

    def _learn_all(self, training: Training, X: Rows, y: Labels, sample_weight: SampleWeights) -> None:
        """What `fit` does to a blank training."""
        training.absorb(Batch(training).read(X, y, sample_weight))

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
        package = __name__.rsplit(".", 2)[0]
        if not type(self).__module__.startswith(package + ".models."):
            return super().__reduce_ex__(max(protocol, 2))
        new_model = __import__(package, fromlist=["new_model"]).new_model
        return new_model, (type(self).__name__,), self.__getstate__()
