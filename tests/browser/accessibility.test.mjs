import assert from "node:assert/strict";
import axe from "axe-core";
import { test } from "./harness.mjs";
import { call, row } from "./page.mjs";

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
}

for (const [colorScheme, width] of /** @type {const} */ ([
  ["light", 1400],
  ["dark", 1400],
  ["light", 480],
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

      await page.getByRole("button", { name: "View", exact: true }).click();
      await check(page, "a menu");
      await page.keyboard.press("Escape");
      await page.keyboard.press("?");
      await check(page, "the help");
      await page.keyboard.press("Escape");

      await call(page, "show", { query: "porcelain" });
      await page.getByRole("combobox", { name: "Query" }).fill("porcelain )");
      await page.locator("#query-error:not(:empty)").waitFor();
      await check(page, "no match, and a query that does not parse");
    },
    { context: { colorScheme, viewport: { width, height: 800 } } },
  );
}
