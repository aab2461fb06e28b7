"""Clean clusters, then the same labels on two sets of clusters. Run: python -m examples.blobs"""

from pynb import GaussianNB
from pynb.datasets import make_blobs, train_test_split


def held_out_accuracy(X, y):
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=111)
    return GaussianNB().fit(X_train, y_train).score(X_test, y_test)


print(
    "clean:",
    held_out_accuracy(*make_blobs(n_samples=10_000, n_features=3, centers=4, random_state=123)),
)

X, y = make_blobs(n_samples=80, n_features=4, centers=5, random_state=123)
X_noise, y_noise = make_blobs(n_samples=20, n_features=4, centers=5, random_state=1)
print("noisy:", held_out_accuracy(X + X_noise, y + y_noise))
