// How a kind looks, and how one is chosen.

/** @import {IconName} from "./icons.js" */
import { h } from "./dom.js";
import { capital } from "./format.js";

/** A kind's family, which sets its colour, and its icon. @type {Map<string?, [string, IconName]>} */
const LOOKS = new Map([
  ["receipt", ["money", "receipt"]],
  ["invoice", ["money", "text"]],
  ["statement", ["money", "table"]],
  ["booking", ["plans", "ticket"]],
  ["calendar", ["plans", "calendar"]],
  ["photo", ["picture", "picture"]],
  ["screenshot", ["picture", "picture"]],
  ["image", ["picture", "picture"]],
  ["manual", ["writing", "text"]],
  ["warranty", ["writing", "text"]],
  ["note", ["writing", "text"]],
  ["document", ["writing", "text"]],
  ["spreadsheet", ["writing", "table"]],
  ["presentation", ["writing", "slides"]],
  ["installer", ["other", "box"]],
]);

/** @param {string?} kind @returns {[string, IconName]} */
export const lookOf = (kind) => LOOKS.get(kind) ?? ["other", "file"];

/** @param {string} kind */
export const kindChip = (kind) => h("span", { class: "chip", "data-family": lookOf(kind)[0] }, capital(kind));

/** Options for a `select`, after one with no value. @param {string} prompt @param {string[]} kinds */
export const kindOptions = (prompt, kinds) => [new Option(prompt, ""), ...kinds.toSorted().map((kind) => new Option(capital(kind), kind))];

/** @param {string[]} kinds @param {string?} current */
export const anotherKind = (kinds, current) =>
  h("select", { "aria-label": "Another kind" }, ...kindOptions("Another kind…", kinds.filter((kind) => kind !== current)));
