"""Dates are ignored and copied, and may show that the rows are in time order."""

import random
from datetime import datetime, timedelta

import pytest

from pynb.cli.table.dates import moment, times_in_order

DAYS = [datetime(2023, 12, 20, 15, 4) + timedelta(days) for days in range(60)]


def table(cells, name="booked"):
    rows = [f'"{cell}",{i % 7}.5,{"ab"[i % 2]}\n' for i, cell in enumerate(cells)]
    return f"{name},x,y\n" + "".join(rows)


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31 15:04",
        "2024-01-31T15:04:00.123456Z",
        "2024-01-31 15:04:00+01:00",
        "2024-01-31 15:04:00 Europe/Berlin",
        "2024-01-31 15:04:00 (Europe/Berlin)",
        "2024. 1. 31. 오후 3:04:00",
        "2024/1/31 下午3:04",
        "31.1.2024 15.04",
        "Wed Jan 31 15:04:00 2024 +0100",
        "2024/1/31 3:04:00 PM GMT+1",
        "2024. 01. 31. 15:04",
        "2024年1月31日 15:04",
        "31/01/2024 15h04",
        "31/01/2024 3:04 p. m.",
        "31.01.24, 15:04 Uhr",
        "31-Jan-24 15:04",
        "31/Jan/24 3:04 PM",
        "31JAN2024:15:04:00",
        "31 de enero de 2024 15:04",
        "31 января 2024 15:04",
        "January 31st, 2024 at 3:04pm",
        "Wed, 31 Jan 2024 15:04:00 +0000 (UTC)",
        "Wed Jan 31 15:04:00 UTC 2024",
        "Wed Jan 31 2024 15:04:00 GMT+0000 (Coordinated Universal Time)",
    ],
)
def test_spellings_of_one_moment(cell):
    assert moment(cell, day_first=True) == datetime(2024, 1, 31, 15, 4)


@pytest.mark.parametrize(
    "cell", ["2024-02-30", "10.0.12", "1234-01-01", "30-99-50", "rent 2024-01-31", "12 eggs 24"]
)
def test_what_is_no_date(cell):
    assert moment(cell, day_first=True) is moment(cell, day_first=False) is None


def test_noon_and_midnight():
    hours = [moment(f"1/2/24 12:30 {half}", day_first=True).hour for half in ("AM", "PM")]
    assert hours == [0, 12]


@pytest.mark.parametrize(
    ("name", "spelling"),
    [("booked", spelling) for spelling in ["%Y-%m-%d", "%m/%d/%Y", "%Y%m%d", "%d %b", "%d.%m."]]
    + [("Value date", spelling) for spelling in ["%y%m%d", "%d%m%Y", "%m/%d", "%Y-%m"]],
)
def test_dates_are_ignored_and_copied(shell, name, spelling):
    cells = [day.strftime(spelling) for day in DAYS for _ in range(3)]
    assert list(shell.learned(table(cells, name)).kinds_) == ["x"]
    assert shell.predict(table(cells[:1], name))[0][1:] == cells[:1]


def test_dates_are_categories_on_request(shell):
    content = table([day.date() for day in DAYS[:4]] * 3)
    assert len(shell.learned(content, "--kind", "booked=category").categories_[0]) == 4


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%Y"])
@pytest.mark.parametrize("days", [DAYS, DAYS[::-1], DAYS[12:24], DAYS[13:20] + DAYS[44:50]])
def test_the_order_settles_whether_the_day_comes_first(spelling, days):
    times = times_in_order([day.strftime(spelling) for day in days])
    assert [time.date() for time in times] == [day.date() for day in days]


def test_rows_may_be_in_order_by_the_day_alone():
    times = [day.replace(hour=hour) for day in DAYS for hour in (9, 17, 8)]
    assert times_in_order(list(map(str, times))) == times


@pytest.mark.parametrize("step", [1, -1])
def test_days_of_purchase_are_in_order_though_sorted_by_their_booking(step):
    rng = random.Random(0)
    bought = [day - timedelta(rng.randrange(4)) for day in DAYS for _ in range(3)][::step]
    assert times_in_order(list(map(str, bought))) == bought


def test_evaluate_says_when_dates_show_no_order(shell):
    shuffled = shell.file(table(random.Random(0).sample(DAYS, 60)))
    assert "booked did not show a time order" in shell.run("evaluate", shuffled)
    assert "time order" not in shell.run("evaluate", shell.file(table(DAYS)), "--shuffle")


def test_files_may_be_joined_in_any_order():
    days = DAYS[40:] + DAYS[:20] + DAYS[20:40]
    assert times_in_order(list(map(str, days))) == days


@pytest.mark.parametrize(
    "days", [random.Random(0).sample(DAYS, 60), DAYS[:1] * 9, sorted(DAYS[:2] * 9)]
)
def test_no_order_without_several_steps_one_way(days):
    assert times_in_order(list(map(str, days))) is None


def test_a_last_column_of_dates_is_no_target_until_confirmed(shell):
    table = shell.file("colour,day\n" + "red,31/01/2024\nblue,01/02/2024\n" * 5)
    assert "the target 'day' looks like dates" in shell.refusal("evaluate", table)
    assert shell.evaluate(table, "--kind", "day=category")["accuracy"] == 1
