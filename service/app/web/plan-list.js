// A plan as groups of rows to tick.

/** @import {PlanItem} from "./types.js" */
import { clipped, h } from "./dom.js";
import { capital, folderOf } from "./format.js";
import { icon } from "./icons.js";
import { moveCells } from "./move-row.js";

/** Rows come in blocks that the browser can skip while they are out of sight. */
const BLOCK = 25;
/** Folders for years and months would split a destination into groups of one. */
const DATED_FOLDERS = /(\/\d{4}(-\d\d|\/\d\d)?)+$/;

/** @param {PlanItem} item */
export const canMove = (item) => item.action !== "skip" && item.verdict !== "BLOCK";

/** @param {PlanItem} item */
export const isHeld = (item) => canMove(item) && item.verdict === "REVIEW";

/** @param {PlanItem} a @param {PlanItem} b */
const byTarget = (a, b) => ((a.target ?? "") < (b.target ?? "") ? -1 : 1);

/** @typedef {{title: string, folder?: string, items: PlanItem[]}} Group */

/** Held files first, then each destination, then what stays. @param {PlanItem[]} items @returns {Group[]} */
function groupsOf(items) {
  const free = items.filter((item) => canMove(item) && !isHeld(item));
  /** @type {Map<string, PlanItem[]>} */
  const folders = new Map();
  for (const item of free.filter((item) => item.action === "move")) {
    const folder = folderOf(item.target ?? "").replace(DATED_FOLDERS, "");
    if (!folders.get(folder)?.push(item)) folders.set(folder, [item]);
  }
  const destinations = [...folders].sort(([a], [b]) => a.localeCompare(b));
  return [
    { title: "Held until you tick them", items: items.filter(isHeld) },
    ...destinations.map(([folder, items]) => ({ title: folder || "Renamed in place", folder, items: items.sort(byTarget) })),
    { title: "Quarantine", items: free.filter((item) => item.action === "quarantine") },
    { title: "Staying where they are", items: items.filter((item) => !canMove(item)) },
  ].filter((group) => group.items.length);
}

/** @param {Group} group @param {Set<string>} ticked @param {() => void} onTick */
function section({ title, folder, items }, ticked, onTick) {
  const [held, movable] = [isHeld(items[0]), canMove(items[0])];
  const all = h("input", { type: "checkbox", "aria-label": `All of: ${title}` });
  const boxes = items.map(({ name }) => Object.assign(h("input", { type: "checkbox" }), { checked: ticked.has(name) }));
  const showAll = () => {
    all.checked = boxes.every((box) => box.checked);
    all.indeterminate = !all.checked && boxes.some((box) => box.checked);
  };
  showAll();

  const rows = items.map(({ name, target, reason, followUp }, at) => {
    if (!movable) return h("div", "row", h("span"), ...moveCells(name, null, capital(reason)));
    const note = folder === undefined ? capital(reason) : followUp && "With a reminder for your calendar";
    return h("label", "row", boxes[at], ...moveCells(name, folder ? (target ?? "").slice(folder.length + 1) : target, note));
  });
  const element = h("section", `group card ${held ? "held" : ""}`,
    h("header", {}, movable && all, icon(held ? "warning" : movable ? "folder" : "pause"), h("h2", {}, clipped(title)), h("span", "chip", items.length.toLocaleString())),
  );
  for (let start = 0; start < rows.length; start += BLOCK) {
    const block = element.appendChild(h("div", "rows", ...rows.slice(start, start + BLOCK)));
    block.style.setProperty("--rows", String(block.children.length));
  }

  element.addEventListener("change", (event) => {
    for (const [at, box] of boxes.entries()) {
      if (event.target === all) box.checked = all.checked;
      if (box.checked) ticked.add(items[at].name);
      else ticked.delete(items[at].name);
    }
    showAll();
    onTick();
  });
  return element;
}

/** Keeps `ticked` equal to the names whose box is ticked.
 * @param {PlanItem[]} items @param {Set<string>} ticked @param {() => void} onTick */
export const planList = (items, ticked, onTick) => groupsOf(items).map((group) => section(group, ticked, onTick));
