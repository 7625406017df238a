// Timings in the browser. Clocks run in the page, so that driving it costs nothing.
import { setTimeout as sleep } from "node:timers/promises";
import { pickFiles, visit } from "../../tests/browser/site.mjs";
import { peakMiB, resetPeak } from "./native.mjs";

/**
 * @typedef {object} Tab
 * @property {import("playwright-core").Page} page
 * @property {import("playwright-core").JSHandle<File[]>} files The log, picked from the disk.
 * @property {{ millis: number, firstRows: number, growth: number }} [opened]
 */

const ROW = "#records [data-line]";
/** Long enough for workers to start, and for the page to finish what one step set off. */
export const SETTLE_MILLIS = 500;

/** @returns {Promise<Tab>} */
export async function newTab(context, url, paths) {
  const page = await context.newPage();
  await visit(page, url);
  const files = await pickFiles(page, paths);
  await sleep(SETTLE_MILLIS);
  return { page, files };
}

/** The id and the present size of each process that may be the tab's. */
async function renderersOf(page) {
  const session = await page.context().browser().newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  return processInfo.filter(({ type }) => type === "renderer").map(({ id }) => [id, resetPeak(id)]);
}

/** The tab's process, which holds its workers too, is the one that grew most. */
function growthOf(renderers, size) {
  const growths = renderers.map(([id, before]) => size(id) - before).filter(Number.isFinite);
  return growths.length > 0 ? Math.max(...growths) : NaN;
}

export async function open(tab) {
  const renderers = await renderersOf(tab.page);
  const times = await tab.files.evaluate(async (files, row) => {
    const start = performance.now();
    const drawn = new Promise((resolve) => {
      const look = () => {
        if (document.querySelector(row)) setTimeout(() => resolve(performance.now() - start));
        else requestAnimationFrame(look);
      };
      look();
    });
    const { warnings } = await logpane.open(files);
    const millis = performance.now() - start;
    // Some logs pass the limit on patterns on purpose.
    const fault = warnings.find(({ message }) => !message.includes("different messages"));
    if (fault) throw new Error(fault.message);
    return { millis, firstRows: await Promise.race([drawn, new Promise((resolve) => setTimeout(resolve, 3000, NaN))]) };
  }, ROW);
  await sleep(SETTLE_MILLIS);
  return { ...times, growth: growthOf(renderers, peakMiB) };
}

/** What twenty more openings and closings leave in memory, after a first that has had the browser compile the code. */
export async function leftOver({ page, files }) {
  const cycle = async (count) => {
    for (let done = 0; done < count; done++) await files.evaluate((files) => logpane.open(files).then(logpane.close));
    await sleep(4 * SETTLE_MILLIS);
    await page.requestGC();
  };
  await cycle(1);
  const renderers = await renderersOf(page);
  await cycle(20);
  return growthOf(renderers, resetPeak);
}

/** From the result of the queries before it, or the whole log, to the last query's complete result painted. */
export function filter(...queries) {
  return async ({ page }) => {
    const millis = await page.evaluate(async (queries) => {
      const query = queries.at(-1);
      for (const earlier of queries.slice(0, -1)) await logpane.show({ query: earlier });
      let painted;
      const afterFrame = (resolve) => requestAnimationFrame(() => scheduler.postTask(resolve, { priority: "user-blocking" }));
      const newRows = new MutationObserver(() => (painted = new Promise(afterFrame)));
      newRows.observe(document.querySelector("#records"), { subtree: true, attributeFilter: ["data-line"] });
      const start = performance.now();
      await logpane.show({ query });
      newRows.disconnect();
      await painted;
      const millis = performance.now() - start;
      if ((await logpane.records({ query, limit: 1 })).total === 0) throw new Error(`${query} matches nothing`);
      await logpane.show({ query: "" });
      return millis;
    }, queries);
    await sleep(SETTLE_MILLIS);
    return millis;
  };
}

/** A method of the script API that gives a list. */
export function call(method, argument) {
  return ({ page }) =>
    page.evaluate(
      async ([method, argument]) => {
        const start = performance.now();
        if ((await logpane[method](argument)).length === 0) throw new Error(`${method} gives nothing`);
        return performance.now() - start;
      },
      [method, argument],
    );
}

export function stats(query) {
  return call("stats", query);
}

export function jump({ page }) {
  return page.evaluate(async () => {
    const line = (await logpane.summary()).files[0].lines >> 1;
    const start = performance.now();
    await logpane.show({ line });
    return performance.now() - start;
  });
}

/** The longest task of the page's main thread, by the browser's own trace. */
export async function busiestMoment({ page, files }) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline", "blink.user_timing"] });
  await page.evaluate(() => performance.mark("logpane-bench"));
  let indexing = true;
  const opened = files.evaluate((files) => logpane.open(files)).finally(() => (indexing = false));
  const use = async () => {
    await page.locator(ROW).first().waitFor();
    await page.mouse.move(900, 500);
    await page.keyboard.press("/");
    do {
      for (const key of [..."volume", ...Array(6).fill("Backspace")]) {
        await page.mouse.wheel(0, 1500);
        await page.keyboard.press(key, { delay: 40 });
      }
    } while (indexing);
  };
  await Promise.all([opened, use()]);
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const { pid, tid } = traceEvents.find(({ name }) => name === "logpane-bench");
  const tasks = traceEvents.filter((event) => event.pid === pid && event.tid === tid && event.name === "RunTask");
  return tasks.reduce((longest, { dur = 0 }) => Math.max(longest, dur), 0) / 1000;
}
