import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "./harness.mjs";
import { becomes, call, kilnLog, openText } from "./page.mjs";
import { FINDINGS, button, reads, showTab } from "./panels.mjs";

/** @typedef {import("playwright-core").Page} Page */

const fixture = (/** @type {string} */ name) => readFile(new URL(`../fixtures/settings/${name}`, import.meta.url), "utf8");
const POTTERY = "~left~centred the clay\n~right~opened the clay\n";
const CRACKED = ["batch * cracked", "3"];
const WITH_GLAZE = [...CRACKED, "Glaze is low", "27"];

/**
 * @param {Page} page
 * @param {string} text
 */
function importRules(page, text) {
  const file = { name: "team.json", mimeType: "application/json", buffer: Buffer.from(text) };
  return page.getByRole("dialog").locator("input[type=file]").setInputFiles(file);
}

test("a rule is made from a pattern, kept, switched off and deleted", async ({ page, visit }) => {
  await openText(page, kilnLog(300));
  await showTab(page, "Patterns");
  await page.locator(".pattern", { hasText: "glaze" }).getByRole("button", { name: "Rule…" }).click();
  await reads(page, ".matches strong", ["Matches 27 records in this log"]);
  await page.getByLabel("Title").fill("Glaze is low");
  await button(page, "Notice").click();
  await page.getByLabel("The record matches").fill("is:problem");
  await button(page, "Save").click();
  await page.getByRole("alert").getByText("cannot use is:problem").waitFor();
  await page.getByLabel("The record matches").fill("");
  await button(page, "Save").click();
  await showTab(page, "Findings");
  await reads(page, FINDINGS, WITH_GLAZE);

  await visit();
  await openText(page, kilnLog(300));
  await reads(page, FINDINGS, WITH_GLAZE);
  await button(page, "Rules…").click();
  await page.getByRole("checkbox", { name: "Glaze is low" }).click();
  await reads(page, FINDINGS, CRACKED);
  await button(page, "Delete Glaze is low").click();
  await page.getByRole("checkbox", { name: "Glaze is low" }).waitFor({ state: "detached" });
});

test("stored settings of version 1 apply, also after the engine has died", async ({ page, visit }) => {
  await page.evaluate((stored) => localStorage.setItem("logpane.settings", stored), await fixture("stored-v1.json"));
  await visit();
  await openText(page, kilnLog(300));
  await reads(page, FINDINGS, WITH_GLAZE);
  const fail = () => void setTimeout(() => reportError(new Error("Out of clay")));
  await Promise.allSettled(page.workers().map((worker) => worker.evaluate(fail)));
  await button(page, "Reopen").click();
  await becomes(async () => (await call(page, "findings", {})).length, 2);
  await openText(page, POTTERY);
  assert.equal((await call(page, "records", { query: ".wheel=left" })).total, 1);
}, { allowErrors: /Out of clay/ });

test("a rules file of version 1 is imported, and an export imports again", async ({ page, visit }) => {
  await openText(page, kilnLog(300));
  await button(page, "Rules…").click();
  await importRules(page, await fixture("rules-v1.json"));
  await reads(page, FINDINGS, WITH_GLAZE);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export").click()]);
  const exported = await readFile(await download.path(), "utf8");

  await page.evaluate(() => localStorage.clear());
  await visit();
  await openText(page, kilnLog(300));
  await button(page, "Rules…").click();
  await importRules(page, exported);
  await reads(page, FINDINGS, WITH_GLAZE);
});

test("a bad rules file is refused with its fault, and changes nothing", async ({ page }) => {
  await openText(page, kilnLog(300));
  await button(page, "Rules…").click();
  const file = (/** @type {unknown} */ rules) => JSON.stringify({ logpane: "rules", version: 1, rules });
  for (const [text, fault] of [
    ["{ rules", "It is not JSON"],
    ["null", "It is not a rules file"],
    ['{"logpane": "rules", "version": 2}', 'only rules files with "version": 1'],
    [file({}), '"rules" must be a list'],
    [file([{ id: "a", severity: "problem" }]), 'Entry 1 of "rules": missing field `title`'],
    [file([{ id: "a", severity: "problem", title: "Empty" }]), "Rule “Empty”: it needs a phrase or a query"],
    [" ".repeat(2 << 20), "1 MiB at most"],
  ]) {
    await importRules(page, text);
    await page.getByRole("alert").getByText(fault).waitFor();
  }
  assert.equal(await page.evaluate(() => localStorage.getItem("logpane.settings")), null);
});

test("where storage throws, rules work until the page closes", async ({ page, visit }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Denied", "SecurityError");
      },
    });
  });
  await visit();
  await openText(page, kilnLog(200));
  await button(page, "Rules…").click();
  await importRules(page, await fixture("rules-v1.json"));
  await page.getByRole("checkbox", { name: "Glaze is low" }).waitFor();
  await openText(page, kilnLog(300));
  await reads(page, FINDINGS, WITH_GLAZE);
});

test("a custom format is previewed, and then reads the log", async ({ page }) => {
  await openText(page, `${POTTERY}stray words\n`);
  await page.getByText("No level was recognised in any line").waitFor();
  await button(page, "Define a format…").click();
  await page.locator(".preview").getByText("stray words").waitFor();
  await page.getByLabel("Name", { exact: true }).fill("pottery");
  await page.getByLabel("Regular expression").fill("^~(?<wheel>");
  await page.locator(".preview .form-error:not(:empty)").waitFor();
  await page.locator(".preview").getByText("stray words").waitFor();
  await page.getByLabel("Regular expression").fill("^~(?<wheel>\\w+)~(?<message>.*)");
  await reads(page, ".preview strong", ["2 of 3 lines match"]);
  await reads(page, ".preview .badge", ["wheel=left", "wheel=right"]);
  await button(page, "Save").click();
  await becomes(async () => (await call(page, "records", { query: ".wheel:*" })).total, 2);
});
