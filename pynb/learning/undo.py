"""The undo log. A call that is refused or interrupted leaves the model as it was.

Every change to a model goes through the log, which first notes what the change replaces.
"""

from __future__ import annotations

from itertools import repeat

from ..hints import Callable, Item, Key

SHORT_LOG = 100  # entries, which are not worth shortening


class UndoLog:
    """Makes changes, and can take them all back.

    >>> counts = {"cat": 1}
    >>> undo = UndoLog()
    >>> undo.add(counts, {"cat": 2, "dog": 1})
    >>> counts
    {'cat': 3, 'dog': 1}
    >>> undo.roll_back()
    >>> counts
    {'cat': 1}
    """

    def __init__(self) -> None:
        # Each entry is a dict and a key, or an object and an attribute, and then the old value.
        self._entries: list[tuple[object, Key, object]] = []
        self._shortened_to = 0

    def put(self, mapping: dict[Key, Item], key: Key, value: Item | None) -> None:
        """Set an entry of a dict, or with None, remove it."""
        self._entries.append((mapping, key, mapping.get(key)))
        if value is None:
            mapping.pop(key, None)
        else:
            mapping[key] = value

    def assign(self, owner: object, attribute: str, value: object) -> None:
        self._entries.append((owner, attribute, getattr(owner, attribute)))
        setattr(owner, attribute, value)

    def note(self, owner: object, attribute: str, old: object) -> None:
        """For a caller that is about to change the attribute itself."""
        self._entries.append((owner, attribute, old))

    def update(self, mapping: dict[Key, Item], entries: dict[Key, Item]) -> None:
        """Set several entries of a dict."""
        self._note_entries(mapping, entries)
        mapping.update(entries)

    def add(self, totals: dict[Key, float], amounts: dict[Key, float]) -> None:
        """Add each amount to the total of its key."""
        self._note_entries(totals, amounts)
        for key, amount in amounts.items():
            totals[key] = totals.get(key, 0) + amount

    def _note_entries(self, mapping: dict[Key, Item], keys: dict[Key, Item]) -> None:
        self._entries += zip(repeat(mapping), keys, map(mapping.get, keys))

    def shorten(self) -> None:
        """Keep only the oldest value of each place, so that a long stream needs little memory."""
        if len(self._entries) > 2 * self._shortened_to + SHORT_LOG:
            oldest = {
                (id(place), key): (place, key, old) for place, key, old in self._entries[::-1]
            }
            self._entries = list(oldest.values())
            self._shortened_to = len(oldest)

    def roll_back(self) -> None:
        """Put back the old values, the newest first. If cut short, it can be called again."""
        while self._entries:
            place, key, old = self._entries[-1]
            if not isinstance(place, dict):
                setattr(place, key, old)
            elif old is None:
                place.pop(key, None)
            else:
                place[key] = old
            self._entries.pop()


class NoUndo(UndoLog):
    """For a new model, which is thrown away if the call fails. It spares the log's bulky work."""

    def _note_entries(self, mapping: dict[Key, Item], keys: dict[Key, Item]) -> None:
        pass

    def shorten(self) -> None:
        self._entries.clear()


def all_or_nothing(change: Callable[[UndoLog], None]) -> None:
    """Make all of a change, or, if it raises an exception, none of it."""
    undo = UndoLog()
    try:
        try:
            change(undo)
        except BaseException:
            undo.roll_back()
            raise
    except KeyboardInterrupt:  # It may have come during the roll back.
        finish_rolling_back(undo)
        raise


def finish_rolling_back(undo: UndoLog) -> None:
    """Go on to the end, however often an impatient user presses Ctrl-C."""
    while True:
        try:
            undo.roll_back()
        except KeyboardInterrupt:
            continue
        return
