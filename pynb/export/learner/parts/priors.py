"""Priors that are given, or equal, instead of learned."""

from __future__ import annotations

from math import log

from ....hints import Label, Settings
from .mappings import from_json, to_json
from .model import PARTS
from .values import INFINITY, as_list, as_number

LEEWAY = 1e-5  # in the sum of the priors, as three times 0.333333 falls short of 1


class Priors:
    def __init__(self, params: Settings) -> None:
        name = "priors" if "priors" in params else "class_prior"
        self.given: dict[Label, float] | list[float] | None = from_json(params[name])
        if self.given is None:
            return
        if isinstance(self.given, dict):
            shares = list(self.given.values())
        else:
            shares = self.given = as_list(self.given)
        if abs(sum([as_number(name, share, 0, 1) for share in shares]) - 1) > LEEWAY:
            raise ValueError("%s must sum to 1" % name)
        params[name] = to_json(self.given)

    def check(self, classes: list[Label]) -> None:
        """A class without a prior would leave the model no answer to any row."""
        is_unnamed = isinstance(self.given, dict) and any(c not in self.given for c in classes)
        if is_unnamed or (self.given and len(classes) > len(self.given)):
            raise ValueError("a new class is not among the given priors")

    def logs(self, classes: list[Label]) -> list[float]:
        shares = self.given or [1.0] * len(classes)
        if len(shares) != len(classes):
            raise ValueError("the given priors do not match the classes")
        if isinstance(shares, dict):
            shares = [shares[label] for label in classes]
        return [log(share) if share else -INFINITY for share in shares]


PARTS["priors"] = Priors
