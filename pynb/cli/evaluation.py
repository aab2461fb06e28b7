"""How well a model predicts rows that it has not seen, what drives it, and how far it can be trusted."""

from __future__ import annotations

import math
import random
from collections import Counter
from functools import cached_property, partial, reduce
from itertools import accumulate
from operator import eq
from statistics import fmean
from typing import Any

from ..classifier import Classifier
from ..datasets import stratified_folds
from ..errors import PynbError
from ..metrics import confusion_matrix, log_loss, roc_auc_score
from .models import log_odds, new_model
from .output import progress
from .table.reading import Reading

SURE, THRESHOLDS = (0.7, 0.9, 0.99), (0.01, 0.03, 0.1, 0.3, 0.5, 0.7, 0.9)
ROWS_EXPLAINED, TERMS_EXPLAINED = (
    200,
    10_000,
)  # Fewer rows, where they have many columns and classes.
# Folds of this size are learned once each, and merged. Weights fitted on smaller ones would be worse.
ROWS_MERGED = 800
CERTAIN = 36.0  # Larger log odds leave a probability as it is.


class Evaluation:
    """`rows` and `labels` are what the model learns. Every figure is over `truths` and their `posteriors`."""

    def __init__(self, reading: Reading, model_name: str, settings: dict[str, str]) -> None:
        self.reading, self.model_name, self.settings = reading, model_name, settings
        reading.schema.features = dict(
            enumerate(reading.features)
        )  # Rows without names are quicker.
        self.new_model = partial(new_model, model_name, settings, reading)
        self.rows, self.labels = map(list, reading.examples(self.new_model()))
        self.sizes, self.classes = Counter(self.labels), sorted(set(self.labels))
        self.test: Reading | None = None
        self.method: dict[str, Any] = dict.fromkeys(["folds", "seed", "fold_accuracies"])
        self.is_copy: list[bool] = []
        self.truths, self.predictions = list[str](), list[str]()
        self.posteriors: list[list[float]] = []
        self.effects: list[
            Counter[Any]
        ] = []  # For some of the tested rows, each column's log odds.

    @cached_property
    def model(self) -> Classifier:
        """The model of all rows. It knows features by their position in `reading.features`."""
        model = self.new_model().fit(self.rows, self.labels)
        model.metadata_["table"] = self.reading.schema.as_json()
        return model

    def cross_validate(self, n_folds: int, seed: int) -> None:
        if not (largest := max(self.sizes.values())) >= n_folds >= 2:
            raise PynbError(
                f"--folds must be from 2 to the largest class's {largest:,} rows, not {n_folds}"
            )
        if self.settings.keys() & {"priors", "class_prior"} and 1 in self.sizes.values():
            raise PynbError(
                "a class has one row, so a fold cannot take its prior; remove it, or pass --test"
            )
        folds = stratified_folds(self.labels, n_folds, seed)
        self.method.update(folds=n_folds, seed=seed, fold_accuracies=[])
        everywhere = Counter(self.rows)
        parts = [([self.rows[i] for i in fold], [self.labels[i] for i in fold]) for fold in folds]
        counted = [
            self.new_model().fit(*part) for part in parts if len(self.rows) >= ROWS_MERGED * n_folds
        ]
        before = list(accumulate(counted[:-1], Classifier.merge))
        after = list(accumulate(counted[:0:-1], Classifier.merge))[::-1]
        with progress(f"of {n_folds} folds tested") as advance:
            for k, fold in enumerate(folds):
                if counted:
                    model = reduce(Classifier.merge, before[k - 1 : k] + after[k : k + 1])
                else:
                    rest = sorted(set(range(len(self.rows))).difference(fold))
                    model = self.new_model().fit(
                        [self.rows[i] for i in rest], [self.labels[i] for i in rest]
                    )
                self.method["fold_accuracies"].append(self._test(model, *parts[k], 1 / n_folds))
                in_fold = Counter(parts[k][0])
                self.is_copy += [everywhere[row] > in_fold[row] for row in parts[k][0]]
                advance(1)

    def test_on(self, test: Reading) -> None:
        rows, labels = map(list, test.examples(self.model))
        self.test, self.classes = test, sorted({*self.classes, *labels})
        self._test(self.model, rows, labels, 1)
        self.is_copy = list(map(set(self.rows).__contains__, rows))

    def _test(self, model: Classifier, rows: list[Any], labels: list[str], share: float) -> float:
        """Test on this share of all the tested rows, and return the accuracy."""
        posteriors, known, n_columns = (
            model.predict_proba(rows),
            model.classes_,
            len(self.reading.features),
        )
        for position in (k for k, label in enumerate(self.classes) if label not in known):
            for posterior in posteriors:
                posterior.insert(
                    position, 0.0
                )  # The model cannot answer a class that it never saw.
        self.truths += labels
        self.predictions += [
            self.classes[posterior.index(max(posterior))] for posterior in posteriors
        ]
        self.posteriors += posteriors
        n_explained = math.ceil(
            share * min(ROWS_EXPLAINED, 50 + TERMS_EXPLAINED / n_columns / len(known))
        )
        for row in random.Random(0).sample(rows, min(len(rows), n_explained)):
            self.effects.append(effects := Counter[Any]())
            for key, odds in log_odds(model, row)[2].items():  # A word's go to its column.
                effects.update(
                    {0 if n_columns == 1 else key[0] if isinstance(key, tuple) else key: odds}
                )
        return float(sum(map(eq, labels, self.predictions[-len(labels) :]))) / len(labels)

    @cached_property
    def confidences(self) -> list[tuple[float, bool]]:
        """How sure each prediction was, and whether it was right."""
        return list(zip(map(max, self.posteriors), map(eq, self.truths, self.predictions)))

    @cached_property
    def figures(self) -> dict[str, Any]:
        """All that `--json` prints."""
        reading, truths, classes, tested = (
            self.reading,
            self.truths,
            self.classes,
            Counter(self.truths),
        )
        confusion = confusion_matrix(truths, self.predictions, labels=classes)
        costs = {
            label: -math.log(self.sizes[label] / len(self.labels) or math.ulp(1))
            for label in tested
        }
        rarer = min(classes, key=tested.__getitem__) if len(tested) == len(classes) == 2 else None
        # By how much each column moves the log odds of the answer against its runner-up, on average.
        effects = (
            fmean(min(CERTAIN, abs(row[j])) for row in self.effects)
            for j in reading.schema.features
        )
        return {
            "rows": len(self.rows),
            "unlabelled_rows": reading.n_rows - len(self.rows),
            "header": reading.table.has_header,
            "layout": reading.table.layout(),
            "target": reading.target.name,
            "kinds": {c.name: c.kind for c in reading.schema.columns if c.kind != "empty"},
            "merged": reading.merges(),
            "model": self.model_name,
            "tested_rows": len(truths),
            **self.method,
            "accuracy": sum(map(eq, truths, self.predictions)) / len(truths),
            "copies": sum(self.is_copy),
            "accuracy_on_new_rows": _share(
                [right for (_, right), copy in zip(self.confidences, self.is_copy) if not copy]
            ),
            "baseline": tested[max(classes, key=self.sizes.__getitem__)] / len(truths),
            "log_loss": log_loss(truths, self.posteriors, labels=classes),
            "baseline_log_loss": sum(n * costs[label] for label, n in tested.items()) / len(truths),
            "roc_auc": rarer and roc_auc_score(truths, self.posteriors),
            "confidence": list(map(self._when_sure, SURE)),
            "rarer_class": rarer,
            "thresholds": rarer and [self._when_likely(rarer, least) for least in THRESHOLDS],
            "importance": dict(
                Counter(dict(zip([c.name for c in reading.features], effects))).most_common()
            ),
            "classes": classes,
            "by_class": {label: _scores(confusion, k) for k, label in enumerate(classes)},
            "confusion_matrix": confusion,
        }

    def _when_sure(self, least: float) -> dict[str, Any]:
        rights = [right for chance, right in self.confidences if chance >= least]
        return {
            "at_least": least,
            "accuracy": _share(rights),
            "share": len(rights) / len(self.truths),
        }

    def _when_likely(self, label: str, least: float) -> dict[str, Any]:
        k, size = self.classes.index(label), self.truths.count(label)
        hits = [
            truth == label for truth, each in zip(self.truths, self.posteriors) if each[k] >= least
        ]
        return {
            "at_least": least,
            "precision": _share(hits),
            "recall": sum(hits) / size,
            "rows": len(hits),
        }


def _scores(confusion: list[list[int]], k: int) -> dict[str, float]:
    right, answered, size = confusion[k][k], sum(row[k] for row in confusion), sum(confusion[k])
    wholes = {"precision": answered, "recall": size, "f1": (answered + size) / 2}
    return {name: right / (whole or 1) for name, whole in wholes.items()} | {"rows": size}


def _share(hits: list[bool]) -> float | None:
    return sum(hits) / len(hits) if hits else None
