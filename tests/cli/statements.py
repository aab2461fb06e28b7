"""A made-up year of a bank account, in which each transaction is booked to a budget heading."""

import random
from datetime import date, timedelta
from typing import NamedTuple

HEADER = "Date,Description,Debit,Credit,Account\n"
TOWNS = ["LEEDS", "YORK", "HULL", "RIPON", "OTLEY"]


class Payee(NamedTuple):
    name: str
    account: str
    usual_amount: float  # negative if money comes in
    first_month: int = 1


MONTHLY = [
    Payee("SO HOLT LETTINGS", "rent", 950),
    Payee("DD NORTHERN POWER", "utilities", 85),
    Payee("DD DALE WATER", "utilities", 32),
    Payee("DD TALKLINE MOBILE", "phone", 18),
    Payee("BACS MILLBROOK LTD PAYROLL", "salary", -2400),
    Payee("DD IRONWORKS GYM", "sport", 29, first_month=4),
]
BY_CARD = [
    *(Payee(name, "groceries", 38) for name in ["GREENMART", "VALUE FOODS", "CORNER PANTRY"]),
    *(Payee(name, "eating out", 14) for name in ["BEAN THERE CAFE", "PIZZA YARD", "NOODLE BAR"]),
    *(Payee(name, "transport", 30) for name in ["RAILWAYS ONLINE", "RIDGE FUEL", "CITY CABS"]),
    *(Payee(name, "shopping", 45) for name in ["PAGE AND QUILL", "THREADS", "MEGASTORE"]),
    Payee("MEGASTORE", "groceries", 45),  # Nothing tells these two apart, so some must be missed.
    Payee("THREADS", "refund", -45),  # Only the column of the amount tells it from a purchase.
    Payee("WELLNESS PHARMACY", "health", 11),
    Payee("FARM SHOP", "groceries", 22, first_month=7),
]


def year_of_statements(seed=0):
    """Twelve lists of lines, each oldest first."""
    rng = random.Random(seed)
    months = [[] for _ in range(12)]
    for day in (date(2023, 1, 1) + timedelta(n) for n in range(365)):
        due = [payee for k, payee in enumerate(MONTHLY) if day.day == 1 + 4 * k]
        for payee in due + rng.choices(BY_CARD, k=rng.randrange(1, 5)):
            if day.month >= payee.first_month:
                months[day.month - 1].append(line_of(day, payee, rng))
    return months


def line_of(day, payee, rng):
    if payee in MONTHLY:
        description = f"{payee.name} REF {rng.randrange(10**6)}"
        amount = payee.usual_amount
    else:
        description = f"CARD PAYMENT {payee.name} {rng.choice(TOWNS)} {rng.randrange(10**4)}"
        amount = payee.usual_amount * rng.lognormvariate(0, 0.5)
    debit, credit = (f"{amount:.2f}", "") if amount > 0 else ("", f"{-amount:.2f}")
    return f"{day:%d/%m/%Y},{description},{debit},{credit},{payee.account}\n"
