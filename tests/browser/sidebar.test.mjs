import assert from "node:assert/strict";
import { test } from "./harness.mjs";
import { becomes, call, cursorLine, kilnLog, klogLine, openText, row, visibleLines } from "./page.mjs";
import { FINDINGS, button, reads, showTab, shows } from "./panels.mjs";

const JAMMED = klogLine(301, "door jammed", "E") + klogLine(302, "door jammed", "E");
const EXPIRED = klogLine(303, "watch of *v1.Pod ended with: too old resource version: 4 (9)", "W");

test("a finding filters to its records, and the others keep the counts that a click gives", async ({ page }) => {
  await openText(page, kilnLog(300) + JAMMED + EXPIRED);
  const both = ["batch * cracked", "3", "door jammed", "2"];
  await reads(page, FINDINGS, both);
  await button(page, /cracked 3/).click();
  await shows(page, 3);
  await reads(page, ".details h2", ["Line 100"]);
  await reads(page, ".chip.removable > :first-child", [both[0]]);
  await reads(page, FINDINGS, both);
  await button(page, /door jammed 2/).click();
  await shows(page, 2);
  await button(page, /door jammed 2/).click();
  await shows(page, 303);

  await button(page, /^Usually harmless: .* \(1\)/).click();
  await page.locator(".finding.harmless").click();
  await becomes(() => visibleLines(page), [303]);
  await page.getByRole("combobox", { name: "Query" }).fill("line>150");
  await reads(page, ".finding .count", ["2", "2", "1"]);
});

test("a finding about slowness opens on its slowest record", async ({ page }) => {
  const trace = (/** @type {number} */ seconds, /** @type {number} */ n) =>
    klogLine(n, `Trace[${n}]: "Fire" (started: 2025-03-14 09:00:00 +0000 UTC) (total time: ${seconds}s):`);
  await openText(page, [2, 9, 4].map(trace).join(""));
  await page.locator(".finding").click();
  await reads(page, ".details h2", ["Line 2"]);
  await page.locator(".finding").click();
  await becomes(() => visibleLines(page), [1, 2, 3]);
});

test(
  "a narrow window names the first finding, which leads to a drawer that opens again as it was left",
  async ({ page }) => {
    await openText(page, kilnLog(300) + JAMMED);
    await button(page, /cracked \+1$/).click();
    await button(page, /door jammed 2/).click();
    await shows(page, 2);
    await page.getByRole("tablist").waitFor({ state: "hidden" });

    await page.keyboard.press("2");
    await button(page, "Rarest").click();
    await page.keyboard.press("Escape");
    await page.getByRole("tablist").waitFor({ state: "hidden" });
    await page.keyboard.press("s");
    await page.getByRole("button", { name: "Rarest", pressed: true }).waitFor();
  },
  { context: { viewport: { width: 480, height: 800 } } },
);

test("a digit goes to a tab, also where the sidebar is shut", async ({ page }) => {
  await openText(page, kilnLog(300));
  await page.keyboard.press("s");
  await page.getByRole("tablist").waitFor({ state: "detached" });
  await page.keyboard.press("3");
  await reads(page, "[role=tab][aria-selected=true]:focus", ["Fields"]);
});

test("arrows go through a tab's rows, and after a click through the records", async ({ page }) => {
  await openText(page, kilnLog(300));
  await page.keyboard.press("2");
  await page.locator(".pattern").first().waitFor();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await shows(page, 27);
  await button(page, /cracked 3$/).click();
  await becomes(() => visibleLines(page), [100, 200, 300]);
  for (const key of ["g", "ArrowDown"]) await page.keyboard.press(key);
  await becomes(() => cursorLine(page), 200);

  for (const key of ["S", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("dialog", { name: "Export" }).waitFor();
});

test("a log with only known noise says so, and shows the noise", async ({ page }) => {
  await openText(page, kilnLog(9) + EXPIRED);
  await reads(page, ".all-clear strong", ["No problems found"]);
  await reads(page, ".finding.harmless .count", ["1"]);
});

test("patterns are ordered, chosen, muted and paged", async ({ page }) => {
  await openText(page, kilnLog(300));
  await showTab(page, "Patterns");
  await reads(page, ".pattern-text", ["batch * fired 270", "batch * needs glaze 27", "batch * cracked 3"]);
  await button(page, "Rarest").click();
  await reads(page, ".pattern .count", ["3", "27", "270"]);
  await button(page, /needs glaze 27$/).click();
  await shows(page, 27);
  await button(page, /needs glaze 27$/).click();
  await page.locator(".pattern", { hasText: "fired" }).getByRole("button", { name: "Mute" }).click();
  await shows(page, 30);
  await reads(page, ".chip.removable > :first-child", ["Muted: batch * fired"]);
  await button(page, "Unmute 1").click();
  await shows(page, 300);

  await openText(page, Array.from({ length: 40 }, (_, n) => klogLine(n, "turn ".repeat(n + 1)).replace(":42", `:${n}`)).join(""));
  await showTab(page, "Patterns");
  await button(page, "Show more (10 left)").click();
  await becomes(() => page.locator(".pattern").count(), 40);
});

test("a field's values filter, and its durations sort the list", async ({ page }) => {
  const line = (/** @type {number} */ n) => klogLine(n, `"Fired" clay="${n % 4 ? "red" : "white"}" took="${(n * 37) % 101}ms"`);
  await openText(page, Array.from({ length: 100 }, (_, index) => line(index + 1)).join(""));
  await showTab(page, "Fields");
  await button(page, "white 25").click();
  await shows(page, 25);
  await button(page, "white 25").click();
  await button(page, "red 75").waitFor();
  await button(page, "Exclude white").click();
  await shows(page, 75);
  await button(page, /^Remove -/).click();

  await button(page, "Slowest first").click();
  await becomes(async () => (await visibleLines(page))[0], 30);
  assert.match(await row(page, 30).innerText(), /100ms/);
  await button(page, "Show a table of clay").click();
  await reads(page, ".stats [role=cell]", ["red", "75", "white", "25"]);

  await reads(page, ".column-heads .own button:first-child", ["took ↓"]);
  await openText(page, kilnLog(3));
  assert.equal(await page.locator(".column-heads").count(), 0, "the column goes with the sorting");
});

test("files are counted under the filters, chosen, and switched off", async ({ page }) => {
  await call(page, "open", [
    { name: "shop/east/a.log", data: kilnLog(100) },
    { name: "shop/east/b.log", data: kilnLog(200) },
    { name: "shop/west.log", data: kilnLog(400) },
    { name: "shop/plan.yaml", data: "kind: Plan\nshelves: four\n" },
  ]);
  await showTab(page, "Files");
  await reads(page, ".file-row .name", ["shop/", "east/", "a.log", "b.log", "plan.yaml", "west.log"]);
  await button(page, "300 records in east/").click();
  await shows(page, 300);
  await button(page, "4 problems in west.log").click();
  await shows(page, 4);
  await reads(page, ".file-row .count", ["7", "3", "1", "2", "not a log", "4"]);
  await button(page, "Clear all").click();

  await page.getByRole("checkbox", { name: "Include east/" }).click();
  await shows(page, 400);
  await becomes(() => page.getByRole("checkbox", { name: "Include shop/" }).getAttribute("aria-checked"), "mixed");
  await page.getByRole("checkbox", { name: "Include shop/" }).click();
  await shows(page, 700);
  await button(page, "Problems").click();
  await reads(page, ".file-row .badge", ["4", "2", "1"]);
  await button(page, /^About .*west/).click();
  await page.keyboard.press("Escape");
  await reads(page, ".file-row .badge", ["4", "2", "1"]);
  assert.match(await page.locator(":focus").getAttribute("title") ?? "", /^About .*west/);
  await page.getByRole("searchbox", { name: "Find a file" }).fill("YAML");
  await reads(page, ".file-row .count", ["not a log"]);
  await page.locator(".file-row .name").click();
  await page.locator("#records").getByText("shelves: four").waitFor();
});

test("pods rank by the problems of all their containers, and lead to what the others logged meanwhile", async ({ page }) => {
  const log = (/** @type {string} */ pod, /** @type {string} */ container, /** @type {number} */ count) => ({
    name: `namespaces/shop/pods/${pod}/${container}/${container}/logs/current.log`,
    data: kilnLog(count),
  });
  await call(page, "open", [log("dryer", "fan", 300), log("kiln", "door", 200), log("kiln", "fire", 250)]);
  await page.locator("#records .file", { hasText: "fan" }).first().waitFor();
  await showTab(page, "Files");
  await reads(page, ".file-row .badge", ["4", "3"]);
  await button(page, "kiln").click();
  await reads(page, ".file-row .name", ["kiln", "fire", "door", "dryer"]);
  await reads(page, ".file-row .count", ["450", "250", "200", "300"]);
  await button(page, "4 problems in kiln").click();
  await shows(page, 4);
  await button(page, "All of this second").click();
  await shows(page, 30);
  await page.keyboard.press("c");
  await shows(page, 4);
});

test("of thousands of files, only those near the screen are drawn", async ({ page }) => {
  await call(page, "open", Array.from({ length: 2000 }, (_, n) => ({ name: `pods/${1000 + n}.log`, data: kilnLog(2) })));
  await showTab(page, "Files");
  await button(page, "1000.log").waitFor();
  await page.locator(".file-rows").evaluate((rows) => (rows.scrollTop = rows.scrollHeight));
  await button(page, "2999.log").click();
  await shows(page, 2);
  assert.ok((await page.locator(".file-row").count()) < 60);
});

test("the clock note leads to a file's year, zone and shift", async ({ page }) => {
  await openText(page, kilnLog(3));
  await page.locator(".status-bar .dates").click();
  await page.getByLabel("Year").fill("1492");
  await button(page, "Apply").click();
  await page.getByRole("alert").getByText("Use a year from").waitFor();
  await page.getByLabel("Year").fill("2019");
  await page.getByLabel("Zone").fill("+2");
  await page.getByLabel("Shift").fill("-1m30s");
  await button(page, "Apply").click();
  await becomes(async () => (await call(page, "summary")).first, "2019-03-14T06:58:30.100000Z");
});

test("two files are compared in one click, and each count gives its records", async ({ page }) => {
  const calm = kilnLog(99) + klogLine(100, "shelf dusted");
  await call(page, "open", [
    { name: "calm.log", data: calm },
    { name: "rough.log", data: kilnLog(300) },
  ]);
  await showTab(page, "Compare");
  await reads(page, ".panel-heading", ["New 2", "Gone 1"]);
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await shows(page, 3);
  await button(page, "shelf dusted").click();
  await becomes(() => visibleLines(page), [100]);
  await button(page, "Swap the sides").click();
  await reads(page, ".panel-heading", ["New 1", "Gone 2"]);
  await shows(page, 400);
});
