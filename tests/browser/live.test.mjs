// Files that change on disk while they are open, as the user sees it.
import assert from "node:assert/strict";
import { appendFile, rename, rm, writeFile } from "node:fs/promises";
import { dropFromDisk, test } from "./harness.mjs";
import { becomes, call, cursorLine, kilnLog, klogLine, row, visibleLines } from "./page.mjs";

const records = async (page) => (await call(page, "summary")).records;

async function follow(page, diskFile, lines) {
  const path = await diskFile("kiln.log", kilnLog(lines));
  await dropFromDisk(page, [path]);
  await becomes(() => records(page), lines);
  await row(page, 1).waitFor();
  return path;
}

test("the filter and the findings take in new records, and outlast a rotation", async ({ page, diskFile }) => {
  const path = await follow(page, diskFile, 300);
  await call(page, "show", { query: "cracked" });
  await appendFile(path, klogLine(301, "fine") + klogLine(302, "the lid cracked off", "F"));
  await becomes(() => visibleLines(page), [100, 200, 300, 302]);
  await page.locator("aside").getByText("the lid cracked off").first().waitFor();

  await rename(path, `${path}.1`);
  await page.waitForTimeout(700);
  await writeFile(path, kilnLog(150));
  await becomes(() => visibleLines(page), [100]);
  await writeFile(path, "");
  await becomes(() => records(page), 0);
  await appendFile(path, kilnLog(200));
  await becomes(() => visibleLines(page), [100, 200]);
  assert.equal(await page.locator(".notice").count(), 0);
});

test("the page says that it follows a file, and when that starts over", async ({ page, diskFile }) => {
  const path = await follow(page, diskFile, 300);
  const following = page.getByRole("button", { name: "Following" });
  assert.equal(await following.count(), 0);
  await appendFile(path, klogLine(301, "fine"));
  await becomes(() => records(page), 301);
  await following.click();
  await becomes(() => cursorLine(page), 301);
  assert.equal(await page.locator(".toast").innerText(), "");
  await Promise.all([page.getByText("The file was emptied or replaced.").waitFor(), writeFile(path, kilnLog(20))]);
});

test("a failure to read a followed file clears once it is back", async ({ page, diskFile }) => {
  const path = await follow(page, diskFile, 20_000);
  await rm(path);
  await page.locator("#query").fill("cracked");
  await page.getByText("The file has changed.").waitFor();
  await writeFile(path, kilnLog(200));
  await becomes(() => visibleLines(page), [100, 200]);
  await becomes(() => page.locator(".notice").count(), 0);
});

test("a changed file with no handle and no copy is reopened in one step, with its view", async ({ page, diskFile }) => {
  await page.evaluate(() => delete window.showOpenFilePicker);
  // As for a file that is too large to copy.
  await becomes(async () => page.workers().length > 0, true);
  await page.workers()[0].evaluate(() => (self.TransformStream = undefined));
  const path = await diskFile("kiln.log", kilnLog(20_000));
  await page.locator("#file-input").setInputFiles(path);
  await becomes(() => records(page), 20_000);
  await call(page, "show", { query: "cracked", line: 10_000 });
  await appendFile(path, klogLine(20_001, "cracked"));
  await page.locator("#query").fill("crack");
  await page.getByText("The file has changed.").waitFor();

  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Reopen" }).click();
  await (await chooser).setFiles(path);
  await page.locator(".record-count", { hasText: "201 of 20,001" }).waitFor();
  await becomes(async () => (await visibleLines(page)).includes(10_000), true);
  assert.equal(await page.locator(".notice").count(), 0);
});
