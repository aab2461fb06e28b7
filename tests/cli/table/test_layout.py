"""A table as people save it is read like a clean one, or refused with the cause."""

import csv
import gzip
import io
import lzma
import re
import tarfile
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pynb
from pynb.cli.table.columns import Numbers
from pynb.cli.table.numbers import quantity
from pynb.cli.table.table import Block
from tests.cli.conftest import PENGUINS

CLEAN = PENGUINS.read_text()
HEADER, BODY = CLEAN.split("\n", 1)
CELLS = [line.split(",") for line in CLEAN.splitlines()]


def rewritten(**dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(csv.reader(io.StringIO(CLEAN)))
    return out.getvalue()


def from_r(delimiter):
    """As write.table has it: words are quoted, and the header has no cell for the rows' names."""
    rows = [CELLS[0], *([f'"{number}"', *row] for number, row in enumerate(CELLS[1:], 1))]
    return "".join(
        delimiter.join(re.sub("^([A-Za-z][a-z].*)", r'"\1"', c) for c in row) + "\n" for row in rows
    )


def estimates(model):
    return model.classes_, model.class_count_, model.theta_, model.var_, model.categories_


SAME_AS_CLEAN = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas in quotes": re.sub(r"(\d+)\.(\d)", r'"\1,\2"', CLEAN),
    "thousands": re.sub(r",([2-6])(\d\d[05]),", r',"\1,\2",', CLEAN),
    "thousands with points": re.sub(
        r";([2-6])(\d\d[05]);", r";\1.\2;", CLEAN.translate({44: ";", 46: ","})
    ),
    "all quoted": rewritten(quoting=csv.QUOTE_ALL),
    "all quoted, tabs": rewritten(quoting=csv.QUOTE_ALL, delimiter="\t"),
    "spaces round quotes": rewritten(quoting=csv.QUOTE_ALL).replace(",", " , "),
    "spaces": CLEAN.replace(",", " , "),
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Penguins, 2007 to 2009\n\n" + CLEAN,
    "padded title": "Penguins,,,,,,,\nExported,today,,,,,,\n,,,,,,,\n" + CLEAN,
    "title with many commas": "Penguins, by island, sex, year, bill, flipper, mass\n\n" + CLEAN,
    "single quotes": re.sub("([A-Za-z_]{3,})", r"'\1'", CLEAN),
    "details of the export": "From,2007,to,2009,by,Gorman\nPlace,Palmer\n\n" + CLEAN,
    "comments": "# bills, flippers, mass, sex, year, island\n# by K. Gorman\n" + CLEAN,
    "empty row below the header": f"{HEADER}\n\n{BODY}",
    "short file joined on": CLEAN.replace("\nAdelie,Biscoe", f"\n\n{HEADER}\nAdelie,Biscoe", 1),
    "Excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n\n,,,,,,,\n  \n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "header repeated": CLEAN.replace("\nGentoo", f"\n{HEADER}\nGentoo", 1),
    "header in capitals": f"{HEADER.upper()}\n{BODY}",
    "values retyped": CLEAN.replace("Adelie", "ADELIE", 1).replace("Dream", "dream.", 1),
    "empty lines first": "\n" * 300 + CLEAN,
    "NumPy's header": "# " + CLEAN.replace(",", " "),
    "gzip": gzip.compress(CLEAN.encode()),
    "single spaces": CLEAN.replace(",", " "),
    "aligned": "".join(" ".join(f"{cell:>18}" for cell in row) + "\n" for row in CELLS),
    "runs of tabs": CLEAN.replace("\nGentoo,", "\nGentoo,,").replace(",", "\t"),
    "R": from_r(" "),
    "R, tabs": from_r("\t"),
    "R, decimal commas": from_r(" ").replace(".", ","),
    "units": re.sub(r"(?m)^(\w+,\w+,[\d.]+),", r"\1 mm,", CLEAN),
    **{f"missing as {gap!r}": CLEAN.replace("NA", gap) for gap in ["", "?", "N/A", "nan", "NULL"]},
    **{f"no number as {gap!r}": re.sub("NA(?!,200)", gap, CLEAN) for gap in ["None", "-"]},
}


@pytest.fixture(scope="module")
def clean():
    """What the table teaches when Python reads it."""
    numbers = [2, 3, 4, 5, 7]
    rows = [
        [None if x == "NA" else float(x) if j in numbers else x for j, x in enumerate(row)]
        for row in CELLS[1:]
    ]
    return estimates(pynb.MixedNB().fit([row[1:] for row in rows], [row[0] for row in rows]))


@pytest.mark.parametrize("variant", SAME_AS_CLEAN)
def test_the_same_model_as_from_a_clean_file(shell, clean, variant):
    assert SAME_AS_CLEAN[variant] != CLEAN
    assert estimates(shell.learned(SAME_AS_CLEAN[variant], "--target", "species")) == clean


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (BODY, []),
        ("Penguins\n" + BODY, []),
        (re.sub(r"(,\d+),(\d+\.\d)", r"\1.0,\2", BODY).replace(",", " ").replace(".", ","), []),
        (CLEAN.encode("utf-16"), ["--encoding", "utf-16"]),
        (CLEAN.replace(",", ":"), ["--delimiter", ":"]),
        (CLEAN.replace("NA", "-999.0"), ["--missing=-999"]),
        ("Penguins, by island, sex, year, bill, flipper, mass, species\n\n" + CLEAN, ["--skip", 2]),
        ('An "open; quote\n' * 3 + BODY, ["--skip", 3]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_no_header_and_layout_options(shell, clean, content, options):
    assert estimates(shell.learned(content, "--target", 1, *options)) == clean


@pytest.mark.parametrize(
    ("content", "means"),
    [
        ("1,big cat\n3,big cat\n7,old dog\n9,old dog\n", [[2], [8]]),
        ("1,5 0,5 a\n2,5 1,5 a\n7,5 2,5 b\n8,5 3,5 b\n", [[2, 1], [8, 3]]),
        ("1,4,3 cats\n3,6,3 cats\n7,1,4 dogs\n9,3,4 dogs\n", [[2, 5], [8, 2]]),
    ],
)
def test_a_comma_between_digits_is_a_decimal_mark_where_spaces_divide(shell, content, means):
    assert shell.learned(content).theta_ == means


def test_one_space_and_one_comma_leave_the_delimiter_open(shell):
    content = "1,5 a\n2,5 a\n7,5 b\n8,5 b\n"
    assert "pass --delimiter space or" in shell.refusal("evaluate", shell.file(content))
    assert shell.learned(content, "--delimiter", "space").theta_ == [[2], [8]]
    assert shell.predict("8,1 b\n1,9 a\n") == [["b"], ["a"]]


def test_r_escapes_quotes_with_a_backslash(shell):
    content = '"x" "y"\n"1" 5 "say \\"a, b\\" now"\n"2" 7 "no"\n"3" 9 "no"\n'
    assert shell.learned(content).classes_ == ["no", 'say "a, b" now']


def test_the_summary_says_what_the_first_row_was(shell):
    assert "first row is data" in shell.run("evaluate", shell.file(ROWS * 3))
    assert "the header, below 1 title row" in shell.run(
        "evaluate", shell.file("Hi\nx,y\n" + ROWS * 3)
    )


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("sky,play\nsun,yes\nsun,yes\nrain,no\nrain,no\n", 4),
        ("sun,yes\nsun,yes\nsun,yes\nrain,no\nrain,no\n", 5),
        (",,a\n1,2,a\n3,4,a\n5,6,b\n7,8,b\n", 5),
        (",x,y\n0,1,a\n1,2,a\n2,3,b\n3,4,b\n", 4),
        ('"one\ntwo"\t1\ta\n"x\ty"\t2\ta\nz\t2\ta\nu\t3\tb\nv\t4\tb\n', 5),
        ('"opens here\ta\nswallowed?\ta\ncloses at 5"\tb\n"Well" I say\tb\nno\ta\nyes\tb\n', 6),
        (("sky,play\n" + "sun,yes\nrain,no\n" * 20) * 2, 80),
        ('1\t"one\ntwo\tthree"\n2\tfour\n1\tfive\n2\tsix\n'.replace("1", "p").replace("2", "q"), 4),
        (",red,a\n1,blue,b\n2,blue,a\n3,blue,b\n4,red,b\n", 5),
        ("x,y\n1,a\n2,a\n3,b\n6,b\n", 4),
        ("op,x,y\nmin,1,a\nmax,2,a\nmean,2,b\nTotal,7,b\n", 4),
        ("#a,1,p\n#b,2,q\nc,3,p\nd,4,q\ne,5,p\nf,6,q\n", 6),
    ],
    ids=[
        "words",
        "words, no header",
        "gaps first",
        "index",
        "quoted tabs",
        "lone quotes",
        "joined",
        "a line end and a tab in quotes",
        "a sparse first row",
        "a sum by chance",
        "a word like a total",
        "hashtags",
    ],
)
def test_every_row_is_read(shell, content, rows):
    target = ["--target", 1, "--no-header"] if content.startswith("p") else []
    assert sum(shell.learned(content, *target).class_count_) == rows


def test_a_label_given_as_the_target_does_not_make_its_rows_headers(shell):
    assert "no column is called 'a'" in shell.refusal(
        "evaluate", shell.file(ROWS * 9), "--target", "a"
    )


def test_cells_of_many_lines_do_not_hide_the_delimiter(shell):
    letter = '"' + "Dear Sir; madam\n" * 300 + '"'
    assert pynb.load(
        shell.train("y,text\n" + f"a,{letter}\nb,{letter}\n" * 2, "--target", "y")
    ).class_count_ == [2, 2]


def test_lone_quotes_after_the_sample_lose_no_row(shell):
    content = "text\ty\n" + "see you\ta\nwin cash\tb\n" * 600 + '"open\ta\nshut"\tb\n'
    assert shell.learned(content).class_count_ == [601, 601]


@pytest.mark.parametrize(
    ("cell", "mark", "value"),
    [
        ("-$1,234.50", ".", -1234.5),
        ("1\u00a0234,5", ",", 1234.5),
        *[
            (cell, ".", -1234.5)
            for cell in ["$-1,234.50", "(1,234.50)", "($1,234.50)", "$ (1,234.50)"]
        ],
        ("12,34,567.5", ".", 1234567.5),
        ("－１２．５", ".", -12.5),
        *[
            (cell, ".", -5)
            for cell in ["5-", "5.00 -", "–5", "- £5", "R$ -5", "-R$ 5", "5- €", "5 kr-", "(5) €"]
        ],
        *[
            (cell, ".", 5)
            for cell in ["+ £5", "Rs.5", "Fr. 5.-", "5,–", "5 (kg)", "5-year", "5.00 US$"]
        ],
        ("−.5e1", ".", -5),
        ("12.5 %", ".", 0.125),
        *[
            (cell, ".", None)
            for cell in ["1,23", "0,123", "1_000", "inf", "1e999", ".", "-", "2024-01-31"]
        ],
    ],
)
def test_numbers(cell, mark, value):
    assert (quantity(cell, mark) or [None])[0] == value


@pytest.mark.parametrize(("mark", "means"), [(",", [[1.5], [3.5]]), (".", [[1500], [3500]])])
def test_decimals_or_thousands_are_never_guessed(shell, mark, means):
    content = "x;y\n1,250;a\n1,750;a\n3,250;b\n3,750;b\n"
    assert "--decimal" in shell.refusal("train", shell.file(content), "-o", "model.json")
    assert shell.learned(content, "--decimal", mark).theta_ == means


ROWS = "1,a\n2,a\n3,b\n4,b\n"
REFUSED = {
    "is empty": "\n \n",
    "no rows": "x,y\n",
    "--encoding (often": "x,y\n1,é\n".encode("cp1252"),
    "UTF-16, pass --encoding": f"x,y\n{ROWS}".encode("utf-16-le"),
    "line 6 has 3 cells": f"x,y\n{ROWS}5,b,6\n",
    "line 6 has 1 cell": f"x,y\n{ROWS}5\n",
    "line 2: a quote is not closed": f'x,y\n1,"a\n{ROWS}',
    "line 3: a quote is not closed": f'x,y\n1,a\n1,"a\n{ROWS}2,"b"\n',
    "--header or --no-header": f"2024,label\n{ROWS}",
    "line 1 is a header": "0,1,2,3\n" + "5,6,7,0\n6,7,8,1\n" * 3,
    "whether line 1 is a header": "1.5,pink,c\n" + "1.2,red,a\n5.5,blue,b\n" * 9,
    "cannot tell whether": "0,1,2\n" + "1.2,3.5,0\n5.5,0.5,1\n" * 9,
    "line 2 gives units": "x  c    y\n-- ---- -\n" + "1  red  a\n5  blue b\n" * 3,
    "line 6 is a row of totals": "y,x\na,1\na,1\nb,2\nb,2\nTotal,6\n",
    "line 7 is a row of totals": "y,x\na,1\na,1\nb,2\nb,2\nb,2\nSum:,8\nAverage,2\n",
    "line 2 is a row of totals": "x,z,y\n10,26,2\n1,5,0\n2,6,0\n3,7,1\n4,8,1\n",
    "line 6 is a row of totals,": "x,y\n1.5,a\n2.5,a\n3,b\n4,b\n11,Gesamt\n",
    "line 2 has 3 cells": "x,y\n1,5,a\n2,5,a\n3,25,b\n4,1,b\n",
    "line 2 has 3 cells where": "x\tz\n1.5\t4\ta\n2.5\t5\ta\n3\t8\tb\n4.1\t9\tb\n",
    "line 10 has 2 cells": "x, z, y\n" + "1, p, a\n2, q, b\n" * 4 + "3 p, a\n",
    "'1 lb' is not a number in kg": "x,y\n"
    + "".join(f"{i} {['kg', 'lb'][i % 2]},{i % 2}\n" for i in range(41)),
    "gives units": "x,z,y\n-,-,-\n1,5,0\n2,6,0\n3,7,1\n4,8,1\n",
    "pass --skip 2": "Sales,2024\n\nx,y\n" + ROWS * 2,
    "may be a title or data": "pink,,,\n" + "red,1,2,a\nblue,3,4,b\n" * 4,
    "limit of 1,100,000 empty lines": gzip.compress(f"x,y\n{ROWS}".encode() + b"\n" * 1_200_000),
    "damaged or incomplete gzip": gzip.compress(CLEAN.encode())[:-20],
    "'30' must be written with %": "x,y\n10%,a\n0,a\n20%,a\n30,b\n40%,b\n50%,b\n",
    "line 2: the row is longer than the limit": "x,y\n" + "a" * 2_000_001,
    "or the row is longer than the limit": 'x,y\n1,"' + ("a" * 999 + "\n") * 2_001 + '"\n',
    "limit of 20,000 columns": "x," * 20_001,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_cause(shell, cause):
    assert cause in shell.refusal("train", shell.file(REFUSED[cause]), "-o", "model.json")


ANSWERS = [(["Town", "Farm"][i % 2], 20 + i * 7 % 40, "Yes" if i % 3 else "No") for i in range(40)]
SURVEYS = {
    "two rows of questions": ("Q1,Q2,Q3\nYour home?,How old are you?,Buy again?", "{},{},{}"),
    "three rows": ('Q1,Q2,Q3\nHome?,Age?,Again?\n"{""ImportId"":""1""}",{2},{3}', "{},{},{}"),
    "sorts of answer": (
        "Respondent ID,Home,Age,Again\n,Response,Open-Ended Response,Response",
        "1{1},{0},{1},{2}",
    ),
    "boxes to tick": ("Respondent ID,Pets,,Again\n,Cat,Dog,Response", "1{1},Cat,Dog,{2}"),
    "words only": ("Home,Again\nResponse,Response", "{0},{2}"),
    "free text": ("Why,Again\nOpen-Ended Response,Response", "it is {1} miles to the {0},{2}"),
}


@pytest.mark.parametrize("survey", SURVEYS)
def test_a_surveys_second_header_is_named(shell, survey):
    header, row = SURVEYS[survey]
    rows = [row.format(*answer) for answer in ANSWERS]
    assert "line 2" in shell.refusal("evaluate", shell.file("\n".join([header, *rows])))
    shell.learned("\n".join([header.splitlines()[0], *rows]))
    assert "line 2" in shell.refusal(
        "train", "table.csv", "--update", "model.json", "-o", "model.json"
    )


def test_only_a_lone_label_makes_a_row_no_example(shell):
    rows = "x,z,y\n-,-,a\n1,5,a\n2,6,a\n3,7,b\n4,8,b\n10,26,{}\n"
    assert shell.learned(rows.format("b")).class_count_ == [3, 3]
    assert len(shell.predict(rows.format("Total"))) == 6
    for command in (
        "train table.csv --update model.json -o model.json",
        "evaluate training.csv --test table.csv",
    ):
        shell.file(rows.format("Total"))
        assert "line 7 is a row of totals" in shell.refusal(
            *command.split(), *["--folds=2"] * ("--test" in command)
        )
    assert shell.learned("x,y\n" + "1,0\n2,1\n3,2\n4,3\n" * 9 + "5,other\n").classes_[-1] == "other"
    assert shell.learned("x,y\n7,c\n" + ROWS + "9,d\n").class_count_ == [2, 2, 1, 1]


@pytest.mark.parametrize("delimiter", ",;\t ")
def test_single_quotes_hold_a_whole_cell(shell, delimiter):
    cells = {
        f"'a{delimiter}b'": f"a{delimiter}b",
        "'it\\'s'": "it's",
        "'\"x\"'": '"x"',
        "'tis": "'tis",
        "\"'q'\"": "'q'",
    }
    rows = [delimiter.join([cell, label]) for cell in cells for label in ("'p'", "q")]
    model = shell.learned("\n".join([f"'the x'{delimiter}y", *rows]))
    assert (model.feature_names_in_, model.categories_, model.classes_) == (
        ["the x"],
        [sorted(cells.values())],
        ["p", "q"],
    )


@pytest.mark.parametrize(
    "odd", ["carried forward, see over;;", "carried forward, see over", "a,b;c;d;e;f"]
)
@pytest.mark.parametrize("line", [2, 30, 81])
def test_one_odd_line_is_the_one_named(shell, odd, line):
    lines = [f"{i % 28 + 1}.10.2026;card;-{i + 3},{i % 90 + 10};{'ab'[i % 2]}" for i in range(80)]
    lines.insert(line - 1, odd)
    assert f"line {line} has" in shell.refusal("evaluate", shell.file("\n".join(lines)))


def test_a_bar_in_every_row_is_no_delimiter(shell):
    for header in "x,tags,y\n", "":
        content = header + "1,p|q,a\n2,p|r,b\n" * 20 + "3,p,a\n"
        assert shell.learned(content).categories_[1] == ["p", "p|q", "p|r"]


def packed(archive, name):
    file = io.BytesIO()
    if archive == "zip":
        with zipfile.ZipFile(file, "w") as folder:
            folder.writestr(name, CLEAN)
    else:
        with tarfile.open(fileobj=file, mode="w:gz") as folder:
            folder.add(PENGUINS, name)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("JSON", '{"x": 1.5, "y": "a"}\n{"x": 2.5, "y": "b"}\n' * 9),
        ("JSON", '[1.5, "a"]\r\n[2.5, "b"]\r\n' * 9),
        ("JSON", "{'x': 1.5, 'y': 'a'}\n{'x': 2.5, 'y': 'b'}\n" * 9),
        ("JSON", "[" + '[1.5, "a"], ' * 11_000 + "[]]"),
        ("Orange", "x\tname\ty\nc\ts\td\n\tm\tc\n1\tAl\ta\n"),
        ("JSON", '[\n  {\n    "x": 1\n  }\n]\n'),
        ("JSON", "[" + '{"x": 1.5, "y": "a"},' * 500 + "{}]"),
        ("JSON", gzip.compress(('{"text": "' + "long " * 900 + '", "y": "a"}\n').encode() * 3)),
        ("ARFF", "% A comment\n" * 900 + "\n@RELATION t\n@attribute x numeric\n@data\n1\n"),
        ("Orange", "x\tcolour\ty\ncontinuous\tdiscrete\tdiscrete\n\t\tclass\n1\tred\ta\n"),
        ("Orange", "age\ty\r\nyoung old\ta b\r\n\tclass\r\nold\ta\r\n"),
        ("Orange", "x\ty\nc\td\n\t\n1\ta\n"),
        ("LIBSVM", "+1 1:0.5 3:2\n-1 2:1 3:1\n"),
        ("HTML", "<!DOCTYPE html>\n<p>Not found, sorry"),
        ("workbook", packed("zip", "xl/workbook.xml")),
        ("workbook", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
        ("archive", packed("zip", "table.csv")),
        ("archive", packed("tar", "table.csv")),
        ("archive", lzma.compress(CLEAN.encode())),
    ],
    ids=lambda value: value if str(value).isalpha() else "",
)
def test_another_format_is_named(shell, name, content):
    assert name in shell.refusal("evaluate", shell.file(content))


@pytest.mark.parametrize("header", ["[x],[y]", "{x},y", "PK,y", "<x>,y"])
def test_a_table_is_not_taken_for_another_format(shell, header):
    assert shell.learned(f"{header}\n{ROWS}").theta_ == [[1.5], [3.5]]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_apostrophes_do_not_join_cells(shell, delimiter):
    rows = ["song,refrain,y", *["sky,la,a", "sun,oh,b"] * 9, "'90s hits,keep rockin',b"]
    model = shell.learned("\n".join(rows).replace(",", delimiter))
    assert model.categories_ == [["'90s hits", "sky", "sun"], ["keep rockin'", "la", "oh"]]


@pytest.mark.parametrize("layout", ["{text},{y}", "{y},{text}", "{n}.50,{text},{y}"])
@pytest.mark.parametrize("start", [10, 300])
@pytest.mark.parametrize("n_swallowed", [1, 2, 40])
def test_a_stray_quote_swallows_no_row(shell, layout, start, n_swallowed):
    texts = [f"see you at {n}" for n in range(400)]
    texts[start] = '"' + texts[start]
    texts[start + n_swallowed] += '"'
    rows = [layout.format(text=text, y="ab"[n % 2], n=n) for n, text in enumerate(texts)]
    content = "\n".join([layout.format(text="text", y="y", n="n"), *rows])
    message = shell.refusal("evaluate", shell.file(content), "--target", "y")
    assert f"line {start + 2}: a quote opens here and closes on line" in message
    assert shell.learned(content.replace(",", "\t"), "--target", "y").class_count_ == [200, 200]


def test_the_lines_of_a_letter_are_no_rows(shell):
    letter = '"Hello, Ann\nsee you, then\nyours, truly\nBob"'
    assert shell.learned("text,y\n" + f"{letter},a\n{letter},b\n" * 9).class_count_ == [9, 9]


STATEMENT = "day;payee;amount;y\n" + "".join(
    f"0{i % 9 + 1}.01.24;Shop {'AB'[i % 2]};-{i},50;{'xy'[i % 2]}\n" for i in range(30)
)


@pytest.mark.parametrize(
    ("above", "below", "option"),
    [
        ("", "Closing balance;123,00\n", "--skip-footer 1"),
        ("", "\nClosing balance;123,00\n\nThank you\n;;;\n\n", "--skip-footer 3"),
        ("", "Closing balance;;;123,00\n", "--skip-footer 1"),
        ("", "09.01.24;All;-450,00;Total\n", "--skip-footer 1"),
        ("Account;From;To;Balance\n123;01.01.24;09.01.24;5,00\n\n", "", "--skip 3"),
        ("Account;123;EUR;5,00\n\n", "", "--skip 2"),
    ],
)
def test_advice_on_lines_outside_the_table_works(shell, above, below, option):
    content = above + STATEMENT + below
    assert f"pass {option}\n" in shell.refusal("evaluate", shell.file(content))
    assert shell.learned(content, *option.split()).class_count_ == [15, 15]


def test_a_row_without_a_label_is_not_read(shell):
    content = STATEMENT + ";;Closing balance;\n"
    assert shell.learned(content).class_count_ == [15, 15]
    assert "pass --skip-footer 1" in shell.refusal("predict", "model.json", shell.file(content))


def test_an_odd_line_among_the_rows_is_not_called_a_footer(shell):
    content = STATEMENT.replace("01.01.24;Shop B;-9,50;y", "carried forward")
    assert "--skip" not in shell.refusal("evaluate", shell.file(content))


def test_a_header_that_spans_columns_is_no_title(shell):
    rows = [f"{i % 3},{i % 4},{i % 5},{i % 6},{['Yes', 'No'][i % 2]}\n" for i in range(60)]
    content = "Rank the films,,,,Fan?\nOne,Two,Three,Four,Response\n" + "".join(rows)
    message = shell.refusal("evaluate", shell.file(content), "--target", "Fan?")
    assert "line 2 gives units or a second header" in message and "--skip 1" in message


def test_a_name_among_the_titles_is_pointed_out(shell):
    content = "Fan?,Rank the films,,,\nResponse,One,Two,Three,Four\n" + "Yes,1,2,3,4\n" * 9
    message = shell.refusal("evaluate", shell.file(content), "--target", "Fan?")
    assert "if line 1 has the names, pass --skip 0" in message


def test_a_label_that_is_read_as_missing_is_named(shell):
    two = "x,y\n" + "1,alt\n2,null\n" * 5
    assert "null is read as a missing label" in shell.refusal("evaluate", shell.file(two))
    assert "(null is read as missing)" in shell.run("evaluate", shell.file(two + "3,other\n" * 5))


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*"01-+.,$ e_", "234", "kg", "NA", "inf"]), max_size=6).map("".join),
    st.sampled_from(".,"),
    st.sampled_from(["", "$", "kg"]),
)
def test_a_block_of_numbers_is_read_as_each_cell_is(cell, mark, unit):
    column = Numbers("x", 0, frozenset(), unit, mark)
    block = Block([2, 3], [[cell.strip(), "7"]], {})
    try:
        expected = [column.value(cell.strip()), 7]
    except pynb.PynbError:
        with pytest.raises(pynb.PynbError, match="line 2"):
            column.read(block)
    else:
        assert column.read(block) == expected


def test_a_ruled_line_is_not_offered_as_the_header(shell):
    content = "size,y\n****,\n" + "".join(f"{i}.5,{'ab'[i % 2]}\n" for i in range(9))
    shell.train(content)
    assert "--skip" not in shell.refusal("predict", "model.json", shell.file(content))


def test_lines_that_a_spreadsheet_quoted_whole_are_named(shell):
    content = '"payee,sum,y"\n' + '"""Smith, J."",2.5,a"\n"Oak Cafe,3.5,b"\n' * 3
    assert "each line is in quotes" in shell.refusal("evaluate", shell.file(content))
