"""What firmware needs of the header, besides its answers."""

import re
import subprocess

import pytest

from pynb import GaussianNB, MixedNB
from pynb.datasets import load_iris
from pynb.export import to_predictor
from tests import samples
from tests.export.runners import STRICT, cortex_m4, output
from tests.support import program


def test_iris_is_tiny_on_a_cortex_m4(tmp_path):
    flash, ram = cortex_m4(GaussianNB().fit(*load_iris()), tmp_path)
    assert flash <= 320 and ram == 0


@pytest.mark.parametrize("name", samples.ROWS)
def test_no_heap_no_writable_globals_and_two_headers(name, tmp_path):
    source = to_predictor(samples.fitted(name), "c")
    assert set(re.findall("#include <(.*)>", source)) <= {"math.h", "string.h"}
    (tmp_path / "model.c").write_text(source)
    output(program("gcc"), *STRICT, "-Wconversion", "-fkeep-inline-functions", "-c", "model.c", cwd=tmp_path)
    symbols = [line.split()[-2:] for line in output(program("nm"), tmp_path / "model.o").splitlines()]
    assert {kind for kind, _ in symbols} <= set("trU")  # code, constants, and what is linked
    assert {name for kind, name in symbols if kind == "U"} <= {"expf", "sqrt", "strcmp", "memset", "memcpy"}


def test_the_call_in_the_header_runs(tmp_path):
    rows = [{"kg": 4.5, "coat": 'ta"bby', "note": "some text"}, {"kg": 30, "coat": "wiry", "note": "woof"}]
    source = to_predictor(MixedNB(kinds={"note": "text"}).fit(rows, ["cat", "dög"]), "c", "pets")
    call = "".join(re.findall(r"(?m)^// (.* = .*;)", source))
    main = f'#include <stdio.h>\n{source}int main(void) {{ {call} printf("%s", pets_class_name(k));'
    main += ' printf(" %s %d", pets_class_name(1), !pets_class_name(-1) && !pets_class_name(2)); }'
    (tmp_path / "main.c").write_text(main)
    output(program("gcc"), *STRICT, "main.c", "-o", "main", "-lm", cwd=tmp_path)
    assert output(tmp_path / "main") == "cat dög 1"


def test_fast_math_which_would_hide_missing_cells_does_not_compile():
    source = to_predictor(samples.fitted("GaussianNB"), "c")
    command = [program("gcc"), "-Ofast", "-fsyntax-only", "-x", "c", "-"]
    assert (
        "-fno-finite-math-only"
        in subprocess.run(command, input=source, text=True, capture_output=True).stderr
    )
    output(*command, "-fno-finite-math-only", input=source.encode())


def test_the_header_names_a_column_that_is_too_fine_for_a_float():
    X = [[0, 1.7e9], [1, 1.7e9 + 60], [2, 1.7e9 + 90], [4, 1.7e9 + 300]]
    source = to_predictor(GaussianNB().fit(X, [0, 0, 1, 1]), "c")
    assert re.findall(r"too coarse for column (\d+)", source) == ["1"]
