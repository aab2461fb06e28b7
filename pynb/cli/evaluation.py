"""How well a model predicts rows that it has not seen, and how far its probabilities can be trusted."""

from __future__ import annotations

import math
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from statistics import fmean
from typing import Any

from .. import metrics
from ..classifier import Classifier
from ..datasets import stratified_folds
from ..errors import PynbError
from .models import DEFAULT, new_model
from .output import plural, progress, shorten, some_of
from .table.reading import Reading

SURE = (0.7, 0.9, 0.99)
_MEASURES = {"precision": metrics.precision_score, "recall": metrics.recall_score, "f1": metrics.f1_score}


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


class Evaluation:
    """`rows` and `labels` are what the model learns. Every figure is over `truths` and their `posteriors`."""

    def __init__(self, reading: Reading, args: Namespace) -> None:
        self.reading, self.args, self.model_name = reading, args, args.model or DEFAULT
        self._new_model()  # It says how rows are read.
        pairs = list(zip(*reading.examples()))
        self.rows: list[Any] = [row for row, _ in pairs]
        self.labels: list[str] = [label for _, label in pairs]
        self.sizes = Counter(self.labels)
        self.test: Reading | None = None
        self.fold_accuracies: list[float] = []
        self.truths: list[str] = []
        self.predictions: list[str] = []
        self.posteriors: list[list[float]] = []
        self.classes = sorted(self.sizes)

    @cached_property
    def model(self) -> Classifier:
        """The model of all rows. It knows features by their position in `reading.features`."""
        return self._new_model().fit(self.rows, self.labels)

    def cross_validate(self) -> None:
        n_folds, largest = self.args.folds, max(self.sizes.values())
        if not 2 <= n_folds <= largest:
            raise PynbError(f"--folds must be from 2 to the largest class's {largest:,} rows, not {n_folds}")
        if self.args.set.keys() & {"priors", "class_prior"} and 1 in self.sizes.values():
            raise PynbError(
                "a class has one row, so one fold cannot take its prior; remove it, or pass --test"
            )
        with progress(f"of {n_folds} folds tested") as advance:
            for fold in stratified_folds(self.labels, n_folds, self.args.seed):
                advance(0)
                rest = sorted(set(range(len(self.rows))).difference(fold))
                model = self._new_model().fit([self.rows[i] for i in rest], [self.labels[i] for i in rest])
                self._test(model, [self.rows[i] for i in fold], [self.labels[i] for i in fold])
                advance(1)

    def test_on(self, test: Reading) -> None:
        rows, labels = zip(*zip(*test.examples()))
        self.test, self.classes = test, sorted({*self.classes, *labels})
        self._test(self.model, list(rows), labels)

    def _new_model(self) -> Classifier:
        return new_model(self.reading, range(len(self.reading.features)), self.args)

    def _test(self, model: Classifier, rows: list[Any], labels: Sequence[str]) -> None:
        posteriors, known = model.predict_proba(rows), set(model.classes_)
        for position, label in enumerate(self.classes):
            if label not in known:  # The model cannot answer a class that it never saw.
                for posterior in posteriors:
                    posterior.insert(position, 0.0)
        predicted = [self.classes[posterior.index(max(posterior))] for posterior in posteriors]
        self.fold_accuracies.append(metrics.accuracy_score(labels, predicted))
        self.truths += labels
        self.predictions += predicted
        self.posteriors += posteriors

    @cached_property
    def confidences(self) -> list[tuple[float, bool]]:
        """How sure each prediction was, and whether it was right."""
        return list(zip(map(max, self.posteriors), map(str.__eq__, self.truths, self.predictions)))

    @cached_property
    def figures(self) -> dict[str, Any]:
        truths, predictions, classes = self.truths, self.predictions, self.classes
        tested = Counter(truths)
        shares = {label: max(self.sizes[label] / len(self.labels), math.ulp(1)) for label in tested}
        seen = sorted({*truths, *predictions})
        scores = {
            name: dict(zip(seen, f(truths, predictions, average=None))) for name, f in _MEASURES.items()
        }
        has_two_classes = len(tested) == len(classes) == 2
        sure = {least: [right for chance, right in self.confidences if chance >= least] for least in SURE}
        return {
            "accuracy": metrics.accuracy_score(truths, predictions),
            "fold_accuracies": None if self.test else self.fold_accuracies,
            "baseline": tested[self._commonest()] / len(truths),
            "log_loss": metrics.log_loss(truths, self.posteriors, labels=classes),
            "baseline_log_loss": -fmean(math.log(shares[label]) for label in truths),
            "roc_auc": metrics.roc_auc_score(truths, self.posteriors) if has_two_classes else None,
            "confidence": [
                {
                    "at_least": least,
                    "share": len(right) / len(truths),
                    "accuracy": _mean(right),
                }
                for least, right in sure.items()
            ],
            "classes": classes,
            "by_class": {
                label: {name: scores[name].get(label, 0.0) for name in scores} | {"rows": tested[label]}
                for label in classes
            },
            "confusion_matrix": metrics.confusion_matrix(truths, predictions, labels=classes),
        }

    def summary(self) -> Iterator[tuple[str, str]]:
        yield from self.reading.summary()
        model = " ".join([self.model_name, *map("=".join, self.args.set.items())])
        if self.test:
            rows = plural(len(self.truths), "row")
            yield "model", f"{model}, tested on {rows} of {self.test.table.source.name}"
            yield from (("test", fact) for name, fact in self.test.summary() if name in ("layout", "caution"))
            return
        yield "model", f"{model}, tested on {self.args.folds} stratified folds (seed {self.args.seed})"
        if rare := [label for label in self.classes if self.sizes[label] < self.args.folds]:
            yield "caution", f"fewer rows than folds, so the figures are rough for: {some_of(rare)}"

    def headline(self) -> Iterator[tuple[str, str, str]]:
        """The main figures, each with its name and meaning."""
        figures, low, high = self.figures, min(self.fold_accuracies), max(self.fold_accuracies)
        by_fold = "" if self.test else f"; by fold, {low:.1%} to {high:.1%}"
        yield "accuracy", f"{figures['accuracy']:.1%}", f"on unseen rows{by_fold}"
        yield "baseline", f"{figures['baseline']:.1%}", f"from always answering {shorten(self._commonest())}"
        loss, baseline_loss = figures["log_loss"], figures["baseline_log_loss"]
        yield "log loss", f"{loss:.3f}", f"0 is perfect; the baseline is {baseline_loss:.3f}"
        if figures["roc_auc"] is not None:
            yield "ROC area", f"{figures['roc_auc']:.3f}", "1 ranks the rows perfectly; 0.5 is chance"

    def trust_table(self) -> list[list[str]]:
        return [["when at least", "it is right", "share of rows"]] + [
            [f"{least:.0%} sure", "-" if accuracy is None else f"{accuracy:.1%}", f"{share:.1%}"]
            for least, share, accuracy in map(dict.values, self.figures["confidence"])
        ]

    def class_table(self, labels: Sequence[str]) -> list[list[str]]:
        table = [["class", "precision", "recall", "F1", "rows"]]
        for label in labels:
            *scores, rows = self.figures["by_class"][label].values()
            table.append([shorten(label), *(f"{score:.3f}" for score in scores), f"{rows:,}"])
        return table

    def weights(self) -> dict[str, float]:
        """How much each column counts, where the model weighs them."""
        weights = getattr(self.model, "weights_", {})
        return {self.reading.features[position].name: weight for position, weight in weights.items()}

    def _commonest(self) -> str:
        return max(self.classes, key=self.sizes.__getitem__)
