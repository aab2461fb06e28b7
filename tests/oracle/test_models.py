"""pynb's own models, held to exact arithmetic."""

from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pynb
from pynb.oracle import check, exact_proba
from pynb.oracle.exact.model import ExactModel, Example

from .helpers import ALL_MODELS, every_suite, examples, report_on, sampled


def model_class(name):
    return getattr(pynb, name.title() + "NB")


@pytest.mark.parametrize("model", sampled(ALL_MODELS, 0, 1))
def test_the_models_pass_every_suite(model):
    report = report_on(model_class(model), model, every_suite(model), tolerance=1e-9)
    assert report.ok and not report.unsupported, str(report)


@pytest.mark.parametrize("model", sampled(ALL_MODELS, 1, 6))
def test_the_models_pass_the_edge_cases_for_32_bits(model):
    check(model_class(model), model, "edge", precision=32)


@pytest.mark.parametrize(
    ("model", "suite"),
    sampled(
        [("gaussian", "edge weights"), *((m, every_suite(m)) for m in ("gaussian", "mixed"))], 0
    ),
)
def test_a_ddof_of_1_is_the_convention_and_nothing_else(model, suite, unshrunk):
    factory = partial(model_class(model), ddof=1)
    assert report_on(factory, model, suite, allow="variance-ddof-1", tolerance=1e-9).ok
    (finding,) = report_on(factory, model, suite).findings
    assert finding.cause == "it divides variances by n - 1 (variance-ddof-1)"


def magnitudes(limit):
    """Sizes from 10**-limit to 10**limit, the two ends included."""
    return st.one_of(st.sampled_from([-limit, 0, limit]), st.floats(-limit, limit)).map(
        lambda e: 10.0**e
    )


def lists(elements, length):
    return st.lists(elements, min_size=length, max_size=length)


def rows_of(draw, cells, count):
    return [[draw(cell) for cell in cells] for _ in range(count)]


@st.composite
def labelled(draw):
    """Labels, and weights that are absent, ordinary, all extreme alike, or extreme and mixed."""
    y = [0, 1, *draw(st.lists(st.integers(0, 2), min_size=1, max_size=7))]
    unit = draw(magnitudes(49))
    weight = draw(st.sampled_from([st.integers(1, 5), st.floats(unit, 10 * unit), magnitudes(50)]))
    weights = draw(lists(weight, 2)) + draw(
        lists(st.one_of(weight, weight, weight, st.just(0)), len(y) - 2)
    )
    return y, draw(st.sampled_from([weights, weights, weights, None]))


@st.composite
def measurements(draw):
    """Cells of one column: a cluster at some scale and offset, or values of every size at once."""
    scale, offset = draw(magnitudes(95)), draw(st.sampled_from([0, 0, 30, -5000]))
    cluster = st.integers(-400, 400).map(lambda n: scale * (offset + n / 100))
    few = st.integers(0, 2).map(lambda n: scale * n)
    anything = st.tuples(st.sampled_from([1, -1, 0]), magnitudes(100)).map(
        lambda pair: pair[0] * pair[1]
    )
    cell = draw(st.sampled_from([cluster, cluster, few, anything]))
    return st.one_of(cell, cell, cell, cell, st.none()) if draw(st.booleans()) else cell


def trained_three_ways(name, params, X, y, weights):
    """Yield the model with the accuracy promised for it: fitted at once, row by row, and merged."""

    def fitted(rows):
        return model_class(name)(**params).fit(X[rows], y[rows], weights and weights[rows])

    yield fitted(slice(None)), 1e-9
    online = fitted(slice(1))
    for i in range(1, len(X)):
        online.partial_fit([X[i]], [y[i]], sample_weight=weights and [weights[i]])
    yield online, 1e-7
    yield fitted(slice(1, None, 2)).merge(fitted(slice(0, None, 2))), 1e-7


def assert_valid(proba):
    assert all(0 <= p <= 1 for p in proba) and sum(proba) == pytest.approx(1, abs=1e-12)


def assert_agrees(name, params, X, y, weights, row, accurate=True):
    try:
        (exact,) = exact_proba(name, X, y, [row], weights, **params)
    except pynb.PynbError:
        with pytest.raises(pynb.PynbError):
            model_class(name)(**params).fit(X, y, weights).predict_proba([row])
        return
    for model, tolerance in trained_three_ways(name, params, X, y, weights):
        (proba,) = model.predict_proba([row])
        assert_valid(proba)
        if accurate:
            assert proba == pytest.approx(exact, abs=tolerance)


@examples(150, 12)
@given(st.data(), labelled(), st.lists(measurements(), min_size=1, max_size=3))
def test_gaussian_is_accurate_near_the_data_and_valid_far_from_it(data, labels, cells):
    y, weights = labels
    X = rows_of(data.draw, cells, len(y))
    params = data.draw(st.sampled_from([{}, {}, {"ddof": 1}, {"var_smoothing": 1e-9}]))
    examples = list(map(Example, X, y, weights or [1] * len(y)))
    columns = ExactModel("gaussian", examples, {}, {}).columns
    if params and not columns:
        params = {}  # no spread anywhere, which var_smoothing refuses
    columns = ExactModel("gaussian", examples, params, {}).columns
    near, far = [None] * len(cells), [None] * len(cells)
    for j, normals in columns.items():
        mean, variance = map(float, data.draw(st.sampled_from(normals)))
        if all(normal.mean**2 <= 10**8 * normal.variance for normal in normals):
            near[j] = mean + data.draw(st.floats(-10, 10)) * variance**0.5
        reach = data.draw(st.floats(-1, 1)) * data.draw(magnitudes(100))
        far[j] = mean + reach * min(float(normal.variance) for normal in normals) ** 0.5
        if any((abs(far[j] - normal.mean) / 1e100) ** 2 > normal.variance for normal in normals):
            far[j] = None
    assert_agrees("gaussian", params, X, y, weights, near)
    assert_agrees("gaussian", params, X, y, weights, far, accurate=False)


@given(st.lists(st.integers(-9, 9), min_size=2, max_size=4), st.integers(-160, 160), magnitudes(99))
def test_gaussian_is_right_far_out_where_the_fitted_variances_are_equal(means, power, reach):
    """Far out, the last bit of a variance decides. Here floats give every class the same one."""
    scale = 2.0**power
    X = [[(mean + side) * scale, side * scale] for mean in means for side in (-1, 1)]
    y = [label for label in range(len(means)) for _ in range(2)]
    for row in ([0, reach * scale], [reach * scale, 0], [-reach * scale, reach * scale]):
        assert_agrees("gaussian", {}, X, y, None, row)


ALPHAS = st.sampled_from([1.0, 0.0, 1e-10, 0.5, 1e6])


@pytest.mark.parametrize(
    ("name", "params"), [("multinomial", {}), ("complement", {}), ("complement", {"norm": True})]
)
@examples(60, 6)
@given(data=st.data(), labels=labelled(), alpha=ALPHAS, width=st.integers(1, 4))
def test_counts_of_any_size(name, params, data, labels, alpha, width):
    y, weights = labels
    small, any_size = st.integers(0, 5), st.one_of(st.just(0), magnitudes(100))
    X = rows_of(data.draw, [data.draw(st.sampled_from([small, any_size]))] * width, len(y))
    arguments = (name, {"alpha": alpha, **params}, X, y, weights)
    assert_agrees(*arguments, data.draw(lists(small, width)))
    assert_agrees(*arguments, data.draw(lists(any_size, width)), accurate=False)


@pytest.mark.parametrize(
    ("name", "cell", "options"),
    [
        ("bernoulli", [0, 1, -1e100, 1e-100, 1e100], [{}, {"binarize": 1.0}, {"fit_prior": False}]),
        ("categorical", [0, 1, 2, 1e100, None], [{}, {"min_categories": 3}, {"min_categories": 9}]),
    ],
)
@examples(60, 10)
@given(data=st.data(), labels=labelled(), alpha=ALPHAS, width=st.integers(1, 4))
def test_flags_and_categories(name, cell, options, data, labels, alpha, width):
    y, weights = labels
    row, *X = rows_of(data.draw, [st.sampled_from(cell)] * width, 1 + len(y))
    assert_agrees(name, {"alpha": alpha, **data.draw(st.sampled_from(options))}, X, y, weights, row)


MESSAGES = st.lists(
    st.sampled_from(["win", "Win", "cash!", "a", "noon", "café", "東京", ""]), max_size=5
).map(" ".join)
TEXT_SETTINGS = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["multinomial", "bernoulli", "complement"]),
        "alpha": st.sampled_from([1, 0.5]),
    },
    optional={"ngram_range": st.just((1, 2)), "min_count": st.just(2), "analyzer": st.just("char")},
)
WEIGHTS = st.one_of(st.none(), lists(st.integers(1, 3), 5))


@given(TEXT_SETTINGS, lists(MESSAGES, 5), WEIGHTS, MESSAGES)
def test_messages(params, X, weights, message):
    assert_agrees("text", params, ["win win noon", *X[1:]], [0, 1, 0, 1, 2], weights, message)


CELLS = {
    "kg": st.integers(0, 9),
    "coat": st.sampled_from("abc"),
    "tame": st.integers(-1, 2),
    "note": MESSAGES,
}
PETS = st.fixed_dictionaries({key: st.one_of(st.none(), cell, cell) for key, cell in CELLS.items()})


@given(
    lists(PETS, 5),
    WEIGHTS,
    PETS,
    st.sampled_from(["gaussian", "categorical", "ignore"]),
    st.integers(0, 2),
)
def test_mixed_columns(X, weights, row, kg, ddof):
    params = {"kinds": {"tame": "bernoulli", "note": "text", "kg": kg}, "alpha": 0.5, "ddof": ddof}
    assert_agrees("mixed", params, X, [0, 1, 0, 1, 2], weights, row)
