"""Numbers, names and gaps in one table. Run: python -m examples.penguins"""

import csv
from pathlib import Path
from statistics import mean

from pynb import MixedNB
from pynb.metrics import cross_val_score


def typed(column, cell):
    if cell == "NA":
        return None
    return cell if column in ("species", "island", "sex") else float(cell)


with open(Path(__file__).parent / "data" / "penguins.csv", encoding="utf-8", newline="") as file:
    penguins = [
        {column: typed(column, cell) for column, cell in row.items()}
        for row in csv.DictReader(file)
    ]
species = [penguin.pop("species") for penguin in penguins]

print(
    f"{len(penguins)} penguins, {sum(None in penguin.values() for penguin in penguins)} with gaps"
)
print(f"five-fold accuracy: {mean(cross_val_score(MixedNB(), penguins, species, cv=5)):.3f}\n")
print(
    MixedNB()
    .fit(penguins, species)
    .explain({"island": "Dream", "bill_length_mm": 49.0, "sex": None})
)
