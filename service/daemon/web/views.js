// Shows the view that the address names.

import { byId } from "./dom.js";

const NAMES = ["home", "tidy", "history", "receipts", "quarantine", "folders"];

/** @type {[string, () => void][]} */
const loaders = [];
let current = "";

/**
 * Calls `load` when the view is opened. The function returned loads it again if it is open; calls
 * that arrive during a load become one more load after it.
 * @param {string} name @param {() => Promise<void>} load
 */
export function view(name, load) {
  let [isLoading, isStale] = [false, false];
  const refresh = async () => {
    isStale = true;
    if (isLoading) return;
    isLoading = true;
    try {
      while (isStale && current === name) {
        isStale = false;
        await load();
      }
    } finally {
      isLoading = false;
    }
  };
  loaders.push([name, refresh]);
  return refresh;
}

/** @param {string} name */
export const headingOf = (name) => byId(`view-${name}`).querySelector("h1");

function show() {
  const wanted = NAMES.find((name) => location.hash.split("?")[0] === `#${name}`) ?? "home";
  if (wanted === current) return;
  const isFirst = !current;
  current = wanted;
  for (const name of NAMES) {
    byId(`view-${name}`).hidden = name !== current;
    const link = document.querySelector(`nav [href="#${name}"]`);
    if (name === current) link?.setAttribute("aria-current", "page");
    else link?.removeAttribute("aria-current");
  }
  document.title = `${headingOf(current)?.textContent} · Dropzone Zero`;
  scrollTo(0, 0);
  if (!isFirst) headingOf(current)?.focus();
  for (const [name, refresh] of loaders) if (name === current) refresh();
}

/** @param {string} name */
export function openView(name) {
  location.hash = name;
  show();
}

export function startViews() {
  addEventListener("hashchange", show);
  show();
}
