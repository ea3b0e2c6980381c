// The first run, in a home folder that dz has never seen.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertSound, button, forgetRefusals, launch, newPage, QUICK } from "./browser.js";
import { bill, Daemon, until } from "./daemon.js";

const daemon = new Daemon(QUICK);
const browser = await launch();
after(async () => {
  await browser.close();
  await daemon.dz("stop");
  await daemon.remove();
});

test("a new user chooses folders and sees a plan, and nothing moves until they agree", async () => {
  Object.assign(daemon.env, { HOME: daemon.root, XDG_CONFIG_HOME: path.join(daemon.root, ".config") });
  const shelf = path.join(daemon.root, "Documents/Workshop");
  fs.mkdirSync(shelf, { recursive: true });
  for (const number of [1, 2, 3, 4]) fs.writeFileSync(path.join(shelf, `acme_2026030${number}.txt`), bill(number));
  daemon.drop("download.txt", bill(5));
  const page = await newPage(browser);
  const open = async () => page.goto((await daemon.dz("ui", "--no-open")).trim());

  await open();
  await page.getByRole("checkbox", { name: "Downloads" }).waitFor();
  await assertSound(page);
  await page.getByLabel("Another folder").fill("/no/such/folder");
  await button(page, "Show me a plan").click();
  await page.getByRole("alert").getByText("/no/such/folder").waitFor();
  await page.getByLabel("Another folder").fill("");
  await button(page, "Show me a plan").click();
  await page.getByText("acme_20260305.txt").waitFor();
  await assertSound(page);
  daemon.drop("arrival.txt", bill(6));
  await sleep(2000);
  assert.ok(daemon.has("download.txt") && daemon.has("arrival.txt"));

  // Leaving half-way is no agreement.
  await daemon.dz("stop");
  await open();
  fs.rmSync(daemon.path("arrival.txt"));
  await button(page, "Show me a plan").click();
  await button(page, "Start, and move 1 file").click();
  await page.getByRole("heading", { name: "History" }).waitFor();
  daemon.drop("later.txt", bill(7));
  await until(() => ["acme_20260305.txt", "acme_20260307.txt"].every((name) => fs.existsSync(path.join(shelf, name))));

  await daemon.dz("stop");
  await open();
  await page.getByRole("navigation").waitFor();
  forgetRefusals(page);
  assert.deepEqual(page.problems, []);
});
