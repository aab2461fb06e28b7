from fractions import Fraction
from math import exp, fsum, inf, log, nan, prod
from pathlib import Path
from statistics import NormalDist
from types import SimpleNamespace

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from pynb import PynbError
from pynb import probability as p

SOURCE = Path(p.__file__).read_text("utf-8")
numbers, chances = st.floats(-10, 10), st.floats(0.01, 1)


def close(value):
    return pytest.approx(float(value), rel=1e-9, abs=1e-12)


def bayes_rule_agrees_with_counting(p, draw):
    both, class_only, row_only, neither = (draw(st.integers(1, 50)) for _ in range(4))
    total, in_class, like_row = (
        both + class_only + row_only + neither,
        both + class_only,
        both + row_only,
    )
    assert p.bayes_theorem(in_class / total, both / in_class, like_row / total) == close(
        both / like_row
    )


def the_naive_probability_is_the_exact_product(p, draw):
    factors = draw(st.lists(chances, max_size=6))
    assert p.naive_probability(iter(factors)) / prod(map(Fraction, factors)) == close(1)


def the_bell_has_area_1_and_the_given_mean_and_variance(p, draw):
    mean, deviation = draw(numbers), draw(st.floats(0.1, 10))
    step = deviation / 2
    slices = [
        (x, step * p.gaussian_pdf(x, mean, deviation**2))
        for x in (mean + i * step for i in range(-20, 21))
    ]
    assert fsum(area for _, area in slices) == close(1)
    assert fsum(area * x for x, area in slices) == close(mean)
    assert fsum(area * (x - mean) ** 2 for x, area in slices) == close(deviation**2)


def the_log_density_is_the_log_of_the_standard_librarys(p, draw):
    x, mean, var = draw(numbers), draw(numbers), draw(st.floats(0.5, 100))
    assert p.gaussian_log_pdf(x, mean, var) == close(log(NormalDist(mean, var**0.5).pdf(x)))


def log_sum_exp_is_the_plain_formula_at_any_offset(p, draw):
    logs, offset = (
        draw(st.lists(numbers, min_size=1, max_size=5)),
        draw(st.sampled_from([0, -1000, 1000])),
    )
    assert p.log_sum_exp(x + offset for x in logs) == close(log(fsum(map(exp, logs))) + offset)
    assert p.log_sum_exp([*logs, -1000, -inf]) == close(log(fsum(map(exp, logs))))


def normalized_weights_sum_to_1_and_keep_their_ratios(p, draw):
    weights = draw(st.lists(chances, min_size=1, max_size=5))
    shares = p.normalize(weights)
    assert fsum(shares) == close(1)
    assert [share / shares[0] for share in shares] == [
        close(weight / weights[0]) for weight in weights
    ]


def argmax_is_the_first_of_the_largest(p, draw):
    values = draw(st.lists(st.integers(-2, 2), min_size=1, max_size=6))
    best = p.argmax(iter(values))
    assert all(x < values[best] for x in values[:best]) and all(x <= values[best] for x in values)


def log_ratio_is_a_difference_of_exponents(p, draw):
    small, large = draw(st.integers(-300, 0)), draw(st.integers(0, 300))
    assert p.log_ratio(10.0**small, 10.0**large) == close((small - large) * log(10))


# Each property, with slips that it must catch: what the source says, and what it might have said.
PROPERTIES = {
    bayes_rule_agrees_with_counting: [("likelihood / evidence", "likelihood * evidence")],
    the_naive_probability_is_the_exact_product: [
        ("prod(probabilities", "prod(list(probabilities)[-1:]")
    ],
    the_bell_has_area_1_and_the_given_mean_and_variance: [
        ("(x - mean) / sqrt(var)", "(x + mean) / var"),
        ("log(2 * pi)", "log(pi)"),
    ],
    the_log_density_is_the_log_of_the_standard_librarys: [
        ("(x - mean)", "(x + mean)"),
        ("/ sqrt(var)", "/ var"),
        (" + log(var))", " + 2 * log(var))"),
    ],
    log_sum_exp_is_the_plain_formula_at_any_offset: [
        ("logs[argmax(logs)]", "0"),
        ("logs[argmax(logs)]", "min(logs)"),
        ("return largest + log(", "return log("),
    ],
    normalized_weights_sum_to_1_and_keep_their_ratios: [
        ("total = sum(weights)", "total = max(weights)")
    ],
    argmax_is_the_first_of_the_largest: [
        ("values.index(max(values))", "values.index(max(values, key=abs))"),
        ("values.index(max(values))", "len(values) - 1 - values[::-1].index(max(values))"),
    ],
    log_ratio_is_a_difference_of_exponents: [
        ("ratio > LEAST_PRECISE_RATIO", "part"),
        ("- log(whole)", "+ log(whole)"),
    ],
}


def hold(claim, module):
    @settings(phases=[Phase.generate], report_multiple_bugs=False, max_examples=40)
    @given(st.data())
    def test(data):
        claim(module, data.draw)

    test()


@pytest.mark.parametrize("claim", PROPERTIES)
def test_properties(claim):
    hold(claim, p)


@pytest.mark.parametrize(
    "claim, right, wrong", [(c, *slip) for c, slips in PROPERTIES.items() for slip in slips]
)
def test_the_properties_catch_planted_bugs(claim, right, wrong):
    assert right in SOURCE
    names = {"__package__": "pynb"}
    exec(SOURCE.replace(right, wrong), names)
    with pytest.raises((AssertionError, ArithmeticError, ValueError)):
        hold(claim, SimpleNamespace(**names))


def test_figures():
    assert p.bayes_theorem(prior=0.3, likelihood=0.7, evidence=0.4) == pytest.approx(
        0.525, abs=1e-12
    )
    assert p.naive_probability([0.7, 0.8, 0.6]) == pytest.approx(0.336, abs=1e-12)
    assert p.gaussian_pdf(2, 1.5, 0.5) == pytest.approx(0.4393912894677224, abs=1e-12)
    assert p.gaussian_log_pdf(-3, 1, 4) == pytest.approx(log(NormalDist(1, 2).pdf(-3)), abs=1e-12)


def test_logs_survive_where_probabilities_round_to_zero():
    assert p.log_sum_exp([-1e4, -1e4 + log(3)]) == pytest.approx(-1e4 + log(4), abs=1e-11)
    assert p.log_sum_exp([-inf, -inf]) == -inf
    assert p.log_ratio(1e-200, 1e200) == pytest.approx(-400 * log(10))


@pytest.mark.parametrize(
    "function, arguments",
    [
        (p.bayes_theorem, (0.5, 0.5, 0)),
        (p.gaussian_pdf, (0, 0, 0)),
        (p.normalize, ([0, 0],)),
        (p.normalize, ([-1, 2],)),
        (p.argmax, ([],)),
        (p.argmax, ([1, nan],)),
        (p.log_sum_exp, ([nan, 1],)),
    ],
)
def test_what_is_undefined_is_refused(function, arguments):
    with pytest.raises(PynbError):
        function(*arguments)
