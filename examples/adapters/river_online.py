"""pynb check --model multinomial -- python river_online.py"""

import json
import sys

from river import naive_bayes


def answer(model, params, query, X=None, y=None, **others):
    if model in ("categorical", "text", "mixed") or others or params.keys() - {"alpha"}:
        return {"unsupported": True}
    classifier = getattr(naive_bayes, model.title() + "NB")(**params)
    for row, label in zip(X, y):
        classifier.learn_one(dict(enumerate(row)), label)
    by_label = [classifier.predict_proba_one(dict(enumerate(row))) for row in query]
    return {"proba": [[proba[label] for label in sorted(proba)] for proba in by_label]}


for line in sys.stdin:
    try:
        print(json.dumps(answer(**json.loads(line))), flush=True)
    except Exception as error:
        print(json.dumps({"error": repr(error)}), flush=True)
