//! Whatever stands before most lines of a file that no other envelope explains: a CI step, a node, a terminal's frame.

use super::{Envelope, Fit, Opened, starts_like_header};
use crate::api::Level;
use crate::hash::{HashedMap, mix};
use crate::parse::cursor::Cursor;
use crate::parse::table::ALPHANUMERIC;
use crate::parse::{Context, level, spelling};

const LONGEST_LABEL: usize = 160;

pub const ONE_WORD: Envelope = Envelope {
    name: "labels",
    // The last starts the characters that draw boxes.
    first_bytes: &[ALPHANUMERIC, b"#|-+*[({<\xe2"],
    open: |line, context| open(line, |line| after_words(line, 1), context),
    proves_itself: Some(|_| false),
    count_proofs: |fits| count_proofs(fits, |fit| fit.is_full_header),
    samples: &["10.5.0.2: {}", "│ {}", "depot/picker-0[app]: {}"],
};

pub const TWO_WORDS: Envelope = Envelope {
    name: "labels of two words",
    open: |line, context| open(line, |line| after_words(line, 2), context),
    samples: &["#12 3.456 {}", "shelf.1.ab12@node-a    | {}"],
    ..ONE_WORD
};

/// `gh run view --log`, whose lines are mostly the output of tools that write no level.
pub const TWO_COLUMNS: Envelope = Envelope {
    name: "labels in two columns",
    open: |line, context| open(line, |line| Some(&line[memchr::memchr_iter(b'\t', line).nth(1)? + 1..]), context),
    count_proofs: |fits| count_proofs(fits, |fit| fit.is_proven && !fit.content.contains(&b'\t')),
    samples: &["build\tRun the tests\t2024-03-09T14:05:07.1234567Z {}"],
    ..ONE_WORD
};

fn after_words(line: &[u8], count: usize) -> Option<&[u8]> {
    let mut cursor = Cursor(line);
    // A plain word starts a sentence.
    cursor.word().filter(|first| !first.iter().all(u8::is_ascii_alphabetic))?;
    for _ in 1..count {
        cursor.spaces().and_then(|()| cursor.word())?;
    }
    Some(cursor.0.trim_prefix(b" "))
}

fn open<'a>(line: &'a [u8], inside: fn(&[u8]) -> Option<&[u8]>, context: &mut Context<'a>) -> Option<Opened<'a>> {
    let content = (!starts_like_header(line)).then(|| inside(line))??;
    let label = line[..line.len() - content.len()].trim_ascii_end();
    (label.len() <= LONGEST_LABEL && !is_part_of_header(label)).then_some(())?;
    // A label can be a clock, or count lines or seconds.
    let stamp = spelling::any_stamp(&mut Cursor(label));
    context.common("origin", if stamp.is_none() { label } else { b"" });
    let letters = label.iter().filter(|byte| byte.is_ascii_alphabetic());
    let writer = letters.fold(0, |hash, &letter| mix(hash, letter.into()));
    Some(Opened { content, stamp, writer, ..Opened::default() })
}

/// A level in capitals, or a pair of logfmt.
fn is_part_of_header(label: &[u8]) -> bool {
    let is_level = |word: &[u8]| word.iter().all(u8::is_ascii_uppercase) && level::from_word(word).is_some();
    label.split(|byte| !byte.is_ascii_alphabetic()).any(is_level) || (label.contains(&b'=') && !label.starts_with(b"{"))
}

/// Any text has first words. So most must have a header behind them, or nearly all be like those that do. And some such
/// lines must have no level as they stand, or the label is a column of the format, such as a thread.
fn count_proofs(fits: &[Fit], is_proof: fn(&Fit) -> bool) -> usize {
    let is_proof = |fit: &&Fit| starts_like_header(fit.content.trim_ascii_start()) && is_proof(fit);
    let proofs: Vec<&Fit> = fits.iter().filter(is_proof).collect();
    let writers: HashedMap<()> = proofs.iter().map(|fit| (fit.writer, ())).collect();
    let alike: Vec<&Fit> = fits.iter().filter(|fit| writers.contains_key(&fit.writer)).collect();
    let unread = alike.iter().filter(|fit| fit.own_level <= Some(Level::None)).count();
    let is_common = 2 * proofs.len() >= fits.len() || 10 * alike.len() >= 9 * fits.len();
    if is_common && 20 * unread >= alike.len() { proofs.len() } else { 0 }
}
