//! Rust: a panic, or an `anyhow` error with its causes, and the backtrace of either.

use super::{Frame, Inspection, Language, Origin, Relation, Stack, found, is_number, path_of, starts_with_any};

const RUNTIME: &str = "std:: core:: alloc:: backtrace:: anyhow:: rust_begin_unwind __ _start start_thread clone";
const LIBRARIES: &str = "tokio:: futures hyper:: tower axum:: rayon";

#[derive(PartialEq)]
enum Part {
    Prose,
    PanicMessage,
    Causes,
    Backtrace,
}

pub fn inspect(text: &str) -> Option<Inspection> {
    let mut stacks: Vec<Stack> = Vec::new();
    // The stack that a backtrace belongs to.
    let mut owner = 0;
    let mut part = Part::Prose;
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let opens_backtrace = line.eq_ignore_ascii_case("stack backtrace:");
        if let Some((stack, message_follows)) = panic(line) {
            owner = stacks.len();
            stacks.push(stack);
            part = if message_follows { Part::PanicMessage } else { Part::Prose };
        } else if opens_backtrace || line == "Caused by:" {
            if stacks.is_empty() {
                stacks.push(Stack::new(Relation::None, text.lines().next()?));
            }
            if opens_backtrace {
                // The backtrace passes through the place of the panic.
                stacks[owner].frames.clear();
            }
            part = if opens_backtrace { Part::Backtrace } else { Part::Causes };
        } else if line.starts_with("note: ") {
            part = Part::Prose;
        } else {
            match part {
                Part::PanicMessage => stacks[owner].heading.extend(["\n", line]),
                Part::Causes => stacks.push(Stack::new(Relation::Cause, numbered(line).unwrap_or(line))),
                Part::Backtrace => read_frame(line, &mut stacks[owner].frames),
                Part::Prose => {}
            }
        }
    }
    found(Language::Rust, stacks).filter(|_| text.contains(".rs:") || text.contains("tack backtrace:"))
}

/// `thread 'main' panicked at src/bin.rs:5:9:`, or before 1.73 `… panicked at 'text', src/bin.rs:5:9`.
fn panic(line: &str) -> Option<(Stack, bool)> {
    let (thread, rest) = line[line.find("thread '")?..].split_once(" panicked at ")?;
    let old_form = rest.strip_prefix('\'').and_then(|rest| rest.rsplit_once("', "));
    let (heading, location) = match old_form {
        Some((message, location)) => (format!("{thread} panicked\n{message}"), location),
        None => (format!("{thread} panicked"), rest.trim_end_matches(':')),
    };
    let frames = vec![path_of(location).map(|_| frame("panicked at", location))?];
    Some((Stack { frames, ..Stack::new(Relation::None, &heading) }, old_form.is_none()))
}

fn numbered(line: &str) -> Option<&str> {
    line.split_once(": ").filter(|(number, _)| is_number(number)).map(|(_, rest)| rest.trim_start())
}

/// `3: 0x55d0 - depot::fill::h0123456789abcdef`, or the `at src/bin.rs:5:9` below it.
fn read_frame(line: &str, frames: &mut Vec<Frame>) {
    if let Some(symbol) = numbered(line) {
        let name = symbol.split_once(" - ").map_or(symbol, |(_, name)| name);
        let unhashed =
            name.rsplit_once("::h").filter(|(_, hash)| hash.len() == 16 && u64::from_str_radix(hash, 16).is_ok());
        frames.push(frame(unhashed.map_or(name, |(name, _)| name), ""));
    } else if let Some((location, last)) = line.strip_prefix("at ").zip(frames.last_mut())
        && last.location.is_empty()
    {
        *last = frame(&last.function, location);
    }
}

fn frame(function: &str, location: &str) -> Frame {
    let name = function.trim_start_matches('<');
    let is_runtime =
        starts_with_any(name, RUNTIME) || location.starts_with("/rustc/") || matches!(name, "main" | "unknown>");
    let is_library =
        starts_with_any(name, LIBRARIES) || location.contains("cargo/registry") || location.contains("cargo/git");
    Frame::new(function, location, Origin::of(is_runtime, is_library))
}
