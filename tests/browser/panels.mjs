// Ways to work the sidebar, for the tests of its tabs.
import { becomes, recordCount } from "./page.mjs";

/** @typedef {import("playwright-core").Page} Page */

/**
 * @param {Page} page
 * @param {string | RegExp} name
 */
export function button(page, name) {
  return page.getByRole("button", { name, exact: true });
}

/**
 * @param {Page} page
 * @param {string} name
 */
export function showTab(page, name) {
  return page.getByRole("tab", { name }).click();
}

/**
 * Waits until the elements that `selector` finds have these texts, with each run of spaces as one.
 * @param {Page} page
 * @param {string} selector
 * @param {string[]} expected
 */
export function reads(page, selector, expected) {
  const read = async () => (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
  return becomes(read, expected);
}

/**
 * Waits until so many records pass the filters.
 * @param {Page} page
 * @param {number} count
 */
export function shows(page, count) {
  return becomes(async () => Number((await recordCount(page)).split(" ")[0].replaceAll(",", "")), count);
}

/** The title and the count of each finding. */
export const FINDINGS = ".finding :is(.finding-title, .count)";
