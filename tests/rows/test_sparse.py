"""A large sparse matrix does its own arithmetic, and must mean what its rows mean as lists."""

import pytest

from pynb import BernoulliNB, ComplementNB, GaussianNB, MultinomialNB, PynbError
from pynb.inputs import sparse as sparse_input
from tests.support import close_to

np = pytest.importorskip("numpy")
sparse = pytest.importorskip("scipy.sparse")

RANDOM = np.random.default_rng(0)
LABELS = RANDOM.choice(["a", "b", "c"], 200).tolist()
COUNTS = RANDOM.poisson(0.6, (200, 40))
COUNTS[:, 7] = 0
COUNTS[5] = 0
MODELS = [
    MultinomialNB,
    ComplementNB,
    BernoulliNB,
    lambda: BernoulliNB(binarize=1.0),
    lambda: MultinomialNB(alpha=0),
]


@pytest.fixture(autouse=True)
def short_parts(monkeypatch):
    """The first part is long enough for the fast paths, and the second is not."""
    monkeypatch.setattr(sparse_input, "PART_ROWS", 170)


@pytest.mark.parametrize("make", MODELS)
@pytest.mark.parametrize("layout", [sparse.csr_matrix, sparse.csr_array, sparse.coo_array])
@pytest.mark.parametrize("dtype", ["i8", "u1", "f4", "?"])
def test_it_gives_the_answers_of_lists(make, layout, dtype):
    matrix = layout(COUNTS.astype(dtype))
    rows = matrix.toarray().tolist()
    model = make().fit(matrix, LABELS)
    expected = make().fit(rows, LABELS)
    assert model.feature_count_ == expected.feature_count_
    assert model.predict_proba(matrix) == close_to(expected.predict_proba(rows))
    assert model.predict(matrix, min_confidence=0.4) == expected.predict(rows, min_confidence=0.4)
    half = make().fit(rows[100:], LABELS[100:])
    assert model.forget(rows[:100], LABELS[:100]).feature_count_ == half.feature_count_


@pytest.mark.parametrize("make", MODELS)
def test_its_answers_follow_what_the_model_learns_and_drops(make):
    matrix = sparse.csr_array(COUNTS)
    rows = COUNTS.tolist()
    model = make().fit(rows[:100], LABELS[:100])
    for change in (
        lambda: model,
        lambda: model.partial_fit(rows[100:101], LABELS[100:101]),
        lambda: model.forget(rows[:10], LABELS[:10]),
        lambda: model.fade(0.3),
        lambda: model.pruned(9),
    ):
        changed = change()
        one_by_one = [changed.predict_proba([row])[0] for row in rows]
        assert changed.predict_proba(matrix) == close_to(one_by_one)
        assert changed.predict_proba(rows) == close_to(one_by_one)


@pytest.mark.parametrize("make", MODELS)
@pytest.mark.parametrize("layout", [sparse.csr_matrix, sparse.csr_array, np.array])
def test_its_weights_count_as_copies_of_its_rows(make, layout):
    weights = [index % 4 for index in range(len(LABELS))]
    model = make().fit(layout(COUNTS), LABELS, weights)
    copies = make().fit(COUNTS.repeat(weights, 0).tolist(), np.repeat(LABELS, weights))
    assert model.feature_count_ == copies.feature_count_
    assert model.predict_proba(COUNTS) == close_to(copies.predict_proba(COUNTS))
    assert model.forget(layout(COUNTS[2:]), LABELS[2:], weights[2:]).class_count_ == [1]


def test_its_columns_are_those_of_a_model_with_names():
    rows = [{f"w{j}": count for j, count in enumerate(row)} for row in COUNTS.tolist()]
    model = MultinomialNB().fit(rows, LABELS).partial_fit(sparse.csr_array(COUNTS), LABELS)
    twice = MultinomialNB().fit(rows * 2, LABELS * 2)
    assert model.predict_proba(sparse.csr_array(COUNTS)) == close_to(twice.predict_proba(rows))


@pytest.mark.parametrize("value", [-1, np.nan, np.inf, 1e200])
def test_a_bad_value_is_named_by_its_row_and_column(value):
    spoiled = COUNTS.astype(float)
    spoiled[123, 9] = value
    model = MultinomialNB().fit(COUNTS, LABELS)
    for call in (
        lambda X: model.partial_fit(X, LABELS),
        lambda X: model.partial_fit(X, LABELS, sample_weight=[0] + [0.5] * 199),
        model.predict,
    ):
        with pytest.raises(PynbError, match="row 123, column 9: "):
            call(sparse.csr_array(spoiled))
    assert sum(model.class_count_) == 200


def test_a_model_that_fills_in_zeros_refuses_hashed_features_at_once():
    with pytest.raises(PynbError, match="X has 1048576 columns, .* MultinomialNB"):
        GaussianNB().fit(sparse.csr_array((200, 2**20)), LABELS)
