"""An explanation fits a terminal, whatever the model, and its attributes lose nothing."""

import re
from unicodedata import east_asian_width

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pynb import CategoricalNB, GaussianNB, TextNB
from pynb.scoring.explanation import Explanation, Line
from pynb.terminal import aligned, printable


def cells(line):
    return len(line) + sum(east_asian_width(char) == "W" for char in line)


def test_of_thirty_classes_it_shows_the_likeliest_first():
    X, y = (
        [[k + step] for k in range(30) for step in (-1, 1)],
        [f"class {k // 2:02}" for k in range(60)],
    )
    why = GaussianNB().fit(X, y).explain([17.25])
    # Each figure is -(z² + log 2π) / 2, and the prior is log(1 / 30).
    assert str(why).splitlines() == [
        "Predicted: class 17",
        "log score         class 17  class 18  class 16  class 19  class 15  favours",
        "(prior)             -3.401    -3.401    -3.401    -3.401    -3.401",
        "column 0 = 17.25    -0.950    -1.200    -1.700    -2.450    -3.450  class 17",
        "(total)             -4.351    -4.601    -5.101    -5.851    -6.851  class 17",
        "These are the 5 likeliest of 30 classes.",
        "Probabilities: class 17 0.387, class 18 0.301, class 16 0.183 and 27 more",
    ]
    assert len(why.log_prior) == len(why.terms[0]) == 30


def test_the_weakest_terms_of_a_long_message_share_a_row_that_keeps_the_total():
    words = [f"w{i}" for i in range(500)]
    model = TextNB().fit([" ".join(words[:300]), " ".join(words[200:])], ["a", "b"])
    message = " ".join(words[:400] + [f"new{i}" for i in range(90)])
    why = model.explain(message)
    *_, rest, total, skipped = lines = str(why).splitlines()[:-1]
    assert (
        len(lines) == 26 and rest.startswith("(380 more)") and skipped.endswith("new9 and 80 more")
    )
    figures = [[float(x) for x in re.findall(r"-\d+\.\d+", line)] for line in lines[2:-1]]
    assert figures[-1] == pytest.approx(model.predict_joint_log_proba([message])[0], abs=1e-3)
    assert figures[-1] == pytest.approx([sum(column) for column in zip(*figures[:-1])], abs=0.02)
    assert (len(why.terms), len(why.skipped)) == (400, 90)


def test_long_names_keep_both_ends():
    labels = ["Expenses:Household:Groceries", "Expenses:Household:Repairs"]
    lines = str(CategoricalNB().fit([["x"], ["y"]], labels).explain(["x"])).splitlines()
    assert lines[0] == "Predicted: Expenses:Household:Groceries"
    assert lines[1].split()[2:4] == ["Expense..oceries", "Expense..Repairs"]


def test_columns_line_up_by_the_cells_that_they_take():
    table = [["猫", "迷惑", ""], ["cafe\u0301", "1.5", ""], ["😀", "-10.5", ""]]
    assert aligned(table) == ["猫     迷惑", "cafe\u0301    1.5", "😀    -10.5"]


names = st.builds(
    str.__mul__, st.text("aW猫😀\n\x1b", min_size=1, max_size=5), st.sampled_from([1, 3, 40])
)


@given(
    st.lists(names, min_size=1, max_size=40, unique=True), st.lists(names, unique=True), st.data()
)
def test_no_line_is_wider_than_a_terminal(classes, features, data):
    figure = st.sampled_from([0.0, -1.5, -999999.9999, -1e300, float("-inf")])
    logs = st.lists(figure, min_size=len(classes), max_size=len(classes))
    terms = {name: Line(printable(name), data.draw(st.just(()) | logs)) for name in features}
    prior = Line("prior", data.draw(logs))
    lines = str(Explanation(classes, data.draw(logs), prior, terms)).split("\n")
    assert max(map(cells, lines)) <= 80 and all(line.isprintable() for line in lines)
    assert len(lines[1].split()) >= 3 + min(
        2, len(classes)
    )  # The winner always has a rival to compare.
