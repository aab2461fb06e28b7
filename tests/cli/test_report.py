import html
import json
import math
import os
import re
import subprocess
from pathlib import Path

import pytest

from pynb.cli.report import charts
from tests.cli.conftest import PENGUINS
from tests.support import program, real_file, slow

MARKUP = "</title><img src=x>'><script>alert(1)</script>"


def page(shell, content, *options):
    shell.run("evaluate", shell.file(content), *options, "--report", "page.html")
    return Path("page.html").read_text(encoding="utf-8")


def penguins(shell):
    return page(
        shell, PENGUINS.read_bytes(), "--target", "species", "--model", "mixed", "--folds", 2
    )


def test_no_tick_label_is_cut_off_at_the_edge(shell):
    text = page(shell, "x,y\n" + "0,a\n500000,a\n900000,b\n1880000,b\n" * 5)
    assert ">1e+06<" in text and ">2e+06<" not in text


def test_the_page_is_whole_and_needs_nothing_else(shell):
    text = penguins(shell)
    drawn = re.findall('aria-label="(.*?), by class"', text)
    assert sorted(drawn) == [
        "bill_depth_mm",
        "bill_length_mm",
        "body_mass_g",
        "flipper_length_mm",
        "year",
    ]
    assert "island: Torgersen" in text
    assert not re.search(r"src=|href=|url\(|@import|<script", text)


def test_the_scatter_plot_is_of_the_pair_most_correlated_within_classes(shell):
    table = pytest.importorskip("pandas").read_csv(PENGUINS)
    numbers = table.select_dtypes("number").groupby(table.species)
    correlations = numbers.transform(lambda x: (x - x.mean()) / x.std(ddof=0)).corr().stack()
    first, second = pair = correlations[correlations < 0.999].abs().idxmax()
    text = penguins(shell)
    assert f"Correlation within classes: {correlations[pair]:.2f}" in text
    assert f"{second} against {first}" in text


def test_a_curve_has_the_area_of_its_histogram_and_peaks_at_the_mean(shell):
    text = page(shell, "x,y\n" + "3,a\n4,a\n4,a\n5,a\n0,b\n8,b\n" * 5, "--model", "mixed")
    bars = re.search('class="bars c0" d="(.*?)"', text)[1]
    boxes = sorted(
        [*map(float, box)] for box in re.findall(r"M([\d.]+) (\d+)V([\d.]+)h([\d.]+)", bars)
    )
    left, floor, top, width = boxes[1]  # The bar at 4, of density 1/2.
    points = [
        [*map(float, point.split(","))]
        for point in re.search('curve c0" points="(.*?)"', text)[1].split()
    ]
    peak = min(height for _, height in points)
    assert [round(left + width / 2), peak] in [[round(x), y] for x, y in points]
    assert (floor - peak) / (floor - top) == pytest.approx(2 / math.sqrt(math.pi), abs=0.01)


def test_only_common_evidence_is_telling(shell):
    rows = (
        ["m,one,a"] * 86 + ["f,one,a"] * 10 + ["m,rare,a"] * 4 + ["f,one,b"] * 68 + ["m,one,b"] * 30
    )
    text = page(shell, "\n".join(["sex,ticket,y", *rows]), "--model", "mixed")
    assert f"sex: m</span><span>{(91 / 102) / (31 / 100):.1f}×" in text
    assert "ticket: rare" not in text


@pytest.mark.parametrize(
    ("cells", "options", "telling"),
    [
        (("yes", "no"), "--kind x=yes/no", "x: yes"),
        (("see you at lunch on Monday", "win a big cash prize right now"), "", "lunch"),
        (
            ("see you at lunch on Monday", "win a big cash prize right now"),
            "--model bernoulli",
            "lunch",
        ),
        (("3", "0"), "--model multinomial", "x"),
    ],
)
def test_every_kind_of_evidence_is_told(shell, cells, options, telling):
    content = "x,z,y\n" + f"{cells[0]},1,a\n{cells[1]},1,b\n" * 8
    alone = ["--kind", "z=ignore"] * (" " in cells[0])
    text = page(shell, content, *options.split(), *alone)
    assert re.search(
        f"<span>(x: )?{telling}</span><span>[0-9.]+×", re.search("(?s)y: a</h3>.*?</ol>", text)[0]
    )


def test_no_ticket_number_is_telling(shell):
    text = page(shell, real_file("titanic.csv").read_bytes(), "--target", "survived")
    assert "Sex: female" in text and "Ticket: " not in text


def test_the_lines_below_a_column_are_the_models_probabilities(shell, monkeypatch):
    """Means of 1 and 5 with a variance of 1 give log odds of 12 - 4x, whatever z is."""
    drawn = {}

    def histogram(name, by_class, bells, chances):
        drawn[name] = [chances(3), chances(3.5)]
        return ""

    monkeypatch.setattr(charts, "histogram", histogram)
    page(shell, "z,x,y\n" + "1,0,a\n4,2,a\n7,4,b\n9,6,b\n" * 3, "--model", "mixed")
    assert drawn["x"] == [pytest.approx([0.5, 0.5]), pytest.approx([0.1192029, 0.8807971])]


def test_the_bars_are_the_columns_importance(shell):
    text = page(shell, "x,c,y\n" + "1,p,a\n2,q,a\n5,q,b\n7,q,b\n" * 5)
    importance = shell.evaluate("table.csv")["importance"]
    bars = re.findall(r"<span>(\w+)</span><span>([\d.]+)<", text)
    assert bars == [(name, f"{effect:.2f}") for name, effect in importance.items()]


def test_a_section_with_nothing_to_show_is_left_out(shell):
    text = page(shell, "x,y\n" + "red,a\nblue,b\n" * 8)
    assert "Telling" in text and "Numbers" not in text and "naive" not in text


def test_the_reliability_chart_by_hand(shell):
    """From 10 reds of a and 5 of b, the model is 11 / 17 sure, and right two times in three."""
    content = "x,y\n" + "red,a\nred,a\nred,b\nblue,b\nblue,b\nblue,a\n" * 5
    text = page(shell, content, "--model", "mixed", "--test", shell.file(content, "test.csv"))
    assert re.findall("<title>(.*? sure.*?)<", text) == [
        f"{11 / 17:.1%} sure, 66.7% right, in 30 rows"
    ]


def test_users_text_stays_text(shell):
    rows = [f"{i},{i * i % 7},{MARKUP}{i % 2},{MARKUP}{i % 2}\n" for i in range(20)]
    text = page(shell, f"{MARKUP}1,{MARKUP}2,{MARKUP}3,{MARKUP}4\n" + "".join(rows))
    assert html.escape(MARKUP) in text
    assert not re.search("<img|<script|'>", text)


@pytest.mark.parametrize(
    "cells",
    [
        ["1"],
        ["1", "1", "2"],
        ["1e-90", "3e-90", "4e-90"],
        ["-1e90", "1e90", "5"],
        ["1e15", "1000000000000001"],
        ["1", "", "2", ""],
    ],
    ids=str,
)
def test_awkward_columns_are_drawn_or_left_out(shell, cells):
    rows = [f"{cells[i % len(cells)]},{i % 5}.5,k{i % 12}\n" for i in range(120)]
    text = page(shell, "x,z,y\n" + "".join(rows))
    assert "Only the 8 largest of the 12 classes" in text
    assert not re.search(r"\b(nan|inf)\b", text)


# The page allows no script, so another holds it in a frame of a phone's width, and measures it.
PROBE = """<iframe width=360 height=640 src=page.html onload="
    const page = contentDocument;
    const style = selector => getComputedStyle(page.querySelector(selector));
    const scale = svg => svg.clientWidth / svg.viewBox.baseVal.width;
    document.body.textContent = JSON.stringify({
        overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
        smallest: scale(page.querySelector('svg')) * parseFloat(style('text').fontSize),
        card: style('.card').backgroundColor,
        inks: [style('h3').color, style('text').fill, style('.curve').stroke],
    })"></iframe>"""


def luminance(colour):
    channels = [((int(part) / 255 + 0.055) / 1.055) ** 2.4 for part in re.findall(r"\d+", colour)]
    return 0.2126 * channels[0] + 0.7152 * channels[1] + 0.0722 * channels[2]


@pytest.mark.parametrize("scheme", ["dark", "light"])
@slow
def test_the_page_is_legible_on_a_phone(shell, scheme, tmp_path):
    page(shell, PENGUINS.read_text().replace("Adelie", "Adelie" * 20), "--target", "species")
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-sync --disable-component-update --hide-scrollbars "
        "--allow-file-access-from-files --dump-dom --user-data-dir=profile "
        f"--blink-settings=preferredColorScheme={int(scheme == 'light')}"
    ).split() + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    address = (tmp_path / shell.file(PROBE, "probe.html")).as_uri()
    dom = subprocess.run(
        [program("chromium"), *flags, address], capture_output=True, text=True, timeout=120
    )
    seen = json.loads(re.search(r"<body>(\{.*\})", dom.stdout)[1])
    card = luminance(seen["card"])
    assert (seen["overflow"], card > 0.5) == (0, scheme == "light")
    assert seen["smallest"] >= 9
    for ink in map(luminance, seen["inks"]):
        assert (max(ink, card) + 0.05) / (min(ink, card) + 0.05) >= 3


def test_the_surest_mistakes_come_with_their_lines(shell):
    """Red is a in 20 rows of 21 and blue is b in 10 of 11, so the red of line 33 is the surer."""
    training = shell.file("colour,y\n" + "red,a\n" * 20 + "blue,b\n" * 10, "training.csv")
    test = "colour,y\n" + "red,a\n" * 20 + "blue,b\n" * 9 + "\nblue,a\nred,b\nred,new\n"
    shell.run("evaluate", training, "--test", shell.file(test), "--model=mixed", "--report=p.html")
    section = re.search(
        "(?s)Lines to check in table.csv.*?</table>", Path("p.html").read_text("utf-8")
    )[0]
    red, blue = (20 * 21 / 22, 10 * 1 / 12), (10 * 11 / 12, 20 * 1 / 22)
    assert [
        row.split("<td>") for row in re.findall("<th scope=row>(.*?)(?=<tr>|</table>)", section)
    ] == [
        ["33", "b", "a", f"{red[0] / sum(red):.1%}", "colour=red"],
        ["32", "a", "b", f"{blue[0] / sum(blue):.1%}", "colour=blue"],
    ]


def test_many_classes_get_their_commonest_confusions(shell):
    rows = "".join(f"v{k},class{k}\n" for k in range(22)) * 10 + "v1,class2\n" * 2
    text = page(shell, "x,y\n" + rows, "--model=mixed")
    assert "class2 taken for class1<td>2<td>16.7%" in text
    assert "Confusion matrix" not in text


def test_an_outlier_changes_no_histogram_and_is_named(shell):
    content = "x,y\n" + "".join(f"{i % 11 + 4 * (i % 2)},{'ab'[i % 2]}\n" for i in range(200))
    shapes = '<path class="bars.*?>|<polyline class="curve.*?>'
    clean, spoiled = page(shell, content), page(shell, content + "9999,a\n")
    assert re.findall(shapes, clean) == re.findall(shapes, spoiled) != []
    assert "1 far-out value not drawn: 9999" in spoiled and "far-out" not in clean


def test_a_rare_class_far_from_the_others_is_no_outlier(shell):
    content = "x,y\n" + "".join(f"{i % 11},a\n" for i in range(500)) + "900,b\n910,b\n905,b\n"
    assert "far-out" not in page(shell, content)


def test_the_lines_below_a_column_leave_out_the_gaps_of_other_columns(shell, monkeypatch):
    """Only b has gaps in the note, and x tells nothing."""
    drawn = {}
    monkeypatch.setattr(charts, "histogram", lambda name, *rest: drawn.update({name: rest}) or "")
    page(shell, "x,note,y\n" + "".join(f"{i % 5},p,a\n{i % 5},,b\n" for i in range(50)))
    *_, chances = drawn["x"]
    assert chances(2) == pytest.approx([0.5, 0.5], abs=0.1)


def test_a_caution_stands_below_the_headline(shell):
    text = page(shell, "alive,y\n" + "no,0\nyes,1\n" * 10)
    assert text.index("alive is y in another spelling") < text.index("<h2>")


def test_long_class_names_stand_once_beside_the_matrix(shell):
    names = [f"Expenses:Household:{word}" for word in ("Cleaning", "Furniture", "Garden")]
    table = shell.file("shop,account\n" + "".join(f"{name[19:]},{name}\n" for name in names) * 5)
    printed = shell.run("evaluate", table, "--report", "report.html")
    header, first, *_ = printed.split("\n\n")[-1].splitlines()
    assert header.split()[-3:] == ["(1)", "(2)", "(3)"]
    assert first.split() == ["(1)", names[0], "5", "0", "0"]
    assert f"<th scope=col>(3)<tr><th scope=row>(1) {names[0]}<" in Path("report.html").read_text(
        "utf-8"
    )
