"""The core suite: seeded, ordinary data, on which every correct implementation agrees."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from random import Random
from typing import Any

from ..exact.model import PARAMETERS
from .case import Case
from .queries import aimed


@dataclass(frozen=True, eq=False)
class Recipe:
    name: str
    catches: str
    columns: int = 4  # for text, the most words in a message
    sizes: tuple[int, ...] = (5, 11, 7)  # rows in each class: few, so that n and n - 1 differ
    params: dict[str, Any] = field(default_factory=dict)
    scale: float = 1
    lacking: int = 0  # of the first columns, so many are 0 throughout class 0
    models: tuple[str, ...] = tuple(PARAMETERS)  # if they take the parameters
    words: str = ""  # besides the usual ones
    unseen: str = ""  # words of the queries alone
    suite: str = "core"
    twin: Callable[[Case], Case] | None = (
        None  # cuts the case down to one that is within the usual limit
    )
    streamed: bool = False  # whether the stream suite has it too


def messages(name: str, catches: str, words: str = "", **others: Any) -> Recipe:
    return replace(Recipe(name, catches, 8, (14, 9), models=("text",), words=words), **others)


def narrowed(case: Case) -> Case:
    return case.without_columns(slice(64, 70))


COUNTS = ("multinomial", "complement")
TABLES = (*COUNTS, "gaussian", "bernoulli", "categorical", "mixed")
WORDS = "win prize cash offer lunch meeting report noon garden ticket invoice friday"
MANY_WORDS = " ".join(
    a + b + c + "x" for a in "bdfgklmnpr" for b in "aeiou" for c in "bcdfghklmnprstvz"
)
LENGTHS = [*range(4, 35), *range(62, 66)]  # around the sizes of buffers
LONG_WORDS = " ".join(("antidisestablishment" * 4)[:n] + end for n in LENGTHS for end in "xz")
ALPHA = "alpha ignored, or missing from a denominator"
WIDE = "a limit on columns: 64 pass and 70 do not, as with a fixed table or an underflow"
TALL = "a limit between 120 and 550 rows, as with 8-bit counts"
ORDINARY = Recipe("three classes", "a class or a column left out")
WHOLE_NUMBERS = Recipe(
    "whole numbers", "integer division, or a 0 passed over", scale=3, models=("gaussian",)
)
RECIPES = [
    Recipe("two columns", "a wrong prior, estimate or formula", 2, (9, 4), models=TABLES),
    messages("plain messages", "a wrong prior, estimate or formula", sizes=(9, 4)),
    Recipe(
        "one column", "a wrong estimate", 1, (4, 9), models=("gaussian", "bernoulli", "categorical")
    ),
    ORDINARY,
    Recipe("rare class", "a missing or smoothed prior", 9, (4, 23)),
    Recipe(
        "twelve columns",
        "a column left out, or a floor under probabilities",
        12,
        (7, 4),
        models=TABLES,
    ),
    Recipe(
        "thirty columns", "a column left out, or an error that adds up", 30, (6, 10), models=TABLES
    ),
    Recipe(
        "eleven classes", "labels sorted as text, or a limit on classes", 3, (5, 6, 7) * 3 + (6, 5)
    ),
    WHOLE_NUMBERS,
    Recipe(
        "sparse counts", "a word that only other classes have", 12, (7, 9), lacking=3, models=COUNTS
    ),
    Recipe("fractional counts", "counts cut to whole numbers", 8, scale=0.75, models=COUNTS),
    Recipe(
        "large counts", "counts clipped, or held in small integers", 8, scale=30_000, models=COUNTS
    ),
    Recipe("values to binarize", "values not compared with 0", 8, scale=3, models=("bernoulli",)),
    Recipe(
        "threshold", "binarize ignored, or >= in place of >", 8, params={"binarize": 1.0}, scale=3
    ),
    Recipe("light smoothing", ALPHA, 8, params={"alpha": 0.25}, streamed=True),
    Recipe("heavy smoothing", ALPHA, 8, params={"alpha": 3.0}),
    Recipe(
        "given priors", "priors ignored or out of order", params={"priors": [0.5, 0.125, 0.375]}
    ),
    Recipe(
        "given priors",
        "priors ignored or out of order",
        params={"class_prior": [0.5, 0.125, 0.375]},
    ),
    Recipe("equal priors", "fit_prior ignored", params={"fit_prior": False}),
    Recipe(
        "normalized weights",
        "norm ignored, or taken along the wrong axis",
        8,
        params={"norm": True},
    ),
    messages(
        "letter case", "capitals not lowered", "Win WIN Prize CASH Lunch nOON Zebra ZEBRA Also also"
    ),
    messages(
        "unseen words", "unseen words scored", unseen="zebra quartz winning pri", streamed=True
    ),
    messages(
        "punctuation",
        "punctuation kept in words",
        'win! cash, (noon) lunch. "offer" win-win a1/b2?',
    ),
    messages("white space", "a split at spaces only", "win\tcash lunch\nnoon offer\r\n \tprize  "),
    messages("digits", "digits left out of words", "100 2024 mp3 mp 4th th 50"),
    messages("short words", "short or common words dropped", "a x to of the and ox"),
    messages(
        "alike words", "words stemmed, or badly compared", "wins winner winning stop pots spot tops"
    ),
    messages("long words", "words cut to fit a buffer", LONG_WORDS, columns=30),
    messages("word presence", "absent words ignored", params={"kind": "bernoulli"}, streamed=True),
    messages("complement", "a prior, or a wrong sign", params={"kind": "complement"}),
    messages("pairs of words", "a pair left out or wrongly joined", params={"ngram_range": (1, 2)}),
    messages(
        "rare words", "a wrong test of min_count", "a1 b2 c3 d4 e5 f6 g7", params={"min_count": 3}
    ),
    messages(
        "apostrophes", "a word that goes on past an apostrophe", "don't don it's it", suite="edge"
    ),
    messages("underscores", "a split at an underscore", "win_win user_id user id", suite="edge"),
    messages(
        "accents", "bytes taken for letters", "café caf CAFÉ über ÜBER ber приз ПРИЗ", suite="edge"
    ),
    messages(
        "names in JavaScript", "an object used as a map", "constructor __proto__", suite="edge"
    ),
    # The largest come last, as they may crash a port.
    Recipe("forty categories", "a limit on codes", 2, (70, 50), scale=10, models=("categorical",)),
    Recipe("huge totals", "totals held in 32-bit integers", 8, scale=4 * 10**8, models=COUNTS),
    Recipe("seventy columns", WIDE, 70, (6, 8), models=TABLES, twin=narrowed),
    messages(
        "long messages", "a limit on a message's length, or 8-bit counts", columns=600, sizes=(5, 3)
    ),
    messages(
        "large vocabulary",
        "a full table, or hash collisions",
        MANY_WORDS,
        columns=99,
        sizes=(25, 15),
    ),
    Recipe(
        "large classes", TALL, 3, (400, 150), twin=lambda case: case.without_rows(slice(120, 550))
    ),
]


@cache
def generated(model: str) -> dict[Recipe, Case]:
    """The first case is the control of the others."""
    cases: dict[Recipe, Case] = {}
    for recipe in RECIPES:
        if model in recipe.models and recipe.params.keys() <= set(PARAMETERS[model]):
            case = replace(generate(model, recipe), controls=tuple(cases.values())[:1])
            if recipe.twin:
                twin = replace(recipe.twin(case), name=f"{recipe.name}, cut down")
                # The cut moves the boundaries, so labels pass the twin for nothing unless it is aimed anew.
                case = replace(
                    case, controls=(twin, aimed(twin, twin.query), *case.controls), proves=True
                )
            cases[recipe] = case
    return cases


def generate(model: str, recipe: Recipe) -> Case:
    random = Random(f"{model} {recipe.name}")
    y = [label for label, size in enumerate(recipe.sizes) for _ in range(size)]
    random.shuffle(y)
    sources = [source(model, recipe, random) for _ in recipe.sizes]
    X = asked = [sources[label]() for label in y]
    if n := recipe.lacking:
        X = asked = [row if label else [0] * n + row[n:] for row, label in zip(X, y)]
    if model == "categorical":  # renumber, so that no code is skipped
        codes = [sorted(set(column)) for column in zip(*X)]
        X = asked = [[seen.index(x) for seen, x in zip(codes, row)] for row in X]
    # Queries stay short even where training is long, so that no product underflows.
    if model == "text":
        unseen = recipe.unseen.split() or [""]
        asked = [" ".join([random.choice(unseen), *row.split(" ")[-9:]]).strip(" ") for row in X]
    elif model in COUNTS and recipe.scale > 1000:
        asked = [[x // recipe.scale for x in row] for row in X]
    case = aimed(
        Case(recipe.name, recipe.catches, X, y, [], recipe.params, model, recipe.suite), asked
    )
    is_slow = model in ("gaussian", "mixed") and recipe.columns * len(recipe.sizes) > 30
    return replace(case, query=case.query[::3]) if is_slow else case


def source(model: str, recipe: Recipe, random: Random) -> Callable[[], Any]:
    """Invent the distribution of one class."""
    if model == "text":
        word = chooser(WORDS.split() + (recipe.words.split(" ") if recipe.words else []), random)
        shortest = recipe.columns // 3 + 1
        return lambda: " ".join(word() for _ in range(random.randint(shortest, recipe.columns)))
    cells = [cell_source(model, j, recipe, random) for j in range(recipe.columns)]
    return lambda: [draw() for draw in cells]


def cell_source(model: str, column: int, recipe: Recipe, random: Random) -> Callable[[], Any]:
    scale = recipe.scale
    if model == "gaussian" or model == "mixed" and column % 2:
        mean, deviation = random.uniform(-1.5, 1.5), random.uniform(0.8, 2)
        return lambda: round(scale * random.gauss(mean, deviation), 2 if scale == 1 else None)
    if model == "mixed":
        return chooser(["red", "green", "blue"], random)
    if model == "categorical":
        return chooser(list(range(int(scale) * (2 + (column + 1) % 4))), random)
    if model == "bernoulli":
        return chooser([0, 1] if scale == 1 else [-1, 0, 0.25, 1, 2, scale], random)
    unused = (
        5 <= column < 5 + recipe.columns // 4
    )  # words that never occur, yet count towards the vocabulary
    return chooser([0] if unused else [scale * count for count in (0, 0, 1, 2, 3, 5)], random)


def chooser(values: list[Any], random: Random) -> Callable[[], Any]:
    chances = [0.05 + random.random() ** 2 for _ in values]
    return lambda: random.choices(values, chances)[0]
