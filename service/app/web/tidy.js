// Makes a plan for the loose files, and runs the part of it that is ticked.

/** @import {Child} from "./dom.js" */
/** @import {Done, Plan, PlanItem} from "./types.js" */
import { get, post } from "./api.js";
import { button, emptyState, failedState } from "./controls.js";
import { byId, fill, h, keepingFocus, setText } from "./dom.js";
import { count } from "./format.js";
import { filings, onChange, onState, state } from "./live.js";
import { meter } from "./meter.js";
import { canMove, isHeld, planList } from "./plan-list.js";
import { toastFailures } from "./toast.js";
import { onUndo } from "./undo.js";
import { headingOf, openView, view } from "./views.js";

const work = meter();
/** What is on show, to tell whether the saved plan differs from it. */
let shown = "";
/** In `shown` for the result of a run, which stays until the user leaves or undoes it. */
const OUTCOME = "outcome";
let isBusy = false;
/** The user's ticks, which outlast a new plan. @type {Map<string, boolean>} */
const choices = new Map();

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

/** @param {Plan} plan @param {Set<string>} ticked */
const run = ({ plan, items }, ticked) =>
  busyWith("Moving files", "Every move can be taken back.", async () => {
    const skip = items.filter((item) => canMove(item) && !ticked.has(item.name)).map((item) => item.name);
    const approve = items.filter((item) => isHeld(item) && ticked.has(item.name)).map((item) => item.name);
    /** @type {Done} */
    const { moved, failures } = await post("/run", { plan, skip, approve });
    toastFailures(failures, "moved");
    const left = items.length - moved;
    const title = `Moved ${count(moved, "file")}`;
    const next = h("div", "actions", button("", () => openView("history"), "See the history"), button("", makePlan, "Plan again"));
    show(`${title}.`, [], emptyState("check", title, left > 0 ? `${count(left, "file")} stayed.` : "Nothing is left lying around.", next));
    for (const { name } of items) if (ticked.has(name)) choices.delete(name);
    shown = OUTCOME;
  });

/** @param {Plan} plan */
function showPlan(plan) {
  const { items } = plan;
  const movable = items.filter(canMove);
  // A tick on a held file approves one move, so it does not carry over to another plan.
  const isTicked = (/** @type {PlanItem} */ item) => (isHeld(item) ? item.approved : choices.get(item.name) !== false);
  const ticked = new Set(movable.filter(isTicked).map((item) => item.name));
  const start = button("primary changes", () => run(plan, ticked));
  const showCount = () => {
    fill(start, `Move ${count(ticked.size, "file")}`);
    start.disabled = !ticked.size;
  };
  const onTick = () => {
    for (const item of movable) if (!isHeld(item)) choices.set(item.name, ticked.has(item.name));
    showCount();
  };
  showCount();
  const summary = `A plan for ${count(items.length, "file")}. Only what is ticked will move.`;
  show(summary, [button("changes", makePlan, "Plan again"), start], ...planList(items, ticked, onTick));
}

function invite() {
  const text = state?.moves === false
    ? "The daemon was started with --no-move, so it makes no plans."
    : "Zee proposes a folder and a name for each loose file. Nothing moves until you say so.";
  show("", [], emptyState("tidy", "Clear the backlog", text, button("primary changes", makePlan, "Make a plan")));
}

async function load() {
  try {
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
  addEventListener("hashchange", dropOutcome);
  onState(work.update);
}
