// The Share menu, and the fixtures that every release must open.
import { readFile } from "node:fs/promises";

/** @typedef {import("playwright-core").Page} Page */

export const WITH_CLIPBOARD = { context: { permissions: ["clipboard-read", "clipboard-write"] } };
export const HOSTILE = `</script><img src=x onerror="window.ran=1"><a href="javascript:window.ran=1">x</a>`;

/** @param {string} name */
export function fixture(name) {
  return readFile(new URL(`../fixtures/sharing/${name}`, import.meta.url));
}

/**
 * Picks an item of the Share menu, and gives the dialog that it may open.
 * @param {Page | import("playwright-core").Frame} page
 * @param {string} item
 */
export async function share(page, item) {
  await page.getByRole("button", { name: "Share", exact: true }).click();
  await page.getByRole("group", { name: "Share" }).getByRole("button", { name: item }).click();
  return page.getByRole("dialog");
}

/**
 * Clicks a button of the dialog, and gives what is downloaded.
 * @param {Page} page
 * @param {string} button
 */
export async function downloaded(page, button) {
  const click = page.getByRole("dialog").getByRole("button", { name: button, exact: true }).click({ timeout: 120_000 });
  const [download] = await Promise.all([page.waitForEvent("download", { timeout: 120_000 }), click]);
  return { name: download.suggestedFilename(), text: await readFile(await download.path(), "utf8") };
}

/** @param {Page} page */
export function clipboard(page) {
  return page.evaluate(() => navigator.clipboard.readText());
}

/**
 * The lines of the rows that hold `selector`.
 * @param {Page} page
 * @param {string} selector
 */
export function linesWith(page, selector) {
  const rows = page.locator(`#records [data-line]${selector}`);
  return rows.evaluateAll((all) => all.map((row) => Number(row.getAttribute("data-line"))));
}

/** @param {Page} page */
export const markedLines = (page) => linesWith(page, ":has(.row-mark)");
/** @param {Page} page */
export const selectedLines = (page) => linesWith(page, '[aria-selected="true"]');

/**
 * Writes a note on the selected record.
 * @param {Page} page
 * @param {string} text
 */
export async function writeNote(page, text) {
  await page.keyboard.press("a");
  await page.getByRole("textbox", { name: "Note" }).fill(text);
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
}
