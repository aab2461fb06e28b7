"""The same rows and parameters give scikit-learn's posteriors, labels and fitted attributes."""

from functools import cache

import pytest

import pynb
from tests.peers import real_data

np = pytest.importorskip("numpy")
datasets = pytest.importorskip("sklearn.datasets")
naive_bayes = pytest.importorskip("sklearn.naive_bayes")
preprocessing = pytest.importorskip("sklearn.preprocessing")
text = pytest.importorskip("sklearn.feature_extraction.text")

BUNDLED = ["iris", "wine", "breast_cancer", "digits"]
CATEGORY_FILES = ["agaricus-lepiota.data", "house-votes-84.data"]
NUMBER_FILES = [name for name in real_data.LAYOUTS if name not in CATEGORY_FILES]
SKLEARN_TOKENS = r"(?u)\b\w\w+\b"
UNEQUAL = "unequal priors"  # stands for a list, whose length depends on the data

USUAL = [{}, {"alpha": 0.01, "fit_prior": False}, {"class_prior": UNEQUAL, "weighted": True}]
SETTINGS = {
    # No weights here: scikit-learn's variance floor ignores them.
    "GaussianNB": [{"var_smoothing": 1e-9}, {"var_smoothing": 0.01, "priors": UNEQUAL}],
    "MultinomialNB": USUAL,
    "ComplementNB": [{}, {"alpha": 0.01, "norm": True, "weighted": True}],
    "BernoulliNB": [*USUAL[:2], {**USUAL[2], "binarize": 3.0}],
    "CategoricalNB": [*USUAL[:2], {**USUAL[2], "min_categories": 20}],
}


def variants(*names):
    cases = [(name, params) for name in names for params in SETTINGS[name]]
    return pytest.mark.parametrize(("name", "params"), cases, ids=str)


@cache
def numbers(source):
    if source in BUNDLED:
        X, y = getattr(datasets, f"load_{source}")(return_X_y=True)
        return X.tolist(), y.tolist()
    return real_data.complete_columns(source, float)


@cache
def word_counts():
    messages, labels = real_data.messages()
    return text.CountVectorizer().fit_transform(messages), labels


def assert_close(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=1e-12, atol=1e-9, equal_nan=False)


def fit_both(name, params, X, encoded, y, model=None):
    count = len(set(y))
    priors = [2 * (k + 1) / count / (count + 1) for k in range(count)]
    params = {key: priors if value == UNEQUAL else value for key, value in params.items()}
    weights = (
        np.random.default_rng(0).uniform(0.1, 5, len(y)).tolist()
        if params.pop("weighted", False)
        else None
    )
    ours = (model or getattr(pynb, name)()).set_params(**params).fit(X, y, weights)
    return ours, getattr(naive_bayes, name)(**params).fit(encoded, y, weights)


def assert_agree(ours, theirs, X, encoded):
    assert ours.classes_ == theirs.classes_.tolist()
    assert ours.n_features_in_ == theirs.n_features_in_
    assert_close(ours.class_count_, theirs.class_count_)
    if isinstance(ours, pynb.ComplementNB):
        assert_close(ours.feature_all_, theirs.feature_all_)
    if hasattr(theirs, "theta_"):
        np.testing.assert_allclose(ours.epsilon_, theirs.epsilon_, rtol=1e-12)
        assert_close(ours.class_prior_, theirs.class_prior_)
        np.testing.assert_allclose(ours.theta_, theirs.theta_, rtol=1e-12)
        np.testing.assert_allclose(ours.var_, theirs.var_, rtol=1e-12)
    else:
        assert_close(ours.class_prior_, np.exp(theirs.class_log_prior_))
        assert_close(ours.class_log_prior_, theirs.class_log_prior_)
        for our_logs, their_logs in zip(ours.feature_log_prob_, theirs.feature_log_prob_):
            seen = np.shape(our_logs)[-1]  # They list spare categories too.
            assert_close(our_logs, their_logs[..., :seen])
        if hasattr(theirs, "category_count_"):
            assert ours.n_categories_ == theirs.n_categories_.tolist()
            assert len(ours.category_count_) == len(theirs.category_count_)
            for our_counts, their_counts in zip(ours.category_count_, theirs.category_count_):
                assert_close(our_counts, their_counts[:, their_counts.any(axis=0)])
        else:
            assert_close(ours.feature_count_, theirs.feature_count_)
    step = 1 + encoded.shape[0] // 200
    X, encoded = X[::step], encoded[::step]
    for method in ("predict_proba", "predict_log_proba", "predict_joint_log_proba"):
        assert_close(getattr(ours, method)(X), getattr(theirs, method)(encoded))
    assert ours.predict(X) == theirs.predict(encoded).tolist()


@variants("GaussianNB", "MultinomialNB", "ComplementNB", "BernoulliNB")
@pytest.mark.parametrize("source", BUNDLED + NUMBER_FILES)
def test_numbers(source, name, params):
    X, y = numbers(source)
    if name != "GaussianNB":
        X = np.abs(X).tolist()  # One of the penguins' isotope ratios is negative.
    assert_agree(*fit_both(name, params, X, X, y), X, np.array(X))


@variants("CategoricalNB")
@pytest.mark.parametrize("source", [*CATEGORY_FILES, "penguins.csv", "titanic.csv", "digits"])
def test_categories(source, name, params):
    X, y = numbers(source) if source in BUNDLED else real_data.complete_columns(source, str)
    encoder = preprocessing.OrdinalEncoder().fit(X)
    codes = encoder.transform(X)
    ours, theirs = fit_both(name, params, X, codes, y)
    assert ours.categories_ == [names.tolist() for names in encoder.categories_]
    assert_agree(ours, theirs, X, codes)


@pytest.mark.parametrize("name", SETTINGS)
def test_every_fitted_attribute_of_scikit_learns_is_there(name):
    frame = pytest.importorskip("pandas").DataFrame({"a": [0, 1, 2, 1], "b": [1, 2, 0, 1]})
    ours, theirs = fit_both(name, {}, frame, frame, [0, 0, 1, 1])
    fitted = [attribute for attribute in vars(theirs) if attribute.endswith("_")]
    assert "feature_names_in_" in fitted
    for attribute in fitted:
        assert np.shape(getattr(ours, attribute)) == np.shape(getattr(theirs, attribute)), attribute


def test_categories_that_min_categories_makes_room_for():
    X, y = numbers("digits")
    ours, theirs = fit_both("CategoricalNB", {"min_categories": [17] * 64}, X[:50], X[:50], y[:50])
    assert_close(ours.predict_proba(X[50:200]), theirs.predict_proba(X[50:200]))


def test_bernoulli_on_rows_that_are_binary_already():
    X, y = real_data.complete_columns("house-votes-84.data", str)
    X = np.array(X) == "y"
    assert_agree(*fit_both("BernoulliNB", {"binarize": None}, X, X, y), X, X)


@variants("MultinomialNB", "ComplementNB", "BernoulliNB")
def test_sparse_word_counts(name, params):
    X, y = word_counts()
    assert_agree(*fit_both(name, params, X, X, y), X, X)


@pytest.mark.parametrize(
    ("name", "ngram_range", "min_count", "params"),
    [
        ("MultinomialNB", (1, 1), 1, {}),
        ("ComplementNB", (1, 1), 1, {}),
        ("BernoulliNB", (1, 1), 1, {}),
        ("MultinomialNB", (1, 2), 3, USUAL[1]),
        ("ComplementNB", (2, 2), 2, {"alpha": 0.1}),
        ("BernoulliNB", (1, 1), 2, {"class_prior": UNEQUAL}),
        ("BernoulliNB", (1, 1), 1, {"weighted": True}),
    ],
    ids=str,
)
def test_raw_messages(name, ngram_range, min_count, params):
    messages, y = real_data.messages()
    vectorizer = text.CountVectorizer(ngram_range=ngram_range)
    counts = vectorizer.fit_transform(messages)
    frequent = np.flatnonzero(counts.sum(axis=0) >= min_count)
    kind = name.removesuffix("NB").lower()
    model = pynb.TextNB(
        kind=kind, token_pattern=SKLEARN_TOKENS, ngram_range=ngram_range, min_count=min_count
    )
    ours, theirs = fit_both(name, params, messages, counts[:, frequent], y, model)
    assert ours.feature_names_in_ == vectorizer.get_feature_names_out()[frequent].tolist()
    assert_agree(ours, theirs, messages, counts[:, frequent])


@pytest.mark.parametrize("name", ["MultinomialNB", "ComplementNB", "BernoulliNB"])
def test_the_counts_of_words_follow_feature_names_in(name):
    messages, y, weights = (
        ["win win cash", "cash at noon", "noon noon lunch"],
        ["spam", "ham", "ham"],
        [2, 0.5, 1],
    )
    vectorizer = text.CountVectorizer()
    theirs = getattr(naive_bayes, name)().fit(vectorizer.fit_transform(messages), y, weights)
    ours = pynb.TextNB(kind=name.removesuffix("NB").lower()).fit(messages, y, weights)
    assert ours.feature_names_in_ == vectorizer.get_feature_names_out().tolist()
    assert ours.feature_count_ == theirs.feature_count_.tolist()


def test_mixed_table_is_two_models_with_the_prior_counted_once():
    rows, labels = real_data.table("penguins.csv")
    X, y = zip(*[(row, label) for row, label in zip(rows, labels) if None not in row])
    cells = np.array(X, dtype=object)
    codes = preprocessing.OrdinalEncoder().fit_transform(cells[:, [0, 5]])
    sizes = np.delete(cells, [0, 5], axis=1).astype(float)
    categorical = naive_bayes.CategoricalNB().fit(codes, y)
    gaussian = naive_bayes.GaussianNB(var_smoothing=0).fit(sizes, y)
    joint = categorical.predict_joint_log_proba(codes)
    joint += gaussian.predict_joint_log_proba(sizes) - np.log(gaussian.class_prior_)
    ours, (islands, sexes) = pynb.MixedNB().fit(X, y), categorical.category_count_
    assert_close(ours.predict_joint_log_proba(X), joint)
    assert ours.category_count_ == [islands.tolist(), *[None] * 4, sexes.tolist(), None]
