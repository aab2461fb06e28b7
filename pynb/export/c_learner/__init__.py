"""A model that goes on learning, in one C header: `templates/learner.h`, with the model as data."""

from __future__ import annotations

from zlib import crc32

from ... import __version__
from ...classifier import Classifier
from ...errors import PynbError, shown
from ..c_syntax import check_prefix, with_prefix
from ..template import fill, read_template
from .constants import Constants
from .limits import check_fits_floats, is_far_from_zero
from .preface import classes_and_columns
from .shipped import Shipped


def to_c_learner(model: Classifier | None, name: str) -> str:
    """`name` starts every name in the header."""
    if not isinstance(model, Classifier):
        raise PynbError(f"the learner in C starts from a fitted model, not {shown(model)}")
    check_prefix(name)
    shipped = Shipped(model)
    check_fits_floats(shipped)

    slots = Constants(shipped, name).slots()
    slots["signature"] = signature_of(slots)
    slots["class_name"] = shipped.model_name
    slots["version"] = __version__
    slots["classes_and_columns"] = classes_and_columns(shipped, name)
    code = read_template("learner.h", tags_of(shipped))
    return fill(with_prefix(code, name), slots)


def signature_of(slots: dict[str, object]) -> str:
    """Eight hexadecimal digits that depend on all the model's data."""
    checksum = crc32(repr(slots).encode())
    # Blank memory is all zeros or all ones, so set the lowest bit and clear the highest.
    return f"{checksum >> 1 | 1:08X}"


def tags_of(shipped: Shipped) -> set[str]:
    """The tags of the template's lines that this model needs."""
    settings = shipped.settings
    is_smoothed = settings.get("var_smoothing") is not None
    holds = {
        "numbers": shipped.numbers,
        "only_numbers": shipped.has_only_numbers(),
        "some_numbers": shipped.numbers and not shipped.has_only_numbers(),
        "categories": shipped.categories,
        "flags": shipped.flags,
        "counts": shipped.counts,
        "gaps": shipped.gaps(),
        "learned_priors": shipped.log_priors is None,
        "fixed_priors": shipped.log_priors is not None,
        "far_from_zero": any(map(is_far_from_zero, shipped.numbers)),
        "var_smoothing": is_smoothed,
        "borrowing": shipped.numbers and not is_smoothed,
        "ddof": shipped.numbers and settings.get("ddof"),
        "multinomial": shipped.model_name == "MultinomialNB",
        "complement": shipped.model_name == "ComplementNB",
        "norm": settings.get("norm"),
        "no_missing_cells": not shipped.takes_missing_cells,
        "zero_or_one": shipped.threshold is None,
    }
    return {tag for tag, is_needed in holds.items() if is_needed}
