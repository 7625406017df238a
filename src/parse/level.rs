//! The words that producers write for a level.

use super::cursor::Cursor;
use crate::api::Level;

/// In any letter case.
pub fn from_word(word: &[u8]) -> Option<Level> {
    use Level::*;
    // Most words that are asked about are none, and end here or at their length.
    let known: &[(&str, Level)] = match word.first()?.to_ascii_lowercase() {
        b'a' => &[("alert", Fatal)],
        b'c' => &[("critical", Fatal), ("crit", Fatal)],
        b'd' => &[("debug", Debug), ("debu", Debug), ("dbg", Debug), ("dbug", Debug), ("dpanic", Error)],
        b'e' => &[
            ("error", Error),
            ("erro", Error),
            ("err", Error),
            ("eror", Error),
            ("emerg", Fatal),
            ("emergency", Fatal),
        ],
        b'f' => &[
            ("fatal", Fatal),
            ("fata", Fatal),
            ("ftl", Fatal),
            ("fail", Error),
            ("fine", Debug),
            ("finer", Trace),
            ("finest", Trace),
        ],
        b'i' => &[("info", Info), ("inf", Info), ("information", Info), ("informational", Info)],
        b'n' => &[("notice", Info)],
        b'p' => &[("panic", Fatal), ("pani", Fatal), ("pnc", Fatal)],
        b's' => &[("severe", Error)],
        b't' => &[("trace", Trace), ("trac", Trace), ("trc", Trace), ("trce", Trace)],
        b'v' => &[("verbose", Trace), ("vrb", Trace)],
        b'w' => &[("warn", Warn), ("warning", Warn), ("wrn", Warn)],
        _ => return Option::None,
    };
    let is_word =
        |name: &str| name.len() == word.len() && name.bytes().zip(word).all(|(lower, byte)| lower == byte | 0x20);
    known.iter().find(|(name, _)| is_word(name)).map(|found| found.1)
}

/// The value of a key or a column that is known to hold the level: a word, slog's `INFO+2`, zap's `LEVEL(-2)`, a
/// letter, or a number on pino's or syslog's scale.
#[inline]
pub fn from_value(value: &[u8]) -> Option<Level> {
    from_word(value).or_else(|| {
        let mut cursor = Cursor(value);
        match (cursor.any(|byte| byte.is_ascii_alphabetic()), cursor.0) {
            (b"", _) => number(value).and_then(|number| from_pino(number).or_else(|| from_syslog(number))),
            (b"LEVEL" | b"Level", [b'(', b'-', ..]) => Some(Level::Debug),
            (&[letter], [] | [b'1'..=b'5']) => from_letter(letter),
            (word, [b'+' | b'-' | b'0'..=b'9', ..]) => from_word(word),
            _ => None,
        }
    })
}

pub fn from_letter(letter: u8) -> Option<Level> {
    Some(match letter {
        b'T' | b'V' => Level::Trace,
        b'D' => Level::Debug,
        b'I' | b'N' => Level::Info,
        b'W' => Level::Warn,
        b'E' => Level::Error,
        b'F' | b'C' => Level::Fatal,
        _ => return None,
    })
}

pub fn number(text: &[u8]) -> Option<u32> {
    let mut cursor = Cursor(text);
    cursor.digits::<2>().or_else(|| cursor.digits::<1>()).filter(|_| cursor.0.is_empty())
}

pub fn from_pino(number: u32) -> Option<Level> {
    (number >= 10).then(|| Level::ALL[(number as usize / 10).min(6)])
}

pub fn from_open_telemetry(number: u32) -> Option<Level> {
    Level::ALL.get(number.div_ceil(4) as usize).copied().filter(|level| *level != Level::None)
}

pub fn from_syslog(severity: u32) -> Option<Level> {
    use Level::*;
    [Fatal, Fatal, Fatal, Error, Warn, Info, Info, Debug].get(severity as usize).copied()
}

/// Access logs write no level, so the HTTP status stands for one.
pub fn from_status(status: &[u8]) -> Level {
    match status {
        [b'5', _, _] => Level::Error,
        [b'4', _, _] => Level::Warn,
        _ => Level::Info,
    }
}
