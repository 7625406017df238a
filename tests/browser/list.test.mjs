import assert from "node:assert/strict";
import { test } from "./harness.mjs";
import { becomes, call, cursorLine, kilnLog, klogLine, openText, recordCount, row, topOf, visibleLines } from "./page.mjs";

const CLIPBOARD = { context: { permissions: ["clipboard-read", "clipboard-write"] } };
const LONG_TAIL = ` ${"with a great deal more to say ".repeat(14)}the end`;

/** @param {import("playwright-core").Page} page */
const firstLine = async (page) => (await visibleLines(page))[0];
/** @param {import("playwright-core").Page} page */
const lastLine = async (page) => (await visibleLines(page)).at(-1);
/** @param {import("playwright-core").Page} page */
const copied = (page) => page.evaluate(() => navigator.clipboard.readText());

test("more rows than fit in the tallest element are reachable by keys, wheel and scrollbar", async ({ page }) => {
  const count = 2_000_000;
  await page.evaluate((n) => Reflect.get(window, "logpane").open({ name: "tall.log", data: "x\n".repeat(n) }), count);
  await row(page, 1).waitFor();
  await page.keyboard.press("G");
  await page.keyboard.press("k");
  await becomes(() => cursorLine(page), count - 1);
  assert.equal(await lastLine(page), count);

  await page.locator("#records").hover();
  await page.mouse.wheel(0, -20);
  await becomes(() => lastLine(page), count - 1);
  await page.mouse.wheel(0, -20_000);
  await becomes(() => lastLine(page), count - 1001);

  const track = await page.locator("[role=scrollbar][aria-orientation=vertical]").boundingBox();
  assert.ok(track);
  await page.mouse.move(track.x + 6, track.y + track.height / 2);
  await page.mouse.down();
  await becomes(async () => Math.round(((await firstLine(page)) / count) * 50), 25);
  await page.mouse.move(track.x + 6, 0, { steps: 4 });
  await becomes(() => firstLine(page), 1);
  await page.mouse.move(track.x + 6, track.y + track.height + 10, { steps: 4 });
  await becomes(() => lastLine(page), count);
});

test(
  "a finger scrolls the list",
  async ({ page, context }) => {
    await openText(page, kilnLog(500));
    const session = await context.newCDPSession(page);
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 700, y: 700 }] });
    await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 700, y: 500 }] });
    await becomes(() => firstLine(page), 11);
  },
  { context: { hasTouch: true } },
);

test("the record being read stays still through wrapping and filtering", async ({ page }) => {
  await openText(page, kilnLog(3000, LONG_TAIL));
  await call(page, "show", { line: 1510 });
  const top = await topOf(page, 1510);

  await page.keyboard.press("Alt+z");
  await page.locator(".list.wrap").waitFor();
  assert.ok((await topOf(page, 1511)) - top >= 60, "the lines are wrapped");
  assert.equal(await topOf(page, 1510), top);

  await call(page, "show", { query: "glaze" });
  assert.equal(await topOf(page, 1510), top);
  await call(page, "show", { query: "nothing-like-this" });
  await page.keyboard.press("Alt+z");
  await call(page, "show", { query: "" });
  assert.equal(await topOf(page, 1510), top);
});

test("the list starts below the page text that came with a log, which stays above", async ({ page }) => {
  await openText(page, "Attachment details\n\n".repeat(10) + kilnLog(300));
  await becomes(() => firstLine(page), 21);
  await page.keyboard.press("g");
  await becomes(() => firstLine(page), 1);
  await openText(page, "Attachment details\n\n".repeat(100) + kilnLog(300));
  await becomes(() => firstLine(page), 201);
  await openText(page, "Building a part\n".repeat(1000) + kilnLog(300));
  await becomes(() => firstLine(page), 1);
});

test("a badge that repeats the one above takes only the room that the message leaves", async ({ page }) => {
  const refused = (/** @type {string} */ tail, /** @type {number} */ n) => klogLine(n, `connection refused${tail}`, "E");
  await openText(page, [LONG_TAIL, LONG_TAIL, ""].map(refused).join(""));
  const widths = () => page.locator(".record .flag").evaluateAll((all) => all.map((badge) => badge.clientWidth > 0));
  await becomes(widths, [true, false, true]);
});

test("paging through wrapped rows skips none", async ({ page }) => {
  await openText(page, kilnLog(300, LONG_TAIL));
  await page.keyboard.press("Alt+z");
  await page.keyboard.press("G");
  await becomes(() => cursorLine(page), 300);
  for (const key of ["b", "b", "Space"]) {
    const [before, cursor] = [await visibleLines(page), await cursorLine(page)];
    await page.keyboard.press(key);
    await becomes(async () => (await cursorLine(page)) !== cursor, true);
    assert.ok((await visibleLines(page)).some((line) => before.includes(line)));
  }
});

test(
  "a selection longer than the screen is copied whole",
  async ({ page }) => {
    const log = kilnLog(2000);
    const lines = log.split(/(?<=\n)/);
    await openText(page, log);
    await row(page, 3).click();
    await page.mouse.wheel(0, 20 * 1000);
    await row(page, 1010).click({ modifiers: ["Shift"] });
    await page.keyboard.press("Shift+ArrowDown");
    await page.getByRole("button", { name: "Copy 1,009 selected" }).waitFor();
    await page.keyboard.press("Control+c");
    await becomes(() => copied(page), lines.slice(2, 1011).join(""));

    await page.keyboard.press("Control+a");
    await page.getByRole("button", { name: "Copy 2,000 selected" }).click();
    await becomes(() => copied(page), log);
  },
  CLIPBOARD,
);

test(
  "text on screen is copied as selected, and a drag that scrolls selects records",
  async ({ page }) => {
    const log = kilnLog(500);
    await openText(page, log);
    await row(page, 2)
      .locator(".line")
      .dblclick({ position: { x: 10, y: 10 } });
    await page.keyboard.press("Control+c");
    await becomes(() => copied(page), "batch");

    await row(page, 1).locator(".time").hover();
    await page.mouse.down();
    await row(page, 5).hover();
    await page.mouse.wheel(0, 20 * 200);
    await becomes(() => cursorLine(page), 205);
    await page.mouse.up();
    await page.keyboard.press("Control+c");
    await becomes(() => copied(page), kilnLog(205));
  },
  CLIPBOARD,
);

test("hits in folded lines and beyond the edge are shown, and records unfold in place", async ({ page }) => {
  const stack = "goroutine 7 [running]:\nkiln.fire()\n\t/src/kiln/needle.go:12 +0x1d\n";
  await openText(page, klogLine(1, "stuck") + stack + klogLine(2, `far${LONG_TAIL} needle`));
  await call(page, "show", { query: "needle" });
  assert.deepEqual(await page.locator("#records .excerpt mark").allInnerTexts(), ["needle", "needle"]);

  const top = await topOf(page, 1);
  await page.getByRole("button", { name: "3 more lines" }).click();
  await row(page, 1).getByText("kiln.fire()").waitFor();
  assert.equal(await topOf(page, 1), top);
});

test("long lines scroll sideways while the other columns stay", async ({ page }) => {
  await openText(page, kilnLog(5, LONG_TAIL));
  const time = await row(page, 1).locator(".time").boundingBox();
  const showsEnd = () =>
    row(page, 1).evaluate((element) => {
      const text = document.createRange();
      text.selectNodeContents(element.querySelector(".line") ?? element);
      return Math.abs(text.getBoundingClientRect().right - element.getBoundingClientRect().right) < 10;
    });
  assert.equal(await showsEnd(), false);
  await row(page, 1).hover();
  await page.mouse.wheel(9000, 0);
  await becomes(showsEnd, true);
  assert.deepEqual(await row(page, 1).locator(".time").boundingBox(), time);
});

test("a line of several megabytes can be searched and read on", async ({ page }) => {
  await openText(page, klogLine(1, `${"filler ".repeat(600_000)}needle`));
  await call(page, "show", { query: "needle" });
  assert.equal(await page.locator("#records .excerpt mark").innerText(), "needle");
  await page.getByRole("button", { name: "whole line" }).click();
  await page.getByRole("button", { name: /^Show more/ }).waitFor();
  const shown = (await row(page, 1).innerText()).length;
  assert.ok(shown < 500_000);
  await page.getByRole("button", { name: /^Show more/ }).dispatchEvent("click");
  await becomes(async () => (await row(page, 1).innerText()).length > shown, true);
});

test("hidden records take no height, come back on a click, and one key shows the full log", async ({ page }) => {
  await openText(page, kilnLog(3000));
  await call(page, "show", { query: "cracked", line: 300 });
  assert.equal((await topOf(page, 300)) - (await topOf(page, 200)), 20);

  await page.keyboard.press("c");
  await row(page, 299).waitFor();
  await page.keyboard.press("Escape");
  await row(page, 299).waitFor({ state: "detached" });

  await row(page, 300).getByRole("button", { name: "99 records hidden" }).click();
  await row(page, 290).getByRole("button", { name: "79 records hidden" }).waitFor();
  await row(page, 201).waitFor();
});

test("colour codes are drawn, and markup stays text", async ({ page }) => {
  await openText(page, "a \x1b[31mre\x1b[0md <img src=x> word\n");
  assert.equal(await row(page, 1).locator(".line").innerText(), "a red <img src=x> word");
  assert.equal(await row(page, 1).locator(".line [style*=ansi-1]").innerText(), "re");
});

test("the list sticks to the end of a growing file until the user scrolls away", async ({ page }) => {
  const write = (/** @type {string} */ text) =>
    page.evaluate(async (text) => {
      const handle = await (await navigator.storage.getDirectory()).getFileHandle("live.log", { create: true });
      const file = await handle.createWritable();
      await file.write(text);
      await file.close();
      Object.assign(window, { showOpenFilePicker: async () => [handle] });
    }, text);
  await write(kilnLog(200));
  await page.getByRole("button", { name: "Choose files" }).click();
  await row(page, 1).waitFor();
  await page.keyboard.press("G");
  await becomes(() => lastLine(page), 200);
  await write(kilnLog(400));
  await becomes(() => lastLine(page), 400);

  await page.locator("#records").hover();
  await page.mouse.wheel(0, -200);
  await becomes(() => lastLine(page), 390);
  await write(kilnLog(600));
  await becomes(() => page.locator("#records").getAttribute("aria-rowcount"), "600");
  assert.equal(await lastLine(page), 390);
});

test("selected text stays through a scroll, and does not pass to the records of another view", async ({ page }) => {
  await openText(page, kilnLog(500));
  await row(page, 12).locator(".line").selectText();
  const selected = () => page.evaluate(() => getSelection().toString());
  const before = await selected();
  await row(page, 12).hover();
  await page.mouse.wheel(0, 100);
  await becomes(async () => (await firstLine(page)) > 1, true);
  assert.equal(await selected(), before);
  await call(page, "show", { query: "line>200" });
  assert.equal(await selected(), "");
});

test("keys that come before a new view's rows act on those rows", async ({ page }) => {
  await openText(page, kilnLog(1000));
  await call(page, "show", { query: "nothing" });
  await page.locator("#records").focus();
  await page.evaluate(() => {
    const [post, held] = [Worker.prototype.postMessage, []];
    Worker.prototype.postMessage = function (...message) {
      if (held.push(() => post.apply(this, message)) === 1) held[0]();
    };
    window.release = () => ((Worker.prototype.postMessage = post), held.slice(1).forEach((send) => send()));
    logpane.show({ query: "level>=warn" });
  });
  await becomes(() => recordCount(page), "100 of 1,000 records");
  for (const key of "jjj") await page.keyboard.press(key);
  await page.evaluate(() => window.release());
  await becomes(() => cursorLine(page), 30);
});
