"""Reading many lines at once gives what reading them one by one does."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pynb import PynbError
from pynb.cli.table import Options, table
from pynb.cli.table.rows import Splitter
from pynb.cli.table.source import Source
from tests.support import ALL_TESTS

CELLS = ["a", "b", " 1.5 ", "", '"x,y"', '" two\nlines,\n"', '"a""b"', '"one,a\ntwo,b\nthree"']
ODD_CELLS = ['"open', 'shut"', '"a" ', "'a,b'", "\n", "x,y"]
LINES = st.lists(st.sampled_from(CELLS * 6 + ODD_CELLS), min_size=2, max_size=2).map(",".join)


def rows_of(text):
    """Each row with its line and the gaps above it, or else the error."""
    source = Source("t.csv", io.BytesIO(text.encode()), "utf-8")
    try:
        blocks = list(table.Table(source, Options(delimiter=",", skip=0)).blocks())
    except PynbError as error:
        return str(error)
    return [
        (*block.row(index), block.gaps.get(index, []))
        for block in blocks
        for index in range(len(block.lines))
    ]


@settings(max_examples=3_000 if ALL_TESTS else 40)
@given(st.lists(LINES, max_size=8), st.integers(1, 9))
def test_any_lines_are_read_alike_in_blocks_of_any_size(lines, block_rows):
    text = "\n".join(["x,y", "one,a", *lines])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table, "BLOCK_ROWS", block_rows)
        at_once = rows_of(text)
        patch.setattr(Splitter, "columns", lambda self, lines: None)
        assert at_once == rows_of(text)


def test_a_row_that_a_block_cuts_in_two_keeps_its_cells_and_its_line(monkeypatch):
    monkeypatch.setattr(table, "BLOCK_ROWS", 3)
    assert rows_of('x,y\n"one\ntwo",a\n"three\n\nfour",b\nfive,c\n') == [
        (2, ["one\ntwo", "a"], []),
        (4, ["three\n\nfour", "b"], []),
        (7, ["five", "c"], []),
    ]


def test_a_stray_quote_is_refused_far_down_a_table_too():
    lines = "see you,ham\nwin now,spam\n" * 150 + '"win,spam\nlunch,ham\nnails of 5",ham\n'
    assert rows_of("text,y\n" + lines).startswith("line 302: a quote opens here")
