import assert from "node:assert/strict";
import { test } from "./harness.mjs";
import { becomes, call, cursorLine, kilnLog, klogLine, openText, recordCount, row, visibleLines } from "./page.mjs";

const REQUESTS = [
  ["GET", "3ms", 200],
  ["PUT", "2.5s", 500],
  ["GET", "40ms", 200],
]
  .map(([verb, took, status], n) => klogLine(n, `"HTTP" verb="${verb}" URI="/pots" latency="${took}" resp=${status}`))
  .join("");

test("typing filters, and a query that does not parse leaves the view and the chips working", async ({ page }) => {
  await openText(page, kilnLog(1000));
  await page.keyboard.press("/");
  await page.keyboard.type("glaze OR cracked");
  await becomes(() => recordCount(page), "100 of 1,000 records");
  assert.equal(await page.locator(".q-keyword").innerText(), "OR");

  await page.keyboard.insertText(" )");
  await becomes(() => page.locator(".q-fault").allInnerTexts(), [")"]);
  assert.notEqual(await page.locator("#query-error").textContent(), "");
  assert.equal(await recordCount(page), "100 of 1,000 records");
  await page.getByRole("button", { name: "Error 10" }).dispatchEvent("click");
  await becomes(() => recordCount(page), "10 of 1,000 records");
});

test("a search hides nothing, and keys step through hits, problems and warnings", async ({ page }) => {
  await openText(page, kilnLog(1000));
  await page.getByRole("button", { name: "Filter", exact: true }).click();
  await page.getByRole("combobox", { name: "Query" }).fill("cracked");
  await page.getByText("10 hits").waitFor();
  assert.equal(await recordCount(page), "1,000 records");
  for (const [key, line] of Object.entries({ Enter: 100, n: 200, w: 210, e: 300, W: 290, N: 200, j: 201, g: 1 })) {
    await page.keyboard.press(key);
    await becomes(() => cursorLine(page), line);
  }
});

test("Enter opens the record that a key stepped to, and not the button that had the focus", async ({ page }) => {
  await openText(page, kilnLog(300));
  await page.getByRole("button", { name: "Help" }).focus();
  await page.keyboard.press("e");
  await becomes(() => cursorLine(page), 100);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Line 100" }).waitFor();
});

test("a colon goes to a line or a time", async ({ page }) => {
  await openText(page, kilnLog(1000));
  for (const [typed, line] of Object.entries({ 777: 777, "09:00:30": 300 })) {
    await page.keyboard.press(":");
    await page.getByRole("textbox", { name: "Line or time" }).fill(typed);
    await page.keyboard.press("Enter");
    await becomes(() => cursorLine(page), line);
  }
});

test("the box completes names and values", async ({ page }) => {
  await openText(page, REQUESTS);
  const box = page.getByRole("combobox", { name: "Query" });
  await box.pressSequentially("meth");
  await page.getByRole("option", { name: "method" }).click();
  await page.getByRole("option", { name: "PUT" }).click();
  assert.equal(await box.inputValue(), "method=PUT ");
  await becomes(() => visibleLines(page), [2]);
});

test("no match says so, and offers a way back", async ({ page }) => {
  await openText(page, kilnLog(30));
  await call(page, "show", { query: "porcelain" });
  await page.getByRole("heading", { name: "No records match" }).waitFor();
  await page.getByRole("button", { name: "Clear the filters" }).click();
  await becomes(() => recordCount(page), "30 records");
});

test("a field in the details includes, excludes, sorts and becomes a column", async ({ page }) => {
  await openText(page, REQUESTS);
  await row(page, 2).click();
  const press = (/** @type {string} */ name) => page.getByRole("button", { name, exact: true }).press("Enter");
  for (const [name, lines] of Object.entries({ "Include this status": [2], "Exclude this status": [1, 3] })) {
    await press(name);
    await becomes(() => visibleLines(page), lines);
  }
  await press("Remove -status=500");
  await press("Sort by latency");
  await becomes(() => visibleLines(page), [2, 3, 1]);
  await press("Show latency as a column");
  await becomes(() => page.locator("#records .own").allInnerTexts(), ["2.5s", "40ms", "3ms"]);
  await press("Original lines");
  await becomes(() => page.locator(".details .text-line").allInnerTexts(), [REQUESTS.split("\n")[1]]);
});

test(
  "choices, pinned terms and saved queries outlast the visit",
  async ({ page, visit }) => {
    await openText(page, kilnLog(30));
    await page.getByRole("combobox", { name: "Query" }).fill("glaze");
    await page.getByRole("button", { name: "Save the query" }).click();
    await page.getByRole("button", { name: "Pin", exact: true }).click();
    await page.getByRole("button", { name: "View", exact: true }).click();
    await page.getByRole("radio", { name: "Dark" }).check();
    await page.getByRole("radio", { name: "Local time" }).check();

    await page.goto("about:blank");
    await visit();
    await openText(page, kilnLog(30));
    assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
    assert.equal(await row(page, 10).locator(".time").innerText(), "18:00:01.000");
    assert.match(await page.locator(".dates").innerText(), /UTC\+09:00 · local time/);
    assert.equal(await row(page, 10).locator(".pinned").innerText(), "glaze");
    await page.keyboard.press(":");
    await page.getByLabel("Line or time").and(page.locator("input")).fill("18:00:02");
    await page.keyboard.press("Enter");
    await becomes(() => cursorLine(page), 20);
    await page.getByRole("combobox", { name: "Query" }).click();
    await page.getByRole("option", { name: "glaze saved" }).waitFor();
  },
  { context: { timezoneId: "Asia/Tokyo" } },
);
