"""Faults that leave every posterior within the tolerance, or that few inputs show."""

import json

import pytest

import pynb
from pynb.cli import main
from pynb.oracle import check
from pynb.oracle.cases import cases, suites_in
from pynb.oracle.cases.case import Case
from pynb.oracle.judge import FLOORED, objection
from pynb.oracle.protocol import parse
from pynb.oracle.quirks import theory_of

from .helpers import (
    ALL_MODELS,
    LARGEST,
    TEXTBOOK_MODELS,
    causes,
    every_suite,
    examine,
    labels_only,
    port,
    report_on,
    sampled,
)

pytestmark = pytest.mark.usefixtures("unshrunk")


def model_class(name):
    return getattr(pynb, name.title() + "NB")


def test_a_position_is_no_label():
    class Positions(pynb.MultinomialNB):
        def predict(self, X):
            return [shares.index(max(shares)) for shares in self.predict_proba(X)]

    with pytest.raises(AssertionError, match="Cause: labels other than 0, 1, 2"):
        check(Positions, "multinomial")


def test_a_class_may_refuse_other_labels_and_a_program_is_never_sent_them():
    class Strict(pynb.MultinomialNB):
        def fit(self, X, y):
            assert set(y) == set(range(max(y) + 1))
            return super().fit(X, y)

    check(Strict, "multinomial")
    for case in cases("multinomial", suites_in(every_suite("multinomial"))):
        assert case.labels == list(range(len(case.labels)))


@pytest.mark.parametrize("model", sampled(["gaussian", "multinomial", "mixed"], 0))
def test_a_repeated_row_counts_each_time(model):
    class Once(model_class(model)):
        def fit(self, X, y):
            rows, labels = zip(*dict.fromkeys(zip(map(tuple, X), y)))
            return super().fit(rows, labels)

    assert causes(report_on(Once, model)) == {"it learns a repeated training row only once"}


def test_a_repeated_column_or_query_counts_each_time():
    def failed(change):
        def ask(case):
            X, query = change(case.X, case.query)
            return {"proba": pynb.GaussianNB(**case.params).fit(X, case.y).predict_proba(query)}

        return {fault.case.name for fault in examine(ask, also=["repeated rows"]).faults}

    def distinct_columns(X, query):
        rows = list(zip(*dict.fromkeys(zip(*X + query))))
        return rows[: len(X)], rows[len(X) :]

    assert failed(distinct_columns) == {"repeated column"}
    assert "repeated rows" in failed(lambda X, query: (X, [*dict.fromkeys(map(tuple, query))]))


FLOORS = ["max(p, 1e-10)", "p + 1e-10", "max(p, 1e-15)"]


@pytest.mark.parametrize("floor", sampled(FLOORS, 0))
@pytest.mark.parametrize("model", sampled(TEXTBOOK_MODELS[1:], 0))
def test_a_floor_under_likelihoods_is_caught_and_named(model, floor):
    factory = port(model, ("def log_probability(p: float) -> float:\n", FLOORED_LOG.format(floor)))
    (cause,) = causes(report_on(factory, model))
    assert cause.startswith("very small probabilities")
    assert floor != FLOORS[0] or not report_on(labels_only(factory), model).ok


FLOORED_LOG = "def log_probability(p):\n    return log({})\n"


@pytest.mark.parametrize(
    ("floor", "words"),
    sampled([(1e-10, "it raises each density to 1e-10"), (1e-15, "very small densities")], 0),
)
def test_a_floor_under_densities_is_caught_and_named(floor, words):
    density = "-z * z / 2 - log(2 * pi * variance) / 2"
    factory = port("gaussian", (density, f"max({density}, log({floor}))"))
    (cause,) = causes(report_on(factory))
    assert cause.startswith(words)


@pytest.mark.parametrize("model", sampled(ALL_MODELS, 1, 5))
def test_a_floor_under_posteriors_is_caught_even_if_the_port_takes_no_parameters(model):
    def ask(case):
        if case.params:
            return {"unsupported": True}
        return {"proba": [[max(p, 1e-10) for p in reply.proba] for reply in case.replies]}

    report = examine(ask, model, also=LARGEST)
    assert [(each.symptom, each.cause) for each in report.findings] == [(FLOORED, "")]
    assert "32 bits" not in str(report)


@pytest.mark.parametrize(
    ("stated", "complaint"), [(0, None), (1e-16, None), (2e-12, FLOORED), (1e-7, FLOORED)]
)
def test_a_tiny_posterior_may_be_0_or_rounding_but_no_floor(stated, complaint):
    # The second class has a posterior of 2 ** -100.
    case = Case("", "", [[1, 0], [0, 1]], [0, 1], [[100, 0]], model="multinomial")
    assert objection(case, {"proba": [[1, stated]]}, 1e-6) == complaint


def skipping(is_skipped):
    class Port(pynb.MultinomialNB):
        def fit(self, X, y):
            if is_skipped(X):
                raise NotImplementedError
            return super().fit(X, y)

    return Port


@pytest.mark.parametrize("widest", [2, 64])
def test_a_class_that_skips_an_ordinary_case_fails_unless_that_is_accepted(widest):
    factory = skipping(lambda X: len(X[0]) > widest)
    with pytest.raises(AssertionError, match='The port skipped .*\\s.*allow="unsupported"'):
        check(factory, "multinomial")
    check(factory, "multinomial", allow="unsupported")


def test_a_class_that_takes_some_weights_may_not_skip_the_others():
    class WholeWeights(pynb.MultinomialNB):
        def fit(self, X, y, sample_weight=None):
            if any(weight % 1 for weight in sample_weight or ()):
                raise NotImplementedError
            return super().fit(X, y, sample_weight)

    with pytest.raises(AssertionError, match="The port skipped 2 of the 5 cases"):
        check(WholeWeights, "multinomial", "weights")


def test_a_program_fails_if_it_skips_most_ordinary_cases():
    def skips(widest, **options):
        return report_on(
            skipping(lambda X: len(X[0]) > widest), "multinomial", also=LARGEST, **options
        )

    assert skips(64).ok and 'skipped: "seventy columns"' in str(skips(64))
    assert not skips(2).ok and skips(2, allow="unsupported").ok
    assert not skips(0, allow="unsupported").ok


@pytest.mark.parametrize(
    ("model", "options"),
    sampled(
        [
            ("multinomial", ["--suite=all"]),
            ("gaussian", ["--suite=edge"]),
            *((model, ["--suite", every_suite(model)]) for model in ALL_MODELS),
            ("gaussian", ["--suite=all", "--precision=32", "--allow=variance-ddof-1"]),
            ("bernoulli", ["--suite=all", "--allow=classes-first-seen"]),
        ],
        0,
        1,
    ),
)
def test_the_answers_that_are_written_pass(capsys, model, options):
    assert main(["check", "--model", model, *options, "--write", "-"]) == 0
    written = json.loads(capsys.readouterr().out)
    allowed = theory_of(option[8:] for option in options if option.startswith("--allow="))
    suites = suites_in(options[1] if options[0] == "--suite" else options[0][8:])
    questions = cases(model, suites, 32 if "--precision=32" in options else 64)
    assert len(written) == len(questions)
    for case, record in zip(questions, written):
        answer = parse(json.dumps(record).encode())  # The whole record is an answer.
        assert ("joint_log" in answer) == record["defined"]
        assert objection(case.under(allowed), answer, 1e-9) is None, case.name
