// What is ticked, what moves and what is said about it. Each test starts where the last one ended.

import assert from "node:assert/strict";
import fs from "node:fs";
import { describe, test } from "node:test";
import { assertSound, button, openView, QUICK, restart, session } from "./browser.js";
import { bill, demoFile, note, until } from "./daemon.js";

describe("tidying", () => {
  const it = session({
    settings: QUICK,
    prepare(daemon) {
      daemon.drop("tool.deb", demoFile("tidepool_1.4.2_all.deb"));
      daemon.drop("tool.deb.sha256", `${"0".repeat(64)}  tool.deb\n`);
      daemon.drop("IMG_1.jpg", demoFile("IMG_1877.jpg"));
      daemon.drop("IMG_1.mov", "a short film");
      for (const topic of ["roof", "garden", "cellar"]) daemon.drop(`${topic}.txt`, note(topic));
    },
  });
  const box = (name) => it.page.getByRole("checkbox", { name });
  const tick = (locator, isTicked) => Promise.all([it.page.waitForResponse("**/tick"), locator.setChecked(isTicked)]);
  const planAgain = async () => {
    await Promise.all([it.page.waitForResponse((reply) => reply.url().endsWith("/plan") && reply.request().method() === "POST"), button(it.page, "Plan again").click()]);
    await it.page.getByText(/^A plan for/).waitFor();
  };

  test("a set is one row, and the button counts its files", async () => {
    await openView(it.page, "Tidy");
    await button(it.page, "Make a plan").click();
    await button(it.page, "Move 5 files").waitFor();
    assert.equal(await box(/tool\.deb\.sha256/).count(), 1);
    await tick(box(/^tool\.deb/), true);
    await tick(box(/^IMG_1\.jpg.*IMG_1\.mov/), false);
    await button(it.page, "Move 5 files").waitFor();
    await assertSound(it.page);
  });

  test("ticks outlast a reload, a restart and a save of the same size", async () => {
    const { page, daemon } = it;
    await tick(box(/^roof/), false);
    await page.reload();
    await button(page, "Move 4 files").waitFor();
    daemon.save("roof.txt", note("roof").replace("steps", "stops"));
    await restart(it);
    await openView(page, "Tidy");
    await planAgain();
    assert.deepEqual(await Promise.all([/^tool/, /^IMG_1/, /^roof/, /^garden/].map((name) => box(name).isChecked())), [true, false, false, true]);
  });

  test("the outcome counts what moved, and names each file that stayed", async () => {
    const { page, daemon } = it;
    await button(page, "Move 4 files").click();
    await page.getByText("Moved 4 files", { exact: true }).waitFor();
    assert.match(await page.getByRole("region", { name: "Stayed" }).innerText(), /IMG_1\.jpg.*unticked.*IMG_1\.mov.*roof\.txt/s);
    await assertSound(page);
    assert.deepEqual(daemon.filesIn("Installers"), ["tool.deb", "tool.deb.sha256"]);
    assert.ok(["IMG_1.jpg", "IMG_1.mov", "roof.txt"].every((name) => daemon.has(name)));
    await button(page, "Pause").click();
  });

  test("a run in which every file had changed is a failure that names each", async () => {
    const { page, daemon } = it;
    for (const topic of ["attic", "porch"]) daemon.drop(`${topic}.txt`, note(topic));
    await planAgain();
    for (const topic of ["attic", "porch"]) fs.appendFileSync(daemon.path(`${topic}.txt`), "More.");
    await button(page, "Move 2 files").click();
    await page.locator(".empty.bad").getByText("Nothing was moved").waitFor();
    assert.match(await page.getByRole("region", { name: "Could not be moved" }).innerText(), /attic.*changed.*porch.*changed/s);
    await openView(page, "History");
    assert.match(await page.locator("#runs section").first().innerText(), /Nothing moved.*2 could not be moved.*attic.*porch/s);
    for (const topic of ["attic", "porch"]) fs.rmSync(daemon.path(`${topic}.txt`));
  });

  test("a plan follows a correction", async () => {
    const { page, daemon } = it;
    for (const number of [1, 2, 3]) daemon.drop(`bill${number}.txt`, bill(number));
    await openView(page, "Tidy");
    await planAgain();
    await page.getByRole("heading", { name: "Finance/Invoices" }).waitFor();
    await daemon.dz("correct", daemon.path("bill1.txt"), "--kind", "statement");
    await page.getByRole("heading", { name: "Finance/Statements" }).waitFor();
    await button(page, "Move 2 files").click();
    await page.getByText("Moved 2 files", { exact: true }).waitFor();
    assert.equal(await page.getByText("no longer there").count(), 0);
    assert.equal(daemon.filesIn("Finance/Statements").length, 3);
  });

  test("of two names that are not UTF-8 and look alike, only the ticked one moves", { skip: process.platform !== "linux" }, async () => {
    const { page, daemon } = it;
    const paths = [0xe8, 0xe9].map((byte) => Buffer.concat([Buffer.from(daemon.path("caf")), Buffer.of(byte), Buffer.from(".txt")]));
    paths.forEach((path, at) => fs.writeFileSync(path, note(["menu", "prices"][at])));
    await planAgain();
    await tick(box(/^caf/).first(), false);
    await button(page, "Move 1 file").click();
    await page.getByText("Moved 1 file", { exact: true }).waitFor();
    assert.equal(paths.filter((path) => fs.existsSync(path)).length, 1);
  });

  test("a download that stopped long ago goes to quarantine, and from there back or to the trash", async () => {
    const { page, daemon } = it;
    for (const name of ["film.mp4.crdownload", "talk.mp4.part"]) {
      daemon.drop(name, `half of ${name}`);
      fs.utimesSync(daemon.path(name), 0, Date.now() / 1000 - 400 * 86_400);
    }
    await planAgain();
    await tick(box("All of: Held until you tick them"), true);
    await button(page, "Move 2 files").click();
    await page.getByText("Moved 2 files", { exact: true }).waitFor();
    await openView(page, "Quarantine");
    await page.getByText("Its download stopped over 30 days ago").first().waitFor();
    await assertSound(page);
    await button(page, "Restore talk.mp4.part").click();
    await button(page, "Restore talk.mp4.part").waitFor({ state: "detached" });
    await button(page, "Empty").dblclick();
    await button(page, "Send 1 file to the trash?").click();
    await page.getByText("The quarantine is empty").waitFor();
    await until(() => daemon.has("talk.mp4.part"));
    if (process.platform === "linux") assert.deepEqual(fs.readdirSync(`${daemon.env.XDG_DATA_HOME}/Trash/files`), ["film.mp4.crdownload"]);
  });
});
