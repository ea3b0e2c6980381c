// The cells of a row that shows a move: the old name, an arrow and the new place.

import { clipped, h } from "./dom.js";
import { folderOf, isQuarantined, nameOf } from "./format.js";

/** The folder and the name each keep their own direction. @param {string} to */
export function place(to) {
  if (isQuarantined(to)) return [h("span", "place", "Quarantine")];
  const folder = folderOf(to);
  return [folder && h("span", "place", h("bdi", {}, folder), "/"), h("bdi", {}, nameOf(to))];
}

/** @param {string} from @param {string?} to Null for a file that stays. @param {string | false | null} note */
export const moveCells = (from, to, note) => [
  clipped(from, "old"),
  // A character, since thousands of rows lay out faster without a drawing in each.
  to ? h("span", { class: "arrow", role: "img", "aria-label": "to" }, "→") : h("span", "arrow"),
  h("span", "new", to && h("span", { class: "clip", title: to }, ...place(to)), note && h("span", "note", note)),
];
