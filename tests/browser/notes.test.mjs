import assert from "node:assert/strict";
import { test } from "./harness.mjs";
import { becomes, call, cursorLine, kilnLog, openText } from "./page.mjs";
import { fixture, HOSTILE, markedLines, writeNote } from "./sharing.mjs";

/**
 * @param {import("playwright-core").Page} page
 * @param {number} line
 */
async function mark(page, line) {
  await call(page, "show", { line });
  await page.keyboard.press("m");
}

/** @param {import("playwright-core").Page} page */
const stored = (page) => page.evaluate(() => localStorage.getItem("logpane.notes") ?? "");

test("keys mark records and step through the marks that are shown", async ({ page }) => {
  await openText(page, kilnLog(25));
  for (const line of [20, 3, 10, 7, 7]) await mark(page, line);
  await becomes(() => markedLines(page), [3, 10, 20]);
  for (const [key, line] of /** @type {const} */ ([["]", 10], ["]", 20], ["]", 3], ["[", 20], ["[", 10]])) {
    await page.keyboard.press(key);
    await becomes(() => cursorLine(page), line);
  }
  await call(page, "show", { query: "glaze" });
  await page.keyboard.press("[");
  await becomes(() => cursorLine(page), 20);
});

test("notes stay text, and come back for the same content under any name, also when it has grown", async ({ page, visit }) => {
  await openText(page, kilnLog(20));
  await mark(page, 3);
  await call(page, "show", { line: 10 });
  await writeNote(page, HOSTILE);
  await becomes(async () => (await stored(page)).includes("onerror"), true);

  await visit();
  await openText(page, kilnLog(25), "renamed.log");
  await becomes(() => markedLines(page), [3, 10]);
  assert.equal(await page.locator(".row-note").innerText(), HOSTILE);
  await page.getByRole("tab", { name: "Notes" }).click();
  await page.getByRole("button", { name: "Line 10 batch 10 needs glaze" }).click();
  await becomes(() => cursorLine(page), 10);
  assert.equal(await page.locator(".note-text").innerText(), HOSTILE);
  assert.equal(await page.evaluate(() => "ran" in window), false);

  await page.locator(".note").getByRole("button", { name: "Unmark" }).click();
  await becomes(async () => (await stored(page)).includes('[3,""]'), false);
  await call(page, "open", [{ name: "kiln.log", data: kilnLog(20).replace("batch 19", "batch 91") }, { name: "b", data: kilnLog(20) }]);
  await page.locator("#record-1-10 .row-mark").waitFor();
  assert.deepEqual(await markedLines(page), [10]);
});

test("notes of the first version are read", async ({ page }) => {
  await page.evaluate((notes) => localStorage.setItem("logpane.notes", notes), String(await fixture("notes-1.json")));
  await openText(page, String(await fixture("notes-1.log")));
  await becomes(() => markedLines(page), [2, 5]);
  assert.equal(await page.locator(".row-note").innerText(), "Too hot");
});

for (const [trouble, script] of Object.entries({
  throws: `Object.defineProperty(window, "localStorage", { get() { throw new DOMException("No", "SecurityError"); } })`,
  "is full": `Storage.prototype.setItem = () => { throw new DOMException("Full", "QuotaExceededError"); }`,
})) {
  test(
    `where storage ${trouble}, marks last while the log is open, and the page says so`,
    async ({ page, visit }) => {
      await page.addInitScript(script);
      await visit();
      await openText(page, kilnLog(20));
      await mark(page, 3);
      await page.getByText("last only while this log is open").waitFor();
      await call(page, "add", { name: "more.log", data: "one more line\n" });
      await page.locator("#record-1-1").waitFor();
      assert.deepEqual(await markedLines(page), [3]);
    },
    { blank: true },
  );
}

test("a snapshot says that it leaves out the notes on hidden records", async ({ page }) => {
  await openText(page, kilnLog(100));
  await call(page, "show", { line: 7 });
  await writeNote(page, "Looks fine");
  await call(page, "show", { query: "glaze" });
  await page.keyboard.press("S");
  await page.getByRole("button", { name: "Snapshot" }).click();
  const warning = page.getByText("on other records are left out: 1.");
  await warning.waitFor();
  await page.getByLabel("Whole log").check();
  await page.getByRole("dialog").getByText("100 records ·").waitFor();
  assert.equal(await warning.count(), 0);
});
