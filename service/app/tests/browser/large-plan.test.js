// A plan too long to draw at once. scroll-speed.js times it.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { button, openView, session } from "./browser.js";
import { LARGE, prepare, settings } from "./large-folder.js";

describe("a plan of 2,000 files", () => {
  const it = session({ settings, prepare });

  test("only the rows near the window are drawn, yet the last can be unticked", async () => {
    const { page } = it;
    await openView(page, "Tidy");
    await button(page, "Make a plan").click();
    await button(page, "Move 2,000 files").waitFor();
    const rows = page.locator("#plan .row");
    assert.equal(await rows.count(), LARGE);
    await page.waitForFunction(() => {
      const drawn = [...document.querySelectorAll("#plan .row")].filter((row) => row.checkVisibility({ contentVisibilityAuto: true }));
      return drawn.length > 0 && drawn.length < 200;
    });
    await rows.last().locator("input").press("Space");
    await page.locator("#plan-actions").getByText("Move 1,999 files").waitFor();
  });
});
