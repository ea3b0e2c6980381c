// The sums behind the chart.

import assert from "node:assert/strict";
import { test } from "node:test";
import { monthsOf, totalsOf } from "../../../daemon/web/totals.js";

const paid = (date, total, currency = "USD", hasReceipt = false) => ({ date, currency, counted: currency && !hasReceipt ? total : null });

test("sums are exact, keep currencies apart, and count a payment once", () => {
  const totals = totalsOf([
    paid("2025-03-01", "7.00", "EUR"),
    paid("2025-03-01", "0.10"),
    paid("2025-03-09", "0.20"),
    paid("2025-03-08", "0.20", "USD", true),
    paid("2025-04-01", "-0.05"),
    paid("2025-04-02", null),
    paid("2025-04-03", "9.00", null),
    paid("2025-04-03", "1.235", "KWD"),
  ]);
  assert.deepEqual(totals.map(({ currency, sum }) => [currency, sum]), [["USD", 2500], ["EUR", 70_000], ["KWD", 12_350]]);
  assert.deepEqual([...totals[0].months], [["2025-03", 3000], ["2025-04", -500]]);
});

test("empty months are drawn, unless there are years of them", () => {
  const months = (...dates) => monthsOf(totalsOf(dates.map((date) => paid(date, "1.00")))[0]);
  assert.deepEqual(months("2026-01-31", null, "2025-11-30"), ["2025-11", "2025-12", "2026-01", null]);
  assert.deepEqual(months("2026-01-01", "2009-05-01"), ["2009-05", "2026-01"]);
  assert.deepEqual(months(null), [null]);
});
