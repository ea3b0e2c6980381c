// What dz read in a file, each fact beside the words that it came from.

/** @import {Candidate, Facts, Reason} from "./types.js" */
import { h } from "./dom.js";
import { capital, day, money } from "./format.js";
import { icon } from "./icons.js";
import { kindChip } from "./kinds.js";

const MOST_REASONS = 6;
const FIELDS = new Map([
  ["title", "Title"],
  ["date", "Date"],
  ["vendor", "Vendor"],
  ["total", "Total"],
  ["tax", "Tax"],
  ["paid", "Paid"],
  ["dueDate", "Due"],
  ["validUntil", "Valid until"],
  ["documentNumber", "Number"],
]);

/** @param {string} source */
const quote = (source) => h("bdi", "quote", source);

/** @param {Facts} facts @param {Candidate[]} candidates */
function table(facts, candidates) {
  const { category, confidence, title, date, vendor, total, currency, tax, paid, dueDate, documentNumber, unsure = [] } = facts;
  const values = {
    title,
    date: date && day(date),
    vendor,
    total: total && money(Number(total), currency),
    tax: tax && money(Number(tax), currency),
    paid: typeof paid === "boolean" && (paid ? "Yes" : "Not yet"),
    dueDate: dueDate && day(dueDate),
    documentNumber,
  };
  const rows = Object.entries(values).flatMap(([field, value]) => {
    const source = candidates.find((candidate) => candidate.chosen && candidate.field === field)?.source;
    const doubt = unsure.includes(field) ? "Check this" : field === "total" && unsure.includes("currency") && "Check the currency";
    const shown = [h("b", {}, h("bdi", {}, value || "Not found")), doubt && h("span", "doubt", icon("warning"), doubt), source && quote(source)];
    return value || doubt ? [h("dt", {}, FIELDS.get(field)), h("dd", {}, ...shown)] : [];
  });
  const sureness = confidence !== null && h("span", "muted small", ` ${Math.round(confidence * 100)}% sure`);
  return h("dl", "facts", h("dt", {}, "Kind"), h("dd", {}, kindChip(category ?? "other"), sureness), ...rows);
}

/** @param {Reason} reason */
const reasonRow = ({ kind, weight, detail }) =>
  h("li", "reason", h("span", {}, capital(detail)), h("span", {}, `${kind} ${weight < 0 ? "−" : "+"}${Math.abs(weight).toFixed(1)}`));

/** @param {Candidate} candidate */
const candidateRow = ({ field, value, label, source }) =>
  h("li", {}, `${FIELDS.get(field) ?? field}: `, h("bdi", {}, value), label && h("span", "muted", ` (${label})`), quote(source));

/** @param {Facts} facts */
export function describe(facts) {
  const { reasons = [], candidates = [], notes = [] } = facts.evidence ?? {};
  const passedOver = candidates.filter((candidate) => !candidate.chosen);
  const isOwn = (/** @type {Reason} */ reason) => Number(reason.kind === facts.category);
  const weightiest = reasons.slice(0, MOST_REASONS).sort((a, b) => isOwn(b) - isOwn(a));
  const why = [...weightiest.map(reasonRow), ...notes.map((note) => h("li", "muted", capital(note)))];
  return [
    facts.error && h("p", "muted", `This file could not be read: ${facts.error}`),
    table(facts, candidates),
    why.length > 0 && h("div", {}, h("h3", {}, "Evidence"), h("ul", "evidence", ...why)),
    passedOver.length > 0 && h("details", {}, h("summary", {}, "Values passed over"), h("ul", "evidence", ...passedOver.map(candidateRow))),
  ];
}
