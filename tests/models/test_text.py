from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pynb import BernoulliNB, ComplementNB, MultinomialNB, TextNB
from pynb.tables import Counted
from tests.support import close_to


def vocabulary(message, **params):
    return TextNB(**params).fit([message], ["a"]).feature_names_in_


def test_patterns_ngrams_and_token_lists():
    assert vocabulary("a Big cat", token_pattern=r"(?u)\b\w\w+\b") == ["big", "cat"]
    assert vocabulary("a b c", ngram_range=(2, 10**9)) == ["a b", "a b c", "b c"]
    assert vocabulary(["New York", "NY"]) == ["NY", "New York"]


@pytest.mark.parametrize("kind", ["multinomial", "bernoulli", "complement"])
def test_min_count_counts_occurrences_over_all_training(kind):
    model = TextNB(kind=kind, min_count=2).fit(["x x y", "z w"], ["a", "b"])
    assert model.feature_names_in_ == ["x"]
    model.partial_fit(["z"], ["b"])
    pruned = TextNB(kind=kind).fit(["x x", "z", "z"], ["a", "b", "b"])
    assert model.predict_proba(["x y z z"]) == close_to(pruned.predict_proba(["x z z"]))


@pytest.mark.parametrize("counter", [MultinomialNB, BernoulliNB, ComplementNB])
@given(st.lists(st.tuples(st.text("abc ", max_size=12), st.sampled_from("xyz")), min_size=1))
def test_text_equals_the_count_model_on_its_own_counts(counter, examples):
    messages, labels = zip(*examples)
    counts = [Counter(message.split()) for message in messages]
    text = TextNB(kind=counter.__name__[:-2].lower()).fit(messages, labels)
    expected = counter().fit(counts, labels).predict_joint_log_proba(counts)
    assert text.predict_joint_log_proba(messages) == close_to(expected)


def test_a_live_filter_works_out_only_the_words_of_the_message(monkeypatch):
    model = TextNB().fit([f"word{i}" for i in range(1000)], ["a", "b"] * 500)
    asked, counts_of = [], Counted.counts_of
    monkeypatch.setattr(
        Counted, "counts_of", lambda self, word: asked.append(word) or counts_of(self, word)
    )
    assert model.partial_fit(["new word2"], ["a"]).predict(["word2 unseen"]) == ["a"]
    assert asked == ["word2"]


def test_a_long_message():
    model = TextNB().fit(["a a b", "a b b"], [0, 1])
    assert model.predict_proba(["a b c " * 5000 + "a"]) == close_to([[0.6, 0.4]])
