import assert from "node:assert/strict";
import { test } from "./harness.mjs";
import { becomes, call, cursorLine, kilnLog, klogLine, openText, visibleLines } from "./page.mjs";
import { button, reads, shows } from "./panels.mjs";

/** Just under 100 seconds, which makes a bar of each second. */
const LOG = kilnLog(999);

/**
 * Puts the pointer on one of the 100 bars.
 * @param {import("playwright-core").Page} page
 * @param {number} bar
 */
async function pointAt(page, bar) {
  const plot = page.getByRole("slider", { name: "Time" });
  await becomes(() => plot.getAttribute("aria-valuemax"), "99");
  const box = /** @type {DOMRect} */ (await plot.boundingBox());
  await page.mouse.move(box.x + (box.width * (bar + 0.5)) / 100, box.y + 20);
}

test("the histogram counts, jumps, zooms, and gives a baseline", async ({ page }) => {
  await openText(page, LOG + klogLine(999, "door jammed"));
  await pointAt(page, 50);
  await reads(page, ".plot-tip > :not([class])", ["09:00:50 – 09:00:51", "10 records: 1 error, 9 info · 1 problem"]);
  await page.mouse.down();
  await page.mouse.up();
  await becomes(() => cursorLine(page), 500);

  await page.mouse.down();
  await pointAt(page, 31);
  await page.mouse.up();
  await shows(page, 200);
  await reads(page, ".chip.removable > :first-child", ["09:00:31 – 09:00:51 UTC"]);
  await button(page, "Use as the baseline").click();
  await reads(page, ".sides .count", ["200", "800"]);
  await reads(page, ".difference .what", ["door jammed"]);
});

test("the keyboard zooms too, and strays are a click away", async ({ page }) => {
  await openText(page, klogLine(-144_000, "kiln delivered") + LOG);
  await button(page, "1 record at 05:00:00").waitFor();
  await page.getByRole("slider", { name: "Time" }).focus();
  for (const key of ["End", "ArrowLeft", "Shift+ArrowLeft", "Shift+ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await shows(page, 30);
  await button(page, /^Remove time/).click();
  await button(page, "1 record at 05:00:00").click();
  await becomes(() => visibleLines(page), [1]);
});

test(
  "the axis is in the chosen zone",
  async ({ page }) => {
    await openText(page, LOG);
    await button(page, "View").click();
    await page.getByLabel("Local time").check();
    await reads(page, ".axis .zone", ["UTC+05:45"]);
    assert.match(await page.locator(".tick-label").first().innerText(), /^14:45:\d\d$/);
  },
  { context: { timezoneId: "Asia/Kathmandu" } },
);

test("a stats table sorts, and its rows filter the list but not the table", async ({ page }) => {
  await openText(page, LOG);
  await call(page, "show", { query: "| stats count by level" });
  await reads(page, ".stats [role=cell]", ["info", "900", "warn", "90", "error", "9"]);
  await page.getByRole("columnheader", { name: "count" }).getByRole("button").click();
  await button(page, "warn").click();
  await shows(page, 90);
  await reads(page, ".stats [role=cell]", ["error", "9", "warn", "90", "info", "900"]);
  await page.getByRole("cell", { name: "900" }).click();
  await shows(page, 900);
  await button(page, "Close the table").click();
  await page.locator(".stats").waitFor({ state: "detached" });
});

test("a long table is sorted as a whole, and draws few rows", async ({ page }) => {
  await openText(page, kilnLog(3000));
  await call(page, "show", { query: "| stats count by line" });
  await reads(page, ".row-count", ["The first 2,000 of 3,000 rows in this order"]);
  const sort = page.getByRole("columnheader", { name: "line" }).getByRole("button");
  await sort.click();
  await reads(page, "[aria-rowindex='3'] > [role=cell] button", ["2"]);
  await sort.click();
  await reads(page, "[aria-rowindex='2'] > [role=cell] button", ["3000"]);
  assert.ok((await page.locator(".stats [role=row]").count()) < 60);
});
