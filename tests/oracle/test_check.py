"""What `check` accepts from a Python class, and what the cases promise."""

import json
import math
from fractions import Fraction

import pytest

from pynb import GaussianNB, PynbError
from pynb.oracle import check
from pynb.oracle.cases import cases, suites_in
from pynb.oracle.cases.case import Case
from pynb.oracle.judge import objection

from .helpers import ALL_MODELS, MODELS, every_suite, port, report_on, sampled

APART = [[1, 0], [0, 1]]
TWO_TO_ONE = Case("", "", APART, [0, 1], [[1, 0]], model="multinomial")
TIE = Case("", "", APART, [0, 1], [[1, 1]], model="multinomial")
UNDEFINED = Case("", "", APART, [0, 1], [[1, 1]], {"alpha": 0}, model="multinomial")


@pytest.mark.parametrize(
    ("case", "answer", "complaint"),
    [
        (TWO_TO_ONE, {"proba": [[0.6666670, 0.3333330]], "predict": [0.0]}, None),
        (TWO_TO_ONE, {"proba": [[0.666668, 0.333332]]}, "a posterior is wrong"),
        (TWO_TO_ONE, {"proba": [[2 / 3, 1 / 3]], "predict": [1]}, "a label is wrong"),
        (TWO_TO_ONE, {"joint_log": [[math.log(2) - 5000, -5000]]}, None),
        (TWO_TO_ONE, {"joint_log": [[0, -math.inf]]}, "a posterior is wrong"),
        (TWO_TO_ONE, {"joint_log": [[0, math.nan]]}, "NaN"),
        (TWO_TO_ONE, {"error": "no"}, "the textbook defines an answer"),
        (TWO_TO_ONE, {"proba": [2 / 3, 1 / 3]}, "one entry for each query row"),
        (TWO_TO_ONE, {"proba": [[2 / 3]]}, "one number for each class"),
        (TWO_TO_ONE, {"predict": []}, "wrong shape"),
        (TWO_TO_ONE, {"predict": ["0"]}, "not a training label"),
        (TIE, {"predict": [0]}, None),
        (TIE, {"predict": [1]}, None),
        (UNDEFINED, {"error": "impossible"}, None),
        (UNDEFINED, {"proba": [[0.1, 0.9]]}, None),
        (UNDEFINED, {"proba": [[math.nan, math.nan]], "error": "raised by predict"}, "NaN"),
        (UNDEFINED, {"proba": [[None, 1]]}, "NaN"),
        (UNDEFINED, {"proba": [[math.inf, 0]]}, "NaN"),
        (UNDEFINED, {"proba": [[1, 1]]}, "do not sum to 1"),
        (UNDEFINED, {"proba": [[0, 0]]}, "do not sum to 1"),
        (UNDEFINED, {"proba": [[1.5, -0.5]]}, "negative"),
        (UNDEFINED, {"joint_log": [[-math.inf, -math.inf]]}, "gives NaN"),
        (UNDEFINED, {"predict": [-1]}, "not a training label"),
    ],
)
def test_verdicts(case, answer, complaint):
    verdict = objection(case, answer, 1e-6)
    assert verdict is None if complaint is None else complaint in verdict


def test_no_tolerance_excuses_a_wrong_sum():
    assert "sum to 1" in objection(TWO_TO_ONE, {"proba": [[0.9, 0.4]]}, 0.4)


@pytest.mark.parametrize("model", sampled(ALL_MODELS, 1))
def test_all_but_the_edges_is_defined_comes_close_to_the_boundary_and_keeps_to_the_stated_sizes(
    model,
):
    chosen = cases(model, suites_in(every_suite(model).replace("all", "core")))
    assert min(sorted(p)[-1] - sorted(p)[-2] for case in chosen for p, _ in case.replies) < 0.005
    assert len({case.name for case in chosen}) == len(chosen)
    assert all(len(json.dumps(case.request)) < 32_000 for case in chosen + cases(model, ("all",)))


def test_the_weights_of_each_case_are_what_its_name_says():
    by_name = {case.name: case for case in cases("multinomial", ("weights",))}
    assert 0 in by_name["weights of 0"].weights and 0 not in by_name["whole weights"].weights
    assert any(weight % 1 for weight in by_name["fractional weights"].weights)
    assert max(by_name["large weights"].weights) > 2**16
    small = by_name["small weights"]
    for label in small.labels:
        assert sum(each.weight for each in small.examples if each.label == label) < 1


def test_only_64_bits_are_asked_about_numbers_that_32_cannot_hold():
    def largest(questions):
        return max(x for case in questions for row in case.X for x in row)

    assert largest(cases("gaussian", ("edge",), 32)) < 3e38 < largest(cases("gaussian", ("edge",)))


def test_core_has_the_sizes_at_which_ports_break():
    gaussian = cases("gaussian", ("core",))
    assert (
        max(case.y.count(0) for case in gaussian) > 255
        and max(len(case.X[0]) for case in gaussian) > 64
    )
    assert min(len(case.query) for case in gaussian) == 1
    assert max(max(map(max, case.query)) for case in cases("categorical", ("core",))) > 31
    assert (
        max(sum(map(sum, case.X)) / len(case.labels) for case in cases("multinomial", ("core",)))
        > 2**32
    )
    assert all(
        len(case.exact.columns) >= 10 for case in cases("text", ("core",)) if not case.params
    )


@pytest.mark.parametrize("model", sampled(MODELS, 0, 1))
def test_core_and_edge_send_only_the_five_keys_that_every_adapter_knows(model):
    assert {tuple(case.request) for case in cases(model, ("all",))} == {
        ("model", "params", "X", "y", "query")
    }


def test_the_tolerance_decides_whether_rounded_posteriors_pass():
    rounded = port("gaussian", ("    return shares", "    return [round(p, 4) for p in shares]"))
    assert report_on(rounded, tolerance=1e-4).ok
    assert not report_on(rounded).ok


def test_parameters_that_a_factory_does_not_take_are_skipped():
    report = report_on(lambda: GaussianNB())
    assert report.ok and report.unsupported == ["given priors"]


def test_a_port_may_spoil_its_input_and_answer_with_any_iterable_of_numbers():
    class Careless(GaussianNB):
        def fit(self, X, y):
            super().fit(X, y)
            X[0].clear()
            y.clear()

        def predict_proba(self, X):
            return (tuple(map(Fraction, row)) for row in super().predict_proba(X))

    check(Careless, suite="edge")
    assert all(case.X[0] and case.y for case in cases("gaussian", ("edge",)))


def test_convert_is_applied_to_rows_labels_and_queries():
    seen = set()

    class Watchful(GaussianNB):
        def fit(self, X, y):
            seen.update([type(X), type(y)])
            return super().fit(X, y)

        def predict(self, X):
            seen.add(type(X))
            return super().predict(X)

    check(Watchful, suite="edge", convert=tuple)
    assert seen == {tuple}


def test_an_exception_is_a_fault_and_its_text_is_made_printable():
    factory = port(
        "gaussian", ("self.classes_ = list(examples)", r"raise OSError(f'\x1b[2Jboom {len(y)}')")
    )
    with pytest.raises(AssertionError, match=r"OSError: \\x1b\[2Jboom") as caught:
        check(factory, suite="edge", precision=32)
    assert "\x1b" not in str(caught.value)
    assert str(caught.value).count("Symptom") == 1 and "built to expose" not in str(caught.value)


@pytest.mark.parametrize(
    ("bug", "fact"),
    [
        ("fit", "differs: parameters[1][0]['variance'] is"),
        ("predict", "the 6 fitted values that it gave are right"),
    ],
)
def test_fitted_attributes_say_where_a_fault_lies(bug, fact):
    class Port:
        def fit(self, X, y):
            self.right = GaussianNB().fit(X, y)
            stretch = [[x * (1.1 if label else 1) for x in row] for row, label in zip(X, y)]
            self.wrong = GaussianNB().fit(stretch, y)
            self.class_prior_, self.theta_ = self.right.class_prior_, self.right.theta_
            self.var_ = (self.wrong if bug == "fit" else self.right).var_

        def predict_proba(self, X):
            return self.wrong.predict_proba(X)

    assert fact in report_on(Port).findings[0].facts[-1]


def test_no_printed_line_is_wide_and_no_example_is_long():
    report = report_on(
        port("bernoulli", ("largest = max(logs)", "largest = 0")),
        "bernoulli",
        "edge",
        also=["many columns"],
    )
    lines = str(report).splitlines()
    assert (
        len(report.faults[-1].case.X[0]) > 500 and max(map(len, lines)) <= 115 and len(lines) < 80
    )


@pytest.mark.parametrize(
    ("factory", "options", "message"),
    [
        (GaussianNB(), {}, "a class or a function"),
        (dict, {}, "dict needs fit, and predict or predict_proba"),
        (GaussianNB, {"model": "words"}, "model must be one of .*not 'words'"),
        (GaussianNB, {"model": "text", "suite": "core,missing"}, "has no missing cases"),
        (GaussianNB, {"precision": 16}, "one of 64, 32"),
        (GaussianNB, {"allow": "variance-plus"}, "variance-plus=NUMBER"),
        (GaussianNB, {"suite": "hard"}, "suite must be one of .*not 'hard'"),
        (GaussianNB, {"allow": "ddof"}, "unknown convention 'ddof'"),
        (GaussianNB, {"tolerance": math.nan}, "tolerance must be"),
    ],
)
def test_bad_arguments_are_refused(factory, options, message):
    with pytest.raises(PynbError, match=message):
        check(factory, **options)
