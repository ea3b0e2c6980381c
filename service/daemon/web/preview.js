// A dialog with one file: its pages, its facts, and what can be done with it.

/** @import {Child} from "./dom.js" */
/** @import {Correct} from "./fact-editor.js" */
/** @import {Done, Facts, FileRef} from "./types.js" */
import { download, fileRoute, get, post } from "./api.js";
import { button } from "./controls.js";
import { byId, clipped, fill, h, isolated, keepingFocus } from "./dom.js";
import { describe } from "./facts.js";
import { count, folderOf, isQuarantined, nameOf } from "./format.js";
import { icon } from "./icons.js";
import { anotherKind } from "./kinds.js";
import { state } from "./live.js";
import { marked } from "./marks.js";
import { pagesOf } from "./pages.js";
import { messageOf, stayLines, toast } from "./toast.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("preview"));
/** @type {(key: string) => boolean} */
let press = () => false;
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
dialog.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input, select");
  if (!(isTyping || event.ctrlKey || event.metaKey || event.altKey) && press(event.key)) event.preventDefault();
});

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
function waysToIt({ id, path, folder }) {
  const copyPath = async () => {
    await navigator.clipboard.writeText(`${folder ?? state?.folder}/${path}`);
    toast("The path is copied.");
  };
  return [
    button("primary", () => post("/open", { id }), "Open"),
    button("", () => post("/reveal-found", { id }), "Show in folder"),
    button("", () => download(`/files/${encodeURIComponent(id)}`, nameOf(path)), "Download"),
    button("", copyPath, "Copy path"),
  ];
}

/** @param {FileRef} file */
const whyAndWhere = ({ passage, copies = [] }) => [
  passage && h("div", {}, h("h3", {}, "The match"), h("bdi", "quote passage", ...marked(passage.text, passage.marks))),
  copies.length > 0 && h("div", {}, h("h3", {}, "Also at"), h("ul", "evidence", ...copies.map((copy) => h("li", {}, h("bdi", {}, copy))))),
];

/** What a list adds to the preview of one of its rows. It is asked again after each correction.
 * @typedef {{panel: (facts: Facts, correct: Correct) => Promise<Child[]>, press?: (key: string) => boolean}} Companion */

/** @param {FileRef & {id: string}} file @param {Companion} [companion] */
export async function preview(file, companion) {
  const pages = pagesOf(file);
  press = (key) => companion?.press?.(key) || pages.press(key);
  const details = h("div", { class: "details", tabindex: "0", role: "group", "aria-label": "Facts" }, h("p", "muted", "Reading…"));
  const close = button("quiet", () => dialog.close(), icon("close"));
  close.setAttribute("aria-label", "Close");
  const top = h("div", "top");
  const showTop = () => {
    const place = [nameOf(file.folder ?? state?.folder ?? ""), folderOf(file.path)].filter(Boolean).join("/");
    const title = h("h2", { id: "preview-title", class: "clamp", title: nameOf(file.path) }, h("bdi", {}, nameOf(file.path)));
    fill(top, h("div", {}, title, clipped(place, "muted small")), close, h("div", "actions", ...waysToIt(file), correction(file)));
  };
  showTop();
  fill(byId("preview-body"), top, pages.element, details);
  if (dialog.open) close.focus();
  else dialog.querySelector(".toasts")?.replaceChildren();
  dialog.showModal();

  /** @param {object} said */
  async function correct(said) {
    /** @type {Done} */
    const { moves, failures, remarks } = await post("/correct", { id: file.id, ...said });
    if (moves.length) {
      file = { ...file, path: moves[0].to };
      showTop();
    }
    const done = moves.length ? `Corrected, and moved to ${isolated(moves[0].to)}.` : "Corrected.";
    toast([done, ...remarks, ...stayLines(failures, "could not be moved")].join("\n"), failures.length > 0);
    await showFacts();
  }

  async function showFacts() {
    try {
      /** @type {Facts} */
      const facts = await get(fileRoute(file.id, "facts"));
      const panel = (await companion?.panel(facts, correct)) ?? [];
      keepingFocus(() => fill(details, ...panel, ...whyAndWhere(file), ...describe(facts, correct)), () => details);
      if (companion?.press) details.querySelector("button")?.focus();
    } catch (error) {
      fill(details, h("p", "muted", messageOf(error)));
    }
  }
  await showFacts();
}

export const closePreview = () => dialog.close();
