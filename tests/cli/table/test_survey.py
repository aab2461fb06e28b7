"""The order of the rows changes nothing."""

import io
import json
import random
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pynb
from pynb.cli import main
from pynb.cli.table.survey import MOST_VALUES, Profile, Survey
from tests.support import ALL_TESTS

POOLS = [
    ["1", "2", "3.5", "-", "NA", "1.250"],
    ["2", "3", "1,250", "2,125", "2,5"],
    ["10001", "60601", "94110", "02139"],
    ["male", "Male", "MALE", "female", "None"],
    ["EU", "NA", "AS", "Aa", "AA"],
    ["", "", "5 kg", "7 kg", "8"],
    [f"S{i}" for i in range(40)],
    [str(i) for i in range(40)],
    [f"see you at {i} then" for i in range(30)],
]


def outcome(rows):
    """How `train` reads the rows, with blocks and samples so small that they are several."""
    with (
        TemporaryDirectory() as folder,
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
    ):
        table, saved = Path(folder, "table.tsv"), Path(folder, "model.json")
        header = [f"x{j}" for j in range(len(rows[0]))]
        table.write_text("".join("\t".join(row) + "\n" for row in [header, *rows]))
        with (
            patch("pynb.cli.table.table.BLOCK_ROWS", 4),
            patch("pynb.cli.table.survey.MOST_VALUES", 12),
        ):
            if main(["train", str(table), "--model", "mixed", "--header", "-o", str(saved)]):
                return "refused"
        model = pynb.load(saved)
    means = [[mean and round(mean, 6) for mean in each] for each in model.theta_]
    return json.dumps(
        [model.metadata_, model.classes_, model.class_count_, model.categories_, means]
    )


@settings(max_examples=100 if ALL_TESTS else 10)
@given(
    st.lists(st.sampled_from(POOLS), min_size=1, max_size=3),
    st.integers(8, 60),
    st.integers(0, 999),
)
def test_row_order_changes_nothing(pools, n_rows, seed):
    rng = random.Random(seed)
    labels = ["ill", "Ill", "well", "well"]
    rows = [[*map(rng.choice, pools), labels[i % 4]] for i in range(n_rows)]
    assert outcome(sorted(rows)) == outcome(rows) == outcome(sorted(rows, reverse=True))


@pytest.mark.parametrize("spelling", ["{}", "P{:07}", "{:x}-order", "{}.5"])
@pytest.mark.parametrize("n_values", [3_001, 20_000])
def test_a_bounded_sample_tells_how_many_values_there_are(spelling, n_values):
    survey = Survey([spelling.format(i % n_values) for i in range(2 * n_values)])
    assert len(survey.counts) <= MOST_VALUES
    assert Profile(survey, frozenset()).n_values == pytest.approx(n_values, rel=0.07)


@pytest.mark.parametrize("where", [0, 4_000])
def test_a_measured_column_is_read_to_its_end(shell, where):
    def content(odd):
        cells = [f"{i}.5" for i in range(4_000)]
        cells.insert(where, odd)
        return "x,y\n" + "".join(f"{cell},{i % 2}\n" for i, cell in enumerate(cells))

    assert f"line {where + 2}, column 'x'" in shell.refusal(
        "evaluate", shell.file(content("5.5 DR"))
    )
    assert sum(shell.learned(content("NaN")).class_count_) == 4_001
