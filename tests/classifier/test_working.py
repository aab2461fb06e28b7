"""`explain(row).working()` is a calculation that a student can redo from its printed numbers."""

import re
from math import exp, log, pi, prod, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pynb import BernoulliNB, CategoricalNB, ComplementNB, GaussianNB, MixedNB, TextNB
from tests.models.test_properties import CELLS, draw_problem


def density(x, mean, variance):
    return exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)


def worked_out(formula):
    for printed, python in {"×": "*", "^": "**", "; mean": ",", " variance": ""}.items():
        formula = formula.replace(printed, python)
    return eval(formula, {"N": density, "log": log, "exp": exp})


def check_working(model, row):
    """Redo each line from its formula, each product from its lines, and then the posterior."""
    text = model.explain(row).working()
    in_logs, figures, totals = "log evidence" in text, [], []
    for line in text.splitlines():
        if line.startswith("  "):
            left, _, figure = line.rpartition("  = ")
            name, formula = (re.split(r" {2,}", left.strip()) + [""])[:2]
            if name in ("product", "sum"):
                totals.append(sum(figures) if in_logs else prod(figures))
                assert float(figure) == pytest.approx(totals[-1], rel=1e-4, abs=1e-5 * in_logs)
                figures = []
                continue
            figures.append(float(figure))
            if formula and figures[-1] > -700:
                assert worked_out(formula) == pytest.approx(
                    figures[-1], rel=1e-4, abs=1e-5 * in_logs
                )
    products = [exp(total - max(totals)) for total in totals] if in_logs else totals
    [expected] = model.predict_proba([row])
    if not in_logs or max(totals) > -1e4:
        assert [each / sum(products) for each in products] == pytest.approx(expected, abs=1e-4)
    printed = re.findall(r"^P\(.*\) = (.*) = (.*)$", text, re.MULTILINE)
    assert [float(share) for _, share in printed] == pytest.approx(expected, abs=1e-6)
    return text


@pytest.mark.parametrize("name", CELLS)
@given(data=st.data())
def test_the_printed_numbers_multiply_to_the_posterior(name, data):
    problem = draw_problem(data, name)
    check_working(problem.model(), problem.query[0])


@pytest.mark.parametrize(
    "model, X, row, formula",
    [
        (CategoricalNB(), [["x"], ["x"], ["y"]], ["x"], "(2 + 1) / (2 + 2)"),
        (
            CategoricalNB(min_categories=5, alpha=0.5),
            [["x"], ["x"], ["y"]],
            ["z"],
            "(0 + 0.5) / (2 + 2.5)",
        ),
        (GaussianNB(), [[1], [5], [9]], [4], "N(4; mean 3, variance 4)"),
        (GaussianNB(priors=[0.2, 0.8]), [[1], [5], [9]], [400], "log(N(400; mean 3, variance 4))"),
        (TextNB(), ["a a", "b", "c"], "a a c", "((2 + 1) / (3 + 3))^2"),
        (TextNB(fit_prior=False), ["a a", "b", "c"], "a " * 2000, "log(1/2)"),
        (TextNB(kind="bernoulli"), ["a", "a b", "c"], "a b", "(2 + 1) / (2 + 2)"),
        (BernoulliNB(), [[1, 1], [1, 0], [0, 0]], [0, 0], "(0 + 1) / (2 + 2) × (1 + 1) / (2 + 2)"),
        (ComplementNB(), [[1, 1], [1, 0], [0, 3]], [1, 0], "((0 + 1) / (3 + 2))^-1"),
        (ComplementNB(norm=True), [[1, 1], [1, 0], [0, 3]], [1, 0], "((0 + 1) / (3 + 2))^-0.5"),
        (MixedNB(kinds={0: "bernoulli"}), [[1], [0], [1]], [0], "(0 + 1) / (1 + 2)"),
        (MixedNB(kinds={0: "bernoulli"}), [[1], [0], [None]], [1], "(1 + 1) / (2 + 2)"),
    ],
)
def test_each_kind_shows_its_own_formula(model, X, row, formula):
    assert formula in check_working(model.fit(X, ["p", "p", "q"]), row)


def test_it_stays_as_it_was_while_the_model_learns_and_sends_no_control_code():
    model = CategoricalNB().fit([["\x1b[2J"], ["y"]], ["\x07", "q"])
    why = model.explain(["\x1b[2J"])
    before = why.working()
    model.partial_fit([["\x1b[2J"]], ["q"])
    assert why.working() == before and before.replace("\n", "").isprintable()
