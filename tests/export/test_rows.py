"""A predictor reads a row, or refuses it. It never takes one that it cannot read for gaps."""

import json
from collections import UserDict
from types import MappingProxyType

import pytest

from pynb import CalibratedNB, GaussianNB, MixedNB, MultinomialNB, TextNB
from pynb.export import to_predictor
from tests.export.runners import module_of, output
from tests.support import close_to, program, slow

# Six cats and four dogs, so a row of gaps is a cat.
PETS = MixedNB().fit([{"coat": "tabby"}] * 6 + [{"coat": "wiry"}] * 4, ["cat"] * 6 + ["dog"] * 4)
NOISES = MultinomialNB().fit([{"purr": 3}] * 6 + [{"bark": 3}] * 4, ["cat"] * 6 + ["dog"] * 4)
SQUARE = [[0.0, 1.0], [1.0, 3.0], [4.0, 9.0], [6.0, 8.0]]


def in_node(model, rows, folder):
    """The label for each row, which is given as JavaScript, or else the error's message."""
    (folder / "model.mjs").write_text(to_predictor(model, "javascript"), "utf-8")
    script = f"""
        import {{ predict }} from "./model.mjs";
        function answer(row) {{
            try {{ return predict([row])[0] }} catch (error) {{ return error.message }}
        }}
        console.log(JSON.stringify([{", ".join(rows)}].map(answer)));"""
    (folder / "main.mjs").write_text(script)
    return json.loads(output(program("node"), folder / "main.mjs"))


@pytest.mark.parametrize("model, name, cell", [(PETS, "coat", '"wiry"'), (NOISES, "bark", "5")])
def test_javascript_reads_an_object_however_it_holds_its_cells(model, name, cell, tmp_path):
    rows = [
        f"new Map([['{name}', {cell}]])",
        f"Object.assign(Object.create(null), {{ {name}: {cell} }})",
        f"Object.create({{ {name}: {cell} }})",
        f"new (class {{ {name} = {cell} }})()",
        f"new (class {{ #cell = {cell}; get {name}() {{ return this.#cell }} }})()",
        f"new Proxy({{}}, {{ get: (_, key) => (key === '{name}' ? {cell} : undefined) }})",
    ]
    assert in_node(model, [*rows, "{}"], tmp_path) == ["dog"] * len(rows) + ["cat"]


@pytest.mark.parametrize("model", [PETS, NOISES])
def test_javascript_refuses_an_object_whose_cells_it_cannot_reach(model, tmp_path):
    kinds = ["FormData", "URLSearchParams", "Headers", "Set", "Date", "WeakMap", "ArrayBuffer"]
    rows = [f"new {kind}()" for kind in kinds] + ["Promise.resolve({})", "() => 1", "null"]
    answers = in_node(model, [*rows, "new (class { #coat = 'wiry' })()"], tmp_path)
    types = [answer.rpartition(" of type ")[2] for answer in answers[:-1]]
    assert types == [*kinds, "Promise", "Function", "Null"]
    assert "none of the model's columns" in answers[-1]


def test_javascript_refuses_a_cell_that_can_be_no_category(tmp_path):
    model = MixedNB(kinds={0: "categorical"}).fit([[1], [2]], ["a", "b"])
    answers = in_node(model, ["[() => 2]", "[Symbol()]", "[new Date(0)]", "[2n]"], tmp_path)
    assert ["is not like the categories" in answer for answer in answers] == [1, 1, 1, 0]
    assert answers[-1] == "b"


def test_javascript_does_not_take_a_category_in_an_array_for_an_unseen_one(tmp_path):
    """Some parsers of forms give each field as an array of its values."""
    [answer] = in_node(PETS, ["{ coat: ['wiry'] }"], tmp_path)
    assert "is not like the categories" in answer


@slow
@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
@pytest.mark.parametrize("kind", [GaussianNB, MultinomialNB, CalibratedNB])
def test_python_does_not_read_a_square_frame_by_column(library, kind):
    module = pytest.importorskip(library)
    make_frame = module.table if library == "pyarrow" else module.DataFrame
    predict = module_of(kind().fit(SQUARE, [0, 0, 1, 1]))["predict"]
    with pytest.raises(ValueError, match="give rows, not a data frame"):
        predict(make_frame({"a": [0.0, 6.0], "b": [1.0, 8.0]}))


@pytest.mark.parametrize("kind", [GaussianNB, MultinomialNB])
@pytest.mark.parametrize("row", [None, 4, 4.0, {4, 9}, b"49", "49", [[4], 9], [4, {}]])
def test_python_refuses_what_is_no_row(kind, row):
    predict = module_of(kind().fit(SQUARE, [0, 0, 1, 1]))["predict"]
    with pytest.raises(ValueError, match="must list 2 cells|has no len|list|dict"):
        predict([row])


@pytest.mark.parametrize("kind", [GaussianNB, MultinomialNB, CalibratedNB])
@pytest.mark.parametrize("row", [[10**400, 1], UserDict(a=1, b=2)], ids=["huge", "other names"])
def test_python_refuses_any_bad_row_with_a_value_error(kind, row):
    predict = module_of(kind().fit(SQUARE, [0, 0, 1, 1]))["predict"]
    with pytest.raises(ValueError, match="too large|not a finite number|KeyError|not a position"):
        predict([row])


@pytest.mark.parametrize("kind", [GaussianNB, MultinomialNB])
@pytest.mark.parametrize("mapping", [UserDict, MappingProxyType])
def test_python_reads_a_mappings_cells_and_not_its_keys(kind, mapping):
    model = kind().fit(SQUARE, [0, 0, 1, 1])
    answers = module_of(model)["predict_proba"]([mapping({1: 2.0, 0: 3.0})])
    assert answers == close_to(model.predict_proba([[3.0, 2.0]]), 1e-6)


@slow
def test_python_takes_the_rows_of_other_libraries_by_name():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"x": [0.0, 1, 4, 6], "n": [1, 2, 2, 5]})
    model = GaussianNB().fit(frame, [0, 0, 1, 1])
    predict_proba = module_of(model)["predict_proba"]
    backwards = frame[["n", "x"]]
    series = [row for _, row in backwards.iterrows()]
    records = backwards.to_records(index=False)
    for rows in frame.to_numpy(), backwards.itertuples(), series, records:
        assert predict_proba(rows) == close_to(model.predict_proba(frame), 1e-6)


@pytest.mark.parametrize("rows", ["hi", {"hi": 1}])
def test_python_does_not_read_one_message_by_letter(rows):
    with pytest.raises(ValueError, match="list of messages"):
        module_of(TextNB().fit(["hi"], [0]))["predict"](rows)


@pytest.mark.parametrize("cell", [None, "1", float("inf")])
def test_python_names_the_column_of_a_bad_count(cell):
    with pytest.raises(ValueError, match="column 'purr': .* is not a finite number"):
        module_of(NOISES)["predict"]([{"purr": cell}])
