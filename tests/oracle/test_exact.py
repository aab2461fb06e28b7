"""exact_proba against calculations by hand."""

import decimal
import math
from collections import namedtuple
from fractions import Fraction

import pytest

from pynb import PynbError
from pynb.oracle import exact_proba

LINE, PAIRS = [[0], [1], [3], [4]], ["a", "a", "b", "b"]
APART = [[1, 0], [0, 1]]


def shares(*odds):
    return [float(Fraction(odd) / sum(map(Fraction, odds))) for odd in odds]


def bell(x, mean, variance):
    return math.exp(-((x - mean) ** 2) / (2 * variance)) / math.sqrt(variance)


def near(*odds):
    return [pytest.approx(shares(*odds), rel=1e-12, abs=0)]


def test_gaussian_is_prior_times_density():
    X, y = [[0], [2], [3], [5], [7]], "aabbb"
    assert exact_proba("gaussian", X, y, [[2]]) == near(2 * bell(2, 1, 1), 3 * bell(2, 5, 8 / 3))


@pytest.mark.parametrize(
    ("params", "a", "b"),
    [
        ({"variance_ddof_1": True}, (2, 2), (3, 4)),
        ({"ddof": 1}, (2, 2), (3, 4)),
        ({"ddof": 2}, (2, 2 / 3), (3, 8)),  # Class a has no spread left, and gets P / 3.
        ({"var_smoothing": 0.5}, (2, 1 + 2.92), (3, 8 / 3 + 2.92)),  # the column's variance is 5.84
        ({"variance_floor_sklearn": True}, (2, 1 + 5.84e-9), (3, 8 / 3 + 5.84e-9)),
        ({"variance_plus": 0.5}, (2, 1.5), (3, 8 / 3 + 0.5)),
        ({"variance_at_least": 2}, (2, 2), (3, 8 / 3)),
        ({"no_prior": True}, (1, 1), (1, 8 / 3)),
        ({"prior_add_one": True}, (3, 1), (4, 8 / 3)),
        ({"prior_add_half": True}, (2.5, 1), (3.5, 8 / 3)),
        ({"priors": {"b": 0.25, "a": 0.75}}, (3, 1), (1, 8 / 3)),
    ],
)
def test_each_keyword_changes_the_prior_or_the_variance(params, a, b):
    got = exact_proba("gaussian", [[0], [2], [3], [5], [7]], "aabbb", [[2]], **params)
    assert got == near(a[0] * bell(2, 1, a[1]), b[0] * bell(2, 5, b[1]))


def test_a_class_without_spread_borrows_the_pooled_variance():
    # P = (3 * 2/3 + 1 * 0) / 4, and the lone row gets P / 2.
    got = exact_proba("gaussian", [[0], [1], [2], [3]], "aaab", [[2.5]])
    assert got == near(3 * bell(2.5, 1, 2 / 3), bell(2.5, 3, 1 / 4))


def test_a_column_with_no_spread_in_any_class_gets_a_billionth_of_its_variance():
    step = 2**-32  # the log odds are step / (0.25 * 1e-9)
    got = exact_proba("gaussian", [[0], [0], [1], [1]], PAIRS, [[0.5 + step]])
    assert got == near(1, math.exp(step * 4e9))


def test_constant_and_alike_columns_cancel_however_far_the_query():
    X = [[0, 0.1, 0], [1, 0.1, 1], [3, 0.1, 0], [4, 0.1, 1]]
    assert exact_proba("gaussian", X, PAIRS, [[3, 1e300, 1e300]]) == near(math.exp(-12), 1)


def test_missing_cells_are_left_out_and_an_empty_class_takes_the_whole_column():
    X, y = [[0], [2], [None], [4], [6], [math.nan]], "aaabbc"
    got = exact_proba("gaussian", X, y, [[3], [None]])
    assert got == near(3 * bell(3, 1, 1), 2 * bell(3, 5, 1), bell(3, 3, 5)) + near(3, 2, 1)


@pytest.mark.parametrize(
    ("model", "params", "query", "odds"),
    [
        # Class a has 2 rows and word counts (3, 1); class b has 1 row and counts (0, 2).
        ("multinomial", {}, [2, 1], [2 * Fraction(4, 6) ** 2 * Fraction(2, 6), Fraction(3, 64)]),
        ("multinomial", {"fit_prior": False, "alpha": 0}, [0, 1], [Fraction(1, 4), 1]),
        ("multinomial", {"alpha": 0}, [1, 0], [1, 0]),
        ("complement", {}, [1, 0], [4, Fraction(6, 4)]),
        ("complement", {"alpha": 0}, [1, 0], [1, 0]),
        ("bernoulli", {}, [5, -1], [2 * Fraction(3, 4) * Fraction(2, 4), Fraction(1, 9)]),
        (
            "bernoulli",
            {"binarize": 1},
            [2, 1],
            [2 * Fraction(2, 4) * Fraction(3, 4), Fraction(1, 9)],
        ),
        ("categorical", {}, [2, 9], [2 * Fraction(2, 5), Fraction(1, 4)]),
        ("categorical", {"min_categories": [3, 4]}, [None, 9], [Fraction(2, 6), Fraction(1, 5)]),
        ("categorical", {"class_prior": [0.25, 0.75]}, [None, None], [1, 3]),
    ],
)
def test_discrete_models_are_right_to_the_last_bit(model, params, query, odds):
    assert exact_proba(model, [[2, 0], [1, 1], [0, 2]], "aab", [query], **params) == [shares(*odds)]


def test_complement_norm_divides_by_the_sum_of_the_logs():
    got = exact_proba("complement", [[3, 1], [0, 2]], "ab", [[1, 0]], norm=True)
    assert got == near(
        math.exp(math.log(1 / 4) / math.log(3 / 16)), math.exp(math.log(2 / 3) / math.log(2 / 9))
    )


def test_codes_are_names_unless_the_convention_says_otherwise():
    arguments = ("categorical", [[0], [7], [7], [7]], "abbb", [[0]])
    assert exact_proba(*arguments) == [shares(Fraction(2, 3), Fraction(3, 5))]
    assert exact_proba(*arguments, categories_from_largest_code=True) == [shares(22, 27)]


def test_huge_counts_keep_a_small_difference():
    # (1/4)(1/4)(1/2) against (1/8)(1/2)(3/8): the first two words cancel, but only as a pair.
    assert exact_proba("multinomial", [[1, 1, 3], [0, 3, 2]], "ab", [[1e200, 1e200, 1]]) == [
        shares(4, 3)
    ]


def test_messages_are_counted_as_words():
    # Class a has win 2, cash 1; class b has noon 1, cash 1. The vocabulary is 3.
    arguments = ("text", ["Win, WIN cash", "noon cash"], "ab", ["win zebra"])
    assert exact_proba(*arguments) == [shares(Fraction(3, 6), Fraction(1, 5))]
    assert exact_proba(*arguments, unseen_words_scored=True) == [
        shares(Fraction(3, 36), Fraction(1, 25))
    ]
    assert exact_proba(*arguments, default_alpha=2) == [shares(Fraction(4, 9), Fraction(2, 8))]
    assert exact_proba(*arguments, kind="bernoulli") == [shares(2 * 1 * 2, 1 * 1 * 1)]


def test_a_row_of_one_cell_is_a_message_unless_training_has_lists_of_words():
    # Class a has win and cash; class b has noon.
    assert exact_proba("text", [["Win cash"], ["noon"]], "ab", [["WIN!"]]) == [
        shares(Fraction(2, 5), 0.25)
    ]
    assert exact_proba("text", [["Win", "cash"], ["noon"]], "ab", [["Win"]]) == [
        shares(Fraction(2, 5), 0.25)
    ]


def test_runs_of_words_and_of_characters_are_counted_as_words():
    # Class a has "x y" twice and "y x" once; class b has "y x" once.
    odds = [shares(Fraction(3, 5), Fraction(1, 3))]
    assert exact_proba("text", ["x y x y", "y x"], "ab", ["X, y"], ngram_range=(2, 2)) == odds
    assert (
        exact_proba("text", ["xyxy", "yx"], "ab", ["Xy"], ngram_range=(2, 2), analyzer="char")
        == odds
    )
    of_words = {"shortest_word": 2, "case_kept": True}  # which characters do not heed
    assert exact_proba("text", ["xy", "y"], "ab", ["X"], analyzer="char", **of_words) == [
        shares(3, 2)
    ]


def test_mixed_columns_multiply_their_likelihoods():
    X = [[0, "x", "up"], [2, "x", "up up"], [3, "y", "down"], [7, None, "up"]]
    got = exact_proba("mixed", X, PAIRS, [[2, "x", "up"]], kinds={2: "text"})
    assert got == near(bell(2, 1, 1) * 3 / 4 * 4 / 5, bell(2, 5, 4) * 1 / 3 * 2 / 4)


@pytest.mark.parametrize(
    ("names", "least"),
    [((0, 1), [9, 2]), ((0, 1), {0: 9}), ("uv", [9, 2]), ("uv", {"v": 2, "u": 9})],
)
def test_min_categories_finds_its_column_though_the_first_cell_is_missing(names, least):
    # In the first column, class a has x once, and class b has x twice in three.
    cells = [[None, "p"], ["x", "q"], ["y", "p"], ["x", "p"], ["x", "p"]]
    X, query = [dict(zip(names, row)) for row in cells], [dict(zip(names, ["x", None]))]
    got = exact_proba("categorical", X, "aabbb", query, min_categories=least)
    assert got == [shares(2 * Fraction(2, 10), 3 * Fraction(3, 12))]


def test_a_record_is_read_by_its_names():
    Words, Swapped = namedtuple("Words", "spam ham"), namedtuple("Swapped", "ham spam")
    got = exact_proba("multinomial", [Words(2, 0), Words(0, 2)], "ab", [Swapped(ham=0, spam=1)])
    assert got == [[0.75, 0.25]]


def test_a_dict_of_one_cell_is_a_message_and_a_row_of_weight_0_decides_nothing():
    X = [{"text": "Win cash"}, ["Noon"], ["two", "words"]]
    got = exact_proba("text", X, "abb", [{"text": "WIN!"}], [1, 1, 0])
    assert got == [shares(Fraction(2, 5), 0.25)]


def test_named_columns_and_unknown_words():
    got = exact_proba("multinomial", [{"spam": 2}, {"ham": 2}], "ab", [{"spam": 1, "new": 5}])
    assert got == [[0.75, 0.25]]


@pytest.mark.parametrize(
    "model", ["gaussian", "multinomial", "bernoulli", "complement", "categorical"]
)
def test_a_weight_is_a_number_of_copies(model):
    X, query = [[0, 1], [1, 0], [3, 2], [4, 0]], [[1, 2]]
    weighted = exact_proba(model, [*X, [9, 9]], [*PAIRS, "c"], query, [3, 1, 1, 1, 0])
    assert weighted == exact_proba(model, [X[0], X[0], *X], ["a", "a", *PAIRS], query)


def test_numpy_integers_do_not_overflow():
    numpy = pytest.importorskip("numpy")
    X = numpy.array(LINE) * 2**60
    assert exact_proba("gaussian", X, numpy.array(PAIRS), X[2:3]) == near(math.exp(-12), 1)


def test_the_callers_decimal_context_has_no_effect():
    with decimal.localcontext() as context:
        context.prec, context.traps[decimal.Inexact] = 3, True
        assert exact_proba("multinomial", [[10, 0], [0, 10]], "ab", [[1, 0]]) == [shares(11, 1)]


@pytest.mark.parametrize(
    ("arguments", "params", "message"),
    [
        (("gauss", LINE, PAIRS, [[1]]), {}, "model must be one of .*not 'gauss'"),
        (("gaussian", LINE, PAIRS, [[1]]), {"alpha": 1}, "takes no 'alpha'"),
        (("gaussian", LINE, PAIRS, [[1]]), {"ddof": 0.5}, "ddof must be a whole number"),
        (("gaussian", LINE, PAIRS, [1]), {}, "a row must be a list"),
        (("gaussian", LINE, PAIRS, [[1, 2]]), {}, "should have 1 columns"),
        (("gaussian", LINE, PAIRS, [["1"]]), {}, "column 0 must be a finite number, not '1'"),
        (("gaussian", LINE, PAIRS, [[math.inf]]), {}, "finite number"),
        (("gaussian", LINE, "aab", [[1]]), {}, "4 rows have 3 labels"),
        (("gaussian", LINE, [1, 1, "1", "1"], [[1]]), {}, "cannot be sorted"),
        (("gaussian", LINE, [1, 1, 2, math.nan], [[1]]), {}, "None or NaN"),
        (("gaussian", [{"size": 0}, {"size": 1}], "ab", [{"sise": 1}]), {}, "misspelled"),
        (("gaussian", [{"size": 0}, {"size": 1}], "ab", [[1]]), {}, "in one form"),
        (("multinomial", APART, "ab", [{"win": 1}]), {}, "in one form"),
        (("mixed", [{"size": 0}], "a", []), {"kinds": {"sise": "text"}}, "which no row has"),
        (("categorical", APART, "ab", []), {"min_categories": {2: 5}}, "which no row has"),
        (("categorical", APART, "ab", []), {"min_categories": 3.5}, "a whole number"),
        (("text", ["win"], "a", "win"), {}, "query needs one entry for each row"),
        (("text", ["win"], "a", []), {"min_count": "2"}, "a whole number"),
        (("text", ["win"], "a", []), {"fit_prior": "no"}, "fit_prior must be one of"),
        (("gaussian", [], [], [[1]]), {}, "needs a row"),
        (("gaussian", LINE, PAIRS, [[1]], [1, 1, 1, -1]), {}, "weight must not be negative"),
        (("gaussian", LINE, PAIRS, [[1]]), {"priors": [0.5, 0.6]}, "must sum to 1"),
        (("gaussian", LINE, "aaab", [[1]]), {"var_smoothing": 0}, "stays 0"),
        (("multinomial", APART, "ab", [[-1, 0]]), {}, "must not be negative"),
        (("multinomial", APART, "ab", [[None, 0]]), {}, "finite number"),
        (("multinomial", APART, "ab", [[1, 1]]), {"alpha": 0}, "impossible in every class"),
        (("multinomial", [[0], [1]], "ab", [[1]]), {"alpha": 0}, "0/0"),
        (("complement", APART, "ab", [[1, 1]]), {"alpha": 0}, "several classes"),
        (("complement", [[1], [2]], "ab", [[1]]), {"norm": True}, "cannot scale"),
        (("bernoulli", APART, "ab", [[2, 0]]), {"binarize": None}, "must be 0 or 1"),
        (
            ("categorical", [["1"], ["2"]], "ab", [[2]]),
            {},
            "text where training had numbers, or the reverse",
        ),
        (
            ("categorical", APART, "ab", [[0, 0]]),
            {"min_categories": [2]},
            "1 numbers for 2 columns",
        ),
    ],
)
def test_refusals_name_their_cause(arguments, params, message):
    with pytest.raises(PynbError, match=message):
        exact_proba(*arguments, **params)
