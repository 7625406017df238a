//! The text that the shapes of a group share.

use super::tokens::{Class, Token};
use crate::classify::shape::is_placeholder;

const WILDCARD: &str = "<*>";
const ANY: &str = "\x01";
const ANY_KEY: &str = "\x01=";
/// How many tokens a value can span before the text after it is given up as well.
const MAX_SKIPPED: usize = 12;

pub struct Template<'a>(Vec<Token<'a>>);

impl<'a> Template<'a> {
    pub fn new(tokens: &[Token<'a>]) -> Self {
        Self(tokens.to_vec())
    }

    /// Keeps the tokens that `other` has too, in order, with a wildcard wherever either has more.
    pub fn widen(&mut self, mut other: &[Token<'a>]) {
        let mut shared: Vec<Token> = Vec::with_capacity(self.0.len() + 1);
        for token in &self.0 {
            let reach = match token.class {
                Class::Mark if token.text == "\"" => other.len(),
                // These say too little to find the place again by.
                _ if token.class == Class::Mark || token.text.starts_with(is_placeholder) => 2,
                _ => MAX_SKIPPED,
            };
            match other.iter().take(reach).position(|theirs| is_same(token.text, theirs.text)) {
                Some(at) => {
                    other[..at].iter().for_each(|skipped| push_wildcard(&mut shared, skipped));
                    shared.push(*token);
                    other = &other[at + 1..];
                }
                None if token.class == Class::Key && other.first().is_some_and(|theirs| theirs.class == Class::Key) => {
                    shared.push(Token { text: ANY_KEY, ..*token });
                    other = &other[1..];
                }
                None => push_wildcard(&mut shared, token),
            }
        }
        other.iter().take(1).for_each(|extra| push_wildcard(&mut shared, extra));
        self.0 = shared;
    }

    pub fn text(&self) -> String {
        let spaced = self.0.iter().flat_map(|token| [if token.follows_space { " " } else { "" }, token.text]);
        with_wildcards(spaced.collect::<String>().trim_start())
    }
}

/// One wildcard for placeholders that only spaces or commas part.
pub fn with_wildcards(shape: &str) -> String {
    let mut text = String::with_capacity(shape.len() + 16);
    for (at, stretch) in shape.split(is_placeholder).enumerate() {
        if at > 0 {
            match text.trim_end_matches([' ', ',']) {
                listed if listed.ends_with(WILDCARD) => text.truncate(listed.len()),
                _ => text.push_str(WILDCARD),
            }
        }
        text.push_str(stretch);
    }
    text
}

/// Placeholders of all kinds count as one.
fn is_same(ours: &str, theirs: &str) -> bool {
    let agree = |(a, b): (u8, u8)| a == b || (is_placeholder(a.into()) && is_placeholder(b.into()));
    ours.len() == theirs.len() && ours.bytes().zip(theirs.bytes()).all(agree)
}

fn push_wildcard(tokens: &mut Vec<Token>, instead_of: &Token) {
    if tokens.last().is_none_or(|last| !is_same(last.text, ANY)) {
        tokens.push(Token { text: ANY, class: Class::Word, ..*instead_of });
    }
}
