"""From evidence to scores that can be trusted: quickly for most rows, with care for the rest."""

from __future__ import annotations

from math import fsum, inf, isfinite, isnan

from .errors import PynbError, in_row, shown
from .probability import argmax
from .rows.lists import LONG, flattened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .hints import Any, Callable, Iterable, Key, Logs, Row, Sequence, Term
    from .tables import Part

    Answers = tuple[Any, Any, list[int]]  # a block's rows, their scores, and the position of each one's best

JOINT, ODDS, WINNERS = "joint", "odds", "winners"
WIDE = 1000  # Over more terms than this, rounding piles up in a plain sum.
FAR = 1e5  # Past this size, a score's rounding error would show in the posterior.
CLOSE = 1e-8  # Within this gap, rounding error could pick the label.
TIE = 1e-12  # Within this gap, even careful scores differ by rounding alone.


class Scorer:
    """A fitted likelihood with its priors. `terms` defines the model; `quick` is its sum, tuned."""

    log_priors: Logs

    def terms(self, row: Row, reference: int | None = None) -> list[Term]:
        """Each feature's log likelihood by class; given a reference class, less any constant."""
        raise NotImplementedError

    def quick(self, rows: list[Row]) -> list[Logs]:
        """Each row's joint logs. On anything unusual it may raise, or give NaN or nothing."""
        return []

    def quick_odds(self, rows: list[Row]) -> Iterable[Logs]:
        """The same for a long batch, where each row may have a constant taken off."""
        return self.quick(rows)

    def quick_winners(self, rows: list[Row]) -> list[int]:
        return clear_winners(self.quick_odds(rows), len(self.log_priors))

    def strengths(self, index: int) -> list[tuple[Key, float]]:
        """Each discrete feature's log ratio of its probability in one class to that in the rest."""
        return []

    def parts(self) -> list[Part]:
        """The same terms as plain numbers, for code that knows no model."""
        raise PynbError(f"a {type(self).__name__} cannot be reduced to tables")

    def hides(self, feature: Key) -> bool:
        """Whether a setting leaves out a feature that the summaries hold."""
        return False

    def blank_scores(self) -> Logs:
        """The scores of a row that gives no evidence."""
        return self.log_priors

    def has_evidence(self, row: Row) -> bool:
        return any([logs for _, logs in self.terms(row)])

    def scores(self, rows: list[Row], start: int, need: str, usual: bool = True) -> Answers:
        """`need` is JOINT logs, or ODDS, which may lack a constant, or only the WINNERS."""
        table: list[Logs] | None = None
        try:
            if not usual:
                winners = []
            elif need is WINNERS and len(rows) >= LONG:
                winners = self.quick_winners(rows)
            else:
                table = self.quick(rows) if len(rows) < LONG or need is JOINT else list(self.quick_odds(rows))
                winners = clear_winners(table, len(self.log_priors))
        except (TypeError, ValueError, ArithmeticError):
            winners = []
        if not winners or -1 in winners:
            table, winners = table or [self.log_priors] * len(rows), winners or [-1] * len(rows)
            self.settle(rows, table, winners, start, need)
        return rows, table, winners

    def settle(self, rows: Any, table: Any, winners: list[int], start: int, need: str) -> None:
        """Score again, with care, each row that has no clear winner."""
        for index, winner in enumerate(winners):
            if winner < 0:
                try:
                    scores = self.joint_logs(rows[index]) if need is JOINT else self.log_odds(rows[index])
                except PynbError as error:
                    raise in_row(start + index, error) from None
                table[index], winners[index] = scores, argmax(scores)

    def joint_logs(self, row: Row) -> list[float]:
        evidence = [logs for _, logs in self.terms(row) if logs]
        scores = [exact_sum(logs) for logs in zip(self.log_priors, *evidence)]
        if max(scores) == -inf or scores.count(inf) > 1 or any(map(isnan, scores)):
            raise PynbError(
                "has no defined answer: it is too far from every class, or alpha=0 rules them all out"
            )
        return scores

    def log_odds(self, row: Row) -> list[float]:
        """Each class's score less the best one's, subtracted term by term.

        A huge term that classes share then cancels, instead of swallowing the terms that decide.
        """
        odds = self.joint_logs(row)
        if inf in odds:
            return [0.0 if score == inf else -inf for score in odds]
        for _ in self.log_priors:  # Each pass ends the search, or finds a better class.
            leader = argmax(odds)
            evidence = [self.log_priors] + [logs for _, logs in self.terms(row, leader) if logs]
            odds = [exact_sum([logs[k] - logs[leader] for logs in evidence]) for k in range(len(odds))]
            best = odds[argmax(odds)]
            if best <= TIE:
                break
        return [0.0 if best - score <= TIE else score - best for score in odds]


def clear_winners(table: Iterable[Logs], classes: int, close: float = CLOSE, far: float = FAR) -> list[int]:
    """The position of each row's best score, or −1 where that is huge, NaN or nearly tied."""
    low = -far
    if classes == 2:  # The commonest case needs no sort.
        return [
            0 if a - b > close and low < a < far else 1 if b - a > close and low < b < far else -1
            for a, b in table
        ]
    winners = []
    for scores in table:
        ranked = sorted(scores)
        best = ranked[-1]
        winners.append(
            scores.index(best) if low < best < far and (classes == 1 or best - ranked[-2] > close) else -1
        )
    return winners


class TableScorer(Scorer):
    """Asks each column's estimate, made on first use, for its `terms`, and any `strengths` and `parts`."""

    def __init__(self, keys: Sequence[Key], estimate: Callable[[Key], Any], log_priors: Logs) -> None:
        self.keys, self.estimate, self.log_priors = keys, estimate, log_priors
        self.made: dict[Key, Any] = {}

    def column(self, key: Key) -> Any:
        if key not in self.made:
            self.made[key] = self.estimate(key)
        return self.made[key]

    def columns(self) -> list[Any]:
        return list(map(self.column, self.keys))

    def terms(self, row: Row, reference: int | None = None) -> list[Term]:
        cells = row.items() if type(row) is dict else zip(self.keys, row)
        return [term for key, value in cells for term in self.column(key).terms(value, reference)]

    def strengths(self, index: int) -> list[tuple[Key, float]]:
        return flattened(column.strengths(index) for column in self.columns() if hasattr(column, "strengths"))

    def parts(self) -> list[Part]:
        for key, column in zip(self.keys, self.columns()):
            if not hasattr(column, "parts"):
                raise PynbError(f"column {shown(key)}: a {type(column).__name__} cannot be reduced to tables")
        return flattened(column.parts() for column in self.columns())


def exact_sum(values: Sequence[float]) -> float:
    rough = sum(values)
    return fsum(values) if isfinite(rough) else rough  # fsum raises where a sum overflows.
