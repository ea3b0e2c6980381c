"""Writes a made-up year of papers into a folder, and prints what they come to."""

import json
import random
import sys
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

PAPERS = 300
SHOPS = {
    "Juniper Market": "EUR",
    "Fern Cafe": "GBP",
    "Maple Hardware": "CAD",
    "Sakura Stationery": "JPY",
}
SUPPLIERS = {"Copperline Ltd": "GBP", "Nordlicht GmbH": "EUR", "Quillware Inc": "USD"}


class Year:
    def __init__(self, folder):
        self.folder, self.dice, self.written = folder, random.Random(7), 0
        self.sums = defaultdict(Decimal)

    def write(self, *lines):
        self.written += 1
        (self.folder / f"download ({self.written}).txt").write_text("\n".join(lines))
        return lines

    def spend(self, vendor, currency, day, amount):
        for key in "all", vendor, f"{day:%Y-%m}":
            self.sums[f"{currency} {key}"] += amount

    def price(self, currency):
        cents = Decimal(self.dice.randint(150, 99_000))
        return cents if currency == "JPY" else cents.scaleb(-2)

    def day(self):
        return date(2025, 1, 1) + timedelta(self.dice.randrange(330))

    def till(self, is_refund):
        shop, currency = self.dice.choice(list(SHOPS.items()))
        day, amount = self.day(), self.price(currency) * (-1 if is_refund else 1)
        self.spend(shop, currency, day, amount)
        return self.write(
            shop,
            f"{'Refund receipt' if is_refund else 'Receipt'} no. {5000 + self.written}",
            f"{day} 12:{self.written % 60:02}",
            f"Total  {currency} {amount:,}",
            "Paid by card",
        )

    def invoice(self, vendor, currency, day, amount):
        number = f"IN-{1000 + self.written}"
        self.spend(vendor, currency, day, amount)
        lines = self.write(
            vendor,
            f"Invoice no. {number}",
            f"Invoice date: {day}",
            f"Total due  {currency} {amount:,}",
            f"Payment due {day + timedelta(30)}",
        )
        return number, lines

    def payment(self, vendor, currency, day, amount, number):
        self.write(
            vendor,
            f"Receipt no. {7000 + self.written}",
            f"Date paid: {day}",
            f"Payment for invoice {number}",
            f"Amount paid  {currency} {amount:,}",
            "Thank you for your payment",
        )

    def subscription(self):
        """Each month has its invoice, its receipt, or both."""
        for month in range(1, 13):
            purchase = "Cloudberry Ltd", "EUR", date(2025, month, 2), Decimal("9.99")
            number = f"IN-{month:04}"
            if month % 3 == 2:
                self.spend(*purchase)
            else:
                number, _ = self.invoice(*purchase)
            if month % 3 != 1:
                self.payment(*purchase, number)

    def fill(self):
        self.subscription()
        while self.written < PAPERS:
            if self.dice.random() < 0.6:
                lines = self.till(is_refund=self.dice.random() < 0.1)
            else:
                vendor, currency = self.dice.choice(list(SUPPLIERS.items()))
                day = self.day().replace(day=self.dice.randint(1, 15))
                amount = self.price(currency)
                number, lines = self.invoice(vendor, currency, day, amount)
                if self.dice.random() < 0.5:
                    self.payment(vendor, currency, day + timedelta(9), amount, number)
            if self.dice.random() < 0.1:
                self.write(*lines, "Downloaded again")
        return self.sums


if __name__ == "__main__":
    print(json.dumps(Year(Path(sys.argv[1])).fill(), default=str))
