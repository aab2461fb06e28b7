"""An exact Naive Bayes, and a checker that holds any other implementation to it."""

from .checker import check
from .exact.guarded import exact_proba

__all__ = ["check", "exact_proba"]
