import math

import pytest

from pynb.oracle import shrink


@pytest.fixture(autouse=True)
def no_deadline(monkeypatch):
    """How far a case is shrunk must not depend on how busy the machine is."""
    monkeypatch.setattr(shrink, "MOST_SECONDS", math.inf)


@pytest.fixture
def unshrunk(monkeypatch):
    """For a test that does not look at the example, or a port that is slow to ask."""
    monkeypatch.setattr(shrink, "MOST_CELLS", 0)
