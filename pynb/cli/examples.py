"""A table as labelled examples for one model: what `evaluate` and `train` share."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any

from .. import BernoulliNB, CategoricalNB, ComplementNB, GaussianNB, MixedNB, MultinomialNB, TextNB
from ..errors import PynbError, shown
from .cells import Profile, fold, number
from .columns import YES_NO, Column, describe, guess_kind, parse_kind, settle_spellings, usual_spellings
from .output import plural, some_of
from .table import Block, Table, add_layout_arguments

MAX_CLASSES = 1_000
MODELS = {
    "mixed": MixedNB,
    "gaussian": GaussianNB,
    "categorical": CategoricalNB,
    "multinomial": MultinomialNB,
    "bernoulli": BernoulliNB,
    "complement": ComplementNB,
    "text": TextNB,
}
COUNT_MODELS = ("multinomial", "bernoulli", "complement")


def add_table_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--target",
        metavar="COLUMN",
        help="the column of labels, by name or number from 1 (default: the last)",
    )
    add("--model", metavar="NAME", choices=MODELS, help=f"{', '.join(MODELS)} (default: mixed)")
    add(
        "--kind",
        metavar="COLUMN=KIND",
        action="append",
        default=[],
        help="read a column as number, category, yes/no or text, or ignore it",
    )
    add_layout_arguments(parser)


def given_kinds(table: Table, args: Namespace) -> dict[int, str]:
    return {table.find(name, "--kind"): kind for name, kind in map(parse_kind, args.kind)}


def read_rows(block: Block, features: Sequence[Column], model: Any) -> list[Any]:
    """A block's rows, as the model takes them. What it would refuse is refused here, with the line."""
    columns = [column.read(block) for column in features]
    if isinstance(model, TextNB):
        return [text or "" for text in columns[0]]
    if isinstance(model, (MultinomialNB, BernoulliNB, ComplementNB)):
        for column, values in zip(features, columns):
            for row, value in enumerate(values):
                if value is None or (value < 0 and not isinstance(model, BernoulliNB)):
                    raise column.refusal(block, row, "is missing or negative; --model mixed takes such cells")
    return list(zip(*columns))


class Examples:
    def __init__(self, table: Table, args: Namespace) -> None:
        self.table, self.model_name = table, args.model or "mixed"
        self.class_sizes: Counter[str] = Counter()
        self.unlabelled = 0
        target = table.width - 1 if args.target is None else table.find(args.target, "--target")
        given = given_kinds(table, args)
        profiles = [Profile(cells, table.missing) for cells in table.sample.columns]
        self.target = Column(table.names[target], target, "categorical")
        if given.get(target) != "categorical":
            self._check_target(profiles[target])
        self.columns = [
            Column(name, position, given.get(position) or self._guess_kind(name, profile))
            for position, (name, profile) in enumerate(zip(table.names, profiles))
            if position != target
        ]
        self.features = [column for column in self.columns if column.is_feature]
        self._check_features()
        settle_spellings(table, [self.target, *self.columns], profiles)
        # A common label such as None is a class, even if the same word marks a gap among numbers.
        labels = profiles[target]
        self.target.missing -= {fold(label) for label, n in labels.counts.items() if n > labels.size / 10}
        for column in [self.target, *self.features]:
            if column.kind == "categorical":
                column.add_categories(usual_spellings(profiles[column.position], column.missing))

    def new_model(self, keys: Sequence[Any]) -> Any:
        """An unfitted model that knows the features by these keys."""
        kinds = [column.kind for column in self.features]
        if self.model_name == "mixed":
            return MixedNB(kinds=dict(zip(keys, kinds)))
        if kinds == ["text"] and self.model_name in COUNT_MODELS:
            return TextNB(kind=self.model_name)  # type: ignore[arg-type]
        return MODELS[self.model_name]()

    def blocks(self) -> Iterator[tuple[list[Any], list[str]]]:
        """Rows with their labels, a block at a time."""
        model = self.new_model(range(len(self.features)))
        for block in self.table.blocks():
            for column in self.columns:
                if column.kind == "empty":
                    column.read(block)  # Refuses a value that comes late.
            labels = self.target.read(block)
            self.unlabelled += labels.count(None)
            self.class_sizes.update(filter(None, labels))
            if len(self.class_sizes) > MAX_CLASSES:
                raise self._bad_target(f"has more than the limit of {MAX_CLASSES:,} classes")
            if any(labels):
                yield (
                    list(compress(read_rows(block, self.features, model), labels)),
                    list(filter(None, labels)),
                )
        if len(self.class_sizes) < 2:
            raise self._bad_target("has fewer than two classes")

    def summary(self) -> list[tuple[str, str]]:
        """How the table was read, once `blocks` has run."""
        rows = plural(sum(self.class_sizes.values()), "row")
        unlabelled = f", and {self.unlabelled:,} left out for having no label" if self.unlabelled else ""
        classes = [f"{label} ({size:,})" for label, size in self.class_sizes.most_common()]
        return [
            ("table", f"{self.table.source}: {rows}{unlabelled}"),
            ("layout", self.table.layout()),
            ("target", f"{self.target.name}: {some_of(classes, 12)}"),
            *describe(self.columns),
        ]

    def _guess_kind(self, name: str, profile: Profile) -> str:
        kind = guess_kind(name, profile)
        if self.model_name == "text" and self.table.width == 2:
            return "text"
        if self.model_name == "bernoulli" and kind == "categorical":
            return "bernoulli" if set(map(fold, profile.counts)) <= set(YES_NO) else kind
        return "categorical" if self.model_name == "categorical" and kind in ("gaussian", "text") else kind

    def _check_target(self, profile: Profile) -> None:
        distinct = len(profile.counts)
        whole = all((number(cell, ".") or number(cell, ",") or 0.0).is_integer() for cell in profile.numbers)
        if profile.is_numeric and distinct > min(30 if whole else 10, max(3, profile.size / 2)):
            trouble = "looks continuous"
        elif distinct > max(20, profile.size / 2):
            trouble = "looks like names or text"
        else:
            return
        raise self._bad_target(
            f"{trouble}, with {distinct:,} values in {plural(profile.size, 'row')}",
            f", or confirm that these are classes with {self.target.option('category')}",
        )

    def _bad_target(self, trouble: str, other_fix: str = "") -> PynbError:
        return PynbError(
            f"the target {shown(self.target.name)} {trouble}; choose one with --target{other_fix}"
        )

    def _check_features(self) -> None:
        name, kinds = self.model_name, [column.kind for column in self.features]
        if not kinds:
            fix = "--delimiter" if self.table.width == 1 else "--kind"
            raise PynbError(f"no column is left to learn from besides the target; check {fix}")
        if name == "mixed" or (kinds == ["text"] and name in ("text", *COUNT_MODELS)):
            return
        if name == "text":
            raise PynbError(
                "--model text takes one column of text; mark it, and ignore the rest, with --kind"
            )
        for column in self.features:
            if not (column.kind == "categorical" if name == "categorical" else column.is_numeric):
                raise PynbError(
                    f"--model {name} cannot take the {column.kind} column {shown(column.name)}; "
                    f"use --model mixed, or {column.option('ignore')}"
                )
