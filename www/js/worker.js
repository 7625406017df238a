// Follows wasm-bindgen's glue in the script of every worker. The first message brings the compiled code.
/* global wasm_bindgen */
addEventListener("unhandledrejection", (event) => reportError(event.reason));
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
