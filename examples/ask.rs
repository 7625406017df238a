//! Opens a log without a browser, and prints the answer to each request as JSON.
//!
//! `cargo run --example ask -- api.log '"Summary"' '{"Records": {"query": "level>=warn", "offset": 0, "limit": 5}}'`

use std::error::Error;
use std::time::UNIX_EPOCH;

use futures::executor::block_on;
use logpane::api::Request;
use logpane::engine::{Engine, MemoryHost};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("Give a file, then requests as JSON.")?;
    let modified = std::fs::metadata(&path)?.modified()?.duration_since(UNIX_EPOCH)?.as_micros() as i64;
    let engine = Engine::new(MemoryHost::default());
    let inputs = vec![engine.host().input(path.rsplit('/').next().unwrap_or(&path), &std::fs::read(&path)?, modified)];
    block_on(engine.handle(Request::Open { inputs, replace: true }))?;
    for request in arguments {
        println!("{}", serde_json::to_string(&block_on(engine.handle(serde_json::from_str(&request)?))?)?);
    }
    Ok(())
}
