// Says how an action ended. Good news fades; bad news stays until it is dismissed.

/** @import {Failure} from "./types.js" */
import { h, isolated } from "./dom.js";
import { capital, count } from "./format.js";
import { icon } from "./icons.js";

const SHOWN_MS = 5000;
const MOST_TOASTS = 3;
const MOST_FAILURES = 5;

/** @param {string} text */
export function toast(text, isBad = false) {
  const dismiss = h("button", { class: "button quiet", "aria-label": "Dismiss this message" }, icon("close"));
  const element = h("div", isBad ? "toast bad" : "toast", h("p", "clamp", text), dismiss);
  dismiss.addEventListener("click", () => element.remove());
  // An open dialog hides the rest of the page from screen readers.
  const tray = document.querySelector("dialog[open] .toasts") ?? document.querySelector(".toasts");
  tray?.querySelectorAll(".toast:not(.bad)").forEach((older) => older.remove());
  tray?.append(element);
  if (tray && tray.children.length > MOST_TOASTS) tray.children[0].remove();
  if (!isBad) setTimeout(() => element.remove(), SHOWN_MS);
}

/** @param {unknown} error */
export const messageOf = (error) => capital(error instanceof Error ? error.message : String(error));

/** @param {Failure[]} failures @param {string} verb What could not be done, such as `moved`. */
export function toastFailures(failures, verb) {
  const lines = failures.slice(0, MOST_FAILURES).map(({ file, reason }) => `${isolated(file)}: ${reason}`);
  if (failures.length > MOST_FAILURES) lines.push(`and ${failures.length - MOST_FAILURES} more`);
  if (lines.length) toast([`${count(failures.length, "file")} could not be ${verb}.`, ...lines].join("\n"), true);
}
