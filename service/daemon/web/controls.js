// Buttons and placeholders that the views share.

/** @import {Child} from "./dom.js" */
/** @import {IconName} from "./icons.js" */
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { messageOf, toast } from "./toast.js";

/**
 * A button that ignores clicks while `action` runs, and reports its failure.
 * @param {string} className @param {(event: MouseEvent) => unknown} action @param {...Child} label
 */
export function button(className, action, ...label) {
  const element = h("button", { type: "button", class: `button ${className}` }, ...label);
  element.addEventListener("click", async (event) => {
    if (element.hasAttribute("aria-disabled")) return;
    // Unlike `disabled`, this keeps the focus.
    element.setAttribute("aria-disabled", "true");
    try {
      await action(event);
    } catch (error) {
      toast(messageOf(error), true);
    } finally {
      element.removeAttribute("aria-disabled");
    }
  });
  return element;
}

/** For a list whose next item slides under the pointer: the second half of a double click must not hit it.
 * @param {() => unknown} action @returns {(event: MouseEvent) => unknown} */
export const singleClick = (action) => (event) => event.detail > 1 || action();

/** A button that asks `question` at the first click, and acts at the next. A double click only asks.
 * @param {IconName} picture @param {string} label @param {string} question @param {() => unknown} action */
export function confirmButton(picture, label, question, action, className = "changes") {
  const arm = (/** @type {boolean} */ isArmed) => {
    element.classList.toggle("armed", isArmed);
    fill(text, isArmed ? question : label);
  };
  const click = () => {
    const wasArmed = element.classList.contains("armed");
    arm(!wasArmed);
    // Safari does not focus a clicked button, and losing the focus is what cancels.
    element.focus();
    return wasArmed && action();
  };
  const text = h("span", { "aria-live": "polite" }, label);
  const element = button(className, singleClick(click), icon(picture), text);
  element.addEventListener("blur", () => arm(false));
  element.addEventListener("keydown", (event) => event.key === "Escape" && arm(false));
  return element;
}

/** @param {IconName} picture @param {string} title @param {string} text @param {...Child} rest */
export const emptyState = (picture, title, text, ...rest) =>
  h("div", "empty", icon(picture), h("b", {}, title), h("p", "muted", text), ...rest);

/** @param {unknown} error @param {() => unknown} retry */
export const failedState = (error, retry) => emptyState("warning", "That did not work", messageOf(error), button("", retry, "Try again"));

/**
 * Renders the `first` of `items` into `parent`, and returns a button that adds `step` more while any are left.
 * @template Item
 * @param {Element} parent @param {Item[]} items @param {(item: Item) => Element} render
 * @param {{first: number, step: number, onGrow?: (shown: number) => void}} paging
 */
export function paged(parent, items, render, { first, step, onGrow }) {
  let shown = 0;
  const grow = (/** @type {number} */ by) => {
    parent.append(...items.slice(shown, shown + by).map(render));
    shown += by;
    more.hidden = shown >= items.length;
    fill(more, `Show ${Math.min(step, items.length - shown).toLocaleString()} more`);
  };
  const more = button("quiet more", () => {
    const firstNew = shown;
    grow(step);
    onGrow?.(shown);
    parent.children[firstNew]?.querySelector("button")?.focus();
  });
  grow(first);
  return more;
}
