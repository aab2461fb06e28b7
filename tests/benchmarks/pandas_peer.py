"""What a user of pandas and scikit-learn would write in place of each command, for a known table.

    python pandas_peer.py train TABLE MODEL
    python pandas_peer.py predict MODEL TABLE OUTPUT
    python pandas_peer.py evaluate TABLE

The labels are in the last column. A table with a column `Date` is in time order, and its column
`Description` is text.
"""

import pickle
import sys

import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.naive_bayes import GaussianNB, MultinomialNB


def features(table, encoder=None):
    """The matrix that the model takes, and what a later table needs to be encoded alike."""
    X = table.iloc[:, :-1]
    if "Description" not in X:
        X = pd.get_dummies(X, dtype=float)
        means = X.mean() if encoder is None else encoder
        return X.fillna(means).to_numpy(), means
    if encoder is not None:
        return encoder.transform(X), encoder
    encoder = text_encoder(X)
    return encoder.fit_transform(X), encoder


def text_encoder(X):
    """Words, categories, and each number's bin, all as counts."""
    from sklearn.compose import make_column_transformer
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import KBinsDiscretizer, OneHotEncoder

    numbers = list(X.select_dtypes("number"))
    categories = [name for name in X if name not in [*numbers, "Date", "Key", "Description"]]
    bins = make_pipeline(SimpleImputer(strategy="constant"), KBinsDiscretizer())
    return make_column_transformer(
        (CountVectorizer(), "Description"),
        (OneHotEncoder(handle_unknown="ignore"), categories),
        (bins, numbers),
    )


def new_model(table):
    return CalibratedClassifierCV(MultinomialNB() if "Description" in table else GaussianNB())


def labels(table):
    return pd.factorize(table.iloc[:, -1], sort=True)  # The model is slow on labels that are text.


def train(path, model_path):
    table = pd.read_csv(path)
    X, encoder = features(table)
    y, classes = labels(table)
    with open(model_path, "wb") as file:
        pickle.dump((new_model(table).fit(X, y), encoder, classes), file)


def predict(model_path, path, output):
    with open(model_path, "rb") as file:
        model, encoder, classes = pickle.load(file)
    table = pd.read_csv(path)
    X, _ = features(table, encoder)
    answers = pd.DataFrame(model.predict_proba(X), columns=classes)
    answers.insert(0, "prediction", answers.idxmax(axis=1))
    answers.join(table.filter(["Key", "Date"])).to_csv(output, index=False)


def evaluate(path):
    import numpy as np
    from sklearn import metrics
    from sklearn.model_selection import StratifiedKFold, TimeSeriesSplit

    table = pd.read_csv(path)
    X, _ = features(table)
    y, _ = labels(table)
    folds = TimeSeriesSplit() if "Date" in table else StratifiedKFold(shuffle=True, random_state=0)
    splits = list(folds.split(X, y))
    truths = np.concatenate([y[test] for _, test in splits])
    models = [new_model(table).fit(X[learned], y[learned]) for learned, _ in splits]
    proba = np.vstack([model.predict_proba(X[test]) for model, (_, test) in zip(models, splits)])
    predicted = proba.argmax(1)
    print(metrics.accuracy_score(truths, predicted), metrics.log_loss(truths, proba))
    print(metrics.classification_report(truths, predicted))
    print(metrics.confusion_matrix(truths, predicted))


if __name__ == "__main__":
    {"train": train, "predict": predict, "evaluate": evaluate}[sys.argv[1]](*sys.argv[2:])
