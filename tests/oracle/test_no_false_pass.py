"""No mistake passes, even under a convention, in a port that has only defaults and labels."""

import math
from dataclasses import replace
from functools import cache
from itertools import combinations
from random import Random

import pytest

from pynb import MultinomialNB
from pynb.oracle import check
from pynb.oracle.cases import cases
from pynb.oracle.judge import objection
from pynb.oracle.mistakes import FLAGS, mistakes
from pynb.oracle.quirks import theory_of, usual_conventions
from tests.support import ALL_TESTS

from .helpers import ALL_MODELS, STREAMING, examine, labels_only, port, report_on, sampled

pytestmark = pytest.mark.usefixtures("unshrunk")
TOLERANCE = 1e-6
USUAL = usual_conventions()


@cache
def replies(case, theory):
    """None where the formula has no value. Any other error is a broken entry, and is raised."""
    try:
        model = case.sketch(theory)
        return [model.reply(row) for row in case.query]
    except (ArithmeticError, ValueError):
        return None


def answer(case, theory, key):
    if (found := replies(case, theory)) is None:
        return {"error": "no value"}
    labels = [max(by_label, key=by_label.get) for _, by_label in found]
    return {
        "predict": labels,
        **({"proba": [proba for proba, _ in found]} if key == "proba" else {}),
    }


def differ(case, mistake, conventions, key):
    """Whether a port with the mistake fails this case, when it is held to these conventions."""
    expected, got = replies(case, conventions), answer(case, (mistake,), key)
    if expected is None or "error" in got:
        return expected is not None
    for i, (proba, by_label) in enumerate(expected):
        if by_label[got["predict"][i]] < max(proba) - 2 * TOLERANCE:
            return True
        if key == "proba" and proba != pytest.approx(got["proba"][i], abs=TOLERANCE):
            return True
    return False


@cache
def fair_cases(model):
    """Any port in plain floats fails some edges, which would hide whether a mistake was seen."""
    defined = [case for case in cases(model, ("all",)) if case.replies]
    return [case for case in defined if not objection(case, answer(case, (), "proba"), TOLERANCE)]


def excuse(mistake, questions, key):
    """The first conventions under which the mistake passes: none, any one, or any two."""
    one_of_each = {
        convention.spelling.partition("=")[0]: convention for convention in USUAL
    }.values()
    for conventions in [(), *zip(USUAL), *combinations(one_of_each, 2)]:
        telling = next(
            (case for case in questions if differ(case, mistake, conventions, key)), None
        )
        if telling is None:
            return [convention.spelling for convention in conventions]
        # It will likely tell again, so it goes first.
        questions = sorted(questions, key=lambda case: case is not telling)
    return None


# Mistakes that only posteriors show, each with the conventions under which it hides from labels.
HIDDEN_FROM_LABELS = {
    "takes logs to base 10, and undoes them with exp": [],
    "takes logs to base 2, and undoes them with exp": [],
    "sorts the labels as text": [],
    "adds 1e-09 to every deviation": ["variance-at-least=1e-11"],
}
HIDDEN_FROM_LABELS_IF_MIXED = {
    "adds 0.0001 to every deviation": ["variance-plus=1e-7"],
    "adds 1e-05 to every deviation": ["variance-plus=1e-8"],
    "adds 1e-07 to every deviation": ["variance-plus=1e-12"],
}
# These give the very answers of a right port, until a parameter is set.
HIDDEN_WITHOUT_PARAMETERS = {
    "ignores params (it may answer that they are unsupported)": [],
    "ignores the prior": ["no-prior"],
    "adds the number of outcomes to the denominator, without alpha": [],
    "adds 1 to each count, whatever alpha is": [],
}
HIDDEN_WITHOUT_KIND_BERNOULLI = {does: [] for does in FLAGS}
# These are right for any input: Complement's scores are above 0, and "" is a word never seen.
HARMLESS = {
    ("complement", "starts its search for the best score at 0"),
    ("text", "counts an empty string at either end of a split as a word, in queries only"),
    ("text", "counts the empty string between two separators as a word, in queries only"),
}


@pytest.mark.parametrize("model", sampled(ALL_MODELS, 1))
def test_every_mistake_fails_under_any_convention(model):
    everything = fair_cases(model)
    plain = [case for case in everything if not case.params]
    hidden = HIDDEN_FROM_LABELS | HIDDEN_WITHOUT_PARAMETERS
    hidden |= {"mixed": HIDDEN_FROM_LABELS_IF_MIXED, "text": HIDDEN_WITHOUT_KIND_BERNOULLI}.get(
        model, {}
    )
    for mistake in mistakes(model)[:: 1 if ALL_TESTS else 13]:
        assert replies(plain[0], (mistake,)), mistake.does
        if (model, mistake.does) not in HARMLESS:
            assert excuse(mistake, plain, "predict") == hidden.get(mistake.does), mistake.does
            assert mistake.does not in hidden or excuse(mistake, everything, "proba") is None, (
                mistake.does
            )


@pytest.mark.parametrize("model", sampled(ALL_MODELS, 1))
def test_every_entry_of_the_catalogue_runs_on_the_smallest_cases_and_beside_another(model):
    small = [case for case in cases(model, ("edge",)) if case.replies and case.size < 200]
    catalogue, random = list(mistakes(model)), Random(model)
    for mistake in catalogue:
        assert any(replies(case, (mistake,)) for case in small), mistake.does
        for case in small:
            theory = mistake, random.choice([*catalogue, *USUAL])
            assert all(reply.by_label for reply in replies(case, theory) or ())


@pytest.mark.parametrize("model", sampled(ALL_MODELS, 1))
def test_one_label_for_every_row_fails_each_edge_that_has_no_tie(model):
    """That is what an underflow or a NaN leaves of a port's labels."""
    for case in cases(model, ("edge",)):
        if case.replies and min(max(proba) for proba, _ in case.replies) > 1.01 / len(case.labels):
            constant = [{"predict": [label] * len(case.query)} for label in (0, case.labels[-1])]
            assert (
                all(objection(case, each, TOLERANCE) for each in constant) or 0 in case.exact.priors
            ), case.name


@pytest.mark.parametrize("model", sampled(["multinomial", "bernoulli", "categorical", "text"], 0))
def test_an_alpha_of_0_that_is_taken_for_the_default_shows_in_labels(model):
    unsmoothed = [
        case for case in cases(model, ("edge",)) if case.params == {"alpha": 0} and case.replies
    ]
    labels = [{"predict": replace(case, params={}).expected["predict"]} for case in unsmoothed]
    assert any(objection(case, each, TOLERANCE) for case, each in zip(unsmoothed, labels))


def first_nan(scores):
    return next(
        (i for i, score in enumerate(scores) if math.isnan(score)), scores.index(max(scores))
    )


def never_nan(scores):
    return max(range(len(scores)), key=lambda i: -math.inf if math.isnan(scores[i]) else scores[i])


def by_comparing(scores):
    return max(range(len(scores)), key=scores.__getitem__)


ZERO_TIMES_LOG_ZERO = {
    "multinomial": ("x * log_probability(p) if x > 0 else 0.0", "x * log_probability(p)"),
    "bernoulli": (
        "log_probability(yes if x > 0 else no)",
        "(x > 0) * log_probability(yes) + (x <= 0) * log_probability(no)",
    ),
}


@pytest.mark.parametrize("argmax", [first_nan, never_nan, by_comparing])
@pytest.mark.parametrize("model", ZERO_TIMES_LOG_ZERO)
def test_zero_times_log_zero_shows_in_labels_whatever_is_made_of_the_nan(model, argmax):
    (case,) = [case for case in cases(model, ("edge",)) if case.name == "no smoothing"]
    for edits in ([], [ZERO_TIMES_LOG_ZERO[model]]):
        scores = (
            port(model, *edits)(**case.params)
            .fit(case.X, case.y)
            .predict_joint_log_proba(case.query)
        )
        assert bool(objection(case, {"predict": list(map(argmax, scores))}, TOLERANCE)) == bool(
            edits
        )


def test_a_vocabulary_for_each_class_is_not_taken_for_the_words_seen_in_all():
    own = labels_only(port("multinomial", ("len(counts)", "sum(map(bool, counts))")))
    report = report_on(lambda: own(), "multinomial", allow="vocabulary-seen")
    assert not report.ok and not report.conventions, str(report)


@pytest.mark.parametrize(
    ("model", "convention", "does"),
    sampled(
        [
            ("gaussian", "variance-ddof-1", "adds 0.001 to every deviation"),
            ("gaussian", "no-prior", "skips the last training row"),
            ("text", "default-alpha=0", "drops the last word, in training only"),
            ("categorical", "no-prior", "smooths over one word or value too many"),
            ("multinomial", "no-prior", "skips the last column"),
        ],
        4,
    ),
)
def test_a_convention_that_is_followed_hides_no_mistake_beside_it(model, convention, does):
    def labels_under(theory):
        return lambda case: (
            {"unsupported": True} if case.params else answer(case, theory, "predict")
        )

    followed = theory_of([convention])
    (mistake,) = [mistake for mistake in mistakes(model) if mistake.does == does]
    assert examine(labels_under(followed), model, allow=convention).ok
    assert not examine(labels_under((*followed, mistake)), model, allow=convention).ok


class OnlyFits:
    def fit(self, X, y):
        self.predict_proba = MultinomialNB().fit(X, y).predict_proba

    predict_proba = None


@pytest.mark.parametrize(
    ("suite", "lacking"), [("stream", "merge or partial_fit"), ("weights", "sample_weight")]
)
def test_a_suite_that_never_ran_fails_and_says_what_is_lacking(suite, lacking):
    with pytest.raises(
        AssertionError, match=f"Nothing was checked in the suite {suite}, which needs {lacking}"
    ):
        check(OnlyFits, "multinomial", suite=["edge", suite])


def test_a_stream_suite_runs_without_merge():
    report = report_on(
        port("gaussian", ("def merge(", "def unused("), source=STREAMING), suite="stream"
    )
    assert report.ok and "merge" in report.unsupported
