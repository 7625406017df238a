// Logs to show, and ways to read the screen, for the tests of the page.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {import("playwright-core").Page} Page */

/**
 * One klog line, a tenth of a second after the one before.
 * @param {number} line
 * @param {string} message
 */
export function klogLine(line, message, level = "I") {
  const time = new Date(Date.UTC(2025, 2, 14, 9) + line * 100).toISOString().slice(11, 23);
  return `${level}0314 ${time}000       1 kiln.go:42] ${message}\n`;
}

/**
 * Line n says `batch n`. Every 10th is a warning about `glaze`, and every 100th an error.
 * @param {number} count
 */
export function kilnLog(count, tail = "") {
  return Array.from({ length: count }, (_, index) => {
    const n = index + 1;
    if (n % 100 === 0) return klogLine(n, `batch ${n} cracked${tail}`, "E");
    return n % 10 === 0 ? klogLine(n, `batch ${n} needs glaze${tail}`, "W") : klogLine(n, `batch ${n} fired${tail}`);
  }).join("");
}

/**
 * Calls a method of the script API.
 * @param {Page} page
 * @param {string} method
 * @param {unknown} [params]
 */
export function call(page, method, params) {
  return page.evaluate(({ method, params }) => Reflect.get(window, "logpane")[method](params), { method, params });
}

/**
 * Opens text, and waits until it is drawn.
 * @param {Page} page
 * @param {string} data
 */
export async function openText(page, data, name = "kiln.log") {
  await call(page, "open", { name, data });
  await call(page, "show", {});
}

/**
 * @param {Page} page
 * @param {number} line
 */
export function row(page, line) {
  return page.locator(`#records [data-line="${line}"]`);
}

/**
 * How far a record is below the top of the list, in pixels.
 * @param {Page} page
 * @param {number} line
 */
export function topOf(page, line) {
  return row(page, line).evaluate((element) => {
    const top = (/** @type {Element | null} */ of) => of?.getBoundingClientRect().top ?? NaN;
    return Math.round(top(element.querySelector(".record")) - top(element.closest("#records")));
  });
}

/**
 * The line numbers of the records that are on screen.
 * @param {Page} page
 */
export function visibleLines(page) {
  return page.locator("#records").evaluate((list) => {
    const frame = list.getBoundingClientRect();
    const shows = (/** @type {DOMRect} */ box) => box.bottom > frame.top + 1 && box.top < frame.bottom - 1;
    const rows = Array.from(list.querySelectorAll("[data-line]")).filter((row) => shows(row.getBoundingClientRect()));
    return rows.map((row) => Number(row.getAttribute("data-line")));
  });
}

/** @param {Page} page */
export function cursorLine(page) {
  return page.evaluate(() => Number(document.querySelector("#records .cursor .number")?.textContent));
}

/** @param {Page} page */
export function recordCount(page) {
  return page.locator(".record-count").innerText();
}

/**
 * Waits until `read` gives `expected`, and fails with what it gave last.
 * @param {() => Promise<unknown>} read
 * @param {unknown} expected
 */
export async function becomes(read, expected) {
  for (const deadline = Date.now() + 20_000; ; await sleep(25)) {
    const actual = await read();
    try {
      return assert.deepEqual(actual, expected);
    } catch (failure) {
      if (Date.now() > deadline) throw failure;
    }
  }
}
