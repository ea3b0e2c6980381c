// A move that was made, with the ways to find the file and to put it back.

/** @import {Filed} from "./types.js" */
import { post } from "./api.js";
import { button, singleClick } from "./controls.js";
import { h } from "./dom.js";
import { nameOf } from "./format.js";
import { icon } from "./icons.js";
import { moveCells, setsOf, withParts } from "./move-row.js";
import { undo } from "./undo.js";

/** @param {Filed[]} moves @returns {Filed[][]} */
export const filedSets = (moves) => setsOf(moves, ({ id, run, set }) => (set === null ? `${id}` : `${run}/${set}`), ({ from, set }) => from === set);

/** @param {Filed[]} set One file, or a set with its first file first. */
export function filedRow([{ id, from, current, present, isRefiling, isCorrection }, ...parts]) {
  const reveal = button("quiet", () => post("/reveal", { to: current }), icon("folder"));
  reveal.title = "Show in folder";
  reveal.setAttribute("aria-label", `Show in folder: ${from}`);
  reveal.disabled = !present;
  const label = isRefiling && isCorrection ? "Undo correction" : "Put back";
  const back = button("quiet changes", singleClick(() => undo({ move: id }, nameOf(from))), label);
  back.setAttribute("aria-label", `${label} ${from}`);
  const notes = [withParts(parts.map((part) => nameOf(part.from))), !present && "No longer there"];
  return h("li", "row filed", ...moveCells(from, current, ...notes), h("div", "actions", reveal, back));
}
