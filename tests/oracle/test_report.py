"""A report says what to do next, and keeps facts, guesses and the names of cases apart."""

import json

import pytest

from pynb import GaussianNB, MultinomialNB
from pynb.oracle.cases import cases
from pynb.oracle.report import quoted

from .helpers import ALL_MODELS, causes, examine, labels_only, port, report_on, sampled, unwrapped

pytestmark = pytest.mark.usefixtures("unshrunk")

NO_LARGEST = ("largest = max(logs)", "largest = 0")
ODD_POWER = ("x * log_probability(p)", "x**0.9 * log_probability(p)")


def test_without_a_cause_it_asks_for_fitted_values():
    report = report_on(port("multinomial", ODD_POWER), "multinomial")
    assert not causes(report)
    assert unwrapped(report).count("Next: let the port show its fitted values") == 1
    assert "fitted values" in json.loads(report.to_json())["faults"][0]["next"][0]


def test_it_does_not_ask_for_them_if_it_has_them_or_has_a_cause():
    class Squared(MultinomialNB):
        def predict_proba(self, X):
            return super().predict_proba([[x * x for x in row] for row in X])

    report = report_on(Squared, "multinomial")
    assert "so the fault lies in prediction" in unwrapped(report) and "Next" not in str(report)
    assert "Next" not in str(report_on(port("multinomial", ("log(prior) +", "")), "multinomial"))


def test_a_fault_at_an_edge_comes_with_its_usual_fix():
    report = report_on(port("multinomial", NO_LARGEST), "multinomial", "all")
    assert "Next: ports usually add logs in place of multiplying" in unwrapped(report)


def test_the_fix_for_huge_counts_is_one_for_counts_and_works():
    [finding] = report_on(port("multinomial"), "multinomial", "edge").findings
    assert [fault.case.name for fault in finding.faults] == ["huge counts"]
    assert "divide the results by their sum" in finding.advice[0] and "z^2" not in finding.advice[0]
    mended = port(
        "multinomial",
        ("log_evidence = log_sum_exp(scores)", "odds = [exp(s - max(scores)) for s in scores]"),
        ("exp(score - log_evidence) for score in scores", "each / sum(odds) for each in odds"),
    )
    assert report_on(mended, "multinomial", "edge").ok


def test_a_long_list_of_cases_is_cut_between_two_names():
    assert quoted(["two words"] * 8) == ", ".join(['"two words"'] * 8)
    assert quoted(["two words"] * 9) == '"two words", ' * 8 + "... (9 in all)"


def test_the_fix_of_an_edge_is_not_offered_while_plainer_cases_fail():
    report = report_on(port("multinomial", ODD_POWER), "multinomial", "edge")
    assert report.faults and "ports usually" not in unwrapped(report)


@pytest.mark.parametrize("model", sampled(ALL_MODELS, 0, 1, 5))
def test_every_edge_has_a_fix(model):
    assert all(case.fix for case in cases(model, ("edge",)))


def test_the_name_of_a_case_stands_only_in_quotes_and_its_purpose_only_in_a_hint():
    wrapping = ("sum(counts) + self.alpha * len(counts)", "sum(counts) % 2**32 + len(counts)")
    report = report_on(lambda: port("multinomial", wrapping)(), "multinomial")
    text = unwrapped(report)
    assert text.count("huge totals") == text.count('"huge totals"') > 0
    assert "Cause: not established" in text
    assert 'Hint: the test case "huge totals" is built to expose totals held in 32-bit' in text


class Reversed(GaussianNB):
    def __init__(self, priors=None):
        super().__init__(priors=priors and priors[::-1])


def test_a_twin_without_the_parameter_proves_that_the_fault_is_in_its_use():
    assert causes(report_on(Reversed)) == {"its use of the parameter priors"}


def test_labels_that_differ_from_the_twins_prove_nothing():
    report = report_on(labels_only(Reversed))
    assert report.faults and not causes(report)


def test_a_twin_proves_nothing_while_an_ordinary_case_fails_for_an_unknown_reason():
    def ask(case):
        proba = case.expected["proba"]
        is_spoiled = case.name in ("given priors", "three classes")
        return {"proba": [row[::-1] for row in proba] if is_spoiled else proba}

    report = examine(ask, "multinomial")
    assert len(report.faults) == 2 and not causes(report)


def test_a_stream_that_fails_only_with_weights_is_one_finding_with_its_cause():
    class Unweighted(MultinomialNB):
        def partial_fit(self, X, y, sample_weight=None):
            return super().partial_fit(X, y)

    (finding,) = report_on(Unweighted, "multinomial", "weights stream").findings
    assert finding.cause.startswith("learning in batches") and len(finding.faults) == 2


def test_edges_about_different_things_are_different_findings():
    def ask(case):
        if case.name in ("row of zeros", "class with no words"):
            return {"proba": [[1] + [0] * (len(case.labels) - 1)] * len(case.query)}
        return case.expected or {"error": "undefined"}

    report = examine(ask, "multinomial", "edge")
    assert [len(finding.faults) for finding in report.findings] == [1, 1]


def test_a_port_that_remembers_an_earlier_case_is_told_so():
    asked = []

    def ask(case):
        asked.append(case)
        proba = case.expected["proba"]
        return {"proba": proba if len(asked) == 1 else [row[::-1] for row in proba]}

    (cause,) = causes(examine(ask, "multinomial"))
    assert cause.startswith("state that outlives a model")
