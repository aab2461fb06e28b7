"""The one scorer. It sums the tables plainly, and again with care where rounding could show."""

from __future__ import annotations

from math import exp, fsum, inf, isfinite, isnan

from .errors import PynbError, in_row
from .hints import Any, Callable, Iterable, Key, Logs, Sequence, Term
from .rows import WHOLE, Block
from .tables import CLOSE, FAR, JOINT, TIE, Table

Placed = list[tuple[int, Table]]  # each table, after the position of its cell in a row

LONG = 24  # From this many rows on, it pays to set up loops in C.
WIDE = 500  # Over more tables than this, rounding piles up in one running sum.


class Scorer:
    """`estimate(key)` gives a column's tables, and is asked only once a query has that column.

    `gap_columns` have a table of `Gaps`, and so count even where a query lacks them.
    """

    def __init__(
        self,
        start: list[float],
        estimate: Callable[[Key], list[Table]],
        gap_columns: Sequence[Key] = (),
    ) -> None:
        self.gap_columns = gap_columns
        self.start, self.estimate = start, estimate
        self.tables: dict[Key, list[Table]] = {}
        self.last: tuple[Any, Placed] = None, []

    def placed(self, keys: Sequence[Key]) -> Placed:
        last_keys, placed = self.last
        if keys is not last_keys:
            placed, made = [], self.tables
            for position, key in enumerate(keys):
                tables = made.get(key) or self.estimate(key)
                for table in tables:
                    made[key] = tables
                    placed.append((position, table))
            self.last = keys, placed
        return placed

    def discard(self, key: Key) -> None:
        """Have this column estimated again."""
        del self.tables[key]
        self.last = None, []

    def scores(self, block: Block, need: str) -> tuple[Any, list[int]]:
        """Each row's scores, and the position of its best.

        `need` is JOINT logs, or ODDS, which may lack a constant, or only the WINNERS.
        """
        start, rows, (keys, placed) = self.start, block.rows, self.last
        placed = placed if keys is block.keys else self.placed(block.keys)
        table: Any = []
        winners: list[int] = []
        try:
            if len(rows) >= LONG or type(rows) is not list:
                from .quick import quick_scores

                table, winners = quick_scores(start, placed, block, need)
            for row in () if len(table) else rows:
                table.append(plain_sum_of(start, placed, (row,) if block.keys is WHOLE else row))
            winners = winners or clear_winners(table, len(start))
        except (
            TypeError,
            ValueError,
            ArithmeticError,
        ):  # The careful way will name the row and the cause.
            table, winners = [start] * len(rows), [-1] * len(rows)
        for index in [i for i, winner in enumerate(winners) if winner < 0] if -1 in winners else ():
            try:
                careful = self.joint_logs if need is JOINT else self.log_odds
                table[index] = scores = careful(placed, block.row(index))
            except PynbError as error:
                raise in_row(block.numbers[index], error) from None
            winners[index] = scores.index(max(scores))
        return table, winners

    def has_evidence(self, block: Block, index: int) -> bool:
        row = block.row(index)
        return any(table.is_evidence(row[position]) for position, table in self.placed(block.keys))

    def joint_logs(self, placed: Placed, row: Sequence[Any]) -> list[float]:
        evidence = [logs for _, logs in terms_of(placed, row) if logs]
        return defined([exact_sum(logs) for logs in zip(self.start, *evidence)])

    def log_odds(self, placed: Placed, row: Sequence[Any]) -> list[float]:
        """Each class's score less the best one's, subtracted term by term.

        A huge term that classes share then cancels, instead of swallowing the terms that decide.
        """
        odds = self.joint_logs(placed, row)
        if inf in odds:
            return [0.0 if score == inf else -inf for score in odds]
        for _ in self.start:  # Each pass ends the search, or finds a better class.
            leader = odds.index(max(odds))
            evidence = [self.start] + [logs for _, logs in terms_of(placed, row, leader) if logs]
            odds = [
                exact_sum([logs[k] - logs[leader] for logs in evidence]) for k in range(len(odds))
            ]
            best = max(defined([min(x, 1e300) for x in odds]))
            if best <= TIE:
                break
        return [0.0 if best - score <= TIE else score - best for score in odds]


def defined(scores: list[float]) -> list[float]:
    if max(scores) == -inf or scores.count(inf) > 1 or any(map(isnan, scores)):
        raise PynbError(
            "has no defined answer: it is too far from every class, or alpha=0 rules all out"
        )
    return scores


def plain_sum_of(start: list[float], placed: Placed, row: Sequence[Any]) -> list[float]:
    """score(class) = start + Σ what each table adds."""
    if len(placed) > WIDE:
        half, nothing = len(placed) // 2, [0.0] * len(start)
        halves = plain_sum_of(start, placed[:half], row), plain_sum_of(nothing, placed[half:], row)
        return list(map(sum, zip(*halves)))
    scores = start.copy()
    for position, table in placed:
        table.add(scores, row[position])
    return scores


def terms_of(placed: Placed, row: Sequence[Any], reference: int | None = None) -> list[Term]:
    return [term for position, table in placed for term in table.terms(row[position], reference)]


def clear_winners(table: Iterable[Logs], classes: int) -> list[int]:
    """The position of each row's best score, or −1 where that is huge, NaN or nearly tied."""
    if classes == 2:  # The commonest case needs no sort.
        return [
            0 if a - b > CLOSE and abs(a) < FAR else 1 if b - a > CLOSE and abs(b) < FAR else -1
            for a, b in table
        ]
    winners = []
    for scores in table:
        ranked = sorted(scores)
        best = ranked[-1]
        is_clear = abs(best) < FAR and (classes == 1 or best - ranked[-2] > CLOSE)
        winners.append(scores.index(best) if is_clear else -1)
    return winners


def posteriors(table: Any, winners: list[int]) -> list[list[float]]:
    """P(class | row) = exp(score) / Σ exp(score), from each row's scores and the position of its best."""
    if type(table) is not list:
        from .arrays import array_posteriors

        return array_posteriors(table)
    found = []
    for scores, winner in zip(
        table, winners
    ):  # For few classes, loops are quicker than comprehensions.
        best, odds, shares = scores[winner], [], []
        for score in scores:
            odds.append(exp(score - best))  # The best has odds 1, so not all are 0.
        evidence = sum(odds, 0.0)
        for share in odds:
            shares.append(share / evidence)
        found.append(shares)
    return found


def exact_sum(values: Sequence[float]) -> float:
    rough = sum(values)
    return fsum(values) if isfinite(rough) else rough  # fsum raises where a sum overflows.
