//! A scan worker: runs the engine's jobs, one at a time.

pub mod unpack;

use std::cell::RefCell;

use js_sys::{ArrayBuffer, Uint8Array, WebAssembly};
use logpane::api::{Failure, Input};
use logpane::engine::apart;
use logpane::scan::Scanner;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use web_sys::Blob;

use crate::wire::serve::{Answer, rest, serve};
use crate::wire::{Js, from_buffer, to_buffer};
use crate::worker::reading::Plan;

/// A worker with more memory than this is worth replacing.
const BLOATED_BYTES: u32 = 48 << 20;

#[derive(Serialize, Deserialize)]
pub enum ScanCall {
    /// Answers [`Scanned`].
    Run { job: Js<ArrayBuffer>, plans: Vec<Plan> },
    /// Answers [`unpack::Extracted`].
    Unpack { input: Input, blob: Js<Blob> },
}

#[derive(Serialize, Deserialize)]
pub struct Scanned {
    pub output: Js<ArrayBuffer>,
    pub bloated: bool,
}

pub fn start() {
    let scanner = RefCell::new(Scanner::default());
    serve(async move |call| match call {
        ScanCall::Run { job, plans } => apart(run(&scanner, job.0, plans)).await,
        ScanCall::Unpack { input, blob } => Answer::new(&unpack::unpack(&input, blob.0)?, None),
    });
}

async fn run(scanner: &RefCell<Scanner>, job: ArrayBuffer, plans: Vec<Plan>) -> Result<Answer, Failure> {
    rest().await;
    scanner.borrow_mut().start(from_buffer(job)?);
    let mut take = |chunk: Uint8Array| {
        let fill = |from: usize, room: &mut [u8]| chunk.subarray(from as u32, (from + room.len()) as u32).copy_to(room);
        scanner.borrow_mut().feed(chunk.length() as usize, fill)
    };
    for plan in plans {
        if !apart(plan.stream(&mut take)).await? {
            break;
        }
    }
    let output = to_buffer(&scanner.borrow_mut().finish())?;
    let memory: ArrayBuffer = wasm_bindgen::memory().unchecked_into::<WebAssembly::Memory>().buffer().unchecked_into();
    Answer::new(&Scanned { output: Js(output.clone()), bloated: memory.byte_length() > BLOATED_BYTES }, Some(output))
}
