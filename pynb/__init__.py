"""Naive Bayes in pure Python, over plain lists, with no dependency.

>>> from pynb import GaussianNB
>>> model = GaussianNB().fit([[1.0], [2.0], [8.0], [9.0]], ["low", "low", "high", "high"])
>>> model.predict([[7.5]])
['high']
"""

from .errors import PynbError
from .models import MODEL_FILES, model_class

TYPE_CHECKING: bool = False  # Without the annotation, editors built on Jedi skip the imports below.
if TYPE_CHECKING:
    from .classifier import Classifier
    from .models.calibrated import CalibratedNB
    from .models.counted.bernoulli import BernoulliNB
    from .models.counted.categorical import CategoricalNB
    from .models.counted.complement import ComplementNB
    from .models.counted.multinomial import MultinomialNB
    from .models.counted.text import TextNB
    from .models.gaussian import GaussianNB
    from .models.mixed import MixedNB, register_kind
    from .store.saving import dumps, load, loads, save
else:
    Classifier = object  # As in hints.py, it can be evaluated, but loads nothing.

    def __getattr__(name: str) -> object:
        """Import a file when one of its names is first used, so that start-up pays for no other."""
        if name in MODEL_FILES:
            value = model_class(name)
        elif name in ("dumps", "load", "loads", "save"):
            from .store import saving

            value = getattr(saving, name)
        elif name == "register_kind":
            from .models.mixed import register_kind as value
        else:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = value
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__} - {"Classifier"})


def new_model(name: str) -> "Classifier":
    """Return an unfitted model. Pickles call this, and so name nothing else in the package.

    name (str): the name of the model's class.

    >>> new_model("TextNB")
    TextNB()
    """
    if name not in MODEL_FILES:
        raise PynbError(f"pynb has no model called {name!r}")
    return model_class(name)()


__version__ = "0.4.0"
__all__ = [
    "BernoulliNB",
    "CalibratedNB",
    "CategoricalNB",
    "ComplementNB",
    "GaussianNB",
    "MixedNB",
    "MultinomialNB",
    "PynbError",
    "TextNB",
    "dumps",
    "load",
    "loads",
    "new_model",
    "register_kind",
    "save",
]
