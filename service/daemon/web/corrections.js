// The corrections that are in force, each of which can be withdrawn.

/** @import {Correction} from "./types.js" */
import { get, post } from "./api.js";
import { button, paged, singleClick } from "./controls.js";
import { clipped, h, isolated } from "./dom.js";
import { FIELDS } from "./fact-editor.js";
import { moment } from "./format.js";
import { toast } from "./toast.js";

const FIRST = 3;

/** @param {string} aspect @param {string} value */
function said(aspect, value) {
  const label = new Map(Object.entries(FIELDS)).get(aspect);
  if (label) return `${label}: ${value ? isolated(value) : "none"}`;
  if (aspect === "paid") return value === "true" ? "Paid" : "Unpaid";
  if (aspect === "pair") return value ? "Paired" : "Unpaired";
  if (aspect === "leftOut") return value === "true" ? "Left out of the books" : "Counted in the books";
  return `It and files much like it are of the kind “${value}”`;
}

/** @param {Correction} correction */
function row({ id, at, name, aspect, value }) {
  const withdraw = async () => {
    await post("/corrections/withdraw", { id });
    toast(`Your correction of ${isolated(name)} is withdrawn. No file has moved.`);
  };
  const action = button("quiet changes", singleClick(withdraw), "Withdraw");
  action.setAttribute("aria-label", `Withdraw the correction of ${name}`);
  return h("li", "row plain", h("span", "new", clipped(name), h("span", "note", `${said(aspect, value)}, since ${moment(at)}`)), action);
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
