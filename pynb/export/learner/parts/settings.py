"""Checks of a new model's settings, so that pynb can open the file that it saves."""

from __future__ import annotations

from ....hints import Settings
from .values import as_number

LEAST_WHOLE_NUMBERS = {"ddof": 0, "min_count": 1}


def check_settings(params: Settings) -> None:
    for name, value in params.items():
        if name == "alpha":
            as_number(name, value, 0)
        if name in ("fit_prior", "norm") and value not in (True, False):
            raise ValueError("%s must be True or False, not %r" % (name, value))
        if name in LEAST_WHOLE_NUMBERS:
            least = LEAST_WHOLE_NUMBERS[name]
            if type(value) is not int or value < least:
                raise ValueError("%s must be a whole number, %d or more" % (name, least))
