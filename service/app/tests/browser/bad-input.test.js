// Names and contents that would break a careless page.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertSound, button, mood, openView, session } from "./browser.js";
import { demoFile } from "./daemon.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const FILES = {
  [`${MARKUP}.pdf`]: demoFile("download.pdf"),
  "page.html": `<h1>Walrus notes</h1><script>alert(2)</script>${MARKUP}<p>&lt;b id="injected"&gt;walrus&lt;/b&gt;</p>`,
  "drawing.svg": '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(3)"><script>alert(4)</script><text y="20">walrus</text></svg>',
  "shop.txt": `${MARKUP}\nRECEIPT\nThank you for your purchase\nPaid by card\nTotal $12.00\n`,
  [`${"W".repeat(240)}.txt`]: "x".repeat(5000),
  [`${"فاتورة الكهرباء لشهر مارس ".repeat(4)}2026.txt`]: "فاتورة الكهرباء لشهر مارس",
  "report\u202efdp.txt": "Not a PDF.",
};

describe("bad input", () => {
  const it = session({
    settings: { DZ_EMBED_MODEL: "off" },
    prepare: (daemon) => Object.entries(FILES).forEach((file) => daemon.drop(...file)),
  });

  async function assertInert() {
    assert.equal(await it.page.locator('img:not([src^="blob:"]), body script, #injected, [onload], [onerror]').count(), 0);
    await assertSound(it.page);
  }

  test("names stay text in the grid, and none can turn itself around", async () => {
    await it.page.locator("#hits").getByText(`${MARKUP}.pdf`).waitFor();
    await it.page.locator("#hits").getByText("report\ufffdfdp.txt").waitFor();
    await assertInert();
  });

  test("HTML and SVG stay text in the preview", async () => {
    const { page } = it;
    for (const [name, text] of [["page.html", '<b id="injected">'], ["drawing.svg", "drawing.svg"], ["WWWW", "xxxx"]]) {
      await page.locator(".hit", { hasText: name }).click();
      await page.locator("dialog .facts").waitFor();
      await page.getByRole("dialog").getByText(text).first().waitFor();
      await assertInert();
      await button(page, "Close").click();
    }
  });

  test("they stay text among the receipts, where a doubtful row is marked", async () => {
    await openView(it.page, "Receipts");
    await it.page.getByRole("row", { name: `${MARKUP}.pdf` }).waitFor();
    await it.page.locator("tr.doubtful", { hasText: "shop.txt" }).getByText(/Check: .*date/).waitFor();
    await assertInert();
  });

  test("they stay text in the plan and the history", async () => {
    const { page } = it;
    await openView(page, "Tidy");
    await button(page, "Make a plan").click();
    await page.getByRole("checkbox", { name: MARKUP }).first().waitFor();
    await assertInert();
    await page.getByRole("checkbox", { name: "All of: Held" }).check();
    await button(page, `Move ${Object.keys(FILES).length} files`).click();
    await button(page, "See the history").click();
    await button(page, `Put back ${MARKUP}.pdf`).waitFor();
    await assertInert();
  });

  test("they stay text in a question", async () => {
    await openView(it.page, "Home");
    it.daemon.drop(`${MARKUP}${"W".repeat(200)}.deb`, demoFile("tidepool_1.4.2_all.deb"));
    await it.page.getByRole("heading", { name: MARKUP }).waitFor();
    await assertInert();
    await button(it.page, "Leave it").click();
  });

  test("broken rules make Zee dizzy, with the cause and the fix", async () => {
    it.daemon.drop(".dropzonerules.json", "{ not JSON");
    it.daemon.drop("Untitled.md");
    await mood(it.page, "dizzy");
    await it.page.locator("#message", { hasText: ".dropzonerules.json" }).waitFor();
    assert.notEqual(await it.page.locator("#fix").innerText(), "");
    await assertInert();
  });
});
