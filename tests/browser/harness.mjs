// Serves dist/ and drives it in Chromium. A test file imports `test` from here, and gets a page that is ready.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test as nodeTest } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { FIREFOX, launch, serve, visit } from "./site.mjs";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {object} Fixture
 * @property {Page} page Shows the viewer, unless the test asked for `blank`.
 * @property {import("playwright-core").BrowserContext} context
 * @property {import("./site.mjs").Site} site
 * @property {import("./site.mjs").Site} otherSite The same files from a second origin.
 * @property {(url?: string) => Promise<void>} visit Loads the viewer, by default from `site.url`, until it is ready.
 * @property {(name: string, data: string | Uint8Array) => Promise<string>} diskFile Writes a file, and gives its path.
 * @property {import("node:test").TestContext} t
 *
 * @typedef {object} Options
 * @property {boolean} [blank] Leaves the page empty, for tests that prepare it first.
 * @property {RegExp} [allowErrors] Page errors that the test provokes.
 * @property {import("playwright-core").BrowserContextOptions} [context]
 * @property {boolean | string} [skip]
 * @property {boolean} [chromiumOnly] It drives the browser in a way that only Chromium offers.
 */

const browser = await launch();
after(() => browser.close());

/**
 * Runs `body` in a fresh browser context. An uncaught error or a `console.error` in the page fails the test.
 * @param {string} name
 * @param {(fixture: Fixture) => Promise<void>} body
 * @param {Options} [options]
 */
export function test(name, body, options = {}) {
  const needsChromium = options.chromiumOnly || options.context?.permissions || options.context?.hasTouch;
  const skip = options.skip || (FIREFOX && needsChromium && "Firefox cannot be driven this way");
  return nodeTest(name, { skip, timeout: 180_000 }, async (t) => {
    const [site, otherSite] = await Promise.all([serve(), serve()]);
    const folder = await mkdtemp(join(tmpdir(), "logpane-"));
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options.context });
    t.after(async () => {
      await context.close();
      await Promise.all([site, otherSite].map(({ server }) => once(server.close(), "close")));
      await rm(folder, { recursive: true });
    });

    /** @type {string[]} */
    const errors = [];
    const report = (/** @type {string} */ text) => options.allowErrors?.test(text) || errors.push(text);
    context.on("weberror", (event) => report(event.error().stack || event.error().message));
    context.on("console", (message) => message.type() === "error" && report(message.text()));

    const page = await context.newPage();
    /** @type {Fixture} */
    const fixture = {
      page,
      context,
      site,
      otherSite,
      t,
      visit: (url = site.url) => visit(page, url),
      diskFile: async (name, data) => {
        await writeFile(join(folder, name), data);
        return join(folder, name);
      },
    };
    try {
      if (!options.blank) await fixture.visit();
      await body(fixture);
    } catch (failure) {
      for (const error of errors) t.diagnostic(`page error: ${error}`);
      throw failure;
    }
    assert.deepEqual(errors, [], "the page reported errors");
  });
}

/**
 * Runs `check` until it no longer throws.
 * @param {() => unknown} check
 */
export async function eventually(check) {
  const deadline = Date.now() + 30_000;
  for (;;) {
    try {
      return await check();
    } catch (failure) {
      if (Date.now() > deadline) throw failure;
      await sleep(50);
    }
  }
}

/**
 * Info lines, a millisecond apart, that say `bin-N` for N from `first` on.
 * @param {number} first
 * @param {number} count
 */
export function klog(first, count, more = "in aisle 4") {
  const line = (/** @type {number} */ n) =>
    `I0309 ${new Date(n).toISOString().slice(11, 23)}000       1 shelf.go:42] Filled bin-${n} ${more}\n`;
  return Array.from({ length: count }, (_, index) => line(first + index)).join("");
}

/**
 * Drops files or folders on the page as a user would, so that they come with handles.
 * @param {Page} page
 * @param {string[]} files
 */
export async function dropFromDisk(page, files) {
  const session = await page.context().newCDPSession(page);
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await session.send("Input.dispatchDragEvent", { type, x: 600, y: 400, data: { items: [], files, dragOperationsMask: 1 } });
  }
}

export { openFromDisk, pickFiles } from "./site.mjs";
