"""All that a model has learned: each class's weight, and one `Column` for each key."""

from __future__ import annotations

from math import inf, log

from .cells import amount, as_list, is_missing, less, one_of, plain
from .errors import PynbError, in_row, never_learned, only_rounding, shown
from .fading import factor_for, faded, faded_counts
from .header import DICTS_KEEP_ORDER, Header
from .hints import Any, Callable, Collection, Iterable, Key, Label, Row, Sequence, Settings
from .journal import Journal
from .rows import WHOLE, Block, Reader, TableReader, by_class, columns_of
from .scorer import Scorer


class Training:
    """`kind(key, settings, header)` makes a column, and `reader` says what a row is."""

    takes_arrays = False  # whether its columns let a NumPy array do its own arithmetic
    uses_prior = True

    def __init__(self, settings: Settings, kind: Any, reader: type[Reader] = TableReader) -> None:
        self.settings, self.kind, self.reader = settings, kind, reader
        self.given_priors = settings.get("priors", settings.get("class_prior"))
        self.learns_priors = settings.get("fit_prior", True)
        if self.given_priors is not None or self.learns_priors is not True:
            check_priors(settings)
        self.header = Header()
        self.classes: list[Label] = []
        self.weights: dict[Label, float] = {}
        self.lightest = inf  # of all rows' weights
        self.has_faded = False
        self.columns: dict[Key, Any] = {}
        self.metadata: dict[str, Any] = {}
        self.scorer: Scorer | None = None
        self.new_column(None)  # A column checks its settings.

    def new_column(self, key: Key) -> Any:
        return self.kind(key, self.settings, self.header)

    def column(self, key: Key) -> Any:
        return self.columns.get(key) or self.new_column(key)

    def keys(self) -> Sequence[Key]:
        """Those of the columns, in the order of a row's cells."""
        return WHOLE if self.reader.is_whole else self.header.in_order()

    # Learning

    def learn(self, X: Any, y: Any, sample_weight: Any) -> None:
        """Learn all the rows, or none."""
        with Journal(needed=bool(self.classes)) as journal:
            self.learn_blocks(self.examples(X, y, sample_weight, self.takes_arrays), journal)

    def examples(self, X: Any, y: Any, sample_weight: Any, arrays: bool) -> Iterable[Block]:
        return self.reader(self.header, False, arrays and sample_weight is None).examples(
            X, y, sample_weight
        )

    def learn_blocks(self, blocks: Iterable[Block], journal: Journal) -> None:
        header = self.header
        was_settled = 0 < header.next_rank <= header.settled
        for block in blocks:
            if type(block.names) is range and not header.ranks:
                if not header.width:
                    header.change("width", len(block.names), journal)
            elif block.names or block.dicts:
                mentions, earlier = block.mentions(), sum(self.weights.values())
                header.meet(mentions if block.dicts else block.names, mentions, earlier, journal)
                layouts = (
                    map(tuple, block.dicts) if block.dicts and DICTS_KEEP_ORDER else [block.names]
                )
                header.note_order(layouts, was_settled, journal)
            elif not self.reader.has_header:
                journal.assign(header, "token_lists", header.token_lists + block.token_lists())
            journal.assign(self, "lightest", min(self.lightest, min(block.weights or [1])))
            self.take(block, self.learn_class, journal)

    def take(self, block: Block, step: Callable[..., None], journal: Journal) -> None:
        """Pass each class's rows to `step`. If that is refused, learn them one by one to name a bad row."""
        try:
            self.take_block(block, step, journal)
        except (TypeError, ValueError):
            block.rows = as_list(block.rows)
            for index, number in enumerate(block.numbers):
                try:
                    as_label(block.labels[index], self.weights)
                    self.take_block(block.only([index]), self.learn_class, journal)
                except PynbError as error:
                    raise in_row(number, error) from None
            raise
        if block.numbers[0]:
            journal.shorten()

    def take_block(self, block: Block, step: Callable[..., None], journal: Journal) -> None:
        journal.assign(self, "scorer", None)
        columns = self.columns_for(block, journal)
        weights = by_class(block.labels, block.weights) if block.weights else {}
        for label, rows in by_class(block.labels, block.rows).items():
            own = weights.get(label)
            cells = zip(columns, columns_of(block.keys, rows))
            step(as_label(label, self.weights), sum(own) if own else len(rows), cells, own, journal)

    def columns_for(self, block: Block, journal: Journal) -> list[Any]:
        """The column of each of the block's keys, which is made if it is new."""
        for key in block.keys:
            if key not in self.columns:
                key = key if type(key) is int else plain(key)
                journal.put(self.columns, key, self.new_column(key))
        return [self.columns[key] for key in block.keys]

    def learn_class(
        self, label: Label, weight: float, cells: Any, weights: Any, journal: Journal
    ) -> None:
        self.add_class(label, weight, journal)
        for column, own in cells:
            column.learn(label, own, weights, journal)

    def add_class(self, label: Label, weight: float, journal: Journal) -> None:
        if label not in self.weights:
            journal.assign(self, "classes", sorted_labels(self.classes + [label]))
        journal.put(self.weights, label, self.weights.get(label, 0) + weight)

    def learn_row(self, row: Row, label: Label) -> bool:
        """Learn one row quickly if it is an ordinary one, of a known class, and say whether it did."""
        header, columns, scorer = self.header, self.columns, self.scorer
        is_usual = type(label) in (str, int, bool) and label in self.weights and self.lightest <= 1
        block = is_usual and self.reader.lone(row, header)
        if not block:
            return False
        self.scorer = None
        with Journal() as journal:
            try:
                for key, cell in zip(block.keys, block.row(0)):
                    if cell is not None:
                        columns[key].learn_cell(label, cell, journal)
            except (TypeError, ValueError):  # The long way learns the row, or names its fault.
                journal.undo()
                return False
            journal.put(self.weights, label, self.weights[label] + 1)
            if self.reader.sparse and type(row) is dict:
                was_settled = 0 < header.next_rank <= header.settled
                header.meet(row, dict.fromkeys(row, 1), 0, journal)
                header.note_order([tuple(row)] * DICTS_KEEP_ORDER, was_settled, journal)
            elif header.mentions:
                journal.assign(
                    header, "mentions", {name: n + 1 for name, n in header.mentions.items()}
                )
        if scorer:  # Only one class has changed, so most of each table still holds.
            self.check()
            k, scorer.start = self.classes.index(label), self.log_priors()
            for key, (table,) in list(scorer.tables.items()):
                if not columns[key].renew(table, k, label):
                    scorer.discard(key)
            self.scorer = scorer
        return True

    # Forgetting

    def forget(self, X: Any, y: Any, sample_weight: Any) -> None:
        """Forget all the rows, or none."""
        if self.has_faded and sample_weight is None:
            raise PynbError(
                "the model has faded, so its rows no longer weigh 1; give each row's present "
                "weight as sample_weight, or fit the model again"
            )
        header, before = self.header, dict(self.weights)
        touched: set[Key] = set()
        with Journal() as journal:
            for block in self.examples(X, y, sample_weight, False):
                mentions = {} if header.width else block.mentions()
                header.release(
                    mentions, 0 if self.reader.has_header else block.token_lists(), journal
                )
                self.take(block, self.forget_class, journal)
                touched.update(block.keys, mentions)
            for label, total in before.items():
                left = self.weights.get(label, 0)
                for key, column in self.columns.items() if left != total else ():
                    kept = column.statistics.get(label)
                    if kept is not None and (
                        not left or column.weight_of(kept) > left + 1e-9 * total
                    ):
                        raise never_learned(
                            "column", key
                        )  # A gap was forgotten where the class had none.
            self.tidy(touched, journal)
            self.after_forgetting(sum(before.values()), journal)

    def tidy(self, keys: Iterable[Key], journal: Journal) -> None:
        """A column with no value left may take another kind. If no row has its name either, it goes."""
        header, columns = self.header, self.columns
        for key in keys:
            is_empty = key in columns and columns[key].is_empty()
            if is_empty:
                journal.put(columns, key, self.new_column(key))
            is_unused = key not in columns[None].known if self.reader.sparse else is_empty
            is_lasting = (
                key is None or header.mentions.get(key) or (header.width and header.has(key))
            )
            if is_unused and not is_lasting:
                header.drop([key], journal)
                journal.put(columns, key, None)

    def forget_class(
        self, label: Label, weight: float, cells: Any, weights: Any, journal: Journal
    ) -> None:
        total = self.weights.get(label, 0)
        if self.lightest < 1e-9 * total and (self.lightest % 1 or total >= 2**53):
            raise only_rounding("class", label)  # It may hide a light row.
        left = less(total, weight, "class", label)
        for column, own in cells:
            column.forget(label, own, weights, left, journal)
        journal.put(self.weights, label, left or None)
        if not left:
            journal.assign(self, "classes", [other for other in self.classes if other != label])

    # Fading

    def fade(self, factor: float, journal: Journal) -> None:
        """Multiply the weight of every row so far by the factor."""
        for label in self.classes:
            class_factor = factor_for(self.weights[label], factor)
            journal.put(self.weights, label, self.weights[label] * class_factor)
            for column in self.columns.values():
                column.fade(label, class_factor, journal)
        header = self.header
        journal.assign(header, "mentions", faded_counts(header.mentions, factor))
        journal.assign(header, "token_lists", faded(header.token_lists, factor))
        journal.assign(self, "lightest", self.lightest * factor_for(self.lightest, factor))
        journal.assign(self, "has_faded", True)
        journal.assign(self, "scorer", None)

    # Estimating

    def check(self) -> None:
        """Refuse settings that do not suit the columns, and work out what those share."""

    def priors(self) -> list[float]:
        """P(class): given, equal, or the share of the rows."""
        given, classes = self.given_priors, self.classes
        if given is None:
            shares = [self.weights[label] if self.learns_priors else 1 for label in classes]
            total = sum(shares)
            return [share / total for share in shares]
        if len(given) != len(classes) or (isinstance(given, dict) and set(given) != set(classes)):
            raise PynbError(f"the priors {shown(given)} do not match the classes, {shown(classes)}")
        return [
            float(given[key]) for key in (classes if isinstance(given, dict) else range(len(given)))
        ]

    def log_priors(self) -> list[float]:
        return [
            (log(prior) if prior else -inf) if self.uses_prior else 0.0 for prior in self.priors()
        ]

    def estimate(self) -> Scorer:
        self.check()
        columns, classes = self.columns, self.classes
        return Scorer(
            self.log_priors(), lambda key: columns[key].tables(classes) if key in columns else []
        )

    # What a subclass keeps besides

    def after_forgetting(self, weight_before: float, journal: Journal) -> None:
        """The last step of `forget`. Before it, all rows together had this weight."""

    def check_restored(self) -> None:
        """Refuse a file whose state does not suit its classes and columns."""

    def state(self) -> dict[str, Any]:
        return {}

    def restore(self, state: dict[str, Any]) -> None:
        """Take the entries that `state` gives out of a file's, before the columns are loaded."""

    def from_older(self, data: dict[str, Any]) -> dict[str, Any]:
        """The data of an older format, in today's."""
        from .upgrade import from_older

        return from_older(data, self)

    def column_of_kind(self, key: Key, kind: Any) -> Any:
        """An empty column, for a file that says it has this kind."""
        column = self.new_column(key)
        one_of(f"the kind of column {shown(key)}", kind, [column.kind])
        return column

    def merge(self, other: Any) -> None:
        """Add a copy of another training to this copy."""
        journal = Journal(needed=False)
        self.header.merge(
            other.header, sum(self.weights.values()), sum(other.weights.values()), journal
        )
        for label in other.classes:
            self.add_class(label, other.weights[label], journal)
        for key, theirs in other.columns.items():
            ours = self.columns.get(key)
            if ours is None or (ours.is_empty() and ours.kind != theirs.kind):
                self.columns[key] = theirs
            elif ours.kind == theirs.kind:
                ours.merge(theirs, journal)
            elif not theirs.is_empty():
                raise both_kinds(key, ours.kind, theirs.kind)
        self.lightest = min(self.lightest, other.lightest)
        self.has_faded = self.has_faded or other.has_faded
        self.metadata = dict(other.metadata, **self.metadata)


def both_kinds(key: Key, first: str, second: str) -> PynbError:
    return PynbError(f"column {shown(key)}: it is both {first} and {second}; name it in kinds")


def check_priors(settings: Settings) -> None:
    one_of("fit_prior", settings.get("fit_prior", True), (True, False))
    name = "priors" if "priors" in settings else "class_prior"
    given = [1] if settings[name] is None else settings[name]
    if not isinstance(given, (list, dict)):
        raise PynbError(f"{name} must be a list or a dict of probabilities, not {shown(given)}")
    shares = given.values() if isinstance(given, dict) else given
    total = sum([amount(f"each of {name}", share) for share in shares])
    if abs(total - 1) > 1e-5:
        raise PynbError(f"{name} must sum to 1, but {shown(given)} sums to {total}")


def as_label(label: Label, known: Collection[Label]) -> Label:
    if type(label) is str or type(label) is int:
        return label
    label = plain(label)
    try:
        if label in known:
            return label
    except TypeError:
        raise PynbError(
            f"label {shown(label)}: it is not hashable; y must be a flat list"
        ) from None
    if is_missing(label):
        raise PynbError(f"label {shown(label)}: it is missing; leave out rows that have no label")
    return label


def sorted_labels(labels: list[Label]) -> list[Label]:
    try:
        return sorted(labels)
    except TypeError:
        raise PynbError(
            f"labels {shown(labels[-2:])}: they cannot be sorted; give them one type"
        ) from None
