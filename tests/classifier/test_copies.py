"""Copies, pickles and interrupts: a model is always whole, and shares nothing."""

import copy
import json
import pickle
import pickletools
import sys
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import count

import pytest

import pynb
from tests import samples
from tests.support import slow

all_models = pytest.mark.parametrize("name", samples.ROWS)


@all_models
def test_a_shallow_copy_learns_apart(name):
    model = samples.fitted(name)
    before = pynb.dumps(model)
    copy.copy(model).partial_fit(samples.ROWS[name], ["new"] + samples.LABELS[1:]).metadata_[
        "note"
    ] = 1
    assert pynb.dumps(model) == before


@all_models
def test_a_pickle_names_nothing_private(name):
    for model in (samples.blank(name), samples.fitted(name)):
        names = {
            argument
            for code, argument, _ in pickletools.genops(pickle.dumps(model, 3))
            if code.name == "GLOBAL"
        }
        assert names == {"pynb new_model"}
        assert repr(pickle.loads(pickle.dumps(model, 0))) == repr(model)


def test_a_pickle_keeps_what_json_cannot_and_what_was_set_since():
    day = date(2020, 1, 1)
    model = pynb.CategoricalNB().fit([{day: b"x"}, {day: b"y"}], [day, date.max])
    model.alpha, model.note = 9, "mine"
    twin = pickle.loads(pickle.dumps(model))
    assert (twin.alpha, twin.note, twin.classes_) == (9, "mine", [day, date.max])
    assert twin.predict_proba([{day: b"x"}]) == [pytest.approx([2 / 3, 1 / 3])]


@all_models
def test_metadata_stays_until_the_next_fit(name):
    model, rows = samples.fitted(name), samples.ROWS[name]
    model.metadata_["source"] = {"file": "a.csv"}
    model = pynb.loads(pynb.dumps(model)).partial_fit(rows[:1], samples.LABELS[:1]).with_params()
    model = pickle.loads(pickle.dumps(samples.fitted(name).merge(model))).forget(
        rows[:1], samples.LABELS[:1]
    )
    assert json.loads(pynb.dumps(model))["metadata"] == {"source": {"file": "a.csv"}}
    assert model.fit(rows, samples.LABELS).metadata_ == {}


def interrupt(work, line):
    """Raise KeyboardInterrupt at the given line of those that the work runs, and count those that ran."""
    lines, tracing = count(), sys.gettrace()

    def trace(frame, event, argument):
        if event == "line" and next(lines) == line:
            raise KeyboardInterrupt
        return trace

    with suppress(KeyboardInterrupt):
        sys.settrace(trace)
        work()
        sys.settrace(None)
    sys.settrace(tracing)
    return next(lines)


@slow
@all_models
@pytest.mark.parametrize("work", ["new rows", "one row", "forget"])
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_an_interrupt_at_any_line_leaves_the_old_model_or_the_new(name, work):
    rows, labels = samples.ROWS[name], samples.LABELS

    def start():
        model = samples.blank(name).fit(rows[::2], labels[::2]).partial_fit(rows[1:2], labels[1:2])
        model.predict(rows[:1])
        return model

    change = {
        "new rows": lambda model: model.partial_fit(rows[3:], ["new"] + labels[4:]),
        "one row": lambda model: model.partial_fit(rows[:1], labels[:1]),
        "forget": lambda model: model.forget(rows[1:3], labels[1:3]),
    }[work]
    whole, seen = [pynb.dumps(start()), pynb.dumps(change(start()))], set()
    lines = interrupt(partial(change, start()), None)
    for line in {*range(0, lines, 1 + lines // 30), *range(max(lines - 40, 0), lines)}:
        model = start()
        interrupt(partial(change, model), line)
        seen.add(pynb.dumps(model))
    assert seen == set(whole)
