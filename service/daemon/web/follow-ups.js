// Calendar files that came with a move, such as a due date or a departure.

import { post } from "./api.js";
import { button, singleClick } from "./controls.js";
import { byId, clipped, h, keepingFocus, liveList } from "./dom.js";
import { day } from "./format.js";
import { icon } from "./icons.js";
import { onChange } from "./live.js";

/** @param {{file: string, title: string, date: string?}} followUp */
function row({ file, title, date }) {
  const add = button("quiet", singleClick(() => post("/calendar", { file })), "Add to calendar");
  const dismiss = button("quiet", singleClick(() => post("/dismiss", { file })), "Dismiss");
  const actions = h("div", { class: "actions changes", role: "group", "aria-label": title }, add, dismiss);
  return h("li", {}, icon("calendar"), h("span", {}, clipped(title)), date && h("time", { class: "muted small", datetime: date }, day(date)), actions);
}

export function startFollowUps() {
  const show = liveList(byId("follow-up-list"), row);
  onChange((state) => state.followUps, ({ followUps }) => {
    keepingFocus(() => show(followUps), () => byId(followUps.length ? "follow-ups-title" : "query"));
    byId("follow-ups").hidden = !followUps.length;
  });
}
