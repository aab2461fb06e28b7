"""`pynb check`, with programs that behave and programs that do not."""

import json
import math
import os
import select
import sys

import pytest

from pynb import GaussianNB
from pynb.cli import main
from pynb.oracle.protocol import parse

from .helpers import (
    SERVER,
    TEXTBOOK,
    TEXTBOOK_MODELS,
    causes,
    edited,
    port,
    pynb_check,
    report_on,
    sampled,
)

LOOP = "import json, os, sys, time\nfor line in sys.stdin:\n  case = json.loads(line); "


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


@pytest.fixture
def run(capsys):
    def run_program(source, *options):
        status = main(["check", "--timeout=60", *options, "--", sys.executable, "-c", source])
        out, err = capsys.readouterr()
        assert all(line.isprintable() for line in (out + err).split("\n"))
        return status, out, err

    return run_program


def test_a_correct_program_passes_and_keeps_its_own_arguments(tmp_path):
    (tmp_path / "port.py").write_text(edited(TEXTBOOK) + SERVER + "print('goodbye')", "utf-8")
    result = pynb_check(
        "--model", "bernoulli", "--", sys.executable, "--", tmp_path / "port.py", "--json"
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith("ok: bernoulli, core: 16 passed, 0 failed, 3 unsupported\n")


@pytest.mark.parametrize("word", sampled(["nan", "-nan", "-nan(ind)", "inf", "+Inf", "NA"], 0))
def test_what_c_or_r_prints_for_nan_is_a_fault_and_not_a_broken_protocol(run, word):
    reply = f"json.dumps(dict(proba=[[7, 7]] * len(case['query']))).replace('7', '{word}')"
    status, out, _ = run(LOOP + f"print({reply}, flush=True)", "--model=multinomial")
    assert status == 1 and "proba holds NaN" in out


def test_log_0_may_be_written_as_c_prints_it():
    assert parse(b'{"joint_log": [[-inf, 0]]}') == {"joint_log": [[-math.inf, 0]]}
    assert parse(b'{"predict": ["a,nan,b", "NA"]}') == {"predict": ["a,nan,b", "NA"]}


def test_cases_can_be_written_to_standard_output(capsys):
    assert main(["check", "--write", "-"]) == 0
    assert len(strict(capsys.readouterr().out)) == 18


def test_few_digits_are_suspected_and_no_cause_is_named(unshrunk):
    class Blurred(GaussianNB):
        def predict_proba(self, X):
            return [[round(p, 4) for p in row] for row in super().predict_proba(X)]

    report = report_on(Blurred)
    assert not causes(report) and str(report).count("Hint: each posterior is within 0.001")


def test_json_names_a_convention_and_allow_accepts_it(run, unshrunk):
    source = edited(TEXTBOOK, ("y.count(label) /", "(y.count(label) + 1) /"))
    source += SERVER.replace("joint_log_proba", "proba").replace('"joint_log"', '"proba"')
    options = ["--json", "--model=multinomial", "--suite=edge", "--precision=32"]
    status, out, _ = run(source, *options)
    report = strict(out)
    assert (status, report["ok"], report["conventions"]) == (1, False, ["prior-add-one"])
    assert report["faults"][0]["cause"] == "it adds 1 to each class count (prior-add-one)"
    assert list(report["faults"][0]) == [
        "case",
        "cause",
        "established",
        "known",
        "hints",
        "next",
        "input",
        "expected",
        "got",
    ]
    status, out, _ = run(source, *options, "--allow", "prior-add-one", "--allow", "case-kept")
    assert (status, strict(out)["ok"], strict(out)["faults"]) == (0, True, [])


@pytest.mark.parametrize(
    ("reply", "message"),
    sampled(
        [
            ("{'unsupported': True}", "Nothing was checked"),
            ("{'proba': [[0.5, 0.5]]}", "wrong shape"),
            ("{'predict': 'a' * 100_000, 'proba': None, 'error': ''}", "wrong shape"),
            ("{'proba': [[float('nan'), None]] * len(case['query'])}", "proba holds NaN"),
            ("{'joint_log': [[10**400, {}]] * len(case['query'])}", "joint_log holds NaN"),
            (r"{'error': '\x1b[2J\x9b\u202e\rno'}", r"\x1b[2J\x9b\u202e\rno"),
        ],
        0,
        5,
    ),
)
def test_a_wrong_answer_is_a_fault(run, reply, message, unshrunk):
    source = LOOP + f"print(json.dumps({reply}), flush=True)"
    status, out, _ = run(source, "--model=multinomial")
    assert status == 1 and message in out and len(out) < 10_000
    status, out, _ = run(source, "--model=multinomial", "--json")
    assert status == 1 and strict(out)["ok"] is False


@pytest.mark.parametrize(
    ("source", "message"),
    sampled(
        [
            ("pass", "stopped without answering (exit status 0)"),
            (
                LOOP + r"sys.exit('\x1b[31mno memory')",
                r"(exit status 1); its stderr: \x1b[31mno memory",
            ),
            (
                LOOP + r"print('\x1b]0;hello\a', flush=True)",
                r"printed '\x1b]0;hello\x07', not a JSON object",
            ),
            (LOOP + r"os.write(1, b'\xff\n')", "not a JSON object"),
            (LOOP + "print('[' * 100_000, flush=True)", "not a JSON object"),
            (LOOP + "print('{\"labels\": [0]}', flush=True)", "with proba, joint_log or predict"),
            ("while True: print('x' * 999, end='')", "flooded its output"),
            (
                LOOP + "print('{\"unsupported\": true}\\n' * 99, flush=True, end='')",
                "more than one line",
            ),
            (LOOP + "print('{\"predict\": []}\\n' * 2, end='', flush=True)", "more than one line"),
        ],
        1,
        2,
        6,
        8,
    ),
)
def test_a_broken_program_gets_one_line(run, source, message):
    status, out, err = run(source, "--model=multinomial")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err and len(err) < 1200


@pytest.mark.parametrize(
    "source",
    sampled(["import time; time.sleep(99)", "import os\nwhile 1: os.write(2, b'x' * 99)"], 0),
)
def test_a_silent_program_runs_out_of_time(run, source):
    status, _, err = run(source, "--timeout", "0.2")
    assert status == 2 and '"two columns", the program gave no answer in 0.2 s' in err


def test_a_program_that_dies_while_a_case_is_shrunk_still_gets_its_report(run):
    status, out, _ = run(
        LOOP + "assert len(case['query']) != 36 // 2; print('{\"error\": \"no\"}', flush=True)"
    )
    assert status == 1 and "an error, where the textbook defines an answer (no)" in out


def test_a_run_that_breaks_still_shows_what_it_found(run, unshrunk):
    edits = (
        ("y.count(label) /", "1 /"),
        ("        examples = {", "        assert len(X[0]) < 65\n        examples = {"),
    )
    status, out, err = run(edited(TEXTBOOK, *edits) + SERVER)
    assert status == 2 and out.startswith("BROKEN OFF") and "Cause: it learns no prior" in out
    assert 'case named "seventy columns"' in err and "a limit on columns" in err


def test_a_program_that_crashes_at_an_edge_is_told_the_usual_fixes(run, unshrunk):
    server = SERVER.replace("except ValueError", "except KeyError")
    status, out, err = run(edited(TEXTBOOK) + server, "--suite=edge")
    assert status == 2 and "Next: ports usually subtract one class's term" in out
    assert "ports usually give a variance of 0 a small share" in err


def test_a_program_may_answer_with_its_fitted_parameters(run):
    fitted = "[[{'mean': m, 'variance': v} for m, v in row] for row in model.parameters.values()]"
    server = SERVER.replace(
        'answer = {"joint_log"', f'answer = {{"parameters": {fitted}, "joint_log"'
    )
    _, out, _ = run(edited(TEXTBOOK, ("(mean(column),", "(max(column),")) + server)
    assert "differs: parameters[0][0]['mean'] is" in " ".join(out.split())


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes and process groups")
@pytest.mark.parametrize("ending", sampled(["finishes", "crashes", "is terminated"], 2))
def test_no_process_is_left_behind(tmp_path, ending):
    """The program and its child hold a pipe open, so the pipe ends only when both are gone."""
    os.mkfifo(tmp_path / "alive")
    rest = {
        "finishes": LOOP
        + "print('{\"unsupported\": true}', flush=True)\nos.close(1); time.sleep(99)",
        "crashes": "os._exit(3)",
        "is terminated": "input(); os.kill(os.getppid(), 15); time.sleep(99)",
    }[ending]
    source = (
        "import os, sys, time\nos.write(os.open(sys.argv[1], os.O_WRONLY), b'up')\n"
        f"if not os.fork(): os.closerange(0, 3); time.sleep(99)\n{rest}"
    )
    with open(os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0) as alive:
        result = pynb_check(
            "--suite=edge", "--timeout=60", "--", sys.executable, "-c", source, tmp_path / "alive"
        )
        assert result.returncode == {"finishes": 1, "crashes": 2, "is terminated": 143}[ending]
        assert alive.read(2) == b"up"
        assert select.select([alive], [], [], 30)[0] and alive.read(1) == b""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either '-- COMMAND' or '--write"),
        (["--write", "cases.json", "--", "port"], "not both"),
        (["--", "./no such port"], "cannot start './no such port'"),
        (["--data", "rows.csv", "--", "port"], "--data needs --against"),
        (["--against", "model.json", "--model", "text", "--", "port"], "takes no --model"),
        (["--timeout", "nan", "--", "port"], "--timeout must be"),
        (["--write", "no such folder/cases.json"], "no such folder/cases.json"),
    ],
)
def test_bad_usage(capsys, arguments, message):
    assert main(["check", *arguments]) == 2
    assert message in capsys.readouterr().err


def written(tmp_path, model, *options, suite="all"):
    path = tmp_path / "cases.json"
    assert main(["check", *options, "--model", model, "--suite", suite, "--write", str(path)]) == 0
    return strict(path.read_text())


def test_a_written_case_holds_every_step(tmp_path):
    examples = {example["name"]: example for example in written(tmp_path, "gaussian", suite="edge")}
    tie = examples["tie"]
    assert (tie["X"], tie["y"], tie["query"]) == ([[0], [1], [3], [4]], [0, 0, 1, 1], [[2]])
    assert tie["priors"] == [0.5, 0.5]
    assert tie["parameters"] == [
        [{"mean": 0.5, "variance": 0.25}],
        [{"mean": 3.5, "variance": 0.25}],
    ]
    assert tie["joint_log"] == [
        pytest.approx([math.log(0.5 / math.sqrt(math.pi / 2)) - 4.5] * 2, rel=1e-15)
    ]
    assert (tie["proba"], tie["predict"]) == ([[0.5, 0.5]], [0])
    assert examples["prior of 0"]["joint_log"][0][0] == "-Infinity"
    assert (
        not examples["class of one row"]["defined"] and "proba" not in examples["class of one row"]
    )


def test_written_cases_follow_the_allowed_conventions(tmp_path):
    (tie,) = [
        case
        for case in written(tmp_path, "gaussian", "--allow=variance-ddof-1", suite="edge")
        if case["name"] == "tie"
    ]
    assert tie["parameters"][0] == [{"mean": 0.5, "variance": 0.5}]


@pytest.mark.parametrize("model", sampled(TEXTBOOK_MODELS, 1))
def test_written_joint_logs_match_the_textbook(tmp_path, model):
    core = [
        case for case in written(tmp_path, model) if case["suite"] == "core" and not case["params"]
    ]
    assert len(core) >= 10
    for case in core:
        got = port(model)().fit(case["X"], case["y"]).predict_joint_log_proba(case["query"])
        assert sum(got, []) == pytest.approx(sum(case["joint_log"], []), abs=1e-9)


def test_another_process_writes_the_same_cases(tmp_path):
    options = ["--model", "multinomial", "--suite", "weights", "--write", tmp_path / "again.json"]
    assert pynb_check(*options, env={**os.environ, "PYTHONHASHSEED": "7"}).returncode == 0
    assert strict((tmp_path / "again.json").read_text()) == written(
        tmp_path, "multinomial", suite="weights"
    )
