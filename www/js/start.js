// Follows wasm-bindgen's glue, in the page and in every worker.
/* global wasm_bindgen */
if (globalThis.document) {
  globalThis.logpaneStart = wasm_bindgen;
} else {
  addEventListener("unhandledrejection", (event) => reportError(event.reason));
  // The first message brings the compiled code.
  addEventListener(
    "message",
    (event) => {
      globalThis.logpaneWorkerCode = event.data;
      wasm_bindgen.initSync({ module: event.data.module });
    },
    { once: true },
  );
  Object.assign(globalThis, {
    logpaneCopyToBlob: (/** @type {Uint8Array<ArrayBuffer>} */ bytes) => new Blob([bytes]),
  });
}
