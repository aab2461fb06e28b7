"""The textbook is tied to the hand calculation, and the fast models are tied to the textbook."""

import ast
import shutil
import subprocess
import sys
from fractions import Fraction
from math import inf, log, nan, prod
from pathlib import Path
from statistics import NormalDist, pstdev

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pynb
from pynb import textbook
from pynb.oracle import check
from tests.support import close_to

PAGE = Path(textbook.__file__)
CELLS = {
    "GaussianNB": st.integers(-30, 30).map(lambda tenths: tenths / 10),
    "MultinomialNB": st.integers(0, 5),
    "BernoulliNB": st.integers(-1, 2),
    "CategoricalNB": st.sampled_from("abcd"),
}
every_model = pytest.mark.parametrize("name", CELLS)


@st.composite
def problems(draw, name):
    """Settings, shuffled examples and a query, for which the textbook has an answer."""
    width, gaussian = draw(st.integers(1, 4)), name == "GaussianNB"
    examples = []
    for label in "zyx"[: draw(st.integers(1, 3))]:
        size = draw(st.integers(1 + gaussian, 5))
        column = st.lists(CELLS[name], min_size=size, max_size=size, unique=gaussian)
        examples += [(list(row), label) for row in zip(*(draw(column) for _ in range(width)))]
    X, y = map(list, zip(*draw(st.permutations(examples))))
    query = [
        draw(st.sampled_from(column) if name == "CategoricalNB" else CELLS[name])
        for column in zip(*X)
    ]
    return {} if gaussian else {"alpha": draw(st.sampled_from([0.25, 1, 3]))}, X, y, query


def likelihoods_by_hand(name, rows, X, query, alpha=0):
    alpha = Fraction(alpha)
    for x, column, whole_column in zip(query, zip(*rows), zip(*X)):
        if name == "GaussianNB":
            yield NormalDist(sum(column) / len(column), pstdev(column)).pdf(x)
        elif name == "MultinomialNB":
            yield ((sum(column) + alpha) / (sum(map(sum, rows)) + alpha * len(query))) ** x
        elif name == "BernoulliNB":
            yield (sum((value > 0) == (x > 0) for value in column) + alpha) / (
                len(rows) + 2 * alpha
            )
        else:
            yield (column.count(x) + alpha) / (len(rows) + alpha * len(set(whole_column)))


@every_model
@given(st.data())
def test_it_is_the_log_of_the_prior_times_each_likelihood(name, data):
    params, X, y, query = data.draw(problems(name))
    model = getattr(textbook, name)(**params).fit(X, y)
    assert model.classes_ == sorted(set(y))
    groups = [[row for row, label in zip(X, y) if label == c] for c in model.classes_]
    joints = [
        len(rows) / len(X) * prod(likelihoods_by_hand(name, rows, X, query, **params))
        for rows in groups
    ]
    for joint, score in zip(joints, model.predict_joint_log_proba([query])[0]):
        assert score == pytest.approx(log(joint), abs=1e-9) if joint > 1e-280 else score < -640
    if sum(joints) > 1e-200:
        assert model.predict_proba([query]) == close_to([[joint / sum(joints) for joint in joints]])
        assert joints[model.classes_.index(model.predict([query])[0])] >= max(joints) * (1 - 1e-9)


@every_model
@given(st.data())
def test_the_fast_models_agree_with_it(name, data):
    params, X, y, query = data.draw(problems(name))
    page, fast = (getattr(home, name)(**params).fit(X, y) for home in (textbook, pynb))
    for rows in (
        [query],
        [query, *X] * 8,
    ):  # The fast models treat one row and a batch differently.
        assert fast.predict_joint_log_proba(rows) == close_to(
            page.predict_joint_log_proba(rows), 1e-8
        )
        assert fast.predict_proba(rows) == close_to(page.predict_proba(rows))
        for label, shares in zip(fast.predict(rows), page.predict_proba(rows)):
            assert shares[page.classes_.index(label)] >= max(shares) - 1e-9


@every_model
def test_it_passes_the_core_suite(name):
    check(getattr(textbook, name), model=name[:-2].lower(), tolerance=1e-9)


def test_a_product_too_small_for_a_float_still_gives_the_answer():
    model = textbook.MultinomialNB().fit(
        [[2, 0], [0, 2]], "ab"
    )  # Each word is 3/4 in its own class.
    assert model.predict_proba([[2001, 2000]]) == close_to([[0.75, 0.25]])


def test_a_tie_goes_to_the_first_class():
    assert textbook.GaussianNB().fit([[3], [4], [0], [1]], "bbaa").predict([[2]]) == ["a"]


@pytest.mark.parametrize("name", list(CELLS)[1:])
def test_without_smoothing_what_was_never_seen_is_impossible(name):
    model = getattr(textbook, name)(alpha=0).fit([[1, 0], [0, 1]], "ab")
    assert model.predict_joint_log_proba([[1, 0]]) == [[log(0.5), -inf]]
    assert model.predict_proba([[1, 0]]) == [[1, 0]]


@pytest.mark.parametrize(
    "model, X, y, row, cause",
    [
        (textbook.GaussianNB(), [[0.1]] * 3, "aaa", [0], "variance of 0"),
        (textbook.GaussianNB(), [[0], [1], [2]], "aab", [0], "variance of 0"),
        (textbook.GaussianNB(), [[0], [1, 2]], "aa", [0], "differ in length"),
        (textbook.GaussianNB(), [[0], [1]], "aa", [0, 1], "differ in length"),
        (textbook.GaussianNB(), [[0], [1]], "a", [0], "one label for each"),
        (textbook.GaussianNB(), [], [], [0], "some rows"),
        (textbook.GaussianNB(), [0, 1], "aa", [0], "must be a list"),
        (textbook.GaussianNB(), [[0], [None]], "aa", [0], "missing"),
        (textbook.GaussianNB(), [[0], [1], [3], [4]], "aabb", [1e17], "in every class"),
        (textbook.GaussianNB(), [[0], [1], [3], [4]], "aabb", [1e200], "in every class"),
        (textbook.MultinomialNB(), [[2], [-1]], "aa", [0], "count is below 0"),
        (textbook.MultinomialNB(), [[1]], "a", [-1], "count is below 0"),
        (textbook.MultinomialNB(), [[inf]], "a", [1], "add up to inf"),
        (textbook.MultinomialNB(alpha=-0.5), [[1]], "a", [1], "alpha is below 0"),
        (textbook.MultinomialNB(alpha=0), [[0]], "a", [1], "add up to 0"),
        (textbook.MultinomialNB(alpha=0), [[1, 0], [0, 1]], "ab", [1, 1], "impossible"),
        (textbook.BernoulliNB(), [[1]], "a", [nan], "missing"),
        (textbook.CategoricalNB(), [["sun"]], "a", ["fog"], "'fog' was never seen"),
        (textbook.CategoricalNB(), [{"sky": "sun"}], "a", ["sun"], "must be a list"),
    ],
)
def test_where_it_has_no_answer_it_says_so(model, X, y, row, cause):
    with pytest.raises(ValueError, match=f"no answer.*{cause}") as caught:
        model.fit(X, y).predict([row])
    assert caught.type is ValueError


def test_it_has_few_imports():
    source = PAGE.read_text("utf-8")
    imports = [
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, (ast.Import, ast.ImportFrom))
    ]
    assert {node.module for node in imports} <= {"math", "statistics", "collections.abc", "typing"}


LESSON = f"""
import textbook

for name in {list(CELLS)}:
    model = getattr(textbook, name)().fit([[3, 0], [4, 1], [0, 3], [1, 4]], "aabb")
    print(*model.predict([[3, 0], [0, 3]]))
try:
    model.predict([[3]])
except ValueError:
    print("refused")
"""


def test_it_runs_alone_and_every_line_of_it_runs(tmp_path):
    shutil.copy(PAGE, tmp_path)
    (tmp_path / "lesson.py").write_text(LESSON)
    trace = [
        sys.executable,
        "-S",
        "-m",
        "trace",
        "--count",
        "--missing",
        "--coverdir=.",
        "lesson.py",
    ]
    assert subprocess.check_output(trace, cwd=tmp_path, text=True) == "a b\n" * 4 + "refused\n"
    counted = next(tmp_path.glob("*textbook.cover")).read_text("utf-8").splitlines()
    assert len(counted) > 100 and not [line for line in counted if line.startswith(">>>>>>")]
