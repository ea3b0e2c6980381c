// The cells of a row that shows a move: the old name, an arrow and the new place.

/** @import {Stay, Whereto} from "./types.js" */
import { clipped, h, isolated } from "./dom.js";
import { capital, folderOf, isQuarantined, nameOf } from "./format.js";

/** A planned path, after the name of its tree if it is in one. @param {Whereto} whereto */
export const targetOf = ({ into, target }) => (into ? `${nameOf(into)}/${target}` : (target ?? ""));

/** The folder and the name each keep their own direction. @param {string} to */
export function place(to) {
  if (isQuarantined(to)) return [h("span", "place", "Quarantine")];
  const folder = folderOf(to);
  return [folder && h("span", "place", h("bdi", {}, folder), "/", h("wbr", {})), h("bdi", {}, nameOf(to))];
}

/** @param {string} from @param {string?} to Null for a file that stays. @param {...(string | false | null)} notes */
export const moveCells = (from, to, ...notes) => [
  clipped(from, "old"),
  // A character, since thousands of rows lay out faster without a drawing in each.
  to ? h("span", { class: "arrow", role: "img", "aria-label": "to" }, "→") : h("span", "arrow"),
  h("span", "new", to && h("span", { class: "clip", title: to }, ...place(to)), ...notes.map((note) => note && h("span", "note", note))),
];

/** A file that did not move. @param {Stay} stay */
export const stayRow = ({ file, reason }) => h("li", "row plain", h("span", "new", clipped(file), h("span", "note", capital(reason))));

/** The other files of a set, as a note. @param {string[]} names */
export const withParts = (names) => names.length > 0 && `With ${names.map(isolated).join(", ")}`;

/**
 * Each file with the rest of its set, the one that `leads` first.
 * @template File
 * @param {File[]} files @param {(file: File) => string} setOf @param {(file: File) => boolean} leads
 */
export function setsOf(files, setOf, leads) {
  /** @type {Map<string, File[]>} */
  const sets = new Map();
  for (const file of files) {
    const set = sets.get(setOf(file)) ?? [];
    if (leads(file)) set.unshift(file);
    else set.push(file);
    sets.set(setOf(file), set);
  }
  return [...sets.values()];
}
