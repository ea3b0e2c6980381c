// Steps through the rows that need a look, by keyboard, with each paper on show.

/** @import {Correct, Field} from "./fact-editor.js" */
/** @import {Facts, Receipt} from "./types.js" */
import { button } from "./controls.js";
import { h } from "./dom.js";
import { choice, factEditor, FIELDS } from "./fact-editor.js";
import { capital } from "./format.js";
import { closePreview, preview } from "./preview.js";
import { fileOf, standing } from "./purchase.js";
import { toast } from "./toast.js";

/** The first thing to settle about `row`. @param {Receipt} row @param {Receipt[]} rows @param {Facts} facts @param {Correct} correct */
function question(row, rows, facts, correct) {
  const choices = (/** @type {[string, object][]} */ ...answers) =>
    h("div", "editor changes", ...answers.map(([label, said], at) => choice(at ? String(at) : "↵", label, () => correct(said))));
  const [doubt] = row.unsure;
  if (doubt === "kind") {
    const kinds = [...new Set([facts.category ?? row.kind, "receipt", "invoice", "booking", "statement", "document"])];
    return [h("h3", {}, "What is it?"), choices(...kinds.map((kind) => /** @type {[string, object]} */ ([capital(kind), { kind }])))];
  } else if (!doubt && row.tie === "maybePaired") {
    return [h("h3", {}, standing(row, rows)), choices(["They are two purchases", { pair: "" }], ["They are one", { pair: row.partner }])];
  } else if (!doubt && row.tie === "maybeCopy") {
    return [h("h3", {}, standing(row, rows)), choices(["They are two purchases", { leftOut: false }], ["It is a copy", { leftOut: true }])];
  }
  // What is amiss with a file as a whole puts its total in doubt.
  const field = /** @type {Field} */ (doubt ?? "total");
  return [h("h3", {}, `What is the ${FIELDS[field].toLowerCase()}?`), !doubt && h("p", "doubt", capital(row.status)), factEditor(facts, field, correct)];
}

/** @param {Receipt[]} queue @param {() => Promise<Receipt[]>} fetchRows All rows, as they are now. */
export function review(queue, fetchRows) {
  const dealtWith = new Set();
  let position = 0;
  let panel = h("div");

  /** @param {number} by */
  function step(by) {
    position = Math.max(0, position + by);
    if (position < queue.length) return show();
    closePreview();
    toast(dealtWith.size < queue.length ? "That was the last one. Those that you skipped are still marked." : "All checked.");
  }

  /** @param {string} key */
  function press(key) {
    const pressed = panel.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (pressed instanceof HTMLElement) pressed.click();
    else if (key === "e") panel.querySelector("input")?.select();
    else if (key === "n" || key === "p") step(key === "n" ? 1 : -1);
    else return false;
    return true;
  }

  function show() {
    const [own, { id }] = [position, queue[position]];
    let isFresh = true;
    panel = h("div");
    /** @param {Facts} facts @param {Correct} correct */
    const draw = async (facts, correct) => {
      const rows = await fetchRows();
      const row = rows.find((row) => row.id === id);
      if (own !== position) return [];
      if (!row?.needsALook) {
        // Another answer may have settled it. Going back stops at it all the same.
        const goesOn = !(isFresh && dealtWith.has(id));
        dealtWith.add(id);
        if (goesOn) step(1);
        if (goesOn) return [];
      }
      isFresh = false;
      const steps = h("div", "actions small", button("quiet", () => step(-1), "Previous (P)"), h("span", "muted", `${own + 1} of ${queue.length}`), button("quiet", () => step(1), "Next (N)"));
      const asked = row?.needsALook ? question(row, rows, facts, correct) : [h("h3", {}, "This one is checked.")];
      return [(panel = h("div", { class: "panel", role: "group", "aria-label": "Review" }, ...asked, steps))];
    };
    preview(fileOf(queue[position]), { panel: draw, press });
  }
  show();
}
