import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pynb import BernoulliNB, ComplementNB, MultinomialNB, PynbError, TextNB
from pynb.models.counted.bag import Bag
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


@pytest.mark.parametrize("kind", ["multinomial", "bernoulli", "complement"])
@pytest.mark.parametrize("seed", range(3))
def test_min_count_follows_single_rows_between_predictions(kind, seed):
    """Words cross `min_count` both ways, while the model keeps what it worked out before."""
    rng = random.Random(seed)
    vocabulary = [f"w{i}" for i in range(12)]
    window = [("w0 w0 w0", "a", 1), ("w1 w1 w1", "b", 1)]
    model = TextNB(kind=kind, min_count=3).fit(*zip(*window))
    for _ in range(30):
        step = rng.choice(["learn"] * 4 + ["learn half", "forget", "forget", "refuse"])
        message = " ".join(rng.choices(vocabulary, k=3))
        label = rng.choice("abc")
        if step == "learn":
            model.partial_fit([message], [label])
            window.append((message, label, 1))
        elif step == "learn half":
            model.partial_fit([message], [label], sample_weight=[0.5])
            window.append((message, label, 0.5))
        elif step == "forget" and len(window) > 2:
            model.forget(*zip(window.pop(2)))
        else:
            with pytest.raises(PynbError, match="y is longer"):
                model.partial_fit([message] * 3, [label] * 4)

        counts = Counter()
        for text, _, weight in window:
            for word in text.split():
                counts[word] += weight
        frequent = sorted(word for word in counts if counts[word] >= 3)
        texts, labels, weights = zip(*window)
        texts = [" ".join(word for word in text.split() if word in frequent) for text in texts]
        expected = TextNB(kind=kind).fit(texts, labels, weights)
        assert model.feature_names_in_ == frequent
        assert model.predict_proba(vocabulary) == close_to(expected.predict_proba(vocabulary))


@pytest.mark.parametrize("kind", ["multinomial", "complement"])
def test_with_min_count_a_step_looks_only_at_its_own_words(kind, monkeypatch):
    model = TextNB(kind=kind, min_count=2).fit(
        [f"w{i} w{i + 1}" for i in range(99)], [0, 1, 2] * 33
    )
    model.predict(["w1"])
    asked = set()

    class Watched(dict):
        def get(self, word, default):
            asked.add(word)
            return super().get(word, default)

    monkeypatch.setattr(Bag, "occurrences", lambda bag: Watched(bag.counts))
    assert model.partial_fit(["w0 w2"], [0]).predict(["w0"]) == [0]
    assert asked == {"w0", "w2"}


def test_a_long_message():
    model = TextNB().fit(["a a b", "a b b"], [0, 1])
    assert model.predict_proba(["a b c " * 5000 + "a"]) == close_to([[0.6, 0.4]])
