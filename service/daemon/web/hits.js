// The grids of files that a search found, and that it nearly found.

/** @import {Hit} from "./types.js" */
import { byId, h, keepingFocus, liveList } from "./dom.js";
import { capital, count, day, money, nameOf } from "./format.js";
import { kindChip } from "./kinds.js";
import { marked } from "./marks.js";
import { preview } from "./preview.js";
import { thumbnail } from "./thumbnail.js";

const grid = byId("hits");

/** @param {Hit} hit */
function tile(hit) {
  const { path, category, date, total, currency, page, copies = [] } = hit;
  const name = h("bdi", { class: "name clamp", title: path }, nameOf(path));
  const tags = h("span", "tags", category && kindChip(category), date && h("span", "clip", day(date)));
  const more = [total && money(Number(total), currency), page && page > 1 && `Page ${page}`, copies.length && `In ${count(copies.length + 1, "place")}`].filter(Boolean);
  const why = hit.why && h("span", { class: "why clamp", title: hit.why }, ...marked(capital(hit.why), hit.passage?.marks ?? []));
  const open = h("button", { type: "button", class: "hit card" }, thumbnail(hit), h("span", "about", name, tags, more.length > 0 && h("span", "small", more.join(" · ")), why));
  open.addEventListener("click", () => preview(hit));
  return h("li", {}, open);
}

const [show, showNear] = [liveList(grid, tile), liveList(byId("near-list"), tile)];

/** @param {Hit[]} hits @param {Hit[]} near */
export function showHits(hits, near) {
  // A hit keeps its tile while only its score changes. One that was only listed has no reason worth showing.
  const steady = (/** @type {Hit} */ hit) => ({ ...hit, score: 0, why: hit.score ? hit.why : "" });
  keepingFocus(() => {
    show(hits.map(steady));
    showNear(near.map(steady));
  }, () => byId("query"));
  byId("near").hidden = !near.length;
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
