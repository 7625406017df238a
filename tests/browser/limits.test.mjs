// Odd logs in the page, as large as an unoptimised build takes quickly. tests/limits.rs has the engine's side.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { openFromDisk, test } from "./harness.mjs";
import { becomes, call, kilnLog, klogLine, openText, row } from "./page.mjs";
import { HOSTILE, markedLines, writeNote } from "./sharing.mjs";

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

test("a regex or a link past its limit is refused, and the summary says so", async ({ page, site }) => {
  const warned = async () => (await call(page, "summary")).warnings.map(({ kind, message }) => `${kind}: ${message}`).join();
  await page.goto(`${site.url}#q=${"a".repeat(100_000)}`);
  await page.getByText("The link is too long").waitFor();
  assert.match(await warned(), /^limit: .* 100,000 characters/);
  await openText(page, kilnLog(20));
  await assert.rejects(call(page, "records", { query: "/\\w{999}{999}/" }), /limit is 10 MiB/);
  assert.match(await warned(), /^limit: This regex is too large[^,]*$/);
});

test("markup and link codes stay text in every part of the page", async ({ page }) => {
  const link = "\x1b]8;;javascript:window.ran=1\x07here\x1b]8;;\x07";
  // A pattern keeps only the words that have no slash.
  const msg = `<img src=x> dial tcp: lookup ${HOSTILE}: no such host`;
  const json = JSON.stringify({ level: "error", msg, caller: HOSTILE, [HOSTILE]: HOSTILE });
  const stack = `\ngoroutine 1 [running]:\n${HOSTILE}(0x1)\n\t/src/<img/src=x>.go:52 +0x1d`;
  await call(page, "open", [
    { name: `${HOSTILE}.log`, data: klogLine(0, `${HOSTILE} ${link} ${json}${stack}`, "E") },
    { name: "b.log", data: `${json}\n` },
  ]);
  const assertInert = async () => {
    assert.equal(await page.locator('body img, body script, [onerror], a[href^="javascript"]').count(), 0);
    assert.equal(await page.evaluate(() => "ran" in window), false);
  };
  await call(page, "show", { file: "b.log", line: 1 });
  await page.keyboard.press("Enter");
  await page.locator(".details").getByText(HOSTILE).first().waitFor();
  await assertInert();
  await call(page, "show", { file: `${HOSTILE}.log`, line: 1 });
  await page.locator(".inspector").first().waitFor();
  await writeNote(page, HOSTILE);
  for (const name of ["Findings", "Patterns", "Fields", "Files", "Notes"]) {
    await page.getByRole("tab", { name }).click();
    await page.getByRole("tabpanel").getByText("<img").first().waitFor();
    await assertInert();
  }
  await call(page, "show", { query: "| stats count by caller" });
  await page.getByRole("table").getByText("<img").first().waitFor();
  await assertInert();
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
