//! A runtime's last words. They have no log header, and must not take the level of the line before.

use super::{Claim, Format, Header, Sample, TEXT, sample};
use crate::api::Level;
use crate::parse::Context;
use crate::parse::cursor::{Cursor, find};

pub const CRASH: Format = Format {
    name: "crash",
    first_bytes: &[b"pfSEUTt+/nCD"],
    read,
    free_lines: true,
    samples: &[
        fatal("panic: no such bin [recovered]"),
        fatal("SIGQUIT: quit"),
        fatal("Exception in thread \"main\" com.depot.BinError: jam"),
        fatal("Traceback (most recent call last):"),
        fatal("thread 'main' (77) panicked at src/bin.rs:5:9:"),
        fatal("Unhandled exception. Depot.BinException: jam"),
        fatal("/srv/depot/shelf.js:5"),
    ],
    ..TEXT
};

const fn fatal(line: &'static str) -> Sample {
    sample(line, Level::Fatal, line)
}

const OPENERS: [&[u8]; 10] = [
    b"panic: ",
    b"fatal error: ",
    b"SIGQUIT: quit",
    b"SIGSEGV: ",
    b"SIGABRT: ",
    b"SIGILL: ",
    b"SIGBUS: ",
    b"Exception in thread ",
    b"Unhandled exception. ",
    b"Unhandled Exception: ",
];

fn read<'a>(line: &'a [u8], _: &mut Context<'a>) -> Option<Header<'a>> {
    let starts = |start: &[u8]| line[0] == start[0] && line.starts_with(start);
    let claim = if OPENERS.into_iter().any(starts) || (starts(b"thread '") && find(line, b" panicked at ").is_some()) {
        Claim::Sure
    } else if starts(b"Traceback (most recent call last):") {
        // Python writes the same for an exception that was caught and logged.
        Claim::Weak
    } else if starts(b"+ Exception Group Traceback") {
        Claim::Likely
    } else {
        is_throw_site(line).then_some(Claim::Likely)?
    };
    Some(Header { level: Level::Fatal, message: line, claim, ..Header::default() })
}

/// Node starts with the file and line of the `throw`.
fn is_throw_site(line: &[u8]) -> bool {
    let digits = line.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let Some(file) = line[..line.len() - digits].strip_suffix(b":").filter(|_| digits > 0) else { return false };
    let is_script = [&b".js"[..], b".mjs", b".cjs", b".ts"].iter().any(|extension| file.ends_with(extension));
    let is_absolute = matches!(file, [b'/', ..] | [_, b':', b'\\', ..]) || file.starts_with(b"file://");
    let is_internal = Cursor(file).skip(b"node:") && file[5..].iter().all(|&byte| byte != b':') && file.len() > 6;
    ((is_script && is_absolute) || is_internal) && !file.contains(&b' ')
}
