// Puts files back, and says how it went.

import { post } from "./api.js";
import { toast, toastFailures } from "./toast.js";

/** @param {{run: string} | {file: string}} what @param {string} success */
export async function undo(what, success) {
  const { failures } = await post("/undo", what);
  dispatchEvent(new Event("dz:undone"));
  if (failures.length) toastFailures(failures, "put back");
  else toast(success);
}
