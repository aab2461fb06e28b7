"""Small inputs that break other libraries, each with the right answer or the step that refuses."""

import json
from pathlib import Path

import pytest

import pynb

CASES = [
    json.loads(line)
    for line in (Path(__file__).parent / "cases.jsonl").read_text("utf-8").splitlines()
]


def in_one_batch(model, X, y, weights):
    return model.fit(X, y, sample_weight=weights)


def row_by_row(model, X, y, weights):
    for i in range(len(X)):
        model.partial_fit([X[i]], [y[i]], sample_weight=weights and [weights[i]])
    return model


@pytest.mark.parametrize("copies", [1, 30], ids=["few queries", "many queries"])
@pytest.mark.parametrize("train", [in_one_batch, row_by_row])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, train, copies):
    step = "fit"
    try:
        model = getattr(pynb, case["model"])(**case["params"])
        train(model, case["X"], case["y"], case.get("sample_weight"))
        step = "query"
        answers = model.predict_proba(case["query"] * copies)
    except pynb.PynbError:
        assert step == case.get("refused", case.get("or_refused"))
    else:
        assert "refused" not in case
        assert answers == [pytest.approx(row, abs=1e-9) for row in case["proba"] * copies]
