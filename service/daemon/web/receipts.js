// The folder's receipts and invoices: totals, a table and the CSV.

/** @import {Receipt} from "./types.js" */
import { download as save, get } from "./api.js";
import { chart } from "./chart.js";
import { button, emptyState, failedState, paged } from "./controls.js";
import { byId, clipped, fill, h, keepingFocus, setText } from "./dom.js";
import { capital, count, day, money, nameOf } from "./format.js";
import { icon } from "./icons.js";
import { filings, onChange, onState, state } from "./live.js";
import { meter } from "./meter.js";
import { preview } from "./preview.js";
import { totalsOf } from "./totals.js";
import { headingOf, view } from "./views.js";

const COLUMNS = ["Date", "Vendor", "Kind", "Total", "File", "Status"];
const ROWS = 200;

const work = meter();
const download = button("", () => save("/receipts.csv", "receipts.csv"), icon("download"), "Download CSV");
let shown = "";

/** @param {Receipt} receipt */
const isDoubtful = (receipt) => receipt.status !== "ok";

/** @param {Receipt} receipt */
function row(receipt) {
  const { id, date, vendor, kind, total, currency, file, status } = receipt;
  const open = h("button", { type: "button", class: "link" }, clipped(nameOf(file)));
  open.addEventListener("click", () => preview({ id, path: file, category: kind }));
  const doubt = capital(status.replaceAll("; check: ", ", "));
  const verdict = isDoubtful(receipt) ? h("span", "doubt", icon("warning"), doubt) : h("span", "muted small", "OK");
  const cells = [date && day(date), vendor && clipped(vendor), capital(kind), total && money(Number(total), currency), open, verdict];
  return h("tr", isDoubtful(receipt) ? "doubtful" : "", ...cells.map((cell) => h("td", {}, cell || h("span", "muted", "–"))));
}

/** @param {Receipt[]} receipts */
function ledger(receipts) {
  if (!receipts.length) return [emptyState("receipt", "No receipts yet", "Receipts and invoices in this folder are listed here, photographed ones too.")];
  const totals = totalsOf(receipts);
  const body = h("tbody");
  const newestFirst = receipts.toSorted((a, b) => (b.date ?? "").localeCompare(a.date ?? ""));
  const more = paged(body, newestFirst, row, { first: ROWS, step: ROWS });
  const head = h("thead", {}, h("tr", {}, ...COLUMNS.map((column) => h("th", { scope: "col" }, column))));
  return [totals.length > 0 && chart(totals), h("div", "sheet card", h("table", { "aria-label": "Receipts and invoices" }, head, body), more)];
}

/** @param {Receipt[]} receipts */
function summary(receipts) {
  const invoices = receipts.filter((receipt) => receipt.kind === "invoice").length;
  const doubtful = receipts.filter(isDoubtful).length;
  return [
    `${count(receipts.length - invoices, "receipt")} and ${count(invoices, "invoice")}`,
    doubtful ? `, ${doubtful.toLocaleString()} to check.` : ".",
    receipts.some(({ total, currency }) => total && !currency) ? " Amounts with no currency are not added up." : "",
    receipts.some((receipt) => receipt.hasReceipt) ? " An invoice and its receipt count once." : "",
  ].join("");
}

async function load() {
  const place = byId("ledger");
  if (!shown) fill(place, emptyState("receipt", "Gathering receipts", "This can take a while in a large folder.", work.element));
  try {
    /** @type {{rows: Receipt[]}} */
    const { rows } = await get("/receipts");
    const caveat = state?.waiting ? " Still indexing, so more may turn up." : "";
    setText(byId("receipts-summary"), (rows.length ? summary(rows) : "") + caveat);
    if (JSON.stringify(rows) === shown) return;
    shown = JSON.stringify(rows);
    download.hidden = !rows.length;
    keepingFocus(() => fill(place, ...ledger(rows)), () => headingOf("receipts"));
  } catch (error) {
    shown = "";
    fill(place, failedState(error, load));
  }
}

export function startReceipts() {
  download.hidden = true;
  fill(byId("receipts-actions"), download);
  onChange((state) => [filings(state), state.files, state.waiting > 0], view("receipts", load));
  onState(work.update);
}
