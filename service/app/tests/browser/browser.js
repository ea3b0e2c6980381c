// Chromium, and the checks that every view must pass.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, afterEach, before } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { Daemon, PATIENCE_MS } from "./daemon.js";

const WEB = new URL("../../../daemon/web/", import.meta.url);
export const WIDE = { width: 1280, height: 800 };
export const COMPACT = { width: 360, height: 640 };

/** For tests that are about neither the models nor the gate. */
export const QUICK = { DZ_EMBED_MODEL: "off", DZ_OCR: "off", DZ_REVIEW_GATE: "off", DZ_STILL_SECONDS: "0.5" };

export function launch() {
  const executablePath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium")).find(fs.existsSync);
  if (!executablePath) throw new Error("No chromium on PATH.");
  // Without a GPU, Chromium would emulate one, which is slower than drawing in software.
  return chromium.launch({ executablePath, args: ["--disable-gpu"] });
}

/** Swaps the embedded page for the files in `web`, so that an edit needs no rebuild. */
function serveFromDisk(context) {
  const fileOf = (url) => new URL(url.pathname.slice(1) || "index.html", WEB);
  return context.route((url) => fs.existsSync(fileOf(url)), async (route) => {
    const url = new URL(route.request().url());
    // The document keeps the daemon's headers, and with them its content security policy.
    const response = url.pathname === "/" ? await route.fetch() : undefined;
    const headers = response && { ...response.headers(), "content-length": String(fs.statSync(fileOf(url)).size) };
    await route.fulfill({ headers, path: decodeURIComponent(fileOf(url).pathname) });
  });
}

/** A page in a fresh profile. It notes in `problems` whatever it should not have done. */
export async function newPage(browser, options = {}) {
  const context = await browser.newContext({ viewport: WIDE, locale: "en-US", ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  if (process.env.DZ_PAGE_FROM_DISK) await serveFromDisk(context);
  const page = Object.assign(await context.newPage(), { problems: [], requests: [] });
  page.on("console", (message) => message.type() === "error" && page.problems.push(`${message.text()} ${message.location().url}`));
  page.on("pageerror", (error) => page.problems.push(error.stack));
  page.on("dialog", (dialog) => {
    page.problems.push(`A dialog opened: ${dialog.message()}`);
    dialog.dismiss();
  });
  page.on("request", (request) => {
    page.requests.push(request.url());
    if (!/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url())) page.problems.push(`A request left the machine: ${request.url()}`);
  });
  return page;
}

/** Gives a file's tests one daemon and one signed-in page, and fails each test that leaves a console error. */
export function session({ settings, prepare } = {}) {
  const shared = { daemon: new Daemon(settings) };
  before(async () => {
    await prepare?.(shared.daemon);
    shared.browser = await launch();
    shared.page = await newPage(shared.browser);
    await shared.daemon.start();
    await shared.page.goto(await shared.daemon.address());
  });
  afterEach(() => assert.deepEqual(shared.page.problems.splice(0), []));
  after(async () => {
    await shared.browser?.close();
    await shared.daemon.remove();
  });
  return shared;
}

/** Chromium logs every refused request itself. */
export function forgetRefusals(page) {
  page.problems.push(...page.problems.splice(0).filter((problem) => !problem.startsWith("Failed to load resource")));
}

/** Restarts the daemon of a session, and signs its page in again. */
export async function restart({ daemon, page }, ...flags) {
  await daemon.stop();
  await daemon.start(...flags);
  await page.getByRole("heading", { name: "Your sign-in ended when the daemon stopped" }).waitFor();
  await page.goto(await daemon.address());
  await page.getByRole("navigation").waitFor();
  forgetRefusals(page);
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const openView = (page, name) => page.getByRole("navigation").getByRole("link", { name }).click();
export const mood = (page, name) => page.getByRole("img", { name: `Zee is ${name}` }).waitFor();

/** No serious axe-core finding and no sideways scrolling: in light, in dark, and in a corner window. */
export async function assertSound(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  for (const [colorScheme, viewport] of [["dark", WIDE], ["light", COMPACT], ["light", WIDE]]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ["violations"] }));
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const where = `${colorScheme}, ${viewport.width} wide`;
    assert.deepEqual(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`)), [], where);
    const overflowing = await page.evaluate(() =>
      [...document.querySelectorAll("html, #side, dialog, #preview-body, .card:not(.sheet)")]
        .filter((element) => element.scrollWidth > element.clientWidth + 1)
        .map((element) => element.id || element.className || element.tagName),
    );
    assert.deepEqual(overflowing, [], where);
  }
}
