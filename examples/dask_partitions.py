"""Past one machine: fit each partition on a Dask worker, and fold the models with `merge`.

Rows stay where they were made or read. Only the models travel, and their size does not grow with
the rows. Needs `pip install "dask[distributed]"`.
"""

import sys
from pathlib import Path

import dask.bag
from dask.distributed import Client, LocalCluster

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))  # so that a bare checkout will do

from pynb import GaussianNB
from pynb.datasets import make_blobs

PARTITIONS = range(8)


def read_partition(number):
    """Stands for reading one file of many. No partition holds every class."""
    X, y = make_blobs(n_samples=5000, centers=[[0, 0], [1, 2]], random_state=number)
    return X, [(label + number) % 3 for label in y]


def fit_partition(number):
    return GaussianNB().fit(*read_partition(number))


def fit_on_cluster():
    # For several machines, give Client the address of your scheduler instead.
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster),
    ):
        return (
            dask.bag.from_sequence(PARTITIONS).map(fit_partition).fold(GaussianNB.merge).compute()
        )


if __name__ == "__main__":
    folded = fit_on_cluster()

    X, y = [], []
    for rows, labels in map(read_partition, PARTITIONS):
        X += rows
        y += labels
    whole = GaussianNB().fit(X, y)

    pairs = zip(folded.predict_proba(X), whole.predict_proba(X))
    gap = max(abs(p - q) for ours, theirs in pairs for p, q in zip(ours, theirs))
    print("rows in each class, merged: ", folded.class_count_)
    print("rows in each class, one fit:", whole.class_count_)
    print(f"largest difference between their posteriors: {gap:.1e}")
