"""One row classified by hand, beside the model's answer. Run: python -m examples.by_hand"""

from math import log
from statistics import mean, pvariance

from pynb import GaussianNB
from pynb.datasets import make_blobs
from pynb.probability import bayes_theorem, gaussian_pdf, naive_probability

X, y = make_blobs(n_samples=100, centers=2, n_features=2, random_state=1)
row = X[0]

priors, likelihoods = [], []
for label in (0, 1):
    members = [each for each, its_label in zip(X, y) if its_label == label]
    densities = [
        gaussian_pdf(x, mean(column), pvariance(column)) for x, column in zip(row, zip(*members))
    ]
    priors.append(len(members) / len(X))
    likelihoods.append(naive_probability(densities))
evidence = sum(prior * likelihood for prior, likelihood in zip(priors, likelihoods))

model = GaussianNB().fit(X, y)
[joint_logs], [posteriors] = model.predict_joint_log_proba([row]), model.predict_proba([row])
for label, (prior, likelihood) in enumerate(zip(priors, likelihoods)):
    posterior = bayes_theorem(prior, likelihood, evidence)
    joint = log(prior * likelihood)
    print(f"class {label} by hand:  joint log {joint:.9f}, posterior {posterior:.3g}")
    joint, posterior = joint_logs[label], posteriors[label]
    print(f"class {label} by model: joint log {joint:.9f}, posterior {posterior:.3g}")
