"""pynb check --model multinomial --suite core,weights,stream -- python scikit_learn.py"""

import json
import sys
from contextlib import suppress

from sklearn import naive_bayes


def answer(model, params, query, steps=None, **training):
    steps = steps or [{"call": "fit", **training}]
    if model in ("text", "mixed") or any(step["call"] == "merge" for step in steps):
        return {"unsupported": True}
    classifier = getattr(naive_bayes, model.title() + "NB")(**params)
    classes = sorted({label for step in steps for label in step.get("y", [])})
    for step in steps:
        if step["call"] == "fit":
            classifier.fit(step["X"], step["y"], step.get("sample_weight"))
        elif step["call"] == "partial_fit":
            classifier.partial_fit(step["X"], step["y"], classes, step.get("sample_weight"))
        else:
            with suppress(Exception):
                classifier.predict(query)
    return {"proba": classifier.predict_proba(query).tolist()}


for line in sys.stdin:
    try:
        print(json.dumps(answer(**json.loads(line))), flush=True)
    except Exception as error:
        print(json.dumps({"error": str(error)}), flush=True)
