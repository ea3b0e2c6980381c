// Calendar files that came with a move, such as a due date or a departure.

import { post } from "./api.js";
import { button, singleClick } from "./controls.js";
import { byId, clipped, h, keepingFocus, liveList } from "./dom.js";
import { nameOf } from "./format.js";
import { icon } from "./icons.js";
import { onChange } from "./live.js";

/** @param {{file: string}} followUp */
function row({ file }) {
  const add = button("quiet", singleClick(() => post("/calendar", { file })), "Add to calendar");
  const dismiss = button("quiet", singleClick(() => post("/dismiss", { file })), "Dismiss");
  const actions = h("div", { class: "actions changes", role: "group", "aria-label": nameOf(file) }, add, dismiss);
  return h("li", {}, icon("calendar"), h("span", {}, clipped(nameOf(file))), actions);
}

export function startFollowUps() {
  const show = liveList(byId("follow-up-list"), row);
  onChange((state) => state.followUps, ({ followUps }) => {
    keepingFocus(() => show(followUps), () => byId(followUps.length ? "follow-ups-title" : "query"));
    byId("follow-ups").hidden = !followUps.length;
  });
}
