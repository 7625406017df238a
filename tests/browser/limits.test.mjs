// Odd logs in the page, as large as an unoptimised build takes quickly. tests/limits.rs has the engine's side.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { openFromDisk, test } from "./harness.mjs";
import { becomes, call, kilnLog, klogLine, openText, row } from "./page.mjs";
import { markedLines, writeNote } from "./sharing.mjs";

/** @type {Record<string, [record: () => string, inspected: RegExp]>} */
const HUGE = {
  "a line of megabytes": [() => klogLine(0, `a=1 ${"x".repeat(3 << 20)}`), /Look for stacks and values in these 3/],
  "a record of 100,000 lines": [
    () => klogLine(0, `failed\ngoroutine 1 [running]:${"\ndepot.Fill(0xc000)\n\t/src/bin.go:52 +0x1d".repeat(50_000)}`),
    /depot\.Fill|Look for stacks/,
  ],
  "values nested 200,000 deep": [() => klogLine(0, `${'{"a":'.repeat(200_000)}1${"}".repeat(200_000)}`), /deep/],
};

for (const [name, [record, inspected]] of Object.entries(HUGE)) {
  test(`${name} can be selected and left behind`, async ({ page, diskFile }) => {
    const summary = await openFromDisk(page, await diskFile("huge.log", record() + kilnLog(300)));
    assert.deepEqual([summary.records, summary.warnings], [301, []]);
    await call(page, "show", { line: 1 });
    await page.keyboard.press("Enter");
    await page.locator(".inspector", { hasText: inspected }).first().waitFor();
    await page.getByRole("button", { name: "Original lines" }).click();
    await page.getByRole("button", { name: /Show more/ }).waitFor();
    await page.locator("#records").press("G");
    await row(page, summary.files[0].lines).waitFor();
  });
}

test("a huge record is inspected when that is asked for", async ({ page }) => {
  await openText(page, klogLine(0, `sent {"shelf":{"bins":[1,2]},"label":"${"x".repeat(3 << 20)}"}`));
  await call(page, "show", { line: 1 });
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: /Look for stacks/ }).click();
  await page.locator(".inspect-values").getByText("shelf").waitFor();
});

test("an archive that expands without end keeps its start, and names the limit", async ({ page, diskFile }) => {
  let packed = gzipSync(Buffer.alloc(16 << 20));
  for (let layer = 0; layer < 2; layer++) packed = gzipSync(Buffer.concat(Array(1000).fill(packed)));
  const paths = [await diskFile("kiln.log", kilnLog(3)), await diskFile("endless.gz", packed)];
  const { records, warnings } = await openFromDisk(page, paths);
  assert.deepEqual([records, warnings[0].file, warnings[0].kind], [3, "endless.gz", "limit"]);
  await page.locator(".notices").getByText(warnings[0].message).waitFor();
});

test("with full storage, a note lasts while the log is open, and the page says so", async ({ page }) => {
  await page.evaluate(() => {
    for (let size = 1 << 20, key = 0; size >= 1; key++) {
      try {
        localStorage.setItem(String(key), "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await openText(page, kilnLog(20));
  await call(page, "show", { line: 7 });
  await writeNote(page, "the glaze");
  await page.getByText(/storage is full/).first().waitFor();
  await becomes(() => markedLines(page), [7]);
});
