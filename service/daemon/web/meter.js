// A progress bar for what the daemon is doing.

/** @import {State} from "./types.js" */
import { h, setText } from "./dom.js";

const TASKS = new Map([["scan", "Listing"], ["classify", "Reading"], ["move", "Moving"]]);

/** @param {State} state */
function workOf({ progress, files, waiting }) {
  const of = (/** @type {number} */ done, /** @type {number} */ total) => `${done.toLocaleString()} of ${total.toLocaleString()}`;
  if (progress?.total) {
    const { task, done, total } = progress;
    if (task === "download") return { done, total, text: `Downloading a model: ${of(Math.round(done / 1e6), Math.round(total / 1e6))} MB` };
    return { done, total, text: `${TASKS.get(task) ?? "Working"}: ${of(done, total)} files` };
  }
  const done = Math.max(0, files - waiting);
  return waiting ? { done, total: files, text: `Indexed ${of(done, files)} files` } : null;
}

/** The bar, and a function that brings it up to date. It hides while there is no work. */
export function meter() {
  const [bar, caption] = [h("progress"), h("span")];
  const element = h("label", { class: "meter", hidden: "" }, bar, caption);
  /** @param {State?} state */
  const update = (state) => {
    const work = state && workOf(state);
    element.hidden = !work;
    if (!work) return;
    bar.max = Math.max(1, work.total);
    bar.value = work.done;
    setText(caption, work.text);
  };
  return { element, update };
}
