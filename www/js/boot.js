// Checks the browser, fetches the code and starts the app.
import startApp from "./app.js";

/**
 * The one place that knows where the code comes from.
 * @param {string} name
 */
async function load(name) {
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
  const compile = async (/** @type {string} */ name) => WebAssembly.compile(await load(name));
  const [app, module, script] = await Promise.all([
    compile("app_bg.wasm"),
    compile("worker_bg.wasm"),
    load("worker.js"),
  ]);
  globalThis.logpaneWorkerCode = { module, script: new Blob([script], { type: "text/javascript" }) };
  await startApp({ module_or_path: app });
}

const notice = /** @type {HTMLElement} */ (document.getElementById("boot"));
notice.textContent = "Loading logpane…";
start().then(
  () => notice.remove(),
  (error) => {
    notice.setAttribute("role", "alert");
    notice.textContent = `logpane cannot start: ${error.message}`;
    document.body.replaceChildren(notice);
  },
);
