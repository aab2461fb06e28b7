"""The code that the tour teaches is the code that gives its answers."""

import doctest
import inspect
import re
import sys
from types import SimpleNamespace

import pytest

from pynb import datasets, metrics, textbook
from pynb.classifier import Classifier
from tests.support import ROOT, slow

TOUR = (ROOT / "docs" / "tour.md").read_text("utf-8")
SESSION = "\n".join(re.findall(r"^```pycon\n(.*?)^```", TOUR, re.MULTILINE | re.DOTALL))
NAMES = set(re.findall(r"(?<!`)`(\w+)`", TOUR))
ON_THE_PAGE = [textbook, textbook.NaiveBayes, textbook.CountingNB, textbook.GaussianNB]
ON_THE_PAGE += textbook.CountingNB.__subclasses__()
ELSEWHERE = [*Classifier.__mro__, metrics, datasets]


def named_in(homes):
    """A test for each function of these modules and classes that the tour names."""
    pairs = [
        (home, name)
        for home in homes
        for name in sorted(NAMES)
        if inspect.isfunction(vars(home).get(name))
    ]
    return pytest.mark.parametrize(
        "home, name", pairs, ids=[f"{home.__name__}.{name}" for home, name in pairs]
    )


def answers_stand():
    session = doctest.DocTestParser().get_doctest(SESSION, {}, "tour", None, 0)
    return not doctest.DocTestRunner(optionflags=doctest.FAIL_FAST).run(session, out=print).failed


def stuck(function):
    """Broken quietly: whatever it is asked, it repeats its first answer."""
    answers = []

    def broken(*arguments):
        answers.append(function(*arguments))
        return answers[0]

    return broken


@slow
@named_in(ON_THE_PAGE)
def test_breaking_a_step_inside_the_models_changes_the_answers(home, name, monkeypatch):
    # The tour's own calls keep the sound function, so that only a model's use of it can show.
    monkeypatch.setitem(sys.modules, "pynb.textbook", SimpleNamespace(**vars(textbook)))
    assert answers_stand()
    monkeypatch.setattr(home, name, stuck(getattr(home, name)))
    assert not answers_stand()


@slow
@named_in(ELSEWHERE)
def test_the_tour_runs_what_it_names_of_the_full_models(home, name, monkeypatch):
    assert answers_stand()
    monkeypatch.setattr(home, name, lambda *arguments, **options: None)
    assert not answers_stand()


def test_the_tour_names_every_step_and_no_function_that_is_not_tried_above():
    assert {
        "prior",
        "log_gaussian",
        "log_joint",
        "log_sum_exp",
        "posteriors",
        "argmax",
        "smoothed",
    } <= NAMES
    sources = "\n".join(path.read_text("utf-8") for path in (ROOT / "pynb").rglob("*.py"))
    functions = set(re.findall(r"def (\w+)", sources))
    assert NAMES & functions <= {name for home in ON_THE_PAGE + ELSEWHERE for name in vars(home)}
