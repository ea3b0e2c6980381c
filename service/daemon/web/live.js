// Follows the daemon's state, and reconnects when the stream ends.

/** @import {State} from "./types.js" */
import { ApiError, hasChosenFolder, rememberFolder, request, showFolder } from "./api.js";

const RETRY_MS = { first: 250, longest: 3000 };

/** The last state that the daemon sent. @type {State?} */
export let state = null;
export let isOffline = false;

/** @type {((state: State) => void)[]} */
const listeners = [];

/** @param {(state: State) => void} listener */
export function onState(listener) {
  listeners.push(listener);
}

/** Calls `listener` when what `pick` takes from the state changes, or the daemon comes back.
 * @param {(state: State) => unknown} pick @param {(state: State) => void} listener */
export function onChange(pick, listener) {
  let last = "";
  onState((state) => {
    const picked = isOffline ? "" : JSON.stringify([pick(state)]);
    const isNew = picked !== last;
    last = picked;
    if (isNew && !isOffline) listener(state);
  });
}

/** What changes when a file is filed, refiled, corrected or put back. @param {State} state */
export const filings = (state) => [state.lastRun, state.recent, state.corrections];

/** @param {State} next */
function publish(next) {
  // Nothing on the page holds for a daemon that came back with another folder.
  if (state && (state.folder !== next.folder || state.firstRun !== next.firstRun)) return location.reload();
  if (!state && !next.firstRun) rememberFolder(next.folder);
  state = next;
  for (const listener of listeners) listener(next);
}

/** @param {AbortSignal} signal @returns {AsyncGenerator<State>} */
async function* states(signal) {
  const { body } = await request("/events", { signal }).catch((error) => {
    // The folder on show has been removed.
    if (error instanceof ApiError && error.status === 404 && hasChosenFolder()) showFolder(null);
    throw error;
  });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (reader) {
    const { done, value } = await reader.read();
    if (done) return;
    const lines = (unfinished + value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length));
  }
}

/** @param {AbortSignal} signal @param {() => void} onOffline */
async function follow(signal, onOffline) {
  let wait = RETRY_MS.first;
  while (!signal.aborted) {
    const stream = states(signal);
    for (let next; (next = await stream.next().catch(() => null)) && !next.done; ) {
      isOffline = false;
      wait = RETRY_MS.first;
      publish(next.value);
    }
    if (signal.aborted) return;
    isOffline = true;
    if (state) publish(state);
    onOffline();
    await new Promise((resolve) => setTimeout(resolve, wait));
    wait = Math.min(wait * 2, RETRY_MS.longest);
  }
}

let connection = new AbortController();

export const disconnect = () => connection.abort();

/** Follows the state while the page can be seen. A browser allows six connections to a host,
 * which forgotten tabs would otherwise use up.
 * @param {() => void} onOffline @param {boolean} evenHidden For a page of which there is only one. */
export function connect(onOffline, evenHidden = false) {
  follow(connection.signal, onOffline);
  if (evenHidden) return;
  document.addEventListener("visibilitychange", () => {
    disconnect();
    connection = new AbortController();
    if (!document.hidden) follow(connection.signal, onOffline);
  });
}
