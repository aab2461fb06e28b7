import copy
import json
import pickle
import random
from datetime import date

import pytest

from pynb import (
    CalibratedNB,
    CategoricalNB,
    GaussianNB,
    MixedNB,
    PynbError,
    TextNB,
    dumps,
    load,
    loads,
    save,
)
from tests import samples
from tests.support import ROOT, close_to, sweep

SAVED = ROOT / "tests" / "saved"
all_models = pytest.mark.parametrize("name", samples.ROWS)


@pytest.mark.parametrize("version", ["v1", "v2", "v3", "v4"])
@pytest.mark.parametrize("name", [name for name in samples.ROWS if name != "CalibratedNB"])
def test_every_format_version_still_opens(name, version):
    """The files in saved/ stand for users' files. Never write them again."""
    model, fresh = load(SAVED / version / f"{name}.json"), samples.fitted(name)
    assert (repr(model), model.classes_, model.class_count_) == (
        repr(fresh),
        fresh.classes_,
        [1.5, 3, 4.25],
    )
    rows = samples.ROWS[name]
    for _ in range(2):
        assert model.predict_joint_log_proba(rows) == close_to(fresh.predict_joint_log_proba(rows))
        for each in (model, fresh):
            each.partial_fit(rows[::-1], samples.LABELS)


@pytest.mark.parametrize(
    "keys", [["1", "é\ud83d\x00"], [1, 10**30], [0.0, 1.5], [False, True], [(), ((1.0,), "a")]]
)
def test_labels_categories_and_names_keep_their_types(keys, tmp_path):
    model = CategoricalNB(class_prior=dict.fromkeys(keys, 0.5), min_categories={keys[1]: 3})
    save(model.fit([{keys[1]: key} for key in keys], keys), tmp_path / "m.json")
    twin = load(tmp_path / "m.json")
    assert repr((twin, twin.classes_, twin.categories_)) == repr((model, keys, [keys]))
    assert repr(twin.feature_names_in_) == repr(keys[1:])


@pytest.mark.parametrize("key", [date(2020, 1, 1), b"x", float("inf"), frozenset(), (None,)])
def test_other_types_are_refused_by_name(key):
    name = type(key[0] if isinstance(key, tuple) else key).__name__
    for X, y in [([[key]], ["a"]), ([["x"]], [key]), ([{key: "x"}], ["a"])]:
        with pytest.raises(PynbError, match=f"of type {name}"):
            dumps(CategoricalNB().fit(X, y))


@pytest.mark.parametrize("make", [CategoricalNB, MixedNB, CalibratedNB])
def test_a_category_that_cannot_be_saved_is_named_with_its_column(make):
    rows = [{"x": day, "when": date(2024, 1, 1 + day % 2)} for day in range(6)]
    with pytest.raises(PynbError, match="column 'when'"):
        dumps(make().fit(rows, list("aabbab")))


def test_the_file_has_the_settings_that_the_model_was_trained_with():
    model = TextNB(kind="bernoulli", min_count=2).fit(["a a b", "b c"], [1, 2])
    model.alpha = 9
    assert (
        loads(dumps(model)).predict_proba(["a"])
        == model.predict_proba(["a"])
        == close_to([[2 / 3, 1 / 3]])
    )


@pytest.mark.parametrize(
    "old, new, message",
    [
        ('"version": 4', '"version": 5', "format version 5 is unknown"),
        ('"version": 4', '"version": 4, "version": 4', "repeated"),
        ('"GaussianNB"', '"os.system"', "the model must be one of"),
        ('"width": 1', '"width": 1000000000000', "expected 1 to 1000000"),
        (
            '"width": 1',
            '"names": ["x"], "mentions": [4], "settled": 1',
            "a column that the model lacks",
        ),
        ('"label": "b"', '"label": "a"', "repeated"),
        ('"label": "b"', '"label": 1', "cannot be sorted"),
        ('"label": "b"', '"label": ' + "[" * 30 + "]" * 30, "bad name"),
        ('"label": "b"', '"label": ' + "[" * 10**6 + "]" * 10**6, "too deep"),
        ('"weight": 2}', '"weight": 1}', "expected 1e-61 to 1.001: 2.0"),
        ('"squares": 0.5', '"squares": -0.5', "-0.5"),
        ('"mean": 0.5', '"mean": NaN', "not JSON"),
        ('"mean": 0.5', '"mean": 1e999', "inf"),
        ('"priors": null', '"priors": [2]', "must sum to 1"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_file_is_refused(old, new, message):
    text = dumps(GaussianNB().fit([[0], [1], [3], [4]], list("aabb")))
    with pytest.raises(PynbError, match=message):
        loads(text.replace(old, new))


DAMAGE = [None, True, -1, 0, 1e308, 10**400, "text", [], [[]], {}, {"x": 1}]


def places(node):
    for key in list(node if isinstance(node, dict) else range(len(node))):
        yield node, key
        if isinstance(node[key], (dict, list)):
            yield from places(node[key])


@pytest.mark.parametrize(
    "path", sorted(SAVED.glob("v[0-9]/*.json")), ids=lambda path: path.parent.name + path.stem
)
def test_any_damage_is_refused_or_leaves_a_working_model(path):
    name, text = path.stem, path.read_text("utf-8")
    for end in range(0, len(text) - 1, sweep(37, quick=401)):
        with pytest.raises(PynbError):
            loads(text[:end])
    document = json.loads(text)
    rng = random.Random(name)
    for node, key in places(document):
        original = node[key]
        for node[key] in rng.sample(DAMAGE, sweep(len(DAMAGE), quick=1)):
            try:
                answers = loads(json.dumps(document)).predict_proba(samples.ROWS[name])
            except PynbError:
                continue
            assert [sum(row) for row in answers] == pytest.approx([1] * 6)
        node[key] = original


def test_metadata_is_always_json():
    model = samples.fitted("TextNB")
    assert json.loads(dumps(model, dict.fromkeys(range(40))))["metadata"] == dict.fromkeys(
        map(str, range(40))
    )
    with pytest.raises(PynbError, match="metadata"):
        dumps(model, {"a": {1}})


@pytest.mark.parametrize("name, row", [("TextNB", str), ("MixedNB", lambda text: [text])])
def test_a_model_of_format_1_keeps_its_words_until_it_is_fitted_again(name, row):
    """It learned "อาหารอร่อยมาก so 😀" as pos and "บริการแย่มาก so 😠 bad" as neg: four words."""
    old = load(SAVED / "v1_words" / f"{name}.json")
    new = type(old)(**old.get_params())
    query = [row("อาหารอร่อยมาก"), row("อร่อยมาก 😀")]
    for model in (
        old,
        loads(dumps(old)),
        copy.deepcopy(old),
        old.with_params(alpha=1),
        old.pruned(9),
    ):
        assert model.predict_proba(query) == close_to([[3 / 10, 7 / 10], [0.5, 0.5]])
    with pytest.raises(PynbError, match="one model is from format 1"):
        old.merge(new.fit([row("ok")], ["pos"]))
    assert old.fit([row("😀"), row("😠")], ["pos", "neg"]).predict([row("😀")]) == ["pos"]


def test_a_model_of_format_1_merges_with_a_new_one_whose_words_it_shares():
    old = load(SAVED / "v1" / "TextNB.json")
    assert samples.fitted("TextNB").merge(old).class_count_ == [3, 6, 8.5]


def test_a_file_may_lack_a_later_parameter_but_not_an_original_one():
    document = json.loads(dumps(TextNB(alpha=2).fit(["a b"], [1])))
    del document["params"]["analyzer"]
    assert loads(json.dumps(document)).feature_names_in_ == ["a", "b"]
    del document["params"]["alpha"]
    with pytest.raises(PynbError, match="expected the fields alpha"):
        loads(json.dumps(document))


@pytest.mark.parametrize("version", ["v2", "v3"])
def test_models_that_forgot_or_were_pruned_or_pickled_still_open(version):
    folder = SAVED / f"{version}_lived"
    forgotten = load(folder / "forgotten.json").forget(
        [{"x": 3}], ["a"]
    )  # 1, 3 and 50 less 50; 8 and 10
    assert forgotten.theta_ == close_to([[1], [9]])
    words = load(folder / "pruned_words.json").partial_fit(
        [["the", "new"]], ["h"]
    )  # It takes up no word.
    assert words.feature_names_in_ == ["cat", "win"]
    positions = load(folder / "pruned_positions.json")  # [3, 5, 0] and [0, 5, 3], less the middle
    assert positions.predict_proba([[1, 99, 0]]) == close_to([[0.8, 0.2]])
    pickled, rows = pickle.loads((folder / "MixedNB.pickle").read_bytes()), samples.ROWS["MixedNB"]
    assert pickled.predict_proba(rows) == close_to(samples.fitted("MixedNB").predict_proba(rows))


def test_a_calibrated_model_answers_as_it_did_when_it_was_saved():
    """Fitting may improve, so these are the answers of the release that wrote the files."""
    table = load(SAVED / "v2" / "CalibratedNB.json").predict_proba(samples.ROWS["CalibratedNB"][:1])
    assert table == close_to([[0.031081844721, 0.815352299277, 0.153565856002]])
    copies = load(SAVED / "v2_lived" / "weighted.json").predict_proba([["sun"] * 10])
    assert copies == close_to([[0.258237224904, 0.741762775096]])
    table = load(SAVED / "v3" / "CalibratedNB.json").predict_proba(samples.ROWS["CalibratedNB"][:1])
    assert table == close_to([[0.050217550331, 0.704065474023, 0.245716975645]])
    messages = load(SAVED / "v3_lived" / "calibrated_messages.json").predict_proba(
        ["refund the slow card"]
    )
    assert messages == close_to([[0.818673998552, 0.163909139521, 0.017416861927]])
    iris = load(SAVED / "v3_lived" / "calibrated_iris.json").predict_proba([[6, 2.9, 4.9, 1.6]])
    assert iris == close_to([[3.016635806927e-06, 0.663939685792, 0.336057297573]])


def test_what_is_new_in_format_4_still_opens():
    folder = SAVED / "v4_lived"
    faded = load(folder / "faded.json")  # 1, 3 and 5, with ddof=1, faded by a half
    assert (faded.class_count_, faded.var_) == ([1.5], close_to([[4 / 0.5]]))
    pruned = load(folder / "pruned_categories.json").partial_fit([["new"]], ["a"])
    assert pruned.categories_ == [["sun"]]
    pickled = pickle.loads((folder / "gaps.pickle").read_bytes())
    for gaps in load(folder / "gaps.json"), pickled:  # Only the class "in" had no debit.
        assert gaps.predict([{"debit": None}, {"debit": 9.0}]) == ["in", "out"]
        assert gaps.class_prior_ == [0.4, 0.6]
    assert load(SAVED / "v4" / "CalibratedNB.json").class_count_ == [1.5, 3, 4.25]


def test_a_model_can_be_saved_after_forgetting_the_empty_message_that_it_began_with():
    model = CalibratedNB(kinds={0: "text"}).fit([[""]], ["a"]).partial_fit([["x"]], ["b"])
    assert loads(dumps(model.forget([[""]], ["a"]))).classes_ == ["b"]


def test_a_model_with_no_frequent_word_can_be_pruned():
    model = TextNB(min_count=2).fit(["a b", "c"], [0, 1]).pruned(2)
    assert loads(dumps(model)).predict_proba(["a"]) == [[0.5, 0.5]]
