import math
from functools import cache, lru_cache

import pytest

from pynb.oracle import shrink
from pynb.oracle.cases.case import Case


@pytest.fixture(autouse=True)
def no_deadline(monkeypatch):
    """How far a case is shrunk must not depend on how busy the machine is."""
    monkeypatch.setattr(shrink, "SECONDS", math.inf)


sketch = lru_cache(maxsize=64)(Case.sketch)
under = cache(Case.under)


class Remembered:
    """A theory's replies to a case are the same for every port, so the tests work each out once."""

    def __init__(self, case, quirks):
        self.case, self.quirks, self.replies = case, quirks, {}

    def __getattr__(self, name):
        return getattr(sketch(self.case, self.quirks), name)

    def reply(self, row):
        if (key := repr(row)) not in self.replies:
            self.replies[key] = sketch(self.case, self.quirks).reply(row)
        return self.replies[key]


remembered = cache(Remembered)


@pytest.fixture(autouse=True)
def shared_work(monkeypatch):
    monkeypatch.setattr(Case, "sketch", lambda case, quirks=(): remembered(case, tuple(quirks)))
    monkeypatch.setattr(Case, "under", under)
