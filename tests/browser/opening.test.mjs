import assert from "node:assert/strict";
import { dirname } from "node:path";
import { test } from "./harness.mjs";
import { becomes, call, kilnLog, openText, recordCount, row } from "./page.mjs";

test("opening and searching a file makes no network request", async ({ page, context, site, diskFile }) => {
  await page.waitForLoadState("networkidle");
  const served = site.requests.length;
  /** @type {string[]} */
  const requests = [];
  context.on("request", (request) => request.url().startsWith("blob:") || requests.push(request.url()));

  await page.locator("#file-input").setInputFiles(await diskFile("kiln.log", kilnLog(1000)));
  await page.getByRole("combobox", { name: "Query" }).fill("/crack.d/");
  await becomes(() => recordCount(page), "10 of 1,000 records");
  await row(page, 100).click();
  await page.getByRole("heading", { name: "Line 100" }).waitFor();
  assert.deepEqual([requests, site.requests.length], [[], served]);
});

test("a paste opens a log, and a few pasted words search it", async ({ page }) => {
  const paste = (/** @type {string} */ text) =>
    page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      // Firefox's constructor ignores the data that it is given.
      const event = new ClipboardEvent("paste", { bubbles: true });
      document.body.dispatchEvent(Object.defineProperty(event, "clipboardData", { value: clipboardData }));
    }, text);
  await paste(kilnLog(30));
  await becomes(() => recordCount(page), "30 records");
  await paste("glaze");
  await becomes(() => recordCount(page), "3 of 30 records");
});

test("a dropped folder opens, and Shift adds to it", async ({ page, context, diskFile }) => {
  const session = await context.newCDPSession(page);
  const drop = async (/** @type {string} */ path, modifiers = 0) => {
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    const drag = async () => {
      for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
        await session.send("Input.dispatchDragEvent", { type, x: 600, y: 400, data, modifiers });
      }
      const veil = page.getByText("Drop to open");
      await veil.waitFor({ state: "detached", timeout: 3000 }).catch(() => {});
      return veil.count();
    };
    // On a busy machine Chromium can lose a simulated drop before the page sees it, which leaves the veil up.
    await becomes(drag, 0);
  };
  await diskFile("north.log", kilnLog(3));
  await drop(dirname(await diskFile("south.log", kilnLog(4))));
  await becomes(() => recordCount(page), "7 records");
  await drop(await diskFile("west.log", kilnLog(5)), 8);
  await becomes(() => recordCount(page), "12 records");
  await becomes(async () => new Set(await page.locator("#records .file").allTextContents()).size, 3);
}, { chromiumOnly: true });

test("the demo has a story", async ({ page }) => {
  await page.getByRole("button", { name: "Try the demo log" }).click();
  await row(page, 1).waitFor();
  await becomes(async () => (await call(page, "summary")).levels.fatal, 1);
  assert.equal((await call(page, "records", { query: "path=/readyz status=500" })).total, 17);
});

test("the script API reads past the filter on screen, and names the cause of a refusal", async ({ page }) => {
  await openText(page, kilnLog(300));
  await call(page, "show", { query: "cracked" });
  const { total, records } = await call(page, "records", { offset: 9, limit: 1 });
  assert.deepEqual([total, records[0].message, records[0].level], [300, "batch 10 needs glaze", "warn"]);
  assert.deepEqual(await call(page, "stats", "level=warn | stats count by level"), [{ level: "warn", count: 27 }]);
  assert.deepEqual(Object.keys((await call(page, "patterns"))[0]), ["id", "template", "count"]);
  const [finding] = await call(page, "findings");
  assert.deepEqual(Object.keys(finding), ["id", "title", "count", "severity", "query"]);
  assert.equal((await call(page, "records", { query: finding.query })).total, finding.count);

  await assert.rejects(call(page, "open", 7), /A source is a File/);
  await assert.rejects(call(page, "show", { file: "other.log" }), /No open file is named/);
  await assert.rejects(call(page, "show", { query: "a )" }));
  assert.equal(await recordCount(page), "3 of 300 records");

  await openText(page, kilnLog(20));
  assert.equal(await recordCount(page), "20 records");
  await call(page, "close");
  await page.getByRole("heading", { name: /Drop a log/ }).waitFor();
});

test(
  "a crashed engine is reported, and reopening keeps the view",
  async ({ page }) => {
    await openText(page, kilnLog(300));
    await call(page, "show", { query: "cracked" });
    const fail = () => void setTimeout(() => reportError(new Error("provoked")));
    await Promise.allSettled(page.workers().map((worker) => worker.evaluate(fail)));
    await page.getByRole("button", { name: "Reopen" }).click();
    await becomes(() => page.getByRole("button", { name: "Reopen" }).count(), 0);
    await becomes(async () => (await call(page, "summary")).records, 300);
    await becomes(() => recordCount(page), "3 of 300 records");
    await row(page, 200).waitFor();
  },
  { allowErrors: /provoked/, chromiumOnly: true },
);

test(
  "everything works when storage throws",
  async ({ page, visit }) => {
    await page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => JSON.parse("denied") }));
    await visit();
    await openText(page, kilnLog(30));
    await page.keyboard.press("Alt+z");
    await page.locator(".list.wrap").waitFor();
  },
  { blank: true },
);
