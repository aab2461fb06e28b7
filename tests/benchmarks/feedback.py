"""What a model should be taught from its users: every checked answer, or only their corrections.

    python -m tests.benchmarks.feedback FILE...

Each file is a .csv.gz of messages or of a table, with a header and the label last. A model is
fitted on 100 shuffled rows. It answers 1,000 more, one at a time, and is taught as it goes. Then it
is tested on up to 1,000 others. Each figure is the mean of three shuffles.
"""

import csv
import gzip
import random
import sys
from copy import deepcopy
from pathlib import Path
from statistics import mean

from pynb import CalibratedNB, MixedNB, TextNB
from pynb.metrics import log_loss
from tests.peers.real_data import cell

FIRST_ROWS = 100
CHECKED_ROWS = 1000
TESTED_ROWS = 1000
SEEDS = (0, 1, 2)
POLICIES = ("nothing", "corrections", "every answer")


def read_examples(path):
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        header, *lines = csv.reader(file)
    if header[0] == "text":
        return [(text, label) for text, label in lines]
    return [([cell(text) for text in cells], label) for *cells, label in lines]


def teach(model, examples, policy):
    for row, label in examples:
        if policy == "every answer" or (
            policy == "corrections" and model.predict([row]) != [label]
        ):
            model.partial_fit([row], [label])
    return model


def judged(model, examples):
    """The accuracy, and the log loss on the rows whose class the model has seen."""
    rows, labels = zip(*[(row, label) for row, label in examples if label in model.classes_])
    loss = log_loss(labels, model.predict_proba(rows), labels=model.classes_)
    return model.score(*zip(*examples)), loss


def trial(model_type, examples, seed):
    shuffled = random.Random(seed).sample(examples, len(examples))
    first = model_type().fit(*zip(*shuffled[:FIRST_ROWS]))
    checked = shuffled[FIRST_ROWS:][:CHECKED_ROWS]
    tested = shuffled[FIRST_ROWS + CHECKED_ROWS :][:TESTED_ROWS]
    return {policy: judged(teach(deepcopy(first), checked, policy), tested) for policy in POLICIES}


def main(paths):
    print("| Data | Model | Taught " + " | ".join(POLICIES) + " |")
    for path in map(Path, paths):
        examples = read_examples(path)
        plain_type = TextNB if isinstance(examples[0][0], str) else MixedNB
        for model_type in plain_type, CalibratedNB:
            trials = [trial(model_type, examples, seed) for seed in SEEDS]
            cells = [path.name.removesuffix(".csv.gz"), model_type.__name__]
            for policy in POLICIES:
                accuracies, losses = zip(*[results[policy] for results in trials])
                cells.append(f"{mean(accuracies):.1%}, {mean(losses):.2f}")
            print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
