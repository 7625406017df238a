// What happens when workers die, and work is cut short.
import assert from "node:assert/strict";
import { rm } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { eventually, klog, openFromDisk, pickFiles, test } from "./harness.mjs";

const openText = (page, data) => page.evaluate((data) => logpane.open({ name: "a.log", data }), data);

async function workersNamed(page, role) {
  const count = 1 + (await page.evaluate(() => Math.min(8, 2 * navigator.hardwareConcurrency)));
  let named;
  await eventually(async () => {
    const workers = page.workers();
    const names = await Promise.all(workers.map((worker) => worker.evaluate(() => self.name)));
    named = workers.filter((_, index) => names[index] === `logpane ${role}`);
    assert.ok(workers.length === count && named.length > 0);
  });
  return named;
}

const DEATHS = {
  "closes without a word": () => (Blob.prototype.stream = () => (self.close(), new ReadableStream({ type: "bytes" }))),
  crashes: () =>
    (Blob.prototype.stream = () => {
      throw new Error("provoked");
    }),
  "crashes again and again": () =>
    (Blob.prototype.stream = () => {
      for (let count = 0; count < 200; count++) reportError(new Error("provoked"));
      throw new Error("provoked");
    }),
};

for (const [death, arrange] of Object.entries(DEATHS)) {
  test(
    `a scan worker that ${death} in a job is replaced, and the job is run again`,
    async ({ page }) => {
      const doomed = await workersNamed(page, "scan");
      await Promise.all(doomed.map((worker) => worker.evaluate(arrange)));
      assert.equal((await openText(page, klog(0, 5000))).files[0].lines, 5000);
      await eventually(async () => assert.ok(doomed.some((worker) => !page.workers().includes(worker))));
    },
    { allowErrors: /provoked/ },
  );
}

test(
  "a dead engine is reported, and the next log opens in a new one",
  async ({ page }) => {
    await openText(page, klog(0, 10));
    const [engine] = await workersNamed(page, "engine");
    await engine.evaluate(() => void setTimeout(() => reportError(new Error("provoked"))));
    await page.getByText(/worker stopped.*provoked/).first().waitFor();
    assert.equal((await openText(page, klog(0, 20))).files[0].lines, 20);
  },
  { allowErrors: /provoked/ },
);

test("a log that is opened while another is unpacked takes its place", async ({ page, diskFile }) => {
  const member = gzipSync(klog(0, 20_000));
  const files = await pickFiles(page, await diskFile("big.gz", Buffer.concat(Array(100).fill(member))));
  const names = await files.evaluate(async (files) => {
    const first = logpane.open(files).catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, 200));
    await logpane.open({ name: "second.log", data: "one line\n" });
    await first;
    return (await logpane.summary()).files.map((file) => file.name);
  });
  assert.deepEqual(names, ["second.log"]);
});

test(
  "the workers run in a sandboxed frame of another origin",
  async ({ page, site, otherSite }) => {
    // The frame's origin is opaque, so its own code is foreign to it.
    site.server.prependListener("request", (_, response) => response.setHeader("access-control-allow-origin", "*"));
    otherSite.routes.set("/wiki", (_, response) => {
      response.writeHead(200, { "content-type": "text/html" });
      response.end(`<link rel="icon" href="data:,"><iframe sandbox="allow-scripts" src="${site.url}"></iframe>`);
    });
    await page.goto(`${otherSite.url}wiki`);
    const frame = page.frames()[1];
    await frame.waitForFunction(() => "logpane" in window);
    assert.equal((await openText(frame, klog(0, 50))).files[0].lines, 50);
  },
  { blank: true },
);

test(
  "an engine that runs out of memory says so",
  async ({ page }) => {
    const [engine] = await workersNamed(page, "engine");
    await engine.evaluate(() => {
      const trap = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 8, 1, 0, 10, 5, 1, 3, 0, 0, 11]);
      // A failed allocation ends in this trap, with no panic before it.
      setTimeout(() => new WebAssembly.Instance(new WebAssembly.Module(trap)));
    });
    await page.getByText(/ran out of memory/).first().waitFor();
  },
  { allowErrors: /unreachable/ },
);

test("a file that is deleted while it is indexed keeps its start, and says so", async ({ page, diskFile }) => {
  const path = await diskFile("gone.log", klog(0, 40_000, "x".repeat(1000)));
  const files = await pickFiles(page, path);
  const [engine] = await workersNamed(page, "engine");
  await engine.evaluate(() => (self.TransformStream = undefined));
  const opening = files.evaluate((files) => logpane.open(files).catch(() => logpane.summary()));
  await page.locator("#records [data-line]").first().waitFor();
  await rm(path);
  const { records, warnings } = await opening;
  // An open stream can outlast its file.
  if (records < 40_000) assert.match(warnings[0].message, new RegExp(`deleted.*first ${records} lines`));
  else assert.deepEqual(warnings, []);
});

test("closing a large log ends the workers that held it", async ({ page, diskFile }) => {
  await openFromDisk(page, await diskFile("large.log", klog(0, 4000, "x".repeat(10_000))));
  const used = page.workers();
  await page.evaluate(() => logpane.close());
  await eventually(() => assert.ok(!page.workers().some((worker) => used.includes(worker))));
  await openText(page, klog(0, 20));
  await page.getByText("bin-19").waitFor();
});

test("a record that runs far past the end of its job is read whole", async ({ page }) => {
  const long = `${klog(0, 1).trimEnd()} ${"and so on ".repeat(300_000)}the end\n`;
  const summary = await openText(page, klog(0, 1000) + long + klog(1000, 60_000));
  const found = await page.evaluate(() => logpane.records({ query: '"the end"' }));
  assert.deepEqual([summary.records, summary.warnings], [summary.files[0].lines, []]);
  assert.deepEqual(found.records.map(({ line }) => line), [1001]);
});
