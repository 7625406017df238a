// The browser itself keeps the page and its workers from sending anything to another origin.
import assert from "node:assert/strict";
import { test } from "./harness.mjs";

const BLOCKED = { blank: true, allowErrors: /Content Security Policy/ };

/** Runs in a page or a worker. */
async function connect(url) {
  const fetched = await fetch(url, { method: "POST", body: "log", mode: "no-cors" }).then(Boolean, () => false);
  const socket = new WebSocket(url.replace("http", "ws"));
  if (socket.readyState !== WebSocket.CLOSED) await new Promise((resolve) => (socket.onerror = resolve));
  if (globalThis.importScripts) await (async () => globalThis.importScripts(url))().catch(() => {});
  return fetched;
}

/** Gives the directives that were violated. */
function loadResources(url) {
  const violated = new Set();
  document.body.insertAdjacentHTML(
    "beforeend",
    `<img src="${url}"><iframe src="${url}"></iframe><link rel="stylesheet" href="${url}">
     <form action="${url}" method="post"></form>`,
  );
  new FontFace("remote", `url(${url})`).load().catch(() => {});
  import(url).catch(() => {});
  navigator.sendBeacon(url, "log");
  document.querySelector("body > form").submit();
  return new Promise((resolve) =>
    document.addEventListener("securitypolicyviolation", (event) => {
      if (violated.add(event.effectiveDirective.split("-")[0]).size === 7) resolve([...violated].sort());
    }),
  );
}

for (const file of ["index.html", "logpane.html"]) {
  test(
    `${file} and its workers reach no other origin`,
    async ({ page, site, otherSite, visit }) => {
      let connections = 0;
      otherSite.server.on("request", () => connections++).on("upgrade", (_, socket) => (connections++, socket.destroy()));
      await visit(site.url + file);
      while (page.workers().length < 3) await page.waitForEvent("worker");
      for (const scope of [page, ...page.workers()]) assert.equal(await scope.evaluate(connect, otherSite.url), false);
      const violated = await page.evaluate(loadResources, otherSite.url);
      assert.deepEqual(violated, ["connect", "font", "form", "frame", "img", "script", "style"]);
      assert.equal(connections, 0);
      assert.equal(await page.workers()[0].evaluate(async (url) => (await fetch(url)).status, site.url), 200);
    },
    BLOCKED,
  );
}
