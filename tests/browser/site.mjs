// The built site in a browser: what the tests and the benchmark share.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { chromium } from "playwright-core";
// Later versions send commands that Firefox ESR does not know yet.
import { firefox } from "playwright-for-firefox";

const DIST = new URL("../../dist/", import.meta.url);
const SUB_PATH = "/wiki/logpane/";
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

export const LAUNCH_OPTIONS = { executablePath: process.env.LOGPANE_BROWSER, args: ["--disable-gpu", "--disable-quic"] };

/** Its path, when the tests run in Firefox. */
export const FIREFOX = process.env.LOGPANE_IN_FIREFOX;

/** @returns {Promise<import("playwright-core").Browser>} */
export function launch() {
  // That channel speaks WebDriver BiDi, and so drives a stock Firefox.
  if (FIREFOX) return /** @type {Promise<any>} */ (firefox.launch({ channel: "moz-firefox", executablePath: FIREFOX }));
  return chromium.launch(LAUNCH_OPTIONS);
}

/**
 * @typedef {object} Site
 * @property {string} url The viewer at the root of the origin.
 * @property {string} subPathUrl The viewer further down.
 * @property {Map<string, import("node:http").RequestListener>} routes Further paths to answer.
 * @property {string[]} requests The path of each request so far.
 * @property {import("node:http").Server} server
 */

/**
 * Serves dist/ on a free loopback port.
 * @returns {Promise<Site>}
 */
export async function serve() {
  /** @type {Site["routes"]} */
  const routes = new Map();
  /** @type {string[]} */
  const requests = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "/", "http://localhost").pathname;
    requests.push(path);
    const route = routes.get(path);
    if (route) return route(request, response);
    const name = path.slice(path.startsWith(SUB_PATH) ? SUB_PATH.length : 1) || "index.html";
    try {
      const body = await readFile(new URL(`./${name}`, DIST));
      response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body);
    } catch {
      response.writeHead(404).end("Not found");
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  return { url: `${origin}/`, subPathUrl: origin + SUB_PATH, routes, requests, server };
}

/**
 * Loads the viewer, and waits until its script API exists.
 * @param {import("playwright-core").Page} page
 * @param {string} url
 */
export async function visit(page, url) {
  await page.goto(url);
  await page.waitForFunction(() => "logpane" in window);
  // Under remote control, and only there, Firefox leaves about one worker in twelve unstarted.
  for (let tries = 0; FIREFOX && tries < 15 && !(await engineAnswers(page, 1000 + 400 * tries)); tries++) {
    await page.reload();
    await page.waitForFunction(() => "logpane" in window);
  }
}

/**
 * @param {import("playwright-core").Page} page
 * @param {number} millis
 */
function engineAnswers(page, millis) {
  return page.evaluate(
    (millis) => Promise.race([Reflect.get(window, "logpane")?.summary(), new Promise((resolve) => setTimeout(resolve, millis))]),
    millis,
  );
}

/**
 * Gives the page `File`s that are backed by the disk, as a picker would.
 * @param {import("playwright-core").Page} page
 * @param {string | string[]} paths
 */
export async function pickFiles(page, paths) {
  const input = await page.evaluateHandle(() =>
    Object.assign(document.createElement("input"), { type: "file", multiple: true }),
  );
  await input.setInputFiles(paths);
  return input.evaluateHandle((picker) => Array.from(picker.files ?? []));
}

/**
 * Opens files on disk through the script API, and gives the summary.
 * @param {import("playwright-core").Page} page
 * @param {string | string[]} paths
 */
export async function openFromDisk(page, paths) {
  return page.evaluate((files) => Reflect.get(window, "logpane")?.open(files), await pickFiles(page, paths));
}
