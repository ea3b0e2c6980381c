// Says how an action ended. Good news fades; bad news stays until it is dismissed.

/** @import {Child} from "./dom.js" */
/** @import {Stay} from "./types.js" */
import { h, isolated } from "./dom.js";
import { capital, count } from "./format.js";
import { icon } from "./icons.js";

const SHOWN_MS = 5000;
const MOST_TOASTS = 3;
const MOST_STAYS = 5;

/** @param {string} text @param {...Child} offers Buttons, each of which closes it. */
export function toast(text, isBad = false, ...offers) {
  const dismiss = h("button", { class: "button quiet", "aria-label": "Dismiss this message" }, icon("close"));
  const element = h("div", isBad ? "toast bad" : "toast", h("div", {}, h("p", "clamp", text), ...offers), dismiss);
  element.addEventListener("click", ({ target }) => target instanceof Element && target.closest("button") && element.remove());
  // An open dialog hides the rest of the page from screen readers.
  const tray = document.querySelector("dialog[open] .toasts") ?? document.querySelector(".toasts");
  tray?.querySelectorAll(".toast:not(.bad)").forEach((older) => older.remove());
  tray?.append(element);
  if (tray && tray.children.length > MOST_TOASTS) tray.children[0].remove();
  if (!isBad) setTimeout(() => element.remove(), SHOWN_MS);
}

/** @param {unknown} error */
export const messageOf = (error) => capital(error instanceof Error ? error.message : String(error));

/** A sentence, and the first few files with their reasons. @param {Stay[]} stays @param {string} fate Such as `could not be moved`. */
export function stayLines(stays, fate) {
  const lines = stays.slice(0, MOST_STAYS).map(({ file, reason }) => `${isolated(file)}: ${reason}`);
  if (stays.length > MOST_STAYS) lines.push(`and ${stays.length - MOST_STAYS} more`);
  return lines.length ? [`${count(stays.length, "file")} ${fate}.`, ...lines] : [];
}
