// A plan as groups of rows to tick.

/** @import {PlanItem} from "./types.js" */
import { button } from "./controls.js";
import { clipped, h } from "./dom.js";
import { capital, folderOf } from "./format.js";
import { icon } from "./icons.js";
import { moveCells, setsOf, targetOf, withParts } from "./move-row.js";

/** Rows come in blocks that the browser can skip while they are out of sight. */
const BLOCK = 25;
/** Folders for years and months would split a destination into groups of one. */
const DATED_FOLDERS = /(\/\d{4}(-\d\d|\/\d\d)?)+$/;

/** A file, or the first file of a set with the names of the others. @typedef {PlanItem & {parts: string[]}} Row */

/** @param {PlanItem[]} items @returns {Row[]} */
export const rowsOf = (items) =>
  setsOf(items, ({ id, set }) => set ?? id, ({ id, set }) => id === set).map(([first, ...parts]) => ({ ...first, parts: parts.map(({ name }) => name) }));

/** @param {Row[]} rows */
export const filesIn = (rows) => rows.reduce((sum, { parts }) => sum + 1 + parts.length, 0);

/** @param {PlanItem} item */
export const canMove = (item) => item.action !== "skip" && item.verdict !== "BLOCK";

/** Whether dz holds it, rather than the user. @param {PlanItem} item */
export const isHeld = (item) => canMove(item) && item.verdict === "REVIEW" && !item.unticked;

/** @param {Row} a @param {Row} b */
const byTarget = (a, b) => ((a.target ?? "") < (b.target ?? "") ? -1 : 1);

/** @typedef {{title: string, folder?: string, rows: Row[]}} Group */
/** `onTick` is told of the rows whose box no longer agrees with `ticked`.
 * @typedef {{ticked: Set<Row>, onTick: (rows: Row[], isTicked: boolean) => void, onChange: (row: Row) => unknown}} Editing */

/** Held files first, then each destination, then what stays. @param {Row[]} rows @returns {Group[]} */
function groupsOf(rows) {
  const free = rows.filter((row) => canMove(row) && !isHeld(row));
  /** @type {Map<string, Row[]>} */
  const folders = new Map();
  for (const row of free.filter((row) => row.action === "move")) {
    const folder = folderOf(targetOf(row)).replace(DATED_FOLDERS, "");
    if (!folders.get(folder)?.push(row)) folders.set(folder, [row]);
  }
  const destinations = [...folders].sort(([a], [b]) => a.localeCompare(b));
  return [
    { title: "Held until you tick them", rows: rows.filter(isHeld) },
    ...destinations.map(([folder, rows]) => ({ title: folder || "Renamed in place", folder, rows: rows.sort(byTarget) })),
    { title: "Quarantine", rows: free.filter((row) => row.action === "quarantine") },
    { title: "Staying where they are", rows: rows.filter((row) => !canMove(row)) },
  ].filter((group) => group.rows.length);
}

/** @param {Group} group @param {Editing} editing */
function section({ title, folder, rows }, { ticked, onTick, onChange }) {
  const [held, movable] = [isHeld(rows[0]), canMove(rows[0])];
  const all = h("input", { type: "checkbox", "aria-label": `All of: ${title}` });
  const boxes = rows.map((row) => Object.assign(h("input", { type: "checkbox" }), { checked: ticked.has(row) }));
  const showAll = () => {
    all.checked = boxes.every((box) => box.checked);
    all.indeterminate = !all.checked && boxes.some((box) => box.checked);
  };
  showAll();

  const lines = rows.map((row, at) => {
    const { name, reason, followUp, parts, unticked, chooser } = row;
    if (!movable) return h("div", "row", h("span"), ...moveCells(name, null, withParts(parts), capital(reason)));
    const note = folder === undefined ? !unticked && capital(reason) : followUp && "With a reminder for your calendar";
    const why = folder !== undefined && chooser !== "rules" && capital(reason);
    const change = button("quiet changes", () => onChange(row), "Change");
    change.setAttribute("aria-label", `Change the folder or name of ${name}`);
    const cells = moveCells(name, targetOf(row).slice(folder ? folder.length + 1 : 0), withParts(parts), why, note);
    return h("div", "row planned", h("label", {}, boxes[at], ...cells), row.action === "move" && change);
  });
  const element = h("section", `group card ${held ? "held" : ""}`,
    h("header", {}, movable && all, icon(held ? "warning" : movable ? "folder" : "pause"), h("h2", {}, clipped(title)), h("span", "chip", filesIn(rows).toLocaleString())),
  );
  for (let start = 0; start < lines.length; start += BLOCK) {
    const block = element.appendChild(h("div", "rows", ...lines.slice(start, start + BLOCK)));
    block.style.setProperty("--rows", String(block.children.length));
  }

  element.addEventListener("change", ({ target }) => {
    const isTicked = target instanceof HTMLInputElement && target.checked;
    if (target === all) for (const box of boxes) box.checked = isTicked;
    showAll();
    onTick(rows.filter((row, at) => boxes[at].checked !== ticked.has(row)), isTicked);
  });
  return element;
}

/** @param {Row[]} rows @param {Editing} editing */
export const planList = (rows, editing) => groupsOf(rows).map((group) => section(group, editing));
