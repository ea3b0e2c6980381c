// Zee on the desktop. The program `zee` shows this page, and does what it asks of the window.

/** @import {Found} from "./types.js" */
import { isSignedIn, post, signInByAddress } from "./api.js";
import { button } from "./controls.js";
import { byId, fieldById, fill, setText } from "./dom.js";
import { showHits } from "./hits.js";
import { icon, placeIcons } from "./icons.js";
import { startJustFiled } from "./just-filed.js";
import { connect, isOffline, onChange, onState } from "./live.js";
import { startQuestions } from "./questions.js";
import { showOffline, startSpeech } from "./speech.js";
import { messageOf } from "./toast.js";
import { drawZee } from "./zee.js";

const TYPING_PAUSE_MS = 180;
const HITS = 8;
/** A press that moves further, in pixels, drags the window and is no click. */
const DRAG = 5;

/** @typedef {{isOpen: boolean, isFloating: boolean, isAbove: boolean, isToTheLeft: boolean}} Layout Where the bubble lies, seen from Zee. */

const [robot, box] = [byId("robot"), fieldById("query")];

/** @param {string} wish One of those that `zee` knows. @param {number} [count] */
const ask = (wish, count) => Reflect.get(window, "ipc")?.postMessage(JSON.stringify({ wish, count }));

/** @param {Layout} layout */
function arrange({ isOpen, isFloating, isAbove, isToTheLeft }) {
  byId("panel").hidden = !isOpen;
  robot.ariaExpanded = String(isOpen);
  Object.entries({ floating: isFloating, above: isAbove, left: isToTheLeft }).forEach(([name, isSo]) => document.documentElement.classList.toggle(name, isSo));
  if (!isOpen) document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
}

function listenToTheRobot() {
  /** @type {MouseEvent?} */
  let press = null;
  let wasDragged = false;
  robot.addEventListener("mousedown", (event) => ([press, wasDragged] = [event.button ? null : event, false]));
  addEventListener("mousemove", ({ buttons, screenX, screenY }) => {
    if (!press || !buttons || Math.hypot(screenX - press.screenX, screenY - press.screenY) < DRAG) return;
    [press, wasDragged] = [null, true];
    ask("drag");
  });
  robot.addEventListener("click", ({ detail }) => {
    if (wasDragged && detail) return;
    ask(byId("panel").hidden ? "open" : "close");
    setTimeout(() => box.focus(), 100);
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && !box.value && !document.querySelector("dialog[open]") && ask("close"));
  // Its Reload and Back would only lose the sign-in.
  addEventListener("contextmenu", (event) => event.target instanceof HTMLInputElement || event.preventDefault());
}

function startSearch() {
  let [latest, typing] = [new AbortController(), 0];
  const search = async () => {
    latest.abort();
    const [{ signal }, query] = [(latest = new AbortController()), box.value.trim()];
    byId("lists").classList.toggle("searching", Boolean(query));
    try {
      /** @type {Pick<Found, "hits" | "near">} */
      const { hits, near } = query ? await post("/search", { query, limit: HITS }, { signal }) : { hits: [], near: [] };
      showHits(hits, near);
      setText(byId("results-note"), hits.length ? "" : `Nothing found.${near.length ? " These come closest:" : ""}`);
    } catch (error) {
      if (!signal.aborted) setText(byId("results-note"), messageOf(error));
    }
  };
  box.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(search, TYPING_PAUSE_MS);
  });
}

/** Opens the bubble for a question that is new. */
function followQuestions() {
  /** @type {Set<string>} */
  let known = new Set();
  onChange((state) => state.pending.map(({ id }) => id), ({ pending }) => {
    ask("count", pending.length);
    if (pending.some(({ id }) => !known.has(id))) ask("peek");
    known = new Set(pending.map(({ id }) => id));
  });
}

/** @param {boolean} isGone @param {boolean} isFirstRun */
function showOffer(isGone, isFirstRun) {
  const wanted = isGone ? "Start it" : isFirstRun ? "Set me up" : "";
  document.body.classList.toggle("unready", Boolean(wanted));
  if (isGone) setText(byId("message"), "The daemon, which does my work, has stopped.");
  else if (isFirstRun) setText(byId("message"), "Hello! Show me your folders, and I keep them tidy.");
  if (byId("offer").textContent === wanted) return;
  fill(byId("offer"), wanted && button("primary", () => ask(isGone ? "connect" : "page"), wanted));
  if (wanted) ask("peek");
}

Reflect.set(window, "arrange", arrange);
const [hadCode] = await Promise.all([signInByAddress(), drawZee()]);
placeIcons();
listenToTheRobot();
/** @param {string} wish @param {import("./icons.js").IconName} picture @param {string} label */
const windowButton = (wish, picture, label) => Object.assign(button("quiet", () => ask(wish), icon(picture)), { ariaLabel: label, title: label });
fill(byId("window-controls"), windowButton("page", "window", "Open the full page"), windowButton("hide", "minus", "Hide"), windowButton("quit", "power", "Quit"));
ask("arrange");

if (isSignedIn()) {
  startSpeech();
  startQuestions();
  startJustFiled();
  startSearch();
  followQuestions();
  onState(({ firstRun }) => isOffline || showOffer(false, firstRun !== null));
  let absences = 0;
  onState(() => isOffline || (absences = 0));
  // A change of folders ends the stream for a moment too.
  connect(() => {
    if (++absences < 3) return;
    showOffline();
    showOffer(true, false);
  }, true);
} else if (hadCode) {
  showOffer(true, false);
} else {
  // Another daemon has taken the place of the one that this page was signed in to.
  ask("connect");
}
