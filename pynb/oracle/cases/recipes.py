"""The list of seeded cases: what each is built to expose, and how its data is drawn."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from ..exact.model import PARAMETERS, Params
from .case import Case

COUNTS = ("multinomial", "complement")
TABLES = (*COUNTS, "gaussian", "bernoulli", "categorical", "mixed")
TEXT = ("text",)


@dataclass(frozen=True, eq=False)
class Recipe:
    """How `core.py` draws one case. `catches` is the mistake that it is built to expose."""

    name: str
    catches: str
    columns: int = 4  # for text, the most words in a message
    sizes: tuple[int, ...] = (5, 11, 7)  # rows in each class: few, so that n and n - 1 differ
    params: Params = field(default_factory=dict)
    scale: float = 1  # of the values, or of the number of categories
    lacking: int = 0  # Of the first columns, so many are 0 throughout class 0.
    models: tuple[str, ...] = tuple(PARAMETERS)  # if they take the parameters
    words: str = ""  # besides the usual ones
    unseen: str = ""  # words of the queries alone
    fix: str = ""  # A recipe that has one belongs to the edge suite.
    cut_down: Callable[[Case], Case] | None = None  # makes a twin that is within the usual limit
    is_streamed: bool = False  # whether the stream suite has it too


@dataclass(frozen=True, eq=False)
class Messages(Recipe):
    """A recipe for the text model."""

    columns: int = 8
    sizes: tuple[int, ...] = (14, 9)
    models: tuple[str, ...] = TEXT


def first_64_columns(case: Case) -> Case:
    return case.without_columns(slice(64, len(case.X[0])))


def first_120_rows(case: Case) -> Case:
    return case.without_rows(slice(120, len(case.X)))


USUAL_WORDS = "win prize cash offer lunch meeting report noon garden ticket invoice friday"
MANY_WORDS = " ".join(
    a + b + c + "x" for a in "bdfgklmnpr" for b in "aeiou" for c in "bcdfghklmnprstvz"
)
LENGTHS = [*range(4, 35), *range(62, 66)]  # around the sizes of buffers
LONG_WORDS = " ".join(("antidisestablishment" * 4)[:n] + end for n in LENGTHS for end in "xz")
GIVEN_PRIORS = [0.5, 0.125, 0.375]

FORMULA = "a wrong prior, estimate or formula"
ALPHA = "alpha ignored, or missing from a denominator"
PRIORS = "priors ignored or out of order"
WORD_RULE = r"take a word to be a run of letters, digits and underscores: [\p{L}\p{N}_]+"

ORDINARY = Recipe("three classes", "a class or a column left out")
WHOLE_NUMBERS = Recipe(
    "whole numbers", "integer division, or a 0 passed over", scale=3, models=("gaussian",)
)
# A model's first recipe is the control of all its others.
SHAPES = [
    Recipe("two columns", FORMULA, columns=2, sizes=(9, 4), models=TABLES),
    Messages("plain messages", FORMULA, sizes=(9, 4)),
    Recipe(
        "one column",
        "a wrong estimate",
        columns=1,
        sizes=(4, 9),
        models=("gaussian", "bernoulli", "categorical"),
    ),
    ORDINARY,
    Recipe("rare class", "a missing or smoothed prior", columns=9, sizes=(4, 23)),
    Recipe(
        "twelve columns",
        "a column left out, or a floor under probabilities",
        columns=12,
        sizes=(7, 4),
        models=TABLES,
    ),
    Recipe(
        "thirty columns",
        "a column left out, or an error that adds up",
        columns=30,
        sizes=(6, 10),
        models=TABLES,
    ),
    Recipe(
        "eleven classes",
        "labels sorted as text, or a limit on classes",
        columns=3,
        sizes=(5, 6, 7, 5, 6, 7, 5, 6, 7, 6, 5),
    ),
]
VALUES = [
    WHOLE_NUMBERS,
    Recipe(
        "sparse counts",
        "a word that only other classes have",
        columns=12,
        sizes=(7, 9),
        lacking=3,
        models=COUNTS,
    ),
    Recipe(
        "fractional counts", "counts cut to whole numbers", columns=8, scale=0.75, models=COUNTS
    ),
    Recipe(
        "large counts",
        "counts clipped, or held in small integers",
        columns=8,
        scale=30_000,
        models=COUNTS,
    ),
    Recipe(
        "values to binarize",
        "values not compared with 0",
        columns=8,
        scale=3,
        models=("bernoulli",),
    ),
]
SETTINGS = [
    Recipe(
        "threshold",
        "binarize ignored, or >= in place of >",
        columns=8,
        params={"binarize": 1.0},
        scale=3,
    ),
    Recipe("light smoothing", ALPHA, columns=8, params={"alpha": 0.25}, is_streamed=True),
    Recipe("heavy smoothing", ALPHA, columns=8, params={"alpha": 3.0}),
    Recipe("given priors", PRIORS, params={"priors": GIVEN_PRIORS}),
    Recipe("given priors", PRIORS, params={"class_prior": GIVEN_PRIORS}),
    Recipe("equal priors", "fit_prior ignored", params={"fit_prior": False}),
    Recipe(
        "normalized weights",
        "norm ignored, or taken along the wrong axis",
        columns=8,
        params={"norm": True},
    ),
]
WORDS = [
    Messages(
        "letter case",
        "capitals not lowered",
        words="Win WIN Prize CASH Lunch nOON Zebra ZEBRA Also also",
    ),
    Messages(
        "unseen words", "unseen words scored", unseen="zebra quartz winning pri", is_streamed=True
    ),
    Messages(
        "punctuation",
        "punctuation kept in words",
        words='win! cash, (noon) lunch. "offer" win-win a1/b2?',
    ),
    Messages(
        "white space", "a split at spaces only", words="win\tcash lunch\nnoon offer\r\n \tprize  "
    ),
    Messages("digits", "digits left out of words", words="100 2024 mp3 mp 4th th 50"),
    Messages("short words", "short or common words dropped", words="a x to of the and ox"),
    Messages(
        "alike words",
        "words stemmed, or badly compared",
        words="wins winner winning stop pots spot tops",
    ),
    Messages("long words", "words cut to fit a buffer", words=LONG_WORDS, columns=30),
    Messages(
        "word presence", "absent words ignored", params={"kind": "bernoulli"}, is_streamed=True
    ),
    Messages("complement", "a prior, or a wrong sign", params={"kind": "complement"}),
    Messages("pairs of words", "a pair left out or wrongly joined", params={"ngram_range": (1, 2)}),
    Messages(
        "rare words",
        "a wrong test of min_count",
        words="a1 b2 c3 d4 e5 f6 g7",
        params={"min_count": 3},
    ),
    Messages(
        "apostrophes",
        "a word that goes on past an apostrophe",
        words="don't don it's it",
        fix=WORD_RULE,
    ),
    Messages(
        "underscores", "a split at an underscore", words="win_win user_id user id", fix=WORD_RULE
    ),
    Messages(
        "accents",
        "bytes taken for letters",
        words="café caf CAFÉ über ÜBER ber приз ПРИЗ",
        fix=WORD_RULE,
    ),
    Messages(
        "names in JavaScript",
        "an object used as a map",
        words="constructor __proto__",
        fix="keep their words in a Map, since a plain object already has keys of these names",
    ),
]
LIMITS = [
    Recipe(
        "forty categories",
        "a limit on codes",
        columns=2,
        sizes=(70, 50),
        scale=10,
        models=("categorical",),
    ),
    Recipe(
        "huge totals", "totals held in 32-bit integers", columns=8, scale=4 * 10**8, models=COUNTS
    ),
    Recipe(
        "seventy columns",
        "a limit on columns: 64 pass and 70 do not, as with a fixed table or an underflow",
        columns=70,
        sizes=(6, 8),
        models=TABLES,
        cut_down=first_64_columns,
    ),
    Messages(
        "long messages", "a limit on a message's length, or 8-bit counts", columns=600, sizes=(5, 3)
    ),
    Messages(
        "large vocabulary",
        "a full table, or hash collisions",
        words=MANY_WORDS,
        columns=99,
        sizes=(25, 15),
    ),
    Recipe(
        "large classes",
        "a limit between 120 and 550 rows, as with 8-bit counts",
        columns=3,
        sizes=(400, 150),
        cut_down=first_120_rows,
    ),
]
# The largest come last, as they may crash a port.
RECIPES = SHAPES + VALUES + SETTINGS + WORDS + LIMITS
