//! The words that producers write for a level.

use crate::api::Level;

/// In any letter case.
pub fn from_word(word: &[u8]) -> Option<Level> {
    let mut buffer = [0; 12];
    let lower = buffer.get_mut(..word.len())?;
    lower.iter_mut().zip(word).for_each(|(to, from)| *to = from.to_ascii_lowercase());
    Some(match &*lower {
        b"trace" | b"trac" | b"trc" | b"verbose" | b"finest" | b"finer" => Level::Trace,
        b"debug" | b"debu" | b"dbg" | b"fine" => Level::Debug,
        b"info" | b"inf" | b"information" | b"notice" => Level::Info,
        b"warn" | b"warning" | b"wrn" => Level::Warn,
        b"error" | b"erro" | b"err" | b"severe" | b"dpanic" => Level::Error,
        b"fatal" | b"fata" | b"ftl" | b"panic" | b"pani" | b"critical" | b"crit" | b"alert" | b"emerg" => Level::Fatal,
        _ => return None,
    })
}
