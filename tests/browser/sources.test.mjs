// Archives, many files and live files, as the workers read them.
import assert from "node:assert/strict";
import { appendFile, rm, writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { dropFromDisk, eventually, klog, openFromDisk, pickFiles, test } from "./harness.mjs";

const linesOpen = (page) => page.evaluate(async () => (await logpane.summary()).files.map((file) => file.lines));
const hits = (page, query) => page.evaluate(async (query) => (await logpane.records({ query })).total, query);

test("plain, compressed and UTF-16 files open together, in the order given", async ({ page, diskFile }) => {
  const summary = await openFromDisk(page, [
    // More text than one part of a blob holds.
    await diskFile("a.bin", gzipSync(klog(0, 9000, "x".repeat(1000)))),
    await diskFile("b.log", klog(0, 20)),
    await diskFile("c.txt", Buffer.from(`\ufeff${klog(0, 30, "grüße")}`, "utf16le")),
    await diskFile("d.log", ""),
  ]);
  assert.deepEqual(
    summary.files.map(({ name, lines }) => `${name} ${lines}`),
    ["a.bin 9000", "b.log 20", "c.txt 30", "d.log 0"],
  );
  assert.deepEqual(summary.warnings, []);
  assert.equal(await hits(page, "grüße"), 30);
  assert.equal(await hits(page, "bin-8999"), 1);
});

test("a cut-off gzip file keeps its start, and says so", async ({ page, diskFile }) => {
  const packed = gzipSync(klog(0, 2000));
  const { files, warnings } = await openFromDisk(page, await diskFile("cut.gz", packed.subarray(0, packed.length / 2)));
  assert.ok(files[0].lines > 500 && files[0].lines < 2000, `${files[0].lines} lines`);
  assert.deepEqual(
    warnings.map(({ file, kind }) => [file, kind]),
    [["cut.gz", "truncated"]],
  );
  assert.match(warnings[0].message, new RegExp(`ends early, after ${files[0].bytes} bytes`));
});

test("of many small files each keeps its own text, and a vanished one is named", async ({ page, diskFile }) => {
  const counts = Array.from({ length: 150 }, (_, index) => index + 1);
  const paths = await Promise.all(counts.map((count) => diskFile(`${count}.log`, klog(0, count, `<${count}>`))));
  const files = await pickFiles(page, paths);
  await files.evaluate((files) => files.map((file) => file.size));
  await rm(paths[69]);
  const { warnings } = await files.evaluate((files) => logpane.open(files));
  assert.deepEqual(await linesOpen(page), counts.toSpliced(69, 1));
  assert.deepEqual(
    warnings.map(({ file, kind }) => [file, kind]),
    [["70.log", "changed"]],
  );
  assert.equal(await hits(page, "<71>"), 71);
});

test("a small file stays readable after it was appended to", async ({ page, diskFile }) => {
  const path = await diskFile("live.log", klog(0, 100));
  await openFromDisk(page, path);
  await appendFile(path, klog(100, 1));
  assert.equal(await hits(page, "bin-"), 100);
});

test("a larger file stays readable once it is copied", async ({ page, diskFile }) => {
  // Nothing shows when the copy is done, so each try gives it longer.
  let wait = 100;
  await eventually(async () => {
    const path = await diskFile("live.log", klog(0, 20_000));
    await openFromDisk(page, path);
    await page.waitForTimeout((wait *= 2));
    await appendFile(path, klog(20_000, 1));
    assert.equal(await hits(page, "bin-"), 20_000);
  });
});

test("a dropped file is followed through appends and truncation", async ({ page, diskFile }) => {
  const path = await diskFile("live.log", klog(0, 20_000));
  await dropFromDisk(page, [path]);
  await eventually(async () => assert.deepEqual(await linesOpen(page), [20_000]));

  await appendFile(path, klog(20_000, 5));
  assert.equal(await hits(page, "bin-19999"), 1, "reads go on before the append is noticed");
  await eventually(async () => assert.deepEqual(await linesOpen(page), [20_005]));

  await writeFile(path, klog(0, 3, "rotated"));
  await eventually(async () => assert.deepEqual(await linesOpen(page), [3]));
  assert.equal(await hits(page, "rotated"), 3);
}, { chromiumOnly: true });
