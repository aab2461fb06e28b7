"""Adapters for libraries from PyPI. The first argument names one."""

import json
import os
import subprocess
import sys
import tempfile


def nltk(X, y, query):
    from nltk import NaiveBayesClassifier

    model = NaiveBayesClassifier.train([(dict(enumerate(row)), label) for row, label in zip(X, y)])
    answers = [model.prob_classify(dict(enumerate(row))) for row in query]
    return {"proba": [[answer.prob(label) for label in sorted(set(y))] for answer in answers]}


def mlpack(X, y, query):
    from mlpack import nbc
    from numpy import array

    found = nbc(
        training=array(X, float), labels=array(y), test=array(query, float), copy_all_inputs=True
    )
    return {"proba": found["probabilities"].tolist(), "predict": found["predictions"].tolist()}


def mixed_naive_bayes(X, y, query):
    from mixed_naive_bayes import MixedNB

    return {"proba": MixedNB().fit(X, y).predict_proba(query).tolist()}


def compiled(compiler, source, call, query):
    """The labels that exported code gives."""
    rows = "".join(
        f'{{ float x[] = {{{str(row)[1:-1]}}}; printf("%d ", (int) {call}); }}' for row in query
    )
    with tempfile.TemporaryDirectory() as folder:
        includes = "#include <stdio.h>\n#include <stdint.h>\n#include <math.h>"
        source = f"{includes}\n{source}\nint main() {{{rows}}}"
        subprocess.run(
            [*compiler, "-w", "-", "-lm", "-o", f"{folder}/a"], input=source.encode(), check=True
        )
        return {"predict": list(map(int, subprocess.check_output(f"{folder}/a").split()))}


def fitted(X, y):
    from sklearn.naive_bayes import GaussianNB

    model = GaussianNB().fit(X, y)
    model.sigma_ = model.var_  # its name before scikit-learn 1.0, which micromlgen reads
    return model


def emlearn(X, y, query):
    from emlearn import bayes, common, includedir

    common.CompiledClassifier = lambda *_, **__: (
        None
    )  # a second build, which would leave files behind
    source = bayes.Wrapper(fitted(X, y), None).save(name="model")
    compiler = ["gcc", "-xc", "-I", includedir, "-DEML_MAX_CLASSES=16"]
    return compiled(compiler, source, f"model_predict(x, {len(X[0])})", query)


def micromlgen(X, y, query):
    from micromlgen import port

    source = port(fitted(X, y)).replace("#include <cstdarg>", "")
    return compiled(["g++", "-xc++"], source, "Eloquent::ML::Port::GaussianNB().predict(x)", query)


if __name__ == "__main__":
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # what a library prints is no answer
    for line in sys.stdin:
        case = json.loads(line)
        try:
            answer = (
                None
                if case["params"]
                else globals()[sys.argv[1]](case["X"], case["y"], case["query"])
            )
        except Exception as error:
            answer = {"error": repr(error)}
        print(json.dumps(answer or {"unsupported": True}), file=replies, flush=True)
