// Shows the view that the address names.

import { byId } from "./dom.js";

const NAMES = ["home", "tidy", "history", "receipts", "quarantine", "folders"];

/** @type {[string, () => void][]} */
const loaders = [];
/** @type {(() => void)[]} */
const followers = [];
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

/** Calls `follower` after a link, Back or Forward, before the view is shown. @param {() => void} follower */
export const onNavigation = (follower) => followers.push(follower);

function followAddress() {
  for (const follower of followers) follower();
  show();
}

/**
 * The view changes at once. A browser handles keys before `hashchange`, so a change that waited for
 * that event would erase what was typed meanwhile, or take the focus from it.
 * @param {string} name
 */
export function openView(name) {
  if (location.hash !== `#${name}`) history.pushState(null, "", `#${name}`);
  followAddress();
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest('a[href^="#"]');
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  openView(link.hash.slice(1));
}

export function startViews() {
  addEventListener("click", followLink);
  addEventListener("popstate", followAddress);
  show();
}
