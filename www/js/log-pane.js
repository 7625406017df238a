// Defines <log-pane>: a frame of the viewer, fed by the page around it. log-pane.d.ts describes it.
import { requestLog } from "./request.js";

const METHODS = ["open", "add", "close", "summary", "records", "stats", "patterns", "findings", "show"];
const ATTRIBUTES = ["src", "query", "line", "theme"];
/** How long a frame that has loaded may stay silent. */
const PATIENCE_MILLIS = 30_000;

const STYLES = new CSSStyleSheet();
STYLES.replaceSync(`
  :host { display: block; box-sizing: border-box; height: 480px; border: 1px solid #8886; border-radius: 6px; overflow: hidden }
  :host([hidden]) { display: none }
  iframe { display: block; width: 100%; height: 100%; border: 0 }`);

/** One frame of the viewer, and the calls to it. */
class Frame {
  element = Object.assign(document.createElement("iframe"), { allow: "clipboard-write; fullscreen" });
  /** @type {Map<unknown, { resolve(value: unknown): void, reject(error: Error): void }>} */
  #callers = new Map();
  #lastId = 0;
  #origin;
  #ended = new AbortController();
  ready = this.#answerTo("ready");

  /**
   * @param {URL} url
   * @param {() => void} onReload
   */
  constructor(url, onReload) {
    // Frames of a sandboxed page, and files, have an opaque origin.
    this.#origin = window.origin === "null" || url.protocol === "file:" ? "*" : url.origin;
    this.element.src = url.href;
    const silent = new Error(`No logpane viewer answers at ${url.href.split("#")[0]}.`);
    this.element.onload = () => setTimeout(() => this.#callers.get("ready")?.reject(silent), PATIENCE_MILLIS);
    const onMessage = (/** @type {MessageEvent} */ { source, origin, data }) => {
      if (source !== this.element.contentWindow || data?.logpane !== 1 || !["*", origin].includes(this.#origin)) return;
      const id = data.event ? "ready" : data.id;
      const caller = this.#callers.get(id);
      this.#callers.delete(id);
      if (!caller && data.event === "ready") onReload();
      else if ("error" in data) caller?.reject(new Error(data.error));
      else caller?.resolve(data.result);
    };
    addEventListener("message", onMessage, { signal: this.#ended.signal });
  }

  /**
   * @param {string} method
   * @param {unknown} params
   * @param {Transferable[]} transfer
   */
  call(method, params, transfer = []) {
    this.#ended.signal.throwIfAborted();
    const id = ++this.#lastId;
    this.element.contentWindow?.postMessage({ logpane: 1, id, method, params }, this.#origin, transfer);
    return this.#answerTo(id);
  }

  end() {
    this.element.remove();
    this.#ended.abort(new Error("The <log-pane> was removed or reloaded."));
    for (const { reject } of this.#callers.values()) reject(this.#ended.signal.reason);
  }

  /** @param {unknown} id */
  #answerTo(id) {
    return new Promise((resolve, reject) => this.#callers.set(id, { resolve, reject }));
  }
}

export class LogPane extends HTMLElement {
  static observedAttributes = ATTRIBUTES;

  /** @type {Frame | undefined} */
  #frame;
  /**
   * The next call is sent when this settles, which keeps calls in order.
   * @type {Promise<unknown>}
   */
  #turn = Promise.resolve();
  /** Aborts the requests for a log that is no longer wanted. */
  #log = new AbortController();
  /**
   * Settles when the log of `src` or the text is open and shown.
   * @type {Promise<unknown>}
   */
  #loaded = Promise.resolve();
  #changed = new Set();
  #visibility = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.#start(), {
    rootMargin: "200px",
  });

  constructor() {
    super();
    this.attachShadow({ mode: "open" }).adoptedStyleSheets = [STYLES];
    const watch = { childList: true, characterData: true, subtree: true };
    new MutationObserver(() => this.hasAttribute("src") || this.attributeChangedCallback("src")).observe(this, watch);
  }

  connectedCallback() {
    this.#visibility.observe(this);
  }

  disconnectedCallback() {
    this.#visibility.disconnect();
    this.#stop();
  }

  /**
   * @param {string} name
   * @param {string | null} [before]
   * @param {string | null} [now]
   */
  attributeChangedCallback(name, before, now) {
    if (!this.#frame || (before !== undefined && before === now)) return;
    this.#changed.add(name);
    queueMicrotask(() => this.#applyChanges());
  }

  #start() {
    if (this.#frame) return this.#frame;
    if (!this.isConnected) throw new Error("The <log-pane> is not in a page.");
    const viewer = this.getAttribute("viewer");
    const url = viewer ? new URL(viewer, document.baseURI) : new URL("index.html", import.meta.url);
    const theme = this.getAttribute("theme");
    url.hash = new URLSearchParams({ embed: "1", ...(theme && { theme }) }).toString();
    const frame = (this.#frame = new Frame(url, () => (this.#stop(), this.#start())));
    frame.element.title = this.getAttribute("aria-label") ?? "Log viewer";
    this.shadowRoot?.append(frame.element);
    const ready = frame.ready.then(() => this.#emit("ready"));
    if (this.#source()) this.#load();
    else ready.catch((error) => frame === this.#frame && this.#emit("error", error));
    ready.catch(() => {});
    return frame;
  }

  #stop() {
    this.#log.abort();
    this.#frame?.end();
    this.#frame = undefined;
  }

  #applyChanges() {
    const changed = this.#changed;
    this.#changed = new Set();
    if (!this.#frame) return;
    const report = (/** @type {Error} */ error) => this.#emit("error", error);
    if (changed.has("theme")) this.#send("theme", this.getAttribute("theme") || "system").catch(report);
    if (changed.has("src")) this.#load();
    else if (changed.has("query") || changed.has("line")) this.#loaded = this.#call("show", this.#view()).catch(report);
  }

  #source() {
    const url = this.getAttribute("src");
    const text = (this.querySelector("pre, script, textarea") ?? this).textContent;
    return url ? { url } : text.trim() && { name: "log", data: text.replace(/^\n/, "").replace(/\n[ \t]+$/, "\n") };
  }

  #view() {
    return { query: this.getAttribute("query") ?? "", line: Number(this.getAttribute("line")) || undefined };
  }

  #load() {
    const source = this.#source();
    const opened = this.#send(source ? "open" : "close", source);
    const { signal } = this.#log;
    const show = async (/** @type {unknown} */ summary) => {
      if (!source || signal.aborted) return;
      await this.#send("show", this.#view());
      if (!signal.aborted) this.#emit("load", summary);
    };
    this.#loaded = opened.then(show).catch((error) => signal.aborted || this.#emit("error", error));
  }

  /**
   * A call from the page. Unless it replaces the log, it waits for the one that is loading.
   * @param {string} method
   * @param {unknown} params
   */
  async #call(method, params) {
    this.#start();
    this.#applyChanges();
    if (method !== "open" && method !== "close") await this.#loaded;
    return this.#send(method, params);
  }

  /**
   * @param {string} method
   * @param {unknown} params
   */
  async #send(method, params) {
    const frame = this.#start();
    if (method === "open" || method === "close") {
      this.#log.abort();
      this.#log = new AbortController();
    }
    const { signal } = this.#log;
    const sending = Promise.all([frame.ready, this.#turn]).then(async () => {
      if (method !== "open" && method !== "add") return [frame.call(method, params)];
      const sources = await Promise.all([params].flat().map((source) => fetched(source, signal)));
      const bodies = sources.flatMap((source) => source?.outcome?.body ?? []);
      if (signal.aborted) throw new Error("Cancelled, or replaced by a newer request.");
      return [frame.call(method, sources, bodies)];
    });
    this.#turn = sending.catch(() => {});
    return (await sending)[0];
  }

  /**
   * @param {string} name
   * @param {unknown} [detail]
   */
  #emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  static {
    for (const method of METHODS) {
      /**
       * @this {LogPane}
       * @param {unknown} params
       */
      function value(params) {
        return this.#call(method, params);
      }
      Object.defineProperty(this.prototype, method, { value });
    }
    for (const name of ATTRIBUTES) {
      Object.defineProperty(this.prototype, name, {
        get() {
          return this.getAttribute(name);
        },
        set(value) {
          if (value === null || value === undefined) this.removeAttribute(name);
          else this.setAttribute(name, value);
        },
      });
    }
  }
}

/**
 * Makes the request of a `{ url }` source here, with this page's login. The frame gets the body as a stream.
 * @param {any} source
 * @param {AbortSignal} signal
 */
async function fetched(source, signal) {
  if (typeof source?.url !== "string") return source;
  const url = URL.parse(source.url, document.baseURI)?.href ?? source.url;
  return { url, outcome: await requestLog(url, signal) };
}

if (!customElements.get("log-pane")) customElements.define("log-pane", LogPane);
