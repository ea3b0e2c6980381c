// The moves that Zee will not make without an answer.

/** @import {Question, Stay} from "./types.js" */
import { post } from "./api.js";
import { button, singleClick } from "./controls.js";
import { byId, clipped, fill, h, isolated, keepingFocus, liveList } from "./dom.js";
import { capital } from "./format.js";
import { icon } from "./icons.js";
import { anotherKind } from "./kinds.js";
import { onChange, state } from "./live.js";
import { place, targetOf, withParts } from "./move-row.js";
import { pickPlace } from "./picker.js";
import { preview } from "./preview.js";
import { thumbnail } from "./thumbnail.js";
import { stayLines, toast } from "./toast.js";

/** More than these would push the files off the first screen. */
const SHOWN_AT_FIRST = 4;
const NAMES_SHOWN = 8;

/** @param {Question} question @param {boolean} approve @param {string} [kind] */
async function decide({ id, file, count }, approve, kind) {
  /** @type {{stayed: Stay[]}} */
  const { stayed } = await post("/decide", { id, approve, kind });
  if (!approve) toast(file && count === 1 ? `${isolated(file)} stays where it is.` : "They stay where they are.");
  else if (stayed.length) toast([`Corrected to ${kind}.`, ...stayLines(stayed, "stayed")].join("\n"));
}

/** @param {Question} question */
function otherFiles({ file, files, count }) {
  if (file) return count > 1 && h("p", "muted small wrap", withParts(files.filter((name) => name !== file)));
  const rest = count - NAMES_SHOWN;
  return h("p", "muted small wrap", files.slice(0, NAMES_SHOWN).map(isolated).join(", "), rest > 0 && ` and ${rest.toLocaleString()} more`);
}

/** @param {Question} question */
function picture({ title, file, fileId: id, category, folder }) {
  if (!file) return h("div", {}, h("span", { class: "thumbnail", "data-family": "other" }, h("span", "stand-in", icon("files"))));
  const frame = thumbnail({ id, path: file, category });
  if (!id) return h("div", {}, frame);
  const open = h("button", { type: "button", class: "link", "aria-label": `Preview ${title}` }, frame);
  open.addEventListener("click", () => preview({ id, path: file, category, folder }));
  return open;
}

/** @param {Question} question */
function card(question) {
  const { title, detail, target, category } = question;
  const isBatch = question.kind === "batch";
  const them = question.count > 1 ? "them" : "it";
  const kind = anotherKind(state?.kinds ?? [], category);
  const destination = h("span", "wrap");
  const move = button("primary", singleClick(() => decide(question, true, kind.value || undefined)));
  const leave = button("", singleClick(() => decide(question, false)), `Leave ${them}`);
  const moveTo = (/** @type {string} */ to) => post("/decide", { id: question.id, approve: true, to });
  const elsewhere = button("", () => pickPlace(question.file ?? "", question, question.folder, `Move ${them}`, moveTo), "Elsewhere…");

  // Choosing a kind moves nothing yet: arrow keys pass through every option on the way.
  const showChoice = () => {
    fill(move, kind.value ? `Move as ${kind.value}` : `Move ${them}`);
    if (kind.value) fill(destination, `The folder for the kind “${kind.value}”`);
    else if (target) fill(destination, ...place(targetOf(question)));
  };
  kind.addEventListener("change", showChoice);
  showChoice();

  const about = h("div", "about",
    h("h3", { tabindex: "-1" }, isBatch ? title : clipped(title)),
    target && h("p", "move", icon("arrow"), h("span", "unseen", "would move to"), destination),
    otherFiles(question),
    h("p", "held wrap", capital(detail)),
  );
  const answers = h("div", { class: "actions changes", role: "group", "aria-label": title }, move, leave, !isBatch && elsewhere, !isBatch && kind);
  return h("li", "question card", picture(question), about, answers);
}

export function startQuestions() {
  const list = byId("question-list");
  const show = liveList(list, card);
  let limit = SHOWN_AT_FIRST;

  const render = () => {
    const pending = state?.pending ?? [];
    const position = [...list.children].findIndex((item) => item.contains(document.activeElement));
    const heir = () => (list.children[position] ?? list.lastElementChild)?.querySelector("h3") ?? byId("query");
    keepingFocus(() => show(pending.slice(0, limit)), heir);
    byId("questions").hidden = !pending.length;
    more.hidden = pending.length <= limit;
    fill(more, `Show all ${pending.length} questions`);
    if (!pending.length) limit = SHOWN_AT_FIRST;
  };
  const more = button("quiet more", () => {
    limit = Infinity;
    render();
    list.children[SHOWN_AT_FIRST]?.querySelector("h3")?.focus();
  });
  list.after(more);
  onChange((state) => state.pending, render);
}
