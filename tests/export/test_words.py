"""Predictors find the same words as pynb."""

import random
import re
import unicodedata

import pytest

from pynb import CalibratedNB, TextNB, dumps, load
from pynb.export import alphabet, to_predictor
from pynb.inputs.features.words import folded
from pynb.interop import from_sklearn
from tests.export.models import sms
from tests.support import ALL_TESTS, ROOT, close_to, slow

TARGETS = ["python", "micropython", "node", "c"]
TRICKY = "aZ9_ .'#\n\x1c\x85\u0301\u0345ÉéİıẞΣσςΑǅʰ©Ⓜ"
TRICKY += "ｆＲ１＃𝐜ﬃßẞⓢｶ\u200b\ufeff\u0307"
TRICKY += "東กัาก๑ក\u200c\u200d\u00ad\u00a0\ufe0f\u20e3👍🏽🇫🇷\U000e0067𐐀\ud800"


def composed_texts(seed, count):
    rng, assigned = random.Random(seed), alphabet.assigned().replace("\0", "")

    def char():
        chance = rng.random()
        return rng.choice(
            TRICKY if chance < 0.8 else assigned[:9000] if chance < 0.95 else assigned
        )

    texts = ("".join([char() for _ in range(rng.randint(0, 12))]) for _ in range(count))
    texts = [unicodedata.normalize("NFC", re.sub("[\udc00-\udfff]", "", text)) for text in texts]
    return [text for text in texts if is_composed("".join(map(folded, text.replace("\u200d", ""))))]


def is_composed(text):
    return unicodedata.is_normalized("NFC", text)


def telling(texts, **settings):
    """A model in which every token that is lost or gained moves the probabilities."""
    rng = random.Random(0)
    weights = [rng.uniform(1, 3) for _ in texts]
    return TextNB(alpha=5, **settings).fit(texts, [n % 3 for n in range(len(texts))], weights)


@pytest.mark.parametrize("target", TARGETS)
def test_any_composed_text(agree):
    texts = composed_texts(0, 600 if ALL_TESTS else 100)
    settings = [{}, {"ngram_range": (1, 2)}, {"analyzer": "char", "ngram_range": (1, 3)}]
    cases = [
        (telling(texts, **each), texts + composed_texts(1, len(texts) // 5)) for each in settings
    ]
    # A vocabulary with few letters leaves most capitals out of the predictor.
    agree([*cases, (telling(["a é", "z 9", "i _", "a a"]), texts)])


@pytest.mark.parametrize("target", TARGETS)
def test_the_words_of_format_1(agree):
    texts = composed_texts(2, 400 if ALL_TESTS else 60)
    model = load(ROOT / "tests" / "saved" / "v1" / "TextNB.json")
    model.partial_fit(
        texts, model.classes_[:2] * (len(texts) // 2) + model.classes_[: len(texts) % 2]
    )
    assert "👍" not in model.feature_names_in_
    agree([(model, texts)])


@pytest.mark.parametrize("target", ["python", "node"])
def test_where_unicode_is_known_text_need_not_be_composed(agree):
    agree(
        [
            (
                telling(["café", "cafe", "한국", "ガ"]),
                ["CAFE\u0301", "ｶﾞ", unicodedata.normalize("NFD", "한국")],
            )
        ]
    )


@pytest.mark.parametrize("splitting", alphabet.Splitting)
def test_the_packed_roles_are_right(splitting):
    runs = re.findall(r"(\d*)(\D)", "".join(line.runs for line in alphabet.role_lines(splitting)))
    unpacked = "".join([letter * int(length or 1) for length, letter in runs])
    assert len(unpacked) == 0x110000
    codes = [*range(0x3400), *range(0xA000, 0xAC00), *range(0x1F000, 0x1FB00)]
    codes += range(0, 0x110000, 97)
    for code in codes if ALL_TESTS else codes[:300] + codes[300::23]:
        assert unpacked[code] == alphabet.role_letter(chr(code), splitting), hex(code)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("settings", [{}, {"analyzer": "char", "ngram_range": (2, 3)}])
def test_a_word_typed_another_way(run, settings):
    model = TextNB(**settings).fit(["indirim free 50 office", "lunch at noon"], ["spam", "ham"])
    typed = ["İNDİRİM", "Ｆｒｅｅ ５０", "fr\u200bee", "f\u200dree", "𝐟𝐫𝐞𝐞", "oﬃce"]
    plain = ["indirim", "free 50", "free", "free", "free", "office"]
    answers, expected = run([(model, typed), (model, plain)])
    assert answers == expected and {k for k, *_ in answers} == {1}


@pytest.mark.parametrize("target", TARGETS)
def test_a_sign_that_folds_to_a_letter_joins_a_word_even_if_no_word_has_that_letter(agree):
    agree([(telling(["да", "нет нет"]), ["да", "даⓏ", "да㎞", "да Ⓩ"])])


def test_characters_that_fold_in_step_share_one_range():
    folds = alphabet.folds_for(["a"], alphabet.Splitting.SECOND_RULES)
    assert alphabet.Fold(ord("Ａ"), ord("Ｚ"), ord("a")) in folds


@pytest.mark.parametrize("target", TARGETS)
def test_real_messages(agree, target):
    messages, labels = sms()
    odd = [message for message in messages if not message.isascii()]
    agree([(TextNB(alpha=30).fit(messages, labels), odd + list(messages[:200]))])


@pytest.mark.parametrize("target", TARGETS)
def test_long_words_and_long_messages(agree):
    model = telling(["a a b", "a b b", "ab กขค"])
    agree(
        [(model, ["a" * 5000 + " b", "a b " * 3000 + "a", "a" + "\u200d" * 50, "ง" * 900 + "กขค"])]
    )


@pytest.mark.parametrize("target", ["python"])
def test_scikit_learns_token_pattern(agree):
    texts = [*composed_texts(3, 30), "cafe\u0301 a b", "İstanbul xİy ｆｒｅｅ"]
    agree([(telling(texts, token_pattern=r"(?u)\b\w\w+\b"), texts)])


@slow
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("sizes", [(1, 1), (1, 2)])
def test_scikit_learns_default_pipeline(run, target, sizes):
    pipeline = pytest.importorskip("sklearn.pipeline")
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB

    texts = [
        *composed_texts(3, 400 if ALL_TESTS else 60),
        "ΟΔΟΣ ΣΤΟ οδος",
        "cafe\u0301 a b",
        "İstanbul xİy ｆｒｅｅ",
        "東京は",
    ]
    fitted = pipeline.make_pipeline(CountVectorizer(ngram_range=sizes), MultinomialNB())
    fitted.fit(texts, [n % 3 for n in range(len(texts))])
    [answers] = run([(from_sklearn(fitted), texts)])
    for text, answer, expected in zip(texts, answers, fitted.predict_proba(texts)):
        if "Σ" in text and target in ("micropython", "c"):
            assert answer is None
        else:
            assert [answer[1]] == close_to([expected], 1e-3 if target == "c" else 1e-6), text


def intents(classes, letters, size):
    """Each class draws from words of its own, and from common ones whose shares fall by rank."""
    rng = random.Random(classes)
    words = ["".join(rng.choices(letters, k=rng.randint(3, 9))) for _ in range(size)]
    shares, labels = (
        [1 / rank for rank in range(1, size + 1)],
        list(range(classes)) * (size // classes),
    )
    texts = [rng.choices(words, shares, k=5) + rng.choices(words[k::classes], k=2) for k in labels]
    return list(map(" ".join, texts)), labels


@pytest.mark.parametrize("target", TARGETS)
def test_many_classes(agree):
    texts, labels = intents(40, "abcdefgh", 200) if ALL_TESTS else intents(12, "abcd", 48)
    kinds = ["multinomial", "bernoulli", "complement"]
    models = [
        CalibratedNB(),
        *(TextNB(kind=kind, alpha=alpha) for kind in kinds for alpha in (0, 0.1)),
    ]
    agree([(model.fit(texts, labels), texts[::9]) for model in models])


MODELS = [TextNB(), TextNB(alpha=0), TextNB(kind="complement"), CalibratedNB()]
VOCABULARIES = [
    (30, "оеаинт", 1300),
    (3, "оеаинт", 1300),
    (2, "etaoin", 1300),
    (150, "etaoin", 6000),
]


@pytest.mark.parametrize("model", MODELS if ALL_TESTS else MODELS[:1])
@pytest.mark.parametrize("classes, letters, size", VOCABULARIES if ALL_TESTS else VOCABULARIES[:1])
def test_a_predictor_is_at_most_twice_its_models_file(model, classes, letters, size):
    model.fit(*intents(classes, letters, size))
    assert len(model.feature_names_in_) >= 1000
    for language in "python", "javascript", "c":
        assert len(to_predictor(model, language).encode()) < 2 * len(dumps(model).encode()), (
            language
        )
