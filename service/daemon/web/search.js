// Searches as the user types. With nothing typed, it lists the newest files.

/** @import {Found, OwnFilter} from "./types.js" */
import { post } from "./api.js";
import { button, emptyState, failedState } from "./controls.js";
import { byId, fieldById, fill, h, isolated, keepingFocus, setText } from "./dom.js";
import { clearFilters, filters, hasFilters, recall, remember, startFilters } from "./filters.js";
import { capital, count, day } from "./format.js";
import { focusHit, showHits } from "./hits.js";
import { icon } from "./icons.js";
import { filings, onChange, state } from "./live.js";
import { onNavigation, openView, view } from "./views.js";

const TYPING_PAUSE_MS = 180;
/** While the index grows, the hits are renewed this often at most. */
const RENEWAL_MS = 1500;
const PAGE = 24;

const box = fieldById("query");
let limit = PAGE;
let latest = new AbortController();
let typing = 0;

/** @param {Found} found @param {boolean} isSearch */
function note({ hits, indexing, after, before }, isSearch) {
  if (!isSearch) return state?.files ? `${count(state.files, "file")} in all` : "";
  return [
    hits.length > limit ? `The first ${limit} files` : count(hits.length, "file"),
    after && ` from ${day(after)}`,
    before && ` until ${day(before)}`,
    indexing && ". Still indexing, so more may turn up",
  ].filter(Boolean).join("");
}

/** @param {Found} found @param {boolean} isSearch */
function nothing({ indexing }, isSearch) {
  if (indexing) return emptyState("search", "Nothing yet", "Zee has not read every file. This search is repeated as the index grows.");
  if (!isSearch) return emptyState("folder", "This folder is empty", "Files show up here as they arrive.");
  if (!hasFilters()) return emptyState("search", "Nothing found", "No file here fits that. Try other words for what it says or shows.");
  const widen = () => {
    clearFilters();
    return searchAnew();
  };
  return emptyState("search", "Nothing found", "No file fits within these filters.", button("", widen, "Clear the filters"));
}

let ownFiltersShown = "";

/** @param {OwnFilter[]} ownFilters */
function showOwnFilters(ownFilters) {
  if (ownFiltersShown === JSON.stringify(ownFilters)) return;
  ownFiltersShown = JSON.stringify(ownFilters);
  const chips = ownFilters.map(({ words, meaning, applied, rest }) => {
    const remove = () => {
      box.value = rest;
      return searchAnew();
    };
    const label = applied ? capital(meaning.replace(/\d{4}-\d\d-\d\d/g, day)) : `Not applied, since the chosen filters rule it out: ${isolated(words)}`;
    return button(applied ? "filter" : "filter unapplied", remove, h("span", "unseen", "Remove the filter: "), label, icon("close"));
  });
  keepingFocus(() => fill(byId("own-filters"), ...chips), () => box);
}

async function showMore() {
  const firstNew = limit;
  limit += PAGE * 2;
  await search();
  focusHit(firstNew);
}

async function search() {
  latest.abort();
  const { signal } = (latest = new AbortController());
  const query = box.value.trim();
  const isSearch = Boolean(query) || hasFilters();
  const end = (/** @type {Node | false} */ child) => keepingFocus(() => fill(byId("results-end"), child), () => box);
  try {
    /** @type {Found} */
    const found = await post("/search", { ...filters(), query, limit: limit + 1, newest: true }, { signal, folder: null });
    showHits(found.hits.slice(0, limit), found.near);
    showOwnFilters(found.filters);
    setText(byId("results-note"), note(found, isSearch));
    end(found.hits.length ? found.hits.length > limit && button("more", showMore, "Show more") : nothing(found, isSearch));
  } catch (error) {
    if (signal.aborted) return;
    showHits([], []);
    showOwnFilters([]);
    setText(byId("results-note"), "");
    end(failedState(error, search));
  }
  byId("view-home").classList.toggle("searching", isSearch);
  setText(byId("results-title"), isSearch ? "Results" : "Newest files");
  byId("hits").removeAttribute("aria-busy");
}

/** @param {boolean} isStep False while the user types. */
function searchAnew(isStep = true) {
  clearTimeout(typing);
  remember(isStep);
  limit = PAGE;
  byId("hits").setAttribute("aria-busy", "true");
  return search();
}

function reset() {
  box.value = "";
  clearFilters();
  searchAnew();
}

function listenToKeys() {
  box.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => searchAnew(false), TYPING_PAUSE_MS);
  });
  byId("query").addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter") searchAnew();
    else if (event.key === "Escape") reset();
    else if (event.key === "ArrowDown") focusHit(0);
    else return;
    event.preventDefault();
  });
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type !== "checkbox";
    if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (byId("view-home").hidden) openView("home");
    box.focus();
  });
}

export function startSearch() {
  const refresh = view("home", search);
  let renewal = 0;
  startFilters(() => searchAnew());
  recall();
  onNavigation(() => {
    // A search that still waits for a pause in the typing would put Home back into the address.
    clearTimeout(typing);
    if (recall()) searchAnew(false);
  });
  listenToKeys();
  // The questions are out of sight during a search, and the link's badge leads to them.
  document.querySelector('nav [href="#home"]')?.addEventListener("click", () => byId("view-home").hidden || reset());
  onChange(filings, refresh);
  onChange((state) => [state.revision, state.waiting, state.pending.length], () => {
    renewal ||= setTimeout(() => {
      renewal = 0;
      refresh();
    }, RENEWAL_MS);
  });
}
