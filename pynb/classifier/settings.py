"""Settings and `repr`, as scikit-learn's users expect them."""

from __future__ import annotations

from ..cells import copied, one_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Model, Settings
    from .training import Training


class Estimator:
    """Keeps constructor arguments as attributes. They are checked when training starts."""

    def _configure(self, **params: Any) -> None:
        self._names = sorted(params)
        for name, value in params.items():
            setattr(self, name, value)
        self._training: Training | None = None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments. `deep` is accepted for scikit-learn, and has no effect.

        >>> from pynb import ComplementNB
        >>> ComplementNB(alpha=0.5).get_params()
        {'alpha': 0.5, 'norm': False}
        """
        return {name: getattr(self, name) for name in self._names}

    def set_params(self: Model, **params: object) -> Model:
        """Change settings, and discard the training.

        >>> from pynb import ComplementNB
        >>> ComplementNB().set_params(norm=True)
        ComplementNB(norm=True)
        """
        self._check_names(params)
        self._configure(**dict(self.get_params(), **params))
        return self

    def _check_names(self, params: Settings) -> None:
        for name in params:
            one_of(f"a parameter of {type(self).__name__}", name, self._names)

    def __repr__(self) -> str:
        params, defaults = self.get_params(), type(self)().get_params()
        changed = [
            f"{name}={params[name]!r}" for name in self._names if repr(params[name]) != repr(defaults[name])
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> None:
        # Not a ValueError: scikit-learn would swallow it, and report scores of NaN.
        raise RuntimeError("wrap a pynb model for scikit-learn: pynb.interop.as_sklearn(model)")


def as_settings(params: Settings) -> Settings:
    """Parameters in plain data of their own, so that a later change cannot reach the training."""
    return {name: copied(list(value) if type(value) is tuple else value) for name, value in params.items()}
