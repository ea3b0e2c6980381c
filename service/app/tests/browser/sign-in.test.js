// Who gets in, and for how long.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertSound, button, forgetRefusals, mood, newPage, session } from "./browser.js";

describe("signing in", () => {
  const it = session({ settings: { DZ_EMBED_MODEL: "off" }, prepare: (daemon) => daemon.drop("Untitled.md") });
  const listed = (page) => page.locator("#hits").getByText("Untitled.md").waitFor();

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
    forgetRefusals(second);
    assert.deepEqual(second.problems, []);
  });

  test("a token that is refused signs the page out", async () => {
    const page = await newPage(it.browser);
    await page.goto(it.daemon.origin);
    await page.evaluate(() => localStorage.setItem("dz-token", "0".repeat(64)));
    await page.reload();
    await page.getByRole("heading", { name: "This browser is not signed in" }).waitFor();
  });

  test("a sign-in ends with its daemon, and the page says how to get back to the same folder", async () => {
    const { page, daemon } = it;
    const token = await page.evaluate(() => localStorage.getItem("dz-token"));
    await daemon.stop();
    await mood(page, "dizzy");
    await page.locator("#fix", { hasText: `run dz ui ${daemon.folder}` }).waitFor();
    await assertSound(page);
    await daemon.start("--no-move");
    await page.locator("#door").getByText(`dz ui ${daemon.folder}`).waitFor();
    await assertSound(page);
    assert.equal((await fetch(`${daemon.origin}/state`, { headers: { "x-dz-token": token } })).status, 401);

    // `dz ui` opens another tab, which signs this one in too.
    await (await page.context().newPage()).goto(await daemon.address());
    await page.bringToFront();
    await page.getByText("Search only").waitFor();
    await listed(page);
    assert.equal(await button(page, "Undo last").count(), 0);
    assert.doesNotMatch(await page.locator("body").innerText(), /--/);
    forgetRefusals(page);
  });

  test("the token is in no address and no log", async () => {
    const { page, daemon } = it;
    const token = await page.evaluate(() => localStorage.getItem("dz-token"));
    assert.ok(token.length >= 64);
    assert.ok(![...page.requests, daemon.log, await daemon.address()].some((text) => text.includes(token)));
  });
});
