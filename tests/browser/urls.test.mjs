import assert from "node:assert/strict";
import { once } from "node:events";
import { gzipSync } from "node:zlib";
import { klog, test } from "./harness.mjs";
import { LOG, allowOrigin, offer, offerPage } from "./hosts.mjs";

const FAILED_REQUESTS = { allowErrors: /Failed to load resource|Content Security Policy|CORS policy/ };
const open = (page, ...urls) => page.evaluate((urls) => logpane.open(urls.map((url) => ({ url }))), urls);
const names = (summary) => summary.files.map((file) => file.name);

/** Sends `start` of a longer body, and gives the response once it is asked for. */
function offerStart(site, path, start) {
  return new Promise((resolve) =>
    site.routes.set(path, (_, response) => {
      response.writeHead(200, { "content-length": start.length * 4 }).write(start);
      resolve(response);
    }),
  );
}

test("URLs open with the viewer's cookies, packed or not, under names that tell them apart", async ({ page, site, context }) => {
  await context.addCookies([{ name: "session", value: "yes", url: site.url }]);
  site.routes.set("/a/now.log", (request, response) => response.end(request.headers.cookie === "session=yes" ? LOG : ""));
  offer(site, "/b/now.log", gzipSync(LOG), { "content-encoding": "gzip" });
  offer(site, "/old%20one.log.gz", gzipSync(LOG));
  offer(site, "/get", LOG, { "content-disposition": 'attachment; filename="named.log"', "content-type": "text/html" });
  const summary = await open(page, "/a/now.log", "b/now.log", `${site.url}old one.log.gz`, "/get?id=7");
  assert.equal(summary.records, 12);
  assert.deepEqual(names(summary).map((name) => name.replace(".gz", "")), ["a/now.log", "b/now.log", "old one.log", "named.log"]);
});

test("a log of several parts arrives whole, and an addition waits its turn", async ({ page, site }) => {
  offer(site, "/long.log", klog(0, 20_000, "x".repeat(900)));
  const summary = await page.evaluate((data) => {
    logpane.open({ url: "/long.log" });
    return logpane.add({ name: "more.log", data });
  }, LOG);
  assert.deepEqual([names(summary), summary.records, summary.warnings], [["long.log", "more.log"], 20_003, []]);
});

test(
  "each failure names its cause and a way out",
  async ({ page, site, otherSite, visit }) => {
    const elsewhere = offer(otherSite, "/api.log", LOG);
    offerPage(site, "/login", "<h1>Sign in</h1>");
    site.routes.set("/hang-up", (request) => request.socket.destroy());
    const fails = async (url, words) => {
      await assert.rejects(open(page, url), words);
      assert.match(await page.locator(".notice.failure").innerText(), words);
    };
    await fails("/gone.log?token=hush", /gone\.log was not found \(HTTP 404\)\. Check the address/);
    await fails(offer(site, "/401", "", {}, 401), /sign in \(HTTP 401\)/);
    await fails(offer(site, "/403", "", {}, 403), /refused to you \(HTTP 403\).*ask for access/);
    await fails(offer(site, "/503", "", {}, 503), /HTTP 503/);
    await fails("/login", /is a web page, not a log/);
    await fails(offer(site, "/private.log", "", { location: "/login" }, 302), /in place of the log, probably to sign in/);
    await fails("/hang-up", /could not be reached/);
    await fails(elsewhere, new RegExp(`add ${new URL(elsewhere).origin} to connect-src`));
    await fails(offer(site, "/stored.log", "", { location: elsewhere }, 302), /redirects to another origin.*<log-pane src>/);
    await fails("javascript:void 0", /not an http or https address/);
    assert.equal(await page.getByRole("link", { name: "Visit the address" }).count(), 0);
    assert.deepEqual(otherSite.requests, []);

    await allowOrigin(site, otherSite.url);
    await visit();
    await fails(elsewhere, /\(CORS\).*Access-Control-Allow-Origin/);
    offer(otherSite, "/api.log", LOG, { "access-control-allow-origin": "*" });
    await page.getByRole("button", { name: "Try again" }).click();
    await page.locator(".record-count", { hasText: "3 records" }).waitFor();
  },
  FAILED_REQUESTS,
);

for (const [ending, words, end] of [
  ["a dropped connection", /The connection dropped/, (_, response) => response.destroy()],
  ["Cancel", /was cancelled/, (page) => page.locator(".download").getByRole("button", { name: "Cancel" }).click()],
]) {
  test(
    `after ${ending}, what arrived is shown with a warning`,
    async ({ page, site }) => {
      const response = offerStart(site, "/slow.log", klog(0, 50));
      const opening = open(page, "/slow.log");
      await page.locator(".download progress:not([value='0'])").waitFor();
      await end(page, await response);
      const { records, warnings } = await opening;
      assert.deepEqual([records, warnings.map(({ file, kind }) => [file, kind])], [50, [["slow.log", "truncated"]]]);
      assert.match(await page.locator(".notice.warning").innerText(), words);
    },
    FAILED_REQUESTS,
  );
}

test("opening something else ends a download", async ({ page, site }) => {
  const response = offerStart(site, "/slow.log", klog(0, 50));
  const refused = assert.rejects(open(page, "/slow.log"), /replaced by a newer request/);
  const closed = once(await response, "close");
  await page.evaluate((data) => logpane.open({ name: "new.log", data }), LOG);
  await Promise.all([refused, closed]);
  assert.deepEqual(names(await page.evaluate(() => logpane.summary())), ["new.log"]);
  assert.equal(await page.locator(".download").count(), 0);
});
