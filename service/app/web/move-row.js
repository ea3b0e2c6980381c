// The cells of a row that shows a move: the old name, an arrow and the new place.

import { clipped, h } from "./dom.js";
import { folderOf, isQuarantined, nameOf } from "./format.js";
import { icon } from "./icons.js";

/** @param {string} to */
function place(to) {
  if (isQuarantined(to)) return h("span", "place", "Quarantine");
  const folder = folderOf(to);
  return h("span", { class: "clip", title: to }, folder && h("span", "place", h("bdi", {}, folder), "/"), h("bdi", {}, nameOf(to)));
}

/** @param {string} from @param {string?} to Null for a file that stays. @param {string | false | null} note */
export const moveCells = (from, to, note) => [
  clipped(from, "old"),
  to ? icon("arrow") : h("span"),
  h("span", "new", to && h("span", "unseen", " to "), to && place(to), note && h("span", "note", note)),
];
