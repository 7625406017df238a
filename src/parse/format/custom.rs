//! The user's own layouts: regexes with named groups, which match from the start of a line.

use std::borrow::Cow;

use super::{Claim, Format, Header, TEXT};
use crate::parse::{Context, Fidelity, level, spelling};

pub const CUSTOM: Format = Format { name: "custom", free_lines: true, ..TEXT };

/// The first of the user's formats that matches, with the header that it reads.
#[inline(never)]
pub fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<(usize, Header<'a>)> {
    // A regex would stop at an invalid byte.
    let line = match String::from_utf8_lossy(line) {
        Cow::Borrowed(_) => line,
        Cow::Owned(shown) => context.join(&[shown.as_bytes()]),
    };
    let mut formats = context.grammar.custom_formats.iter().enumerate().filter(|_| !line.is_empty());
    let (at, regex, groups) = formats.find_map(|(at, regex)| Some((at, regex, regex.captures(line)?)))?;
    let rest = line[groups.get(0)?.end()..].trim_ascii_start();
    let message = if rest.is_empty() { line } else { rest };
    let mut header = Header { message, claim: Claim::Repeatable, ..Header::default() };
    for (name, group) in regex.capture_names().zip(groups.iter()) {
        let Some((name, value)) = name.zip(group.map(|group| group.as_bytes())) else { continue };
        match name {
            "time" => header.stamp = spelling::whole_stamp(value.trim_ascii()),
            "level" => header.level = level::from_value(value.trim_ascii()).unwrap_or_default(),
            "caller" => header.caller = value,
            "message" => header.message = value,
            _ => {
                // The name does not stand in the text, so searches may not skip blocks that lack it.
                context.fidelity = Fidelity::Rewritten;
                context.own(name.as_bytes(), value);
            }
        }
    }
    Some((at, header))
}
