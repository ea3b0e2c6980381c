// A paper's place in the books, beside the paper: whether it counts, and which other one it goes with.

/** @import {Correct} from "./fact-editor.js" */
/** @import {Receipt} from "./types.js" */
import { button } from "./controls.js";
import { h, isolated } from "./dom.js";
import { day, money, nameOf } from "./format.js";

const MOST_PARTNERS = 40;

/** As the preview takes it. @param {Receipt} row */
export const fileOf = ({ id, file, folder, kind }) => ({ id, folder, category: kind, path: file.startsWith(`${folder}/`) ? file.slice(folder.length + 1) : file });

/** @param {Receipt} row @param {Receipt[]} rows */
export function standing({ id, tie, partner, counted }, rows) {
  const other = isolated(nameOf(rows.find((row) => row.id === partner)?.file ?? "another paper"));
  const paidFor = rows.find((row) => row.partner === id && row.tie === "paired");
  return {
    none: paidFor ? `It counts, also for ${isolated(nameOf(paidFor.file))}.` : counted ? "It counts." : "It cannot count without a total and a currency.",
    leftOut: "You left it out.",
    copy: `It is a copy of ${other}, which counts.`,
    paired: `It is paid by ${other}, which counts.`,
    maybeCopy: `It counts, but may be a copy of ${other}.`,
    maybePaired: `It counts, but may be the same payment as ${other}.`,
  }[tie];
}

/** Those with its total first, then by nearness in time. @param {Receipt} row @param {Receipt[]} rows @param {Correct} correct */
function pairing(row, rows, correct) {
  const gap = (/** @type {Receipt} */ other) => Math.abs(Date.parse(other.date ?? "") - Date.parse(row.date ?? "")) || 0;
  const others = rows.filter((other) => other.id !== row.id && other.kind !== row.kind && other.tie !== "copy");
  others.sort((a, b) => Number(b.total === row.total) - Number(a.total === row.total) || gap(a) - gap(b));
  const label = (/** @type {Receipt} */ { date, vendor, file, total, currency }) => [date && day(date), vendor ?? nameOf(file), total && money(Number(total), currency)].filter(Boolean).join(", ");
  const partner = h("select", { "aria-label": "Pair with" }, new Option("Pair with…", ""), ...others.slice(0, MOST_PARTNERS).map((other) => new Option(label(other), other.id)));
  const pair = Object.assign(button("primary", () => correct({ pair: partner.value }), "Pair"), { hidden: true });
  partner.addEventListener("change", () => (pair.hidden = !partner.value));
  return others.length ? [partner, pair] : [];
}

/** @param {Receipt} row @param {Receipt[]} rows @param {Correct} correct */
export function purchasePanel(row, rows, correct) {
  const isOut = row.tie === "copy" || row.tie === "leftOut";
  const isPaired = row.tie === "paired" || rows.some((other) => other.partner === row.id && other.tie === "paired");
  const pairs = isPaired ? [button("", () => correct({ pair: "" }), "Unpair")] : isOut ? [] : pairing(row, rows, correct);
  const actions = h("div", "actions changes", button("", () => correct({ leftOut: !isOut }), isOut ? "Count it" : "Leave it out"), ...pairs);
  return h("div", "panel", h("h3", {}, "In the books"), h("p", {}, standing(row, rows)), actions);
}
