"""Copies are told from rows that repeat by nature."""

import random

import pytest

from pynb.copies import copy_groups


def groups_in(rows, labels, weights=None):
    return copy_groups(list(zip(*rows)), labels, weights)


def measurements(size):
    rng = random.Random(0)
    return [[rng.random(), rng.random(), rng.randrange(90), rng.choice("pq")] for _ in range(size)]


@pytest.mark.parametrize("size, times", [(5, 40), (25, 20), (500, 2)])
@pytest.mark.parametrize("reference", [lambda i: None, int, float, "T-{}".format])
def test_a_table_listed_again_is_copies_whatever_their_references(size, times, reference):
    rows = [[reference(i), *row] for i, row in enumerate(measurements(size) * times)]
    expected = [list(range(i, size * times, size)) for i in range(size)]
    assert groups_in(rows, [i % 2 for i in range(size)] * times) == expected


@pytest.mark.parametrize(
    "reference", ["ref{}".format, lambda i: str(i % 7), lambda i: "z" * (i + 1)]
)
def test_a_reference_in_a_message_does_not_make_it_another(reference):
    rng = random.Random(0)
    messages = [rng.sample([a + b for a in "abcdefgh" for b in "abcdefgh"], 6) for _ in range(50)]
    rows = [[[*words, reference(i)]] for i, words in enumerate(messages * 2)]
    assert groups_in(rows, [0, 1] * 50) == [[i, i + 50] for i in range(50)]


def test_a_few_copies_are_found_among_other_rows():
    rows = measurements(300)
    assert groups_in([*rows, rows[7], rows[9], rows[7]], [0, 1] * 150 + [1] * 3) == [
        [7, 300, 302],
        [9, 301],
    ]


def test_where_most_rows_were_copied_so_was_a_common_one():
    rows = [[["ok", f"{a}x", f"{a}y"]] for a in "abcdefghijklmnopqrstuvwxyz"] + [[["ok"]]]
    assert groups_in(rows * 2, [0] * 54) == [[i, i + 27] for i in range(27)]


def test_a_weight_is_so_many_repeats():
    assert groups_in(measurements(30), [0, 1] * 15, [1] * 28 + [3, 0.5]) == [[28]]
    assert groups_in([["on"], ["off"]], [0, 1], [50, 50]) == []


@pytest.mark.parametrize(
    "rows",
    [
        [[i % 2, i // 2 % 2, i // 4 % 2] for i in range(400)],
        [[i, i % 2, i // 2 % 2, i // 4 % 2] for i in range(400)],
        [[i % 2] * 10 for i in range(400)],
        [[["lamp", ["on", "off"][i % 2]]] for i in range(400)],
        [[f"town{i % 40}", f"land{i % 20}", f"coin{i % 10}", i + 0.5] for i in range(400)],
        [[] for _ in range(400)],
    ],
    ids=["switches", "numbered", "one column ten times", "commands", "measured", "no columns"],
)
def test_rows_that_repeat_by_nature_are_no_copies(rows):
    assert groups_in(rows, [0, 1] * 200) == []


def test_repeats_that_disagree_about_their_labels_are_no_copies():
    rng = random.Random(0)
    rows = [[f"town{i % 40}", f"land{i % 20}", f"coin{i % 10}"] for i in range(200)]
    assert groups_in(rows, [(i + (rng.random() < 0.2)) % 2 for i in range(200)]) == []


def test_no_rows():
    assert copy_groups([[]], []) == []
