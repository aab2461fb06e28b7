"""The programs in docs/learner-c.md build, and print what the page shows."""

import re

from tests.export.c_learner.board import WARNINGS
from tests.export.runners import UNO, output
from tests.support import ROOT, program, slow


def blocks(language):
    page = (ROOT / "docs" / "learner-c.md").read_text("utf-8")
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page)


@slow
def test_the_programs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [script] = blocks("python")
    exec(script, {})
    teaching, restarting = blocks("c")
    (tmp_path / "teaching.c").write_text(teaching)
    (tmp_path / "restarting.c").write_text(restarting)
    output(program("gcc"), "-std=c99", *WARNINGS, "teaching.c", "-o", "teaching", "-lm")
    output(program("avr-gcc"), "-std=c99", *UNO, "-c", "restarting.c")
    assert [output(tmp_path / "teaching")] == blocks("text")
