"""Draw a case from a recipe: seeded, ordinary data, on which every right port agrees."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from random import Random

from ...hints import Row
from ..exact.model import PARAMETERS
from .case import Case, Item, Rows
from .queries import aimed
from .recipes import COUNTS, RECIPES, USUAL_WORDS, Recipe
from .variations import with_default_twin

QUERY_WORDS = 9  # Queries stay short even where training is long, so that no product underflows.
LARGE_SCALE = 1000  # For the same reason, counts beyond this scale are asked in small.
MANY_DENSITIES = 30  # Exact densities are slow, so a row that needs more gets fewer queries.
FIRST_UNUSED_COLUMN = 5


@cache
def drawn_cases(model: str) -> dict[Recipe, Case]:
    """A case for each recipe that suits the model. The first is the control of the others."""
    suited = [
        recipe
        for recipe in RECIPES
        if model in recipe.models and set(recipe.params) <= set(PARAMETERS[model])
    ]
    plainest = draw_case(model, suited[0])
    cases = {suited[0]: plainest}
    for recipe in suited[1:]:
        case = replace(draw_case(model, recipe), controls=(plainest,))
        if recipe.cut_down:
            twin = replace(recipe.cut_down(case), name=f"{recipe.name}, cut down")
            case = replace(case, controls=(twin, plainest), difference=recipe.catches)
        elif recipe.params:
            case = with_default_twin(case)
        cases[recipe] = case
    return cases


def draw_case(model: str, recipe: Recipe) -> Case:
    """Training rows in a shuffled order, and queries that are aimed at the boundaries."""
    random = Random(f"{model} {recipe.name}")
    y = [label for label, size in enumerate(recipe.sizes) for _ in range(size)]
    random.shuffle(y)
    X = draw_rows(model, recipe, y, random)
    suite = "edge" if recipe.fix else "core"
    case = Case(recipe.name, recipe.catches, X, y, [], recipe.params, model, suite, fix=recipe.fix)
    case = aimed(case, rows_to_ask(model, recipe, X, random))
    if model in ("gaussian", "mixed") and recipe.columns * len(recipe.sizes) > MANY_DENSITIES:
        return replace(case, query=case.query[::3])
    return case


def draw_rows(model: str, recipe: Recipe, y: list[int], random: Random) -> Rows:
    sources = [row_source(model, recipe, random) for _ in recipe.sizes]
    X = [sources[label]() for label in y]
    for row, label in zip(X, y):
        if recipe.lacking and label == 0:
            row[: recipe.lacking] = [0] * recipe.lacking
    if model == "categorical":  # Renumber, so that no code is skipped.
        codes = [sorted(set(column)) for column in zip(*X)]
        return [[seen.index(x) for seen, x in zip(codes, row)] for row in X]
    return X


def rows_to_ask(model: str, recipe: Recipe, X: Rows, random: Random) -> Rows:
    if model == "text":
        unseen = recipe.unseen.split() or [""]
        ends = [message.split(" ")[-QUERY_WORDS:] for message in X]
        return [" ".join([random.choice(unseen), *words]).strip(" ") for words in ends]
    if model in COUNTS and recipe.scale > LARGE_SCALE:
        return [[x // recipe.scale for x in row] for row in X]
    return X


def row_source(model: str, recipe: Recipe, random: Random) -> Callable[[], Row]:
    """Invent the distribution of one class, and return a function that draws a row from it."""
    if model == "text":
        more_words = recipe.words.split(" ") if recipe.words else []
        word = chooser(USUAL_WORDS.split() + more_words, random)
        shortest = recipe.columns // 3 + 1
        return lambda: " ".join(word() for _ in range(random.randint(shortest, recipe.columns)))
    sources = [cell_source(model, j, recipe, random) for j in range(recipe.columns)]
    return lambda: [draw() for draw in sources]


def cell_source(model: str, j: int, recipe: Recipe, random: Random) -> Callable[[], object]:
    """Invent one class's distribution in column j, and return a function that draws a cell."""
    scale = recipe.scale
    if model == "gaussian" or (model == "mixed" and j % 2 == 1):
        mean = random.uniform(-1.5, 1.5)
        deviation = random.uniform(0.8, 2)
        decimals = 2 if scale == 1 else None
        return lambda: round(scale * random.gauss(mean, deviation), decimals)
    if model == "mixed":
        return chooser(["red", "green", "blue"], random)
    if model == "categorical":
        categories = int(scale) * (3, 4, 5, 2)[j % 4]
        return chooser(range(categories), random)
    if model == "bernoulli":
        return chooser([0, 1] if scale == 1 else [-1, 0, 0.25, 1, 2, scale], random)
    # In a wide table a quarter of the words never occur, yet they count towards the vocabulary.
    if FIRST_UNUSED_COLUMN <= j < FIRST_UNUSED_COLUMN + recipe.columns // 4:
        return chooser([0], random)
    return chooser([scale * count for count in (0, 0, 1, 2, 3, 5)], random)


def chooser(values: Sequence[Item], random: Random) -> Callable[[], Item]:
    """Give each value an uneven chance, and return a function that draws one."""
    chances = [0.05 + random.random() ** 2 for _ in values]
    return lambda: random.choices(values, chances)[0]
