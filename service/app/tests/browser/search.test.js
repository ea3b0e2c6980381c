// Finding a file, and getting at it. Each test starts where the last one ended.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { assertSound, button, COMPACT, forgetRefusals, newPage, openView, session, WIDE } from "./browser.js";
import { bill, demoFile, until } from "./daemon.js";

/** Prints real files, as a user's browser would. */
async function printed(browser, print) {
  const page = await newPage(browser);
  const bytes = await print(page);
  await page.context().close();
  return bytes;
}

describe("search", () => {
  const it = session({ settings: { DZ_EMBED_MODEL: "off", DZ_STILL_SECONDS: "3600" } });
  const hit = (name) => it.page.locator("#hits .hit", { hasText: name });
  const box = () => it.page.getByRole("searchbox");
  const dialog = () => it.page.getByRole("dialog");

  test("the newest files are the newest arrivals", async () => {
    it.daemon.drop("new-date.txt", bill(9));
    await hit("new-date.txt").waitFor();
    it.daemon.drop("old-date.txt", bill(1).replace("2026", "2019"));
    await it.page.locator("#hits li:first-child", { hasText: "old-date.txt" }).waitFor();
  });

  test("a long document opens at the match, which is marked, and its pages turn and zoom", async () => {
    const { page, daemon, browser } = it;
    const sheet = (_, at) => `<p style="break-after: page; font: 20px sans-serif">Chapter ${at + 1} says little of interest.<br>${at === 16 ? "Oil the &lt;b&gt;sprocket&lt;/b&gt; yearly." : "Read on."}</p>`;
    daemon.drop("guide.pdf", await printed(browser, async (page) => {
      await page.setContent(Array.from({ length: 25 }, sheet).join(""));
      return page.pdf();
    }));
    await box().fill("sprocket");
    await hit("Page 17").click();
    await dialog().getByText("Page 17 of 25").waitFor();
    assert.equal(await dialog().locator(".paper mark").count(), 1);
    assert.equal(await dialog().locator(".passage").innerText(), "Oil the <b>sprocket</b> yearly.");
    await assertSound(page);
    await page.keyboard.press("ArrowRight");
    await dialog().getByText("Page 18 of 25").waitFor();
    assert.equal(await dialog().locator(".paper mark").count(), 0);
    await page.setViewportSize(COMPACT);
    const width = () => dialog().locator(".paper").evaluate((paper) => paper.clientWidth);
    const whole = await width();
    await button(dialog(), "Zoom in").click();
    await until(async () => (await width()) > whole * 1.4);
    await page.setViewportSize(WIDE);
  });

  test("a page out of range is refused", async () => {
    const { origin, record } = it.daemon;
    const headers = { authorization: `Bearer ${record.token}`, "content-type": "application/json" };
    const { hits } = await (await fetch(`${origin}/search`, { method: "POST", headers, body: '{"query": "sprocket"}' })).json();
    for (const route of ["page?number=0", "page?number=26", "page?number=-1", "thumbnail?page=26"]) {
      assert.match(String((await fetch(`${origin}/files/${hits[0].id}/${route}`, { headers })).status), /^40[04]$/, route);
    }
  });

  test("the file is opened, downloaded and its path copied, and a failure is shown", async () => {
    const { page, daemon } = it;
    await button(dialog(), "Open").click();
    await until(() => daemon.opened().includes(daemon.path("guide.pdf")));
    const [download] = await Promise.all([page.waitForEvent("download"), button(dialog(), "Download").click()]);
    assert.deepEqual(fs.readFileSync(await download.path()), fs.readFileSync(daemon.path("guide.pdf")));
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await button(dialog(), "Copy path").click();
    await dialog().getByText("The path is copied.").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), daemon.path("guide.pdf"));
    for (const opener of ["xdg-open", "open", "gio", "gnome-open", "kde-open"]) {
      fs.writeFileSync(path.join(daemon.root, "bin", opener), "#!/bin/sh\nexit 3\n", { mode: 0o755 });
    }
    await button(dialog(), "Show in folder").click();
    await dialog().getByText("The desktop did not take the file").waitFor();
    forgetRefusals(page);
    await page.keyboard.press("Escape");
  });

  test("a sideways scan is shown upright", async () => {
    const { page, daemon, browser } = it;
    daemon.drop("sideways.png", await printed(browser, async (page) => {
      const source = `data:image/jpeg;base64,${demoFile("IMG_2041.jpg").toString("base64")}`;
      await page.setContent(`<img src="${source}" style="width: 800px; height: 1100px; margin: -150px 150px; rotate: 90deg">`);
      return page.screenshot({ clip: { x: 0, y: 0, width: 1100, height: 800 } });
    }));
    await box().fill("juniper");
    await hit("sideways.png").click();
    assert.ok(await dialog().locator(".paper img").evaluate((image) => image.naturalHeight > image.naturalWidth));
    await page.keyboard.press("Escape");
  });

  test("a filter in the query is shown, and removed with a click", async () => {
    const { page } = it;
    await box().fill("acme invoices over 5000");
    await page.getByRole("region", { name: "These come closest" }).getByText("new-date.txt").waitFor();
    await assertSound(page);
    await page.getByRole("button", { name: "Remove the filter: A total of at least 5000" }).click();
    await hit("old-date.txt").waitFor();
    assert.equal(await box().inputValue(), "acme invoices");
  });

  test("a year is typed without an error, in a narrow window too", async () => {
    const { page } = it;
    await page.setViewportSize(COMPACT);
    await page.getByLabel("Kind", { exact: true }).selectOption("invoice");
    await page.getByLabel("Date", { exact: true }).selectOption("between");
    await page.getByLabel("From", { exact: true }).pressSequentially("01012026", { delay: 60 });
    await page.getByText("1 file from Jan 1, 2026").waitFor();
    await page.setViewportSize(WIDE);
  });

  test("the search survives a reload and Back, and a tile follows a rename", async () => {
    const { page, daemon } = it;
    await page.reload();
    await page.getByText("1 file from Jan 1, 2026").waitFor();
    await openView(page, "History");
    await page.goBack();
    await hit("new-date.txt").waitFor();
    assert.deepEqual([await box().inputValue(), await page.getByLabel("Kind", { exact: true }).inputValue()], ["acme invoices", "invoice"]);
    fs.renameSync(daemon.path("new-date.txt"), daemon.path("renamed.txt"));
    await hit("renamed.txt").waitFor();
  });

  test("what is typed straight after a change of view is kept, and so is the focus", async () => {
    // One script, so that the browser can handle no event of its own in between.
    await it.page.evaluate(() => {
      document.querySelector('nav [href="#history"]').click();
      document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "/", bubbles: true }));
      document.execCommand("insertText", false, "sprocket");
    });
    await hit("Page 17").waitFor();
    assert.equal(await it.page.locator("#query:focus").inputValue(), "sprocket");
  });

  test("a view that is opened straight after typing keeps its address", async () => {
    const { page } = it;
    await box().focus();
    await page.evaluate(() => {
      document.execCommand("insertText", false, " oil");
      document.querySelector('nav [href="#history"]').click();
      // Timers run in order, so this one outlasts the pause that a search waits for.
      return new Promise((resolve) => setTimeout(resolve, 500));
    });
    assert.equal(new URL(page.url()).hash, "#history");
  });

  test("a query reaches the address though the results are renewed while it is typed", async () => {
    const { page, daemon } = it;
    await openView(page, "Home");
    await hit("renamed.txt").waitFor();
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(Date.now());
    await box().fill("sprocket");
    await daemon.dz("correct", daemon.path("renamed.txt"), "--kind", "receipt");
    await hit("Page 17").waitFor();
    await page.clock.resume();
    await page.waitForURL(/query=sprocket$/);
  });
});
