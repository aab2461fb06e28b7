"""A learner reads cells as `pynb train` read them."""

import pytest

import pynb
from pynb.cli import main
from tests.export.learner.running import exported
from tests.support import close_to, slow

HEADER = "id,heat,ward,grade,coughs,state"


def line(i):
    is_ill = i % 2
    heat = -999 if i % 10 == 0 else 36.6 + 2 * is_ill + i % 7 / 5
    ward = ["North Wing", "south", "NORTH WING", "-999", "south"][(i + is_ill * (i % 3)) % 5]
    grade = ["AA", "Aa", "BB"][i % 3]
    return f"{i},{heat},{ward},{grade},{['no', 'yes'][i % 4 == 1]},{['well', 'ill'][is_ill]}"


def trained(folder, lines, *options):
    (folder / "table.csv").write_text("\n".join(lines))
    saved = folder / "model.json"
    assert main(["train", str(folder / "table.csv"), "-o", str(saved), *options]) == 0
    return pynb.load(saved)


@pytest.fixture(params=["mixed", "calibrated"])
def home(request, tmp_path):
    options = ["--missing=-999", "--kind", "id=ignore", "--kind", "coughs=yes/no"]
    lines = [HEADER, *map(line, range(200))]
    return trained(tmp_path, lines, "--model", request.param, *options)


def test_a_query_is_read_as_in_training(home):
    names = exported(home)
    usual = next(ward for ward in home.categories_[1] if ward != "south")
    typed = [
        {"heat": -999, "ward": "north  wing ", "grade": "Aa", "coughs": "Yes", "id": 7},
        {"heat": "-", "ward": -999, "grade": "bb", "coughs": False},
        {"heat": "n/a", "ward": "SOUTH", "grade": "", "coughs": "NULL"},
    ]
    clean = [
        {"heat": None, "ward": usual, "grade": "Aa", "coughs": 1},
        {"heat": None, "ward": None, "grade": "bb", "coughs": 0},
        {"heat": None, "ward": "south", "grade": None, "coughs": None},
    ]
    for model in names["model"], names["loads"](names["dumps"](names["model"])):
        assert model.predict_proba(typed) == close_to(home.predict_proba(clean))
    with pytest.raises(ValueError, match="'heat': '37,5' is not a number"):
        names["model"].predict([{"heat": "37,5"}])


@slow
def test_pandas_na_is_missing_beside_the_values_that_were_named(home):
    pandas = pytest.importorskip("pandas")
    answer = exported(home)["model"].predict_proba([{"heat": pandas.NA, "ward": "south"}])
    assert answer == close_to(home.predict_proba([{"heat": None, "ward": "south"}]))


def test_a_blank_model_reads_them_so_too(home):
    names = exported(home)
    news = names["loads"](names["dumps"](names["model"].blank()))
    news.partial_fit([{"id": 1, "heat": -999, "ward": "South", "grade": "AA"}], ["ill"])
    merged = home.merge(pynb.loads(names["dumps"](news)))
    assert (merged.theta_, merged.categories_) == (home.theta_, home.categories_)
    assert sum(merged.category_count_[1][0]) == sum(home.category_count_[1][0]) + 1


def test_columns_without_names(tmp_path):
    lines = [line(i).split(",", 1)[1] for i in range(200)]
    home = trained(tmp_path, lines, "--model", "mixed", "--missing=-999")
    expected = home.predict_proba([[None, "south", "AA", "yes"]])
    assert exported(home)["model"].predict_proba([[-999, "South", "AA", "YES"]]) == close_to(
        expected
    )


def test_a_message_that_is_missing_is_empty(tmp_path):
    lines = ["text,label", "na na na hey,song", "see you soon,chat"]
    model = exported(trained(tmp_path, lines, "--model", "text", "--target", "label"))["model"]
    assert model.predict(["na hey", "NA"], min_confidence=0) == ["song", None]
