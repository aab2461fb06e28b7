"""How well the models classify, with their default settings and no preprocessing."""

from statistics import fmean

import pytest

from pynb import GaussianNB, MixedNB, TextNB, metrics
from pynb.datasets import train_test_split
from tests.peers import real_data


def test_sms_messages():
    messages, labels = real_data.messages()
    assert len(messages) == 5574
    assert fmean(metrics.cross_val_score(TextNB(), messages, labels)) >= 0.98


def test_penguins():
    assert fmean(metrics.cross_val_score(MixedNB(), *real_data.table("penguins.csv"))) >= 0.96


def test_titanic_without_its_id_columns():
    rows, labels = real_data.table("titanic.csv")
    passenger_id, name, ticket = 0, 2, 7
    rows = [
        [cell for j, cell in enumerate(row) if j not in (passenger_id, name, ticket)]
        for row in rows
    ]
    assert fmean(metrics.cross_val_score(MixedNB(), rows, labels)) >= 0.74


def test_make_classification_gives_scikit_learns_figures():
    X, y = pytest.importorskip("sklearn.datasets").make_classification(1000, 20, random_state=42)
    X_train, X_test, y_train, y_test = train_test_split(
        X.tolist(), y.tolist(), test_size=0.2, random_state=42
    )
    predicted = GaussianNB().fit(X_train, y_train).predict(X_test)
    measures = (
        metrics.accuracy_score,
        metrics.precision_score,
        metrics.recall_score,
        metrics.f1_score,
    )
    figures = [measure(y_test, predicted) for measure in measures]
    assert figures == pytest.approx([0.795, 0.892857, 0.700935, 0.785340], abs=5e-7)
