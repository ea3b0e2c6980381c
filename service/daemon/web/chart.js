// Sums by month as bars, and by vendor as a list, one currency at a time.

/** @import {Sum} from "./types.js" */
/** @import {Total} from "./totals.js" */
import { clipped, fill, h } from "./dom.js";
import { count, money, plainAmount } from "./format.js";
import { monthsOf, PARTS } from "./totals.js";

const MONTH = new Intl.DateTimeFormat(undefined, { month: "short", timeZone: "UTC" });

/** The currency on show, which outlasts a reload of the table. @type {string | undefined} */
let chosen;

/** @param {Total} total */
function bars(total) {
  const highest = Math.max(1, ...[...total.months.values()].map(Math.abs));
  return monthsOf(total).map((month, at, months) => {
    const sum = total.months.get(month);
    const bar = h("span", (sum ?? 0) < 0 ? "bar refund" : "bar");
    bar.style.setProperty("--share", String(Math.abs(sum ?? 0) / highest));
    const year = month?.slice(0, 4);
    const label = month
      ? [MONTH.format(new Date(month)), h("b", year === months[at - 1]?.slice(0, 4) ? "unseen" : "", `\n${year}`)]
      : ["No date"];
    const column = sum === undefined ? [] : [plainAmount(sum / PARTS, total.currency), bar];
    return h("li", {}, h("span", "month", ...label), h("span", "column", ...column));
  });
}

/** @param {Total[]} totals At least one. @param {Sum[]} byVendor */
export function chart(totals, byVendor) {
  const vendors = h("ol", { class: "vendors", tabindex: "0" });
  const plot = h("ol", { class: "bars", tabindex: "0" });
  const showNewest = () => (plot.scrollLeft = plot.scrollWidth);
  new ResizeObserver(showNewest).observe(plot);
  const choose = (/** @type {Total} */ total) => {
    for (const [at, tab] of tabs.entries()) tab.setAttribute("aria-pressed", String(totals[at] === total));
    plot.setAttribute("aria-label", `Totals by month in ${total.currency}`);
    fill(plot, ...bars(total));
    showNewest();
    vendors.setAttribute("aria-label", `Totals by vendor in ${total.currency}`);
    const sums = byVendor.filter(({ currency }) => currency === total.currency);
    fill(vendors, ...sums.map(({ key, currency, total }) => h("li", {}, clipped(key ?? "No vendor"), h("b", {}, plainAmount(Number(total), currency)))));
  };
  const tabs = totals.map((total) => {
    const caption = `${total.currency} · ${count(total.rows, "file")}`;
    const tab = h("button", { type: "button", class: "currency" }, h("span", {}, caption), h("b", {}, money(total.sum / PARTS, total.currency)));
    tab.addEventListener("click", () => {
      chosen = total.currency;
      choose(total);
    });
    return tab;
  });
  choose(totals.find((total) => total.currency === chosen) ?? totals[0]);
  return h("div", "totals card", h("div", { class: "currencies", role: "group", "aria-label": "Currency" }, ...tabs), h("div", "sums", plot, vendors));
}
