// The query and what narrows it, as the fields, the address and the daemon have them.

import { byId, fieldById, fill } from "./dom.js";
import { kindOptions } from "./kinds.js";
import { onChange } from "./live.js";

const FIELDS = ["query", "kind", "period", "after", "before"].map(fieldById);
const [query, kind, period, after, before] = FIELDS;

/** A year that is being typed passes through 0002, 0020 and 0202. @param {string} day */
const typedInFull = (day) => (day >= "1000" ? day : undefined);

/** @returns {{after?: string, before?: string}} */
function dates() {
  const now = new Date();
  const year = now.getFullYear();
  const dayOf = (/** @type {number} */ offset) => new Date(Date.UTC(year, now.getMonth(), now.getDate() + offset)).toISOString().slice(0, 10);
  switch (period.value) {
    case "month":
      return { after: dayOf(-30), before: dayOf(0) };
    case "year":
      return { after: String(year), before: String(year) };
    case "last-year":
      return { after: String(year - 1), before: String(year - 1) };
    case "between":
      return { after: typedInFull(after.value), before: typedInFull(before.value) };
    default:
      return {};
  }
}

/** As `POST /search` takes them. */
export const filters = () => ({ kind: kind.value || undefined, ...dates() });

export const hasFilters = () => Boolean(kind.value || period.value);

const showDates = () => (byId("between").hidden = period.value !== "between");

export function clearFilters() {
  for (const field of [kind, period, after, before]) field.value = "";
  showDates();
}

/** Puts the search into the address's fragment, which no request carries. @param {boolean} isStep Whether Back is to return to the search before. */
export function remember(isStep) {
  const fields = new URLSearchParams(FIELDS.filter(({ value }) => value).map(({ id, value }) => [id, value]));
  const address = fields.size ? `#home?${fields}` : "#home";
  if (address === (location.hash || "#home")) return;
  history[isStep || !location.hash.includes("?") ? "pushState" : "replaceState"](null, "", address);
}

/** Fills the fields from the address, if that is Home's, and says whether any changed. */
export function recall() {
  const [view, fields] = location.hash.split("?");
  if (view && view !== "#home") return false;
  const [wanted, were] = [new URLSearchParams(fields), FIELDS.map(({ value }) => value)];
  // The kinds may not have come yet.
  const wantedKind = wanted.get(kind.id);
  if (wantedKind && !kind.children.length) kind.append(new Option(wantedKind));
  for (const field of FIELDS) field.value = wanted.get(field.id) ?? "";
  showDates();
  return FIELDS.some(({ value }, at) => value !== were[at]);
}

/** @param {() => void} onFilter */
export function startFilters(onFilter) {
  for (const field of FIELDS.filter((field) => field !== query)) field.addEventListener("change", onFilter);
  period.addEventListener("change", showDates);
  onChange((state) => state.kinds, ({ kinds }) => {
    const chosen = kind.value;
    fill(kind, ...kindOptions("Any kind", kinds));
    kind.value = kinds.includes(chosen) ? chosen : "";
  });
}
