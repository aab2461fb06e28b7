"""Small random models of every kind, with queries that reach their edges; and real data."""

import csv
import random
from math import inf, nan

import pynb
from pynb.export.plan import Plan
from tests.support import ROOT, real_file

WORDS = [
    "win",
    "cash",
    "Now",
    "see",
    "you",
    "£5",
    "CAFÉ",
    "😀",
    "東京",
    "อร่อยมาก",
    "a",
    "ΟΔΟΣ",
    "!",
    "\n",
]
CATEGORIES = [
    ["red", "green", "it's", "é"],
    [1, 2, 5, -3],
    [True, False],
    [0.5, 1.5, 2],
    ["1", "2", "30"],
]


def numbers(rng):
    """Few distinct values make equal curves and classes with no spread. A float holds each."""
    offset, step = rng.choice(
        [(0, 1), (0, 1), (-5, 0.25), (1.7e9, 1024), (0, 2.0**-40), (0, 2.0**50)]
    )
    most = rng.choice([0, 1, 3, 200])

    def cell(query):
        far = query and rng.random() < 0.1
        count = (
            rng.choice([-(2**10), 2**17, 2**30])
            if far and not offset
            else rng.randint(0, most + query)
        )
        return float(offset + step * count)

    return cell


def categories(rng):
    values = rng.choice(CATEGORIES)
    known = values[:-1] if len(values) > 2 else values
    return lambda query: rng.choice(values if query else known)


def messages(rng):
    return lambda query: " ".join(
        rng.choices(WORDS + ["unseen"] * query, k=rng.randint(1 - query, 6))
    )


def counts(rng, values=(0, 0, 1, 1, 2, 7.5)):
    return lambda query: rng.choice([-1, None, 2, inf] if query and rng.random() < 0.03 else values)


def flags(rng):
    return lambda query: rng.choice([0, 1, -2, 0.5])


def settings_and_columns(name, rng, text):
    alpha, width = {"alpha": rng.choice([0, 0.1, 1])}, rng.randint(1, 4)
    makers = {"gaussian": numbers, "categorical": categories, "bernoulli": flags, "ignore": numbers}
    if name == "GaussianNB":
        return {"var_smoothing": rng.choice([None, None, 1e-9])}, [
            numbers(rng) for _ in range(width)
        ]
    if name == "CategoricalNB":
        return {**alpha, "min_categories": rng.choice([None, 6])}, [
            categories(rng) for _ in range(width)
        ]
    if name in ("MixedNB", "CalibratedNB"):
        makers |= {"text": messages} if text else {}
        kinds = rng.choices(["gaussian", *makers], k=width)
        settings = {"kinds": dict(enumerate(kinds)), **(alpha if name == "MixedNB" else {})}
        return settings, [makers[kind](rng) for kind in kinds]
    if name == "TextNB":
        return {
            **alpha,
            "kind": rng.choice(["multinomial", "bernoulli", "complement"]),
            "ngram_range": rng.choice([(1, 1), (1, 2), (2, 3), (1, 10**9)]),
            "min_count": rng.choice([1, 1, 2]),
            "analyzer": rng.choice(["word", "word", "char"]),
        }, [messages(rng)]
    if name == "BernoulliNB":
        binarize = rng.choice([0, 1, None])
        return {**alpha, "binarize": binarize}, [
            counts(rng, (0, 1, 1 if binarize is None else 3))
        ] * width
    return {**alpha, **({"norm": rng.random() < 0.3} if name == "ComplementNB" else {})}, [
        counts(rng)
    ] * width


def random_case(name, seed, text=True):
    """A fitted model and some rows. One that cannot predict, as with alpha=0, is drawn again."""
    rng = random.Random(f"{name} {seed}")
    while True:
        settings, columns = settings_and_columns(name, rng, text)
        gaps = 0.15 * (name in ("GaussianNB", "CategoricalNB", "MixedNB", "CalibratedNB"))
        size = rng.choice([2, 4, 6, 30])
        X, queries = (
            [
                [None if rng.random() < gaps else cell(query) for cell in columns]
                for _ in range(count)
            ]
            for query, count in [(False, size), (True, 12)]
        )
        if name == "GaussianNB":
            queries += [[nan] * len(columns), [inf] * len(columns)]
        if name == "TextNB":
            X, queries = ([message for (message,) in rows] for rows in (X, queries))
        elif rng.random() < 0.5:
            X, queries = (
                [{f"c{j}": x for j, x in enumerate(row)} for row in rows] for rows in (X, queries)
            )
            if "kinds" in settings:
                settings["kinds"] = {f"c{j}": kind for j, kind in settings["kinds"].items()}
        labels = rng.choice([["a", "b"], [0, 1, 2], ["w", "x", "y", "z"], [True, False], ["only"]])
        try:
            model = getattr(pynb, name)(**settings).fit(
                X, [labels[n % len(labels)] for n in range(size)]
            )
            Plan(model)
        except pynb.PynbError:
            continue
        return model, X[:3] + queries


def read_table(path, label, **options):
    def cell(text):
        try:
            return None if text in ("", "NA", "?") else float(text)
        except ValueError:
            return text

    with open(path, newline="", encoding="utf-8") as file:
        records = list(csv.DictReader(file, **options))
    labels = [record.pop(label) for record in records]
    return [{name: cell(text) for name, text in record.items()} for record in records], labels


def penguins():
    return read_table(ROOT / "examples" / "data" / "penguins.csv", "species")


def sms():
    lines = real_file("SMSSpamCollection").read_text("utf-8").rstrip("\n").split("\n")
    labels, messages = zip(*[line.split("\t", 1) for line in lines])
    return list(messages), labels
