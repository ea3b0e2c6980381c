// A move that was made, with the ways to find the file and to put it back.

/** @import {Filed} from "./types.js" */
import { post } from "./api.js";
import { button, singleClick } from "./controls.js";
import { h, isolated } from "./dom.js";
import { icon } from "./icons.js";
import { moveCells } from "./move-row.js";
import { undo } from "./undo.js";

/** @param {Filed} filed */
export function filedRow({ from, current, present }) {
  const reveal = button("quiet", () => post("/reveal", { to: current }), icon("folder"));
  reveal.title = "Show in folder";
  reveal.setAttribute("aria-label", `Show in folder: ${from}`);
  reveal.disabled = !present;
  const back = button("quiet changes", singleClick(() => undo({ file: current }, `Put back ${isolated(from)}.`)), "Put back");
  back.setAttribute("aria-label", `Put back ${from}`);
  return h("li", "row filed", ...moveCells(from, current, !present && "No longer there"), h("div", "actions", reveal, back));
}
