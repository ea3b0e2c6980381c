// Makes a plan for the loose files, and runs the part of it that is ticked.

/** @import {Child} from "./dom.js" */
/** @import {Row} from "./plan-list.js" */
/** @import {Done, Plan, Stay} from "./types.js" */
import { get, post } from "./api.js";
import { button, emptyState, failedState, paged } from "./controls.js";
import { byId, fill, h, keepingFocus, setText } from "./dom.js";
import { count, nameOf } from "./format.js";
import { filings, onChange, onState, state } from "./live.js";
import { meter } from "./meter.js";
import { stayRow } from "./move-row.js";
import { pickPlace } from "./picker.js";
import { canMove, filesIn, isHeld, planList, rowsOf } from "./plan-list.js";
import { messageOf, toast } from "./toast.js";
import { onUndo } from "./undo.js";
import { headingOf, onNavigation, openView, view } from "./views.js";

const work = meter();
/** What is on show, to tell whether the saved plan differs from it. */
let shown = "";
/** In `shown` for the result of a run, which stays until the user leaves or undoes it. */
const OUTCOME = "outcome";
let isBusy = false;
/** Settles once the daemon has every tick so far. They are sent in order. */
let ticksSent = Promise.resolve();
const STAYS = 50;

/** @param {string} summary @param {Child[]} actions @param {...Child} content */
function show(summary, actions, ...content) {
  setText(byId("plan-summary"), summary);
  keepingFocus(() => {
    fill(byId("plan-actions"), ...actions);
    fill(byId("plan"), ...content);
  }, () => headingOf("tidy"));
}

/** @param {string} title @param {string} text @param {() => Promise<void>} task */
async function busyWith(title, text, task) {
  isBusy = true;
  show(`${title}…`, [], emptyState("tidy", title, text, work.element));
  try {
    await ticksSent;
    await task();
  } catch (error) {
    show("", [], failedState(error, makePlan));
    shown = "";
  } finally {
    isBusy = false;
  }
}

/** @param {Plan} plan */
const keyOf = ({ plan, items }) => JSON.stringify(items.length ? [plan, items] : null);

/** @returns {Promise<void>} */
const makePlan = () =>
  busyWith("Making a plan", "Zee reads each loose file. Nothing moves yet.", async () => {
    /** @type {Plan} */
    const plan = await post("/plan");
    if (plan.items.length) showPlan(plan);
    else show("", [], emptyState("check", "All tidy", "There are no loose files in this folder.", button("", makePlan, "Look again")));
    shown = keyOf(plan);
  });

/** @param {string} title @param {Stay[]} stays */
function stayList(title, stays) {
  const list = h("ul");
  const header = h("header", {}, h("h2", {}, title), h("span", "chip", stays.length.toLocaleString()));
  return stays.length > 0 && h("section", { class: "group card", "aria-label": title }, header, list, paged(list, stays, stayRow, { first: STAYS, step: STAYS * 4 }));
}

/** @param {string?} plan @param {Row[]} rows @param {Set<Row>} ticked */
const run = (plan, rows, ticked) =>
  busyWith("Moving files", "Every move can be taken back.", async () => {
    const skip = rows.filter((row) => !ticked.has(row)).map(({ id }) => id);
    /** @type {Done} */
    const { moved, failures, stayed } = await post("/run", { plan, skip });
    const title = moved ? `Moved ${count(moved, "file")}` : "Nothing was moved";
    const fates = [failures.length && `${count(failures.length, "file")} could not be moved.`, stayed.length && `${count(stayed.length, "file")} stayed.`];
    const next = h("div", "actions", button("", () => openView("history"), "See the history"), button("", makePlan, "Plan again"));
    const outcome = emptyState(failures.length || !moved ? "warning" : "check", title, fates.filter(Boolean).join(" ") || "Nothing of the plan is left.", next);
    outcome.classList.toggle("bad", failures.length > 0 || !moved);
    show(`${title}.`, [], outcome, stayList("Could not be moved", failures), stayList("Stayed", stayed));
    shown = OUTCOME;
  });

/** @param {Plan} plan */
function showPlan({ plan, items, into, tree }) {
  const rows = rowsOf(items);
  const ticked = new Set(rows.filter((row) => canMove(row) && (isHeld(row) ? row.approved : !row.unticked)));
  const start = button("primary changes", () => run(plan, rows, ticked));
  const showCount = () => {
    fill(start, `Move ${count(filesIn([...ticked]), "file")}`);
    start.disabled = !ticked.size;
  };
  /** @param {Row[]} changed @param {boolean} isTicked */
  const onTick = (changed, isTicked) => {
    for (const row of changed) ticked[isTicked ? "add" : "delete"](row);
    showCount();
    ticksSent = ticksSent.then(() => sendTick({ plan, files: changed.map(({ id }) => id), ticked: isTicked }));
  };
  /** @param {Row} row */
  const change = (row) => pickPlace(row.name, row, state?.folder ?? "", "Save", (to) => edit(plan, row, to));
  showCount();
  const unseen = tree?.waiting ? ` The models have yet to see ${tree.waiting.toLocaleString()} of the ${count(tree.files, "file")} in ${nameOf(into ?? "")}.` : "";
  const summary = `A plan for ${count(items.length, "file")}. Only what is ticked will move.${unseen}`;
  show(summary, [button("changes", makePlan, "Plan again"), start], ...planList(rows, { ticked, onTick, onChange: change }));
}

/** @param {string?} plan @param {Row} row @param {string} to */
async function edit(plan, { id, name }, to) {
  await ticksSent;
  /** @type {Plan} */
  const edited = await post("/edit", { plan, file: id, to });
  shown = keyOf(edited);
  showPlan(edited);
  // The row has gone to its new folder's group, and the focus follows once the dialog has closed.
  setTimeout(() => [...byId("plan").querySelectorAll("button")].find((it) => it.ariaLabel?.endsWith(` of ${name}`))?.focus());
}

/** @param {object} tick */
async function sendTick(tick) {
  try {
    await post("/tick", tick);
  } catch (error) {
    toast(`That tick was not saved. ${messageOf(error)}`, true);
    shown = "";
    setTimeout(load);
  }
}

function invite() {
  const text = state?.moves === false
    ? "This folder is only searched, so Zee makes no plans for it."
    : "Zee proposes a folder and a name for each loose file. Nothing moves until you say so.";
  show("", [], emptyState("tidy", "Clear the backlog", text, button("primary changes", makePlan, "Make a plan")));
}

async function load() {
  try {
    await ticksSent;
    /** @type {Plan} */
    const plan = await get("/plan");
    if (isBusy || shown === OUTCOME || keyOf(plan) === shown) return;
    shown = keyOf(plan);
    if (plan.items.length) showPlan(plan);
    else invite();
  } catch (error) {
    if (isBusy) return;
    shown = "";
    show("", [], failedState(error, load));
  }
}

export function startTidy() {
  const refresh = view("tidy", load);
  const dropOutcome = () => {
    if (shown !== OUTCOME) return;
    shown = "";
    refresh();
  };
  onChange(filings, refresh);
  onUndo(dropOutcome);
  onNavigation(dropOutcome);
  onState(work.update);
}
