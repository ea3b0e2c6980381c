// The books: sums, fixes, the review and the exports. Each test starts where the last one ended.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { assertSound, button, COMPACT, forgetRefusals, openView, QUICK, restart, session, WIDE } from "./browser.js";
import { until } from "./daemon.js";

const YEAR = fileURLToPath(new URL("../peers/year.py", import.meta.url));

async function saved(page, label) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  return download.path();
}

describe("a generated year", () => {
  let expected;
  const it = session({ settings: QUICK, prepare: (daemon) => (expected = JSON.parse(execFileSync("python3", [YEAR, daemon.folder]))) });
  const amountIn = async (element) => Number((await element.locator("b").last().innerText()).replace(/[^\d.-]/g, ""));

  test("the page's sums are the generator's, by currency and by vendor", async () => {
    const { page, daemon } = it;
    await daemon.dz("index", daemon.folder);
    await openView(page, "Receipts");
    for (const [key, sum] of Object.entries(expected).filter(([key]) => !/\d/.test(key))) {
      const [currency, vendor] = [key.slice(0, 3), key.slice(4)];
      const tab = page.getByRole("group", { name: "Currency" }).getByRole("button", { name: new RegExp(`^${currency}`) });
      await tab.click();
      assert.equal(await amountIn(vendor === "all" ? tab : page.locator(".vendors li", { hasText: vendor })), Number(sum), key);
    }
  });

  test("filters narrow the table and the bundle, and a phone shows each total", async () => {
    const { page } = it;
    await page.getByLabel("Vendor", { exact: true }).selectOption("Cloudberry Ltd");
    await until(async () => (await page.locator("tbody tr").count()) === 16);
    await assertSound(page);
    const names = execFileSync("python3", ["-m", "zipfile", "--list", await saved(page, "Download bundle")]).toString();
    assert.equal(names.match(/papers\/2025-\d\d-02-cloudberry/g).length, 16);
    await page.setViewportSize(COMPACT);
    const { x, width } = await page.locator("tbody td:nth-child(4)").first().boundingBox();
    assert.ok(x + width <= COMPACT.width);
    await page.setViewportSize(WIDE);
    await page.getByLabel("Vendor", { exact: true }).selectOption("Sakura Stationery");
    await page.getByRole("list", { name: "Totals by month in JPY" }).waitFor();
    assert.doesNotMatch(await page.locator(".totals").innerText(), /\.00/);
  });
});

describe("fixes", () => {
  const it = session({
    settings: QUICK,
    prepare(daemon) {
      daemon.drop("cafe.txt", "Fern Cafe\nReceipt\nSubtotal  €2.50\nTotal  €3.00\nCash  €5.00\nChange  €2.00");
      daemon.drop("shop.txt", "Juniper Market\nReceipt\nTotal  €4.20\nCash  €5.00\nChange  €0.80");
      daemon.drop("bill.txt", "Copperline Ltd\nInvoice no. CP-1187\nDate: 2026-01-05\nTotal due  €378.00\nPayment due 2026-02-04");
    },
  });
  const dialog = () => it.page.getByRole("dialog");

  test("Home lists what is unpaid, until it is ticked", async () => {
    const unpaid = it.page.getByRole("region", { name: "Unpaid" });
    await unpaid.getByText("Was due Feb 4, 2026").waitFor();
    await assertSound(it.page);
    await button(unpaid, "Mark as paid: Copperline Ltd").click();
    await unpaid.waitFor({ state: "hidden" });
  });

  test("the review goes through the unsure rows by keyboard", async () => {
    const { page } = it;
    await openView(page, "Receipts");
    await button(page, "Review 2").click();
    await dialog().getByRole("heading", { name: "What is the date?" }).waitFor();
    await assertSound(page);
    await page.keyboard.press("e");
    await page.keyboard.type("31.2.2026\n");
    await dialog().getByText("is no day of the calendar").waitFor();
    forgetRefusals(page);
    await page.keyboard.press("Control+a");
    await page.keyboard.type("3 March 2026\n");
    await dialog().getByText("2 of 2").waitFor();
    await page.keyboard.press("Enter");
    await page.getByText("All checked.").waitFor();
    await page.getByRole("row", { name: /Mar 3, 2026 Fern Cafe/ }).waitFor();
    await button(page, "Review 2").waitFor({ state: "detached" });
  });

  test("a fixed total outlasts a restart and a new index, and is exported", async () => {
    const { page, daemon } = it;
    await button(page, "cafe.txt").click();
    await button(dialog(), "Change: Total").click();
    await dialog().getByRole("button", { name: /€2\.50/ }).waitFor();
    await dialog().getByLabel("Total, typed").fill("3,40");
    await page.keyboard.press("Enter");
    await dialog().locator(".facts b", { hasText: "€3.40" }).waitFor();
    await daemon.stop();
    fs.rmSync(path.join(daemon.env.DZ_HOME, "index"), { recursive: true });
    await restart(it);
    await openView(page, "Receipts");
    await page.getByRole("row", { name: /Fern Cafe.*3\.40/ }).waitFor();
    assert.match(fs.readFileSync(await saved(page, "Download CSV"), "utf8"), /^2026-03-03,Fern Cafe,receipt,3\.40,EUR,.*,3\.40$/m);
  });

  test("rows are paired, unpaired and left out", async () => {
    const { page } = it;
    await button(page, "bill.txt").click();
    await dialog().getByLabel("Pair with").selectOption({ index: 1 });
    await button(dialog(), "Pair").click();
    await button(dialog(), "Unpair").click();
    await dialog().getByText("It counts.").waitFor();
    await button(dialog(), "Leave it out").click();
    await dialog().getByText("You left it out.").waitFor();
    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: /^EUR.*7\.60/ }).waitFor();
  });
});
