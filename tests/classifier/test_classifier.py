import copy
import pickle
import tracemalloc
from collections import defaultdict, namedtuple
from concurrent.futures import ThreadPoolExecutor

import pytest

from pynb import GaussianNB, MultinomialNB, PynbError, TextNB, dumps
from tests import samples
from tests.support import sweep

all_models = pytest.mark.parametrize("name", samples.ROWS)


@all_models
def test_before_training(name):
    model = samples.blank(name)
    model.partial_fit(samples.ROWS[name], samples.LABELS, sample_weight=[0] * 6)
    assert not hasattr(model, "classes_")
    with pytest.raises(PynbError, match="not fitted yet"):
        model.predict(samples.ROWS[name])


@all_models
def test_copies_are_equal_and_independent(name):
    model, rows = samples.fitted(name), samples.ROWS[name]
    answers = model.predict_proba(rows)
    for twin in (copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        assert twin.predict_proba(rows) == answers
        twin.partial_fit(rows[:1], samples.LABELS[-1:])
        assert twin.predict_proba(rows) != answers == model.predict_proba(rows)


@all_models
def test_prediction_changes_nothing_and_is_safe_from_threads(name):
    model, rows = samples.fitted(name), samples.ROWS[name]
    before = dumps(model)
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(model.predict_proba, [rows] * 32))
    assert answers == [samples.fitted(name).predict_proba(rows)] * 32
    assert dumps(model) == before


def test_settings():
    model = MultinomialNB(alpha=0.5).fit([[1]], ["a"])
    with pytest.raises(
        PynbError, match="must be one of 'alpha', 'class_prior', 'fit_prior', not 'alfa'"
    ):
        model.set_params(fit_prior=False, alfa=2)
    assert (repr(model), model.classes_) == ("MultinomialNB(alpha=0.5)", ["a"])
    assert not hasattr(model.set_params(alpha=1.0), "classes_")
    with pytest.raises(RuntimeError, match="as_sklearn"):
        model.__sklearn_tags__()


def test_what_a_caller_holds_cannot_change_the_model():
    priors = [0.25, 0.75]
    model = GaussianNB(priors=priors).fit([[0], [0]], ["a", "b"])
    priors.reverse()
    model.classes_.reverse()
    assert (model.predict([[0]]), model.class_prior_) == (["b"], [0.25, 0.75])


@pytest.mark.parametrize("priors", [[0.1, 0.9], {"b": 0.9, "a": 0.1}])
def test_priors_are_matched_at_prediction(priors):
    model = GaussianNB(priors=priors).partial_fit([[0]], ["b"], classes=["z"])
    assert model.theta_ == [[0]]
    with pytest.raises(PynbError, match="do not match the classes"):
        model.predict([[0]])
    assert model.partial_fit([[0]], ["a"]).predict_proba([[0]]) == [pytest.approx([0.1, 0.9])]


@pytest.mark.parametrize("labels", [[True, False], [2.5, -1.0], [(1, "b"), (1, "a")], [b"y", b"x"]])
def test_labels_keep_their_type_and_ties_go_to_the_first(labels):
    model = GaussianNB().fit([[0], [0]], labels)
    assert repr(model.classes_) == repr(labels[::-1])
    assert repr(model.predict([[0]])) == repr(labels[1:])


def test_named_columns():
    model = (
        GaussianNB().fit([{"y": 0}, {"x": 5, "y": 2}], ["a", "a"]).partial_fit([{"z": 1}], ["a"])
    )
    assert (model.feature_names_in_, model.n_features_in_, model.theta_) == (
        ["y", "x", "z"],
        3,
        [[1, 5, 1]],
    )
    row = defaultdict(float, y=1)
    assert model.explain(row).skipped == ["x", "z"] and list(row) == ["y"]
    assert model.predict([{"x": 1, "y": 1, "z": 1, "extra": "text"}]) == ["a"]


def test_a_generator_may_reuse_its_row():
    def rows(buffer):
        for buffer[0] in (1, 2, 6):
            yield buffer

    assert GaussianNB().fit(rows([0]), iter("aaa")).theta_ == [[3]]


@pytest.mark.parametrize(
    "model, row", [(GaussianNB, lambda i: [i + 0.5]), (TextNB, lambda i: f"word{i % 9}")]
)
def test_memory_does_not_grow_with_the_rows_of_a_generator(model, row):
    def peak(count):
        tracemalloc.start()
        model().fit(map(row, range(count)), (i % 2 for i in range(count)))
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(6_000) * 1.2 > peak(sweep(60_000, quick=12_000))


def test_the_explanation_puts_the_strongest_evidence_first():
    model = TextNB().fit(
        ["win win win the", "the the cat"], ["spam", "ham"]
    )  # in sevenths and sixths
    assert str(model.explain("the win zzz")).splitlines() == [
        "Predicted: spam",
        "log score     ham    spam  favours",
        "(prior)    -0.693  -0.693",
        "win        -1.792  -0.560  spam",
        "the        -0.693  -1.253  ham",
        "(total)    -3.178  -2.506  spam",
        "Left out: zzz",
        "Probabilities: spam 0.662, ham 0.338",  # 4/7 · 2/7 against 1/6 · 3/6
    ]
    assert "the prior decides" in str(model.explain("zzz"))


def test_the_explanation_sends_no_control_code():
    text = str(TextNB().fit([["\x1b[2J"]], ["\x07\u202e"]).explain(["\x1b[2J", "\r"]))
    assert text.replace("\n", "").isprintable() and r"\x1b[2J" in text


def test_a_named_tuple_goes_by_name():
    model = GaussianNB().fit([{"u": 0, "v": 9}, {"u": 9, "v": 0}], ["a", "b"])
    row = namedtuple("Row", "v u")(v=9, u=0)
    assert model.predict([row]) == ["a"]
    assert model.partial_fit([row], ["a"]).theta_[0] == [0, 9]
