"""Both libraries' answers. Needs scikit-learn. Run: python -m examples.beside_sklearn"""

import random

from sklearn import naive_bayes

from pynb import GaussianNB
from pynb.datasets import load_iris

X, y = load_iris()
ours, theirs = GaussianNB().fit(X, y), naive_bayes.GaussianNB().fit(X, y)
print("row  pynb                     scikit-learn")
for number in (0, 52, 70, 133):
    answers = [model.predict_proba([X[number]])[0] for model in (ours, theirs)]
    print(f"{number:3} ", "  ".join(" ".join(f"{p:.5f}" for p in answer) for answer in answers))

# scikit-learn's smoothing grows with the widest column, so a column of timestamps drowns the rest.
clock = random.Random(0)
stamped = [row + [1.7e9 + clock.uniform(0, 3e7)] for row in X]
for name, model in [("pynb", ours), ("scikit-learn", theirs)]:
    print(
        f"accuracy of {name} with a timestamp column: {model.fit(stamped, y).score(stamped, y):.2f}"
    )
