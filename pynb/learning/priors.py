"""P(class) before any cell is read: the share of the rows, equal shares, or the user's own."""

from __future__ import annotations

from ..errors import PynbError, shown
from ..hints import Label, Settings
from ..inputs.values import amount, one_of

SUM_TOLERANCE = 1e-5  # so that 0.33333 three times will do


class Priors:
    """The rule that a model's settings give."""

    def __init__(self, settings: Settings) -> None:
        name = "priors" if "priors" in settings else "class_prior"
        self.given: list[float] | dict[Label, float] | None = settings.get(name)
        self.are_learned = one_of("fit_prior", settings.get("fit_prior", True), (True, False))
        if self.given is not None:
            check_given(name, self.given)

    def probabilities(self, classes: list[Label], weights: dict[Label, float]) -> list[float]:
        if self.given is not None:
            return matched(self.given, classes)
        counts = self._counts(classes, weights)
        total = sum(counts)
        return [count / total for count in counts]

    def by_hand(self, classes: list[Label], weights: dict[Label, float]) -> list[str]:
        """Each prior as a fraction, such as 3/7. Given priors need no calculation."""
        if self.given is not None:
            return []
        counts = self._counts(classes, weights)
        total = sum(counts)
        return [f"{count:.10g}/{total:.10g}" for count in counts]

    def _counts(self, classes: list[Label], weights: dict[Label, float]) -> list[float]:
        if self.are_learned:
            return [weights[label] for label in classes]
        return [1] * len(classes)


def check_given(name: str, given: object) -> None:
    if not isinstance(given, (list, dict)):
        raise PynbError(f"{name} must be a list or a dict of probabilities, not {shown(given)}")
    shares = given.values() if isinstance(given, dict) else given
    total = sum([amount(f"each of {name}", share) for share in shares])
    if abs(total - 1) > SUM_TOLERANCE:
        raise PynbError(f"{name} must sum to 1, but {shown(given)} sums to {total}")


def matched(given: list[float] | dict[Label, float], classes: list[Label]) -> list[float]:
    """The given priors in the order of the classes. They need not match until a prediction."""
    if isinstance(given, dict) and set(given) == set(classes):
        return [float(given[label]) for label in classes]
    if isinstance(given, list) and len(given) == len(classes):
        return [float(share) for share in given]
    raise PynbError(f"the priors {shown(given)} do not match the classes, {shown(classes)}")
