// Past runs, with a way back for each file and each run.

/** @import {Run} from "./types.js" */
import { get } from "./api.js";
import { confirmButton, emptyState, failedState, paged } from "./controls.js";
import { correctionList } from "./corrections.js";
import { byId, fill, h, keepingFocus } from "./dom.js";
import { filedRow, filedSets } from "./filed-row.js";
import { count, moment } from "./format.js";
import { filings, onChange } from "./live.js";
import { stayRow } from "./move-row.js";
import { onUndo, undo } from "./undo.js";
import { headingOf, view } from "./views.js";

const FIRST_FILES = 8;
const RUNS = 20;

/** How far each list has been opened, so that putting a file back does not fold it up. @type {Map<string, number>} */
const filesShown = new Map();
let runsShown = RUNS;
/** What the list shows. Drawing the same again would take a button away between its two clicks. */
let drawn = "";

/** What became of a run that has nothing left to put back. @param {Run} run */
function fate({ returned, trashed }) {
  if (!trashed) return returned ? "All put back" : "Nothing moved";
  return returned ? `${returned.toLocaleString()} put back, ${trashed.toLocaleString()} in the trash` : "Sent to the trash";
}

/** @param {Run} past */
function section(past) {
  const { run, at, interrupted, files, failures } = past;
  const total = count(files.length, "file");
  const [list, failed] = [h("ul"), h("ul")];
  const more = paged(list, filedSets(files), filedRow, { first: filesShown.get(run) ?? FIRST_FILES, step: 100, onGrow: (shown) => filesShown.set(run, shown) });
  const header = h("header", {},
    h("h2", { tabindex: "-1" }, moment(at)),
    h("span", "chip", files.length ? total : fate(past)),
    failures.length > 0 && h("span", "chip warn", `${failures.length.toLocaleString()} could not be moved`),
    interrupted && h("span", "chip warn", "Interrupted"),
    files.length > 0 && confirmButton("undo", "Put back run", `Put back ${total}?`, () => undo({ run })),
  );
  return h("section", { class: "group card", "data-run": run }, header, list, more, failed, paged(failed, failures, stayRow, { first: FIRST_FILES, step: 100 }));
}

async function load() {
  const place = byId("runs");
  try {
    /** @type {Promise<{runs: Run[]}>} */
    const history = get("/history");
    const [{ runs }, corrections] = await Promise.all([history, correctionList()]);
    keepingFocus(() => fill(byId("corrections"), corrections), () => headingOf("history"));
    const content = JSON.stringify([runs, runs.map(({ at }) => moment(at))]);
    if (content === drawn) return;
    drawn = content;
    const list = h("div");
    const more = paged(list, runs, section, { first: runsShown, step: RUNS, onGrow: (shown) => (runsShown = shown) });
    const none = !runs.length && emptyState("history", "No moves yet", "Whatever Zee files is listed here.");
    const focused = document.activeElement?.closest("[data-run]")?.getAttribute("data-run") ?? "";
    keepingFocus(() => fill(place, list, more, none), () => list.querySelector(`[data-run="${CSS.escape(focused)}"] h2`) ?? headingOf("history"));
  } catch (error) {
    drawn = "";
    fill(place, failedState(error, load));
  }
}

export function startHistory() {
  const refresh = view("history", load);
  onChange((state) => [filings(state), state.quarantined], refresh);
  // The state lists only recent moves, so putting back an old one may not change it.
  onUndo(refresh);
}
