// A dialog with one file: its picture or text, its facts, and what can be done with it.

/** @import {Done, Facts, FileRef} from "./types.js" */
import { fileRoute, get, post } from "./api.js";
import { button } from "./controls.js";
import { byId, clipped, fill, h, isolated } from "./dom.js";
import { describe } from "./facts.js";
import { count, folderOf, isQuarantined, nameOf } from "./format.js";
import { icon } from "./icons.js";
import { anotherKind } from "./kinds.js";
import { state } from "./live.js";
import { enlargement } from "./thumbnail.js";
import { messageOf, stayLines, toast } from "./toast.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("preview"));
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

/** @param {FileRef} file */
function correction({ id, category }) {
  const kind = anotherKind(state?.kinds ?? [], category);
  const correct = async () => {
    /** @type {Done} */
    const { moves, failures, stayed } = await post("/correct", { id, kind: kind.value });
    dialog.close();
    const to = moves[0]?.to;
    const where = to && (isQuarantined(to) ? "quarantine" : isolated(moves.length > 1 ? folderOf(to) : to));
    const done = where ? `Corrected, and moved ${moves.length > 1 ? `${count(moves.length, "file")} ` : ""}to ${where}.` : `Corrected to ${kind.value}.`;
    toast([done, ...stayLines(failures, "could not be moved"), ...stayLines(stayed, "stayed")].join("\n"), failures.length > 0);
  };
  const confirm = button("primary", correct, "Correct");
  confirm.hidden = true;
  kind.addEventListener("change", () => (confirm.hidden = !kind.value));
  return h("div", "actions changes", kind, confirm);
}

/** @param {FileRef & {id: string}} file */
export async function preview(file) {
  const { frame, hasPicture } = enlargement(file);
  const stage = h("div", "stage", frame);
  const details = h("div", { class: "details", tabindex: "0", role: "group", "aria-label": "Facts" }, h("p", "muted", "Reading…"));
  const close = button("quiet", () => dialog.close(), icon("close"));
  close.setAttribute("aria-label", "Close");
  const place = [nameOf(file.folder ?? state?.folder ?? ""), folderOf(file.path)].filter(Boolean).join("/");
  const title = h("h2", { id: "preview-title", class: "clamp", title: nameOf(file.path) }, h("bdi", {}, nameOf(file.path)));
  const reveal = button("", () => post("/reveal-found", { id: file.id }), icon("folder"), "Show in folder");
  const top = h("div", "top", h("div", {}, title, clipped(place, "muted small")), close, h("div", "actions", reveal, correction(file)));
  fill(byId("preview-body"), stage, top, details);
  dialog.querySelector(".toasts")?.replaceChildren();
  dialog.showModal();

  try {
    /** @type {Facts} */
    const facts = await get(fileRoute(file.id, "facts"));
    fill(details, ...describe(facts));
    if (!facts.text?.trim()) return;
    if (await hasPicture) details.append(h("details", {}, h("summary", {}, "Start of the text"), h("pre", {}, facts.text)));
    else fill(stage, h("pre", { tabindex: "0", role: "group", "aria-label": "Start of the text" }, facts.text));
  } catch (error) {
    fill(details, h("p", "muted", messageOf(error)));
  }
}
