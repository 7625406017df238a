// Stands for the app.js that wasm-bindgen writes beside boot.js.
export default function start(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;

declare global {
  /** What every worker is started from. Set in the page and in each worker before its wasm runs. */
  var logpaneWorkerCode: { module: WebAssembly.Module; script: Blob };
  /** Defined in workers by wasm-bindgen's glue. */
  var wasm_bindgen: { initSync(options: { module: WebAssembly.Module }): unknown };
}
