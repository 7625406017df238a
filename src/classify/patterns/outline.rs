//! The words of a message that say what happened, without the values that it happened to.

use super::tokens::{Class, Message};
use crate::classify::shape::is_placeholder;
use crate::hash::{hash_bytes, stir};

/// Stands for one value or several in a row.
pub const VALUE: u64 = 0;
pub const MAX_PARTS: usize = 16;
/// A colon after so many words ends the statement. After fewer, it follows the name of a component.
const STATEMENT_WORDS: usize = 3;

pub struct Outline {
    /// A hash of the caller. Outlines of different callers stay apart.
    pub site: u64,
    /// The hash of each word, or [`VALUE`].
    pub parts: Vec<u64>,
    /// The program kept its values apart from the message, so no word of it is one.
    pub is_structured: bool,
}

impl Outline {
    pub fn new(message: &Message, caller: &str) -> Self {
        let (tokens, mut is_structured) = (&message.tokens[message.statement.clone()], message.is_structured);
        let (mut parts, mut words) = (Vec::with_capacity(MAX_PARTS.min(tokens.len())), 0);
        for (at, token) in tokens.iter().enumerate() {
            let previous = tokens[..at].last();
            let is_assigned = !token.follows_space && previous.is_some_and(|it| it.class == Class::Key);
            let continues_value = parts.last() == Some(&VALUE) && previous.is_some_and(|it| it.text == ",");
            match token.class {
                _ if parts.len() == MAX_PARTS => break,
                _ if words >= STATEMENT_WORDS && matches!(token.text, ":" | "because") => break,
                Class::Mark => {}
                Class::Key if continues_value => {}
                Class::Key if words > 0 => {
                    is_structured = true;
                    break;
                }
                Class::Key | Class::Word if !is_assigned && !is_name(token.text) => {
                    words += usize::from(token.class == Class::Word);
                    parts.push(hash_bytes(1, token.text.trim_end_matches('.').as_bytes()));
                }
                _ if parts.last() == Some(&VALUE) => {}
                _ => parts.push(VALUE),
            }
        }
        Self { site: hash_bytes(0, caller.as_bytes()), parts, is_structured }
    }

    pub fn key(&self) -> u64 {
        self.key_without(0..0)
    }

    pub fn key_without(&self, gap: std::ops::Range<usize>) -> u64 {
        let add = |key: u64, parts: &[u64]| parts.iter().fold(key, |key, &part| stir(key, part));
        add(add(self.site, &self.parts[..gap.start]), &self.parts[gap.end..])
    }
}

/// `kube-system`, `bins.example` or `<nil>`, but not `Bins.Sort`, which names code.
fn is_name(word: &str) -> bool {
    if word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return word.is_empty();
    }
    let word = word.trim_end_matches(['.', '!', '?', '=']);
    let has = |test: fn(u8) -> bool| word.bytes().any(test);
    let is_joined = has(|byte| matches!(byte, b'-' | b'.' | b'_' | b':' | b'@' | b'<'));
    (is_joined && !has(|byte| byte.is_ascii_uppercase()))
        || has(|byte| is_placeholder(byte.into()))
        || !has(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
}
