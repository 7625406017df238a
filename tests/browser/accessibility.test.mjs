import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { klog, test } from "./harness.mjs";
import { call, kilnLog, klogLine, row } from "./page.mjs";
import { share, writeNote } from "./sharing.mjs";
import { button, showTab } from "./panels.mjs";

const WCAG_21_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];

/**
 * @param {import("playwright-core").Page} page
 * @param {string} state
 */
async function check(page, state) {
  /** @type {axe.AxeResults} */
  const { violations } = await page.evaluate((runOnly) => Reflect.get(window, "axe").run({ runOnly }), WCAG_21_AA);
  const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id} ${node.target}: ${node.failureSummary}`));
  assert.deepEqual(found, [], state);
  const overflow = await page.evaluate(() => document.body.scrollWidth - document.body.clientWidth);
  assert.equal(overflow, 0, `${state} is wider than the window`);
}

/**
 * Checks the dialog, and closes it.
 * @param {import("playwright-core").Page} page
 * @param {string} state
 */
async function checkDialog(page, state) {
  await page.getByRole("dialog").waitFor();
  await check(page, state);
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

/** In the page: once `holdsProgress` is set and a progress bar shows, nothing more is heard from the engine. */
function holdProgress() {
  window.Worker = class extends Worker {
    /** @param {ConstructorParameters<typeof Worker>} options */
    constructor(...options) {
      super(...options);
      this.addEventListener("message", (event) => {
        if ("holdsProgress" in window && document.querySelector(".work")) event.stopImmediatePropagation();
      });
    }
  };
}

for (const [colorScheme, width, height] of /** @type {const} */ ([
  ["light", 1400, 800],
  ["dark", 1400, 800],
  ["light", 480, 800],
  ["dark", 480, 800],
  // The first at 200% zoom.
  ["light", 700, 400],
])) {
  test(
    `no state of the page breaks WCAG 2.1 AA, in ${colorScheme} at ${width} px`,
    async ({ page }) => {
      await page.evaluate(axe.source);
      await check(page, "empty");

      await page.getByRole("button", { name: "Try the demo log" }).click();
      await row(page, 1).waitFor();
      await call(page, "show", { query: "etcd OR readyz" });
      await page.keyboard.press("e");
      await page.locator("#records .cursor").waitFor();
      await page.keyboard.press("Enter");
      await page.getByRole("region", { name: "Fields" }).waitFor();
      await check(page, "a filtered log with its details");

      for (const [query, inspector] of [
        ["finding=panic", "stacks"],
        ["finding=slow-trace", "trace"],
      ]) {
        await call(page, "show", { query, line: (await call(page, "records", { query })).records[0].line });
        await page.locator(`.inspect-${inspector}`).waitFor();
        await check(page, inspector);
      }

      await page.getByRole("button", { name: "View", exact: true }).click();
      await check(page, "a menu");
      await page.keyboard.press("Escape");
      for (const key of ["?", ":", "a"]) {
        await page.keyboard.press(key);
        await checkDialog(page, `the dialog of ${key}`);
      }

      await writeNote(page, "Slow from here on");
      for (const item of ["Copy as Markdown", "Excerpt link", "Embed in a wiki", "Snapshot", "Export"]) {
        await (await share(page, item)).locator(".primary").waitFor();
        await checkDialog(page, item);
      }
      await page.keyboard.press("5");
      await page.getByRole("tabpanel").getByText("Slow from here on").waitFor();
      await check(page, "Notes");

      await call(page, "show", { query: "porcelain" });
      await page.getByRole("combobox", { name: "Query" }).fill("porcelain )");
      await page.locator("#query-error:not(:empty)").waitFor();
      await check(page, "no match, and a query that does not parse");
    },
    { context: { colorScheme, viewport: { width, height } } },
  );

  test(
    `neither loading nor a failure breaks WCAG 2.1 AA, in ${colorScheme} at ${width} px`,
    async ({ page, site, visit }) => {
      await page.addInitScript(holdProgress);
      await visit();
      await page.evaluate(axe.source);
      /** @type {Promise<import("node:http").ServerResponse>} */
      const stalled = new Promise((resolve) =>
        site.routes.set("/slow.log", (_, response) => {
          response.writeHead(200, { "content-length": 1_000_000 }).write(klog(0, 50));
          resolve(response);
        }),
      );
      const opened = call(page, "open", { url: "/slow.log" });
      await page.locator(".download progress").waitFor();
      await check(page, "a download");
      (await stalled).destroy();
      await opened.catch(() => {});
      await page.locator(".notice").waitFor();
      await check(page, "a download that broke off");

      await assert.rejects(call(page, "open", { url: "/gone.log" }));
      await page.locator(".notice.failure").waitFor();
      await check(page, "a failure");

      await page.evaluate(
        (bytes) => Reflect.get(window, "logpane").open({ name: "cut.log.gz", data: new Uint8Array(bytes).buffer }),
        [...gzipSync(kilnLog(1000)).subarray(0, 2000)],
      );
      await page.locator(".notice.warning").waitFor();
      await check(page, "a file that ends early");

      await page.evaluate((data) => {
        Reflect.set(window, "holdsProgress", true);
        Reflect.get(window, "logpane").open({ name: "long.log", data: data.repeat(200) });
      }, kilnLog(1000));
      await page.locator(".work progress").waitFor();
      await check(page, "indexing");
    },
    { context: { colorScheme, viewport: { width, height } }, blank: true, allowErrors: /Failed to load resource/ },
  );

  test(
    `no tab of the sidebar and none of its dialogs breaks WCAG 2.1 AA, in ${colorScheme} at ${width} px`,
    async ({ page }) => {
      await page.evaluate(axe.source);
      const noise = klogLine(101, "watch ended with: too old resource version: 4 (9)", "W");
      await call(page, "open", [
        { name: "shop/calm.log", data: kilnLog(20) },
        { name: "shop/rough.log", data: kilnLog(100) + noise },
        { name: "shop/plan.yaml", data: "kind: Plan\n" },
      ]);
      await call(page, "show", { query: "| stats count by level" });
      await page.getByRole("cell", { name: "warn" }).waitFor();
      if (height > 420) await page.getByRole("slider", { name: "Time" }).hover();
      await check(page, "the histogram and a table");

      await page.getByRole("combobox", { name: "Query" }).fill("glaze");
      await button(page, "Pin").click();
      await page.getByRole("combobox", { name: "Query" }).fill("lev");
      await page.getByRole("option", { name: /^level/ }).first().waitFor();
      await check(page, "a pinned term and suggestions");
      await button(page, "Clear the query").click();

      if (width < 760) await button(page, "Sidebar").click();
      for (const [tab, content] of [
        ["Compare", ".difference"],
        ["Patterns", ".pattern"],
        ["Fields", ".facet .bar"],
        ["Files", ".file-row"],
        ["Findings", ".finding"],
      ]) {
        await showTab(page, tab);
        await page.locator(content).first().waitFor();
        await check(page, tab);
      }
      for (const [tab, ...clicks] of [
        ["Findings", "Rules…", "Edit Panic"],
        ["Files", "About calm.log", "Define a format…"],
      ]) {
        await showTab(page, tab);
        for (const name of clicks) {
          await button(page, name).click();
          await page.locator("dialog[open] .field").first().waitFor();
          await check(page, name);
        }
        await page.keyboard.press("Escape");
      }
    },
    { context: { colorScheme, viewport: { width, height } } },
  );
}
