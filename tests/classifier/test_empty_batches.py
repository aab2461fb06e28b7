"""A day without rows is no error, except where there is then no model or no score."""

import pytest

import pynb
from pynb import GaussianNB, MultinomialNB, PynbError
from tests import samples

all_models = pytest.mark.parametrize("name", samples.ROWS)
PREDICTIONS = ["predict", "predict_proba", "predict_log_proba", "predict_joint_log_proba"]


def assert_changes_nothing(model, empty):
    before = pynb.dumps(model)
    for method in PREDICTIONS:
        assert getattr(model, method)(empty()) == []
    assert model.predict(empty(), min_confidence=0.5) == []
    model.partial_fit(empty(), []).partial_fit(empty(), [], sample_weight=[]).forget(empty(), [])
    assert pynb.dumps(model) == before


@all_models
@pytest.mark.parametrize("empty", [list, tuple, lambda: iter([])], ids=["list", "tuple", "stream"])
def test_no_rows_get_no_answers_and_change_nothing(name, empty):
    assert_changes_nothing(samples.fitted(name), empty)


@pytest.mark.parametrize("make", [GaussianNB, MultinomialNB])
@pytest.mark.parametrize(
    "library, empty",
    [
        ("numpy", lambda np: np.empty((0, 2))),
        ("numpy", lambda np: np.array([])),
        ("pandas", lambda pd: pd.DataFrame()),
        ("pandas", lambda pd: pd.DataFrame({0: [], 1: []})),
        ("polars", lambda pl: pl.DataFrame()),
        ("pyarrow", lambda pa: pa.table({})),
        ("scipy.sparse", lambda sparse: sparse.csr_matrix((0, 2))),
    ],
)
def test_an_empty_container_of_any_library(make, library, empty):
    module = pytest.importorskip(library)
    assert_changes_nothing(make().fit([[1, 2], [3, 5]], ["a", "b"]), lambda: empty(module))


@all_models
def test_a_stream_may_begin_with_no_rows(name):
    model = samples.blank(name).partial_fit([], [])
    with pytest.raises(PynbError, match="not fitted"):
        model.predict(samples.ROWS[name])
    model.partial_fit(samples.ROWS[name], samples.LABELS, sample_weight=samples.WEIGHTS)
    assert pynb.dumps(model) == pynb.dumps(samples.fitted(name))


@all_models
def test_fit_needs_rows_and_keeps_the_old_model(name):
    model = samples.fitted(name)
    with pytest.raises(PynbError, match="X has no rows$"):
        model.fit([], [])
    with pytest.raises(PynbError, match="every weight is 0"):
        model.fit(samples.ROWS[name], samples.LABELS, [0] * 6)
    assert model.class_count_ == [1.5, 3, 4.25]


def test_labels_without_rows_are_refused():
    with pytest.raises(PynbError, match="y is longer than X, which has 0 rows"):
        samples.fitted("GaussianNB").partial_fit([], ["a"])
