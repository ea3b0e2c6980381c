// Puts files back, and says how it went.

import { post } from "./api.js";
import { toast, toastFailures } from "./toast.js";

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onUndo(listener) {
  listeners.push(listener);
}

/** @param {{run: string} | {file: string}} what @param {string} success */
export async function undo(what, success) {
  const { failures } = await post("/undo", what);
  for (const listener of listeners) listener();
  if (failures.length) toastFailures(failures, "put back");
  else toast(success);
}
