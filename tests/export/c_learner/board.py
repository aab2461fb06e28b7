"""Build a model's C learner, and call it through driver.c."""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from pynb import PynbError
from pynb.export import to_source
from tests.export.runners import M4, STRICT, UNO, output
from tests.support import program

DRIVER = Path(__file__).with_name("driver.c")
WARNINGS = [*STRICT, "-Wconversion", "-Wcast-qual", "-Wvla"]
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
TOLERANCE = 1e-3


class Answer(NamedTuple):
    best: int
    probabilities: list


class Change(NamedTuple):
    result: int
    has_changed: bool


LEARNED = Change(0, True)
REFUSED = Change(-1, False)


def spelled(cell):
    if isinstance(cell, (str, tuple)):
        return "=" + str(cell).encode().hex()
    return "nan" if cell is None else repr(float(cell))


def learn(row, k, weight=1):
    return f"learn {k} {weight} " + " ".join(map(spelled, row))


def predict(row):
    return "predict " + " ".join(map(spelled, row))


class Board:
    """Each `run` is one life of a program, which starts from the shipped model."""

    def __init__(self, model, folder, flags=SANITIZERS, compiler="gcc"):
        self.folder = folder
        folder.mkdir(exist_ok=True)
        (folder / "model.h").write_text(to_source(model, "c"), "ascii")
        language = ["-std=c99"] if compiler == "gcc" else ["-x", "c++", "-std=c++11"]
        files = ["-I.", DRIVER, "-o", "driver", "-lm"]
        output(program(compiler), *language, *WARNINGS, *flags, *files, cwd=folder)

    def run(self, *calls):
        text = output(self.folder / "driver", input="\n".join(calls).encode(), cwd=self.folder)
        lines = text.splitlines()
        assert len(lines) == len(calls)
        return [reply(call, line.split()) for call, line in zip(calls, lines)]


def reply(call, words):
    if call.startswith("predict"):
        return Answer(int(words[0]), list(map(float, words[1:])))
    if call.startswith(("learn", "fade")):
        return Change(int(words[0]), words[1] == "1")
    return int(words[0])


def expected_of(model, row):
    """pynb's probabilities, or None if it refuses the row."""
    try:
        return model.predict_proba([row])[0]
    except PynbError:
        return None


def assert_agrees(answer, expected):
    if expected is None:
        assert answer.best == -1
        return
    assert answer.probabilities == pytest.approx(expected, abs=TOLERANCE)
    assert expected[answer.best] >= max(expected) - 2 * TOLERANCE


def complaint(compiler, source, *flags):
    command = [program(compiler), *flags, "-fsyntax-only", "-x", "c", "-"]
    return subprocess.run(command, input=source, text=True, capture_output=True).stderr


EVERY_CALL = """#include "model.h"
static model_state s;
int start(const float *row, int k, float weight, float factor, float *out) {
    model_init(&s);
    model_learn(&s, row, k, weight);
    model_fade(&s, factor);
    return model_predict(&s, row) + model_predict_proba(&s, row, out);
}
"""
CHIPS = {"Cortex-M4F": ("arm-none-eabi", [*WARNINGS, *M4]), "Uno": ("avr", UNO)}


class Footprint(NamedTuple):
    flash: int
    ram: int


def footprint(model, chip, folder, *more_flags):
    """The bytes that the five functions need, with all that they link."""
    tools, flags = CHIPS[chip]
    (folder / "model.h").write_text(to_source(model, "c"), "ascii")
    (folder / "start.c").write_text(EVERY_CALL)
    linking = "-std=c99 -nostartfiles -Wl,--gc-sections -Wl,--entry=start start.c -lm -o start.elf"
    output(program(f"{tools}-gcc"), *flags, *more_flags, *linking.split(), cwd=folder)
    table = output(program(f"{tools}-size"), folder / "start.elf")
    text, data, bss = map(int, table.splitlines()[1].split()[:3])
    return Footprint(text + data, data + bss)


def on_an_uno(model, firmware, folder):
    """What a firmware prints in simavr, as the lists of integers that end in semicolons."""
    (folder / "model.h").write_text(to_source(model, "c"), "ascii")
    (folder / "main.cpp").write_text(firmware)
    output(program("avr-g++"), "-std=gnu++11", *UNO, "main.cpp", "-lm", "-o", "uno.elf", cwd=folder)
    command = [program("simavr"), "-m", "atmega328p", "-f", "16000000", folder / "uno.elf"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    text = re.sub(r"\x1b\[\d+m", "\n", done.stdout + done.stderr)
    return [list(map(int, line.split())) for line in re.findall(r"([-\d ]+);", text)]
