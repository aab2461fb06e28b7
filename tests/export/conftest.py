from functools import partial

import pytest

from pynb import PynbError
from tests.export.runners import CONFIDENCES, WITH_FILES, WITHOUT_FILES, postgres_server, sql
from tests.support import only_in_full


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as execute:
        yield execute


@pytest.fixture
def run(request, target):
    if target not in ("python", "sqlite"):
        only_in_full()
    if target == "postgres":
        return partial(sql, request.getfixturevalue("postgres"))
    if target in WITHOUT_FILES:
        return WITHOUT_FILES[target]
    return partial(WITH_FILES[target], folder=request.getfixturevalue("tmp_path"))


@pytest.fixture
def agree(run, target):
    """Check that the predictors answer each row as their models do, or refuse it as they do."""

    def check(cases):
        tolerance = 1e-3 if target in ("c", "c-double", "uno") else 1e-6
        results = run(cases)
        assert list(map(len, results)) == [len(rows) for _, rows in cases]
        for (model, rows), answers in zip(cases, results):
            for row, answer in zip(rows, answers):
                try:
                    [expected] = model.predict_proba([row])
                except PynbError:
                    assert answer is None, (model, row)
                    continue
                if answer is None:  # Only far from every class may a predictor give up.
                    [scores] = model.predict_joint_log_proba([row])
                    assert max(scores) < -0.99e8, (model, row, expected)
                    continue
                assert answer[1] == pytest.approx(expected, abs=tolerance), (model, row)
                assert expected[answer[0]] >= max(expected) - 2 * tolerance, (model, row)
                for least, is_sure in zip(CONFIDENCES, *answer[2:]) if answer[2:] else ():
                    if not 1e-12 < abs(max(expected) - least) < tolerance:
                        [label] = model.predict([row], least)
                        assert is_sure == (label is not None), (model, row, least)

    return check
