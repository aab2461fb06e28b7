"""Ports with planted bugs, and ways to run a check on them."""

import subprocess
import sys
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from hypothesis import settings

import pynb.textbook
from pynb.oracle.cases import cases, suites_in
from pynb.oracle.checker import Examiner
from pynb.oracle.ports import ask_class
from tests.support import ALL_TESTS, ROOT

TEXTBOOK_MODELS = ["gaussian", "multinomial", "bernoulli", "categorical"]
MODELS = [*TEXTBOOK_MODELS, "complement"]
ALL_MODELS = [*MODELS, "text", "mixed"]
LARGEST = {
    *("thirty columns", "seventy columns", "eleven classes", "large classes", "many columns"),
    *("long words", "long messages", "large vocabulary", "twelve columns", "rare class"),
}
ADAPTERS = ROOT / "examples" / "adapters"
TEXTBOOK, STREAMING = Path(pynb.textbook.__file__), Path(__file__).with_name("streaming_port.py")
SERVER = """
import json, sys
for line in sys.stdin:
    case = json.loads(line)
    try:
        model = globals()[case["model"].title() + "NB"](**case["params"]).fit(case["X"], case["y"])
        answer = {"joint_log": model.predict_joint_log_proba(case["query"])}
    except TypeError:
        answer = {"unsupported": True}
    except ValueError as error:
        answer = {"error": str(error)}
    print(json.dumps(answer), flush=True)
"""


def sampled(rows, *quick):
    """Of a long table, the quick run takes only the rows at these places."""
    return list(rows) if ALL_TESTS else [rows[i] for i in quick]


def examples(full, quick):
    """For Hypothesis: so many examples in the full run, and so many in the quick one."""
    return settings(max_examples=full if ALL_TESTS else quick)


def every_suite(model):
    return "all weights stream" + " missing" * (model in ("gaussian", "categorical", "mixed"))


def edited(path, *edits):
    """A file's text, with each (old, new) edit made."""
    source = path.read_text(encoding="utf-8")
    for old, new in edits:
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


def port(model, *edits, source=TEXTBOOK):
    namespace = {"__name__": "edited_port"}
    exec(edited(source, *edits), namespace)
    return namespace[model.title() + "NB"]


def labels_only(factory):
    class Labels:
        def __init__(self, **params):
            inner = factory(**params)
            self.fit, self.predict = inner.fit, inner.predict

    return Labels


@cache
def with_fewer_queries(case):
    query = case.query[1::4] if len(case.query) > 12 else case.query
    return replace(case, query=query, controls=tuple(map(with_fewer_queries, case.controls)))


def examine(ask, model="gaussian", suite="core", allow=(), precision=64, tolerance=None, also=()):
    """The quick run takes a sample of the cases and queries, and `also` the named cases whole."""
    questions = cases(model, suites_in(suite), precision)
    if not ALL_TESTS:
        whole = [case for case in questions if case.name in also]
        sample = [case for case in questions if case.name not in LARGEST.union(also)]
        questions = [*map(with_fewer_queries, sample), *whole]
    return Examiner(ask, allow, tolerance, precision).examine(model, questions)


def report_on(factory, *arguments, **options):
    return examine(partial(ask_class, factory, None), *arguments, **options)


def causes(report):
    return {finding.cause for finding in report.findings if finding.cause}


def findings_by_case(report):
    return {fault.case.name: each for each in report.findings for fault in each.faults}


def unwrapped(report):
    return " ".join(str(report).split())


def pynb_check(*arguments, **options):
    command = [sys.executable, "-m", "pynb", "check", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300, **options)
