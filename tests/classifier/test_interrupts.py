"""Ctrl-C leaves the old model or the new, wherever it comes, even while a call is being undone."""

import gc
import sys
from contextlib import suppress
from functools import partial
from itertools import count

import pytest

import pynb
from pynb.learning.undo import UndoLog, all_or_nothing
from tests import samples
from tests.support import sweep

pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
all_models = pytest.mark.parametrize("name", samples.ROWS)
LABELS = samples.LABELS


def interrupt(work, line, within=None):
    """Raise KeyboardInterrupt at one of the lines that the work runs, and count those that ran.

    With `within`, only the lines of that function count.
    """
    lines = count()
    tracing = sys.gettrace()

    def trace(frame, event, argument):
        if within and frame.f_code is not within.__code__:
            return None
        if event == "line" and next(lines) == line:
            raise KeyboardInterrupt
        return trace

    gc.disable()  # A collection can run other code, whose lines would count too.
    with suppress(KeyboardInterrupt):
        sys.settrace(trace)
        work()
        sys.settrace(None)
    sys.settrace(tracing)
    gc.enable()
    return next(lines)


def in_use(name):
    """A model that has learned and predicted, and so has something in every cache."""
    rows = samples.ROWS[name]
    model = samples.blank(name).fit(rows[::2], LABELS[::2]).partial_fit(rows[1:2], LABELS[1:2])
    model.predict(rows[:1])
    return model


def whole(model, name):
    """What it would save, and what it answers from its caches."""
    answers = model.predict_proba(samples.ROWS[name][:2])
    return pynb.dumps(model), tuple(round(share, 9) for row in answers for share in row)


CHANGES = {
    "new rows": lambda model, rows: model.partial_fit(rows[3:], LABELS[:1] + LABELS[4:]),
    "one row": lambda model, rows: model.partial_fit(rows[:1], LABELS[:1]),
    "forget": lambda model, rows: model.forget(rows[1:2], LABELS[1:2]),
    "fade": lambda model, rows: model.fade(0.5),
}


@all_models
@pytest.mark.parametrize("work", CHANGES)
def test_an_interrupt_at_any_line_leaves_the_old_model_or_the_new(name, work):
    change = partial(CHANGES[work], rows=samples.ROWS[name])
    old = whole(in_use(name), name)
    new = whole(change(in_use(name)), name)
    lines = interrupt(partial(change, in_use(name)), None)
    spread = range(0, lines, 1 + lines // sweep(30, quick=4))
    last = range(max(lines - sweep(40, quick=1), 0), lines)
    seen = set()
    for line in {*spread, *last}:
        model = in_use(name)
        interrupt(partial(change, model), line)
        seen.add(whole(model, name))
    assert seen == {old, new}


@all_models
@pytest.mark.parametrize("method", ["partial_fit", "forget"])
def test_an_interrupt_while_a_refused_call_is_undone_leaves_the_old_model(name, method):
    rows = samples.ROWS[name]

    def refused_call(model):
        with pytest.raises(pynb.PynbError, match="y is longer"):  # This shows after the last row.
            getattr(model, method)(rows[:3], LABELS[:4])

    old = whole(in_use(name), name)
    lines = interrupt(partial(refused_call, in_use(name)), None, UndoLog.roll_back)
    assert lines > 20
    for line in range(0, lines, 1 + lines // sweep(60, quick=4)):
        model = in_use(name)
        interrupt(partial(refused_call, model), line, UndoLog.roll_back)
        assert whole(model, name) == old


def test_an_undo_outlasts_any_number_of_interrupts():
    class Impatient(dict):
        presses = 0

        def __setitem__(self, key, value):
            if self.presses:
                self.presses -= 1
                raise KeyboardInterrupt
            super().__setitem__(key, value)

    counts = Impatient(cat=1, dog=2)

    def change(undo):
        undo.add(counts, {"cat": 5, "dog": 5, "eel": 5})
        counts.presses = 4
        raise pynb.PynbError("refused")

    with pytest.raises(KeyboardInterrupt):
        all_or_nothing(change)
    assert (counts, counts.presses) == ({"cat": 1, "dog": 2}, 0)


@pytest.mark.parametrize("method", ["partial_fit", "forget"])
def test_a_stream_that_fails_after_several_batches_is_undone_whole(method):
    """Between batches the log keeps only the oldest value of each place."""
    messages = [f"w{i % 300} w{i % 7}" for i in range(6100)]
    labels = [i % 2 for i in range(6100)]
    model = pynb.TextNB().fit(messages, labels)
    before = pynb.dumps(model)
    with pytest.raises(pynb.PynbError, match="row 6050, which is 5, is not a message"):
        getattr(model, method)(iter([*messages[:6050], 5]), labels)
    assert pynb.dumps(model) == before
