//! Any message can be inspected: Go and JSON values, stacks, traces and health checks.
#![no_main]

libfuzzer_sys::fuzz_target!(|message: &str| drop(logpane::inspect::inspect(message)));
