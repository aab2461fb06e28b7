"""What `CalibratedNB` makes of gaps, far-out numbers, messages in a table, and given priors."""

import json
import random
from functools import reduce
from math import log, nan, sqrt

import pytest

import pynb
from pynb import CalibratedNB, PynbError
from pynb.fitted import Fitted
from tests.models.calibrated.test_model import bells, loss, reloaded, unweighted
from tests.support import close_to


def statement(size, seed=0):
    """Only the column that is filled tells a refund from a purchase."""
    rng = random.Random(seed)
    y = rng.choices(["purchase", "refund"], [7, 3], k=size)
    return [{"debit" if k == "purchase" else "credit": rng.uniform(5, 90)} for k in y], y


def in_calls(X, y, step):
    model = CalibratedNB()
    for start in range(0, len(y), step):
        model.partial_fit(X[start : start + step], y[start : start + step])
    return model


def saved_gaps(model):
    return json.loads(pynb.dumps(model))["state"].get("gaps")


def test_a_gap_by_hand():
    model = unweighted([["p"], [None], ["p"], [None]], ["a", "a", "b", "b"], [2, 6, 17, 2])
    weight = 27 / 30 / 2**0.1 / sqrt(2)  # trust in 27 rows of two terms, and the starting weight
    in_a = log((6 * 27 + 8) / (8 * 8 + 8))
    in_b = log((2 * 27 + 13.5) / (8 * 19 + 13.5))
    expected = [log(8 / 27) + weight * in_a, log(19 / 27) + weight * in_b]
    assert model.predict_joint_log_proba([[None]]) == close_to([expected])


@pytest.mark.parametrize("value", [1.5, "word", True, "a note that has many words in it"])
def test_a_gap_is_evidence_in_every_kind_of_column(value):
    rows = [{"x": value, "same": 1}, {"x": None, "same": 1}] * 30
    model = reloaded(CalibratedNB().fit(rows, ["filled", "empty"] * 30))
    queries = [{"x": value}, {"x": None}, {"x": nan}, {"same": 1}, {}]
    expected = ["filled"] + ["empty"] * 4
    assert [model.predict([row], min_confidence=0.9)[0] for row in queries] == expected
    assert model.predict(queries * 20, min_confidence=0.9) == expected * 20
    assert model.predict([{"same": 1}] * 50) == ["empty"] * 50


def test_a_gap_adds_nothing_where_training_had_none():
    model = CalibratedNB().fit(*bells(50))
    assert model.predict([[None] * 3], min_confidence=0) == [None]
    assert model.explain([None, 1, 1]).skipped == [0]


def test_explain_shows_a_gap_and_adds_up():
    model = CalibratedNB().fit(*statement(100))
    why = model.explain({"credit": 20.0})
    assert why.terms["debit"]["refund"] > why.terms["debit"]["purchase"]
    assert "debit = (missing)" in why.working() and "credit = 20.0" in why.working()
    totals = [why.log_prior[k] + sum(own[k] for own in why.terms.values()) for k in model.classes_]
    assert model.predict_joint_log_proba([{"credit": 20.0}]) == close_to([totals])


def test_every_route_counts_the_same_gaps():
    X, y = statement(90)
    expected = {"debit": {"refund": y.count("refund")}, "credit": {"purchase": y.count("purchase")}}
    more = [{"debit": None, "fee": 1.0}, {}], ["purchase", "other"]
    singles = [CalibratedNB().fit([row], [k]) for row, k in zip(X, y)]
    for model in [
        CalibratedNB().fit(X, y),
        CalibratedNB().fit([{"debit": None, "credit": nan, **row} for row in X], y),
        in_calls(X, y, 1),
        reduce(CalibratedNB.merge, singles),
        CalibratedNB().fit(X, y).partial_fit(*more).forget(*more),
        CalibratedNB().fit(X, y, [4] * 90).fade(0.25),
    ]:
        assert saved_gaps(model) == expected
        assert model.score(*statement(100, seed=1)) == 1


def test_forgetting_the_only_gap_makes_gaps_no_evidence_again():
    model = CalibratedNB().fit(*bells(20)).partial_fit([[None, 1, 1]], [0])
    assert saved_gaps(model) == [[0, [[0, 1]]]]
    assert saved_gaps(model.forget([[None, 1, 1]], [0])) is None


@pytest.mark.parametrize(
    "gaps",
    [{"fee": {"refund": 1}}, {"debit": {"gift": 1}}, {"debit": {"refund": 99}}, {"debit": {}}],
)
def test_a_file_with_impossible_gaps_is_refused(gaps):
    document = json.loads(pynb.dumps(CalibratedNB().fit(*statement(20))))
    document["state"]["gaps"] = gaps
    with pytest.raises(PynbError, match="not a valid pynb model"):
        pynb.loads(json.dumps(document))


def test_the_range_by_hand():
    model = CalibratedNB().fit([[0], [2], [10], [12]], ["a", "a", "b", "b"])
    reach = 20 * sqrt(26)  # The whole column is wider than either class.
    assert Fitted(model).ranges() == {0: pytest.approx((1 - reach, 11 + reach))}


@pytest.mark.parametrize("size", [1, 100])
@pytest.mark.parametrize("far", [9999, -9999.0, 1e300])
def test_a_far_out_number_is_left_out(far, size):
    X, y = bells(100)
    model = CalibratedNB().fit(X, y)
    expected = model.predict_proba([[None, *row[1:]] for row in X[:size]])
    assert model.predict_proba([[far, *row[1:]] for row in X[:size]]) == close_to(expected)
    assert model.predict([[far] * 3] * size, min_confidence=0) == [None] * size
    assert model.explain([far, 0, 0]).skipped == [0]


def test_a_heavy_tail_and_a_rare_distant_class_keep_their_evidence():
    rng = random.Random(0)
    y = [i % 500 == 0 for i in range(5000)]
    X = [[rng.lognormvariate(9 if is_fraud else 3, 1)] for is_fraud in y]
    term = CalibratedNB().fit(X, y).explain([3 * max(X)[0]]).terms[0]
    assert term[True] > term[False] + 1


def notes(size):
    rng = random.Random(0)
    words = [["lunch", "home", "mum", "later", "train"], ["win", "cash", "prize", "free", "claim"]]
    y = [i % 2 for i in range(size)]
    rows = [{"note": " ".join(rng.choices(words[k], k=4)), "city": "New York"} for k in y]
    return [{"note": "ok", "city": "New York"}, *rows[1:]], y


@pytest.mark.parametrize("step", [1, 2, 7, 60])
def test_a_column_of_messages_is_text_however_the_rows_come(step):
    X, y = notes(60)
    model = reloaded(in_calls(X, y, step))
    named = CalibratedNB(kinds={"note": "text"}).fit(X, y)
    assert model.kinds_ == {"note": "text", "city": "categorical"}
    assert json.loads(pynb.dumps(model))["columns"] == json.loads(pynb.dumps(named))["columns"]
    assert model.predict([{"note": "Claim it"}, {"note": "home soon"}]) == [1, 0]
    assert model.forget(X[:50], y[:50]).class_count_ == [5, 5]


def test_a_model_of_too_few_messages_merges_with_one_of_text():
    X, y = notes(60)
    few, many = CalibratedNB().fit(X[:1], y[:1]), CalibratedNB().fit(X[1:], y[1:])
    assert few.merge(many).kinds_ == many.merge(few).kinds_ == many.kinds_ != few.kinds_


def test_categories_that_are_named_or_declared_stay_categories():
    pandas = pytest.importorskip("pandas")
    X, y = notes(60)
    frame = pandas.DataFrame(X)
    assert CalibratedNB().fit(frame, y).kinds_["note"] == "text"
    assert CalibratedNB().fit(frame.astype("category"), y).kinds_["note"] == "categorical"
    assert CalibratedNB(kinds={"note": "categorical"}).fit(X, y).kinds_["note"] == "categorical"


def test_a_refused_call_leaves_categories_as_they_were():
    X, y = notes(60)
    model = CalibratedNB().fit(X[:2], y[:2])
    before = pynb.dumps(model)
    with pytest.raises(PynbError, match="is not text"):
        model.partial_fit([*X, {"note": 5}], [*y, 0])
    assert pynb.dumps(model) == before


def test_calibrating_does_not_take_categories_for_messages():
    X, y = notes(60)
    model = CalibratedNB().fit(X[:2], y[:2]).calibrate(X, y)
    assert model.kinds_["note"] == "categorical" and loss(model, X, y) < 1


@pytest.mark.parametrize("priors", [{"fit_prior": False}, {"class_prior": {0: 0.5, 1: 0.5}}])
def test_other_priors_shift_the_odds_and_leave_the_weights(priors):
    X, y = bells(300)
    X, y = X[::2] + X[1:60:2], y[::2] + y[1:60:2]  # 150 and 30
    usual, even = CalibratedNB().fit(X, y), reloaded(CalibratedNB(**priors).fit(X, y))
    [(p, q)], [(even_p, even_q)] = usual.predict_proba(X[:1]), even.predict_proba(X[:1])
    assert p / q == pytest.approx(5 * even_p / even_q)
    assert even.weights_ == usual.weights_


def test_a_prior_of_0_rules_a_class_out():
    X, y = bells(90, classes=3)
    answers = CalibratedNB(class_prior=[0.5, 0.5, 0]).fit(X, y).predict_proba(X)
    assert {last for _, _, last in answers} == {0}


def test_a_column_that_pruning_empties_takes_its_gaps_with_it():
    X = [["win", "so"], ["win", None], ["lunch", "so"], ["lunch", None], ["lunch", None]] * 5
    y = [0, 0, 1, 1, 1] * 5
    model = CalibratedNB(kinds={0: "text", 1: "text"}).fit(X, y)
    small = model.pruned(2)
    assert saved_gaps(model) and saved_gaps(small) is None
    assert pynb.loads(pynb.dumps(small)).predict_proba(X) == small.predict_proba(X)
