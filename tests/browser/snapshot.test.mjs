import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { test } from "./harness.mjs";
import { DIST, offer, offerPage } from "./hosts.mjs";
import { becomes, call, kilnLog, klogLine, openText, recordCount, row } from "./page.mjs";
import { clipboard, downloaded, fixture, HOSTILE, markedLines, selectedLines, share, WITH_CLIPBOARD, writeNote } from "./sharing.mjs";

/** @typedef {import("playwright-core").Page} Page */

/**
 * Without patterns, which are of a whole log.
 * @param {Page} page
 */
async function records(page, query = "") {
  return (await call(page, "records", { query })).records.map((/** @type {object} */ record) => ({ ...record, pattern: "" }));
}

/** @param {string} html */
function payloadOf(html) {
  return String(gunzipSync(Buffer.from(html.match(/data-file="payload">([\w+/=]+)</)?.[1] ?? "", "base64")));
}

/** @param {Buffer} payload */
async function snapshotWith(payload) {
  const viewer = await readFile(new URL("logpane.html", DIST), "utf8");
  return `${viewer}<script type="text/plain" data-file="payload">${payload.toString("base64")}</script>`;
}

/** @param {Page} page */
async function assertFixtureShows(page) {
  await becomes(() => selectedLines(page), [40]);
  await becomes(() => markedLines(page), [12, 1]);
  const shown = (await call(page, "records")).records.map((/** @type {any} */ one) => [one.file, one.lines, one.time, one.message]);
  assert.deepEqual(shown, [
    ["kiln.log", [[12, 14]], "2018-06-12T10:00:01.000001Z", "batch 12 cracked in the kiln, token=[masked]\n\tat shelf 3"],
    ["door.log", [[1, 1]], "2018-06-12T10:00:02.000000Z", "door cracked open"],
    ["kiln.log", [[40, 40]], "2018-06-12T10:00:03.500000Z", "batch 40 cracked"],
  ]);
  assert.equal(await page.getByRole("combobox", { name: "Query" }).inputValue(), "cracked");
}

test("a filtered snapshot opens offline as the same records, masked, with nothing of the others", async ({ page, diskFile }) => {
  const log = klogLine(0, "left-out since 2019-03-14T09:00:00+02:00") + kilnLog(300) + klogLine(301, `cracked ${HOSTILE}`);
  await openText(page, log + klogLine(302, "cracked, password=hunter2-secret"), "<img src=x onerror=ran=1>javascript:.log");
  await call(page, "show", { line: 1 });
  await writeNote(page, "left-out note");
  await call(page, "show", { query: "cracked", line: 201 });
  await writeNote(page, `${HOSTILE} hunter2-secret`);
  const expected = JSON.parse(JSON.stringify(await records(page, "cracked")).replaceAll("hunter2-secret", "[masked]"));
  assert.match(expected[0].time, /^2019-03-14T07/);

  await share(page, "Snapshot");
  const { text } = await downloaded(page, "Save");
  assert.equal(payloadOf(text).match(/hunter2|left-out|fired/)?.[0], undefined);
  await page.context().setOffline(true);
  await page.goto(pathToFileURL(await diskFile("snapshot.html", text)).href);
  await becomes(() => selectedLines(page), [201]);
  await page.getByRole("button", { name: "Help" }).click();
  await page.getByText("Licences", { exact: true }).click();
  await page.getByText(/yew v.*Permission is hereby granted/s).waitFor();
  await page.keyboard.press("Escape");
  assert.deepEqual(await records(page), expected);
  await becomes(() => page.locator(".row-note").allInnerTexts(), [`${HOSTILE} [masked]`]);
  assert.equal(await page.evaluate(() => "ran" in window), false);

  await call(page, "show", { query: "batch" });
  await becomes(async () => page.url().includes("#q=batch"), true);
  await page.reload();
  await row(page, 201).waitFor({ timeout: 120_000 });
  await becomes(() => recordCount(page), "3 of 5 records");
  await (await share(page, "Snapshot")).getByLabel("Whole log").check();
  await page.goto(pathToFileURL(await diskFile("again.html", (await downloaded(page, "Save")).text)).href);
  await row(page, 201).waitFor({ timeout: 120_000 });
  await becomes(() => recordCount(page), "3 of 5 records");
  assert.deepEqual(await records(page), expected);
});

test("an excerpt link holds the selection, with stand-ins if asked for", async ({ page, site }) => {
  await openText(page, kilnLog(500, " for 10.9.8.7"));
  await call(page, "show", { line: 398 });
  await row(page, 401).click({ modifiers: ["Shift"] });
  const expected = JSON.stringify(await records(page, "line>=398 line<=401")).replaceAll("10.9.8.7", "198.18.0.1");
  const dialog = await share(page, "Excerpt link");
  await dialog.getByLabel("Replace addresses").check();
  await dialog.getByText("IP addresses").waitFor();
  const link = await dialog.getByLabel("Link", { exact: true }).inputValue();
  assert.match(link.slice(site.url.length), /^#excerpt=[\w-]+&v=1$/);
  await page.keyboard.press("Escape");

  await page.goto(link);
  await becomes(() => recordCount(page), "4 records");
  assert.deepEqual(await records(page), JSON.parse(expected));
  assert.equal(page.url(), link);
});

test("the wiki's iframe shows the filtered view, of a local log and of a hosted one", async ({ page, site, otherSite }) => {
  const showsCracks = async (/** @type {string} */ html, /** @type {string} */ count) => {
    const wiki = await page.context().newPage();
    await wiki.goto(offerPage(otherSite, "/wiki", html));
    await wiki.frameLocator("iframe").locator(".embedded .record-count", { hasText: count }).waitFor();
    await wiki.close();
  };
  await openText(page, kilnLog(500));
  await call(page, "show", { query: '"cracked"' });
  await (await share(page, "Embed in a wiki")).locator(".primary:focus").waitFor();
  await page.keyboard.press("Enter");
  await page.getByText("Copied 5 records").waitFor();
  await showsCracks(await clipboard(page), "5 records");

  await call(page, "open", { url: offer(site, "/kiln.log", kilnLog(300)) });
  await call(page, "show", { query: '"cracked"' });
  await share(page, "Embed in a wiki");
  await page.getByText("Copied an iframe").waitFor();
  await showsCracks(await clipboard(page), "3 of 300 records");
}, WITH_CLIPBOARD);

test("too much for a link, a damaged link and one that unpacks without end each get a message", async ({ page, site }) => {
  await openText(page, Array.from({ length: 400 }, (_, n) => klogLine(n, randomBytes(40).toString("hex"))).join(""));
  await (await share(page, "Excerpt link")).getByText("do not fit in a link of 16,000 characters").waitFor();
  await page.keyboard.press("Escape");
  const packed = (/** @type {string | Buffer} */ data) => `excerpt=${gzipSync(data).toString("base64url")}`;
  for (const [link, message] of [
    [String(await fixture("excerpt-1.txt")).slice(0, 200), "damaged or was cut short"],
    [packed(Buffer.alloc(60 << 20)), "unpacks to more than the limit"],
    [packed('{"version":2}\n'), "made by a newer logpane"],
    ["excerpt=!", "damaged or was cut short"],
  ]) {
    await page.goto(`${site.url}#${link}`);
    await page.getByText(message).waitFor();
  }
  assert.equal(await recordCount(page), "400 records");
});

test("an excerpt link of the first version opens", async ({ page, site }) => {
  await page.goto(`${site.url}#${String(await fixture("excerpt-1.txt")).trim()}`);
  await assertFixtureShows(page);
});

test(
  "a snapshot of the first version opens, and one that was cut short says so",
  async ({ page, diskFile }) => {
    const payload = await fixture("snapshot-1.gz");
    await page.goto(pathToFileURL(await diskFile("whole.html", await snapshotWith(payload))).href);
    await assertFixtureShows(page);
    await page.goto(pathToFileURL(await diskFile("cut.html", await snapshotWith(payload.subarray(0, 99)))).href);
    await page.getByText("This snapshot is damaged or was cut short").waitFor();
  },
  { blank: true },
);
