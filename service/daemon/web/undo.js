// Puts files back, and says how it went.

/** @import {Undone} from "./types.js" */
import { post } from "./api.js";
import { button } from "./controls.js";
import { isolated } from "./dom.js";
import { count } from "./format.js";
import { stayLines, toast } from "./toast.js";

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onUndo(listener) {
  listeners.push(listener);
}

/** @param {({run: string} | {move: number}) & {edited?: boolean}} what @param {string} [name] What to call a single file. */
export async function undo(what, name) {
  /** @type {Undone} */
  const { restored, failures, remarks, earlier } = await post("/undo", what);
  for (const listener of listeners) listener();
  const done = `Put back ${restored === 1 && name ? isolated(name) : count(restored, "file")}.`;
  const lines = [...(restored || !(failures.length || remarks.length) ? [done] : []), ...remarks, ...stayLines(failures, "could not be put back")];
  const offers = [
    failures.some(({ edited }) => edited) && button("", () => undo({ ...what, edited: true }, name), "Put back anyway"),
    earlier && button("", () => undo({ run: earlier.run }), `Put back the run before (${count(earlier.moved, "file")})`),
  ];
  toast(lines.join("\n"), failures.length > 0, ...offers);
}
