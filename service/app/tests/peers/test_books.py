import csv
import datetime
import io
import json
import zipfile
from collections import defaultdict
from decimal import Decimal

import openpyxl
from year import Year


def sums_of(rows):
    sums = defaultdict(Decimal)
    for row in rows:
        if row["counted"] not in ("", None):
            for key in "all", row["vendor"], str(row["date"])[:7]:
                sums[f"{row['currency']} {key}"] += Decimal(str(row["counted"]))
    return sums


def test_a_year_adds_up_to_the_cent_in_every_form(sandbox):
    expected = Year(sandbox.inbox).fill()
    sheet = sandbox.dz("receipts", "--out", "-")
    assert sums_of(csv.DictReader(io.StringIO(sheet))) == expected
    for by in "vendor", "month":
        for sum in json.loads(sandbox.dz("receipts", "--by", by, "--json"))["sums"]:
            assert Decimal(sum["total"]) == expected[f"{sum['currency']} {sum['key']}"]

    sandbox.dz("receipts", "--year", 2025, "--bundle", sandbox.root / "2025.zip")
    bundle = zipfile.ZipFile(sandbox.root / "2025.zip")
    assert bundle.testzip() is None
    sheet = bundle.read("receipts.csv").decode()
    assert sums_of(csv.DictReader(io.StringIO(sheet))) == expected
    book = openpyxl.load_workbook(io.BytesIO(bundle.read("receipts.xlsx")))
    columns, *rows = book["Receipts"].rows
    names = [cell.value for cell in columns]
    assert (
        sums_of(dict(zip(names, (it.value for it in row))) for row in rows) == expected
    )
    for day, vendor, _, total, _, _, file, *_ in rows:
        assert isinstance(day.value, datetime.datetime) and total.data_type == "n"
        assert file.value.startswith(f"papers/{day.value:%Y-%m-%d}-")
        assert file.hyperlink.target.replace("\\", "/") == file.value
        assert bundle.read(file.value).decode().startswith(vendor.value)


def test_no_cell_of_the_workbook_is_a_formula(sandbox):
    (sandbox.inbox / "a.txt").write_text(
        "Fern Cafe\nReceipt\nTotal  €3.00\nCash  €5.00"
    )
    sandbox.dz("correct", sandbox.inbox / "a.txt", "--vendor", "=1+1")
    sandbox.dz("receipts", "--bundle", sandbox.root / "a.zip")
    workbook = zipfile.ZipFile(sandbox.root / "a.zip").read("receipts.xlsx")
    cell = openpyxl.load_workbook(io.BytesIO(workbook))["Receipts"]["B2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
