//! The page and the workers run one module, so that the code they share is downloaded and compiled once.

/// Smaller and quicker than the standard one.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    if web_sys::window().is_some() { logpane_web::app::start() } else { logpane_web::worker::start() }
}
