"""A port in JavaScript, whose twenty bugs were chosen without sight of the checker."""

from contextlib import closing
from pathlib import Path

import pytest

from pynb.oracle.program import Program
from tests.support import program, slow

from .helpers import ALL_MODELS, causes, every_suite, examine

pytestmark = slow
PORT = Path(__file__).with_name("adapters") / "seven_models.js"

# The bug, its model and suite, and words of its cause, or None if no cause is named.
BUGS = [
    ("welford-old-mean", "gaussian", "core", "old mean in Welford's update"),
    ("pooled-variance", "gaussian", "core", "pools the variances"),
    ("precedence", "gaussian", "core", "multiplies the exponent by the variance"),
    ("normaliser-sign", "gaussian", "core", "multiplies by sqrt(2 pi variance)"),
    ("prior-ignores-weights", "gaussian", "weights", "its use of sample_weight"),
    ("null-is-zero", "gaussian", "missing", "missing cells in training"),
    ("counts-shared-by-columns", "categorical", "core", None),
    ("widest-column-for-all", "categorical", "core", None),
    ("skips-first-column", "mixed", "core", "skips the first column"),
    ("given-priors-reversed", "multinomial", "core", "the parameter class_prior"),
    ("total-never-reset", "multinomial", "core", None),
    ("smooths-by-classes", "multinomial", "core", "smooths over the number of classes"),
    ("fit-keeps-old-rows", "multinomial", "stream", "a second fit"),
    ("norm-is-euclidean", "complement", "core", "the parameter norm"),
    ("one-minus-log", "bernoulli", "core", "1 - log(p) for log(1 - p)"),
    ("query-not-binarized", "bernoulli", "core", "only a 1 in a query"),
    ("ascii-words", "text", "all", "outside ASCII"),
    ("query-keeps-case", "text", "core", "keeps capitals, in queries only"),
    ("drops-last-pair", "text", "core", "the parameter ngram_range"),
    ("min-count-of-documents", "text", "core", "the parameter min_count"),
]


def report_with(bug, model, suite):
    with closing(Program([program("node"), str(PORT), bug], timeout=60)) as node:
        return examine(node.ask, model, suite)


@pytest.mark.parametrize("model", ALL_MODELS)
def test_without_a_bug_it_passes(model):
    report = report_with("none", model, every_suite(model).replace("all", "core"))
    assert report.ok and not report.unsupported, str(report)


@pytest.mark.parametrize(("bug", "model", "suite", "words"), BUGS)
def test_each_bug_is_caught_and_never_misnamed(bug, model, suite, words):
    report = report_with(bug, model, suite)
    assert report.faults
    if words:
        (cause,) = causes(report)
        assert words in cause
    else:
        assert not causes(report)
