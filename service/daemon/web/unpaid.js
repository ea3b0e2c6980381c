// The invoices that have yet to be paid, on the first screen.

/** @import {Receipt} from "./types.js" */
import { get, post } from "./api.js";
import { button, singleClick } from "./controls.js";
import { byId, clipped, h, isolated, keepingFocus, liveList } from "./dom.js";
import { day, money, nameOf } from "./format.js";
import { onChange } from "./live.js";
import { preview } from "./preview.js";
import { fileOf } from "./purchase.js";
import { toast } from "./toast.js";
import { view } from "./views.js";

const MOST = 50;
/** While the index grows, the list is renewed this often at most. */
const RENEWAL_MS = 3000;

/** @param {Receipt} bill */
function row(bill) {
  const { id, vendor, file, total, currency, dueDate } = bill;
  const name = vendor ?? nameOf(file);
  const open = h("button", { type: "button", class: "link" }, clipped(name));
  open.addEventListener("click", () => preview(fileOf(bill)));
  const isLate = dueDate !== null && new Date(`${dueDate}T23:59:59`) < new Date();
  const tick = async () => {
    await post("/correct", { id, paid: true });
    toast(`The invoice from ${isolated(name)} is marked as paid. History can withdraw that.`);
  };
  const paid = Object.assign(button("quiet changes", singleClick(tick), "Mark as paid"), { ariaLabel: `Mark as paid: ${name}` });
  const due = h("span", isLate ? "chip warn" : "muted small", dueDate ? `${isLate ? "Was due" : "Due"} ${day(dueDate)}` : "No due date");
  return h("li", {}, h("span", {}, open), h("div", "actions", due, total && h("b", {}, money(Number(total), currency)), paid));
}

export function startUnpaid() {
  const show = liveList(byId("unpaid-list"), row);
  const refresh = view("home", async () => {
    /** @type {{rows: Receipt[]}?} */
    const reply = await get("/receipts?unpaid=true&all=true&wait=false").catch(() => null);
    if (!reply) return;
    keepingFocus(() => show(reply.rows.slice(0, MOST)), () => byId(reply.rows.length ? "unpaid-title" : "query"));
    byId("unpaid").hidden = !reply.rows.length;
  });
  let renewal = 0;
  onChange((state) => state.corrections, refresh);
  onChange((state) => [state.revision, state.waiting], () => {
    renewal ||= setTimeout(() => {
      renewal = 0;
      refresh();
    }, RENEWAL_MS);
  });
}
