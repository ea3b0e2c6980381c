// Times the frames while a plan of 2,000 files is scrolled from top to bottom.

import { button, launch, newPage, openView } from "./browser.js";
import { Daemon } from "./daemon.js";
import { prepare, settings } from "./large-folder.js";

const PIXELS_A_FRAME = 100;

async function frameTimes(step) {
  const times = [];
  for (let last = await new Promise(requestAnimationFrame); scrollY + innerHeight < document.body.scrollHeight - 1; ) {
    scrollBy(0, step);
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times.sort((a, b) => a - b);
}

const daemon = new Daemon(settings);
const browser = await launch();
try {
  prepare(daemon);
  await daemon.start();
  const page = await newPage(browser);
  await page.goto(await daemon.address());
  await openView(page, "Tidy");
  await button(page, "Make a plan").click();
  await page.locator("#plan .row").first().waitFor();
  const times = await page.evaluate(frameTimes, PIXELS_A_FRAME);
  const at = (share) => times[Math.floor((times.length - 1) * share)].toFixed(1);
  const late = times.filter((time) => time > 25).length;
  console.log(`${times.length} frames: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, slowest ${at(1)} ms, ${late} over 25 ms`);
} finally {
  await browser.close();
  await daemon.remove();
}
