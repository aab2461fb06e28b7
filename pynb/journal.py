"""Every change to a model is noted here first, so that a refused or interrupted call can be undone."""

from __future__ import annotations

from .hints import Any, Key


class Journal:
    """Makes changes, and undoes them all if its `with` block fails.

    >>> counts = {"cat": 1}
    >>> journal = Journal()
    >>> journal.add(counts, {"cat": 2, "dog": 1})
    >>> journal.undo()
    >>> counts
    {'cat': 1}
    """

    def __init__(self, needed: bool = True) -> None:
        """A journal is not `needed` for a new model, which is thrown away if the call fails."""
        self.needed, self.shortened_to = needed, 0
        # Each is a dict and a key, or an object and a name, and then the old value.
        self.entries: list[tuple[Any, Key, Any]] = []

    def put(self, mapping: dict[Key, Any], key: Key, value: Any) -> None:
        """Set an entry, or with None, remove it."""
        self.entries.append((mapping, key, mapping.get(key)))
        if value is None:
            mapping.pop(key, None)
        else:
            mapping[key] = value

    def add(self, totals: dict[Key, Any], amounts: dict[Key, Any]) -> None:
        """Add each amount to its key's total. A new key starts with its amount."""
        for key, amount in amounts.items():
            old = totals.get(key)
            if self.needed:
                self.entries.append((totals, key, old))
            totals[key] = amount if old is None else old + amount

    def assign(self, owner: object, name: str, value: object) -> None:
        self.entries.append((owner, name, getattr(owner, name)))
        setattr(owner, name, value)

    def shorten(self) -> None:
        """Keep only each place's oldest value, so that a long stream needs no more memory than the model."""
        if len(self.entries) > 2 * self.shortened_to + 100:
            oldest = {
                (id(entry[0]), entry[1]): entry for entry in reversed(self.entries) if self.needed
            }
            self.entries, self.shortened_to = list(oldest.values()), len(oldest)

    def undo(self) -> None:
        for target, key, old in self.entries[::-1]:
            if isinstance(target, dict):
                self.put(target, key, old)
            else:
                setattr(target, key, old)

    def __enter__(self) -> Journal:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        if failure:
            self.undo()
