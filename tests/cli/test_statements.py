"""A year of bookkeeping with `train`, `--update`, `--forget` and `predict`.

One purchase in 16 is groceries from a shop that also sells other things, and cannot be told from
them. So the best that any model can expect is about 94%. The commonest account has 27%.
"""

import pytest

import pynb
from tests.cli.statements import HEADER, year_of_statements
from tests.support import ALL_TESTS

ROWS_SAMPLED = 12  # A quick run learns only the last rows of the year one by one.
UPDATE = "--update", "model.json"


def account_of(line):
    return line.strip().rpartition(",")[2]


def misbooked(line):
    return line.replace(f",{account_of(line)}\n", ",holiday\n")


def are_right(shell, lines):
    """The accounts are not shown to `predict`."""
    table = "".join(line.rpartition(",")[0] + "\n" for line in [HEADER, *lines])
    predictions = [prediction for prediction, _ in shell.predict(table)]
    return [predicted == account_of(line) for predicted, line in zip(predictions, lines)]


def keep_books(shell, first, batches):
    """Predict each batch and then learn it. Every tenth row is first misbooked, and put right.

    Returns whether each row was predicted rightly.
    """
    shell.train(HEADER + "".join(first))
    rights = []
    for lines in batches:
        slips = [line for i, line in enumerate(lines, len(rights)) if i % 10 == 0]
        rights += are_right(shell, lines)
        booked = [misbooked(line) if line in slips else line for line in lines]
        shell.train(HEADER + "".join(booked), *UPDATE)
        if slips:
            shell.train(HEADER + "".join(map(misbooked, slips)), *UPDATE, "--forget")
            shell.train(HEADER + "".join(slips), *UPDATE)
    return rights


@pytest.mark.parametrize("way", ["month by month", "row by row"])
def test_a_year_of_updates_is_as_good_as_one_fit(shell, way):
    months = year_of_statements()
    if way == "month by month":
        first, *batches = months
    else:
        lines = [line for month in months for line in month]
        n_at_first = len(months[0]) if ALL_TESTS else len(lines) - ROWS_SAMPLED
        first, batches = lines[:n_at_first], [[line] for line in lines[n_at_first:]]
    later_lines = [line for batch in batches for line in batch]
    next_year = [line for month in year_of_statements(seed=1) for line in month]

    rights = keep_books(shell, first, batches)
    model = pynb.load("model.json")
    after_updates = sum(are_right(shell, next_year)) / len(next_year)
    shell.train(HEADER + "".join(first + later_lines))
    after_one_fit = sum(are_right(shell, next_year)) / len(next_year)

    one_fit = pynb.load("model.json")
    assert (model.classes_, model.class_count_) == (one_fit.classes_, one_fit.class_count_)
    assert len(rights) == len(later_lines)
    assert sum(rights) / len(rights) >= 0.88
    assert after_updates >= max(0.9, after_one_fit - 0.02)


def test_a_statement_that_was_pasted_twice_still_has_words(shell):
    january, february, *_ = year_of_statements()
    shell.train(HEADER + "".join(january * 2))
    assert sum(are_right(shell, february)) / len(february) >= 0.85


def test_evaluate_promises_what_the_next_year_gives(shell):
    this_year, next_year = (
        shell.file(HEADER + "".join(map("".join, year_of_statements(seed))), f"{seed}.csv")
        for seed in (0, 1)
    )
    promised = shell.evaluate(this_year)
    assert (promised["time_column"], promised["kinds"]["Date"]) == ("Date", "ignore")
    given = shell.evaluate(this_year, "--test", next_year)
    assert promised["accuracy"] == pytest.approx(given["accuracy"], abs=0.03)
    assert given["by_class"]["refund"]["recall"] >= 0.95
