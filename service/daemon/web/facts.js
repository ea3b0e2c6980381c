// What dz read in a file, each fact beside the words that it came from.

/** @import {Candidate, Facts, Reason} from "./types.js" */
/** @import {Correct, Field} from "./fact-editor.js" */
import { button } from "./controls.js";
import { fill, h } from "./dom.js";
import { factEditor, FIELDS, shown } from "./fact-editor.js";
import { capital } from "./format.js";
import { icon } from "./icons.js";
import { kindChip } from "./kinds.js";

const MOST_REASONS = 6;
const LABELS = new Map([...Object.entries(FIELDS), ["validUntil", "Valid until"]]);

/** @param {string} source */
const quote = (source) => h("bdi", "quote", source);

/** @param {Facts} facts @param {Field} field @param {Correct} correct */
function factRow(facts, field, correct) {
  const { currency, unsure = [], evidence } = facts;
  const value = facts[field];
  const isOwn = field in (evidence?.corrected ?? {});
  const source = evidence?.candidates.find((candidate) => candidate.chosen && candidate.field === field)?.source;
  const doubt = unsure.includes(field) && h("span", "doubt", icon("warning"), "Check this");
  const cell = h("dd");
  const edit = button("quiet changes", () => {
    const open = cell.querySelector(".editor");
    edit.ariaExpanded = String(!open);
    if (open) open.remove();
    else cell.appendChild(factEditor(facts, field, correct)).querySelector("input")?.select();
  }, icon("pencil"));
  Object.assign(edit, { ariaLabel: `Change: ${FIELDS[field]}`, ariaExpanded: "false" });
  const said = value ? h("b", {}, h("bdi", {}, shown(field, value, currency))) : h("span", "muted", isOwn ? "None" : "Not found");
  fill(cell, h("div", "value", said, isOwn && h("span", "chip", "Yours"), edit), doubt, !isOwn && source && quote(source));
  return [h("dt", {}, FIELDS[field]), cell];
}

/** @param {Facts} facts @param {Correct} correct */
function table(facts, correct) {
  const { category, confidence, title, total, paid, unsure = [] } = facts;
  const isPaper = Boolean(total) || ["receipt", "invoice", "booking"].includes(category ?? "");
  const fields = /** @type {Field[]} */ (Object.keys(FIELDS)).filter((field) => isPaper || field === "date" || facts[field] || unsure.includes(field));
  const sureness = confidence !== null && h("span", "muted small", ` ${Math.round(confidence * 100)}% sure`);
  const tick = button("quiet changes", () => correct({ paid: !paid }), paid ? "Mark as unpaid" : "Mark as paid");
  return h("dl", "facts",
    h("dt", {}, "Kind"), h("dd", {}, kindChip(category ?? "other"), sureness),
    h("dt", {}, "Title"), h("dd", {}, h("bdi", {}, title)),
    ...fields.flatMap((field) => factRow(facts, field, correct)),
    ...(isPaper ? [h("dt", {}, "Paid"), h("dd", "value", h("b", {}, paid ? "Yes" : paid === false ? "Not yet" : "It does not say"), tick)] : []),
  );
}

/** @param {Reason} reason */
const reasonRow = ({ kind, weight, detail }) =>
  h("li", "reason", h("span", {}, capital(detail)), h("span", {}, `${kind} ${weight < 0 ? "−" : "+"}${Math.abs(weight).toFixed(1)}`));

/** @param {Candidate} candidate */
const candidateRow = ({ field, value, label, source }) =>
  h("li", {}, `${LABELS.get(field) ?? field}: `, h("bdi", {}, value), label && h("span", "muted", ` (${label})`), quote(source));

/** @param {Facts} facts @param {Correct} correct */
export function describe(facts, correct) {
  const { reasons = [], candidates = [], notes = [] } = facts.evidence ?? {};
  const passedOver = candidates.filter((candidate) => !candidate.chosen);
  const isOwn = (/** @type {Reason} */ reason) => Number(reason.kind === facts.category);
  const weightiest = reasons.slice(0, MOST_REASONS).sort((a, b) => isOwn(b) - isOwn(a));
  const why = [...weightiest.map(reasonRow), ...notes.map((note) => h("li", "muted", capital(note)))];
  return [
    facts.error && h("p", "muted", `This file could not be read: ${facts.error}`),
    table(facts, correct),
    why.length > 0 && h("div", {}, h("h3", {}, "Evidence"), h("ul", "evidence", ...why)),
    passedOver.length > 0 && h("details", {}, h("summary", {}, "Values passed over"), h("ul", "evidence", ...passedOver.map(candidateRow))),
  ];
}
