// Checks the browser, gathers the code and starts the app. The site and the single file both run this.
import { requestLog } from "./request.js";
/* global logpaneStart */

const FILES = ["viewer.js", "viewer_bg.wasm", "styles.css", "shell.html", "licences.txt"];

/** In the single file, each file is base64 in inert elements, which www/src/viewer_html.rs describes. */
const isSingleFile = document.querySelector("script[data-file]") !== null;

/** @param {string} name */
function takeEmbedded(name) {
  const parts = [...document.querySelectorAll(`script[data-file="${name}"]`)].map((element) => {
    element.remove();
    const base64 = element.textContent.trim();
    // A file that was cut short ends anywhere.
    const text = atob(base64.slice(0, base64.length - (base64.length % 4)));
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    return new Blob([bytes]);
  });
  return parts.length > 0 ? new Blob(parts) : undefined;
}

/** @param {string} name */
async function load(name) {
  if (isSingleFile) {
    const stream = (takeEmbedded(name) ?? new Blob()).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).arrayBuffer().catch(() => {
      throw new Error("this file is incomplete. Download it again.");
    });
  }
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name} could not be loaded (HTTP ${response.status}). Reload the page.`);
  return response.arrayBuffer();
}

/** A module with one function, which has a local of type v128. */
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 6, 1, 4, 1, 1, 123, 11];

/** @type {Record<string, () => unknown>} */
const NEEDS = {
  "WebAssembly with SIMD": () => WebAssembly.validate(new Uint8Array(SIMD_PROBE)),
  "Web Workers": () => Worker,
  "byte streams (BYOB readers)": () => new Blob().stream().getReader({ mode: "byob" }),
};

/** @param {() => unknown} probe */
function fails(probe) {
  try {
    return !probe();
  } catch {
    return true;
  }
}

async function start() {
  const missing = Object.keys(NEEDS).filter((name) => fails(NEEDS[name]));
  if (missing.length > 0) {
    throw new Error(`this browser lacks ${missing.join(" and ")}. Use a current Chrome, Edge or Firefox.`);
  }
  const entry = async (/** @type {string} */ name) => /** @type {const} */ ([name, await load(name)]);
  const files = new Map(await Promise.all(FILES.map(entry)));
  const bytes = (/** @type {string} */ name) => /** @type {ArrayBuffer} */ (files.get(name));
  const script = new Blob([bytes("viewer.js")], { type: "text/javascript" });
  const [module] = await Promise.all([WebAssembly.compile(bytes("viewer_bg.wasm")), import(URL.createObjectURL(script))]);
  document.head.appendChild(document.createElement("style")).append(new TextDecoder().decode(bytes("styles.css")));
  Object.assign(globalThis, {
    logpaneWorkerCode: { module, script },
    logpaneFiles: files,
    logpanePayload: takeEmbedded("payload"),
    logpaneRequest: requestLog,
  });
  await logpaneStart({ module_or_path: module });
}

const notice = /** @type {HTMLElement} */ (document.getElementById("boot"));
notice.textContent = "Loading logpane…";
start().then(
  () => notice.remove(),
  (error) => {
    notice.setAttribute("role", "alert");
    notice.textContent = `logpane cannot start: ${error.message}`;
    document.body.replaceChildren(notice);
    if (parent !== window) parent.postMessage({ logpane: 1, event: "error", error: notice.textContent }, "*");
  },
);
