import math
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pynb import GaussianNB, MixedNB, PynbError, metrics
from pynb.datasets import load_iris
from tests.support import close_to

TRUE, PREDICTED = "aaaabbc", "aaabbaa"
RATIOS = ["precision_score", "recall_score", "f1_score"]


def outcomes(labels):
    pair = st.tuples(st.sampled_from(labels), st.sampled_from(labels))
    return st.lists(pair, min_size=1, max_size=30).map(lambda pairs: list(map(list, zip(*pairs))))


def test_by_hand():
    assert metrics.confusion_matrix(TRUE, PREDICTED) == [[3, 1, 0], [1, 1, 0], [1, 0, 0]]
    assert metrics.confusion_matrix(TRUE, PREDICTED, labels="ba") == [[1, 1], [1, 3]]
    assert metrics.accuracy_score(iter(TRUE), iter(PREDICTED)) == 4 / 7
    assert metrics.precision_score(TRUE, PREDICTED, average=None) == [3 / 5, 1 / 2, 0]
    assert metrics.recall_score(TRUE, PREDICTED, average="macro") == pytest.approx(
        (3 / 4 + 1 / 2) / 3
    )
    assert metrics.f1_score(TRUE, PREDICTED, average="weighted") == pytest.approx(
        (4 * 6 / 9 + 2 / 2) / 7
    )


def test_log_loss_by_hand():
    loss = metrics.log_loss("bb", [[0.75, 0.25], [1, 0]], labels="ab")
    assert loss == pytest.approx((math.log(4) + 52 * math.log(2)) / 2)


def test_area_by_hand():
    """Of the six pairs of a b and an a, the b is higher in four and level in one."""
    scores = [0.1, 0.4, 0.7, 0.4, 0.9]
    assert metrics.roc_auc_score("aaabb", scores) == 4.5 / 6
    assert metrics.roc_auc_score("aaabb", [[1 - p, p] for p in scores]) == 4.5 / 6


def test_a_report_spells_out_control_codes():
    assert "\x1b" not in metrics.classification_report(["\x1b[2J"], ["\x1b[2J"])


ROWS = [[0], [1], [2], [3], [10], [11], [12], [13], [20], [21], [22], [23]]
TWO, THREE = (GaussianNB(), ROWS[:8], "aaaabbbb"), (GaussianNB(), ROWS, "aaaabbbbcccc")


@pytest.mark.parametrize(
    "call, said, followed",
    [
        (
            partial(metrics.f1_score, "ab", "ab"),
            "pos_label=1 .* one of .'a', 'b'",
            {"pos_label": "b"},
        ),
        (
            partial(metrics.f1_score, "abc", "abc"),
            "classes, not 3; pass average='macro'",
            {"average": "macro"},
        ),
        (partial(metrics.log_loss, "a", [[0.5, 0.5]]), "pass labels=", {"labels": "ab"}),
        (
            partial(metrics.roc_auc_score, "abc", [[1, 0, 0]] * 3),
            "multi_class='ovr'",
            {"multi_class": "ovr"},
        ),
        (
            partial(metrics.cross_val_score, *TWO, cv=2, scoring="f1"),
            "pos_label=1",
            {"pos_label": "b"},
        ),
        (
            partial(metrics.cross_val_score, *THREE, cv=2, scoring="f1"),
            "f1_macro",
            {"scoring": "f1_macro"},
        ),
        (
            partial(metrics.cross_val_score, *THREE, cv=2, scoring="roc_auc"),
            "neg_",
            {"scoring": "neg_log_loss"},
        ),
    ],
)
def test_advice_can_be_followed(call, said, followed):
    with pytest.raises(PynbError, match=said):
        call()
    call(**followed)


@pytest.mark.parametrize(
    "library, maker", [("pandas", "DataFrame"), ("polars", "DataFrame"), ("pyarrow", "table")]
)
def test_tables_and_their_columns(library, maker):
    make = getattr(pytest.importorskip(library), maker)
    table = make({"true": list(TRUE), "predicted": list(PREDICTED)})
    assert metrics.confusion_matrix(table["true"], table["predicted"]) == [
        [3, 1, 0],
        [1, 1, 0],
        [1, 0, 0],
    ]
    square = make({"a": [0.75, 0.5], "b": [0.25, 0.5]})
    assert (
        metrics.log_loss("ab", square)
        == metrics.log_loss("ab", square["b"])
        == -math.log(0.75 * 0.5) / 2
    )
    assert metrics.roc_auc_score("ab", square) == metrics.roc_auc_score("ab", square["b"]) == 1
    penguins = make({"kg": [3.0, 3.5, 4.0, 8.0, 8.5, 9.0], "kind": list("aaabbb")})
    model = MixedNB(kinds={"kind": "ignore"})
    assert metrics.cross_val_predict(model, penguins, penguins["kind"], cv=3) == list("aaabbb")
    with pytest.raises(PynbError, match="an entry for each row"):
        metrics.accuracy_score(square, "ab")


class Memory:
    """Right on exactly the rows that it was fitted on."""

    def fit(self, X, y):
        self.known = dict(zip(X, y))
        return self

    def predict(self, X):
        return [self.known.get(row, "never seen") for row in X]


def test_cross_validation_tests_on_unseen_rows_and_leaves_the_model_alone():
    model = Memory()
    assert metrics.cross_val_score(model, iter([1, 2, 3, 4, 5, 3]), "aabbbb", cv=2) == [
        1 / 3,
        1 / 3,
    ]
    assert vars(model) == {}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: metrics.accuracy_score([1, 2], [1]), r"\[2, 1\]"),
        (lambda: metrics.accuracy_score([], []), "above 0"),
        (lambda: metrics.accuracy_score([1], ["1"]), "sorted"),
        (lambda: metrics.accuracy_score([1.0], [math.nan]), "missing"),
        (lambda: metrics.accuracy_score([1], [[0.2, 0.8]]), "one label for each row"),
        (lambda: metrics.f1_score([0, 1, 2], [0, 1, 2]), "average='macro'"),
        (lambda: metrics.f1_score("ab", "ab"), "pos_label=1"),
        (lambda: metrics.f1_score([0], [1], average="mean"), "not 'mean'"),
        (lambda: metrics.confusion_matrix([0], [1], labels=["0"]), "none of the labels"),
        (lambda: metrics.classification_report([0], [1], target_names=["no"]), "1 names for the 2"),
        (lambda: metrics.log_loss("aa", [[0.5, 0.5]] * 2), "labels=model.classes_"),
        (lambda: metrics.log_loss("ab", [[0.5, 0.5], [-0.7, -0.7]]), "row 1"),
        (lambda: metrics.log_loss("ab", [[0.5, math.nan]] * 2), "row 0: expected a number"),
        (lambda: metrics.log_loss("ab", [[0.5, 0.5], [1]]), "row 1: expected a number"),
        (lambda: metrics.log_loss("ac", [[0.5, 0.5]] * 2, labels="ab"), "holds 'c'"),
        (lambda: metrics.roc_auc_score("aa", [0.1, 0.2]), "2 or more classes"),
        (
            lambda: metrics.roc_auc_score("abc", [0.1, 0.2, 0.3], multi_class="ovr"),
            "a score for each",
        ),
        (lambda: metrics.roc_auc_score("ab", ["0", "1"]), "row 0: expected a number"),
        (lambda: metrics.accuracy_score({1, 2}, [1, 2]), "not this set"),
        (lambda: metrics.cross_val_predict(GaussianNB, "ab", "ab"), r"such as GaussianNB\(\)"),
        (lambda: metrics.cross_val_predict(Memory(), "ab", "ab", method="proba"), "not 'proba'"),
        (lambda: metrics.cross_val_score(Memory(), "ab", "ab", scoring="auc"), "not 'auc'"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises(PynbError, match=cause):
        call()


@pytest.mark.filterwarnings("ignore::UserWarning")
class TestAgainstScikitLearn:
    @classmethod
    def setup_class(cls):
        cls.theirs = pytest.importorskip("sklearn.metrics")

    @given(
        outcomes(["ant", "bee", "a very long name"]),
        st.sampled_from(["macro", "weighted", "micro", None]),
    )
    def test_averages(self, outcome, average):
        for name in RATIOS:
            expected = getattr(self.theirs, name)(*outcome, average=average)
            assert getattr(metrics, name)(*outcome, average=average) == pytest.approx(
                expected, abs=1e-12
            )

    @given(outcomes([0, 1]), st.sampled_from(RATIOS), st.integers(0, 1), st.integers(0, 1))
    def test_binary(self, outcome, name, pos_label, zero_division):
        options = {"pos_label": pos_label, "zero_division": zero_division}
        expected = getattr(self.theirs, name)(*outcome, **options)
        assert getattr(metrics, name)(*outcome, **options) == pytest.approx(expected, abs=1e-12)

    def test_report(self):
        outcome, names = (list(TRUE), list(PREDICTED)), ["ant", "bee", "a very long name"]
        for options in [{}, {"digits": 4, "target_names": names}]:
            expected = self.theirs.classification_report(*outcome, **options)
            assert metrics.classification_report(*outcome, **options) == expected
        expected = self.theirs.classification_report(*outcome, output_dict=True)
        report = metrics.classification_report(*outcome, output_dict=True)
        assert report == {name: pytest.approx(score) for name, score in expected.items()}

    def test_arrays(self):
        X, y = pytest.importorskip("sklearn.datasets").load_wine(return_X_y=True)
        model = pytest.importorskip("sklearn.naive_bayes").GaussianNB().fit(X[:, :2], y)
        predicted, proba = model.predict(X[:, :2]), model.predict_proba(X[:, :2])
        assert metrics.log_loss(y, proba) == pytest.approx(
            self.theirs.log_loss(y, proba), abs=1e-12
        )
        assert (
            metrics.confusion_matrix(y, predicted)
            == self.theirs.confusion_matrix(y, predicted).tolist()
        )

    @pytest.mark.parametrize(
        "scoring", ["accuracy", "f1_macro", "precision_weighted", "neg_log_loss"]
    )
    def test_cross_validation(self, scoring):
        job = pytest.importorskip("sklearn.naive_bayes").GaussianNB(), *load_iris()
        expected = pytest.importorskip("sklearn.model_selection").cross_val_score(
            *job, cv=7, scoring=scoring
        )
        assert metrics.cross_val_score(*job, cv=7, scoring=scoring) == pytest.approx(
            expected, abs=1e-12
        )

    @pytest.mark.parametrize("scoring", ["f1", "recall", "roc_auc"])
    def test_cross_validation_of_two_classes(self, scoring):
        X, y = load_iris()
        job = (
            pytest.importorskip("sklearn.naive_bayes").GaussianNB(),
            X[50:],
            [label - 1 for label in y[50:]],
        )
        expected = pytest.importorskip("sklearn.model_selection").cross_val_score(
            *job, scoring=scoring
        )
        assert metrics.cross_val_score(*job, scoring=scoring) == pytest.approx(expected, abs=1e-12)

    @pytest.mark.filterwarnings("ignore::RuntimeWarning")
    @pytest.mark.parametrize("method", ["predict", "predict_proba", "predict_log_proba"])
    def test_cross_val_predict_where_a_fold_holds_all_of_a_class(self, method):
        X, y = load_iris()
        y[70] = -1
        theirs = pytest.importorskip("sklearn.naive_bayes").GaussianNB(var_smoothing=1e-3)
        expected = pytest.importorskip("sklearn.model_selection").cross_val_predict(
            theirs, X, y, method=method
        )
        got = metrics.cross_val_predict(GaussianNB(var_smoothing=1e-3), X, y, method=method)
        assert got == close_to(expected.tolist())

    @given(st.lists(st.tuples(st.sampled_from("ab"), st.integers(-3, 3)), max_size=30))
    def test_area_with_ties(self, pairs):
        y, scores = zip(("b", 0), ("a", 1), *pairs)
        assert metrics.roc_auc_score(y, scores) == pytest.approx(
            self.theirs.roc_auc_score(y, scores), abs=1e-12
        )

    @pytest.mark.parametrize("way", ["ovr", "ovo"])
    def test_area_of_three_classes(self, way):
        X, y = load_iris()
        X, y = [row[1:2] for row in X[30:140]], y[30:140]
        shares = GaussianNB().fit(X, y).predict_proba(X)
        expected = self.theirs.roc_auc_score(y, shares, multi_class=way)
        assert metrics.roc_auc_score(y, shares, multi_class=way) == pytest.approx(
            expected, abs=1e-12
        )
