import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { klog, openFromDisk, test } from "./harness.mjs";
import { DIST, LOG, call, embed } from "./hosts.mjs";

const BLANK = { blank: true };
const HTML = await readFile(new URL("logpane.html", DIST));

test(
  "logpane.html works alone, from disk and offline, with workers",
  async ({ page, context, visit, diskFile }) => {
    await context.setOffline(true);
    await visit(pathToFileURL(await diskFile("viewer.html", HTML)).href);
    assert.equal((await openFromDisk(page, await diskFile("long.log", klog(0, 50_000)))).records, 50_000);
    await page.getByText("bin-0").first().waitFor();
    assert.ok(page.workers().length >= 3);
  },
  BLANK,
);

test(
  "logpane.html works in a sandbox, where storage throws",
  async ({ page, site, otherSite }) => {
    const frame = await embed(page, otherSite, `${site.url}logpane.html`, 'sandbox="allow-scripts"');
    await assert.rejects(frame.evaluate(() => localStorage), /SecurityError/);
    assert.equal((await call(page, "open", { name: "api.log", data: LOG })).result.records, 3);
    await frame.locator("#query").fill("fell");
    await frame.locator("#query").press("Enter");
    await frame.locator(".record-count", { hasText: "1 of 3" }).waitFor();
    assert.deepEqual(site.requests, ["/logpane.html"]);
  },
  BLANK,
);

test(
  "a logpane.html that was cut short says so",
  async ({ page, diskFile }) => {
    await page.goto(pathToFileURL(await diskFile("viewer.html", HTML.subarray(0, HTML.length - 1001))).href);
    assert.match(await page.getByRole("alert").innerText(), /this file is incomplete/);
  },
  BLANK,
);
