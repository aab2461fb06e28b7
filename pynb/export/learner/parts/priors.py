"""Priors that are given, or equal, instead of learned."""

from math import log

from .mappings import from_json, to_json
from .model import PARTS
from .values import INFINITY, as_list, as_number


class Priors:
    def __init__(self, params):
        name = "priors" if "priors" in params else "class_prior"
        self.given = from_json(params[name])
        if self.given is not None:
            if not isinstance(self.given, dict):
                self.given = as_list(self.given)
            shares = self.given.values() if isinstance(self.given, dict) else self.given
            total = sum([as_number(name, share, 0, 1) for share in shares])
            if abs(total - 1) > 1e-5:
                raise ValueError("%s must sum to 1" % name)
            params[name] = to_json(self.given)

    def check(self, classes):
        """A class without a prior would leave the model no answer to any row."""
        is_unnamed = isinstance(self.given, dict) and any(c not in self.given for c in classes)
        if is_unnamed or (self.given and len(classes) > len(self.given)):
            raise ValueError("a new class is not among the given priors")

    def logs(self, classes):
        shares = self.given or [1] * len(classes)
        if len(shares) != len(classes):
            raise ValueError("the given priors do not match the classes")
        if isinstance(shares, dict):
            shares = [shares[label] for label in classes]
        return [log(share) if share else -INFINITY for share in shares]


PARTS["priors"] = Priors
