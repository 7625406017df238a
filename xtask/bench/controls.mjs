// Times what only the page's own controls can do.
import { setTimeout as sleep } from "node:timers/promises";
import { share } from "../../tests/browser/sharing.mjs";
import { SETTLE_MILLIS } from "./measure.mjs";

const LONG_WAIT = { timeout: 600_000 };

/**
 * From a click on `control`, or from `query` being set, until `selector` finds something that was not there before.
 * `afterRows` leaves out the time until the query's rows are drawn.
 * @param {import("playwright-core").Page} page
 */
async function untilNew(page, selector, { control, query, afterRows }) {
  const millis = await page.evaluate(
    async ([selector, control, query, afterRows]) => {
      const read = () => document.querySelector(selector)?.outerHTML;
      const before = read();
      let start = performance.now();
      const done = control ? control.click() : logpane.show({ query });
      if (afterRows) done.then(() => (start = performance.now()));
      await new Promise((resolve) => {
        const observer = new MutationObserver(() => {
          if (![undefined, before].includes(read())) resolve(observer.disconnect());
        });
        observer.observe(document.body, { subtree: true, childList: true, attributes: true });
      });
      const millis = performance.now() - start;
      await done;
      return millis;
    },
    [selector, await control?.elementHandle(LONG_WAIT), query, afterRows],
  );
  await sleep(SETTLE_MILLIS);
  return millis;
}

const tab = (page, name) => page.getByRole("tab", { name });

async function reset(page) {
  await tab(page, "Findings").click();
  await page.evaluate(() => logpane.show({ query: "" }));
  await sleep(SETTLE_MILLIS);
}

/** Makes a measure that leaves the page as it found it. */
const tidily = (measure) => (tab) => measure(tab.page).finally(() => reset(tab.page));

export const firstHits = (query) => tidily((page) => untilNew(page, "#records mark", { query }));

export const histogram = (query) => tidily((page) => untilNew(page, ".histogram svg", { query, afterRows: true }));

export const indexedFacets = tidily((page) => untilNew(page, ".panel .facet", { control: tab(page, "Fields") }));

export const allFacets = tidily(async (page) => {
  // The fields of a view that an earlier job showed would not be read again.
  await page.evaluate(() => logpane.show({ query: "line>1" }));
  return untilNew(page, '.panel[aria-busy="false"]:has(.facet)', { control: tab(page, "Fields") });
});

export const compare = tidily((page) =>
  untilNew(page, '.panel[aria-busy="false"]:has(.sides)', { control: tab(page, "Compare") }),
);

export const sort = tidily(async (page) => {
  await tab(page, "Fields").click();
  await page.getByPlaceholder("Find a field").fill("latency");
  const control = page.getByRole("button", { name: "Slowest first" }).first();
  return untilNew(page, '#records [aria-rowindex="1"]:not([data-line="1"])', { control });
});

/** Until the file is saved. A large export, which asks where to go, goes to the browser's private folder. */
export function save(item, button, query) {
  return tidily(async (page) => {
    await page.evaluate((query) => logpane.show({ query }), query);
    await page.evaluate(async () => {
      const folder = await navigator.storage.getDirectory().catch(() => undefined);
      window.showSaveFilePicker = folder && (() => folder.getFileHandle("export", { create: true }));
    });
    const start = performance.now();
    const dialog = await share(page, item);
    await dialog.getByRole("button", { name: button, exact: true }).click(LONG_WAIT);
    await dialog.waitFor({ state: "detached", ...LONG_WAIT });
    return performance.now() - start;
  });
}
