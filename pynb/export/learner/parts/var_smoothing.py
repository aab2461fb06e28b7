"""scikit-learn's rule: each variance gains a share of the largest variance of any column."""

from math import sqrt

from .model import PARTS
from .values import as_number


def smooth_curves(model, classes):
    share = as_number("var_smoothing", model.params["var_smoothing"], 0)
    for column in model.columns.values():
        column.curves = []
    columns = [column for column in model.columns.values() if column.statistics]
    wholes = [column.overall() for column in columns]
    added = share * max([0] + [whole.squares / whole.weight for whole in wholes])
    for column, whole in zip(columns, wholes):
        for label in classes:
            own = column.statistics.get(label, whole)
            weight = own.weight if own is whole else own.weight - model.params.get("ddof", 0)
            variance = added + (own.squares / weight if weight > 0 else 0)
            if not variance:
                raise ValueError("a variance stays 0; use var_smoothing=None")
            column.curves.append((own.mean, sqrt(variance)))
    return model.log_priors(classes)


PARTS["var_smoothing"] = smooth_curves
