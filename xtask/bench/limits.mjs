// What the browser takes by itself, with none of logpane's code.
import { setTimeout as sleep } from "node:timers/promises";
import { SETTLE_MILLIS } from "./measure.mjs";

/** The fastest way known to get the bytes: four workers a core, long streams, one reused buffer each. */
export function bareRead({ files }) {
  return files.evaluate(async ([file]) => {
    const readAll = async ({ data: slices }) => {
      let buffer = new ArrayBuffer(1 << 20);
      for (const slice of slices) {
        const reader = slice.stream().getReader({ mode: "byob" });
        for (let done = false; !done; ) {
          const result = await reader.read(new Uint8Array(buffer));
          [done, buffer] = [result.done, result.value.buffer];
        }
      }
      postMessage(null);
    };
    const url = URL.createObjectURL(new Blob([`onmessage = ${readAll}`], { type: "text/javascript" }));
    const workers = Array.from({ length: 4 * navigator.hardwareConcurrency }, () => new Worker(url));
    const ask = (worker, slices) => new Promise((resolve) => ((worker.onmessage = resolve), worker.postMessage(slices)));
    await Promise.all(workers.map((worker) => ask(worker, [])));
    const start = performance.now();
    const share = Math.ceil(file.size / workers.length);
    await Promise.all(workers.map((worker, n) => ask(worker, [file.slice(n * share, (n + 1) * share)])));
    return performance.now() - start;
  });
}

/** A block of the index for each row of a screen, as one joined blob. */
export function bareScatteredRead({ files }) {
  return files.evaluate(async ([file]) => {
    const starts = Array.from({ length: 40 }, (_, row) => Math.floor((row * file.size) / 40));
    const start = performance.now();
    await new Blob(starts.map((at) => file.slice(at, at + (128 << 10)))).arrayBuffer();
    return performance.now() - start;
  });
}

/** Puts a copy of the query's rows on the screen, with no wait for a frame to begin. */
export function bareDrawing(query) {
  return async ({ page }) => {
    await page.evaluate((query) => logpane.show({ query }), query);
    await sleep(SETTLE_MILLIS);
    const millis = await page.evaluate(async () => {
      const rows = document.querySelector("#records .rows");
      const isOnScreen = (row) => row.getBoundingClientRect().top < innerHeight;
      const [copy, shown] = [rows.cloneNode(), [...rows.children].filter(isOnScreen)];
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      copy.append(...shown.map((row) => row.cloneNode(true)));
      rows.after(copy);
      await scheduler.postTask(() => {}, { priority: "user-blocking" });
      const millis = performance.now() - start;
      copy.remove();
      await logpane.show({ query: "" });
      return millis;
    });
    await sleep(SETTLE_MILLIS);
    return millis;
  };
}
