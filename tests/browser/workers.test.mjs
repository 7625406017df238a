// What happens when workers die, and work is cut short.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { eventually, klog, pickFiles, test } from "./harness.mjs";

const openText = (page, data) => page.evaluate((data) => logpane.open({ name: "a.log", data }), data);

async function workersNamed(page, role) {
  let named;
  await eventually(async () => {
    const workers = page.workers();
    const names = await Promise.all(workers.map((worker) => worker.evaluate(() => self.name)));
    named = workers.filter((_, index) => names[index] === `logpane ${role}`);
    assert.ok(workers.length >= 3 && named.length > 0);
  });
  return named;
}

const DEATHS = {
  "closes without a word": () => (Blob.prototype.stream = () => (self.close(), new ReadableStream({ type: "bytes" }))),
  crashes: () =>
    (Blob.prototype.stream = () => {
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
    await page.getByText(/worker stopped.*provoked/).waitFor();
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
