"""Both ways between pynb and scikit-learn, which is imported only when one of them is called.

conversion.py   `from_sklearn`: which models convert, and the check of the result
readers.py      the statistics of each of scikit-learn's models, as a model file has them
vectorizer.py   the same for a `CountVectorizer` before a model of counts
wrapper.py      `as_sklearn`: an estimator that hands its work to a pynb model
"""

from .conversion import from_sklearn
from .wrapper import as_sklearn

__all__ = ["as_sklearn", "from_sklearn"]

# An estimator's pickle names this function. Its public name lasts, wherever the code may move.
as_sklearn.__module__ = __name__
