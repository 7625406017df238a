/** What every worker is started from. Set in the page and in each worker before its wasm runs. */
declare var logpaneWorkerCode: { module: WebAssembly.Module; script: Blob };
/** Starts the page's instance. */
declare var logpaneStart: (options: { module_or_path: WebAssembly.Module }) => Promise<unknown>;
/** Defined by wasm-bindgen's glue. */
declare var wasm_bindgen: typeof logpaneStart & { initSync(options: { module: WebAssembly.Module }): unknown };
