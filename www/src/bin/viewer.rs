//! The page and the workers run one module, so that the code they share is downloaded and compiled once.

fn main() {
    if web_sys::window().is_some() { logpane_web::app::start() } else { logpane_web::worker::start() }
}
