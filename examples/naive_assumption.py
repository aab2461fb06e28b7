"""A copy of a column adds no knowledge, but counts as evidence.

Run: python -m examples.naive_assumption
"""

import random
from statistics import mean

from pynb import CalibratedNB, GaussianNB
from pynb.metrics import log_loss

rng = random.Random(0)
y = [0, 1] * 2000
signal = [rng.gauss(label, 1) for label in y]

print("copies  accuracy  confidence  log loss  with CalibratedNB")
for copies in (0, 1, 3, 9):
    X = [[x] + [x + rng.gauss(0, 0.05) for _ in range(copies)] for x in signal]
    model = GaussianNB().fit(X[:2000], y[:2000])
    accuracy, posteriors = model.score(X[2000:], y[2000:]), model.predict_proba(X[2000:])
    confidence, loss = mean(map(max, posteriors)), log_loss(y[2000:], posteriors)
    cured = log_loss(y[2000:], CalibratedNB().fit(X[:2000], y[:2000]).predict_proba(X[2000:]))
    print(f"{copies:6}  {accuracy:8.3f}  {confidence:10.3f}  {loss:8.3f}  {cured:17.3f}")
