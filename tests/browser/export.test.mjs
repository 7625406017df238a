import assert from "node:assert/strict";
import { truncate } from "node:fs/promises";
import { openFromDisk, test } from "./harness.mjs";
import { embed, GITLAB_SANDBOX, offer } from "./hosts.mjs";
import { becomes, call, kilnLog, klogLine, openText, row } from "./page.mjs";
import { clipboard, downloaded, share, WITH_CLIPBOARD, writeNote } from "./sharing.mjs";

test("the view is exported as original text, JSON lines and CSV", async ({ page }) => {
  const log = kilnLog(300) + klogLine(301, "=cmd|'cracked'");
  await openText(page, log);
  await call(page, "show", { query: "cracked" });
  const exported = async (/** @type {string} */ choice) => {
    await (await share(page, "Export")).getByLabel(choice).check();
    return downloaded(page, "Export");
  };
  const shown = log.split(/(?<=\n)/).filter((line) => line.includes("cracked"));
  assert.deepEqual(await exported("Original text"), { name: "kiln-export.log", text: shown.join("") });
  assert.equal((await exported("Whole log")).text, log);
  const json = (await exported("JSON lines")).text.trim().split("\n");
  assert.deepEqual(json.map((line) => JSON.parse(line)), (await call(page, "records", { query: "cracked" })).records);
  assert.match((await exported("CSV")).text, /^file,line,time,level,caller,message\r\n[^]*,info,kiln.go:42,'=cmd\|'cracked'\r\n$/);
});

test("an export of several pages is whole, and can be cancelled", async ({ page }) => {
  const log = kilnLog(2000, ` ${"x".repeat(10_000)}`);
  await openText(page, log);
  let downloads = 0;
  page.on("download", () => downloads++);
  const dialog = await share(page, "Export");
  await dialog.getByLabel("JSON lines").check();
  await dialog.getByRole("button", { name: "Export" }).evaluate(async (/** @type {HTMLElement} */ button) => {
    button.click();
    while (button.textContent !== "Cancel") await new Promise((resolve) => setTimeout(resolve));
    button.click();
  });
  await dialog.getByLabel("Original text").check();
  assert.ok((await downloaded(page, "Export")).text === log);
  assert.equal(downloads, 1);
});

test("a large export goes straight to the file that is picked, and a full disk is named", async ({ page, diskFile }) => {
  // The estimate goes by the size of all that is open, and a binary costs no time.
  const [log, binary] = [await diskFile("kiln.log", kilnLog(300)), await diskFile("core", "")];
  await truncate(binary, 310 << 20);
  await openFromDisk(page, [log, binary]);
  const file = await page.evaluateHandle(async () => (await navigator.storage.getDirectory()).getFileHandle("out", { create: true }));
  const written = () => file.evaluate(async (file) => (await file.getFile()).text());
  await file.evaluate((file) => {
    const full = new WritableStream({ write: () => Promise.reject(new DOMException("Disk full", "QuotaExceededError")) });
    const picks = [{ createWritable: async () => full }, file];
    Object.assign(window, { showSaveFilePicker: async () => picks.shift() });
  });
  const dialog = await share(page, "Export");
  await dialog.getByLabel("JSON lines").check();
  await dialog.getByRole("button", { name: "Export" }).click();
  assert.match(await dialog.getByRole("alert").innerText(), /could not be written.*Disk full/);
  await dialog.getByRole("button", { name: "Export" }).click();
  await dialog.waitFor({ state: "detached" });
  const lines = (await written()).trim().split("\n");
  assert.deepEqual(lines.map((line) => JSON.parse(line)), (await call(page, "records", { limit: 300 })).records);
});

test(
  "Markdown and Jira copies have line numbers, are masked, and keep their text inside the block",
  async ({ page, site }) => {
    const lines = ["first", "login password=hunter2-secret ``` {code} {noformat}", "last"].map((text, n) => klogLine(n, text));
    await call(page, "open", { url: `${offer(site, "/kiln.log", lines.join(""))}?sig=from-the-url` });
    await call(page, "show", { query: "hunter2-secret OR last", line: 2 });
    await writeNote(page, "tried hunter2-secret");
    await row(page, 3).click({ modifiers: ["Shift"] });
    const body = `Log: kiln.log\nFrom: ${site.url}kiln.log\nFilter: [masked] OR last\n
2  ${lines[1].replace("hunter2-secret", "[masked]")}3  ${lines[2]}\nNote on line 2: tried [masked]\n`;

    const dialog = await share(page, "Copy as Markdown");
    assert.match(await dialog.getByRole("region", { name: "What was masked" }).innerText(), /1\s+Passwords.*password/);
    await dialog.getByRole("button", { name: "Copy" }).click();
    await becomes(() => clipboard(page), `\`\`\`\`text\n${body}\`\`\`\`\n`);

    await share(page, "Copy as Jira");
    await becomes(() => dialog.getByLabel("Preview").inputValue(), `{noformat}\n${body.replace("{nof", "{\u200bnof")}{noformat}\n`);
    await dialog.getByLabel("Mask secrets").uncheck();
    await dialog.getByText("Nothing is masked").waitFor();
    assert.match(await dialog.getByLabel("Preview").inputValue(), /password=hunter2-secret/);
  },
  WITH_CLIPBOARD,
);

test(
  "a frame that may neither download nor copy offers the text",
  async ({ page, site, otherSite }) => {
    offer(site, "/a.log", kilnLog(3));
    const frame = await embed(page, otherSite, `${site.url}#url=/a.log&embed=1`, `sandbox="${GITLAB_SANDBOX}"`);
    await frame.getByText("batch 3 fired").first().waitFor();
    await (await share(frame, "Export")).getByRole("button", { name: "Export" }).click();
    assert.equal(await frame.getByLabel("Text to copy").inputValue(), kilnLog(3));
    await page.keyboard.press("Escape");
    await (await share(frame, "Copy as Markdown")).getByRole("button", { name: "Copy" }).click();
    assert.match(await frame.getByLabel("Text to copy").inputValue(), /^```text\n[^]*\n3 {2}I0314.*batch 3 fired\n```\n$/);
  },
  { blank: true, allowErrors: /allow-downloads|clipboard|autofocusing/i },
);
