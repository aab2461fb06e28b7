"""`pynb check --against`, with the exported predictors as the ports."""

import json
import random
import sys
from functools import partial

import pytest

import pynb
from pynb.cli import main
from pynb.datasets import load_iris
from pynb.export import to_predictor
from pynb.fitted import Fitted
from pynb.oracle.cases.made_up import RANGE_ENDS, RowMaker
from pynb.oracle.cases.saved import saved_cases
from pynb.oracle.checker import Examiner
from tests.export.runners import WITH_FILES, WITHOUT_FILES
from tests.support import ROOT

from .helpers import causes, sampled

PENGUINS = ROOT / "examples" / "data" / "penguins.csv"
SERVER = """
import json, sys
for line in sys.stdin:
    query = json.loads(line)["query"]
    print(json.dumps({"proba": predict_proba(query), "predict": predict(query)}), flush=True)
"""


def trained(name):
    draw = random.Random(name)
    y = draw.choices([3, 1, 7], [1, 2, 4], k=200)
    numbers = [[draw.gauss(c / 3, 1 + c / 9), draw.gauss(-c, 5)] for c in y]
    counts = [[draw.randint(0, 1 + (c + j) % 3) for j in range(6)] for c in y]
    words = ["win", "cash", "noon", "café", "lunch", "2024", "offer", "a", "report", "tea"]
    notes = [" ".join(draw.choices(words[c // 2 : c + 4], k=4)) for c in y]
    table = [
        {"kg": a, "coat": "abc"[row[0] % 3], "tame": row[1] > 0}
        for (a, _), row in zip(numbers, counts)
    ]
    noted = [{**row, "note": note} for row, note in zip(table, notes)]
    model, X = {
        "gaussian": (pynb.GaussianNB(), numbers),
        "multinomial": (pynb.MultinomialNB(), counts),
        "complement": (pynb.ComplementNB(norm=True), counts),
        "bernoulli": (pynb.BernoulliNB(binarize=1), counts),
        "categorical": (pynb.CategoricalNB(), counts),
        "mixed": (pynb.MixedNB(), table),
        "calibrated": (pynb.CalibratedNB(), table),
        "ddof": (pynb.MixedNB(ddof=1), table),
        "pruned": (pynb.CategoricalNB(min_categories=4), counts),
        "text": (pynb.TextNB(ngram_range=(1, 2)), notes),
        "text of presence": (pynb.TextNB(kind="bernoulli"), notes),
        "text of characters": (pynb.TextNB(analyzer="char", ngram_range=(2, 3)), notes),
        "text in a table": (pynb.MixedNB(kinds={"note": "text"}), noted),
        "text, calibrated": (pynb.CalibratedNB(), notes),
    }[name]
    model.fit(X, y)
    return model.pruned(2) if name == "pruned" else model


TABLES = [
    "gaussian",
    "multinomial",
    "complement",
    "bernoulli",
    "categorical",
    "mixed",
    "calibrated",
    "ddof",
    "pruned",
]
WITH_GAPS = {"gaussian", "categorical", "mixed", "calibrated", "ddof", "pruned"}
TEXTS = ["text", "text of presence", "text of characters", "text in a table", "text, calibrated"]


@pytest.mark.parametrize("target", sampled(["python", "node", "c", "sqlite"], 3))
def test_the_exported_predictors_pass(tmp_path, target):
    precision = 32 if target == "c" else 64
    names = TABLES + TEXTS * (target != "sqlite")
    models = list(map(trained, names))
    suites = [
        saved_cases(model, None, ("all", "missing") if name in WITH_GAPS else ("all",), precision)
        for name, model in zip(names, models)
    ]
    rows = [
        (model, [row for case in chosen for row in case.query])
        for model, chosen in zip(models, suites)
    ]
    run = WITHOUT_FILES.get(target) or partial(WITH_FILES[target], folder=tmp_path)
    for model, chosen, results in zip(models, suites, map(iter, run(rows))):
        answers = {}
        for case in chosen:
            places, proba = zip(*(next(results)[:2] for _ in case.query))
            answers[case] = {"proba": list(proba), "predict": [model.classes_[i] for i in places]}
        report = Examiner(answers.__getitem__, precision=precision).examine("", chosen)
        assert report.ok and report.passed >= 4, f"{model}: {report}"


@pytest.mark.parametrize("name", sampled(TABLES + TEXTS, 0, 3, 6, 9))
def test_made_up_queries_come_near_a_boundary(name):
    replies = [
        reply for case in saved_cases(trained(name), None, ["core"], 64) for reply in case.replies
    ]
    assert min(sorted(p)[-1] - sorted(p)[-2] for p, _ in replies) < 0.1
    assert len({max(merits, key=merits.get) for _, merits in replies}) > 1


@pytest.mark.parametrize(
    ("name", "wrong", "words"),
    sampled(
        [
            (
                "gaussian",
                lambda model, X: model.with_params(priors=[1 / 3] * 3).predict_proba(X),
                "ignores the prior",
            ),
            (
                "mixed",
                lambda model, X: model.predict_proba([[*row[:-1], None] for row in X]),
                "last column",
            ),
            (
                "multinomial",
                lambda model, X: model.predict_proba([[min(x, 1) for x in r] for r in X]),
                "word once",
            ),
            (
                "text",
                lambda model, X: model.predict_proba([[*row.lower().split(), "", ""] for row in X]),
                "white space",
            ),
            (
                "calibrated",
                lambda model, X: model.predict_proba([[None, *row[1:]] for row in X]),
                None,
            ),
        ],
        0,
        2,
        3,
    ),
)
def test_a_wrong_predictor_is_caught_and_never_misnamed(name, wrong, words):
    model = trained(name)
    report = Examiner(lambda case: {"proba": wrong(model, case.query)}).examine(
        "", saved_cases(model, None, ["core"], 64)
    )
    assert report.faults and [words in cause for cause in causes(report)] == [True] * bool(words), (
        str(report)
    )


def test_made_up_numbers_lie_close_to_an_edge_or_to_either_side_of_an_end():
    maker = RowMaker(saved=None, twist=RANGE_ENDS, count=1, random=random.Random(0))
    assert {maker.near_an_end(100, 300) for _ in range(50)} == {98, 102, 298, 302}
    numbers = [maker.near_an_edge(range(0, 101, 10)) for _ in range(50)]
    assert -40 < min(numbers) < 20 and 80 < max(numbers) < 140


def test_one_request_has_a_single_row():
    assert 1 in [len(case.query) for case in saved_cases(trained("gaussian"), None, ["core"], 64)]


def test_a_large_vocabulary_is_put_in_tables_once():
    model = pynb.TextNB().fit([f"w{i} w{i + 1}" for i in range(3000)], [i % 2 for i in range(3000)])
    first, *_, last = saved_cases(model, None, ["core"], 64)
    assert first.saved is last.saved and len(first.sketch(()).columns) == 3001


def against(capsys, folder, source, *options):
    (folder / "port.py").write_text(source, "utf-8")
    arguments = [
        "--against",
        folder / "model.json",
        "--timeout=60",
        *options,
        "--",
        sys.executable,
        folder / "port.py",
    ]
    return main(["check", *map(str, arguments)]), capsys.readouterr().out


def test_a_model_from_the_command_line_is_checked_on_its_own_table(tmp_path, capsys):
    assert (
        main(["train", str(PENGUINS), "--target", "species", "-o", str(tmp_path / "model.json")])
        == 0
    )
    source = to_predictor(pynb.load(tmp_path / "model.json"), "python") + SERVER
    capsys.readouterr()
    status, out = against(capsys, tmp_path, source, "--data", PENGUINS)
    assert status == 0 and "4 passed" in " ".join(out.split())
    by_position = source.replace(
        "predict(query)", "[CLASSES.index(label) for label in predict(query)]"
    )
    status, out = against(capsys, tmp_path, by_position)
    assert status == 1 and "not a training label" in out
    status, out = against(
        capsys, tmp_path, source.replace("predict(query)", "['Adelie'] * len(query)")
    )
    assert status == 1 and "a label is wrong, though the posteriors are right" in out


def test_the_queries_can_be_written_with_their_answers(tmp_path, capsys):
    pynb.save(model := pynb.GaussianNB().fit(*load_iris()), tmp_path / "model.json")
    assert main(["check", "--against", str(tmp_path / "model.json"), "--write", "-"]) == 0
    first = json.loads(capsys.readouterr().out)[0]
    assert first["predict"] == model.predict(first["query"]) and first["classes"] == model.classes_


def with_gaps():
    """A weight is missing far more often in class 1."""
    draw = random.Random(0)
    y = [i % 2 for i in range(300)]
    X = [[None if draw.random() < 0.6 * c else draw.gauss(c, 1), draw.gauss(2 * c, 1)] for c in y]
    return pynb.CalibratedNB().fit(X, y)


def failed_cases(model, suite, change):
    def ask(case):
        return {"proba": model.predict_proba([change(row) for row in case.query])}

    report = Examiner(ask).examine("", saved_cases(model, None, [suite], 64))
    assert not causes(report) and (report.ok or "explain(row)" in str(report))
    return {fault.case.name for fault in report.faults}


def test_a_port_must_score_a_gap_as_the_model_does():
    far_out = 1e9  # It adds nothing, but counts as present.

    def no_gaps(row):
        return [far_out if x is None else x for x in row]

    assert failed_cases(with_gaps(), "missing", list) == set()
    assert failed_cases(with_gaps(), "missing", no_gaps) == {"missing cells"}


def test_gaps_are_asked_for_in_a_table_that_has_only_text():
    X = [{"note": None if i % 4 == 1 else "ab"[i % 2]} for i in range(100)]
    model = pynb.CalibratedNB(kinds={"note": "text"}).fit(X, [i % 2 for i in range(100)])
    assert failed_cases(model, "missing", lambda row: [row[0] or "unseen"]) == {"missing cells"}


def test_a_port_must_leave_out_a_number_beyond_the_range():
    model = with_gaps()
    ranges = Fitted(model).ranges()

    def clamped(row):
        return [min(max(x, ranges[j][0]), ranges[j][1]) for j, x in enumerate(row)]

    assert failed_cases(model, "core", list) == set()
    assert failed_cases(model, "core", clamped) == {"ends of the range"}


def test_a_table_without_rows_is_refused(capsys, tmp_path):
    model, table, written = (tmp_path / name for name in ("model.json", "new.csv", "cases.json"))
    pynb.save(pynb.GaussianNB().fit([{"kg": 4}, {"kg": 30}], ["cat", "dog"]), model)
    table.write_text("kg\n")
    options = ["--against", model, "--data", table, "--write", written]
    assert main(["check", *map(str, options)]) == 2
    assert "has no rows to ask" in capsys.readouterr().err and not written.exists()
