//! What grep and `cat -n` put before a line: its file, its number, or both.

use super::{BASE, Envelope, Fit, Opened};
use crate::hash::hash_bytes;
use crate::parse::cursor::{Cursor, find};
use crate::parse::table::{ALPHANUMERIC, DIGITS};
use crate::parse::{Context, spelling};

pub const FILE_NAMES: Envelope = Envelope {
    name: "grep's file names",
    first_bytes: &[ALPHANUMERIC, b"./"],
    open: after_file,
    proves_itself: Some(|_| false),
    samples: &["pods/picker-0/app.log:120:{}", "shelf.log-119-{}"],
    ..BASE
};

pub const LINE_NUMBERS: Envelope = Envelope {
    name: "line numbers",
    first_bytes: &[DIGITS],
    open: |line, _| Some(Opened { content: after_number(line)?, ..Opened::default() }),
    proves_itself: Some(|_| false),
    count_proofs,
    samples: &["{n}:{}", "{n}-{}", "   {n}\t{}"],
};

fn after_file<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Opened<'a>> {
    let mut cursor = Cursor(line);
    let run = cursor.any(|byte| byte.is_ascii_alphanumeric() || b"_-./@+~".contains(&byte));
    // Lines of context have a dash for the colon. So has the name of a rotated file, before its date.
    let of_context = find(run, b".log-").filter(|at| Cursor(&run[at + 5..]).digits::<8>().is_none());
    let is_path = || run.contains(&b'/') || run.split(|byte| b".-".contains(byte)).skip(1).any(|part| part == b"log");
    let length = of_context.map(|at| at + 4).or_else(|| (cursor.skip(b":") && is_path()).then_some(run.len()))?;
    (!starts_with_stamp(line)).then_some(())?;
    let (path, rest) = (&line[..length], &line[length + 1..]);
    context.common("origin", path);
    let content = after_number(rest).filter(|_| !starts_with_stamp(rest)).unwrap_or(rest);
    Some(Opened { content, writer: hash_bytes(0, path), ..Opened::default() })
}

fn after_number(line: &[u8]) -> Option<&[u8]> {
    let mut cursor = Cursor(line);
    cursor.number().filter(|digits| digits.len() < 10)?;
    matches!(cursor.take(1)?, b":" | b"-" | b"\t").then_some(cursor.0)
}

/// A date, a clock, a process's id and an IPv6 address start alike, so to overrule a format the numbers must count up.
fn count_proofs(fits: &[Fit]) -> usize {
    let numbers = fits.iter().map(|fit| Cursor(fit.line).number().unwrap_or_default());
    let counts_up = fits.len() > 2
        && numbers.map(|digits| (digits.len(), digits)).is_sorted_by(|before, after| before < after)
        && !fits.iter().all(|fit| starts_with_stamp(fit.line));
    fits.iter().filter(|fit| fit.is_proven && (counts_up || fit.own_level.is_none())).count()
}

fn starts_with_stamp(text: &[u8]) -> bool {
    spelling::any_stamp(&mut Cursor(text)).is_some()
}
