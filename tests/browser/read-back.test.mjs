// A page of another origin reads back only the bytes that it handed over.
import assert from "node:assert/strict";
import { eventually, klog, test } from "./harness.mjs";
import { CLIENT, LOG, call, embed, offer, offerPage } from "./hosts.mjs";

const BLANK = { blank: true };
const OWN = { name: "own.log", data: LOG };
const PRIVATE = klog(0, 5, "hush");
const READS = [
  ["summary"],
  ["records"],
  ["records", { query: "(" }],
  ["stats", "| stats count by file"],
  ["patterns"],
  ["findings"],
  ["show", { file: "no such file" }],
  ["show", { line: 1 }],
  ["add", 7],
  ["open", []],
  ["no such method"],
];

async function assertBlind(host) {
  for (const [method, params] of READS) {
    const answer = await call(host, method, params);
    assert.deepEqual(answer, { logpane: 1, id: answer.id, result: null }, method);
  }
}

async function assertHeardNothingPrivate(page) {
  const heard = await page.evaluate(() => globalThis.heard);
  assert.doesNotMatch(JSON.stringify(heard), /hush/);
  assert.deepEqual(heard.filter((message) => "event" in message), [{ logpane: 1, event: "ready" }]);
}

async function userOpens(frame, path, records) {
  await frame.locator("#file-input").setInputFiles(path);
  await frame.locator(".log-title", { hasText: "hush" }).waitFor();
  if (records) await frame.locator(".record-count", { hasText: `${records} records` }).waitFor();
}

test(
  "it reads its own bytes, and not the file that the user opens after them",
  async ({ page, site, otherSite, diskFile }) => {
    const frame = await embed(page, otherSite, site.url);
    assert.equal((await call(page, "open", OWN)).result.records, 3);
    assert.equal((await call(page, "records", { query: "level=error" })).result.records[0].line, 3);
    assert.match((await call(page, "show", { file: "other.log" })).error, /No open file is named/);

    await userOpens(frame, await diskFile("hush.log", PRIVATE), 5);
    await assertBlind(page);
    assert.equal((await call(page, "add", OWN)).result, null);
    await frame.locator(".record-count", { hasText: "8 records" }).waitFor();
    assert.equal((await call(page, "show", { query: "bin-3" })).result, null);
    await frame.locator(".record-count", { hasText: "1 of 8" }).waitFor();
    await assertBlind(page);

    assert.equal((await call(page, "open", OWN)).result.records, 3);
    await assertHeardNothingPrivate(page);
  },
  BLANK,
);

test(
  "calls that overlap with the user's file get nothing of it",
  async ({ page, site, otherSite, diskFile }) => {
    const frame = await embed(page, otherSite, site.url);
    const path = await diskFile("hush.log", klog(0, 60_000, "hush"));
    await page.evaluate((data) => {
      globalThis.pending = Promise.all([
        globalThis.call("open", { name: "long.log", data: data.repeat(300_000) }),
        globalThis.call("records", { query: "/shelf|hush/" }),
      ]);
    }, LOG);
    await userOpens(frame, path);
    assert.equal((await page.evaluate(() => globalThis.pending))[0].result, null);

    for (const first of [["open", OWN], ["close"]]) {
      const burst = [first, ["summary"], ["patterns"], ["records"], ["findings"]];
      await page.evaluate((burst) => Promise.all(burst.map((one) => globalThis.call(...one))), burst);
      await eventually(async () => assert.equal(await frame.locator(".log-title", { hasText: "hush" }).count(), 0));
      await userOpens(frame, path);
    }
    await assertHeardNothingPrivate(page);
  },
  BLANK,
);

test(
  "it can have a URL shown, and cannot even tell whether that exists",
  async ({ page, site, otherSite }) => {
    offer(site, "/private.log", PRIVATE);
    site.routes.set("/silent.log", () => {});
    const frame = await embed(page, otherSite, site.url);
    for (const method of ["open", "add"]) {
      for (const [url, shown] of [["/private.log", ".log-title"], ["/gone.log", ".failure"], ["/silent.log", ".download"]]) {
        assert.equal((await call(page, "open", OWN)).result.records, 3);
        assert.equal((await call(page, method, { url })).result, null);
        await frame.locator(shown).waitFor();
        await assertBlind(page);
      }
    }
    await assertHeardNothingPrivate(page);
  },
  { ...BLANK, allowErrors: /404/ },
);

test(
  "opaque origins are told apart by their window",
  async ({ page, site, otherSite }) => {
    const sandboxed = `<iframe sandbox="allow-scripts" src="${offerPage(otherSite, "/guest", CLIENT)}"></iframe>`;
    await embed(page, otherSite, site.url, "", sandboxed.repeat(2));
    const [first, second] = page.frames().slice(2);
    const ask = (guest, ...one) => guest.evaluate(([method, params]) => globalThis.call(method, params, parent[0]), one);
    assert.equal((await ask(first, "open", OWN)).result.records, 3);
    assert.equal((await ask(second, "summary")).result, null);
    assert.equal((await call(page, "summary")).result, null);
    assert.equal((await ask(first, "summary")).result.records, 3);
    assert.equal((await ask(second, "add", OWN)).result, null);
    assert.equal((await ask(first, "summary")).result, null);
  },
  BLANK,
);

test(
  "a sandboxed viewer does not take an opaque page for its own origin",
  async ({ page, site, diskFile }) => {
    const inner = `${CLIENT}<iframe src="${site.url}logpane.html"></iframe>`;
    await page.goto(offerPage(site, "/outer", `<iframe sandbox="allow-scripts" src="${offerPage(site, "/inner", inner)}"></iframe>`));
    const [, host, viewer] = page.frames();
    await host.waitForFunction(() => globalThis.heard.length > 0);
    assert.equal((await call(host, "open", OWN)).result.records, 3);
    await userOpens(viewer, await diskFile("hush.log", PRIVATE), 5);
    await assertBlind(host);
  },
  BLANK,
);

test(
  "a page of the viewer's own origin reads everything",
  async ({ page, site }) => {
    await embed(page, site, site.url);
    assert.equal((await call(page, "open", { url: offer(site, "/api.log", LOG) })).result.records, 3);
  },
  BLANK,
);

test(
  "its findings come from the built-in rules, while the user's files get the user's",
  async ({ page, site, otherSite, diskFile }) => {
    const rules = [{ id: "hush", severity: "problem", title: "hush rule", phrases: ["Filled"] }];
    await page.evaluate((rules) => localStorage.setItem("logpane.settings", JSON.stringify({ version: 1, value: { rules } })), rules);
    const frame = await embed(page, otherSite, site.url);
    const titles = () => frame.evaluate(async () => (await logpane.findings()).map((finding) => finding.title));
    for (let round = 0; round < 2; round++) {
      await call(page, "open", OWN);
      assert.deepEqual((await call(page, "findings")).result.map((finding) => finding.title), ["The shelf fell over"]);
      assert.equal((await call(page, "records", { query: "is:problem" })).result.total, 1);
      await userOpens(frame, await diskFile("hush.log", PRIVATE), 5);
      await eventually(async () => assert.deepEqual(await titles(), ["hush rule"]));
    }
    await assertHeardNothingPrivate(page);
  },
);
