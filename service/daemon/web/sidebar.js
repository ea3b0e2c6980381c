// What the page's frame shows of the state: the folder, the count of questions, and the way to a first tidy.

import { byId, fill, h, setText } from "./dom.js";
import { nameOf } from "./format.js";
import { isOffline, onChange, onState } from "./live.js";

export function startSidebar() {
  onState((state) => {
    byId("nudge").hidden = isOffline || !(state.mood === "sleeping" && state.moves && state.files && !state.waiting && !state.lastRun);
    setText(byId("folder"), nameOf(state.folder));
    byId("folder").title = state.folder;
  });
  onChange((state) => state.pending.length, ({ pending }) => {
    byId("asked").hidden = !pending.length;
    fill(byId("asked"), String(pending.length), h("span", "unseen", " to answer"));
  });
}
