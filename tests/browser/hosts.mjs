// Pages that embed the viewer, and servers of logs.
import { readFile } from "node:fs/promises";

export const DIST = new URL("../../dist/", import.meta.url);
export const GITLAB_SANDBOX = "allow-scripts allow-popups allow-same-origin";

export const LOG = `I0309 10:00:00.000000       1 shelf.go:42] Filled the shelf
W0309 10:00:01.000000       1 shelf.go:57] The shelf leans
E0309 10:00:02.000000       1 shelf.go:63] The shelf fell over
`;

/** Answers `path` on `site` with fixed content, and gives its URL. */
export function offer(site, path, body, headers = {}, status = 200) {
  site.routes.set(path, (_, response) => response.writeHead(status, headers).end(body));
  return new URL(path, site.url).href;
}

export function offerPage(site, path, html) {
  return offer(site, path, `<!doctype html><link rel="icon" href="data:,">${html}`, { "content-type": "text/html" });
}

/** Serves the viewer as a host would who has added `origin` to its policy. */
export async function allowOrigin(site, origin) {
  const html = await readFile(new URL("index.html", DIST), "utf8");
  offer(site, "/", html.replace("connect-src 'self'", `connect-src 'self' ${origin}`), { "content-type": "text/html" });
}

/** For a host's page: keeps all messages in `heard`, and defines `call(method, params, frame)`. */
export const CLIENT = `<script>
  var heard = [], calls = 0;
  addEventListener("message", (event) => heard.push(event.data));
  var call = (method, params, frame = frames[0]) => new Promise((resolve) => {
    const id = ++calls;
    addEventListener("message", ({ data }) => data.id === id && resolve(data));
    frame.postMessage({ logpane: 1, id, method, params }, "*");
  });
</script>`;

/** Shows a page of `host` with the viewer in a frame, and gives that frame once it has said that it is ready. */
export async function embed(page, host, url, attributes = "", more = "") {
  await page.goto(offerPage(host, "/wiki", `${CLIENT}<iframe src="${url}" width="900" height="500" ${attributes}></iframe>${more}`));
  await page.waitForFunction(() => globalThis.heard.some((message) => message.event === "ready"));
  return page.frames()[1];
}

export function call(page, method, params) {
  return page.evaluate(([method, params]) => globalThis.call(method, params), [method, params]);
}
