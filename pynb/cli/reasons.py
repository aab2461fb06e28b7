"""Why a row got its prediction, in one line, for `pynb predict --explain`."""

from __future__ import annotations

from ..errors import shown
from ..fitted import Fitted
from ..hints import Key, Label, Row
from .models import Features
from .output import shorten

MOST_REASONS = 3


def reasons(fitted: Fitted, features: Features, row: Row, prediction: Label) -> str:
    """The strongest evidence between the prediction and its closest rival, as log odds.

    An example is "over Chinstrap: island=Torgersen (+4.6), bill_length_mm=39.1 (+2.9)".
    """
    odds = fitted.log_odds(row)
    rival = odds.runner_up
    sign = 1
    if prediction == rival and len(fitted.classes) == 2:  # --threshold chose the less likely one.
        [rival] = [label for label in fitted.classes if label != prediction]
        sign = -1
    cells = cells_by_key(features, row)
    strongest = [
        f"{_describe(feature, features, cells)} ({sign * evidence:+.1f})"
        for feature, evidence in list(odds.by_feature.items())[:MOST_REASONS]
    ]
    if not strongest:
        return f"over {rival}: only the prior ({sign * odds.prior:+.1f})"
    return f"over {rival}: {', '.join(strongest)}"


def cells_by_key(features: Features, row: Row) -> dict[Key, object]:
    """A row's cells under the model's keys, whether the row is a dict, a tuple or one message."""
    if isinstance(row, dict):
        return row
    return dict(zip(features, [row] if isinstance(row, str) else row))


def describe_cell(name: str, value: object) -> str:
    """A cell with its column's name.

    >>> describe_cell("year", 2007.0), describe_cell("credit", None)
    ('year=2007', 'credit is empty')
    """
    if value is None:
        return f"{name} is empty"
    text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    return f"{name}={shorten(text)}"


def _describe(feature: Key, features: Features, cells: dict[Key, object]) -> str:
    """A feature is a column, a word of a message, or a pair of a column and one of its words."""
    if feature in cells:
        return describe_cell(features[feature].name, cells[feature])
    if isinstance(feature, tuple):
        _, word = feature
        return shown(word)
    return shown(feature)
