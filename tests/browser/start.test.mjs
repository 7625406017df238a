import assert from "node:assert/strict";
import { test } from "./harness.mjs";

test(
  "starts under a sub-path, with every worker from a blob: URL",
  async ({ page, site }) => {
    await page.goto(site.subPathUrl);
    while (page.workers().length < 3) await page.waitForEvent("worker");
    for (const worker of page.workers()) assert.match(worker.url(), /^blob:/);
    for (const path of site.requests) assert.match(path, /^\/wiki\/logpane\/($|code-[0-9a-f]{16}\/)/);
  },
  { blank: true },
);

for (const [need, takeAway] of [
  ["WebAssembly with SIMD", () => (WebAssembly.validate = () => false)],
  ["byte streams", () => (Blob.prototype.stream = () => new ReadableStream())],
]) {
  test(
    `a browser without ${need} is told so`,
    async ({ page, site }) => {
      await page.addInitScript(takeAway);
      await page.goto(site.url);
      assert.match(await page.getByRole("alert").innerText(), new RegExp(`lacks ${need}`));
    },
    { blank: true },
  );
}

test(
  "code that cannot be loaded is named",
  async ({ page, site }) => {
    await page.route("**/viewer_bg.wasm", (route) => route.fulfill({ status: 404 }));
    await page.goto(site.url);
    assert.match(await page.getByRole("alert").innerText(), /viewer_bg\.wasm could not be loaded \(HTTP 404\)/);
  },
  { blank: true, allowErrors: /404/ },
);
