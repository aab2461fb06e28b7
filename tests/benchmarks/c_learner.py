"""The figures of docs/learner-c.md. Run `PYNB_ALL_TESTS=1 python -m tests.benchmarks.c_learner`."""

import tempfile
from pathlib import Path

from pynb import GaussianNB
from pynb.datasets import load_iris
from pynb.export import to_source
from tests.export.c_learner.board import CHIPS, footprint
from tests.export.c_learner.lives import errors_after, life_on_an_uno

CYCLES_A_MILLISECOND = 16_000


def main(folder):
    X, y = load_iris()
    iris = GaussianNB().fit(X, y)
    print(f"The header for iris has {len(to_source(iris, 'c').splitlines())} lines.")
    for chip in CHIPS:
        print(chip, footprint(iris, chip, folder))

    life = life_on_an_uno(iris, X, y, folder)
    print(f"On an Uno, after 10,000 rows, the largest error is {life.largest_error:.1e}.")
    print(f"A row takes {life.cycles_to_learn / CYCLES_A_MILLISECOND:.1f} ms to learn,")
    print(f"and {life.cycles_to_predict / CYCLES_A_MILLISECOND:.1f} ms to predict.")
    print(f"The stack reaches {life.stack} bytes.")

    for name, error in errors_after(100_000_000, folder).items():
        print(f"After 1e8 rows, the largest error of a {name} is {error:.1e}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
