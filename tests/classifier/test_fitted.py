"""The view that the command line, the exports and the checker have of a fitted model."""

from math import log

import pytest

from pynb import CategoricalNB, MixedNB, TextNB
from pynb.fitted import Fitted


def test_the_log_odds_are_against_the_runner_up_and_strongest_first():
    rows = [["x", "p"], ["x", "p"], ["x", "q"], ["y", "q"]]
    odds = Fitted(CategoricalNB().fit(rows, ["a", "a", "b", "c"])).log_odds(["x", "p"])
    assert (odds.runner_up, odds.prior) == ("b", pytest.approx(log(2)))
    assert list(odds.by_feature) == [1, 0]
    assert odds.by_feature == pytest.approx({0: log(3 / 4 / (2 / 3)), 1: log(3 / 4 / (1 / 3))})


def test_only_a_pruned_column_of_words_has_a_share_that_it_passed_over():
    model = MixedNB(kinds={0: "text"}).fit([["win win the", 1], ["the cat", 2]], ["spam", "ham"])
    assert Fitted(model).share_passed_over() is None
    pruned = model.pruned(2)
    assert Fitted(pruned).share_passed_over() is None
    assert Fitted(pruned.partial_fit([["win a new car", 3]], ["spam"])).share_passed_over() == 0.75


def test_a_model_of_messages_has_no_columns():
    view = Fitted(TextNB().fit([["win", "cash"], ["see"]], ["spam", "ham"]).fade(0.5))
    assert (view.kinds, view.takes_token_lists, view.has_faded) == ({}, True, True)
