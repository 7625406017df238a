import assert from "node:assert/strict";
import { test } from "./harness.mjs";
import { becomes, call, klogLine, openText, recordCount } from "./page.mjs";

/** @typedef {import("playwright-core").Page} Page */

/**
 * Opens a log of these messages, and gives one section of the first record's details.
 * @param {Page} page
 * @param {string[]} messages
 * @param {string} title
 */
async function inspect(page, messages, title) {
  await openText(page, messages.map((message, index) => klogLine(index + 1, message)).join(""));
  await call(page, "show", { line: 1 });
  await page.locator("#records").focus();
  if (!(await page.locator(".details").isVisible())) await page.keyboard.press("Enter");
  return page.getByRole("region", { name: title, exact: true });
}

/** @param {import("playwright-core").Locator} locator */
const texts = async (locator) => (await locator.allTextContents()).map((text) => text.trim());

const FAILED_CHECK = `GET /healthz: (1.2ms) 500
goroutine 7 [running]:
kiln.example/glaze.Check(0x1)
\t/src/glaze/check.go:12 +0x1d
net/http.HandlerFunc.ServeHTTP(0x1)
\t/usr/local/go/src/net/http/server.go:2220 +0x29
net/http.(*conn).serve(0x1)
\t/usr/local/go/src/net/http/server.go:2102 +0x5d0

logging error output: "[+]ping ok\\n[-]<b>oven</b> failed: too cold\\nhealthz check failed\\n"`;

test("a failed health check shows the check, and folds the stack", async ({ page }) => {
  const health = await inspect(page, [FAILED_CHECK, "fired"], "Health checks");
  await becomes(() => texts(health.locator(".check")), ["✕<b>oven</b> failed: too cold"]);
  await health.getByRole("button", { name: "1 passing check" }).press("Enter");
  await becomes(() => health.locator(".check").count(), 2);

  const stack = page.getByRole("region", { name: "Goroutine stack" });
  assert.deepEqual(await texts(stack.locator(".frame")), ["glaze.Check check.go:12"]);
  await stack.getByRole("button", { name: "2 runtime frames" }).click();
  await becomes(() => stack.locator(".frame").count(), 3);
});

test("a click shows the records with the same stack", async ({ page }) => {
  const stack = await inspect(page, [FAILED_CHECK, "fired", FAILED_CHECK], "Goroutine stack");
  await stack.getByRole("button", { name: "same stack in 2 records" }).click();
  await becomes(async () => /^2 of 3/.test(await recordCount(page)), true);
});

test("a trace's bars are as long as its steps", async ({ page }) => {
  const message = `Trace[1]: "Fire" (started: 2025-03-14 09:00:00 +0000 UTC) (total time: 2s):
Trace[1]: [500ms] [500ms] Loaded
Trace[1]: [2s] [1.5s] Heated`;
  const trace = await inspect(page, [message], "Trace");
  await becomes(() => texts(trace.locator(".trace-time")), ["500 ms", "1.5 s"]);
  const [first, second] = await Promise.all((await trace.locator(".trace-track > *").all()).map((bar) => bar.boundingBox()));
  assert.ok(first && second);
  assert.equal(Math.round((second.width / first.width) * 10), 30);
  assert.ok(Math.abs(first.x + first.width - second.x) < 1);
});

test(
  "the value tree is searched, walked and copied from by keyboard",
  async ({ page }) => {
    const dump = 'config &kiln.Config{Name:"east", Lease:kiln.Lease{Renew:v1.Duration{Duration:15000000000}, Tries:3}}';
    const values = await inspect(page, [dump, 'other {"Heat":900}'], "Values");
    const keys = () => texts(values.locator(".value-key"));
    await values.getByRole("searchbox").fill("renew");
    await becomes(keys, ["Lease", "Renew"]);
    await page.keyboard.press("Enter");
    await page.keyboard.press("c");
    await becomes(() => page.evaluate(() => navigator.clipboard.readText()), "Lease.Renew = 15s");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("ArrowLeft");
    await becomes(() => texts(values.locator(".value-preview")), ["{Renew: 15s, Tries: 3}"]);

    await call(page, "show", { line: 2 });
    await becomes(keys, ["Heat"]);
  },
  { context: { permissions: ["clipboard-read", "clipboard-write"] } },
);

test("a pasted dump opens as a tree, and Enter goes to its search", async ({ page }) => {
  const shelves = Array.from({ length: 600 }, (_, index) => `Shelf${index}:${index}`);
  await openText(page, `plan.txt\n\nconfig is &kiln.Config{${shelves.join(", ")}}`);
  const values = page.getByRole("region", { name: "Values", exact: true });
  await values.waitFor();
  await page.keyboard.press("Enter");
  await values.locator("input:focus").waitFor();
  await page.keyboard.type("shelf599");
  await becomes(() => texts(values.locator(".value-key")), ["Shelf599"]);
  await values.getByRole("searchbox").fill("shelf 598");
  await becomes(() => texts(values.locator(".value-key")), ["Shelf598"]);

  await page.getByRole("combobox", { name: "Query" }).fill("shelf 597");
  await becomes(() => texts(values.locator(".value-key")), ["Shelf597"]);
});

test("huge values draw few elements, and name the limit", async ({ page }) => {
  const wide = JSON.stringify(Array.from({ length: 20_000 }, (_, index) => index));
  const deep = "[".repeat(200_000) + "]".repeat(200_000);
  const values = await inspect(page, [wide, deep, ...Array(10).fill("fired")], "Values");
  const height = async () => (await values.boundingBox())?.height ?? NaN;
  const usual = await height();
  await values.getByRole("button", { name: "Enlarge" }).click();
  await becomes(async () => (await height()) > 2 * usual, true);
  await values.getByRole("tree").press("End");
  await becomes(() => texts(values.getByRole("treeitem", { selected: true })), ["[19999]: 19999"]);
  assert.ok((await values.getByRole("treeitem").count()) <= 400);

  await call(page, "show", { line: 2 });
  await values.getByText("Values nested more than 64 deep are shown as text.").waitFor();
});
