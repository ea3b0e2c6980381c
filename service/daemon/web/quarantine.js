// The duplicates and leftovers that Zee has set aside.

/** @import {Done, Quarantined, Stay} from "./types.js" */
import { get, post } from "./api.js";
import { button, confirmButton, emptyState, failedState, paged, singleClick } from "./controls.js";
import { byId, clipped, fill, h, isolated, keepingFocus, setText } from "./dom.js";
import { capital, count, size } from "./format.js";
import { filings, onChange } from "./live.js";
import { stayLines, toast } from "./toast.js";
import { headingOf, view } from "./views.js";

const ROWS = 200;
let refresh = async () => {};
let drawn = "";

/** @param {Quarantined} file */
async function restore({ id }) {
  /** @type {Done} */
  const { moves, failures } = await post("/quarantine/restore", { name: id });
  const done = moves.map(({ from }) => `Put back ${isolated(from)}.`);
  toast([...done, ...stayLines(failures, "could not be put back")].join("\n"), failures.length > 0);
  await refresh();
}

/** Only what is on show goes, though more may have come since. @param {Quarantined[]} files */
async function empty(files) {
  /** @type {{trashed: string[], kept: Stay[], failures: Stay[]}} */
  const { trashed, kept, failures } = await post("/quarantine/empty", { files: files.map(({ id }) => id) });
  toast([`Sent ${count(trashed.length, "file")} to the trash.`, ...stayLines([...failures, ...kept], "stayed")].join("\n"), failures.length > 0);
  await refresh();
}

/** @param {Quarantined} file */
function row(file) {
  const back = button("quiet changes", singleClick(() => restore(file)), "Restore");
  back.setAttribute("aria-label", `Restore ${file.name}`);
  const about = h("span", "new", clipped(file.name), h("span", file.kept ? "note warn" : "note", `${size(file.size)} · ${capital(file.reason)}`));
  return h("li", "row plain", about, back);
}

async function load() {
  const place = byId("quarantined");
  try {
    /** @type {{files: Quarantined[]}} */
    const { files } = await get("/quarantine");
    // A redraw would take back a question that waits for its second click.
    if (drawn === JSON.stringify(files)) return;
    drawn = JSON.stringify(files);
    const going = files.filter(({ kept }) => !kept).length;
    const list = h("ul");
    const more = paged(list, files, row, { first: ROWS, step: ROWS });
    const bytes = files.reduce((sum, file) => sum + file.size, 0);
    setText(byId("quarantine-summary"), files.length ? `${count(files.length, "file")}, ${size(bytes)}. They stay until you say otherwise.` : "");
    keepingFocus(() => {
      fill(byId("quarantine-actions"), going > 0 && confirmButton("trash", "Empty", `Send ${count(going, "file")} to the trash?`, () => empty(files)));
      fill(place, files.length ? h("section", "group card", list, more) : emptyState("trash", "The quarantine is empty", "Duplicates and leftovers are set aside here."));
    }, () => headingOf("quarantine"));
  } catch (error) {
    drawn = "";
    fill(place, failedState(error, load));
  }
}

export function startQuarantine() {
  refresh = view("quarantine", load);
  onChange((state) => [filings(state), state.quarantined, state.files], refresh);
}
