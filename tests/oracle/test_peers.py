"""What the checker finds in other libraries, as docs/oracle.md lists it."""

import math
import os
import re
import sys
from contextlib import closing
from pathlib import Path

import pytest

from pynb.oracle import check, exact_proba
from pynb.oracle.cases import cases
from pynb.oracle.program import Program
from tests.support import TOOLS, absent, npm_package, program, slow

from .helpers import ADAPTERS, MODELS, causes, examine, findings_by_case, report_on

pytestmark = slow
OURS = Path(__file__).with_name("adapters")
NO_SMOOTHING = {"no smoothing", "impossible in one class", "impossible in every class"}


def scikit_learn(model):
    return getattr(pytest.importorskip("sklearn.naive_bayes"), model.title() + "NB")


def running(*command):
    return closing(Program(list(map(str, command)), timeout=120))


def from_pypi(name):
    installed = list((TOOLS / "ports").glob(f"lib/*/site-packages/{name}"))
    return (
        running(TOOLS / "ports/bin/python", OURS / "libraries.py", name)
        if installed
        else absent(name)
    )


def from_npm(name, *script):
    return running("env", f"NODE_PATH={npm_package(name).parent}", program("node"), *script)


def from_r(name, script):
    return (
        running(program("Rscript"), script)
        if (TOOLS / "r/lib/R/library" / name).exists()
        else absent(name)
    )


def by_case(report):
    return {fault.case.name: fault for fault in report.faults}


def cause_by_case(report):
    return {name: finding.cause for name, finding in findings_by_case(report).items()}


@pytest.mark.parametrize("model", MODELS)
def test_scikit_learn_passes_core_with_room_to_spare(model):
    check(scikit_learn(model), model, tolerance=5e-7, convert=pytest.importorskip("numpy").array)


def test_scikit_learn_gaussian_at_the_edges():
    pytest.importorskip("sklearn")
    with running(sys.executable, ADAPTERS / "scikit_learn.py") as adapter:
        report = examine(adapter.ask, "gaussian", "all weights stream")
    assert "variance-floor-sklearn" in cause_by_case(report)["mixed scales"]
    faults = by_case(report)
    del faults["mixed scales"]
    assert math.isnan(faults.pop("every column constant").got["proba"][0][0])
    sums = {case: sum(fault.got["proba"][-1]) for case, fault in faults.items()}
    assert sums == {"far outlier": 2, "alike column asked far out": 2, "constant column": 2}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("model", "failing"),
    [
        ("multinomial", NO_SMOOTHING | {"huge counts"}),
        ("complement", NO_SMOOTHING | {"huge counts"}),
        ("bernoulli", NO_SMOOTHING),
        ("categorical", {"impossible in every class", "gaps in the codes"}),
    ],
)
def test_scikit_learn_discrete_models_at_the_edges(model, failing):
    report = report_on(scikit_learn(model), model, "edge")
    assert set(by_case(report)) == failing
    for fault in report.faults:
        if fault.case.name in NO_SMOOTHING:
            assert math.isnan(sum(fault.got["proba"][0]))
        elif fault.case.name == "huge counts":
            assert sum(fault.got["proba"][0]) > 1.1
        else:
            assert "categories-from-largest-code" in cause_by_case(report)[fault.case.name]


def test_ml_naivebayes_reads_only_two_features():
    with from_npm("ml-naivebayes", ADAPTERS / "ml_naivebayes.js") as adapter:
        report = examine(adapter.ask, "gaussian", "all")
        assert examine(adapter.ask, "multinomial", "all").ok
    assert re.search(
        "n - 1.*only the first 2 of the columns", cause_by_case(report)["thirty columns"]
    )
    assert "TypeError" in findings_by_case(report)["one column"].symptom
    assert by_case(report)["alike column asked far out"].got == {"predict": [-1, -1]}


def test_bayes_passes_core_under_its_conventions():
    with from_npm("bayes", ADAPTERS / "bayes.js") as adapter:
        for model, convention in (
            ("text", "unseen-words-scored"),
            ("multinomial", "vocabulary-seen"),
        ):
            assert examine(adapter.ask, model, allow=convention).ok
            assert examine(adapter.ask, model).conventions == [convention]
        assert set(by_case(examine(adapter.ask, "text", "edge"))) == {"names in JavaScript"}


def test_wink_is_right_for_two_classes_and_sets_each_of_more_against_the_rest():
    with from_npm("wink-naive-bayes-text-classifier", OURS / "libraries.js", "wink") as adapter:
        report = examine(adapter.ask, "text")
        (case,) = [case for case in cases("text", ("core",)) if case.name == "three classes"]
        got = adapter.ask(case)["predict"]
    assert report.passed >= 10 and not causes(report)
    assert all(
        len(fault.case.labels) > 2 for fault in report.faults
    ) and "three classes" in by_case(report)
    against_rest = [
        exact_proba("text", case.X, [y != c for y in case.y], case.query) for c in range(3)
    ]
    assert got == [shares.index(max(shares)) for shares in zip(*against_rest)]


def test_natural_ignores_absent_words_and_smooths_in_its_own_way():
    (case,) = [case for case in cases("bernoulli", ("core",)) if case.name == "three classes"]
    with from_npm("natural", OURS / "libraries.js", "natural") as adapter:
        assert not examine(adapter.ask, "bernoulli").passed
        got = adapter.ask(case)["joint_log"]
    for row, scores in zip(case.query, got):
        for label, score in enumerate(scores):
            own = [other for other, y in zip(case.X, case.y) if y == label]
            present = [(sum(column) + 1) / (len(own) + 1) for column, x in zip(zip(*own), row) if x]
            assert math.exp(score) == pytest.approx(
                (len(own) + 1) / (len(case.y) + 1) * math.prod(present)
            )


def test_e1071_divides_by_n_minus_1():
    with from_r("e1071", ADAPTERS / "e1071.R") as adapter:
        assert examine(adapter.ask).conventions == ["variance-ddof-1"]
        assert examine(adapter.ask, allow="variance-ddof-1").ok


def test_naivebayes_divides_by_n_minus_1_and_prints_na_without_ending_the_run():
    with from_r("naivebayes", OURS / "naivebayes.R") as adapter:
        assert examine(adapter.ask, allow="variance-ddof-1").conventions == ["variance-ddof-1"]
        report = examine(adapter.ask, "multinomial", "edge")
    assert set(by_case(report)) == NO_SMOOTHING | {"rare word"} and not report.broken


def test_weka_adds_one_to_each_class_and_its_gaussian_gets_no_false_cause():
    jar = "/usr/share/java/weka.jar"
    with running(
        program("java"),
        "-cp",
        jar if os.path.exists(jar) else absent("Weka"),
        ADAPTERS / "Weka.java",
    ) as adapter:
        assert causes(examine(adapter.ask, "multinomial")) == {
            "it adds 1 to each class count (prior-add-one)"
        }
        report = examine(adapter.ask, "gaussian", "all")
    assert "two columns" in by_case(report) and not causes(report)


@pytest.mark.parametrize(
    ("library", "model", "conventions"),
    [
        ("nltk", "categorical", ["prior-add-half", "default-alpha=0.5"]),
        ("mlpack", "gaussian", ["variance-ddof-1", "variance-plus=1e-10", "classes-first-seen"]),
    ],
)
def test_several_conventions_are_found_together(library, model, conventions):
    with from_pypi(library) as adapter:
        assert examine(adapter.ask, model).conventions == conventions
        assert examine(adapter.ask, model, allow=conventions).ok


def test_mixed_naive_bayes_fails_on_a_query_of_one_row():
    with from_pypi("mixed_naive_bayes") as adapter:
        (finding,) = examine(adapter.ask).findings
    assert "a query of one row" in finding.cause and "an error" in finding.symptom


def test_emlearn_has_no_prior_and_fixed_point(unshrunk):
    with from_pypi("emlearn") as adapter:
        found = cause_by_case(examine(adapter.ask, precision=32))
    assert "no-prior" in found["two columns"]
    assert all("fixed point" in found[name] for name in ("small scale", "large scale"))


def test_micromlgen_has_another_formula(unshrunk):
    with from_pypi("micromlgen") as adapter:
        (cause,) = causes(examine(adapter.ask, precision=32))
    assert "adds the prior, not its log" in cause and "|x - mean| for its square" in cause


@pytest.fixture(scope="module")
def river():
    """A function from a model to its report. They share a process, as river is slow to import."""
    pytest.importorskip("river")
    with running(sys.executable, ADAPTERS / "river_online.py") as adapter:
        yield lambda model: examine(adapter.ask, model, "all")


def test_river_adds_a_constant_to_each_density(river):
    report = river("gaussian")
    faults = by_case(report)
    assert {cause_by_case(report)[name] for name in ("large scale", "densities underflow")} == {
        "it adds 1e-09 to each density"
    }
    assert faults["densities underflow"].got["proba"][-1] == pytest.approx([0.5, 0.5])


def test_river_discrete_models_fail_at_the_edges_and_bernoulli_adds_a_constant(river):
    for faults in (by_case(river("multinomial")), by_case(river("complement"))):
        assert faults.pop("huge counts").got == {"proba": [[1, 1]]}
        assert "error" in faults["no smoothing"].got and set(faults) <= NO_SMOOTHING
    (cause,) = causes(river("bernoulli"))
    assert cause.startswith("very small probabilities")
