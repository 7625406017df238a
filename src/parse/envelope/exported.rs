//! The stamp that a log browser, such as Grafana, CloudWatch or Docker Desktop, puts before each line that it hands out.

use super::{Envelope, Fit, Opened, starts_like_header};
use crate::api::Level;
use crate::parse::cursor::Cursor;
use crate::parse::table::DIGITS;
use crate::parse::{Context, spelling};

pub const EXPORTED: Envelope = Envelope {
    name: "timestamps of an export",
    first_bytes: &[DIGITS],
    open,
    proves_itself: Some(|_| false),
    count_proofs,
    samples: &["2024-03-09 14:05:07.123\t{}", "1709993107123\t2024-03-09T14:05:07.123Z\t{}", "2024-03-09 14:05:07 {}"],
};

fn open<'a>(line: &'a [u8], _: &mut Context<'a>) -> Option<Opened<'a>> {
    let mut cursor = Cursor(line);
    // Grafana writes the same time as a number first.
    if line.get(13) == Some(&b'\t') {
        spelling::epoch(&mut cursor).and_then(|_| cursor.expect(b"\t"))?;
    }
    // With slashes it is Go's logger.
    (cursor.0.get(4) == Some(&b'-')).then_some(())?;
    let stamp = spelling::full(&mut cursor)?;
    (cursor.skip(b"\t") || cursor.skip(b" ") || cursor.0.is_empty()).then_some(())?;
    Some(Opened { content: cursor.0, stamp: Some(stamp), ..Opened::default() })
}

/// Where a level follows it, the stamp is the program's own.
fn count_proofs(fits: &[Fit]) -> usize {
    let (inside, others): (Vec<&Fit>, Vec<_>) = fits.iter().partition(|fit| starts_like_header(fit.content));
    let own = others.iter().filter(|fit| fit.own_level > Some(Level::None)).count();
    if inside.len() >= own { inside.iter().filter(|fit| fit.is_proven).count() } else { 0 }
}
