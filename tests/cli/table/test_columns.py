"""Column kinds, the target, and the choice of model."""

from itertools import product

import pytest

import pynb


def table(cells, name="x", labels="ab"):
    return f"{name},y\n" + "".join(
        f"{cell},{labels[i % len(labels)]}\n" for i, cell in enumerate(cells)
    )


KINDS = {
    "measurements": ("x", [i / 8 for i in range(40)], "gaussian"),
    "distinct whole numbers": ("paid", [i * i for i in range(40)], "gaussian"),
    "a few consecutive numbers": ("hours", range(10), "gaussian"),
    "prices": ("x", [f"${i}.50" for i in range(40)], "gaussian"),
    "row numbers": ("x", [i * 7 % 40 for i in range(40)], "ignore"),
    "a few row numbers": ("Day", range(1, 15), "ignore"),
    "row numbers, some dropped": ("X", [i for i in range(1, 60) if i % 7], "ignore"),
    "row numbers past the sample": ("x", [i * 7 % 9000 + 1 for i in range(9000)], "ignore"),
    "a handful of row numbers": ("No.", range(1, 11), "ignore"),
    "a run past the sample": ("x", range(4000, 12000), "gaussian"),
    "a run with a dash": ("x", [*range(30), "-"], "gaussian"),
    "an index by another name": ("level_0", [i * i for i in range(40)], "ignore"),
    "ages in one word": ("AgeYears", range(40), "gaussian"),
    "serial numbers": ("Customer No.", range(1001, 1041), "ignore"),
    "a measured number": ("Reynolds number", range(500, 6000, 137), "gaussian"),
    "invoices with gaps": ("Invoice number", range(100_000, 140_000, 977), "ignore"),
    "seats": ("x", [f"{i % 30 + 1}{'ACA'[i % 3]}" for i in range(90)], "categorical"),
    "mostly window seats": (
        "x",
        [f"{i % 30 + 1}{'A' if i % 20 else 'C'}" for i in range(90)],
        "categorical",
    ),
    "versions": ("x", [f"v{i % 3}.{i % 5}" for i in range(90)], "categorical"),
    "customers": ("x", [f"CUST{i * i * 7}" for i in range(40)], "ignore"),
    "numbered rows": ("x", [f"No. {i}" for i in range(40)], "ignore"),
    "addresses": ("x", [f"{i * i * 7} {['Oak', 'Elm'][i % 2]} St" for i in range(40)], "text"),
    "signs that come last": ("x", [f"{i}.50{'+-'[i % 2]}" for i in range(40)], "gaussian"),
    "children": ("x", ["0", "1", "2", "3+"] * 9, "categorical"),
    "months": (
        "x",
        [f"{1940 + i % 30} {['May', 'October'][i % 2]}" for i in range(90)],
        "categorical",
    ),
    "diagnoses": ("x", [f"{'EIJKM'[i % 5]}{i % 30 + 10}.9" for i in range(90)], "categorical"),
    "references": ("x", [f"INV-{i * 977 + 10_000}" for i in range(40)], "ignore"),
    "years": ("built", range(1980, 2020), "gaussian"),
    "ages from birth": ("Age (years)", range(40), "gaussian"),
    "a number that repeats": ("atomic number", [i % 9 for i in range(40)], "gaussian"),
    "named identifiers": ("CustomerId", [i * i for i in range(10)], "ignore"),
    "repeated identifiers": ("id_patient", [i // 4 for i in range(200)], "ignore"),
    "a few identifiers": ("store_id", [i % 3 * 10 for i in range(40)], "categorical"),
    "an index saved twice": ("Unnamed: 0.1", [i * i for i in range(40)], "ignore"),
    "an index that measures": ("Heat index", [i * i for i in range(40)], "gaussian"),
    "postcodes": ("x", ["10001", "60601"] * 700 + ["02139"], "categorical"),
    "one zero too many": ("x", ["05", *range(3, 40)] * 2, "gaussian"),
    "dialling codes": ("x", ["030", "0221", "89", "0711"] * 4, "categorical"),
    "mostly none": ("x", ["None"] * 40 + ["Mild", "Mild", "Severe", "2"], "categorical"),
    "padded measurements": ("x", ["05", "07.5", "10.2"] * 4, "gaussian"),
    "one unit": ("x", [f"{i % 9}.5 °C" for i in range(40)], "gaussian"),
    "a unit and its plural": ("x", ["1 year", "2 years", "0", "7 years"] * 4, "gaussian"),
    "ranks": ("x", ["1st", "2nd"] + ["3rd"] * 38, "categorical"),
    "sorted stores": ("x", [f"S{i % 4000}" for i in range(8000)], "categorical"),
    "sparse codes past the sample": ("x", [f"S{i}" * (i % 2) for i in range(9000)], "ignore"),
    "accounts": ("x", [f"({i}.50)" if i % 2 else f"{i}.25" for i in range(40)], "gaussian"),
    "codes": ("x", [f"A{i}" for i in range(40)], "ignore"),
    "names": ("x", ["New York", "San Jose", "Oslo"] * 9, "categorical"),
    "doors": ("x", [2, 3, 4, "5more"] * 9, "categorical"),
    "sentences": ("x", [f"see you at {i}" for i in range(40)], "text"),
    "scores under an identifier's name": (
        "id_match_score",
        [i / 64 for i in range(40)],
        "gaussian",
    ),
    "rooms": ("x", [f"Room {i % 25 * 37}" for i in range(90)], "categorical"),
    "rooms with a floor": ("x", [f"Room {i % 3}.{i % 8 + 10}" for i in range(90)], "categorical"),
    "floors": ("x", [f"{i % 9 + 4}th floor" for i in range(90)], "categorical"),
    "houses in one street": ("x", [f"{i % 30} Main St" for i in range(90)], "categorical"),
    "masked cards": ("x", [f"****{1234 + i % 3}" for i in range(40)], "categorical"),
    "codes kept as text": ("x", [f'="{12345 + i % 30}"' for i in range(90)], "categorical"),
    "a currency that is not listed": ("x", [f"RM{i * i}.25" for i in range(40)], "gaussian"),
    "named postcodes": ("Zip Code", ["10001", "60601", "94110"] * 9, "categorical"),
    "lines of code": ("lines_of_code", [i * i for i in range(40)], "gaussian"),
    "a preference": ("preference", [i % 5 for i in range(40)], "gaussian"),
    "telephone numbers": ("x", [f"+44207{1_000_000 + i**3}" for i in range(40)], "ignore"),
    "payees with a reference": ("x", [f"{'abc'[i % 3]}shop #{i**3}" for i in range(40)], "text"),
    "a reference first": ("x", [f"{i**3} {'ABC'[i % 3]}SHOP" for i in range(40)], "text"),
    "a reference on some": (
        "x",
        [f"{'ABC'[i % 3]}SHOP" + f"*{i}" * (i % 4 == 0) for i in range(200)],
        "text",
    ),
    "tickets": ("x", [f"{['OPS', 'WEB'][i % 2]}-{i}" for i in range(40)], "ignore"),
    "mail addresses": ("x", [f"u{i}@{'ab'[i % 2] * 3}.example" for i in range(40)], "ignore"),
    "hours": ("x", [f"{i % 24:02}:00" for i in range(90)], "categorical"),
    "times of day": ("x", [f"{i % 23:02}:{i % 7:02}" for i in range(400)], "ignore"),
    "short versions": (
        "x",
        [f"{i % 3 + 1}.{i % 5 + 1}.{i % 2 + 10}" for i in range(90)],
        "categorical",
    ),
    "days since a date": ("days_to_due_date", [i % 30 for i in range(90)], "gaussian"),
    "sentences without spaces": ("x", [f"明天{i}点见面" for i in range(40)], "text"),
}


@pytest.mark.parametrize("case", KINDS)
def test_kinds(shell, case):
    name, cells, kind = KINDS[case]
    content = table([f"{i % 3},,{cell}" for i, cell in enumerate(cells)], f"other,blank,{name}")
    read = shell.learned(content).metadata_["table"]["columns"]
    assert {c["name"]: c["kind"] for c in read} == {
        "other": "gaussian",
        "blank": "empty",
        name: kind,
    }


@pytest.mark.parametrize("row", [0, 500, 1500])
@pytest.mark.parametrize("stray", ["about 3", "inf", "1_0"])
def test_a_stray_word_among_numbers_is_an_error_wherever_it_is(shell, row, stray):
    cells = [stray if i == row else i % 7 for i in range(1600)]
    message = shell.refusal("evaluate", shell.file(table(cells)))
    assert f"line {row + 2}, column 'x': '{stray}'" in message
    assert "--kind x=category" in message
    assert shell.evaluate("table.csv", "--kind", "x=category")["kinds"] == {"x": "categorical"}


def test_a_column_that_starts_late_is_not_dropped(shell):
    assert shell.learned(table(["1,", "2,"] * 500 + ["1,3", "2,5"], "x,late")).theta_ == [
        [1, 3],
        [2, 5],
    ]


def test_an_unnamed_first_column_is_an_index(shell):
    assert shell.learned(table([f"{i * i},{i % 2}" for i in range(8)], ",x")).kinds_ == {
        "x": "gaussian"
    }


def test_row_numbers_are_no_evidence_even_as_the_only_column(shell):
    content = table(range(40), labels="a" * 20 + "b" * 20)
    assert "to use x, pass --kind" in shell.refusal("evaluate", shell.file(content))
    assert shell.learned(content, "--kind", "x=number").theta_ == [[9.5], [29.5]]


@pytest.mark.parametrize("unit", [" kg/m2", " m/s^2", " L/100km", " sq ft", " years old", '"', "k"])
def test_units_of_any_form(shell, unit):
    assert shell.learned(table([f"{x}{unit}" for x in (1.5, 7, 2.5, 9)])).theta_ == [[2], [8]]


@pytest.mark.parametrize("decimals", ["", ".25"])
@pytest.mark.parametrize(
    "spelling",
    [
        "#~",
        "~#",
        "~R$ #",
        "R$ ~#",
        "USD ~#",
        "~# zł",
        "kr~#",
        "~Rs. #",
        "₿~#",
        "~# per day",
        "Rupees ~#",
        "# CHF~",
    ],
)
def test_amounts_keep_their_size_and_sign(shell, spelling, decimals):
    """In a spelling, # is the size and ~ is where a debt has its minus."""
    sizes = [f"{i * i * 7 + 3}{decimals}" for i in range(30)]
    cells = [
        spelling.replace("#", size).replace("~", ["", "-", "", "–"][i % 4])
        for i, size in enumerate(sizes)
    ]
    means = [sum(map(float, sizes[0::2])) / 15, -sum(map(float, sizes[1::2])) / 15]
    assert shell.learned(table(cells)).theta_ == [[pytest.approx(mean)] for mean in means]
    assert shell.predict(f"x\n{cells[20]}\n{cells[21]}\n") == [["a"], ["b"]]


@pytest.mark.parametrize("decimals", ["", ".00"])
@pytest.mark.parametrize(
    "spellings",
    [
        ["# DR", "#"],
        ["# DR"] * 19 + ["#"],
        ["# CR"] + ["#"] * 19,
        ["#Dr", "#Cr"],
        ["D #", "C #"],
        ["# deposit", "# withdrawal"],
    ]
    + [
        ["USD #", "EUR #", "GBP #", "CHF #", "SEK #"],
        ["$#", "€#", "#"],
        ["# kg", "# g", "# lb", "# oz"],
    ],
    ids=lambda spellings: f"{spellings[0]},{spellings[-1]}",
)
def test_amounts_whose_marks_differ_get_a_message(shell, spellings, decimals):
    cells = [
        spellings[i % len(spellings)].replace("#", f"{i * i * 7 + 3}{decimals}") for i in range(60)
    ]
    content = table([f"{i % 7},{cell}" for i, cell in enumerate(cells)], "other,amount")
    assert "column 'amount'" in shell.refusal("evaluate", shell.file(content))


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["1.2k", "3k", "4.5k", "800"], "'800' must be written with k"),
        (
            [f"{i}.5 {['kg', 'lb', 'g'][i % 3]}" for i in range(31)],
            "'1.5 lb' is not a number in kg",
        ),
    ],
)
def test_mixed_units_and_scales_are_refused(shell, cells, cause):
    assert cause in shell.refusal("evaluate", shell.file(table(cells)))


@pytest.mark.parametrize("word", ["-", "---", "−", "None", "missing"])
def test_a_gap_among_numbers_is_a_value_in_other_columns(shell, word):
    model = shell.learned(table([f"1,{word}", "4,+", f"{word},{word}", "6,+"] * 3, "x,sign"))
    assert ([means[0] for means in model.theta_], model.categories_[1]) == (
        [1, 5],
        sorted(["+", word]),
    )


@pytest.mark.parametrize(
    ("cells", "options", "categories"),
    [
        ("NA EU AS", "", "AS EU NA"),
        ("NA EU APAC LATAM N/A", "", "APAC EU LATAM NA"),
        ("NA US Other", "", "NA Other US"),
        ("NA EU SA Asia Africa Oceania", "", "Africa Asia EU NA Oceania SA"),
        ("NA NO SE", "", "NA NO SE"),
        ("Na Cl Mg K", "", "Cl K Mg Na"),
        ("NA EU AS", "--missing NA", "AS EU"),
        ("NA YES NO", "", "NO YES"),
        ("NA M F", "", "F M"),
        ("NA UK France Spain", "", "France Spain UK"),
        ("male male Male MALE female", "", "female male"),
        ("No no No Yes yes YES Yes", "", "No Yes"),
        ("AA AA AA Aa aa", "", "AA Aa aa"),
        ("AAA AAA Aaa BBB", "", "AAA Aaa BBB"),
        ("AABB Aabb aabb", "", "AABB Aabb aabb"),
        ("RrYy RRYY rryy", "", "RRYY RrYy rryy"),
        ("ABCD AbCd abcd", "", "ABCD AbCd abcd"),
        ("y Y n N x", "", "N Y n x y"),
        ("A A A. b", "", "A b"),
    ],
)
def test_what_is_one_category_and_what_is_missing(shell, cells, options, categories):
    cells, categories = cells.split() * 20, categories.split()
    assert shell.learned(table(cells), "--header", *options.split()).categories_ == [categories]
    as_labels = table(["p", "q"] * len(cells), labels=cells)
    assert shell.learned(as_labels, "--header", *options.split()).classes_ == categories


def test_the_summary_names_what_it_merged(shell):
    content = table(
        ["red", "red", "Red", "RED", "blue"] * 2, labels=["Ill", "well", "Ill", "well", "ill"]
    )
    assert "merged    y: ill as Ill\nmerged    x: RED and Red as red" in shell.run(
        "train", shell.file(content), "-o", "model.json"
    )
    assert shell.evaluate("table.csv")["merged"] == {
        "y": {"Ill": ["ill"]},
        "x": {"red": ["RED", "Red"]},
    }


def test_the_commonest_spelling_wins_among_more_values_than_are_sampled(shell):
    cells = [f"Town {i}" for i in range(4000)] + [f"town {i}" for i in range(4000)] * 2
    assert shell.learned(table(cells)).categories_ == [sorted(set(cells[4000:]))]


@pytest.mark.parametrize("stray", ["3 lb", "3 €", "3%"])
def test_another_unit_is_refused(shell, stray):
    cells = [f"{i} kg" for i in range(8)]
    assert shell.learned(table(cells)).theta_ == [[3], [4]]
    assert f"line 10, column 'x': '{stray}'" in shell.refusal(
        "evaluate", shell.file(table([*cells, stray]))
    )
    assert "line 2" in shell.refusal("predict", "model.json", shell.file(f"x\n{stray}\n"))
    assert shell.predict("x\n1 kg\n9\n") == [["a"], ["b"]]


def test_two_currencies_are_refused(shell):
    assert "not a number in $" in shell.refusal(
        "evaluate", shell.file(table(["$1", "$2", "$3", "€4"] * 5))
    )


@pytest.mark.parametrize("gap", ["-999", "-999.00", "--"])
def test_a_given_spelling_of_missing(shell, gap):
    assert shell.learned(
        table([1, 4, gap, 6, 3]), "--missing=-999", "--missing=--", "--missing=1st"
    ).theta_ == [[2], [5]]


def test_one_cell_among_thousands_shows_the_decimal_mark(shell):
    cells = [f"{i // 1000 + 1},{i % 1000:03}" for i in range(8000)] + ["5,0", "5,0"]
    model = shell.learned(
        "x\ty\n" + "".join(f"{cell}\t{'ab'[i % 2]}\n" for i, cell in enumerate(cells))
    )
    assert model.theta_ == [[pytest.approx(5, abs=0.01)]] * 2


def test_another_columns_commas_do_not_turn_decimals_into_thousands(shell):
    content = "ticked\tx\ty\n" + "1,2\t1.250\ta\n2,3\t3.500\tb\n" * 3
    assert "--decimal" in shell.refusal("evaluate", shell.file(content))
    assert [means[1] for means in shell.learned(content, "--kind", "ticked=category").theta_] == [
        1.25,
        3.5,
    ]


def test_values_that_only_look_alike_or_missing_are_kept(shell):
    model = shell.learned(table(["AA,None", "Aa,Mild", "aa,None"] * 4, "gene,pain", "+-"))
    assert (model.classes_, model.categories_) == (
        ["+", "-"],
        [["AA", "Aa", "aa"], ["Mild", "None"]],
    )


@pytest.mark.parametrize("word", ["None", "-"])
def test_a_gap_among_numbers_does_not_remove_a_class_of_that_name(shell, word):
    model = shell.learned(table([1, 2, 3, word, 5, 6], labels=[word, "mild"]))
    assert (model.classes_, model.class_count_, model.theta_) == (
        [word, "mild"],
        [3, 3],
        [[3], [4]],
    )


def test_several_stray_words_do_not_change_a_kind(shell):
    cells = [*range(20), "tbd", "n.d.", "#DIV/0!", "lost", "x"]
    assert "line 22, column 'x': 'tbd'" in shell.refusal("evaluate", shell.file(table(cells)))


def test_yes_and_no_are_not_codes(shell):
    assert shell.learned(table(range(6), labels="YYyNNn"), "--header").classes_ == ["N", "Y"]


def test_rows_without_a_label_are_counted(shell):
    content = table(range(5, 25), labels=["1", "", "2", "1.0", "NA"])
    figures = shell.evaluate(shell.file(content))
    assert (figures["rows"], figures["unlabelled_rows"], figures["classes"]) == (12, 8, ["1", "2"])
    assert "12 rows, and 8 left out for having no label" in shell.run("evaluate", "table.csv")


def test_a_continuous_target_is_refused_until_confirmed(shell):
    content = table([1, 2, 3] * 20, labels=[i / 4 for i in range(12)])
    assert "looks continuous" in shell.refusal("evaluate", shell.file(content))
    assert len(shell.evaluate("table.csv", "--kind", "y=category")["classes"]) == 12


NUMBERS, WORDS = table([0, 3] * 6), table(["no", "yes"] * 6)
MESSAGES = table(["see you at lunch on Monday", "win a big cash prize now"] * 6)


@pytest.mark.parametrize(
    ("name", "content", "model"),
    [
        ("calibrated", MESSAGES, pynb.CalibratedNB),
        ("mixed", MESSAGES, pynb.MixedNB),
        ("gaussian", NUMBERS, pynb.GaussianNB),
        ("categorical", NUMBERS, pynb.CategoricalNB),
        ("bernoulli", NUMBERS, pynb.BernoulliNB),
        ("bernoulli", WORDS, pynb.BernoulliNB),
        ("multinomial", table(["0,2,0", "3,0,0"] * 6, "p,q,r"), pynb.MultinomialNB),
        ("complement", table(["0,2,0", "3,0,0"] * 6, "p,q,r"), pynb.ComplementNB),
        ("complement", MESSAGES, pynb.TextNB),
        ("text", WORDS, pynb.TextNB),
    ],
)
def test_every_model_evaluates_trains_and_predicts(shell, name, content, model):
    assert (
        shell.evaluate(shell.file(content), "--model", name, "--report", "page.html")["accuracy"]
        == 1
    )
    assert type(pynb.load(shell.train(content, "--model", name))) is model
    assert [line[0] for line in shell.predict(content, "--explain")] == ["a", "b"] * 6


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (WORDS, "--model gaussian", "cannot take the categorical column 'x'"),
        (table(["1,2"] * 12, "p,q"), "--model text", "one column of text"),
        (table([1, 2, -1]), "--model multinomial --header", "line 4, column 'x': '-1'"),
        (table([1, 2, "NA"]), "--model bernoulli --header", "line 4, column 'x': 'NA'"),
        (table([1, 2, 1e200]), "--header", "line 4, column 'x': '1e+200' is beyond"),
        (NUMBERS, "--model forest", "invalid choice"),
        (NUMBERS, "--target z", "one of x, y"),
        (NUMBERS, "--target 3", "from 1 to 2"),
        (NUMBERS, "--kind x=colour", "--kind takes"),
        (NUMBERS, "--kind x=ignore", "no column is left"),
        (NUMBERS, "--folds 1", "--folds"),
        (NUMBERS, "--folds 7", "largest class's 6 rows"),
        (NUMBERS, "--skip -1", "from 0 to 100"),
        (NUMBERS, "--encoding klingon", "--encoding klingon"),
        (NUMBERS, "--delimiter ::", "one character"),
        (table(range(9), labels="a"), "", "fewer than two classes"),
        (table([1, 2] * 20, labels=[f"n{i}" for i in range(40)]), "", "looks like names"),
        (table([1, 2] * 501, labels=range(1001)), "--kind y=category", "limit of 1,000 classes"),
    ],
    ids=lambda value: value[:24],
)
def test_refusals_name_the_cause(shell, content, options, cause):
    assert cause in shell.refusal("evaluate", shell.file(content), *options.split())


def test_a_model_keeps_merged_spellings_only_while_it_has_their_category(shell):
    def spellings(model):
        return model.metadata_["table"]["columns"][0].get("spellings")

    first, later = table(["red", "blue"] * 2), table(["O'Neill", "O’Neill", "O'Neill"])
    assert spellings(shell.learned(first)) is None
    update = "--update", "model.json"
    assert spellings(pynb.load(shell.train(later, *update))) == {"O'Neill": ["O’Neill"]}
    assert spellings(pynb.load(shell.train(first, *update))) == {"O'Neill": ["O’Neill"]}
    assert spellings(pynb.load(shell.train(later, *update, "--forget"))) is None


def test_a_number_beside_a_name_that_never_comes_again_is_an_identifier(shell):
    names = ["".join(letters) for letters in product("abcdef", repeat=2)]
    cells = [f"{i % 3},{name}-{1000 + 7 * i}" for i, name in enumerate(names)]
    assert shell.evaluate(shell.file(table(cells, "other,x")))["kinds"]["x"] == "ignore"


def test_a_short_table_may_have_three_numbers_for_classes_but_not_four(shell):
    assert shell.learned("x,y\nred,1\nred,1\nblue,2\nblue,3\n", "--header").classes_ == list("123")
    four = shell.file("x,y\nred,1\nred,2\nblue,3\nblue,4\n")
    assert "looks continuous" in shell.refusal("evaluate", four, "--header")


@pytest.mark.parametrize("cells", [("$6.00", " $-   "), ("6 €", "-   €"), ("R$ 6", "R$ -")])
def test_a_dash_beside_a_currency_sign_is_zero(shell, cells):
    assert shell.learned(table(cells * 3, labels="aabb")).theta_ == [[3], [3]]


def test_a_point_may_mark_thousands_in_a_column_that_has_hundreds(shell):
    pesos = table(["1.250", "950", "12.990", "4.500"])
    assert "--decimal" in shell.refusal("train", shell.file(pesos), "-o", "new.json")
    assert shell.learned(pesos, "--decimal", ",").theta_ == [[7120], [2725]]


def test_payees_with_references_are_text_in_a_short_statement(shell):
    payees = [f"UPI/{['Oakmart', 'Sunfuel', 'Lime'][i % 3]}/{9000 + 37 * i}" for i in range(18)]
    assert shell.learned(table(payees)).kinds_ == {"x": "text"}
