// Who gets in, and for how long.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertSound, button, mood, newPage, session } from "./browser.js";

describe("signing in", () => {
  const it = session({ settings: { DZ_EMBED_MODEL: "off" }, prepare: (daemon) => daemon.drop("Untitled.md") });
  const listed = (page) => page.locator("#hits").getByText("Untitled.md").waitFor();
  /** Chromium logs every refused request itself. */
  const besidesRefusals = (page) => page.problems.splice(0).filter((problem) => !problem.startsWith("Failed to load resource"));

  test("the code leaves the address, and the page stays signed in across a reload", async () => {
    const { page, daemon } = it;
    await listed(page);
    assert.equal(page.url(), `${daemon.origin}/`);
    await page.reload();
    await listed(page);
  });

  test("a page without the token asks for no data, and says how to open it", async () => {
    const page = await newPage(it.browser);
    await page.goto(it.daemon.origin);
    await page.getByRole("heading", { name: "This browser is not signed in" }).waitFor();
    await page.getByText("dz ui").waitFor();
    await assertSound(page);
    assert.deepEqual(page.requests.filter((url) => !/(\/|\.js|\.css|\.svg)$/.test(url)), []);
    assert.deepEqual(page.problems, []);

    await page.goto(await it.daemon.address());
    await listed(page);
  });

  test("an address works once", async () => {
    const [address, first, second] = [await it.daemon.address(), await newPage(it.browser), await newPage(it.browser)];
    await first.goto(address);
    await listed(first);
    await second.goto(address);
    await second.getByRole("heading", { name: "That link is used up or too old" }).waitFor();
    assert.deepEqual(besidesRefusals(second), []);
  });

  test("a token that is refused signs the page out", async () => {
    const page = await newPage(it.browser);
    await page.goto(it.daemon.origin);
    await page.evaluate(() => localStorage.setItem("dz-token", "0".repeat(64)));
    await page.reload();
    await page.getByRole("heading", { name: "This browser is not signed in" }).waitFor();
  });

  test("the page reconnects by itself after a restart, here into search only", async () => {
    const { page, daemon } = it;
    await daemon.stop();
    await mood(page, "dizzy");
    await page.locator("#fix", { hasText: "run dz ui" }).waitFor();
    await assertSound(page);
    await daemon.start("--no-move");
    await page.getByText("Search only").waitFor();
    await listed(page);
    assert.equal(await button(page, "Undo last").count(), 0);
    assert.deepEqual(besidesRefusals(page), []);
  });

  test("the token is in no address and no log", async () => {
    const { page, daemon } = it;
    const token = await page.evaluate(() => localStorage.getItem("dz-token"));
    assert.ok(token.length >= 64);
    assert.ok(![...page.requests, daemon.log, await daemon.address()].some((text) => text.includes(token)));
  });
});
