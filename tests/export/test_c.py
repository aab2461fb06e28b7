"""What firmware needs of the header, and its answers on an Arduino Uno."""

import re
import subprocess

import pytest

from pynb import CalibratedNB, GaussianNB, MixedNB, MultinomialNB, TextNB
from pynb.datasets import load_iris
from pynb.export import to_predictor
from tests import samples
from tests.export.models import penguins, sms
from tests.export.runners import STRICT, UNO, atmega328p, cortex_m4, output
from tests.support import close_to, program, slow

ON_AN_UNO = ["MultinomialNB", "BernoulliNB", "ComplementNB", "CategoricalNB", "TextNB"]


def test_iris_is_tiny_on_a_cortex_m4(tmp_path):
    flash, ram = cortex_m4(GaussianNB().fit(*load_iris()), tmp_path)
    assert flash <= 350 and ram == 0


@slow
@pytest.mark.parametrize("name", samples.ROWS)
def test_no_heap_no_writable_globals_and_no_library_but_maths(name, tmp_path):
    source = to_predictor(samples.fitted(name), "c")
    assert set(re.findall("#include <(.*)>", source)) <= {"math.h", "float.h", "avr/pgmspace.h"}
    (tmp_path / "model.c").write_text(source, "utf-8")
    output(
        program("gcc"),
        *STRICT,
        "-Wconversion",
        "-fkeep-inline-functions",
        "-c",
        "model.c",
        cwd=tmp_path,
    )
    symbols = [
        line.split()[-2:] for line in output(program("nm"), tmp_path / "model.o").splitlines()
    ]
    assert {kind for kind, _ in symbols} <= set("trU")  # code, constants, and what is linked
    assert {name for kind, name in symbols if kind == "U"} <= {"expf", "sqrt", "memset", "memcpy"}


def test_the_call_in_the_header_runs(tmp_path):
    rows = [
        {"kg": 4.5, "coat": 'ta"bby', "note": "some text"},
        {"kg": 30, "coat": "wiry", "note": "woof"},
    ]
    source = to_predictor(MixedNB(kinds={"note": "text"}).fit(rows, ["cat", "dög"]), "c", "pets")
    call = "".join(re.findall(r"(?m)^// (.* = .*;)", source))
    main = f'#include <stdio.h>\n{source}int main(void) {{ {call} printf("%d", k >= 0);'
    main += ' printf(" %s %d", pets_class_name(1), !pets_class_name(-1) && !pets_class_name(2)); }'
    (tmp_path / "main.c").write_text(main)
    output(program("gcc"), *STRICT, "main.c", "-o", "main", "-lm", cwd=tmp_path)
    assert output(tmp_path / "main") == "1 dög 1"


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


def complaint(compiler, source, *flags):
    command = [program(compiler), *flags, "-fsyntax-only", "-x", "c", "-"]
    return subprocess.run(command, input=source, capture_output=True).stderr.decode()


def test_a_model_may_be_included_twice_but_not_two_of_one_name():
    first, second = (
        to_predictor(GaussianNB().fit([[0], [x]], [0, 1]), "c").encode() for x in (1, 2)
    )
    assert complaint("gcc", first + first) == ""
    assert "Another model has this name" in complaint("gcc", first + second)


def test_a_header_that_was_saved_in_another_encoding_does_not_compile():
    source = to_predictor(TextNB().fit(["été", "thé"], [0, 1]), "c")
    assert complaint("gcc", source.encode("utf-8")) == ""
    assert "must_be_saved_as_utf_8" in complaint("gcc", source.encode("cp1252"))


@pytest.mark.parametrize(
    "X",
    [
        [[48.8584], [48.85841], [48.85843], [48.85847]],  # far from 0
        [[0], [1], [2], [3]],  # equally wide
        [[n * n] * 101 for n in range(4)],  # a long sum
    ],
)
def test_what_needs_64_bits_does_not_compile_on_an_avr(X):
    source = to_predictor(GaussianNB().fit(X, [0, 0, 1, 1]), "c").encode()
    assert "64 bits" in complaint("avr-gcc", source, *UNO)
    assert complaint("gcc", source) == ""


@slow
def test_tables_beyond_the_reach_of_an_avrs_pointers_do_not_compile():
    texts = [" ".join(f"w{n}" for n in range(5000) if n >> k & 1) for k in range(9)]
    source = to_predictor(TextNB().fit(texts, range(9)), "c").encode()
    assert "must_fit_in_64_kb" in complaint("avr-gcc", source, "-mmcu=atmega2560")


@pytest.mark.parametrize("target", ["uno"])
def test_every_model_runs_on_an_uno(agree):
    X, y = penguins()
    texts = ["ΟΔΟΣ café 👍", "ｌａｍｐ on", "lamp off"]
    cases = [
        (samples.fitted(name), rows) for name, rows in samples.ROWS.items() if name in ON_AN_UNO
    ]
    cases += [(kind().fit(X, y), X[::25]) for kind in (MixedNB, CalibratedNB)]
    cases += [
        (TextNB(analyzer="char", ngram_range=(1, 3)).fit(texts, [0, 1, 2]), [*texts, "", "ж"])
    ]
    agree([*cases, (GaussianNB().fit(*load_iris()), load_iris()[0][::15])])


@pytest.mark.parametrize("target", ["uno"])
def test_on_an_uno_counts_that_would_swamp_a_float_are_refused(run):
    model = MultinomialNB().fit([[2, 1], [1, 2]], [0, 1])
    [[small, huge, clear]] = run([(model, [[300, 301], [3e6, 3e6 + 1], [3e6, 0]])])
    assert [small[1]] == close_to([[1 / 2.5, 1.5 / 2.5]], 1e-3)  # Each count's odds are 3 to 2.
    assert huge is None and clear[0] == 0


@pytest.mark.parametrize("target", ["uno"])
@pytest.mark.parametrize("kind", [TextNB, CalibratedNB])
def test_500_words_of_real_messages_run_on_an_uno_in_no_static_ram(agree, kind, tmp_path):
    messages, labels = sms()
    model = kind().fit(messages, labels).pruned(500)
    assert atmega328p(model, tmp_path)[1] == 0
    agree([(model, messages[:8]), (model, [max(messages, key=len)])])
