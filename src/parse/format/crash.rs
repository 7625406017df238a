//! A runtime's last words. They have no log header, and must not take the level of the line before.

use super::{Format, Header, TEXT, sample};
use crate::api::Level;
use crate::parse::Context;

pub const CRASH: Format = Format {
    name: "crash",
    first_bytes: &[b"pfS"],
    read,
    free_lines: true,
    samples: &[
        sample("panic: no such bin [recovered]", Level::Fatal, "panic: no such bin [recovered]"),
        sample("SIGQUIT: quit", Level::Fatal, "SIGQUIT: quit"),
    ],
    ..TEXT
};

const OPENERS: [&[u8]; 7] =
    [b"panic: ", b"fatal error: ", b"SIGQUIT: quit", b"SIGSEGV: ", b"SIGABRT: ", b"SIGILL: ", b"SIGBUS: "];

fn read<'a>(line: &'a [u8], _: &mut Context<'a>) -> Option<Header<'a>> {
    let opens = OPENERS.iter().any(|opener| line.starts_with(opener));
    opens.then(|| Header { level: Level::Fatal, message: line, ..Header::default() })
}
