// Many folders, and a plan that the user edits. Each test starts where the last one ended.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { assertSound, button, forgetRefusals, openView, QUICK, session } from "./browser.js";
import { bill, demoFile, note, until } from "./daemon.js";

describe("folders", () => {
  const it = session({
    settings: QUICK,
    prepare() {
      for (const number of [1, 2, 3, 4]) write(`Documents/Workshop/acme_2026030${number}.txt`, bill(number));
      for (const topic of ["roof", "garden"]) write(`Documents/House <b>/${topic}.txt`, note(topic));
      write("Desktop/download.txt", bill(5));
      write("Desktop/scan.txt", bill(6));
    },
  });
  const at = (file) => path.join(it.daemon.root, file);
  function write(file, content) {
    fs.mkdirSync(path.dirname(at(file)), { recursive: true });
    fs.writeFileSync(at(file), content);
  }
  const twice = async (within, label, question) => {
    await button(within, label).click();
    await button(within, question).click();
  };
  const save = () => twice(it.page, "Save", "Let Zee work in this folder?");
  const picker = () => it.page.getByRole("dialog", { name: "Where should" });

  test("a missing folder is refused, and a real one is saved after a confirmation", async () => {
    const { page } = it;
    await openView(page, "Folders");
    await page.getByRole("combobox", { name: "Your tree" }).fill(at("Documents"));
    await page.getByRole("combobox", { name: "Folder", exact: true }).fill(at("Desk"));
    await page.locator("option", { hasText: at("Desktop") }).waitFor({ state: "attached" });
    await save();
    await page.locator(".toast.bad").getByText("Desk").waitFor();
    forgetRefusals(page);
    await button(page, "Dismiss this message").click();
    await page.getByRole("combobox", { name: "Folder", exact: true }).fill(at("Desktop"));
    await save();
    await page.getByText("Searched, since files are filed into it").waitFor();
    assert.match(fs.readFileSync(at("home/config.toml"), "utf8"), /Downloads[^]*Desktop[^]*Documents/);
    await assertSound(page);
  });

  test("a search covers the tree, and names it", async () => {
    const { page } = it;
    await openView(page, "Home");
    await page.getByRole("searchbox").fill("garden");
    await page.getByRole("button", { name: "garden.txt" }).click();
    await page.getByRole("dialog").getByText("Documents/House <b>").waitFor();
    await page.keyboard.press("Escape");
  });

  test("a plan follows the tree, and an edit goes through the guard and outlasts a reload", async () => {
    const { page } = it;
    await Promise.all([page.waitForEvent("load"), page.getByLabel("Folder on show").selectOption("Desktop")]);
    await openView(page, "Tidy");
    await button(page, "Make a plan").click();
    await page.getByText("acme_20260305.txt").waitFor();
    await page.getByText(/like \d files in Workshop/i).first().waitFor();
    await button(page, "Change the folder or name of scan.txt").click();
    await assertSound(page);
    await picker().getByRole("combobox", { name: "Folder" }).fill("../Outside");
    await button(picker(), "Save").click();
    await picker().getByRole("alert").getByText(/\w/).waitFor();
    forgetRefusals(page);
    await picker().getByRole("combobox", { name: "Folder" }).fill("House <b>");
    await picker().getByLabel("Name").fill("Drill.txt");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Documents/House <b>" }).waitFor();
    await page.reload();
    await page.getByText("Drill.txt").waitFor();
    await assertSound(page);
    await button(page, "Move 2 files").click();
    await until(() => ["House <b>/Drill.txt", "Workshop/acme_20260305.txt"].every((file) => fs.existsSync(at(`Documents/${file}`))));
  });

  test("a question from another folder is answered with a place", async () => {
    const { page, daemon } = it;
    await openView(page, "Home");
    daemon.drop("tidepool_1.4.2_all.deb", demoFile("tidepool_1.4.2_all.deb"));
    await button(page, "Elsewhere…").click();
    await picker().getByRole("combobox", { name: "Folder" }).fill("Tools/Linux");
    await button(picker(), "Move it").click();
    await until(() => daemon.has("Tools/Linux/tidepool_1.4.2_all.deb"));
  });

  test("when the folder on show is removed, the page shows the first", async () => {
    const { page } = it;
    await openView(page, "Folders");
    await twice(page.getByRole("group", { name: at("Desktop") }), "Remove", "Stop watching it?");
    await page.locator("#folder").getByText("Downloads").waitFor();
    forgetRefusals(page);
    assert.doesNotMatch(fs.readFileSync(at("home/config.toml"), "utf8"), /Desktop/);
  });
});
