// Questions about sets and batches, and how long they last. Each test starts where the last one ended.

import assert from "node:assert/strict";
import fs from "node:fs";
import { describe, test } from "node:test";
import { assertSound, button, forgetRefusals, mood, QUICK, restart, session } from "./browser.js";
import { demoFile, note, until } from "./daemon.js";

describe("questions", () => {
  const it = session({ settings: { ...QUICK, DZ_BULK_LIMIT: "4" } });
  const question = (name) => it.page.getByRole("region", { name: "Questions" }).getByRole("listitem").filter({ hasText: name });
  const dropInstaller = (name) => it.daemon.drop(name, Buffer.concat([demoFile("tidepool_1.4.2_all.deb"), Buffer.from(name)]));
  const answerWithKind = async (name, kind) => {
    await question(name).getByLabel("Another kind").selectOption(kind);
    await button(question(name), `Move as ${kind}`).click();
  };

  test("a checksum that comes later joins the question, and both move as another kind", async () => {
    dropInstaller("tool.deb");
    await question("tool.deb").waitFor();
    it.daemon.drop("tool.deb.sha256", `${"0".repeat(64)}  tool.deb\n`);
    await question("tool.deb.sha256").waitFor();
    assert.equal(await question("tool.deb").count(), 1);
    await answerWithKind("tool.deb", "other");
    await it.page.getByRole("region", { name: "Just filed" }).getByText("tool.deb.sha256").waitFor();
    assert.deepEqual(it.daemon.filesIn("Other"), ["tool.deb", "tool.deb.sha256"]);
  });

  test("a kind that the rules leave says so", async () => {
    it.daemon.drop(".dropzonerules.json", JSON.stringify({ manual: { leave: true } }));
    dropInstaller("left.deb");
    await answerWithKind("left.deb", "manual");
    await it.page.getByText("your rules leave every manual where it is").waitFor();
    await question("left.deb").waitFor({ state: "detached" });
  });

  test("a question follows a change of the rules, and an answer to its old form gets the real reason", async () => {
    const { page, daemon } = it;
    dropInstaller("ruled.deb");
    await question("ruled.deb").getByText("Installers").waitFor();
    // The answer is held up until the rules have changed.
    await page.route("**/decide", async (route) => {
      daemon.drop(".dropzonerules.json", JSON.stringify({ installer: { folder: "Software" } }));
      await question("ruled.deb").getByText("Software").waitFor();
      await route.continue();
    }, { times: 1 });
    await button(question("ruled.deb"), "Move it").click();
    await page.getByText("it would now go to Software").waitFor();
    forgetRefusals(page);
    await button(question("ruled.deb"), "Move it").click();
    await until(() => daemon.has("Software/ruled.deb"));
  });

  test("a pause outlasts a restart", async () => {
    await button(it.page, "Pause").click();
    await mood(it.page, "paused");
    for (let number = 0; number < 6; number++) it.daemon.drop(`n${number}.txt`, note(`topic${number}`));
    await restart(it);
    await mood(it.page, "paused");
    await button(it.page, "Resume").click();
  });

  test("a batch names its files, counts those that are left, and is still asked after a restart", async () => {
    const { daemon } = it;
    assert.match(await question("6 new files").innerText(), /n0\.txt.*n5\.txt/);
    await assertSound(it.page);
    for (const name of ["n0.txt", "n1.txt", "n2.txt"]) fs.rmSync(daemon.path(name));
    await question("3 new files").waitFor();
    await restart(it);
    daemon.drop("later.txt", note("later"));
    await until(() => daemon.filesIn("Notes").length);
    assert.ok(daemon.has("n3.txt"));
    await button(question("3 new files"), "Move them").click();
    await until(() => daemon.filesIn("Notes").length === 4);
  });
});
