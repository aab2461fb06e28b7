"""Two long lives of the C learner, for the tests and for the benchmark."""

from pathlib import Path
from typing import NamedTuple

from pynb import MixedNB
from pynb.export import to_source
from tests.export.c_learner.board import WARNINGS, on_an_uno
from tests.export.runners import output
from tests.support import program

HERE = Path(__file__).parent
LESSONS = 10_000
FADE_AT = 1_000


class UnoLife(NamedTuple):
    largest_error: float  # of a probability
    cycles_to_learn: int
    cycles_to_predict: int
    stack: int


def life_on_an_uno(model, rows, labels, folder):
    """Cells are None, or numbers that are their own cells in C. The model learns the rows too."""
    spelled = [", ".join("NAN" if x is None else str(float(x)) for x in row) for row in rows]
    indices = [model.classes_.index(label) for label in labels]
    (folder / "lessons.h").write_text(
        f"enum {{ ROWS = {len(rows)}, LESSONS = {LESSONS}, FADE_AT = {FADE_AT} }};\n"
        f"static const float rows[][MODEL_COLUMNS] PROGMEM = {{{{{'}, {'.join(spelled)}}}}};\n"
        f"static const char labels[] PROGMEM = {{{', '.join(map(str, indices))}}};\n"
    )
    *answers, costs = on_an_uno(model, (HERE / "uno.cpp").read_text(), folder)
    assert len(answers) == len(rows)

    X = [rows[n % len(rows)] for n in range(LESSONS)]
    y = [labels[n % len(rows)] for n in range(LESSONS)]
    model.partial_fit(X[:FADE_AT], y[:FADE_AT]).fade(0.25).partial_fit(X[FADE_AT:], y[FADE_AT:])
    errors = []
    for (best, *billionths), expected in zip(answers, model.predict_proba(rows)):
        assert best >= 0
        errors += [abs(found / 1e9 - p) for found, p in zip(billionths, expected)]
        errors.append(max(expected) - expected[best])
    return UnoLife(max(errors), *costs)


def errors_after(row_count, folder):
    """The largest error of each kind of statistic: relative, or for a mean in deviations."""
    rows = [[0, 1013, "a"], [2, 1014, "b"], [1, 1013.5, "c"]] * 2
    model = MixedNB().fit(rows, [0, 1, 2, 1, 2, 0])
    (folder / "model.h").write_text(to_source(model, "c"), "ascii")
    files = ["-I.", HERE / "long_life.c", "-o", "life", "-lm"]
    output(program("gcc"), "-std=c99", "-O2", *WARNINGS, *files, cwd=folder)
    errors = {}
    for line in output(folder / "life", row_count).splitlines():
        name, found, exact = line.split()
        scale = 1 if name == "mean" else float(exact) or 1
        errors[name] = max(errors.get(name, 0), abs(float(found) - float(exact)) / scale)
    return errors
