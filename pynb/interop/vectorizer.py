"""A `CountVectorizer` and a model of counts, as the settings and statistics of one `TextNB`."""

from __future__ import annotations

from ..errors import shown
from ..inputs.features.words import NEWEST_RULES
from .readers import READERS, Contents, Estimator, refusal

TEXT_KINDS = {
    "BernoulliNB": "bernoulli",
    "ComplementNB": "complement",
    "MultinomialNB": "multinomial",
}
# These change which words a text has. Options that only shorten the vocabulary do no harm, as
# `TextNB` leaves out an unknown word too.
WORD_OPTIONS = ("input", "analyzer", "lowercase", "strip_accents", "preprocessor", "tokenizer")
LEAST_COUNT_BYTES = 4  # A smaller type overflows, or rounds, in a long text.


def read_text(vectorizer: Estimator, source: Estimator) -> Contents:
    if len(getattr(vectorizer, "vocabulary_", ())) != source.n_features_in_:
        raise refusal("the vocabulary", "it is not the one that the classifier was fitted on")
    words = [str(word) for word in vectorizer.get_feature_names_out()]
    require_same_words(vectorizer, words)
    kind = TEXT_KINDS[type(source).__name__]
    require_same_counts(vectorizer, source, kind)

    counted = READERS[type(source).__name__](source, words)
    params = {
        name: value for name, value in counted.params.items() if name not in ("binarize", "norm")
    }
    params["kind"] = kind
    params["token_pattern"] = vectorizer.token_pattern
    params["ngram_range"] = vectorizer.ngram_range

    [column] = counted.columns
    column["kind"] = "text"
    column["word_rules"] = NEWEST_RULES
    column["uncounted"] = words  # Even a word that never occurred has its share of the smoothing.
    if kind == "bernoulli":
        for bag in column["by_class"]:
            bag["occurrences"] = bag["counts"]  # scikit-learn has not kept a word's repeats.
    return Contents(params, [column])


def require_same_words(vectorizer: Estimator, words: list[str]) -> None:
    """Refuse a vectorizer that finds other words in a text than `TextNB` would."""
    defaults = type(vectorizer)()
    for option in WORD_OPTIONS:
        given = getattr(vectorizer, option)
        default = getattr(defaults, option)
        if given != default:
            reason = f"TextNB finds the same tokens only with {default!r}"
            raise refusal(f"{option}={shown(given)}", reason)
    stop_words = vectorizer.get_stop_words()
    _, longest_ngram = vectorizer.ngram_range
    if stop_words and (longest_ngram > 1 or not stop_words.isdisjoint(words)):
        reason = "TextNB would count them in n-grams, or where the vocabulary has them"
        raise refusal("stop_words", reason)


def require_same_counts(vectorizer: Estimator, source: Estimator, kind: str) -> None:
    """Refuse a pipeline that counts or weighs the words otherwise than `TextNB` would."""
    from numpy import dtype

    if dtype(vectorizer.dtype).itemsize < LEAST_COUNT_BYTES:
        raise refusal(f"dtype={shown(vectorizer.dtype)}", "it cannot hold every count")
    if kind == "complement" and source.norm:
        raise refusal("norm=True", "TextNB has no such option")
    if kind == "bernoulli" and not notes_presence(vectorizer, source.binarize):
        reason = "to TextNB, a word that occurs at all is present"
        raise refusal(f"binarize={source.binarize}", reason)
    if kind != "bernoulli" and vectorizer.binary:
        raise refusal("binary=True", f"TextNB(kind={kind!r}) counts every occurrence")


def notes_presence(vectorizer: Estimator, threshold: float | None) -> bool:
    """Whether the model gets a 1 for each word that a text has, however often."""
    if threshold is None:
        return bool(vectorizer.binary)
    return threshold < 1
