"""One small training set for each model, with awkward labels and cells, shared by several tests."""

import pynb

LABELS = ['it\'s "a"', 'it\'s "a"', "b\\n\n😀", "b\\n\n😀", "é", "é"]
NUMBERS = [[0.1, 5], [1.5, None], [3.25, 7], [4, 9.5], [2, 6], [2, 8]]
COUNTS = [[3, 0, 1], [2, 1, 0], [0, 4, 1], [1, 2.5, 0], [0, 0, 5], [1, 0, 2]]
NAMES = [["red", 1], ["red", 2], ["blue'''", 2], [None, 3], ["😀", (1, "x")], ["blue'''", 1]]
MESSAGES = [
    "Win cash now",
    "win, WIN a prize!",
    "see you at 5",
    "lunch at noon?",
    "now or noon",
    "",
]
RECORDS = [
    {"size": size, "colour": colour, "note": note, "flag": count[0], "id": count[1]}
    for (_, size), (colour, _), note, count in zip(NUMBERS, NAMES, MESSAGES, COUNTS)
]
ROWS = {
    "GaussianNB": NUMBERS,
    "MultinomialNB": COUNTS,
    "BernoulliNB": COUNTS,
    "ComplementNB": COUNTS,
    "CategoricalNB": NAMES,
    "TextNB": MESSAGES,
    "MixedNB": RECORDS,
    "CalibratedNB": RECORDS,
}
PARAMS = {
    "BernoulliNB": {"binarize": 0.5, "class_prior": [0.25, 0.25, 0.5]},
    "ComplementNB": {"norm": True},
    "CategoricalNB": {"alpha": 0.5, "min_categories": [5, 2]},
    "TextNB": {"ngram_range": (1, 2)},
    "MixedNB": {"kinds": {"note": "text", "flag": "bernoulli", "id": "ignore"}},
}
PARAMS["CalibratedNB"] = PARAMS["MixedNB"]
WEIGHTS = [1, 2, 0.5, 1, 3, 1.25]


def blank(name):
    return getattr(pynb, name)(**PARAMS.get(name, {}))


def fitted(name):
    return blank(name).fit(ROWS[name], LABELS, WEIGHTS)
