// What Zee says, and the controls that are always at hand.

/** @import {State} from "./types.js" */
import { post, wayBack } from "./api.js";
import { button, confirmButton } from "./controls.js";
import { byId, fill, h, keepingFocus, setText } from "./dom.js";
import { capital } from "./format.js";
import { icon } from "./icons.js";
import { isOffline, onChange, onState, state } from "./live.js";
import { meter } from "./meter.js";
import { undo } from "./undo.js";
import { setMood } from "./zee.js";

const work = meter();

/** @param {Pick<State, "mood" | "message" | "fix" | "pending">} news */
function say({ mood, message, fix, pending }) {
  setMood(byId("zee"), mood, pending.length);
  // A screen reader would otherwise read out the name of every file that Zee looks at.
  byId("message").parentElement?.setAttribute("aria-live", mood === "thinking" || mood === "eating" ? "off" : "polite");
  setText(byId("message"), capital(message));
  byId("message").title = message;
  setText(byId("fix"), capital(fix ?? ""));
  byId("fix").hidden = !fix;
}

export function showOffline() {
  say({ mood: "dizzy", message: "I lost touch with the daemon, and keep trying.", fix: `If it has stopped, run ${wayBack()}`, pending: [] });
  work.update(null);
}

/** @param {State["lastRun"]} lastRun */
function undoLast(lastRun) {
  // Naming the run keeps the second click from undoing one that began after the first.
  const element = confirmButton("undo", "Undo last", `Put back ${lastRun?.moved}?`, () => lastRun && undo({ run: lastRun.run }));
  element.disabled = !lastRun;
  return element;
}

export function startSpeech() {
  const pause = button("changes", () => post(state?.paused ? "/resume" : "/pause", {}, { folder: null }));
  let undoer = undoLast(null);
  const readOnly = h("p", { class: "muted small", hidden: "" }, "Search only: nothing in this folder is changed.");
  fill(byId("controls"), pause, undoer, readOnly);
  fill(byId("work"), work.element);

  onState((state) => {
    if (isOffline) return;
    say(state);
    work.update(state);
    document.body.classList.toggle("read-only", !state.moves);
    readOnly.hidden = state.moves;
  });
  onChange((state) => state.paused, ({ paused }) => fill(pause, icon(paused ? "play" : "pause"), paused ? "Resume" : "Pause"));
  onChange((state) => state.lastRun, ({ lastRun }) => {
    const previous = undoer;
    undoer = undoLast(lastRun);
    keepingFocus(() => previous.replaceWith(undoer), () => (lastRun ? undoer : pause));
  });
}
