import re
import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pynb import PynbError, TextNB
from pynb.inputs.features.tokenizer import Tokenizer
from pynb.inputs.features.words import folded, joined_words, words_of

TRICKY = "aZ9_ .=<#\x1c\u0338\u0301éİΣ©東กั๑ក\u200c\u200d\u00ad\u00a0\ufe0f\u20e3👍🏽🇫🇷\U000e0067"
TEXTS = st.text(st.sampled_from(TRICKY) | st.characters())
WALES = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"


def tokenizer_with(rules=2, **settings):
    tokenizer = Tokenizer(**settings)
    tokenizer.rules = rules
    return tokenizer


@pytest.mark.parametrize("rules", [1, 2])
@pytest.mark.parametrize(
    "message, words",
    [
        ("I'm A_1, OK?", ["i", "m", "a_1", "ok"]),
        ("Cafe\u0301 CAFÉ £5", ["café", "café", "5"]),
        ("नमस्ते, दुनिया।", ["नमस्ते", "दुनिया"]),
        ("می\u200cخواهم\u200c", ["میخواهم"]),
        ("한국어 말", ["한국어", "말"]),
        ("iPhone東京はカ\u3099", ["iphone", "東", "京", "は", "ガ"]),
        ("co\u00adoperate\u00a0now", ["cooperate", "now"]),
        ("ΟΔΟΣ. οδος", ["οδοσ", "οδοσ"]),
        ("m² 10³ ½ ㅋㅋㅠㅠ", ["m²", "10³", "½", "ㅋㅋㅠㅠ"]),
        ("broken\ud83dpair", ["broken", "pair"]),
    ],
)
def test_words(message, words, rules):
    assert tokenizer_with(rules).tokens(message) == words


@pytest.mark.parametrize(
    "message, words, in_format_1",
    [
        ("love❤\ufe0fit❤😀😀", ["love", "❤", "it", "❤", "😀", "😀"], ["love", "it"]),
        ("👍🏽👍", ["👍", "👍"], []),
        ("👩🏾\u200d🚀👩\u200d a\u200d🚀", ["👩\u200d🚀", "👩", "a", "🚀"], ["a"]),
        ("🇫🇷🇩🇪🇫" + WALES, ["🇫🇷", "🇩🇪", "🇫", "🏴"], []),
        ("a1\ufe0f\u20e3#\u20e3b", ["a", "1\u20e3", "#\u20e3", "b"], ["a1\u20e3", "b"]),
        ("Acme™ \U0001faff", ["acme", "™", "\U0001faff"], ["acme"]),
        ("okมากมาย๑๒฿ดี", ["ok", "มาก", "ากม", "กมา", "มาย", "๑๒", "ดี"], ["okมากมาย๑๒", "ดี"]),
        ("ສະບາຍ", ["ສະບ", "ະບາ", "ບາຍ"], ["ສະບາຍ"]),
        ("កខគឃ។ကခဂဃ။", ["កខគ", "ខគឃ", "ကခဂ", "ခဂဃ"], ["កខគឃ", "ကခဂဃ"]),
        ("น้ำ", ["น้ำ"], ["น้ำ"]),
    ],
)
def test_emoji_and_scripts_without_spaces(message, words, in_format_1):
    assert Tokenizer().tokens(message) == words
    assert tokenizer_with(1).tokens(message) == in_format_1


TYPED = {
    "indirim": ["İNDİRİM", "İndirim".lower(), "I\u0307ndirim"],
    "kazandiniz": ["kazandınız", "KAZANDINIZ"],
    "free": ["Ｆｒｅｅ", "𝐅𝐫𝐞𝐞", "𝓯𝓻𝓮𝓮", "ⓕⓡⓔⓔ"]
    + [
        f"fr{char}ee" for char in "\xad\u034f\u200b\u200c\u200d\u200e\u202c\u2060\u2063\ufe0f\ufeff"
    ],
    "50": ["５０", "𝟓𝟎"],
    "office": ["oﬃce", "ofﬁce"],
    "strasse": ["Straße", "STRAẞE"],
    "café": ["cafe\u200b\u0301", "ＣＡＦＥ\u0301"],
    "ǰ": ["J\u030c"],
    "ガス": ["ｶﾞｽ"],
    "سلام": ["ﺳﻼﻡ", "سـلام"],
}


@pytest.mark.parametrize(
    "settings", [{}, {"rules": 1}, {"analyzer": "char", "ngram_range": (1, 3)}]
)
@pytest.mark.parametrize("word", TYPED)
def test_a_word_typed_another_way_is_the_same_word(word, settings):
    tokens = tokenizer_with(**settings).tokens
    assert folded(word) == word
    assert [tokens(typed) for typed in TYPED[word]] == [tokens(word)] * len(TYPED[word])


@given(TEXTS)
def test_folding_twice_changes_nothing(text):
    assert folded(folded(text)) == folded(text)


@pytest.mark.parametrize(
    "settings, stored, today",
    [
        ({}, "i\u0307ndirim ｆｒｅｅ", "indirim free"),
        ({}, "fr\u200dee 👩\u200d🚀", "free 👩\u200d🚀"),
        ({"rules": 1}, "a1\ufe0f\u20e3", "a1\u20e3"),
        ({"analyzer": "char"}, " ｆ", " f"),
        ({"analyzer": "char"}, "\u200b", "\u200b"),
        ({"token_pattern": r"\w+"}, "ｆｒｅｅ", "ｆｒｅｅ"),
        ({}, "Given As A Token", "Given As A Token"),
        ({}, "Straße", "Straße"),
    ],
)
def test_the_tokens_of_older_models_are_refolded(settings, stored, today):
    assert tokenizer_with(**settings).refolded(stored) == today


def test_a_model_learns_from_thai_and_emoji():
    model = TextNB().fit(["อาหารอร่อยมาก 😀", "บริการแย่มาก 😠"], ["pos", "neg"])
    assert model.predict(["อร่อยมาก", "😀", "แย่", "😠"]) == ["pos", "pos", "neg", "neg"]


@given(st.lists(TEXTS, max_size=4), st.sampled_from([1, 2]))
def test_every_quick_way_equals_the_rule(messages, rules):
    expected = [joined_words(folded(message), rules) for message in messages]
    tokenizer = tokenizer_with(rules)
    assert list(map(tokenizer.tokens, messages)) == expected
    assert tokenizer.count(messages, None) == Counter(word for words in expected for word in words)


def test_the_shortcut_for_alphabets_holds_for_each_character():
    texts = [f"a{chr(code)}b" for code in range(0x2100)]
    assert list(map(words_of, texts)) == [joined_words(folded(text), 2) for text in texts]


@given(TEXTS)
def test_composed_and_decomposed_text_have_the_same_words(text):
    assert words_of(unicodedata.normalize("NFD", text)) == words_of(text)


@given(st.text("aBé£😀 \n", max_size=12), st.integers(1, 3), st.integers(0, 2))
def test_characters_are_scikit_learns_but_for_a_lone_line_end(text, shortest, more):
    vectorizer = pytest.importorskip("sklearn.feature_extraction.text").CountVectorizer
    settings = {"analyzer": "char", "ngram_range": (shortest, shortest + more)}
    expected = vectorizer(**settings).build_analyzer()(re.sub(r"\s", " ", text))
    assert Tokenizer(**settings).tokens(text) == expected


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: Tokenizer(r"\w", analyzer="char"), "token_pattern must be None"),
        (lambda: Tokenizer(analyzer="char_wb"), "analyzer must be one of 'word', 'char'"),
        (lambda: Tokenizer(analyzer="char").tokens(["a", "b"]), "needs a string"),
        (lambda: TextNB().fit(["a", 5], [0, 1]), "5, is not a message"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(PynbError, match=message):
        call()


@pytest.mark.parametrize("hidden", "\u115f\u17b4\u3164\uffa0\ufff0\U0001d173\U000e0001\U000e0041")
def test_no_invisible_character_parts_or_changes_a_word(hidden):
    assert words_of(f"fr{hidden}ee {hidden} cash{hidden}") == ["free", "cash"]
