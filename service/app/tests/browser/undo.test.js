// Putting files back after the user has changed them. Each test starts where the last one ended.

import assert from "node:assert/strict";
import fs from "node:fs";
import { describe, test } from "node:test";
import { assertSound, button, openView, QUICK, session } from "./browser.js";
import { demoFile, note, until } from "./daemon.js";

describe("putting back", () => {
  const it = session({ settings: QUICK });
  const said = (text) => it.page.locator(".toast", { hasText: text }).last();
  const dismissAll = () => it.page.evaluate(() => document.querySelectorAll(".toast").forEach((toast) => toast.remove()));
  /** Gives where the file went. */
  const file = async (name, content = note(name.split(".")[0])) => {
    await dismissAll();
    it.daemon.drop(name, content);
    await button(it.page, `Put back ${name}`).waitFor();
    return JSON.parse(await it.daemon.dz("recent", it.daemon.folder, "--json")).recent.find(({ from }) => from === name).current;
  };
  const undoLast = async () => {
    await button(it.page, "Undo last").click();
    await it.page.getByRole("button", { name: /^Put back \d+\?/ }).click();
  };

  test("a file that was filed and then corrected goes all the way back", async () => {
    const { page, daemon } = it;
    await daemon.dz("correct", daemon.path(await file("roof.txt")), "--kind", "manual");
    await page.getByRole("region", { name: "Just filed" }).getByText("Home/Manuals").waitFor();
    await page.getByRole("region", { name: "Just filed" }).getByRole("button", { name: /^Put back/ }).first().click();
    await said("Put back").waitFor();
    assert.ok(daemon.has("roof.txt") && !daemon.has("Notes") && !daemon.has("Home"));
  });

  test("a correction can be withdrawn, and undoing one withdraws it", async () => {
    const { page, daemon } = it;
    await openView(page, "History");
    await button(page, "Withdraw the correction of roof.txt").click();
    await page.getByRole("region", { name: "Your corrections" }).waitFor({ state: "detached" });
    const filed = await file("garden.txt");
    await daemon.dz("correct", daemon.path(filed), "--kind", "manual");
    await page.getByRole("region", { name: "Your corrections" }).waitFor();
    await assertSound(page);
    await button(page, `Undo correction ${filed}`).click();
    await said("is withdrawn").waitFor();
    assert.ok(daemon.has(filed));
    assert.match(await daemon.dz("corrections"), /no corrections/);
  });

  test("half of a live photo is corrected with the other half", async () => {
    const { page, daemon } = it;
    daemon.drop("IMG_1.mov", "a short film");
    await file("IMG_1.jpg", demoFile("IMG_1877.jpg"));
    await openView(page, "Home");
    await page.locator("#hits").getByText("IMG_1.mov").click();
    await page.getByRole("dialog").getByLabel("Another kind").selectOption("image");
    await button(page, "Correct").click();
    await said("moved 2 files").waitFor();
    assert.deepEqual(daemon.filesIn("Images"), ["IMG_1.jpg", "IMG_1.mov"]);
    await openView(page, "History");
  });

  test("an old row does not take the newer file that has its path", async () => {
    const { page, daemon } = it;
    const filed = await file("doc1.txt", note("cellar"));
    fs.rmSync(daemon.path(filed));
    assert.equal(await file("doc2.txt", `${note("cellar")}And the door.`), filed);
    await button(page, "Put back doc1.txt").click();
    await said("no longer there").waitFor();
    assert.ok(daemon.has(filed) && !daemon.has("doc1.txt"));
  });

  test("a file is found after it and its folder were renamed", async () => {
    const { page, daemon } = it;
    fs.renameSync(daemon.path(await file("porch.txt")), daemon.path("Notes/mine.txt"));
    fs.renameSync(daemon.path("Notes"), daemon.path("Jottings"));
    await page.locator("#runs").getByText("mine.txt").waitFor();
    await button(page, "Put back porch.txt").click();
    await until(() => daemon.has("porch.txt"));
  });

  test("an edited file is put back on a second word, and a failure teaches nothing", async () => {
    const { page, daemon } = it;
    const rejected = async () => JSON.parse(await daemon.dz("preview", daemon.folder, "--json")).gate.rejected;
    const before = await rejected();
    fs.appendFileSync(daemon.path(await file("attic.txt")), "More.");
    await button(page, "Put back attic.txt").click();
    assert.doesNotMatch(await said("was edited").innerText(), /--/);
    assert.equal(await rejected(), before);
    await assertSound(page);
    await button(page, "Put back anyway").click();
    await until(() => daemon.has("attic.txt"));
  });

  test("when the last run's file is gone, Undo last says so each time, and offers the run before", async () => {
    const { page, daemon } = it;
    await file("stairs.txt");
    fs.rmSync(daemon.path(await file("window.txt")));
    await page.locator("#runs section").first().getByText("No longer there").waitFor();
    for (let time = 0; time < 2; time++) {
      await dismissAll();
      await undoLast();
      await said("no longer there").waitFor();
    }
    assert.ok(!daemon.has("stairs.txt"));
    await button(page, "Put back the run before (1 file)").click();
    await until(() => daemon.has("stairs.txt"));
  });

  test("a double click on Put back run only asks", async () => {
    const { page, daemon } = it;
    const filed = await file("fence.txt");
    await button(page, "Put back run").first().dblclick();
    await button(page, "Put back 1 file?").waitFor();
    assert.ok(daemon.has(filed) && !page.requests.at(-1).endsWith("/undo"));
  });
});
