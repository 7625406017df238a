/** What every worker is started from. Set in the page and in each worker before its wasm runs. */
declare var logpaneWorkerCode: { module: WebAssembly.Module; script: Blob };
/** Defined in workers by wasm-bindgen's glue. */
declare var wasm_bindgen: { initSync(options: { module: WebAssembly.Module }): unknown };
