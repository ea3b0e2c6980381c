// The demo folder, found by search and then tidied. Each test starts where the last one ended.

import assert from "node:assert/strict";
import fs from "node:fs";
import { describe, test } from "node:test";
import { assertSound, button, openView, session } from "./browser.js";
import { until } from "./daemon.js";

describe("the demo folder", () => {
  const it = session({ prepare: (daemon) => daemon.dz("demo", daemon.folder) });
  const firstHit = (name) => it.page.locator(".searching #hits li:first-child", { hasText: name });

  test("the page shows how far the index is", async () => {
    await it.page.getByRole("progressbar").waitFor();
    await it.daemon.dz("index", it.daemon.folder);
    await it.page.getByRole("progressbar").waitFor({ state: "hidden" });
    await it.page.locator("#hits img").first().waitFor();
    await assertSound(it.page);
  });

  test("the receipt photo is found, previewed and revealed by keyboard alone", async () => {
    const { page, daemon } = it;
    await openView(page, "History");
    await page.keyboard.press("/");
    await page.keyboard.type("photo of a receipt");
    // A pause in the typing searches for the words so far, whose tiles are then replaced.
    await page.waitForURL(/query=photo\+of\+a\+receipt$/);
    await page.locator("#hits:not([aria-busy])").waitFor();
    await firstHit("IMG_2041.jpg").locator("img").waitFor();
    assert.match(await firstHit("IMG_2041.jpg").innerText(), /picture matches/);

    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    const preview = page.getByRole("dialog", { name: "IMG_2041.jpg" });
    await preview.getByRole("heading", { name: "Evidence" }).waitFor();
    assert.match(await preview.locator(".facts").innerText(), /Receipt.*Oct 11, 2026.*Juniper Market/is);
    await preview.locator("img").waitFor();
    await assertSound(page);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await until(() => daemon.opened().includes(daemon.folder));
    await page.keyboard.press("Escape");
    assert.equal(await firstHit("IMG_2041.jpg").locator(":focus").count(), 1);
  });

  test("filters narrow a search, and nothing found is said plainly", async () => {
    const { page } = it;
    await page.getByRole("searchbox").fill("");
    await page.getByLabel("Kind", { exact: true }).selectOption("invoice");
    await page.getByLabel("Date", { exact: true }).selectOption("between");
    await page.getByLabel("From", { exact: true }).fill("2025-01-01");
    await page.getByLabel("to", { exact: true }).fill("2025-12-31");
    await page.getByText("1 file from Jan 1, 2025 until Dec 31, 2025").waitFor();
    await firstHit("file_8841.pdf").waitFor();

    await page.getByLabel("Kind", { exact: true }).selectOption("installer");
    await page.getByLabel("to", { exact: true }).fill("2025-01-02");
    await page.getByText("Nothing found").waitFor();
    await assertSound(page);
    await button(page, "Clear the filters").click();
    await page.getByRole("heading", { name: "Newest files" }).waitFor();
  });

  test("a plan moves only what is ticked", async () => {
    const { page, daemon } = it;
    await openView(page, "Tidy");
    await button(page, "Make a plan").click();
    assert.equal(await page.getByRole("checkbox", { name: /^tidepool/ }).isChecked(), false);
    await page.getByRole("checkbox", { name: /^Book1\.xlsx/ }).uncheck();
    await page.getByRole("checkbox", { name: "All of: Notes" }).uncheck();
    await assertSound(page);
    assert.deepEqual(daemon.filesIn("Finance"), []);

    const promised = await page.getByRole("button", { name: /^Move \d+ files/ }).innerText();
    await button(page, promised).click();
    await page.getByText(promised.replace("Move", "Moved"), { exact: true }).waitFor();
    for (const name of ["Book1.xlsx", "Untitled.md", "tidepool_1.4.2_all.deb", "Unconfirmed 482913.crdownload"]) assert.ok(daemon.has(name), name);
    assert.equal(daemon.filesIn("Finance/Receipts/2026-10").length, 1);
    assert.ok(!daemon.has("IMG_2041.jpg"));
  });

  test("a held file moves once it is ticked", async () => {
    const { page, daemon } = it;
    await button(page, "Plan again").click();
    await page.getByRole("checkbox", { name: /^tidepool/ }).check();
    await button(page, "Move 1 file").click();
    await page.getByText("Moved 1 file", { exact: true }).waitFor();
    assert.equal(daemon.filesIn("Installers").length, 1);
    assert.ok(daemon.has("Book1.xlsx"));
  });

  test("receipts are listed, added up by month and exported", async () => {
    const { page } = it;
    await openView(page, "Receipts");
    const total = await page.getByRole("row", { name: /Juniper Market/i }).getByRole("cell").nth(3).innerText();
    await page.getByRole("group", { name: "Currency" }).getByRole("button").filter({ hasText: total[0] }).click();
    await page.getByRole("list", { name: /Totals by month/ }).getByRole("listitem").filter({ hasText: /Oct\s+2026/ }).getByText(total.slice(1)).waitFor();
    await assertSound(page);

    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download CSV").click()]);
    const lines = fs.readFileSync(await download.path(), "utf8").trim().split("\n");
    assert.match(lines[0], /date,vendor,kind,total/);
    assert.equal(lines.length, await page.getByRole("row").count());
  });

  test("a kind is corrected from the preview, and the file is refiled", async () => {
    const { page, daemon } = it;
    await page.getByRole("row", { name: /Kestrel/i }).getByRole("button").click();
    await page.getByRole("dialog").getByLabel("Another kind").selectOption("warranty");
    await button(page, "Correct").click();
    await page.getByText(/Corrected, and moved to .Home\/Warranties/).waitFor();
    await page.getByRole("row", { name: /Kestrel/i }).waitFor({ state: "detached" });
    assert.deepEqual(daemon.filesIn("Finance/Receipts/2025-11"), []);
    assert.equal(daemon.filesIn("Home/Warranties").length, 2);
  });

  test("the history puts back one file, and then a run", async () => {
    const { page, daemon } = it;
    await openView(page, "History");
    const run = page.locator("#runs section").last();
    await run.getByRole("button", { name: /^Show \d+ more/ }).click();
    await assertSound(page);
    await button(run, "Put back IMG_2041.jpg").click();
    await button(run, "Put back IMG_2041.jpg").waitFor({ state: "detached" });
    assert.ok(daemon.has("IMG_2041.jpg") && !daemon.has("scan0001.pdf"));

    await button(run, "Put back run").click();
    await run.getByRole("button", { name: /^Put back \d+ files\?/ }).click();
    await until(() => daemon.has("scan0001.pdf") && !daemon.has("Photos"));
  });
});
