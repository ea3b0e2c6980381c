// The grid of files that a search found.

/** @import {Hit} from "./types.js" */
import { byId, h, keepingFocus, liveList } from "./dom.js";
import { capital, day, nameOf } from "./format.js";
import { kindChip } from "./kinds.js";
import { preview } from "./preview.js";
import { thumbnail } from "./thumbnail.js";

const grid = byId("hits");

/** @param {Hit} hit */
function tile(hit) {
  const name = h("bdi", { class: "name clamp", title: hit.path }, nameOf(hit.path));
  const tags = h("span", "tags", hit.category && kindChip(hit.category), hit.date && h("span", "clip", day(hit.date)));
  const why = hit.why && h("span", { class: "why clamp", title: hit.why }, capital(hit.why));
  const open = h("button", { type: "button", class: "hit card" }, thumbnail(hit), h("span", "about", name, tags, why));
  open.addEventListener("click", () => preview(hit));
  return h("li", {}, open);
}

const show = liveList(grid, tile);

/** @param {Hit[]} hits @param {boolean} hasQuery Without one, a hit has no reason worth showing. */
export function showHits(hits, hasQuery) {
  const shown = hits.map(({ id, folder, path, category, date, why }) => ({ id, folder, path, category, date, why: hasQuery ? why : "" }));
  keepingFocus(() => show(shown), () => byId("query"));
}

/** @param {number} position */
export const focusHit = (position) => grid.children[position]?.querySelector("button")?.focus();

grid.addEventListener("keydown", (event) => {
  const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const position = [...grid.children].findIndex((item) => item.contains(document.activeElement)) + step;
  if (position < 0) byId("query").focus();
  else focusHit(position);
});
