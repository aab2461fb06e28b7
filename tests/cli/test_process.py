"""How the commands behave towards the shell, the terminal and the user's files."""

import errno
import os
import re
import shlex
import signal
import subprocess
import sys
import tracemalloc
from pathlib import Path
from types import SimpleNamespace

import pytest

import pynb
from pynb.cli import COMMANDS, _parse, main, output
from pynb.cli.lock import locked
from tests.support import ROOT, program

TABLE = "x,y\n" + "1,a\n2,a\n3,b\n4,b\n" * 3
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, pipes and links")


def start(*arguments, **streams):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | streams
    return subprocess.Popen(
        [sys.executable, "-m", "pynb", *arguments],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        **pipes,
    )


def test_standard_input():
    out, err = start("evaluate", "-", "--model=mixed").communicate(TABLE.encode())
    assert (out.splitlines()[0], err) == (b"table     standard input: 12 rows", b"")


@pytest.mark.parametrize("name", ["python-oldest", "python-newest", "pypy3"])
def test_other_pythons_read_quotes_and_options_alike(name):
    table = "y\tnote\n" + 'a\t"two\nlines"\nb\t"open\nb\t--\n' * 5
    command = [program(name), "-B", "-m", "pynb", "evaluate", "-", "--target=y", "--missing=--"]
    done = subprocess.run(command, input=table, cwd=ROOT, capture_output=True, text=True)
    assert "y: b (10), a (5)" in done.stdout, done.stderr


@posix_only
def test_a_closed_pipe_ends_quietly(shell):
    reader, writer = os.pipe()
    os.close(reader)
    process = start("predict", shell.train(TABLE), "training.csv", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 141)


def test_so_does_one_on_windows(shell, monkeypatch):
    def write(text):
        raise OSError(errno.EINVAL, "Invalid argument")

    shell.train(TABLE)
    monkeypatch.setattr(sys, "stdout", SimpleNamespace(write=write))
    assert main(["predict", "model.json", "training.csv"]) == 141


def test_a_full_disk_is_no_closed_pipe(shell, monkeypatch):
    def write(text):
        raise OSError(errno.ENOSPC, "No space left on device")

    shell.train(TABLE)
    monkeypatch.setattr(sys, "stdout", SimpleNamespace(write=write))
    assert "No space left on device" in shell.refusal("predict", "model.json", "training.csv")


@posix_only
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/{}"])
def test_a_log_that_the_shell_opened_is_added_to(shell, name):
    shell.train(TABLE)
    with open(shell.file("earlier\n", "log"), "a") as log:
        streams = {"pass_fds": [log.fileno()], "stdout": log if "stdout" in name else None}
        for table in "training.csv", shell.file("x\n" + "1\n" * 1500 + "big\n"):
            start(
                "predict", "model.json", table, "-o", name.format(log.fileno()), **streams
            ).communicate()
    assert Path("log").read_text() == "earlier\nprediction\n" + "a\na\nb\nb\n" * 3


@posix_only
def test_a_model_on_standard_output_stands_alone(shell):
    out, err = start("train", shell.file(TABLE), "-o", "/dev/stdout").communicate()
    assert (pynb.loads(out).classes_, b"12 rows" in err) == (["a", "b"], True)


def test_a_failed_replace_names_the_output(shell, monkeypatch):
    def replace(draft, target):
        raise PermissionError(errno.EACCES, "Access is denied", draft, None, target)

    monkeypatch.setattr(os, "replace", replace)
    assert (
        shell.refusal("train", shell.file(TABLE), "-o", "m.json")
        == "pynb: m.json: Access is denied\n"
    )


@posix_only
def test_ctrl_c_ends_quietly_and_leaves_no_file(shell):
    process = start(
        "train",
        "-",
        "-o",
        "model.json",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    process.stdin.write(b"x,y\n" + b"1,a\n2,b\n" * 50_000)  # More than a pipe holds, so it reads.
    process.stdin.flush()
    process.send_signal(signal.SIGINT)
    assert (process.communicate(), process.returncode, os.listdir()) == ((b"", b""), 130, [])


@posix_only
@pytest.mark.parametrize(
    "command",
    [
        "train training.csv -o ./training.csv",
        "train training.csv -o link.csv",
        "evaluate training.csv --report training.csv",
        "predict model.json training.csv -o training.csv",
        "predict model.json training.csv -o model.json",
        "export model.json -o link.py",
    ],
)
def test_an_input_is_never_overwritten(shell, command):
    shell.train(TABLE)
    os.symlink("training.csv", "link.csv")
    os.symlink("model.json", "link.py")
    assert "is an input" in shell.refusal(*command.split())


def test_nor_is_a_file_given_as_standard_input(shell):
    with open(shell.file(TABLE)) as file:
        assert b"is an input" in start("train", "-", "-o", "table.csv", stdin=file).communicate()[1]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("learn table.csv", "invalid choice"),
        ("train table.csv", "-o"),
        ("evaluate absent.csv", "absent.csv: No such file"),
        ("train table.csv -o absent/model.json", "absent/model.json: No such file"),
        ("predict table.csv table.csv", "not a pynb model"),
        ("evaluate table.csv --seed -1 --report page.html", "seed"),
        ("check", "--write"),
    ],
)
def test_bad_usage_is_one_line(shell, command, cause):
    shell.file(TABLE)
    assert cause in shell.refusal(*command.split())


def test_no_control_code_reaches_the_terminal(shell):
    name = shell.file(TABLE.replace("a", "\x1b[31ma").replace("x", "x\x07\u202e"))
    printed = shell.run("evaluate", name) + shell.run("evaluate", name, "--json")
    printed += shell.run("train", name, "-o", "model.json") + shell.refusal(
        "evaluate", name, "--target", "\x1b"
    )
    printed += shell.run("predict", "model.json", name, "--proba", "--explain") + shell.err
    assert "\\x1b[31ma" in printed
    assert printed.replace("\n", "").isprintable()


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal_and_is_wiped(shell, monkeypatch, terminal):
    monkeypatch.setattr(output, "SECONDS_BEFORE_PROGRESS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    shell.evaluate(shell.file(TABLE))
    for count in "12 rows surveyed", "12 rows read", "5 of 5 folds tested":
        assert (f"\r{count}\r{' ' * len(count)}\r" in shell.err) == terminal
    assert terminal or not shell.err


@pytest.mark.parametrize(
    "command",
    [
        "train table.csv --model mixed -o out.json",
        "predict model.json table.csv -o out.csv",
    ],
)
def test_memory_does_not_grow_with_the_rows(shell, command):
    def peak(rows):
        shell.file("x,c,y\n" + "".join(f"{i}.5,{'pq'[i % 2]},{'ab'[i % 2]}\n" for i in range(rows)))
        tracemalloc.start()
        try:
            shell.run(*command.split())
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    shell.train("x,c,y\n1,p,a\n2,p,a\n3,q,b\n4,q,b\n")
    assert peak(18_000) < 1.2 * peak(6_000)


UPDATE = "train", "training.csv", "--update", "model.json", "-o", "model.json"


def test_an_update_waits_for_another_and_then_starts_from_its_model(shell):
    model = shell.learned(TABLE)
    with locked("model.json"):
        waiting = start(*UPDATE)
        assert waiting.stderr.readline().strip() == b"waiting for another update of model.json"
        pynb.save(model.partial_fit([[5.0]], ["b"]), "model.json")
    waiting.communicate()
    assert (waiting.returncode, pynb.load("model.json").class_count_) == (0, [12, 13])
    assert sorted(os.listdir()) == ["model.json", "training.csv"]


def test_updates_at_once_lose_no_rows(shell):
    shell.learned(TABLE + "1,a\n4,b\n" * 994)
    updates = [start(*UPDATE) for _ in range(4)]
    errors = [update.communicate()[1] for update in updates]
    assert [update.returncode for update in updates] == [0] * 4, errors
    assert pynb.load("model.json").class_count_ == [5000, 5000]


def test_an_update_that_was_killed_holds_up_no_other(shell):
    shell.learned(TABLE)
    killed = start("train", "-", "--update", "model.json", "-o", "model.json")
    killed.stdin.write(b"x,y\n" + b"1,a\n2,b\n" * 50_000)  # More than a pipe holds, so it reads.
    killed.stdin.flush()
    killed.kill()
    killed.communicate()
    shell.run(*UPDATE)
    assert pynb.load("model.json").class_count_ == [12, 12]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_commands_help_has_examples_that_parse(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    examples = re.findall(f"(?m)^  pynb ({command} .*)", capsys.readouterr().out)
    assert examples
    for example in examples:
        assert callable(_parse(shlex.split(example)).run)
