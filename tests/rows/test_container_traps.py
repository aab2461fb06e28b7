"""Arrays and frames that are easy to misread."""

import pytest

from pynb import (
    BernoulliNB,
    CategoricalNB,
    ComplementNB,
    GaussianNB,
    MultinomialNB,
    PynbError,
    TextNB,
)

np = pytest.importorskip("numpy")
pd = pytest.importorskip("pandas")
sparse = pytest.importorskip("scipy.sparse")

count_models = pytest.mark.parametrize("model_type", [MultinomialNB, BernoulliNB, ComplementNB])
X, Y = [[3, 0], [0, 3]], ["a", "b"]


@count_models
def test_a_frame_with_a_misspelt_column_is_refused(model_type):
    model = model_type().fit(pd.DataFrame(X, columns=["goal", "vote"]), Y)
    with pytest.raises(PynbError, match="Vote"):
        model.predict(pd.DataFrame(X, columns=["goal", "Vote"]))


@count_models
def test_a_frame_numbered_from_one_is_not_shifted(model_type):
    assert model_type().fit(X, Y).predict(pd.DataFrame(X[::-1], columns=[1, 2])) == ["b", "a"]


def test_a_frame_of_shuffled_positions_is_never_misread():
    table = pd.DataFrame(X, columns=[1, 0])
    with pytest.raises(PynbError, match="positions out of order"):
        GaussianNB().fit(table, Y)
    assert GaussianNB().fit(X, Y).predict(table) == ["b", "a"]


def test_a_lone_categorical_column_with_a_gap_keeps_its_integers():
    codes = [2**60, 2**60 + 1]
    model = CategoricalNB().fit(pd.DataFrame({"id": pd.Categorical([*codes, None])}), [0, 1, 1])
    assert model.categories_ == [codes]


def test_dates_in_nanoseconds_do_not_become_integers():
    dates = np.array(["2020-01-01", "2020-01-02"], "datetime64[ns]")
    assert GaussianNB().fit(X, dates).classes_ == list(dates)


@pytest.mark.parametrize("convert", [sparse.csr_matrix, sparse.csr_array])
def test_a_sparse_row_is_explained(convert):
    assert MultinomialNB().fit(X, Y).explain(convert(X)[1]).label == "b"


def test_numpy_strings_become_plain_words():
    model = TextNB().fit([list(np.array(["goal"])), list(np.array(["vote"]))], Y)
    assert repr(model.feature_names_in_) == "['goal', 'vote']"


@pytest.mark.filterwarnings(
    "ignore:overflow"
)  # NumPy warns of a trial sum, which is then thrown away.
def test_small_floats_are_summed_without_overflow():
    assert GaussianNB().fit([[np.float16(60000)]] * 2, ["a", "a"]).theta_ == [[60000]]


def test_a_missing_value_is_refused_as_a_parameter():
    with pytest.raises(PynbError, match="fit_prior"):
        MultinomialNB(fit_prior=pd.NA).fit(X, Y)


def test_records_and_single_rows_of_a_frame_go_by_name():
    model = GaussianNB().fit(pd.DataFrame(X, columns=["u", "v"]), Y)
    swapped = pd.DataFrame(X, columns=["v", "u"])
    for rows in (swapped.to_records(index=False), swapped.itertuples()):
        assert model.predict(rows) == ["b", "a"]
    assert model.explain(swapped[:1]).label == "b"
    with pytest.raises(PynbError, match="no columns"):
        model.fit(swapped[[]], Y)
