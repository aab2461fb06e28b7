"""Format 3 kept some invisible characters in its words. No message has them now, so they go."""

import json

import pytest

from pynb import TextNB, dumps, loads
from tests.support import close_to

FILLER = "\u3164"
FREE = f"fr{FILLER}ee"
YOU = "y\U000e0041ou"
SPAM = [f"{FREE} cash", FREE, "free"]
HAM = [f"see {YOU}", "see you free"]
LABELS = ["spam"] * 3 + ["ham"] * 2

# What pynb 0.3.0 counted in those messages.
HAM_COUNTS = {"free": 1, "see": 2, "you": 1, YOU: 1}
SPAM_COUNTS = {"cash": 1, "free": 1, FREE: 2}


def bag(counts):
    return {"counts": counts, "total": sum(counts.values())}


def presence_bag(counts, absent, total):
    return {"counts": counts, "absent": absent, "occurrences": counts, "total": total}


def old_model(by_class, kind="multinomial", header=(), **fields):
    column = {"name": None, "kind": "text", "by_class": by_class, "word_rules": 2, **fields}
    document = {
        "format": "pynb",
        "version": 3,
        "model": "TextNB",
        "params": TextNB(kind=kind).get_params(),
        "header": dict(header),
        "classes": [{"label": "ham", "weight": 2}, {"label": "spam", "weight": 3}],
        "columns": [column],
        "state": {},
        "metadata": {},
    }
    return loads(json.dumps(document))


BAGS = {
    "multinomial": [bag(HAM_COUNTS), bag(SPAM_COUNTS)],
    "complement": [bag(HAM_COUNTS), bag(SPAM_COUNTS)],
    "bernoulli": [presence_bag(HAM_COUNTS, {"see": 0}, 2), presence_bag(SPAM_COUNTS, {FREE: 1}, 3)],
}


@pytest.mark.parametrize("kind", BAGS)
def test_the_spellings_of_a_word_become_one_and_can_be_forgotten(kind):
    model = loads(dumps(old_model(BAGS[kind], kind)))
    assert model.feature_names_in_ == ["cash", "free", "see", "you"]
    assert model.feature_count_ == [[0, 1, 2, 2], [1, 3, 0, 0]]
    messages = SPAM + HAM
    for start in (0, 1):
        fresh = TextNB(kind=kind).fit(messages[start:], LABELS[start:])
        assert model.predict_proba(messages) == close_to(fresh.predict_proba(messages))
        model.forget([messages[start]], [LABELS[start]])


def test_a_message_that_had_both_spellings_counts_once_at_most():
    spam = presence_bag({"free": 2, FREE: 3}, {"free": 1, FREE: 0}, 3)
    model = old_model([presence_bag({"see": 1}, {}, 2), spam], "bernoulli")
    assert model.feature_count_ == [[0, 1], [3, 0]]


def test_a_pruned_vocabulary_is_respelled_and_stays_fixed():
    model = old_model([bag({"see": 2}), bag({FREE: 2})], fixed=True)
    model.partial_fit(["free new"], ["spam"])
    assert (model.feature_names_in_, model.feature_count_) == (["free", "see"], [[0, 2], [3, 0]])


def test_a_word_of_nothing_but_invisible_characters_keeps_its_share():
    """So the answers stay: "see" has (2 + 1) / (2 + 2) of ham, and (0 + 1) / (4 + 2) of spam."""
    model = old_model([bag({"see": 2}), bag({FILLER: 4})])
    ham, spam = 2 * 3 / 4, 3 * 1 / 6
    assert model.predict_proba(["see"]) == close_to([[ham / (ham + spam), spam / (ham + spam)]])


def test_tokens_that_were_given_in_lists_stay_as_they_are():
    model = old_model(BAGS["multinomial"], header={"token_lists": 5})
    assert {FREE, "free"} <= set(model.feature_names_in_)
