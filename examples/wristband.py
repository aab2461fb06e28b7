"""Ship a model to a wristband, adapt it to its owner, survive a restart, and merge at home.

The people are made up. All that the device does here also runs on MicroPython.
"""

import os
import random
import runpy
import tempfile
from pathlib import Path

import pynb
from pynb.export import to_source

# The steps a minute and the pulse, in each activity.
MOST_PEOPLE = {"resting": (5, 70), "walking": (105, 100), "running": (165, 155)}
OWNER = {"resting": (5, 55), "walking": (85, 75), "running": (125, 115)}  # slow, and very fit
SHIPPED_ROWS = 3000
OWNER_ROWS = 30
OWNER_WEIGHT = SHIPPED_ROWS / OWNER_ROWS  # Together, they count as much as all that was shipped.

generator = random.Random(0)


def measurements(person, count):
    labels = [list(person)[number % len(person)] for number in range(count)]
    rows = [[abs(generator.gauss(usual, 8)) for usual in person[label]] for label in labels]
    return rows, labels


def accuracy(model, rows, labels):
    return sum(guess == label for guess, label in zip(model.predict(rows), labels)) / len(rows)


def save(text, path):
    """Write beside the old file and then swap them, so that a power cut leaves one whole."""
    with open(path + ".new", "w") as file:
        file.write(text)
    os.rename(path + ".new", path)  # On Windows, os.replace does this.


def main(folder):
    # At home: train on many people, and export one file.
    shipped = pynb.GaussianNB().fit(*measurements(MOST_PEOPLE, SHIPPED_ROWS))
    Path(folder, "activity.py").write_text(to_source(shipped))

    # On the device, where this is `from activity import dumps, loads, model`.
    activity = runpy.run_path(f"{folder}/activity.py")
    model = activity["model"]
    news = model.blank()
    test = measurements(OWNER, 300)
    print(f"as shipped:      right about its owner {accuracy(model, *test):.0%} of the time")

    rows, labels = measurements(OWNER, OWNER_ROWS)
    for row, label in zip(rows, labels):
        model.partial_fit([row], [label], sample_weight=[OWNER_WEIGHT])
        news.partial_fit([row], [label])  # At home, the owner counts like anyone else.
    print(f"after {OWNER_ROWS} rows:   {accuracy(model, *test):.0%}")
    save(activity["dumps"](model), f"{folder}/model.json")
    save(activity["dumps"](news), f"{folder}/news.json")

    # The battery runs out, and the device starts again.
    activity = runpy.run_path(f"{folder}/activity.py")
    with open(f"{folder}/model.json") as file:
        model = activity["loads"](file.read())
    print(f"after a restart: {accuracy(model, *test):.0%}")

    # At home again: only the new rows have come back, so the shipped ones do not count twice.
    merged = shipped.merge(pynb.load(f"{folder}/news.json"))
    print(f"at home:         {sum(merged.class_count_):,.0f} rows")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(name)
