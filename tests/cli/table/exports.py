"""Made-up payments and tickets, laid out as banks and ticket systems of many countries export them.

Each has a last column of labels, as a user would add it.
"""

import random
from datetime import datetime, timedelta
from typing import NamedTuple

PAYEES = {
    "Oakmart": "food",
    "Lime & Thyme": "food",
    "O'Neill's Deli": "food",
    "Northrail": "travel",
    "Sunfuel": "travel",
    "Dockside Water": "bills",
    "Brightline Power": "bills",
    "Acme Payroll": "income",
}
ISSUES = {
    "cannot log in after the password reset": "accounts",
    "my invoice shows the wrong total, please check": "billing",
    'the app shows "error 500" and closes': "bugs",
}


class Payment(NamedTuple):
    time: datetime
    payee: str
    amount: float  # Below 0 for money that was spent.
    balance: float
    reference: int
    issue: str
    team: str
    label: str


def payments(count, seed=0):
    rng = random.Random(seed)
    time = datetime(2024, 1, 3, 9)
    balance = 2500.0
    for number in range(count):
        payee = rng.choice(list(PAYEES)) if number >= len(PAYEES) else list(PAYEES)[number]
        label = PAYEES[payee]
        amount = (
            rng.randrange(100_000, 300_000) if label == "income" else -rng.randrange(99, 30_000)
        )
        time += timedelta(seconds=rng.randrange(90_000))
        balance = round(balance + amount / 100, 2)
        issue = rng.choice(list(ISSUES))
        reference = rng.randrange(100_000, 999_999)
        yield Payment(time, payee, amount / 100, balance, reference, issue, ISSUES[issue], label)


def german(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


def nordic(number):
    return german(number).replace(".", "\xa0")


def swiss(number):
    return f"{number:,.2f}".replace(",", "'")


def spent(payment, spell="{:.2f}".format):
    return spell(-payment.amount) if payment.amount < 0 else ""


def received(payment, spell="{:.2f}".format):
    return spell(payment.amount) if payment.amount > 0 else ""


def in_brackets(number):
    return f"${number:,.2f}" if number > 0 else f"(${-number:,.2f})"


def month(payment, names):
    return names.split()[payment.time.month - 1]


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


class Export(NamedTuple):
    header: str
    row: object  # Makes a line from a payment and its number.
    kinds: str  # A letter for each column: Number, Category, Text, Ignored or Empty.
    above: str = ""
    below: str = ""

    def text(self, payments):
        lines = [self.row(payment, number) for number, payment in enumerate(payments, 1)]
        header = [self.header] if self.header else []
        return self.above + "\n".join(header + lines) + "\n" + self.below


EXPORTS = {
    "American, with a summary on top": Export(
        "Date,Description,Amount,Running Bal.,Category",
        lambda p, n: (
            f'{p.time:%m/%d/%Y},"{p.payee.upper()} {p.reference}","{p.amount:,.2f}",'
            f'"{p.balance:,.2f}",{p.label}'
        ),
        "ITNN",
        above=(
            'Description,,Summary Amt.\nBeginning balance as of 01/01/2024,,"2,500.00"\n'
            'Total credits,,"9,000.00"\nTotal debits,,"-8,000.00"\n\n'
        ),
    ),
    "American, with trailing commas": Export(
        "Details,Posting Date,Description,Amount,Check or Slip #,Category",
        lambda p, n: (
            f'{"DEBIT" if p.amount < 0 else "CREDIT"},{p.time:%m/%d/%Y},"{p.payee}",{p.amount},'
            f"{1000 + 7 * n if n % 9 == 0 else ''},{p.label},"
        ),
        "CICNI",
    ),
    "American, without a header": Export(
        "",
        lambda p, n: (
            f'"{p.time:%m/%d/%Y}","{p.amount:.2f}","*","","PURCHASE AUTHORIZED ON {p.time:%m/%d} '
            f'{p.payee} S{p.reference} CARD 4071","{p.label}"'
        ),
        "INCET",
    ),
    "American card": Export(
        "Transaction Date,Posted Date,Card No.,Description,Debit,Credit,Category",
        lambda p, n: (
            f"{p.time:%Y-%m-%d},{'Pending' if n < 3 else p.time.date()},{[4071, 9912][n % 2]},"
            f"{p.payee.split()[0]}*{p.reference},{spent(p)},{received(p)},{p.label}"
        ),
        "IICTNN",
    ),
    "American broker": Export(
        "Run Date,Action,Amount ($),Zip Code,Category",
        lambda p, n: (
            f" {p.time.month}/{p.time.day}/{p.time:%y}, {p.payee},{quoted(in_brackets(p.amount))},"
            f"{[10001, 60601, 94110][n % 3]},{p.label}"
        ),
        "ICNC",
        above="\n\n\nBrokerage\n\n",
        below='\n\n"These data are yours, and not to be shared."\n\n"Downloaded today"\n',
    ),
    "British, with a sort code": Export(
        "Transaction Date,Type,Sort Code,Account Number,Description,Debit,Credit,Balance,Category",
        lambda p, n: (
            f"{p.time:%d/%m/%Y},{['DEB', 'DD', 'FPI'][n % 3]},'30-99-50,12345678,{p.payee},"
            f"{spent(p)},{received(p)},{p.balance},{p.label}"
        ),
        "ICCCCNNN",
    ),
    "British, in pounds": Export(
        '"Date","Description","Paid out","Paid in","Balance","Category"',
        lambda p, n: (
            f'"{p.time:%d %b %Y}","{p.payee}","{spent(p, "£{:.2f}".format)}",'
            f'"{received(p, "£{:.2f}".format)}","£{p.balance:.2f}","{p.label}"'
        ),
        "ICNNN",
        above='"Account Name:","Current ****1234"\n"Account Balance:","£5.00"\n\n',
    ),
    "British app": Export(
        "Transaction ID,Date,Time,Name,Emoji,Amount,Currency,Notes and #tags,Category",
        lambda p, n: (
            f"tx_0000A{p.reference:x},{p.time:%d/%m/%Y},{p.time:%H:%M},{p.payee},"
            f"{'🍔' * (p.label == 'food')},{p.amount},GBP,,{p.label}"
        ),
        "IIICCNCE",
    ),
    "German, with details on top": Export(
        '"Buchungstag";"Wertstellung";"Empfänger";"Kontonummer";"Betrag (EUR)";"Kategorie";',
        lambda p, n: (
            f'"{p.time:%d.%m.%y}";"{p.time:%d.%m.%Y}";"{p.payee}";"{len(p.payee) * 7654321}";'
            f'"{german(p.amount)}";"{p.label}";'
        ),
        "IICCN",
        above=(
            '"Kontonummer:";"XX00 1234 / Girokonto";\n""\n"Von:";"01.01.2024";\n'
            '"Bis:";"31.03.2024";\n"Kontostand vom 31.03.2024:";"1.234,00 EUR";\n""\n'
        ),
    ),
    "German, with a letterhead and balances": Export(
        "Buchung;Auftraggeber;Kundenreferenz;Saldo;Währung;Betrag;Währung;Kategorie",
        lambda p, n: (
            f"{p.time:%d.%m.%Y};{p.payee};{p.reference if n % 20 else 'NOTPROVIDED'};"
            f"{german(p.balance)} €;EUR;{german(p.amount)};EUR;{p.label}"
        ),
        "ICINCNC",
        above=(
            "Umsatzanzeige;Datei erstellt am: 01.04.2024 10:00\n\nIBAN;XX00 1234\nKontoname;Giro\n"
            "Bank;Beispiel\nZeitraum;01.01.2024 - 31.03.2024\nSaldo;1.234,00;EUR\n"
            "\nSortierung;Datum absteigend\n\nHier sind, wie immer, nur gebuchte Umsätze.\n\n"
        ),
        below="\nAlter Kontostand;2.500,00 EUR\nNeuer Kontostand;1.234,00 EUR\n",
    ),
    "Swiss": Export(
        "Datum;Text;Belastung;Gutschrift;Kategorie",
        lambda p, n: (
            f"{p.time:%d}. {month(p, 'Januar Februar März April')} 2024;{p.payee};"
            f"{spent(p, swiss)};{received(p, lambda x: 'CHF ' + swiss(x))};{p.label}"
        ),
        "ICNN",
        above="sep=;\n",
    ),
    "French": Export(
        "Date;Libellé;Débit euros;Crédit euros;Catégorie",
        lambda p, n: (
            f'{p.time.day} {month(p, "janv. févr. mars avr.")} 2024;"PAIEMENT PAR CARTE\n'
            f'X4071 {p.payee} {p.time:%d/%m}\n\n";'
            f"{spent(p, nordic)};{received(p, nordic)};{p.label}"
        ),
        "ITNN",
        above=(
            "\nTéléchargement du 01/04/2024;\n\n\nCompte de Dépôt carte n° 0123;\n"
            "Solde au 01/04/2024 1 234,00 €\n\nListe des opérations du compte;\n\n"
        ),
    ),
    "Dutch": Export(
        '"Datum","Naam","Rekening","Af Bij","Bedrag (EUR)","Categorie"',
        lambda p, n: (
            f'"{p.time:%Y%m%d}","{p.payee}","XX00BANK0123","{"Af" if p.amount < 0 else "Bij"}"'
            f',"{german(abs(p.amount)).replace(".", "")}","{p.label}"'
        ),
        "ICCCN",
    ),
    "Dutch, with tabs and no header": Export(
        "",
        lambda p, n: (
            f"EUR\t{p.time:%Y%m%d}\t{german(p.amount).replace('.', '')}\t"
            f"BEA NR:{p.reference} {p.time:%d.%m.%y/%H.%M} {p.payee},PAS123\t{p.label}"
        ),
        "CINT",
    ),
    "Swedish": Export(
        "Radnummer;Bokföringsdag;Text;Belopp;Saldo;Kategori",
        lambda p, n: (
            f"{n};{p.time:%Y/%m/%d};{p.payee};{nordic(p.amount).replace('-', '−')};"
            f"{nordic(p.balance)} kr;{p.label}"
        ),
        "IICNN",
        above="* Transaktioner Period 2024-01-01 – 2024-03-31\n",
    ),
    "Polish": Export(
        "#Data operacji;#Opis operacji;#Numer konta;#Kwota;#Kategoria;",
        lambda p, n: (
            f"{p.time:%Y-%m-%d};\"{p.payee}\";'{len(p.payee):02}102010260000042270201111';"
            f"{nordic(p.amount)} PLN;{p.label};"
        ),
        "ICCN",
        above="Bank S.A.;\n\n#Klient;\nKLIENT;\n\n#Waluta;#Wpływy;#Wydatki;\nPLN;9,00;-8,00;\n\n",
        below="\n;;#Saldo końcowe;1 234,00 PLN;\n\nDokument nie wymaga podpisu.\n",
    ),
    "Brazilian": Export(
        "Data;Lançamento;Identificador;Valor;Categoria",
        lambda p, n: (
            f"{p.time:%d/%m/%Y};{p.payee};{p.reference:08x}-{n:04}-4bd1;"
            f"{'-' * (p.amount < 0)}R$ {german(abs(p.amount))};{p.label}"
        ),
        "ICIN",
    ),
    "Indian": Export(
        "Date,Narration,Chq./Ref.No.,Withdrawal Amt.,Deposit Amt.,Category",
        lambda p, n: (
            f"{p.time:%d-%b-%y},UPI/{p.reference}/{p.payee.split()[0]}@bank,{p.reference:016},"
            f"{spent(p)},{received(p)},{p.label}"
        ),
        "ITINN",
        above="BANK Ltd.,,,Page No: 1,,\n,,,,,\n" + ",,,Branch: Main Road,,\n" * 22 + ",,,,,\n",
        below=",,,,,\nSTATEMENT SUMMARY,,,,,\nOpening Balance,,,Debits,Credits,\n2500,,,80,90,\n",
    ),
    "Japanese": Export(
        "日付,内容,出金(円),入金(円),分類",
        lambda p, n: (
            f"{p.time.year}年{p.time.month}月{p.time.day}日,{p.payee},"
            f"{spent(p, lambda x: quoted(f'{x * 100:,.0f}'))},"
            f"{received(p, lambda x: quoted(f'{x * 100:,.0f}'))},{p.label}"
        ),
        "ICNN",
    ),
    "Australian, without a header": Export(
        "",
        lambda p, n: (
            f'{p.time:%d/%m/%Y},"{p.amount:+.2f}","{p.payee}","{p.balance:+.2f}",{p.label}'
        ),
        "INCN",
    ),
    "a payment service": Export(
        "id,created,amount,card_last4,description,account",
        lambda p, n: (
            f"ch_{p.reference:x},{(p.time - datetime(1970, 1, 1)).total_seconds():.0f},{p.amount},"
            f'="{[71, 4242][n % 2]:04}",{p.payee},{p.label}'
        ),
        "IINCC",
    ),
    "an issue tracker": Export(
        "Summary,Issue key,Issue id,Priority,Created,Version,Labels,Labels,Description,Team",
        lambda p, n: (
            f"{quoted(p.issue)},{['OPS', 'WEB'][n % 2]}-{n},{10_000 + 3 * n},P{n % 4},"
            f"{p.time:%d/%b/%y %I:%M %p},iOS 17.{n % 5},{'ui' * (n % 2)},,"
            + quoted(f"Hello,\n\n{p.issue}, as before.\nThanks, {p.payee}")
            + f",{p.team}"
        ),
        "TIICICCET",
    ),
    "a service desk": Export(
        '"number","opened_at","short_description","priority","location","caller","group"',
        lambda p, n: (
            f'"INC{10_000 + n:07}","{p.time}",{quoted(p.issue)},'
            f'"{"4 - Very low" if n % 25 else "1 - Critical"}","Room {140 + n % 12}",'
            f'"user{p.reference}@{["a", "b"][n % 2]}.example","{p.team}"'
        ),
        "IITCCI",
    ),
    "a help desk": Export(
        "Ticket #,Subject,Requested,Updated,Replies,Satisfaction,Group",
        lambda p, n: (
            f"#{4000 + 3 * n},{quoted(p.issue)},{p.time:%Y-%m-%dT%H:%M:%S}.000+01:00,"
            f'"{p.time:%b %d, %Y %I:%M %p}",{n % 5},{["-", "Good"][n % 2]},{p.team}'
        ),
        "ITIINC",
    ),
    "a mailbox": Export(
        "Date\tSubject\tSize\tFolder",
        lambda p, n: (
            f"{p.time:%a, %d %b %Y %H:%M:%S} +0000 (UTC)\tRe: {p.issue}\t"
            f"{p.reference % 90} KB\t{p.team}"
        ),
        "ITN",
    ),
}
