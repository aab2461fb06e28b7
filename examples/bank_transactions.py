"""A sorter that admits doubt and takes a correction. Run: python -m examples.bank_transactions"""

from pathlib import Path
from tempfile import TemporaryDirectory

from pynb import TextNB, load, save

# Payments that are already sorted. Every business is made up.
SORTED = {
    "groceries": [
        "QUILLBERRY MARKET 0412",
        "QUILLBERRY MARKET 0977",
        "FENWHISTLE BAKERY",
        "FENWHISTLE BAKERY 22",
    ],
    "transport": [
        "ZORVALE RAIL TICKET",
        "ZORVALE RAIL PASS",
        "PLIMTOCK FUEL 18",
        "PLIMTOCK FUEL 31",
    ],
    "home": ["DRAVENMOOR WATER BILL", "OSKELLY POWER BILL", "OSKELLY POWER BILL"],
}
SLIP = "THRUMBLEWICK HARDWARE"  # filed under groceries by mistake
SORTED["groceries"].append(SLIP)


def show(model, payees):
    for payee, category in zip(payees, model.predict(payees, min_confidence=0.7)):
        print(f"  {payee:28} {category or '(left unsorted)'}")


# A payee's name is strong evidence even if it was seen once, so smooth lightly.
# The pattern drops numbers.
model = TextNB(alpha=0.1, token_pattern=r"[^\W\d]+")
for category, payees in SORTED.items():
    model.partial_fit(payees, [category] * len(payees))

print("This month:")
show(
    model,
    ["QUILLBERRY MARKET 1203", "ZORVALE RAIL 0412", "VEXMIRE CINEMA", "THRUMBLEWICK HARDWARE 7"],
)

# A correction unlearns the wrong answer and learns the right one.
# A new category needs no announcing.
model.forget([SLIP], ["groceries"]).partial_fit([SLIP], ["home"])
model.partial_fit(["VEXMIRE CINEMA"], ["fun"])

with TemporaryDirectory() as folder:  # A real sorter would keep the file.
    save(model, Path(folder) / "sorter.json")
    print("Next month, from the saved model:")
    show(
        load(Path(folder) / "sorter.json"),
        ["THRUMBLEWICK HARDWARE 9", "VEXMIRE CINEMA 2", "NUMBRAY DENTAL"],
    )
