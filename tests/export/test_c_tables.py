"""The data in both C headers, against sums done by hand. These tests need no compiler."""

import re
from math import inf, log, nan, sqrt

import pytest

from pynb import (
    BernoulliNB,
    CalibratedNB,
    CategoricalNB,
    ComplementNB,
    GaussianNB,
    MixedNB,
    MultinomialNB,
    TextNB,
)
from pynb.export import to_predictor, to_source
from tests.support import slow

# Class x has the numbers 1 and 3, and class y has 5 and 9. Then come two categories and a flag.
ROWS = [[1, "b", 7, 1], [3, "a", 2, 0], [5, "a", 2, 1], [9, "a", None, 1]]
LABELS = ["x", "x", "y", "y"]
MIXED = MixedNB(kinds={2: "categorical", 3: "bernoulli"}).fit(ROWS, LABELS)
CONSTANTS = {"NAN": nan, "INFINITY": inf, "MODEL_NUMBER": "number", "MODEL_CATEGORY": "category"}


def table(header, name):
    """The values in a table's initializer, in one flat list."""
    code = re.sub(r"//.*|\(MODEL_CELL\)|MODEL_SIGNATURE,", "", header)
    initializer = re.search(rf"(?s) model_{name}\b[^=;(]*= (.*?);", code)[1]
    as_python = re.sub(r"(?<=\d)f\b|[{}]", "", initializer)
    return eval("[" + re.sub(r",[\s,]*", ",", as_python) + "]", dict(CONSTANTS))


def defined(header, name):
    return re.search(rf"#define MODEL_{name} (\S+)", header)[1]


def about(*rows):
    return pytest.approx([x for row in rows for x in row], abs=1e-6, nan_ok=True)


def test_a_predictors_curves_categories_and_flags():
    header = to_predictor(MIXED, "c")
    assert table(header, "curves") == about([0], [2, 7], [sqrt(0.5), sqrt(0.5) / 2], [0, -log(2)])
    assert table(header, "bins") == [3, 1, 0, 0, -inf, inf]
    assert table(header, "categories") == about([1, 2, 1, 2, 0, 0, 1], [2, 2, 4, 5, 1, 0, 0])
    assert table(header, "numbers") == about([0], [0, 1, nan], [2, 7, nan])
    flag = [0, log(1 / 2), log(2 / 3), 0]
    letter = [nan, log(2 / 3), 0, 0, log(1 / 2)]
    digit = [nan, log(3 / 4), 0, 0, log(2 / 3)]
    assert table(header, "logs") == about(flag, letter, digit)
    assert table(header, "names") == ["a\0b", "2\0" + "7"]
    assert table(header, "first_lines") == [0, 1, 2]
    assert table(header, "first_names") == [0, 2, 4]
    assert table(header, "meanings") == [0, 1, 0, 1]
    # Each string has room for its final NUL.
    assert "model_names[][4]" in header and "model_class_names[][2]" in header


def test_a_predictors_words():
    header = to_predictor(TextNB().fit(["a b", "b c c"], [0, 1]), "c")
    assert table(header, "names") == ["a\0b\0c"]
    shared, words, own = (table(header, name) for name in ("logs", "words", "own_logs"))
    odds = []
    for place in table(header, "meanings"):
        line, first, _, end = words[2 * place : 2 * place + 4]
        logs = dict(enumerate(shared[2 * line : 2 * line + 2]))
        logs.update(zip(own[2 * first : 2 * end : 2], own[2 * first + 1 : 2 * end : 2]))
        odds.append(logs[0] - logs[1])
    by_hand = [(2 / 5) / (1 / 6), (2 / 5) / (2 / 6), (1 / 5) / (3 / 6)]
    assert odds == pytest.approx([log(each) for each in by_hand], abs=1e-5)
    size = int(re.search(r"model_role_runs\[\]\[(\d+)\]", header)[1])
    assert max(map(len, table(header, "role_runs"))) < size


def test_a_predictor_has_a_line_for_a_gap_and_one_for_a_value():
    model = CalibratedNB().fit([["a", 1], [None, None]] * 4, [0, 1] * 4)
    gaps = table(to_predictor(model, "c"), "gaps")
    assert (gaps[0::3], gaps[2::3]) == ([0, 1], ["category", "number"])
    assert gaps[4] - gaps[1] == 2


@pytest.mark.parametrize(
    "X, real",
    [
        ([[0], [1], [2], [4]], "float"),
        ([[1e4], [1e4 + 1], [1e4 + 2], [1e4 + 4]], "double"),  # far from 0
        ([[0], [1], [2], [3]], "double"),  # equally wide
        ([[0], [1e-25], [2e-25], [4e-25]], "double"),  # too narrow
        ([[0], [1e25], [2e25], [4e25]], "double"),  # too wide
        ([[n * n] * 100 for n in range(4)], "float"),
        ([[n * n] * 101 for n in range(4)], "double"),  # a long sum
    ],
)
def test_a_predictor_scores_in_doubles_only_where_floats_would_not_do(X, real):
    assert f"typedef {real} model_real;" in to_predictor(GaussianNB().fit(X, LABELS), "c")


def test_a_learners_columns_and_state():
    header = to_source(MIXED, "c")
    sizes = ["CLASSES", "COLUMNS", "NUMBERS", "FLAGS", "CATEGORY_COLUMNS", "CATEGORIES"]
    assert [defined(header, name) for name in sizes] == ["2", "4", "1", "1", "2", "4"]
    assert (table(header, "number_columns"), table(header, "flag_columns")) == ([0], [3])
    assert table(header, "shipped_means") == [2, 7]
    assert table(header, "category_columns") == about([1, 0, 2, 2, 1, 0], [2, 2, 2, 2, 0, 0])
    assert table(header, "category_cells") == [0, 1, 2, 7]
    assert table(header, "spellings") == [1, 0, "a", 1, 1, "b", 2, 2, "2", 2, 7, "7"]
    x = [2, *[2, 0, 1], *[1, 1, 1, 1], *[1, 1]]  # weight, moments, categories, flag
    y = [2, *[2, 0, 4], *[2, 0, 1, 0], *[2, 0]]
    assert table(header, "shipped") == [0, *x, *y]
    assert "model_class_names[][2]" in header and "model_log_priors" not in header


def test_a_learners_settings():
    model = BernoulliNB(alpha=0.5, binarize=2, class_prior=[0.25, 0.75])
    header = to_source(model.fit([[3, 0], [3, 3], [0, 0]], [0, 0, 1]), "c")
    assert (defined(header, "ALPHA"), defined(header, "THRESHOLD")) == ("0.5f", "((MODEL_CELL)2)")
    first, second = table(header, "log_priors")
    assert second - first == pytest.approx(log(3), abs=1e-6)
    assert table(header, "shipped") == [0, 2, *[2, 0, 1, 1], 1, *[0, 1, 0, 1]]
    header = to_source(GaussianNB(ddof=1, var_smoothing=0.25).fit([[0], [2]], [0, 0]), "c")
    assert (defined(header, "DDOF"), defined(header, "VAR_SMOOTHING")) == ("1.0f", "0.25f")


@pytest.mark.parametrize(
    "least, outcomes", [(None, [2, 2]), (3, [3, 3]), ([1, 5], [2, 5]), ({1: 4}, [2, 4])]
)
def test_a_learner_keeps_the_share_of_min_categories(least, outcomes):
    model = CategoricalNB(min_categories=least).fit([["a", "a"], ["b", "b"]], [0, 1])
    assert table(to_source(model, "c"), "category_columns")[3::6] == outcomes


def test_a_learner_keeps_what_a_float_loses_of_a_mean():
    """Near 2**24, floats are 2 apart."""
    header = to_source(GaussianNB().fit([[2**24 - 0.5], [2**24 + 1.5]], [0, 0]), "c")
    assert table(header, "shipped_means") == [2**24]
    assert table(header, "shipped") == [0, 2, *[2, 0.5, 1]]
    assert "must_have_64_bits" in header and "must_have_64_bits" not in to_source(MIXED, "c")


def test_a_learners_signature_follows_its_data_and_is_never_blank_memory():
    models = [GaussianNB().fit([[0], [x]], [0, 0]) for x in range(1, 9)]
    found = {re.search(r"UINT32_C\((\w+)\)", to_source(model, "c"))[1] for model in models}
    assert len(found) == len(models)
    assert all(int(each, 16) % 2 == 1 and int(each, 16) < 2**31 for each in found)


def test_a_class_that_has_faded_past_a_floats_range_keeps_its_proportions():
    model = CategoricalNB().fit([["a"], ["b"], ["b"], ["b"]], [0] * 4).fade(1e-50)
    _, *weights = table(to_source(model, "c"), "shipped")
    assert weights == pytest.approx([1e-30, 0.25e-30, 0.75e-30], rel=1e-6, abs=0)


@slow
@pytest.mark.parametrize("count, kind", [(2**16, "unsigned short"), (2**16 + 1, "int")])
def test_the_places_of_many_categories_get_a_wider_type(count, kind):
    model = CategoricalNB().fit([[f"c{n}"] for n in range(count)], [0] * count)
    assert f"static const {kind} model_meanings[]" in to_predictor(model, "c")


@pytest.mark.parametrize("kind", [MultinomialNB, ComplementNB])
def test_a_learner_of_counts_has_the_scoring_of_its_own_model(kind):
    header = to_source(kind().fit([[1, 0], [2, 5]], [0, 1]), "c")
    assert table(header, "shipped") == [0, 1, *[1, 0], 1, *[2, 5]]
    assert header.count("void model_score_counts(") == 1
    assert ("model_count_elsewhere" in header) == (kind is ComplementNB)
