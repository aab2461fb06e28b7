"""Turn a port's text, and the checker's numbers, into what a terminal or a JSON parser can take."""

from __future__ import annotations

import json
from fractions import Fraction
from math import isfinite


def excerpt(text: str, limit: int = 400) -> str:
    """Both ends of a port's text, with control codes escaped so that it cannot drive a terminal."""
    if len(text) > limit:
        text = f"{text[: limit // 2]} ... {text[-limit // 2 :]}"
    return "".join(char if " " <= char <= "~" else ascii(char)[1:-1] for char in text)


def strict_json(value: object) -> str:
    """JSON that any parser reads: fractions are rounded, and NaN and infinities become strings."""
    return json.dumps(with_strict_numbers(value))


def with_strict_numbers(value: object) -> object:
    if isinstance(value, dict):
        return {key: with_strict_numbers(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [with_strict_numbers(item) for item in value]
    if isinstance(value, (float, Fraction)):
        return float(value) if isfinite(value) else json.dumps(value)
    return value
