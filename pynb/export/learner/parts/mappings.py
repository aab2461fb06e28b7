"""JSON's keys are text, so a dict with other keys is saved as a list of pairs."""

from __future__ import annotations

from ....hints import Json
from .values import as_key


def to_json(value: object) -> Json:
    """A dict is sorted, as the order in which words came would spell out the messages."""
    if not isinstance(value, dict):
        return value
    if all(isinstance(key, str) for key in value):
        return {key: value[key] for key in sorted(value)}
    return [[key, value[key]] for key in sorted(value, key=repr)]


def from_json(value: Json) -> Json:
    if isinstance(value, list) and value and isinstance(value[0], list):
        return {as_key(key): item for key, item in value}
    return value
