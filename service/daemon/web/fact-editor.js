// Puts one fact right: with another value that the file holds, or with one that is typed.

/** @import {Facts} from "./types.js" */
import { button } from "./controls.js";
import { h, setText } from "./dom.js";
import { capital, day, money } from "./format.js";
import { messageOf } from "./toast.js";

/** The facts that can be put right, each with its label. */
export const FIELDS = /** @type {const} */ ({ date: "Date", vendor: "Vendor", total: "Total", currency: "Currency", tax: "Tax", dueDate: "Due", documentNumber: "Number" });
const MOST_CHOICES = 6;

/** @typedef {keyof typeof FIELDS} Field */
/** Sends a correction, as `POST /correct` takes it less the id. @typedef {(said: object) => Promise<unknown>} Correct */

/** @param {Field} field @param {string} value @param {string?} currency */
export function shown(field, value, currency) {
  if (field === "date" || field === "dueDate") return day(value);
  return field === "total" || field === "tax" ? money(Number(value), currency) : value;
}

/** @param {Facts} facts @param {Field} field */
function otherValues(facts, field) {
  const candidates = (facts.evidence?.candidates ?? []).filter((it) => it.field === field && it.value && it.value !== facts[field]);
  return candidates.filter(({ value }, at) => candidates.findIndex((other) => other.value === value) === at).slice(0, MOST_CHOICES);
}

/** The first choice keeps the value, and each other one has its digit as its key.
 * @param {Facts} facts @param {Field} field @param {Correct} correct */
export function factEditor(facts, field, correct) {
  const refusal = h("p", { class: "refusal small", role: "alert" });
  // With a point and four decimals, an amount has only one reading.
  const exact = (/** @type {string} */ value) => (value && (field === "total" || field === "tax") ? Number(value).toFixed(4) : value);
  const save = (/** @type {string} */ value) => correct({ [field]: value }).catch((error) => setText(refusal, messageOf(error)));
  const now = facts[field] ?? "";
  const keep = choice("↵", now ? `Keep ${shown(field, now, facts.currency)}` : "It has none", () => save(exact(now)));
  const others = otherValues(facts, field).map(({ value, label, source }, at) =>
    Object.assign(choice(String(at + 1), shown(field, value, facts.currency), () => save(exact(value)), capital(label)), { title: source }),
  );
  const input = Object.assign(h("input", { type: "text", dir: "auto", autocomplete: "off", "aria-label": `${FIELDS[field]}, typed` }), { value: now });
  const submit = button("", () => save(input.value), "Save");
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    submit.click();
  });
  return h("div", "editor changes", keep, ...others, h("div", "typed", h("kbd", { "aria-hidden": "true" }, "E"), input, submit), refusal);
}

/** @param {string} key @param {string} label @param {() => unknown} action @param {string} [note] */
export function choice(key, label, action, note) {
  const element = button("offer", action, h("kbd", { "aria-hidden": "true" }, key), h("bdi", "clip", label), note && h("span", "muted small clip", note));
  element.dataset.key = key;
  return element;
}
