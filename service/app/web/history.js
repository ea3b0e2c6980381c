// Past runs, with a way back for each file and each run.

/** @import {Run} from "./types.js" */
import { get } from "./api.js";
import { emptyState, failedState, paged, undoButton } from "./controls.js";
import { byId, fill, h, keepingFocus } from "./dom.js";
import { filedRow } from "./filed-row.js";
import { count, moment } from "./format.js";
import { filings, onChange } from "./live.js";
import { onUndo, undo } from "./undo.js";
import { headingOf, view } from "./views.js";

const FIRST_FILES = 8;
const RUNS = 20;

/** How far each list has been opened, so that putting a file back does not fold it up. @type {Map<string, number>} */
const filesShown = new Map();
let runsShown = RUNS;

/** @param {Run} run */
function section({ run, at, interrupted, files }) {
  const total = count(files.length, "file");
  const list = h("ul");
  const more = paged(list, files, filedRow, { first: filesShown.get(run) ?? FIRST_FILES, step: 100, onGrow: (shown) => filesShown.set(run, shown) });
  const header = h("header", {},
    h("h2", { tabindex: "-1" }, moment(at)),
    h("span", "chip", files.length ? total : "All put back"),
    interrupted && h("span", "chip warn", "Interrupted"),
    files.length > 0 && undoButton("Put back run", `Put back ${total}?`, () => undo({ run }, `Put back ${total}.`)),
  );
  return h("section", { class: "group card", "data-run": run }, header, list, more);
}

async function load() {
  const place = byId("runs");
  try {
    /** @type {{runs: Run[]}} */
    const { runs } = await get("/history");
    const list = h("div");
    const more = paged(list, runs, section, { first: runsShown, step: RUNS, onGrow: (shown) => (runsShown = shown) });
    const none = !runs.length && emptyState("history", "No moves yet", "Whatever Zee files is listed here.");
    const focused = document.activeElement?.closest("[data-run]")?.getAttribute("data-run") ?? "";
    keepingFocus(() => fill(place, list, more, none), () => list.querySelector(`[data-run="${CSS.escape(focused)}"] h2`) ?? headingOf("history"));
  } catch (error) {
    fill(place, failedState(error, load));
  }
}

export function startHistory() {
  const refresh = view("history", load);
  onChange(filings, refresh);
  // The state lists only recent moves, so putting back an old one may not change it.
  onUndo(refresh);
}
