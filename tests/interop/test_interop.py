"""from_sklearn gives scikit-learn's posteriors or refuses; as_sklearn works inside its tools."""

import pickle
import pickletools
import subprocess
import sys

import pytest

import pynb
from pynb import PynbError
from pynb.interop import as_sklearn, from_sklearn
from tests.support import ROOT, slow

pytest.importorskip("sklearn")
pytest.importorskip("pandas")

import numpy as np
import pandas as pd
from sklearn import naive_bayes as nb
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_digits, load_iris
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

# Digits has constant columns, and gaps in its codes.
X, Y = (part[:200] for part in load_digits(n_class=3, return_X_y=True))
IRIS, SPECIES = load_iris(return_X_y=True)
WEIGHTS = np.random.default_rng(0).uniform(0, 3, len(Y)).round()  # Some are 0.
MESSAGES = [
    "Win the big prize, win it NOW",
    "the prize draw is free: call now",
    "Free café voucher in the draw",
    "See you at the café at noon",
    "Call me when you see the big dog",
    "is the dog at home? I am not",
    "Your invoice is due, call the bank",
]
KINDS = ["spam"] * 3 + ["ham"] * 3 + ["bill"]
QUERIES = [*MESSAGES, "", "unheard of", "win win the the prize zebra", "CAFÉ cafe big the prize"]
FIVE = ["GaussianNB", "MultinomialNB", "ComplementNB", "BernoulliNB", "CategoricalNB"]
COUNT_MODELS = [nb.MultinomialNB, nb.ComplementNB, nb.BernoulliNB]


def assert_close(ours, theirs, tolerance=1e-9):
    np.testing.assert_allclose(ours, theirs, rtol=1e-12, atol=tolerance, equal_nan=False)


def assert_carried_over(fitted, query):
    model = pynb.loads(pynb.dumps(from_sklearn(fitted)))
    assert repr(model.classes_) == repr(fitted.classes_.tolist())
    # In logs, as most of these posteriors are too near 0 or 1 to show a difference.
    assert_close(model.predict_log_proba(query), fitted.predict_log_proba(query))


def assert_refused(fitted, cause):
    with pytest.raises(PynbError, match=f"cannot convert.*{cause}"):
        from_sklearn(fitted)


def test_importing_interop_does_not_import_scikit_learn():
    code = "import sys, pynb.interop; assert not {'sklearn', 'numpy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


# from_sklearn


@pytest.mark.filterwarnings("ignore:alpha too small")
@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["unweighted", "weighted"])
@pytest.mark.parametrize(
    "estimator",
    [
        *[getattr(nb, name)() for name in FIVE],
        nb.GaussianNB(priors=np.array([0.7, 0.2, 0.1]), var_smoothing=0.1),
        nb.MultinomialNB(alpha=0.01, fit_prior=False),
        nb.MultinomialNB(alpha=0, force_alpha=False),
        nb.MultinomialNB(alpha=[0.5] * 64, class_prior=[1, 2, 5]),
        nb.ComplementNB(norm=np.True_, class_prior=[0.7, 0.2, 0.1]),
        nb.BernoulliNB(binarize=7.5, alpha=np.float32(0.3), class_prior=(0.7, 0.2, 0.1)),
        nb.CategoricalNB(alpha=0.1, min_categories=20, fit_prior=False),
    ],
    ids=lambda estimator: repr(estimator)[:50],
)
def test_posteriors_carry_over(estimator, weights):
    assert_carried_over(clone(estimator).fit(X, Y, weights), X)


@pytest.mark.parametrize("name", FIVE)
@pytest.mark.parametrize(
    "labels", [Y > 0, Y * 1.0, np.array(list("cab"))[Y], Y.astype(str).astype(object)]
)
def test_labels_keep_their_type(name, labels):
    assert_carried_over(getattr(nb, name)().fit(X, labels), X[:5])


@pytest.mark.parametrize("name", FIVE)
def test_named_columns_are_matched_by_name(name):
    frame = pd.DataFrame(X).add_prefix("pixel ")
    fitted = getattr(nb, name)().fit(frame, Y)
    model = from_sklearn(fitted)
    assert model.feature_names_in_ == list(frame.columns)
    for query in (frame.iloc[:, ::-1], frame.to_dict("records"), X):
        assert_close(model.predict_log_proba(query), fitted.predict_log_proba(frame))


@pytest.mark.parametrize("name", FIVE)
def test_a_converted_model_goes_on_learning(name):
    settings = {"min_categories": 17} if name == "CategoricalNB" else {}
    first, second = (
        from_sklearn(getattr(nb, name)(**settings).fit(X[k::3], Y[k::3])) for k in (0, 1)
    )
    model = first.merge(second).partial_fit(X[2::3], Y[2::3])
    assert_close(
        model.predict_log_proba(X), getattr(nb, name)(**settings).fit(X, Y).predict_log_proba(X)
    )


def test_binarize_none_carries_over_only_from_binary_rows():
    assert_carried_over(nb.BernoulliNB(binarize=None).fit(X > 7, Y), X > 7)
    assert_refused(nb.BernoulliNB(binarize=None).fit(X, Y), "binarize=None")


def test_categories_come_from_every_batch():
    fitted = (
        nb.CategoricalNB().partial_fit([[0], [5]], [0, 1], classes=[0, 1]).partial_fit([[1]], [0])
    )
    assert from_sklearn(fitted).min_categories == [6]
    assert_carried_over(fitted, [[code] for code in range(6)])


def test_gaussian_after_partial_fit():
    fitted = nb.GaussianNB(var_smoothing=0.001)
    for start in range(3):
        fitted.partial_fit(IRIS[start::3] * (start + 1), SPECIES[start::3], classes=[0, 1, 2])
    assert_carried_over(fitted, IRIS)


def test_negative_variance_is_refused():
    # The second batch's far larger epsilon_ is subtracted from variances that never had it added.
    fitted = nb.GaussianNB().partial_fit([[0], [0.1], [1], [1.1]], [0, 0, 1, 1], classes=[0, 1])
    fitted.partial_fit([[-1e5], [1e5]], [1, 1])
    assert_refused(fitted, "column 0: .*negative variance")


@pytest.mark.parametrize("var_smoothing", [1e-9, *np.logspace(-9, -3, 7)])
def test_float32_carries_over_to_its_own_precision(var_smoothing):
    rows = np.column_stack([IRIS, np.zeros(150)]).astype("float32")
    fitted = nb.GaussianNB(var_smoothing=var_smoothing).fit(rows, SPECIES)
    assert_close(from_sklearn(fitted).predict_proba(rows), fitted.predict_proba(rows), 1e-5)


@pytest.mark.parametrize(
    ("fitted", "cause"),
    [
        (nb.GaussianNB(), "not fitted"),
        (pynb.GaussianNB(), "pynb.models.gaussian.GaussianNB"),
        (type("GaussianNB", (nb.GaussianNB,), {})().fit(X, Y), "not a model of sklearn"),
        (make_pipeline(StandardScaler(), nb.GaussianNB()).fit(X, Y), "StandardScaler"),
        (nb.GaussianNB(var_smoothing=0).fit(X, Y), "column 0: its variance is 0"),
        (nb.GaussianNB().fit([[1], [1], [2]], [0, 1, 1], [1, 1, 0]), "no column varies"),
        (nb.GaussianNB().partial_fit(X, Y, classes=[0, 1, 2, 3]), "class 3: it has no rows"),
        (nb.MultinomialNB().fit(X, Y, Y != 1), "class 1: it has no rows"),
        (nb.MultinomialNB(alpha=np.arange(1, 65)).fit(X, Y), "alpha="),
        (nb.MultinomialNB().fit(X, Y).set_params(alpha=2), "feature_log_prob_"),
        (nb.CategoricalNB().fit(X, Y).set_params(alpha=2), "feature_log_prob_"),
        (nb.BernoulliNB().fit(X, Y).set_params(fit_prior=False), "the priors"),
        (nb.GaussianNB().fit(X, Y).set_params(priors=[0.7, 0.2, 0.1]), "the priors"),
    ],
)
def test_refused_models(fitted, cause):
    assert_refused(fitted, cause)


@pytest.mark.parametrize("model_type", COUNT_MODELS)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"ngram_range": (1, 3)},
        {"ngram_range": (2, 2)},
        {"ngram_range": (1, 2), "min_df": 2},
        {"max_df": 0.5},
        {"max_features": 6},
        {"stop_words": "english"},
        {"token_pattern": r"(\w)\w*"},
        {"vocabulary": ["win", "zebra", "dog", "call", "the"]},
        {"dtype": np.float32, "encoding": "latin-1"},
    ],
    ids=str,
)
def test_text_pipelines_carry_over(model_type, options):
    pipeline = make_pipeline(CountVectorizer(**options), model_type(alpha=0.5))
    assert_carried_over(pipeline.fit(MESSAGES, KINDS), QUERIES)


@pytest.mark.parametrize(
    "steps",
    [
        (CountVectorizer(binary=True), nb.BernoulliNB(binarize=None)),
        (CountVectorizer(), nb.BernoulliNB(binarize=0.5, fit_prior=False)),
        (CountVectorizer(), "passthrough", nb.MultinomialNB(class_prior=[0.7, 0.2, 0.1])),
    ],
)
def test_more_text_pipelines_carry_over(steps):
    assert_carried_over(make_pipeline(*steps).fit(MESSAGES, KINDS), QUERIES)


@pytest.mark.parametrize("model_type", COUNT_MODELS)
def test_a_converted_pipeline_goes_on_learning(model_type):
    pipeline = make_pipeline(CountVectorizer(), model_type())
    model = from_sklearn(pipeline.fit(MESSAGES[:4], KINDS[:4])).partial_fit(MESSAGES[4:], KINDS[4:])
    assert_close(model.predict_proba(QUERIES), pipeline.fit(MESSAGES, KINDS).predict_proba(QUERIES))


@pytest.mark.parametrize("model_type", COUNT_MODELS)
def test_a_converted_pipeline_forgets_a_message_and_its_words(model_type):
    pipeline = make_pipeline(CountVectorizer(), model_type())
    model = from_sklearn(pipeline.fit(MESSAGES, KINDS)).forget(MESSAGES[2:3], KINDS[2:3])
    pipeline.fit(MESSAGES[:2] + MESSAGES[3:], KINDS[:2] + KINDS[3:])
    assert "voucher" not in model.feature_names_in_
    assert_close(model.predict_log_proba(QUERIES), pipeline.predict_log_proba(QUERIES))


@pytest.mark.parametrize(
    "options",
    [
        {"binary": True},
        {"lowercase": False},
        {"strip_accents": "unicode"},
        {"analyzer": "char"},
        {"analyzer": str.split},
        {"preprocessor": str.upper},
        {"tokenizer": str.split, "token_pattern": None},
        {"stop_words": "english", "ngram_range": (1, 2)},
        {"stop_words": ["the"], "vocabulary": ["the", "win"]},
        {"dtype": bool},
    ],
    ids=lambda options: " ".join(options),
)
def test_refused_vectorizer_options(options):
    pipeline = make_pipeline(CountVectorizer(**options), nb.MultinomialNB()).fit(MESSAGES, KINDS)
    assert_refused(pipeline, next(iter(options)))


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ((TfidfVectorizer(), nb.MultinomialNB()), "TfidfVectorizer"),
        ((CountVectorizer(), TfidfTransformer(), nb.MultinomialNB()), "TfidfTransformer"),
        ((CountVectorizer(), nb.ComplementNB(norm=True)), "norm=True"),
        ((CountVectorizer(), nb.BernoulliNB(binarize=1)), "binarize=1"),
        ((CountVectorizer(), nb.BernoulliNB(binarize=None)), "binarize=None"),
    ],
)
def test_refused_pipelines(steps, cause):
    assert_refused(make_pipeline(*steps).fit(MESSAGES, KINDS), cause)


@pytest.mark.parametrize("vectorizer", [CountVectorizer(), CountVectorizer().fit(MESSAGES)])
def test_a_vectorizer_that_the_classifier_was_not_fitted_on_is_refused(vectorizer):
    assert_refused(make_pipeline(vectorizer, nb.MultinomialNB().fit(X, Y)), "vocabulary")


# as_sklearn


def twins(name):
    settings = {"GaussianNB": {"var_smoothing": 1e-9}, "CategoricalNB": {"min_categories": 17}}.get(
        name, {}
    )
    return as_sklearn(getattr(pynb, name)(**settings)), getattr(nb, name)(**settings)


@pytest.mark.parametrize("name", FIVE)
@pytest.mark.parametrize("scoring", ["accuracy", "neg_log_loss", "roc_auc"])
def test_cross_val_score(name, scoring):
    labels = np.array(["even", "odd"])[Y % 2]
    rows = X[:, 18:22]  # few enough for the posteriors to stay clear of 0 and 1
    ours, theirs = (
        cross_val_score(twin, rows, labels, scoring=scoring, cv=3) for twin in twins(name)
    )
    assert_close(ours, theirs)


@slow
def test_grid_search_over_a_pipeline_in_two_processes():
    grid = {"gaussiannb__var_smoothing": np.logspace(-3, 0, 3)}
    ours, theirs = (
        GridSearchCV(
            make_pipeline(StandardScaler(), twin), grid, scoring="neg_log_loss", n_jobs=jobs
        )
        for twin, jobs in zip(twins("GaussianNB"), (2, 1))
    )
    scores = [search.fit(IRIS, SPECIES).cv_results_["mean_test_score"] for search in (ours, theirs)]
    assert_close(*scores)
    assert ours.best_estimator_[-1].model_.var_smoothing == theirs.best_estimator_[-1].var_smoothing


@pytest.mark.parametrize("frozen", [False, True])
def test_calibration(frozen):
    estimators = [
        FrozenEstimator(t.fit(IRIS, SPECIES)) if frozen else t for t in twins("GaussianNB")
    ]
    ours, theirs = (
        CalibratedClassifierCV(each).fit(IRIS, SPECIES).predict_proba(IRIS) for each in estimators
    )
    assert_close(ours, theirs, 1e-6)  # An optimizer stands between the posteriors and these.


def test_raw_text_goes_in():
    ours = as_sklearn(pynb.TextNB(token_pattern=CountVectorizer().token_pattern))
    theirs = make_pipeline(CountVectorizer(), nb.MultinomialNB())
    options = {"X": MESSAGES[:6], "y": KINDS[:6], "cv": 3, "scoring": "neg_log_loss"}
    assert_close(cross_val_score(ours, **options), cross_val_score(theirs, **options))


def test_a_frame_with_names_and_gaps_goes_in():
    penguins = pd.read_csv(ROOT / "examples" / "data" / "penguins.csv")
    species = penguins.pop("species")
    calibrated = CalibratedClassifierCV(as_sklearn(pynb.MixedNB(kinds={"year": "ignore"})))
    assert calibrated.fit(penguins, species).score(penguins, species) >= 0.96


def test_the_calibrated_model_takes_a_frame_or_messages():
    penguins = pd.read_csv(ROOT / "examples" / "data" / "penguins.csv")
    species, estimator = penguins.pop("species"), as_sklearn(pynb.CalibratedNB())
    assert cross_val_score(estimator, penguins, species).mean() >= 0.96
    assert estimator.fit(penguins, species).feature_names_in_.tolist() == list(penguins.columns)
    bare = pynb.CalibratedNB().fit(MESSAGES, KINDS)
    assert_close(estimator.fit(MESSAGES, KINDS).predict_proba(QUERIES), bare.predict_proba(QUERIES))
    assert not hasattr(estimator, "feature_names_in_")


@pytest.mark.parametrize("name", FIVE)
def test_every_prediction_method_after_weighted_partial_fit(name):
    ours, theirs = twins(name)
    weights = np.full(len(Y), 2) if name == "GaussianNB" else WEIGHTS
    for start in (0, 1):
        ours.partial_fit(X[start::2], Y[start::2], sample_weight=weights[start::2])
    theirs.fit(X, Y, weights)
    for method in ("predict", "predict_proba", "predict_log_proba", "predict_joint_log_proba"):
        assert_close(getattr(ours, method)(X), getattr(theirs, method)(X))


@pytest.mark.parametrize("name", [*FIVE, "TextNB", "MixedNB", "CalibratedNB"])
def test_a_fitted_model_is_copied_and_survives_pickling(name):
    model = getattr(pynb, name)().fit(
        [["a"], ["b"]] if name == "TextNB" else [[0, 1], [1, 0]], ["x", "y"]
    )
    row = ["b"] if name == "TextNB" else [1, 0]
    estimator = as_sklearn(model).partial_fit([row], ["y"])
    assert (model.class_count_, estimator.model_.class_count_) == ([1, 1], [1, 2])
    assert pickle.loads(pickle.dumps(estimator)).predict([row]).tolist() == ["y"]
    assert clone(estimator).get_params() == model.get_params()
    for untrained in (clone(estimator), estimator.set_params(**model.get_params())):
        with pytest.raises(NotFittedError):
            untrained.predict([row])


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize("name", ["MultinomialNB", "BernoulliNB", "CategoricalNB"])
def test_a_class_announced_before_its_rows_has_a_column(name):
    labels = np.array(["ant", "bee", "caterpillar"])[Y]
    ours, theirs = twins(name)
    for part, classes in (Y == 1, ["caterpillar", "bee", "ant"]), (Y == 0, None), (Y == 2, None):
        ours = pickle.loads(pickle.dumps(ours.partial_fit(X[part], labels[part], classes)))
        theirs.partial_fit(X[part], labels[part], classes)
        assert ours.classes_.tolist() == theirs.classes_.tolist()
        assert ours.predict(X).tolist() == theirs.predict(X).tolist()
        for method in ("predict_proba", "predict_log_proba", "predict_joint_log_proba"):
            assert_close(getattr(ours, method)(X), getattr(theirs, method)(X))


def test_one_against_the_rest_with_a_class_yet_to_come():
    model = OneVsRestClassifier(as_sklearn(pynb.MultinomialNB()))
    model.partial_fit([[3, 0], [0, 3]], [0, 1], classes=[0, 1, 2])
    assert_close(model.predict_proba([[1, 0]]), [[0.8, 0.2, 0]])


def test_a_label_that_was_not_announced_is_refused_until_it_is():
    estimator = as_sklearn(pynb.GaussianNB()).partial_fit([[0]], [0], classes=[0, 1])
    with pytest.raises(PynbError, match="label 2: it is not in classes"):
        estimator.partial_fit([[5]], [2])
    assert estimator.model_.classes_ == [0]
    assert estimator.partial_fit([[5]], [2], classes=[0, 1, 2]).classes_.tolist() == [0, 1, 2]
    assert estimator.fit([[5]], [7]).classes_.tolist() == [7]


def test_only_columns_named_by_text_are_feature_names():
    frame = pd.DataFrame(IRIS, columns=list("dcba"))
    ours, theirs = (twin.fit(frame, SPECIES) for twin in twins("GaussianNB"))
    np.testing.assert_array_equal(ours.feature_names_in_, theirs.feature_names_in_, strict=True)
    text = as_sklearn(pynb.TextNB()).fit(MESSAGES, KINDS)
    for unnamed in clone(ours), clone(ours).fit(IRIS, SPECIES), ours.fit([{5: 1.0}], [0]), text:
        assert not hasattr(unnamed, "feature_names_in_")


def test_a_bare_model_in_a_pipeline_names_the_wrapper():
    with pytest.raises(RuntimeError, match="as_sklearn"):
        cross_val_score(make_pipeline(StandardScaler(), pynb.GaussianNB()), IRIS, SPECIES)


@pytest.mark.parametrize("model", [pynb.GaussianNB, nb.GaussianNB()])
def test_only_a_pynb_model_is_wrapped(model):
    with pytest.raises(PynbError, match="takes a pynb model"):
        as_sklearn(model)


# Each is a refusal, in pynb's own words. The docstring of as_sklearn gives the reasons.
EXPECTED_FAILURES = {
    "check_all_zero_sample_weights_error",
    "check_classifier_data_not_an_array",
    "check_dtype_object",
    "check_estimators_empty_data_messages",
    "check_fit2d_predict1d",
    "check_n_features_in_after_fitting",
    "check_sample_weights_not_an_array",
}
FOR_COUNTS = {"check_estimators_nan_inf", "check_positive_only_tag_during_fit"}


@slow
@pytest.mark.filterwarnings("ignore:invalid value encountered in cast")
@pytest.mark.parametrize(
    ("model", "more"), [(pynb.GaussianNB(), set()), (pynb.MultinomialNB(), FOR_COUNTS)]
)
def test_check_estimator(model, more):
    pytest.importorskip("sklearn", minversion="1.9")  # Earlier releases have other checks.
    results = check_estimator(as_sklearn(model), on_fail=None, on_skip=None)
    failures = {
        each["check_name"]: each["exception"] for each in results if each["status"] == "failed"
    }
    assert set(failures) == EXPECTED_FAILURES | more
    for error in failures.values():
        assert isinstance(error.__cause__ or error, PynbError)


def test_a_pickled_estimator_names_nothing_private():
    data = pickle.dumps(as_sklearn(pynb.GaussianNB()).fit([[1], [2]], [0, 1]), 3)
    names = {argument for code, argument, _ in pickletools.genops(data) if code.name == "GLOBAL"}
    assert {name for name in names if "pynb" in name} == {
        "pynb new_model",
        "pynb.interop as_sklearn",
    }
    assert pickle.loads(data).predict([[2]]).tolist() == [1]


def test_scikit_learn_1_5_is_told_which_models_take_gaps():
    assert as_sklearn(pynb.GaussianNB())._more_tags() == {"allow_nan": True}
    assert as_sklearn(pynb.MultinomialNB())._more_tags() == {"allow_nan": False}


def test_pickled_estimators_of_0_3_0_open_and_go_on_learning():
    saved = pickle.loads((ROOT / "tests" / "interop" / "estimators_of_0.3.0.pickle").read_bytes())
    # It has learned 0 and 2 as "a", and 2 and 4 as "c". "b" was only announced.
    fitted = saved["fitted"]
    assert_close(fitted.predict_proba([[2]]), [[0.5, 0, 0.5]])
    assert clone(fitted).get_params() == pynb.GaussianNB().get_params()
    assert fitted.partial_fit([[8], [10]], ["b", "b"]).model_.theta_ == [[1], [9], [3]]
    assert saved["unfitted"].get_params() == pynb.CalibratedNB(analyzer="char").get_params()


def test_a_misspelled_parameter_changes_nothing():
    estimator = as_sklearn(pynb.GaussianNB()).fit([[1], [9]], ["a", "b"])
    with pytest.raises(ValueError, match="'ddof'.*not 'dof'"):
        estimator.set_params(var_smoothing=1, dof=1)
    assert (estimator.var_smoothing, estimator.predict([[8]]).tolist()) == (None, ["b"])


def test_ddof_is_a_parameter_of_the_estimator():
    estimator = clone(as_sklearn(pynb.GaussianNB())).set_params(ddof=1).fit(IRIS, SPECIES)
    assert_close(estimator.model_.var_, [IRIS[k == SPECIES].var(axis=0, ddof=1) for k in range(3)])


def test_a_faded_model_is_wrapped_with_its_weights():
    faded = pynb.MultinomialNB().fit(X[:100], Y[:100]).fade(0.25)
    ours = pickle.loads(pickle.dumps(as_sklearn(faded))).partial_fit(X[100:], Y[100:])
    theirs = nb.MultinomialNB().fit(X, Y, [0.25] * 100 + [1] * 100)
    assert_close(ours.predict_log_proba(X), theirs.predict_log_proba(X))


def test_a_pruned_model_keeps_its_vocabulary_until_it_is_fitted_again():
    estimator = as_sklearn(pynb.TextNB().fit(["win win the", "the cat"], ["spam", "ham"]).pruned(2))
    assert estimator.partial_fit(["cash"], ["spam"]).model_.feature_names_in_ == ["cat", "win"]
    assert estimator.fit(["cash"], ["spam"]).model_.feature_names_in_ == ["cash"]


def test_an_empty_batch_fits_nothing_and_gets_an_empty_table():
    estimator = as_sklearn(pynb.GaussianNB()).partial_fit([], [], classes=[0, 1, 2])
    with pytest.raises(NotFittedError):
        estimator.predict([[1]])
    estimator.partial_fit([[0], [4]], [0, 1]).partial_fit([], [])
    assert estimator.predict([]).shape == (0,)
    assert estimator.predict_proba(np.empty((0, 1))).shape == (0, 3)


@pytest.mark.parametrize("name", FIVE)
def test_a_converted_model_has_the_same_fitted_attributes(name):
    rows = np.random.default_rng(0).integers(0, 4, (len(Y), 5))  # Every code occurs.
    fitted = getattr(nb, name)().fit(rows, Y, WEIGHTS)
    model = from_sklearn(fitted)
    attributes = [attribute for attribute in vars(fitted) if attribute.endswith("_")]
    assert len(attributes) >= 6
    for attribute in attributes:
        assert_close(getattr(model, attribute), getattr(fitted, attribute), 1e-15)


@pytest.mark.parametrize("name", ["MultinomialNB", "BernoulliNB", "CategoricalNB"])
def test_a_converted_model_fades(name):
    faded = from_sklearn(getattr(nb, name)().fit(X, Y)).fade(0.25)
    theirs = getattr(nb, name)().fit(X, Y, np.full(len(Y), 0.25))
    assert_close(faded.predict_log_proba(X), theirs.predict_log_proba(X))


def test_a_converted_model_takes_ddof():
    model = from_sklearn(nb.GaussianNB(var_smoothing=0).fit(IRIS, SPECIES)).with_params(ddof=1)
    assert_close(model.var_, [IRIS[k == SPECIES].var(axis=0, ddof=1) for k in range(3)])


def test_a_converted_model_is_pruned_as_pynbs_own_is():
    pipeline = make_pipeline(CountVectorizer(), nb.MultinomialNB()).fit(MESSAGES, KINDS)
    own = pynb.TextNB(token_pattern=pipeline[0].token_pattern).fit(MESSAGES, KINDS)
    converted = from_sklearn(pipeline)
    assert_close(converted.pruned(5).predict_proba(QUERIES), own.pruned(5).predict_proba(QUERIES))
