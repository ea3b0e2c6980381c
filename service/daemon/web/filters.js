// The kind and the dates that narrow a search.

import { byId, fieldById, fill } from "./dom.js";
import { kindOptions } from "./kinds.js";
import { onChange } from "./live.js";

const [kind, period, after, before] = ["kind", "period", "after", "before"].map(fieldById);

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
      return { after: after.value || undefined, before: before.value || undefined };
    default:
      return {};
  }
}

/** As `POST /search` takes them. */
export const filters = () => ({ kind: kind.value || undefined, ...dates() });

export const hasFilters = () => Boolean(kind.value || period.value);

export function clearFilters() {
  kind.value = period.value = "";
  byId("between").hidden = true;
}

/** @param {() => void} onFilter */
export function startFilters(onFilter) {
  for (const field of [kind, period, after, before]) field.addEventListener("change", onFilter);
  period.addEventListener("change", () => (byId("between").hidden = period.value !== "between"));
  onChange((state) => state.kinds, ({ kinds }) => {
    const chosen = kind.value;
    fill(kind, ...kindOptions("Any kind", kinds));
    kind.value = kinds.includes(chosen) ? chosen : "";
  });
}
