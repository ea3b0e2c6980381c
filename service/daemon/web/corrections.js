// The corrections that are in force, each of which can be withdrawn.

/** @import {Correction} from "./types.js" */
import { get, post } from "./api.js";
import { button, paged, singleClick } from "./controls.js";
import { clipped, h, isolated } from "./dom.js";
import { moment } from "./format.js";
import { toast } from "./toast.js";

const FIRST = 3;

/** @param {Correction} correction */
function row({ id, at, name, kind }) {
  const withdraw = async () => {
    await post("/corrections/withdraw", { id });
    toast(`Your correction of ${isolated(name)} is withdrawn. No file has moved.`);
  };
  const action = button("quiet changes", singleClick(withdraw), "Withdraw");
  action.setAttribute("aria-label", `Withdraw the correction of ${name}`);
  return h("li", "row plain", h("span", "new", clipped(name), h("span", "note", `It and files much like it are of the kind “${kind}”, since ${moment(at)}`)), action);
}

/** Nothing if there are none. */
export async function correctionList() {
  /** @type {{corrections: Correction[]}} */
  const { corrections } = await get("/corrections");
  const list = h("ul");
  const more = paged(list, corrections.toReversed(), row, { first: FIRST, step: 100 });
  const header = h("header", {}, h("h2", {}, "Your corrections"), h("span", "chip", corrections.length.toLocaleString()));
  return corrections.length > 0 && h("section", { class: "group card", "aria-label": "Your corrections" }, header, list, more);
}
