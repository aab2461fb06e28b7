"""Naive Bayes in pure Python, over plain lists, with no dependency.

>>> from pynb import GaussianNB
>>> GaussianNB().fit([[1.0], [2.0], [8.0], [9.0]], ["low", "low", "high", "high"]).predict([[7.5]])
['high']
"""

from .errors import PynbError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .classifier import Classifier
    from .models.bernoulli import BernoulliNB
    from .models.calibrated import CalibratedNB
    from .models.categorical import CategoricalNB
    from .models.counts import ComplementNB, MultinomialNB
    from .models.gaussian import GaussianNB
    from .models.mixed import MixedNB, register_kind
    from .models.text import TextNB
    from .store import dumps, load, loads, save
else:
    _HOMES = dict.fromkeys(["dumps", "load", "loads", "save"], "store")
    _HOMES.update(
        ComplementNB="models.counts", MultinomialNB="models.counts", register_kind="models.mixed"
    )

    def __getattr__(name: str) -> object:
        """Import a file when one of its names is first used, so that start-up pays for no other."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = _HOMES.get(name, "models." + name.removesuffix("NB").lower())
        value = globals()[name] = getattr(
            __import__(home, globals(), fromlist=[name], level=1), name
        )
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


def new_model(name: str) -> "Classifier":
    """An unfitted model of the class with this name. Pickles call it, and so name no other module.

    >>> new_model("TextNB")
    TextNB()
    """
    if not (name in __all__ and name.endswith("NB")):
        raise PynbError(f"pynb has no model called {name!r}")
    return getattr(__import__(__name__, fromlist=[name]), name)()  # type: ignore[no-any-return]


__version__ = "0.3.0"
__all__ = ["BernoulliNB", "CalibratedNB", "CategoricalNB", "ComplementNB", "GaussianNB", "MixedNB"]
__all__ += ["MultinomialNB", "TextNB"]
__all__ += ["PynbError", "dumps", "load", "loads", "new_model", "register_kind", "save"]
