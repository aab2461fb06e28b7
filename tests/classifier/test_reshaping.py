"""`with_params`, `pruned` and `min_confidence`."""

from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pynb
from pynb import (
    BernoulliNB,
    CategoricalNB,
    ComplementNB,
    GaussianNB,
    MixedNB,
    MultinomialNB,
    PynbError,
    TextNB,
)
from tests import samples
from tests.models.test_properties import CELLS, draw_problem
from tests.support import close_to

CHANGES = {
    "alpha": 0.3,
    "fit_prior": False,
    "var_smoothing": 0.1,
    "min_count": 2,
    "min_categories": 7,
}
MESSAGES, LABELS = (
    ["win win cash the", "win the prize", "the cat the", "cat sat the"],
    ["s", "s", "h", "h"],
)


@pytest.mark.parametrize("name", CELLS)
@given(data=st.data())
def test_with_params_equals_a_fresh_fit(name, data):
    problem = draw_problem(data, name)
    model = problem.model()
    before, changes = (
        pynb.dumps(model),
        {key: CHANGES[key] for key in model.get_params() if key in CHANGES},
    )
    retuned, fresh = model.with_params(**changes), problem.make(**changes).fit(problem.X, problem.y)
    assert pynb.dumps(retuned) == pynb.dumps(fresh)
    assert retuned.get_params() == fresh.get_params()
    retuned.partial_fit(problem.X, problem.y)
    assert pynb.dumps(model) == before


@pytest.mark.parametrize(
    "name, change, message",
    [
        ("TextNB", {"ngram_range": (1, 3)}, "ngram_range decides how rows are counted"),
        ("TextNB", {"analyzer": "char"}, "analyzer decides"),
        ("BernoulliNB", {"binarize": 2}, "binarize decides"),
        ("MixedNB", {"kinds": None}, "kinds decides"),
        ("GaussianNB", {"alpha": 1}, "not 'alpha'"),
        ("MultinomialNB", {"alpha": -1}, "alpha must be a number"),
        ("CategoricalNB", {"min_categories": [1]}, "do not match the columns"),
    ],
)
def test_other_changes_are_refused_by_name(name, change, message):
    with pytest.raises(PynbError, match=message):
        samples.fitted(name).with_params(**change)


def entropy(*counts):
    return -sum(count * log(count / sum(counts)) for count in counts if count)


@given(
    st.lists(
        st.tuples(st.lists(st.integers(0, 1), min_size=5, max_size=5), st.booleans()), min_size=2
    )
)
def test_pruning_keeps_the_most_information_gain(examples):
    X, y = zip(*examples)

    def doubt_left(j):
        return sum(
            entropy(*[sum(row[j] == v and label == c for row, label in examples) for c in (0, 1)])
            for v in (0, 1)
        )

    kept = BernoulliNB().fit([dict(zip("abcde", row)) for row in X], y).pruned(2).feature_names_in_
    dropped = [j for j in range(5) if "abcde"[j] not in kept]
    assert all(
        doubt_left("abcde".index(name)) <= doubt_left(j) + 1e-6 for name in kept for j in dropped
    )


@pytest.mark.parametrize("kind", ["multinomial", "bernoulli", "complement"])
def test_a_pruned_model_is_one_of_fewer_words_and_goes_on(kind):
    model = TextNB(kind=kind).fit(MESSAGES, LABELS)
    small = pynb.loads(pynb.dumps(model.pruned(2)))
    expected = TextNB(kind=kind).fit(["win win", "win", "cat", "cat"], LABELS)
    assert "prize" in pynb.dumps(model) and "prize" not in pynb.dumps(small)
    small.partial_fit(["new cat"], ["h"]).forget(["win the prize"], ["s"])
    expected.partial_fit(["cat"], ["h"]).forget(["win"], ["s"])
    assert small.feature_names_in_ == ["cat", "win"]
    assert small.predict_proba(MESSAGES + ["new"]) == close_to(
        expected.predict_proba(MESSAGES + ["new"])
    )


@pytest.mark.parametrize("kind", ["multinomial", "bernoulli", "complement"])
def test_a_word_of_a_fixed_vocabulary_outlives_its_counts(kind):
    small = TextNB(kind=kind).fit(MESSAGES, LABELS).pruned(2)
    emptied = pynb.loads(pynb.dumps(small.with_params().forget(MESSAGES[:2], LABELS[:2])))
    assert emptied.feature_names_in_ == ["cat", "win"]
    assert pynb.dumps(emptied.partial_fit(MESSAGES[:2], LABELS[:2])) == pynb.dumps(small)


def test_two_pruned_models_merge_only_if_one_has_all_the_words_of_the_other():
    model = TextNB().fit(["a a a b b z", "c c c z"], [0, 1])
    first, second = model.pruned(3), model.pruned(2)
    assert (
        first.merge(second).feature_count_ == second.merge(first).feature_count_ == [[6, 0], [0, 6]]
    )
    with pytest.raises(PynbError, match="merge, and then prune"):
        first.merge(TextNB().fit(["a a a d d z", "c c c z"], [0, 1]).pruned(3))


@pytest.mark.parametrize("model", [ComplementNB(norm=True), MultinomialNB(alpha=0)])
def test_pruning_is_refused_where_no_model_would_be_left(model):
    with pytest.raises(PynbError, match="norm=True is undefined|0 / 0"):
        model.fit([[3, 0, 1], [0, 3, 1]], ["a", "b"]).pruned(1)


@pytest.mark.parametrize("shape", [list, lambda row: dict(zip("abc", row))])
def test_a_dropped_column_of_a_full_table_stays_dropped(shape):
    X, y = [[9, 50, 0], [8, 50, 1], [0, 50, 9], [1, 50, 7]], [0, 0, 1, 1]
    rows, narrow = list(map(shape, X)), [[row[0], row[2]] for row in X]
    small = pynb.loads(pynb.dumps(MultinomialNB().fit(rows, y).pruned(2))).partial_fit(
        rows[:2], y[:2]
    )
    small = MultinomialNB().fit(rows[2:], y[2:]).merge(small).forget(rows[:1], y[:1])
    expected = MultinomialNB().fit(narrow + narrow[1:], y + y[1:]).predict_proba(narrow)
    assert small.predict_proba(rows) == close_to(expected) == small.predict_proba(rows * 10)[:4]


@pytest.mark.parametrize("merged", [False, True])
def test_no_word_joins_a_pruned_model(merged):
    filler = " ".join(f"w{i}" for i in range(40))
    small = TextNB().fit([f"win {filler}", f"cat {filler}"] * 9, ["s", "h"] * 9).pruned(2)
    small, more = pynb.loads(pynb.dumps(small)), ([f"prize {filler}"], ["s"])
    small = TextNB().fit(*more).merge(small) if merged else small.partial_fit(*more)
    assert small.feature_names_in_ == ["cat", "win"]
    assert small.predict([f"cat {filler}", f"win {filler}"]) == ["h", "s"]
    assert small.forget(*more).forget([f"win {filler}"], ["s"]).class_count_ == [9, 8]


def test_pruning_spans_text_columns_and_leaves_the_others():
    rows = [{"subject": text, "body": "same words", "size": len(text)} for text in MESSAGES]
    small = MixedNB(kinds={"subject": "text", "body": "text"}).fit(rows, LABELS).pruned(2)
    assert sorted(feature for feature, _ in small.top_features("s")) == [
        ("subject", "cat"),
        ("subject", "win"),
    ]
    assert pynb.loads(pynb.dumps(small)).theta_ == [[None, None, 11], [None, None, 14.5]]


def test_pruning_prefers_words_that_min_count_shows_and_needs_some():
    model = TextNB(min_count=3).fit(["a a b b b", "c c b b b b"], [0, 1])
    assert model.pruned(1).feature_names_in_ == ["b"]
    assert pynb.dumps(model.pruned(99)) == pynb.dumps(model)
    with pytest.raises(PynbError, match="has none"):
        GaussianNB().fit([[1]], [1]).pruned(1)


@pytest.mark.parametrize("copies", [1, 30])
@pytest.mark.parametrize(
    "model, X, unknown",
    [
        (TextNB(), ["a", "b"], "zzz"),
        (TextNB(kind="bernoulli"), ["a", "b"], ""),
        (TextNB(kind="complement"), ["a", "b"], "zzz"),
        (MultinomialNB(), [[1, 0], [0, 1]], [0, 0]),
        (BernoulliNB(), [{"a": 1}, {"b": 1}], {"zzz": 1}),
        (GaussianNB(), [[1], [2]], [None]),
        (CategoricalNB(), [["a"], ["b"]], ["zzz"]),
        (MixedNB(kinds={1: "text"}), [[1, "a"], [2, "b"]], [None, "zzz"]),
    ],
)
def test_no_evidence_is_no_answer_however_sure_the_prior(model, X, unknown, copies):
    model.fit(X, [0, 1], [99, 1])
    assert model.predict([X[0], unknown] * copies, min_confidence=0) == [0, None] * copies


def test_min_confidence_is_a_probability_that_may_just_be_reached():
    model = CategoricalNB(alpha=0).fit([["x"]] * 4, list("aaab"))
    assert [model.predict([["x"]], least) for least in (0.75, 0.76)] == [["a"], [None]]
    for bad in (75, -1, "0.5", float("nan")):
        with pytest.raises(PynbError, match="min_confidence must be a probability"):
            model.predict([["x"]], bad)


PAYEES = ["rent"] * 3 + ["grocer"] * 3 + ["Ann Lee", "Bo Chan"]
PAYMENTS = [{"payee": payee, "card": "debit"} for payee in PAYEES]
PURPOSES = ["home"] * 3 + ["food"] * 3 + ["home", "food"]


@pytest.mark.parametrize("make", [CategoricalNB, MixedNB])
def test_pruning_bounds_the_categories_of_each_column(make):
    model = make().fit(PAYMENTS, PURPOSES).pruned(2)
    assert model.categories_ == [["grocer", "rent"], ["debit"]]
    assert "Ann" not in pynb.dumps(model)
    # "rent" has (0 + 1) / (3 + 2) of food, and (3 + 1) / (3 + 2) of home.
    answers = model.predict_proba([{"payee": "rent"}, {"payee": "Ann Lee"}])
    assert answers == close_to([[0.2, 0.8], [0.5, 0.5]])


@pytest.mark.parametrize("make", [CategoricalNB, MixedNB])
def test_a_pruned_column_takes_up_no_category_but_the_others_do(make):
    model = pynb.loads(pynb.dumps(make().fit(PAYMENTS, PURPOSES).pruned(2)))
    model.partial_fit([{"payee": "Cy Day", "card": "credit"}], ["food"])
    model.partial_fit([{"payee": "rent", "card": "debit"}], ["home"])
    model.forget(PAYMENTS[-2:], PURPOSES[-2:])
    assert model.categories_ == [["grocer", "rent"], ["credit", "debit"]]
    assert model.category_count_[0] == [[3, 0], [0, 4]]


def test_a_pruned_model_of_counts_takes_up_no_name_after_it_is_saved():
    model = MultinomialNB().fit([{"win": 3, "the": 1}, {"the": 1, "cat": 3}], ["spam", "ham"])
    loaded = pynb.loads(pynb.dumps(model.pruned(2))).partial_fit([{"new": 1}], ["ham"])
    assert loaded.feature_names_in_ == ["win", "cat"]
