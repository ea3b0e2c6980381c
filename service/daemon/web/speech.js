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

/** Three of the swallows in zee.css. */
const CHEWING_MS = 2700;

const work = meter();
let chewing = 0;

/** @param {Pick<State, "mood" | "message" | "fix" | "pending">} news */
function say({ mood, message, fix, pending }) {
  setMood(byId("zee"), chewing && (mood === "sleeping" || mood === "thinking") ? "eating" : mood, pending.length);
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

/** A move is over too soon to be seen, and often to be sent as a mood, so Zee chews on after it. */
function chewAfterMoves() {
  let latest = Date.now();
  onState(({ recent: [newest] }) => {
    if (!newest || Date.parse(newest.at) <= latest) return;
    latest = Date.parse(newest.at);
    clearTimeout(chewing);
    chewing = setTimeout(() => {
      chewing = 0;
      if (state && !isOffline) say(state);
    }, CHEWING_MS);
  });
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

  chewAfterMoves();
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
