//! The words that producers write for a level.

use super::cursor::Cursor;
use crate::api::Level;

/// In any letter case.
pub fn from_word(word: &[u8]) -> Option<Level> {
    let mut buffer = [0; 13];
    let lower = buffer.get_mut(..word.len())?;
    lower.iter_mut().zip(word).for_each(|(to, from)| *to = from.to_ascii_lowercase());
    Some(match &*lower {
        b"trace" | b"trac" | b"trc" | b"trce" | b"vrb" | b"verbose" | b"finest" | b"finer" => Level::Trace,
        b"debug" | b"debu" | b"dbg" | b"dbug" | b"fine" => Level::Debug,
        b"info" | b"inf" | b"information" | b"informational" | b"notice" => Level::Info,
        b"warn" | b"warning" | b"wrn" => Level::Warn,
        b"error" | b"erro" | b"err" | b"eror" | b"fail" | b"severe" | b"dpanic" => Level::Error,
        b"fatal" | b"fata" | b"ftl" | b"panic" | b"pani" | b"critical" | b"crit" | b"alert" | b"emerg" => Level::Fatal,
        b"emergency" | b"pnc" => Level::Fatal,
        _ => return None,
    })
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
