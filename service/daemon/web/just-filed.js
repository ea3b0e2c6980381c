// The last few moves, on the first screen.

import { byId, keepingFocus, liveList } from "./dom.js";
import { filedRow, filedSets } from "./filed-row.js";
import { onChange } from "./live.js";

const MOST = 3;
const DAY_MS = 24 * 60 * 60 * 1000;

export function startJustFiled() {
  const show = liveList(byId("just-filed-list"), filedRow);
  onChange((state) => state.recent, ({ recent }) => {
    // The row of its first move shows where a refiled file is now.
    const fresh = filedSets(recent.filter(({ at, isRefiling }) => !isRefiling && Date.now() - Date.parse(at) < DAY_MS)).slice(0, MOST);
    keepingFocus(() => show(fresh), () => byId(fresh.length ? "just-filed-title" : "query"));
    byId("just-filed").hidden = !fresh.length;
  });
}
