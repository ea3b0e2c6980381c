// Builds elements. Strings always become text nodes, so no name or content can turn into markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** These can make `fdp.exe` read as `exe.pdf`, so they are shown and not obeyed. */
const BIDI_OVERRIDES = /[\u202d\u202e]/g;

/** @param {Child[]} children */
const nodes = (children) =>
  children.flatMap((child) => (child ? [typeof child === "string" ? child.replace(BIDI_OVERRIDES, "\ufffd") : child] : []));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string>} [attributes] A string is the class.
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (value || name !== "class") element.setAttribute(name, value);
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
}

/** Leaves unchanged text alone, which a live region would announce again. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== nodes([text]).join("")) fill(element, text);
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const fieldById = (id) => /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));

/** The user's text on one line, in its own direction, and whole in a tooltip. @param {string} text */
export const clipped = (text, className = "") => h("bdi", { class: `clip ${className}`, title: text }, text);

/** Lets a sentence hold a name without taking its direction. @param {string} text */
export const isolated = (text) => `\u2068${text}\u2069`;

/**
 * Returns a function that shows a list in `parent`. An item that is unchanged keeps its element,
 * and with it the focus, its picture and any half-made choice.
 * @template Item
 * @param {Element} parent
 * @param {(item: Item) => Element} render
 * @returns {(items: Item[]) => void}
 */
export function liveList(parent, render) {
  /** @type {Map<string, Element>} */
  let shown = new Map();
  return (items) => {
    const next = new Map();
    for (const item of items) {
      const key = JSON.stringify(item);
      next.set(key, shown.get(key) ?? render(item));
    }
    for (const [key, element] of shown) if (!next.has(key)) element.remove();
    let place = parent.firstElementChild;
    for (const element of next.values()) {
      if (element === place) place = element.nextElementSibling;
      else parent.insertBefore(element, place);
    }
    shown = next;
  };
}

/** Runs `change`. If that removes the focused element, the focus goes to `fallback` and not to the top of the page.
 * @param {() => void} change @param {() => Element | null} fallback */
export function keepingFocus(change, fallback) {
  const focused = document.activeElement;
  change();
  const heir = focused?.isConnected === false && fallback();
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}
