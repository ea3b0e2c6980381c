// Files that arrive while the page is open. Each test starts where the last one ended.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertSound, button, COMPACT, mood, openView, session, WIDE } from "./browser.js";
import { demoFile, until } from "./daemon.js";

/** An installer is always held. The name goes on its end, so that no two are duplicates. */
const installer = (name) => [name, Buffer.concat([demoFile("tidepool_1.4.2_all.deb"), Buffer.from(name)])];

/** Due next year, so that it always comes with a reminder. */
function invoice() {
  const year = new Date().getFullYear();
  return `Copperline Plumbing\nINVOICE\nInvoice number: CP-2291\nInvoice date: ${year}-01-05\nDue date: ${year + 1}-02-15\nBill to: Flat 4\nAmount due: $180.00\n`;
}

describe("arriving files", () => {
  const it = session({ settings: { DZ_BULK_LIMIT: "3" } });
  const question = (name) => it.page.getByRole("region", { name: "Questions" }).getByRole("listitem").filter({ hasText: name });

  test("an empty folder says so, and Zee sleeps without drawing frames", async () => {
    await it.page.getByText("This folder is empty").waitFor();
    await mood(it.page, "sleeping");
    await assertSound(it.page);
    const whileAsleep = () =>
      document.querySelector("#zee").dataset.mood === "sleeping" && document.getAnimations().map(({ effect }) => effect.getComputedTiming().endTime);
    const endings = await (await it.page.waitForFunction(whileAsleep)).jsonValue();
    assert.ok(endings.every(Number.isFinite));
  });

  test("a dropped file is filed, and shows up without a reload", async () => {
    const { page, daemon } = it;
    daemon.drop("download.pdf");
    await page.getByRole("region", { name: "Just filed" }).getByText("Finance/Receipts/2025-11").waitFor();
    await page.locator("#hits").getByText("2025-11-28-kestrel-audio-receipt.pdf").waitFor();
    assert.deepEqual(daemon.filesIn("Finance/Receipts"), ["2025-11/2025-11-28-kestrel-audio-receipt.pdf"]);
  });

  test("Undo last needs a second click, and the file then stays", async () => {
    const { page, daemon } = it;
    await button(page, "Undo last").click();
    await page.keyboard.press("Escape");
    await button(page, "Undo last").click();
    await button(page, "Put back 1?").waitFor();
    assert.ok(!daemon.has("download.pdf"));
    await button(page, "Put back 1?").click();
    await until(() => daemon.has("download.pdf"));

    // Once a later arrival has been filed, the first has had its turn.
    daemon.drop("bill.txt", invoice());
    await until(() => daemon.filesIn("Finance/Invoices").length);
    assert.ok(daemon.has("download.pdf"));
  });

  test("a follow-up goes to the calendar, or is dismissed", async () => {
    const { page, daemon } = it;
    await button(page, "Add to calendar").click();
    await until(() => daemon.opened().includes(".ics"));
    daemon.drop("bill 2.txt", invoice().replaceAll("Copperline", "Brightwater").replace("2291", "7740"));
    const followUp = page.locator("#follow-up-list li", { hasText: /brightwater/i });
    await followUp.waitFor();
    await assertSound(page);
    await button(followUp, "Dismiss").click();
    await followUp.waitFor({ state: "detached" });
  });

  test("questions are on show when the page opens, in a corner window too", async () => {
    const { page, daemon } = it;
    for (const name of ["move.deb", "leave.deb", "correct.deb"]) daemon.drop(...installer(name));
    await page.locator("#zee .count", { hasText: "3" }).waitFor();
    await page.setViewportSize(COMPACT);
    await page.reload();
    await mood(page, "asking");
    assert.match(await question("move.deb").innerText(), /Installers\/move\.deb.*installer/s);
    for (const part of [page.locator("#zee"), page.getByRole("searchbox"), button(page, "Move it").first()]) {
      const { y, height } = await part.boundingBox();
      assert.ok(y >= 0 && y + height < COMPACT.height);
    }
    await page.setViewportSize(WIDE);
    await assertSound(page);
  });

  test("Zee keeps still for someone who prefers less motion", async () => {
    await it.page.emulateMedia({ reducedMotion: "reduce" });
    await it.page.reload();
    await mood(it.page, "asking");
    assert.equal(await it.page.evaluate(() => document.querySelector("#zee").getAnimations({ subtree: true }).length), 0);
  });

  test("a question is answered with Move it, Leave it or another kind", async () => {
    const { page, daemon } = it;
    await button(question("leave.deb"), "Leave it").press("Enter");
    await question("leave.deb").waitFor({ state: "detached" });
    assert.equal(await page.locator("#question-list :focus").count(), 1);
    await button(question("move.deb"), "Move it").click();
    await question("correct.deb").getByLabel("Another kind").selectOption("other");
    await button(page, "Move as other").click();
    await page.getByRole("region", { name: "Questions" }).waitFor({ state: "hidden" });

    await until(() => daemon.has("Installers/move.deb") && daemon.has("Other/correct.deb"));
    assert.ok(daemon.has("leave.deb"));
    assert.match(await daemon.dz("corrections"), /other/);
  });

  test("Pause holds arrivals until Resume, and many at once are one question", async () => {
    const { page, daemon } = it;
    await button(page, "Pause").click();
    await mood(page, "paused");
    for (const name of ["Untitled.md", "Untitled 2.md", "invite.ics", "print.pdf"]) daemon.drop(name);
    // Longer than an arrival takes to settle.
    await page.waitForTimeout(7000);
    assert.ok(daemon.has("Untitled.md"));
    assert.equal(await question("4 new files").count(), 0);
    await button(page, "Resume").click();
    await button(question("4 new files"), "Move them").click();
    await openView(page, "History");
    await button(page, "Put back Untitled.md").waitFor();
  });
});

describe("Zee's mood", () => {
  const it = session();

  test("Zee is seen to eat a file however quickly it was moved, and then sleeps", async () => {
    const { page, daemon } = it;
    await mood(page, "sleeping");
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(Date.now());
    daemon.drop("download.pdf");
    await page.getByRole("region", { name: "Just filed" }).waitFor();
    await page.locator("#message", { hasText: "Nothing new to file." }).waitFor();
    assert.equal(await page.locator("#zee").getAttribute("aria-label"), "Zee is eating");
    await page.clock.resume();
    await mood(page, "sleeping");
  });
});
