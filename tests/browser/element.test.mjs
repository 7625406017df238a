import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { eventually, klog, test } from "./harness.mjs";
import { DIST, LOG, offer, offerPage } from "./hosts.mjs";

const BLANK = { blank: true };

/** Shows `html` on the other site. Its `events` lists what the panes have sent. */
async function wiki({ page, site, otherSite }, html) {
  const headers = { "content-type": "text/javascript", "access-control-allow-origin": "*" };
  const script = offer(site, "/log-pane.js", await readFile(new URL("log-pane.js", DIST)), headers);
  const listen = `var events = [];
    for (const type of ["ready", "load", "error"]) {
      document.addEventListener(type, ({ target, detail }) => target.matches("log-pane") &&
        events.push([target.id, type, detail?.records ?? detail?.message].join(" ").trim()), true);
    }`;
  await page.goto(offerPage(otherSite, "/wiki", `<script>${listen}</script><script type="module" src="${script}"></script>${html}`));
}

const events = (page) => page.evaluate(() => globalThis.events);
const heard = (page, event) => eventually(async () => assert.match((await events(page)).join("\n"), event));
const count = (page, id, text) => page.frameLocator(`#${id} iframe`).locator(".record-count", { hasText: text }).waitFor();

test(
  "src is fetched with the host's login, and attributes and calls drive the view",
  async (fixture) => {
    const { page, context, site, otherSite } = fixture;
    await context.addCookies([{ name: "session", value: "yes", url: otherSite.url }]);
    otherSite.routes.set("/api.log", (request, response) => response.end(request.headers.cookie ? LOG : ""));
    offer(otherSite, "/next.log", klog(0, 500));
    await wiki(fixture, `<log-pane id="a" src="/api.log" query="level>=warn" line="3" theme="dark"></log-pane>`);
    const [pane, inside] = [page.locator("#a"), page.frameLocator("#a iframe")];
    assert.equal((await pane.evaluate((pane) => pane.records({ query: "fell" }))).records[0].file, "api.log");
    assert.deepEqual(await events(page), ["a ready", "a load 3"]);
    assert.ok(!site.requests.includes("/api.log"));
    await count(page, "a", "2 of 3");
    assert.match(await inside.locator("[aria-selected=true]", { hasText: "shelf" }).innerText(), /fell over/);
    await inside.locator("html[data-theme=dark]").waitFor();

    await pane.evaluate((pane) => Object.assign(pane, { query: "leans", line: null, theme: "light" }));
    await count(page, "a", "1 of 3");
    await inside.locator("html[data-theme=light]").waitFor();
    await pane.evaluate((pane) => Object.assign(pane, { src: "/next.log", query: "bin-499" }));
    await count(page, "a", "1 of 500");
    await heard(page, /a load 500/);
    await assert.rejects(pane.evaluate((pane) => pane.stats("(")), /Error: /);
    assert.equal((await pane.evaluate((pane) => pane.add({ url: "api.log" }))).records, 503);

    await pane.evaluate((pane) => document.body.appendChild(document.createElement("div")).append(pane));
    await count(page, "a", "1 of 500");
  },
  BLANK,
);

test(
  "several panes load as they come into view, and leave the page's focus, keys, scroll and styles alone",
  async (fixture) => {
    const { page, otherSite } = fixture;
    offer(otherSite, "/api.log", LOG);
    await wiki(
      fixture,
      `<style>iframe, pre { display: none }</style><input autofocus>
       <log-pane id="a" line="2"><pre>${LOG}I0309 10:00:03.000000 1 shelf.go:1] &lt;b&gt;</pre></log-pane>
       <div style="height: 3000px"></div><log-pane id="b" src="/api.log"></log-pane>`,
    );
    await heard(page, /a load 4/);
    await page.keyboard.type("j/?");
    const state = () => [document.querySelector("input").value, scrollY, document.styleSheets.length, history.length];
    assert.deepEqual(await page.evaluate(state), ["j/?", 0, 1, 2]);
    assert.deepEqual([page.frames().length, otherSite.requests], [2, ["/wiki"]]);
    assert.equal((await page.locator("#a").evaluate((pane) => pane.records())).records[3].message, "<b>");

    await page.locator("#a pre").evaluate((pre) => (pre.textContent = "one line"));
    await heard(page, /a load 1/);
    await page.locator("#b").scrollIntoViewIfNeeded();
    await count(page, "b", "3 records");
    assert.equal(await page.evaluate(() => document.activeElement.localName), "input");
  },
  BLANK,
);

test(
  "a src that fails is explained in the pane and in an error event",
  async (fixture) => {
    const { page, site } = fixture;
    await wiki(fixture, `<log-pane id="a" src="/gone.log"></log-pane>`);
    await heard(page, /a error .*gone\.log was not found/);
    assert.match(await page.frameLocator("iframe").locator(".failure").innerText(), /HTTP 404/);
    await page.locator("#a").evaluate((pane, url) => (pane.src = url), offer(site, "/api.log", LOG));
    await heard(page, /a error .*CORS/);
  },
  { ...BLANK, allowErrors: /404|CORS|ERR_FAILED/ },
);

test(
  "src can redirect to object storage, and keeps what arrived of a dropped download",
  async (fixture) => {
    const { page, site, otherSite } = fixture;
    let drop;
    site.routes.set("/bucket/1", (_, response) => {
      response.writeHead(200, { "access-control-allow-origin": "*", "content-length": 9999 }).write(LOG);
      drop = () => response.destroy();
    });
    offer(otherSite, "/api.log", "", { location: `${site.url}bucket/1` }, 302);
    await wiki(fixture, `<log-pane id="a" src="/api.log"></log-pane>`);
    await page.frameLocator("iframe").locator(".download progress:not([value='0'])").waitFor();
    drop();
    const { records, warnings } = await page.locator("#a").evaluate((pane) => pane.summary());
    assert.deepEqual([records, warnings[0].kind], [3, "truncated"]);
  },
  { ...BLANK, allowErrors: /Failed to load resource/ },
);
