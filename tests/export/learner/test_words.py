"""A learner finds the tokens that pynb finds, or it refuses the message."""

import json
import random
from functools import cache

import pytest

from pynb import CalibratedNB, PynbError, TextNB, dumps, loads
from pynb.export import to_source
from tests.export.learner.running import exported, run
from tests.support import ALL_TESTS, RUNTIMES, slow

SCRIPT = """
from bayes import *
for analyzer, messages in json.load(open("messages.py", encoding="utf-8")):
    for message in messages:
        saved = TextNB(analyzer=analyzer).fit([message + " a"], [0]).saved()
        print(json.dumps(saved["columns"][0]["by_class"][0]["counts"]))
"""


@cache
def accepted():
    """Every character that the learner takes. Of the long runs of Han and Korean, one in ten."""
    model, found = exported()["TextNB"]().fit(["a"], [0]), []
    codes = [*range(0x4E00), *range(0x4E00, 0xD7A0, 10), *range(0xD7A0, 0x20000)]
    for code in codes if ALL_TESTS else codes[:0x500:3] + codes[0x500::199]:
        try:
            model.predict([chr(code)])
            found.append(chr(code))
        except ValueError:
            pass
    return found


def counts_by_pynb(message, analyzer):
    model = TextNB(analyzer=analyzer).fit([message + " a"], [0])
    return dict(zip(model.feature_names_in_, model.feature_count_[0]))


@pytest.mark.parametrize("runtime", ["this", "micropython"])
def test_every_accepted_character_is_split_as_pynb_splits_it(runtime, tmp_path):
    rng = random.Random(0)
    common = [char for char in accepted() if char < "\u3100" or "\ud7a3" < char < "\U0001f310"]
    messages = [f"a{char}b {char}{char} 1{char}" for char in accepted()]
    messages += ["".join(rng.choices(common, k=30)) for _ in range(2000 if ALL_TESTS else 20)]
    cases = [(analyzer, messages) for analyzer in ("word", "char")]
    (tmp_path / "messages.py").write_text(json.dumps(cases, ensure_ascii=False), "utf-8")
    answers = run(runtime, tmp_path, {"bayes": to_source()}, SCRIPT)
    asked = [(message, analyzer) for analyzer, _ in cases for message in messages]
    assert len(answers) == len(asked)
    wrong = [case for case, counts in zip(asked, answers) if counts != counts_by_pynb(*case)]
    assert not wrong, ascii(wrong[:20])


def test_it_splits_everyday_messages_in_many_scripts():
    messages = [
        "You’ve WON £100 — it’s €5… ❤️👍🏽",
        "Straße İSTANBUL Łódź Škoda ȘTIRI Việt ƯU",
        "ΆΛΛΟΣ κόσμος Привет, Ґанок Їжак",
        "שלום مرحبا، 안녕 東京タワー！ Ｆｒｅｅ",
    ]
    model = exported(TextNB().fit(messages, range(4)))["model"]
    assert model.predict(messages, min_confidence=0.9) == [0, 1, 2, 3]


@pytest.mark.parametrize("message", ["नमस्ते", "อร่อย", "cafe\u0301", "👩‍🚀", "🇫🇷", "1️⃣", "𝐜𝐚𝐬𝐡"])
def test_what_it_cannot_split_is_refused_and_tokens_are_taken(message):
    names = exported(TextNB().fit(["win cash", "see you"], ["spam", "ham"]))
    model, before = names["model"], names["dumps"](names["model"])
    with pytest.raises(ValueError, match="cannot split .* give a list of tokens"):
        model.partial_fit(["fine", message], ["ham", "ham"])
    assert names["dumps"](model) == before
    assert model.partial_fit([[message, "too"]], ["ham"]).predict([[message]]) == ["ham"]


def test_a_model_of_another_script_is_refused_at_export():
    with pytest.raises(PynbError, match="cannot split most .* export a predictor"):
        to_source(TextNB().fit(["नमस्ते दुनिया", "धन्यवाद ok"], [0, 1]))


def test_a_token_pattern_needs_more_than_micropython(tmp_path):
    model = TextNB(token_pattern=r"\S+").fit(["a-b c", "a b"], [0, 1])
    assert exported(model)["model"].predict(["A-B"]) == [0]
    script = """
from bayes import model
try:
    model.predict(["a-b"])
except ValueError as error:
    print(json.dumps([str(error), model.predict([["a-b", "z"]])]))
"""
    [[error, labels]] = run("micropython", tmp_path, {"bayes": to_source(model)}, script)
    assert "cannot run a token_pattern" in error and labels == [0]


def test_a_list_of_one_string_is_a_message_unless_longer_lists_came():
    names = exported()
    messages = names["TextNB"]().fit([["New York"], ["Los Angeles"]], ["east", "west"])
    tokens = names["TextNB"]().fit([["New York"], ["Los Angeles", "CA"]], ["east", "west"])
    assert messages.predict(["york", ["the angeles"]], 0.6) == ["east", "west"]
    assert tokens.predict(["york", ["New York"]], 0.6) == [None, "east"]
    assert tokens.blank().partial_fit([["A B"]], [0]).predict(["a"], 0) == [None]


LATE_TOKENS = """
from bayes import dumps, loads, model
model.partial_fit([["c++"], ["cash"], ("Win cash",), ["a", "b"]], [0] * 4, None, [2, 1, 4, 0])
model = loads(dumps(model.fade(0.5)))
before = dumps(model)
for each in model, model.blank():
    try:
        each.partial_fit([["new"], ["c++", "java"]], [0, 0])
    except ValueError as error:
        print(json.dumps(str(error)))
print(json.dumps([before, dumps(model)]))
"""


@pytest.mark.parametrize("kind", [TextNB, CalibratedNB])
@pytest.mark.parametrize(
    "runtime", [name if name == "this" else pytest.param(name, marks=slow) for name in RUNTIMES]
)
def test_tokens_are_refused_once_a_list_was_split_as_a_message(kind, runtime, tmp_path):
    """The lists that were split weigh 1 at home and 2 + 4 on the device, and then fade by half."""
    home = kind().fit(["win some cash now my friend", "see you at five or six"], [0, 1])
    home.partial_fit([["C#"]], [1])
    *errors, (before, after) = run(runtime, tmp_path, {"bayes": to_source(home)}, LATE_TOKENS)
    assert len(errors) == 2 and all("were read as messages" in error for error in errors)
    assert json.loads(before) == json.loads(after)
    assert json.loads(after)["header"] == {"split_lists": 3.5}
    with pytest.raises(PynbError, match="were read as messages"):
        loads(after).partial_fit([["c++", "java"]], [0])


@pytest.mark.parametrize("pattern", [None, r"\S\S+"])
def test_a_stream_of_lists_is_learned_or_refused_as_in_pynb(pattern):
    def outcome(model, write, batches):
        try:
            for rows, weights in batches:
                model.partial_fit(rows, [0] * len(rows), sample_weight=weights)
        except ValueError:
            return None
        text = write(model)
        return json.loads(text)["header"], loads(text).feature_names_in_

    rng, names = random.Random(0), exported()
    rows = [
        "a b",
        ["a"],
        ["A"],
        ["c++"],
        ["a b"],
        [""],
        [],
        ["x", "y"],
        ("é",),
        {"t": "B"},
        ["東京"],
    ]
    refused = 0
    for _ in range(150):
        batches = [(rng.choices(rows, k=2), [1, rng.randrange(3)]) for _ in range(3)]
        expected = outcome(TextNB(token_pattern=pattern), dumps, batches)
        learner = names["TextNB"](token_pattern=pattern)
        assert outcome(learner, names["dumps"], batches) == expected, batches
        refused += expected is None
    assert 10 < refused < 140


def test_a_refused_call_splits_no_list():
    model = exported()["TextNB"]()
    with pytest.raises(ValueError, match="is not a message"):
        model.partial_fit([["c++"], 7], [0, 0])
    assert model.partial_fit([["c++", "go"]], [0]).predict([["c++"]], 0) == [0]


def test_a_dict_of_one_cell_is_the_message_in_it():
    model = exported(TextNB().fit(["win cash", "see you"], ["spam", "ham"]))["model"]
    assert model.predict([{"text": "cash"}, ("you",)], 0.6) == ["spam", "ham"]
    with pytest.raises(ValueError, match="is not a message"):
        model.predict([{"subject": "cash", "body": "now"}])


def test_a_word_counts_from_its_second_use_until_it_fades():
    """With a and b in use, class 0 has 2 uses of a in 4, and class 1 has none of either."""
    model = exported(TextNB(min_count=2).fit(["a a b"], [0]))["model"]
    assert model.predict(["b"], min_confidence=0) == [None]
    model.partial_fit(["b", "rare"], [0, 1], sample_weight=[1, 1.5])
    first, second = 2 * (2 + 1) / (4 + 2), 1.5 * (0 + 1) / (0 + 2)
    [[probability, _]] = model.predict_proba(["a"])
    assert probability == pytest.approx(first / (first + second))
    assert model.fade(0.9).predict(["a b"], min_confidence=0) == [None]
