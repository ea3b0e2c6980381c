// Takes docs/page.png, of the demo folder.

import { fileURLToPath } from "node:url";
import { launch, mood, newPage } from "./browser.js";
import { Daemon, demoFile } from "./daemon.js";

const daemon = new Daemon();
const browser = await launch();
try {
  await daemon.dz("demo", daemon.folder);
  await daemon.dz("index", daemon.folder);
  await daemon.start();
  daemon.drop("tidepool_1.5.0_all.deb", Buffer.concat([demoFile("tidepool_1.4.2_all.deb"), Buffer.from("\n")]));
  const page = await newPage(browser, { viewport: { width: 1060, height: 770 }, reducedMotion: "reduce" });
  await page.goto(await daemon.address());
  await mood(page, "asking");
  await page.getByRole("searchbox").fill("a receipt or an invoice");
  await page.locator(".searching #hits img").first().waitFor();
  await page.waitForTimeout(3000);
  await page.screenshot({ path: fileURLToPath(new URL("../../../../docs/page.png", import.meta.url)) });
} finally {
  await browser.close();
  await daemon.remove();
}
