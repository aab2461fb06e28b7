"""The one scorer. It sums the tables plainly, and again with care where rounding could show.

    score(class) = start[class] + Σ what each table adds for its column's cell

Nearly always one class then wins clearly. But if a row's best score is huge, or the next is very
close to it, rounding could decide. Such a row is marked UNSURE, and is summed again exactly, as
each class's difference from the leader.
"""

from __future__ import annotations

from math import inf, isnan

from ..errors import Declined, PynbError, in_row
from ..hints import Callable, Cells, Key, Label, Logs, Sequence
from ..inputs.blocks import Block
from ..tables import TIE, Table, Term, exact_sum
from .scores import JOINT, UNSURE, Need, Scores, clear_winners

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .fast.cache import Cache

Placed = list[tuple[int, Table]]  # each table, after the position of its cell in a row

LONG_BLOCK = 24  # From this many rows on, it pays to set up loops in C.
WIDE_ROW = 500  # Over more tables than this, rounding piles up in one running sum.
FAR_AHEAD = 1e300  # stands for log odds that overflow, until a better leader is tried


class Scorer:
    """Scores blocks of rows.

    start: each class's score before any cell is read.
    tables_of: gives a column's tables. It is asked only once a query has that column.
    gap_columns: those in which a gap is evidence, so that they count even if a query lacks them.
    """

    def __init__(
        self,
        start: list[float],
        tables_of: Callable[[Key], list[Table]],
        gap_columns: Sequence[Key] = (),
    ) -> None:
        self.start = start
        self.gap_columns = gap_columns
        self._tables_of = tables_of
        self._tables: dict[Key, list[Table]] = {}
        # The last answer of `placed`, as most queries have the same keys.
        self._last_placed: tuple[Sequence[Key], Placed] = (), []
        self._cache: Cache | None = None  # of the fast paths

    def placed(self, keys: Sequence[Key]) -> Placed:
        """The tables for rows whose cells have these keys."""
        last_keys, placed = self._last_placed
        if keys is last_keys:
            return placed
        placed = []
        for position, key in enumerate(keys):
            tables = self._tables.get(key) or self._tables_of(key)
            if tables:  # A column that the model lacks is not remembered.
                self._tables[key] = tables
            for table in tables:
                placed.append((position, table))
        self._last_placed = keys, placed
        return placed

    def renew(self, start: list[float], changed: dict[Label, int]) -> None:
        """Catch up after single rows were learned. `changed` has their labels, with positions."""
        self.start = start
        self._cache = None
        outdated = []
        for label, k in changed.items():
            for key, tables in self._tables.copy().items():  # Another thread may add to them.
                for table in tables:
                    if not table.renew(k, label):
                        outdated.append(key)
        for key in outdated:
            self._tables.pop(key, None)
            self._last_placed = (), []

    def scores(self, block: Block, need: Need) -> Scores:
        """Each row's scores, and the position of its best."""
        placed = self.placed(block.keys)
        if len(block.rows) >= LONG_BLOCK or type(block.rows) is not list:
            scores = self._fast_scores(placed, block, need)
        else:
            scores = self._plain_scores(placed, block)
        if UNSURE in scores.winners:
            self._settle_unsure_rows(scores, placed, block, need)
        return scores

    def _fast_scores(self, placed: Placed, block: Block, need: Need) -> Scores:
        from .fast import fast_scores
        from .fast.cache import Cache

        cache = self._cache = self._cache or Cache()
        try:
            return fast_scores(self.start, placed, block, need, cache)
        except (Declined, PynbError):  # If a cell is bad, the plain way names its row.
            return self._plain_scores(placed, block)

    def _plain_scores(self, placed: Placed, block: Block) -> Scores:
        by_row: list[Logs] = []
        try:
            for cells in block.cells_by_row():
                by_row.append(plain_scores(self.start, placed, cells))
        except PynbError as error:
            raise in_row(block.source.numbers[len(by_row)], error) from None
        return Scores(by_row, clear_winners(by_row, len(self.start)))

    def _settle_unsure_rows(self, scores: Scores, placed: Placed, block: Block, need: Need) -> None:
        careful_scores = self._joint_logs if need == JOINT else self._log_odds
        for index, winner in enumerate(scores.winners):
            if winner == UNSURE:
                try:
                    scores.replace(index, careful_scores(placed, block.cells(index)))
                except PynbError as error:
                    raise in_row(block.source.numbers[index], error) from None

    def _joint_logs(self, placed: Placed, cells: Cells) -> list[float]:
        """Each class's score, with no rounding in the sum."""
        evidence = [term.logs for term in terms_of(placed, cells) if term.logs]
        return defined([exact_sum(logs) for logs in zip(self.start, *evidence)])

    def _log_odds(self, placed: Placed, cells: Cells) -> list[float]:
        """Each class's score less the best one's, subtracted term by term.

        A huge term that classes share then cancels, instead of swallowing the terms that decide.
        """
        odds = self._joint_logs(placed, cells)
        if inf in odds:
            return [0.0 if score == inf else -inf for score in odds]
        for _ in self.start:  # Each pass confirms the leader, or finds a better class.
            odds = self._log_odds_against(odds.index(max(odds)), placed, cells)
            if max(odds) <= TIE:
                break
        best = max(odds)
        return [0.0 if best - score <= TIE else score - best for score in odds]

    def _log_odds_against(self, leader: int, placed: Placed, cells: Cells) -> list[float]:
        """Σ (each class's term − the leader's term)."""
        evidence = [term.logs for term in terms_of(placed, cells, leader) if term.logs]
        odds = [
            exact_sum([logs[k] - logs[leader] for logs in [self.start, *evidence]])
            for k in range(len(self.start))
        ]
        return defined([min(x, FAR_AHEAD) for x in odds])

    def has_evidence(self, block: Block, index: int) -> bool:
        """Whether anything but the prior has a say in one of the block's rows."""
        cells = block.cells(index)
        placed = self.placed(block.keys)
        return any(table.is_evidence(cells[position]) for position, table in placed)


def plain_scores(start: list[float], placed: Placed, cells: Cells) -> list[float]:
    """score(class) = start[class] + Σ what each table adds."""
    if len(placed) > WIDE_ROW:
        half = len(placed) // 2
        first = plain_scores(start, placed[:half], cells)
        second = plain_scores([0.0] * len(start), placed[half:], cells)
        return [a + b for a, b in zip(first, second)]
    scores = start.copy()
    for position, table in placed:
        table.add(scores, cells[position])
    return scores


def terms_of(placed: Placed, cells: Cells, reference: int | None = None) -> list[Term]:
    return [term for position, table in placed for term in table.terms(cells[position], reference)]


def defined(scores: list[float]) -> list[float]:
    """Bayes' rule has no answer for 0 / 0, or for ∞ / ∞."""
    if max(scores) == -inf or scores.count(inf) > 1 or any(map(isnan, scores)):
        cause = "it is too far from every class, or alpha=0 rules all out"
        raise PynbError(f"has no defined answer: {cause}")
    return scores
