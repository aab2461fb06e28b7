"""Settings, `repr` and pickling, as scikit-learn's users expect them."""

from __future__ import annotations

from ..cells import copied, one_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..hints import Any, Model


class Estimator:
    """Keeps constructor arguments as attributes. They are checked when training starts."""

    def _configure(self, **params: Any) -> None:
        self._names = sorted(params)
        for name, value in params.items():
            setattr(self, name, value)
        self._forget()

    def _forget(self) -> None:
        raise NotImplementedError

    def _snapshot(self) -> dict[str, Any]:
        """The settings in plain data of their own, so that a later change cannot reach the training."""
        params = self.get_params().items()
        return {name: copied(list(value) if type(value) is tuple else value) for name, value in params}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments. `deep` is accepted for scikit-learn, and has no effect.

        >>> from pynb import ComplementNB
        >>> ComplementNB(alpha=0.5).get_params()
        {'alpha': 0.5, 'norm': False}
        """
        return {name: getattr(self, name) for name in self._names}

    def set_params(self: Model, **params: Any) -> Model:
        """Change settings, and discard the training.

        >>> from pynb import ComplementNB
        >>> ComplementNB().set_params(norm=True)
        ComplementNB(norm=True)
        """
        for name in params:
            one_of(f"a parameter of {type(self).__name__}", name, self._names)
        self._configure(**dict(self.get_params(), **params))
        return self

    def __repr__(self) -> str:
        params, defaults = self.get_params(), type(self)().get_params()
        changed = [
            f"{name}={params[name]!r}" for name in self._names if repr(params[name]) != repr(defaults[name])
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __getstate__(self) -> dict[str, Any]:
        return dict(self.__dict__, _cached=None)

    def __sklearn_tags__(self) -> None:
        # Not a ValueError: scikit-learn would swallow it, and report scores of NaN.
        raise RuntimeError("wrap a pynb model for scikit-learn: pynb.interop.as_sklearn(model)")
