import json
import math
import runpy
from pathlib import Path

import pytest

import pynb
from pynb.cli.table.match import rows_for
from tests.support import ROOT

# Class a has mean 1 and class b mean 5, each with variance 1. Red is 3 times likelier in a.
TRAINING = "id,size,colour,y\n1,0,red,a\n2,2,red,a\n3,4,blue,b\n4,6,blue,b\n"


def test_probabilities_and_reasons_by_hand(shell):
    shell.learned(TRAINING)
    first, second = shell.predict("id,size,colour\n8,3.5,red\n9,,green\n", "--proba", "--explain")
    assert shell.heading == ["prediction", "P(a)", "P(b)", "reasons", "id"]
    assert float(first[1]) == pytest.approx(3 / (3 + math.exp(2)))
    assert (first[0], first[3:]) == ("b", ["over a: size=3.5 (+2.0), colour=red (-1.1)", "8"])
    assert second == ["a", "0.5", "0.5", "over b: only the prior (+0.0)", "9"]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("size,colour\n3.5,red\n", []),
        ("Note;COLOUR;y;Size\nhi;Red;a;3,5\n", []),
        ("Next week\ncolour\tsize\nred\t3.5\n", []),
        ("7,3.5,red\n", ["--no-header"]),
        ("7,3.5,red,a\n", ["--no-header"]),
    ],
)
def test_columns_are_matched_by_name_or_else_on_request_by_position(shell, content, options):
    shell.learned(TRAINING)
    [line] = shell.predict(content, "--proba", *options)
    assert float(line[1]) == pytest.approx(3 / (3 + math.exp(2)))


def test_columns_are_read_as_in_training(shell):
    shell.train("code;x;y\n1;1,5;a\n1;2,5;a\nB2;900,5;b\nB2;1100,5;b\n", "--missing", "unknown")
    assert shell.predict("code;x\n1;unknown\n7;1.000\n7;1,000\n") == [["a"], ["b"], ["a"]]


@pytest.mark.parametrize(("trained", "asked"), [("%", ""), ("", "%")])
def test_percentages_are_written_as_in_training(shell, trained, asked):
    shell.train("x,y\n10_,a\n20_,a\n70_,b\n80_,b\n".replace("_", trained))
    assert shell.predict(f"x\n15{trained}\n75{trained}\n") == [["a"], ["b"]]
    assert "line 2, column 'x'" in shell.refusal(
        "predict", "model.json", shell.file(f"x\n75{asked}\n")
    )


def test_unseen_categories_are_reported(shell):
    shell.learned(TRAINING)
    shell.predict("size,colour\n1,RED\n1,\n")
    assert "caution" not in shell.err
    shell.predict("size,colour\n1,red\n1,rde\n")
    assert "such as colour=rde" in shell.err


def test_a_header_is_not_predicted_by_a_model_without_names(shell):
    shell.train("sun,hot,a\nrain,cold,b\n" * 3)
    assert "--header" in shell.refusal("predict", "model.json", shell.file("sky,air\nrain,cold\n"))
    assert (
        shell.predict("sky,air\nrain,cold\n", "--header") == shell.predict("rain,mild\n") == [["b"]]
    )


@pytest.mark.parametrize(
    ("training", "content", "predictions"),
    [
        (
            "a\tsee you at noon then\nb\twin a free prize now or never\n",
            "WIN, now\nsee\nsee\nyou, see\n",
            "baaa",
        ),
        ("a,see you at noon then\nb,win a free prize now or never\n", "win, now\nsee, you\n", "ba"),
        ("a,see you at noon then\nb,win a free prize now or never\n", "b,win\na,see\n", "ba"),
        (
            "a,see you at noon then\nb,win a free prize now or never\n",
            "label,text\nb,win\na,see\n",
            "ba",
        ),
        (
            "a,see you at noon then\nb,win a free prize now or never\n",
            '"win\nnow"\n"see you\nwin it\n',
            "bab",
        ),
        ("a,n,n,y\nb,y,y,n\n", "n,n,y\ny,y,n\ny,y,n\n", "abb"),
        ("a,n,n,y\nb,y,y,n\n", "y,,\nn,n,y\nn,n,y\n", "baa"),
        ("a;1,5\na;2,5\nb;8000,5\nb;9000,5\n", "9.000\n1,5\n", "ba"),
        ('a,"1,5"\na,"2,5"\nb,"8,5"\nb,"9,5"\n', 'b,"9,1"\na,"1,2"\n', "ba"),
        ("a,1 kg\na,2 kg\nb,8 kg\nb,9 kg\n", "9 kg\n1 kg\n", "ba"),
        ("y;x\na;1,5\na;2,5\nb;8000,5\nb;9000,5\n", "x\n9.000\n", "b"),
        ("y;x\na;1,5\na;2,5\nb;8000,5\nb;9000,5\n", "x\n9000,5\n1.5\n", "ba"),
        ("y,x\na,1.5\na,2.5\nb,8000\nb,9000\n", "x\tnote\n9,000\t1,5\n", "b"),
        ("y,x\na,1\na,2\nb,5\nb,6\n", 'x\n1\n2\n3\n6\n""\n', "aaaba"),
        ("y,op\na,mean\nb,sum\na,op\n", "op\nmean\nop\nsum\n", "aab"),
        ("y,zone\na,EU\na,AS\nb,NA\n", "zone\nNA\n", "b"),
        ("y,gene\na,BB\na,CC\nb,AA\n", "gene\nAa\nAA\n", "ab"),
        ("y,x,sign\na,1,+\na,-,+\nb,1,-\n", "x,sign\n-,-\n", "b"),
    ],
)
def test_the_model_says_what_to_expect(shell, training, content, predictions):
    header, _, rows = training.partition("\n") if training.startswith("y") else ("", "", training)
    shell.learned(f"{header}\n{rows * 5}", "--target", 1, "--header" if header else "--no-header")
    assert "".join(line[0] for line in shell.predict(content)) == predictions


def test_messages_come_without_their_identifiers(shell):
    shell.train(
        "id,text,y\n1,see you at noon then,a\n2,win a free prize now or never,b\n", "--header"
    )
    assert shell.predict("Text\nwin, now\n") == [["b"]]


def test_a_stray_word_in_the_first_row_is_not_dropped_as_a_header(shell):
    shell.train("1,a\n2,a\n8,b\n9,b\n")
    assert "line 1 is a header" in shell.refusal("predict", "model.json", shell.file("n.d.\n9\n"))


def test_one_column_comes_with_rs_row_names(shell):
    shell.train('"x" "y"\n"1" 1 "a"\n"2" 2 "a"\n"3" 8 "b"\n"4" 9 "b"\n')
    assert shell.predict('"x"\n"7" 9\n"8" 1\n') == [["b", "7"], ["a", "8"]]
    assert shell.predict("x\n9\n") == [["b"]]


def test_a_file_from_another_program_may_have_another_decimal_mark(shell):
    shell.train("x,y\n1.5,a\n2.5,a\n8000,b\n9000,b\n")
    assert "--decimal" in shell.refusal("predict", "model.json", shell.file("x;note\n2,500;hi\n"))
    shell.learned("x,z,y\n1.5,1,a\n2.5,2,a\n8000,1,b\n9000,2,b\n")
    assert shell.predict("x;z\n8.500;1,5\n") == [["b"]]


@pytest.mark.parametrize(("small", "content"), [("1,5", "x\n2.000\n1.5\n"), ("1", "x\n2.000\n")])
def test_other_rows_do_not_overrule_the_models_decimal_mark(shell, small, content):
    shell.learned(f"x;y\n{small};a\n2;a\n8000;b\n9000;b\n")
    assert "'2.000' may have decimals" in shell.refusal(
        "predict", "model.json", shell.file(content)
    )
    assert shell.predict(content, "--decimal", ".")[0] == ["a"]


def test_dashes_may_be_gaps_or_values(shell):
    shell.learned(TRAINING)
    assert shell.predict("size,colour\n-,-\n6,blue\n", "--missing=-") == [["a"], ["b"]]
    shell.learned("x,sign,y\n1,+,a\n2,+,a\n1,-,b\n2,-,b\n")
    assert shell.predict("x,sign\n-,-\n1,+\n") == [["b"], ["a"]]


def test_how_columns_are_read_stays_with_the_model(shell):
    shell.learned("x;y\n1,5;a\n2,5;a\n-999;a\n8000;b\n9000;b\n8500;b\n", "--missing=-999")
    pynb.save(pynb.load("model.json").partial_fit([[2.0], [8500.0]], ["a", "b"]), "model.json")
    assert shell.predict("x\n-999\n9.000\n", "--proba") == [
        ["a", "0.5", "0.5"],
        ["b", "0.0", "1.0"],
    ]


def test_a_column_added_in_python_is_read_too(shell):
    model = shell.learned("x,y\n1,a\n2,a\n1,b\n2,b\n")
    pynb.save(model.partial_fit([{"sky": "sun"}, {"sky": "rain"}], ["a", "b"]), "model.json")
    assert shell.predict("sky,x\nrain,1\n", "--explain") == [
        ["b", "over a: sky=rain (+0.7), x=1 (+0.0)"]
    ]


@pytest.mark.parametrize(
    ("name", "content", "chances"),
    [
        (
            "semicolons",
            "id;size;share;gene;colour;note\n11;1.000;;;;\n12;;45%;bb;RED;\n"
            "13;-;unknown;aa;-;free lunch\n14;;;NA;blue.;see you now\n",
            [0.0, 1.2360402846720334e-09, 0.7940635849955752, 0.321214816386313],
        ),
        (
            "no_header",
            "NO,3\n",
            [(3 / 5 * 1 / 5 * 3 / 5) / (3 / 5 * 1 / 5 * 3 / 5 + 2 / 5 * 3 / 4 * 2 / 4)],
        ),
    ],
)
def test_a_model_from_the_first_release_answers_as_it_did(shell, name, content, chances):
    """That release's `pynb train` wrote these files and gave these answers. Never rewrite them."""
    shell.file((ROOT / "tests" / "saved" / "v1_train" / f"{name}.json").read_bytes(), "model.json")
    assert [float(line[1]) for line in shell.predict(content, "--proba")] == pytest.approx(
        chances, rel=1e-9
    )


def test_a_long_table_keeps_its_order_and_trains_like_a_short_one(shell):
    sizes = [i * i % 7 for i in range(2_500)]
    model = shell.learned("size,y\n" + "0,a\n2,a\n" * 600 + "4,b\n6,b\n" * 600)
    assert (model.class_count_, model.theta_) == ([1200, 1200], [[1], [5]])
    assert shell.predict("size\n" + "\n".join(map(str, sizes))) == [
        ["ab"[size > 3]] for size in sizes
    ]


def test_bare_messages_are_not_split_at_their_commas(shell):
    shell.train(
        "ham\tsee you soon\nham\tlunch at noon\nham\tsee me\nspam\twin cash now\nspam\twin it\n",
        "--target",
        1,
    )
    assert shell.predict("win cash, you\nsee you, win\n") == [["spam"], ["ham"]]


@pytest.mark.parametrize(
    ("model", "X", "content"),
    [
        (pynb.GaussianNB(), [[0], [2], [4], [6]], "5\n1\n"),
        (pynb.GaussianNB(), [[0], [2], [4], [6]], "y,x\n1,5\n0,0.5\n1,\n"),
        (
            pynb.CategoricalNB(),
            [[1, True], [1, True], [2, False], [2, False]],
            "2.0,false\n9,TRUE\n",
        ),
        (pynb.MixedNB(kinds={"n": "ignore"}), [{"x": x, "n": 1} for x in "ppqq"], "X\nq\np\n"),
        (pynb.MultinomialNB(), [{"p": 1}, {"p": 1}, {"q": 1}, {"q": 1}], "q,p\n3,0\n0,3\n"),
        (pynb.TextNB(), ["see you", "see me", "win cash", "win"], "win big\nsee it\n"),
    ],
)
def test_a_model_saved_from_python(shell, model, X, content):
    pynb.save(model.fit(X, [0, 0, 1, 1]), "model.json")
    assert [line[0] for line in shell.predict(content, "--explain")][:2] == ["1", "0"]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("size,color\n1,red\n", "", "lacks: colour"),
        ("7,1,red\n8,2,red\n", "", "--no-header"),
        ("1,red\n", "--no-header", "takes 3 columns by position"),
        ("size,colour\n1,red\n", "--kind size=category", "trained with 'size' as gaussian"),
        ("size,colour\n1,red\n", "--model text", "holds a CalibratedNB"),
        ("size,colour\n" + "1,red\n" * 1500 + "big,red\n", "", "line 1502, column 'size'"),
        ("size,colour\n" + "1,red\n" * 1500 + "big,red\n", "-o training.csv", "line 1502"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause_and_leave_no_output(shell, content, options, cause):
    assert cause in shell.refusal(
        "predict", shell.train(TRAINING), shell.file(content), *options.split()
    )


@pytest.mark.parametrize(
    "damage",
    [
        {"columns": None},
        {"columns": []},
        {"columns": [{"name": "size", "kind": "text", "decimal": "."}] * 2},
        {"columns": [{"name": "size", "kind": "gaussian", "decimal": "x"}]},
        {"missing": [1]},
        {"delimiter": 5},
    ],
)
def test_a_damaged_record_of_the_columns_is_refused(shell, damage):
    saved = json.loads(Path(shell.train(TRAINING)).read_text())
    saved["metadata"]["table"].update(damage)
    assert "damaged" in shell.refusal(
        "predict", shell.file(json.dumps(saved), "model.json"), "training.csv"
    )


@pytest.mark.parametrize(
    ("label", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("+cmd", "'+cmd"),
        ("x;=1+1", "x;'=1+1"),
        ("-1.5", "-1.5"),
        ('5" nail', '5" nail'),
        *[(name, name) for name in ["Le\xa0Mans", "می\u200cرود", "👩\u200d🔧", "山田\u3000花子"]],
        ("a\u202eb", "a\\u202eb"),
        ("\x1b[2J", "\\x1b[2J"),
    ],
)
def test_no_cell_is_a_formula_or_a_control_code(shell, label, cell):
    content = f"{label} id,x,y\n{label},p,{label}\n2,q,other\n"
    shell.train(content, "--header", f"--kind={label} id=ignore")
    assert shell.predict(content)[0] == [cell, cell]
    assert not shell.heading[1].startswith(("=", "@", "+", "-", "\x1b"))


def test_a_trained_model_exports_and_knows_its_columns_by_name(shell):
    shell.run("export", shell.train(TRAINING, "--model", "mixed"), "-o", "alone.py")
    assert runpy.run_path("alone.py")["model"].predict([{"colour": "red", "size": 3.5}]) == ["b"]


def test_a_table_with_labels_gets_its_accuracy(shell):
    shell.learned(TRAINING)
    shell.predict("Y,size,colour\na,0,red\nb,1,red\nb,6,blue\nnew,6,blue\n,6,blue\n")
    assert "accuracy  50.0%: 2 of 4 predictions match Y" in shell.err
    shell.predict("size,colour,guess\n0,red,a\n")
    assert "accuracy" not in shell.err


def test_doubtful_predictions_are_left_empty_and_counted(shell):
    shell.learned(TRAINING)
    content = "size,colour,y\n0,red,a\n3.5,red,a\n,green,a\n6,blue,a\n"
    assert shell.predict(content, "--min-confidence", 0.9) == [["a"], [""], [""], ["b"]]
    assert "2 rows left empty" in shell.err and "1 of 2 predictions" in shell.err
    assert [line[0] for line in shell.predict(content, "--min-confidence=0", "--proba")] == [
        "a",
        "b",
        "",
        "b",
    ]
    assert "from 0 to 1" in shell.refusal(
        "predict", "model.json", "query.csv", "--min-confidence", 90
    )


def test_rows_for_other_commands(shell):
    model = shell.learned(TRAINING)
    assert rows_for(model, shell.file("Colour;Size\nRED;3,5\nblue;-\n")) == [
        (3.5, "red"),
        (None, "blue"),
    ]


@pytest.mark.parametrize("block_rows", [1, 2, 3, 1000])
def test_answers_stay_beside_their_rows(shell, monkeypatch, block_rows):
    shell.learned(TRAINING)
    monkeypatch.setattr("pynb.cli.table.table.BLOCK_ROWS", block_rows)
    content = "\nid,size,colour\n,,\n7,1,red\n\n \n,,\n8,5,blue\nid,size,colour\n9,1,red\n,,\n\n"
    assert shell.predict(content) == [
        ["", ""],
        ["a", "7"],
        [],
        [],
        ["", ""],
        ["b", "8"],
        ["", ""],
        ["a", "9"],
    ]


def test_so_do_bare_messages(shell):
    shell.learned("text,y\n" + "see you at noon then,a\nwin a free prize now or never,b\n" * 2)
    assert shell.predict("text\nwin\n\n\nsee you\n") == [["b"], [], [], ["a"]]


def test_a_model_that_took_single_quotes_for_letters_still_knows_its_columns(shell):
    """Release 0.2 kept them in names, categories and labels."""
    rows = [{"'the sky'": sky} for sky in ["'full sun'", "'light rain'"]]
    pynb.save(pynb.CategoricalNB().fit(rows, ["'go out'", "'stay in'"]), "model.json")
    assert shell.predict("'the sky'\n'light rain'\n'full sun'\n") == [["'stay in'"], ["'go out'"]]


def test_a_late_change_of_decimal_mark_is_refused(shell):
    shell.learned("x,z,y\n1.5,1,a\n2.5,2,a\n8000,1,b\n9000,2,b\n")
    content = "x\tz\n" + "1.250\t1\n" * 300 + "2,5\t1\n"
    assert "line 302" in shell.refusal("predict", "model.json", shell.file(content))
    assert shell.predict(content, "--decimal", ",")[-1] == ["a"]


def test_the_likeliest_classes_by_hand(shell):
    """Without smoothing, red is b in 3 rows of 6, c in 2 and a in 1. Blue is a tie of a and c."""
    rows = "red,b\n" * 3 + "red,c\n" * 2 + "red,a\nblue,a\nblue,c\n"
    shell.learned("colour,y\n" + rows, "--set", "alpha=0")
    red, blue = shell.predict("colour\nred\nblue\n", "--top", 2)
    assert shell.heading == ["prediction", "choice_1", "probability_1", "choice_2", "probability_2"]
    assert red == ["b", "b", "0.5", "c", "0.333333333333"]
    assert {blue[1], blue[3]} == {"a", "c"} and blue[0] == blue[1]
    [unsure] = shell.predict("colour\nred\n", "--top", 9, "--min-confidence", 0.9)
    assert (unsure[0], unsure[1::2]) == ("", ["b", "c", "a"])
    assert "--top must be" in shell.refusal("predict", "model.json", "query.csv", "--top", 0)
    assert "has 3" in shell.refusal("predict", "model.json", "query.csv", "--threshold", 0.1)


# Fraud has a chance of 1/50 by day and 1/5 by night.
FRAUD = "when,y\n" + "day,ok\n" * 49 + "day,fraud\n" + "night,ok\n" * 8 + "night,fraud\n" * 2


def test_a_threshold_gives_what_evaluate_promised(shell):
    shell.learned(FRAUD, "--set", "alpha=0")
    test = "--test", shell.file(FRAUD), "--model=mixed", "--set=alpha=0"
    promised = shell.evaluate("training.csv", *test)["thresholds"]
    assert [row["rows"] for row in promised] == [60, 10, 10, 0, 0, 0, 0]
    for row in promised:
        answers = shell.predict(FRAUD, "--threshold", row["at_least"])
        assert answers.count(["fraud"]) == 60 - answers.count(["ok"]) == row["rows"]
        assert f"fraud in {row['rows']} rows" in shell.err


def test_the_reasons_are_those_of_the_class_that_a_threshold_chose(shell):
    shell.learned(FRAUD, "--set", "alpha=0")
    assert shell.predict("when\nnight\nday\n", "--threshold", 0.1, "--explain") == [
        ["fraud", f"over ok: when=night ({math.log((2 / 3) / (8 / 57)):+.1f})"],
        ["ok", f"over fraud: when=day ({math.log((49 / 57) / (1 / 3)):+.1f})"],
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--threshold 10", "from 0 to 1"),
        ("--threshold nan", "from 0 to 1"),
        ("--threshold 0.1 --min-confidence 0.5", "not allowed with"),
    ],
)
def test_a_threshold_is_one_probability(shell, options, cause):
    assert cause in shell.refusal("predict", shell.train(FRAUD), "training.csv", *options.split())


def test_the_input_stands_beside_its_answers(shell):
    shell.learned(TRAINING)
    content = 'Colour;note;id;size\nRED;a, "b";7;-0,5\n\n;;;\nblue;=1+1;8;6\n'
    assert shell.predict(content, "--with-input") == [
        ["RED", 'a, "b"', "7", "-0,5", "a"],
        [],
        [""] * 5,
        ["blue", "'=1+1", "8", "6", "b"],
    ]
    assert shell.heading == ["Colour", "note", "id", "size", "prediction"]


def test_a_table_without_rows_gets_only_the_heading(shell):
    shell.learned(TRAINING)
    assert shell.predict("id,size,colour\n", "--top", 1) == []
    assert shell.heading == ["prediction", "choice_1", "probability_1", "id"]


def test_a_closing_balance_is_passed_over(shell):
    shell.learned(TRAINING)
    content = "size,colour\n0,red\n6,blue\nClosing balance,123\n"
    assert shell.predict(content, "--skip-footer", 1) == [["a"], ["b"]]
    assert "--skip-footer" in shell.refusal(
        "predict", "model.json", "query.csv", "--skip-footer=-1"
    )


def test_numbers_far_outside_all_training_are_counted(shell):
    shell.train(
        "heat,load,y\n" + "".join(f"{20 + i % 9},{i % 7},{'ab'[i % 9 > 4]}\n" for i in range(90))
    )
    shell.predict("heat,load\n21,3\n30,\n")
    assert "far outside" not in shell.err
    answers = shell.predict("heat,load\n9999,-9999\n-9999,2\n27,2\n", "--min-confidence", 0.5)
    assert (answers[0], answers[2]) == ([""], ["b"])
    assert "far outside all training tell nothing: 2 cells of heat, 1 cell of load" in shell.err


def test_an_empty_cell_is_a_reason_where_training_had_gaps(shell):
    rows = [f"{i % 17},,out\n" if i % 3 else f",{i % 17},in\n" for i in range(90)]
    shell.train("debit,credit,y\n" + "".join(rows))
    [(prediction, reasons)] = shell.predict("debit,credit\n,5\n", "--explain")
    assert prediction == "in"
    assert "debit is empty (+" in reasons and "credit=5 (+" in reasons


def test_the_default_model_takes_priors(shell):
    shell.train(FRAUD)
    [[_, fraud, ok]] = shell.predict("when\nnight\n", "--proba")
    [[_, even_fraud, even_ok]] = shell.predict("when\nnight\n", "--proba", "--set=fit_prior=false")
    assert float(even_fraud) / float(even_ok) == pytest.approx(float(fraud) / float(ok) * 57 / 3)


def test_a_row_that_the_model_refuses_is_named_by_its_line(shell):
    """Without smoothing, red rules out b and big rules out a."""
    options = "--model=mixed", "--set=alpha=0"
    shell.train("colour,size,y\n" + "red,small,a\nblue,big,b\n" * 3, *options)
    table = shell.file("colour,size,y\nred,small,a\n\nred,big,b\n")
    for command in ["predict", "model.json", table], ["evaluate", "training.csv", "--test", table]:
        assert shell.refusal(*command, *options).startswith("pynb: line 4: has no defined answer")


def test_answers_with_their_input_teach_what_the_table_itself_would(shell):
    lines = ['"pay\nthe\trent","Main St\r\nLeeds",a\n', '"buy\nsome\tfood",High St,b\n']
    table = "note,address,y\n" + "".join(lines) * 3
    first = shell.learned(table, "--kind", "note=text")
    answers = shell.run("predict", "model.json", "training.csv", "--with-input")
    assert answers.splitlines()[1] == "pay the rent,Main St Leeds,a,a"
    updated = pynb.load(shell.train(answers, "--update", "model.json"))
    assert updated.categories_ == first.categories_
    assert updated.explain({"note": "nthe trent"}).terms == {}


def test_with_input_keeps_the_files_own_header(shell):
    shell.learned("tag,tag,y\n" + "red,big,a\nblue,small,b\n" * 3)
    shell.predict(",tag,tag\n7,red,big\n", "--with-input")
    assert shell.heading == ["", "tag", "tag", "prediction"]


@pytest.mark.parametrize(
    ("table", "chance_of_a"),
    [
        ("Kind,Labels,Labels\nbug,ui,db\n", 4 / 5),
        ("Labels,Labels,Labels,Kind\nui,db,web,bug\n", 4 / 5),
        ("Kind,Note,Labels,Sprint,Labels\nbug,x,ui,3,web\n", 1 / 5),
        ("Kind,Labels\nbug,ui\n", 1 / 2),
        ("Labels (3),Kind,Labels\ndb,bug,ui\n", 4 / 5),
    ],
)
def test_columns_that_share_a_name_are_matched_in_order(shell, table, chance_of_a):
    """Only the second label tells the classes apart, by (3 + 1) to (0 + 1)."""
    shell.learned("Kind,Labels,Labels,y\n" + "bug,ui,db,a\nbug,ui,web,b\n" * 3)
    [[_, chance, _]] = shell.predict(table, "--proba")
    assert float(chance) == pytest.approx(chance_of_a)
    header, row = table.splitlines()
    model = pynb.load(shell.train(f"{header},y\n{row},a\n", "--update", "model.json"))
    assert model.class_count_ == [4, 3]
    assert model.metadata_["table"]["repeats"] == {"Labels (3)": "Labels"}


def test_the_labels_are_never_taken_for_a_column_of_their_name(shell):
    shell.learned("tag,tag,tag\n" + "red,a,big\nblue,b,small\n" * 3, "--target", 2)
    query = shell.file("tag,tag\nred,a\n")
    assert "lacks: tag (3)" in shell.refusal("predict", "model.json", query)


def test_skipping_every_line_is_named_as_the_cause(shell):
    shell.learned(TRAINING)
    message = shell.refusal("predict", "model.json", "training.csv", "--skip-footer", 99)
    assert "empty, but for the lines that you skip" in message


def test_answers_with_guarded_cells_are_learned_as_the_table_was(shell):
    content = "sum,phone,list\n" + "-5 kr,+44 A,@home\n-7 kr,+33 B,@work\n" * 3
    shell.train(content, "--model=mixed")
    shell.run("predict", "model.json", shell.file(content), "--with-input", "-o", "answers.csv")
    shell.run("train", "answers.csv", "--update=model.json", "--target=prediction", "-o", "2.json")
    model = pynb.load("2.json")
    assert (model.classes_, model.class_count_) == (["@home", "@work"], [6, 6])
    assert [means[0] for means in model.theta_] == [-5, -7]
    assert sorted(model.categories_[1]) == ["+33 B", "+44 A"]
