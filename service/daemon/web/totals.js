// Adds up receipts by currency and month. Currencies are never mixed.

/** @import {Receipt} from "./types.js" */

/** Sums are in parts of a unit, which add exactly.
 * @typedef {{currency: string, sum: number, rows: number, months: Map<string?, number>}} Total */

/** The parts in a unit. No currency has more than four decimals. */
export const PARTS = 10_000;

/** A span longer than this shows only the months that have a receipt. */
const MOST_MONTHS = 36;

/** The commonest currency first. @param {Receipt[]} receipts */
export function totalsOf(receipts) {
  /** @type {Map<string, Total>} */
  const totals = new Map();
  for (const { currency, date, counted: amount } of receipts) {
    if (amount === null || currency === null) continue;
    const total = totals.get(currency) ?? { currency, sum: 0, rows: 0, months: new Map() };
    const [month, parts] = [date?.slice(0, 7) ?? null, Math.round(Number(amount) * PARTS)];
    total.sum += parts;
    total.rows += 1;
    total.months.set(month, (total.months.get(month) ?? 0) + parts);
    totals.set(currency, total);
  }
  return [...totals.values()].sort((a, b) => b.rows - a.rows);
}

/** The months to draw, in order, with the empty ones between. Null, for undated receipts, is last. @param {Total} total */
export function monthsOf({ months }) {
  const dated = [...months.keys()].filter((month) => month !== null).sort();
  const span = [];
  for (const at = new Date(dated[0]); span.at(-1) !== dated.at(-1) && span.length <= MOST_MONTHS; at.setUTCMonth(at.getUTCMonth() + 1)) {
    span.push(at.toISOString().slice(0, 7));
  }
  return [...(span.length > MOST_MONTHS ? dated : span), ...(months.has(null) ? [null] : [])];
}
