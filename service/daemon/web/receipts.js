// The books: sums, a table, the review, and the exports.

/** @import {Receipt, Sum} from "./types.js" */
import { download, get } from "./api.js";
import { chart } from "./chart.js";
import { button, emptyState, failedState, paged } from "./controls.js";
import { byId, clipped, fieldById, fill, h, keepingFocus, setText } from "./dom.js";
import { capital, count, day, money, nameOf } from "./format.js";
import { icon } from "./icons.js";
import { filings, onChange, onState, state } from "./live.js";
import { meter } from "./meter.js";
import { preview } from "./preview.js";
import { fileOf, purchasePanel, standing } from "./purchase.js";
import { review } from "./review.js";
import { totalsOf } from "./totals.js";
import { headingOf, view } from "./views.js";

const COLUMNS = ["Date", "Vendor", "Kind", "Total", "File", "Status"];
const ROWS = 200;

const work = meter();
const [year, vendor, scope] = ["books-year", "books-vendor", "books-scope"].map(fieldById);
let shown = "";

/** The query of the routes for the books, with the filters unless the books are wanted `whole`. */
function wanted(whole = false) {
  const filters = whole ? {} : { after: year.value, before: year.value, vendor: vendor.value };
  return new URLSearchParams(Object.entries({ ...filters, all: scope.value }).filter(([, value]) => value));
}

/** @returns {Promise<Receipt[]>} */
const rowsAtHand = async () => (await get(`/receipts?${wanted(true)}&wait=false`)).rows;

/** @param {Receipt} receipt */
const open = (receipt) =>
  preview(fileOf(receipt), {
    async panel(_, correct) {
      const rows = await rowsAtHand();
      return rows.filter(({ id }) => id === receipt.id).map((row) => purchasePanel(row, rows, correct));
    },
  });

/** @param {Receipt} receipt @param {Receipt[]} rows */
function verdict(receipt, rows) {
  const { status, needsALook, tie, owed, dueDate } = receipt;
  if (needsALook) return h("span", "doubt", icon("warning"), tie.startsWith("maybe") ? standing(receipt, rows) : capital(status.replaceAll("; check: ", ", ")));
  const unpaid = dueDate ? `Unpaid, due ${day(dueDate)}` : "Unpaid";
  return h("span", "muted small", tie === "none" ? (owed ? unpaid : "OK") : standing(receipt, rows));
}

/** @param {Receipt} receipt @param {Receipt[]} rows */
function row(receipt, rows) {
  const { date, vendor, kind, total, currency, file, counted, needsALook } = receipt;
  const link = h("button", { type: "button", class: "link" }, clipped(nameOf(file)));
  link.addEventListener("click", () => open(receipt));
  const amount = total && h(counted ? "span" : "s", counted ? "" : "muted", money(Number(total), currency));
  const cells = [date && day(date), vendor && clipped(vendor), capital(kind), amount, link, verdict(receipt, rows)];
  return h("tr", needsALook ? "doubtful" : "", ...cells.map((cell) => h("td", {}, cell || h("span", "muted", "–"))));
}

/** @param {Receipt[]} rows @param {Sum[]} byVendor @param {Receipt[]} all */
function ledger(rows, byVendor, all) {
  if (!all.length) return [emptyState("receipt", "No receipts yet", "Receipts, invoices and bookings with a price are listed here, photographed ones too.")];
  if (!rows.length) return [emptyState("receipt", "None of those", "No paper fits within these filters.")];
  const totals = totalsOf(rows);
  const body = h("tbody");
  const newestFirst = rows.toSorted((a, b) => (b.date ?? "").localeCompare(a.date ?? ""));
  const more = paged(body, newestFirst, (receipt) => row(receipt, all), { first: ROWS, step: ROWS });
  const head = h("thead", {}, h("tr", {}, ...COLUMNS.map((column) => h("th", { scope: "col" }, column))));
  return [totals.length > 0 && chart(totals, byVendor), h("div", "sheet card", h("table", { "aria-label": "Receipts and invoices" }, head, body), more)];
}

/** @param {Receipt[]} rows */
function summary(rows) {
  const kinds = ["receipt", "invoice", "booking"].map((kind) => ({ kind, number: rows.filter((row) => row.kind === kind).length }));
  const doubtful = rows.filter((row) => row.needsALook).length;
  return [
    new Intl.ListFormat("en-GB").format(kinds.filter(({ number }) => number).map(({ kind, number }) => count(number, kind))),
    doubtful ? `, ${doubtful.toLocaleString()} to check.` : ".",
    rows.some(({ total, currency }) => total && !currency) ? " Amounts with no currency are not added up." : "",
    rows.some((row) => row.partner) ? " Each purchase counts once." : "",
  ].join("");
}

/** @param {Receipt[]} rows */
function actions(rows) {
  const queue = rows.filter((row) => row.needsALook);
  const name = ["receipts", year.value].filter(Boolean).join("-");
  const save = (/** @type {string} */ ending) => () => download(`/receipts.${ending}?${wanted()}`, `${name}.${ending}`);
  return [
    queue.length > 0 && button("primary changes", () => review(queue, rowsAtHand), `Review ${queue.length.toLocaleString()}`),
    button("", save("csv"), icon("download"), "Download CSV"),
    button("", save("zip"), icon("box"), "Download bundle"),
  ];
}

/** @param {HTMLElement & {value: string}} field @param {string} any @param {(string | null | undefined)[]} values */
function offer(field, any, values) {
  const chosen = field.value;
  const options = [...new Set([...values, chosen])].filter(Boolean).map(String).sort((a, b) => a.localeCompare(b));
  fill(field, new Option(any, ""), ...options.map((value) => new Option(value)));
  field.value = chosen;
}

async function load() {
  const place = byId("ledger");
  if (!shown) fill(place, emptyState("receipt", "Gathering receipts", "This can take a while in a large folder.", work.element));
  try {
    /** @type {{rows: Receipt[], sums: Sum[]}} */
    const { rows, sums } = await get(`/receipts?${wanted()}&by=vendor`);
    const all = year.value || vendor.value ? await rowsAtHand() : rows;
    const caveat = state?.waiting ? " Still indexing, so more may turn up." : "";
    setText(byId("receipts-summary"), (rows.length ? summary(rows) : "") + caveat);
    if (JSON.stringify([rows, year.value]) === shown) return;
    shown = JSON.stringify([rows, year.value]);
    offer(year, "Any year", all.map(({ date }) => date?.slice(0, 4)));
    offer(vendor, "Any vendor", all.map(({ vendor }) => vendor));
    keepingFocus(() => {
      fill(byId("receipts-actions"), ...(rows.length ? actions(rows) : []));
      fill(place, ...ledger(rows, sums, all));
    }, () => headingOf("receipts"));
  } catch (error) {
    shown = "";
    fill(place, failedState(error, load));
  }
}

export function startReceipts() {
  const refresh = view("receipts", load);
  for (const field of [year, vendor, scope]) field.addEventListener("change", refresh);
  onChange((state) => [filings(state), state.files, state.waiting > 0], refresh);
  onChange((state) => state.folders.length, ({ folders }) => (scope.hidden = folders.length < 2));
  onState(work.update);
}
