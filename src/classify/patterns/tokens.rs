//! Splits a shape into words, keys, and whole quoted or bracketed values.

use std::ops::Range;

use crate::byte_set::ByteSet;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub class: Class,
    pub follows_space: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Word,
    /// `name=`.
    Key,
    Quoted,
    Bracketed,
    /// A character of punctuation.
    Mark,
}

/// Kubernetes gives this message to every error that has none, and says what happened in the first value.
const STOCK_MESSAGE: &str = "\"Unhandled Error\"";

#[derive(Default)]
pub struct Message<'a> {
    pub tokens: Vec<Token<'a>>,
    /// The tokens that say what happened. Where they were quoted, the quotes are tokens of their own.
    pub statement: Range<usize>,
    /// Whether the statement is the message of a structured logger.
    pub is_structured: bool,
}

impl<'a> Message<'a> {
    /// Takes the place of the message read before, to save its room.
    pub fn read(&mut self, shape: &'a str) {
        self.tokens.clear();
        split(shape, &mut self.tokens);
        (self.statement, self.is_structured) = (0..self.tokens.len(), false);
        let is_enclosed = |token: &Token| matches!(token.class, Class::Quoted | Class::Bracketed);
        let named = self.tokens.windows(2).take(8).position(|pair| {
            matches!(pair[0].text, "msg=" | "\"msg\"=" | "message=") && pair[1].class == Class::Quoted
        });
        let is_pairs = self.tokens.first().is_some_and(|first| first.class == Class::Key);
        let (at, is_structured) = match (&self.tokens[..], named) {
            ([message, _, error, ..], _) if message.text == STOCK_MESSAGE && is_enclosed(error) => (2, false),
            ([message] | [message, Token { class: Class::Key, .. }, ..], _) if message.class == Class::Quoted => {
                (0, true)
            }
            (_, Some(key)) if is_pairs => (key + 1, true),
            ([only], _) if is_enclosed(only) => (0, false),
            _ => return,
        };
        self.is_structured = is_structured;
        self.open(at);
    }

    fn open(&mut self, at: usize) {
        let later = self.tokens.split_off(at + 1);
        let (opener, rest) = self.tokens[at].text.split_at(1);
        let (inside, closer) = rest.split_at(rest.strip_suffix(['"', '\'', ')', ']', '}']).unwrap_or(rest).len());
        self.tokens[at] = Token { text: opener, class: Class::Mark, ..self.tokens[at] };
        split(inside, &mut self.tokens);
        self.statement = at + 1..self.tokens.len();
        self.tokens.push(Token { text: closer, class: Class::Mark, follows_space: false });
        self.tokens.extend(later);
    }
}

fn split<'a>(shape: &'a str, tokens: &mut Vec<Token<'a>>) {
    let mut rest = shape;
    loop {
        let text = rest.trim_ascii_start();
        let (length, class) = match text.as_bytes() {
            [] => return,
            [b'\\', b'"', inside @ ..] => (2 + escaped_quote_end(inside), Class::Quoted),
            [quote @ (b'"' | b'\'' | b'`'), inside @ ..] => (1 + quote_end(inside, *quote), Class::Quoted),
            bytes @ [b'(' | b'[' | b'{', ..] => (bracket_end(bytes), Class::Bracketed),
            [first, ..] if ends_word(*first) || *first == b':' => (1, Class::Mark),
            bytes => word(bytes),
        };
        let is_key = class == Class::Quoted && text.as_bytes().get(length) == Some(&b'=');
        let (length, class) = if is_key { (length + 1, Class::Key) } else { (length, class) };
        tokens.push(Token { text: &text[..length], class, follows_space: text.len() < rest.len() });
        rest = &text[length..];
    }
}

#[inline]
fn ends_word(byte: u8) -> bool {
    static ENDS: ByteSet = ByteSet::of(b" \t\n\x0c\r\"\\()[]{},;=");
    ENDS.has(byte)
}

fn word(text: &[u8]) -> (usize, Class) {
    let length = text.iter().position(|&byte| ends_word(byte)).unwrap_or(text.len());
    match text.get(length) {
        Some(b'=') => (length + 1, Class::Key),
        _ => (length - usize::from(text[length - 1] == b':'), Class::Word),
    }
}

/// What is never closed, as in a clipped shape, runs to the end.
fn quote_end(inside: &[u8], quote: u8) -> usize {
    let mut is_escaped = false;
    let closes = |&byte: &u8| {
        let closes = byte == quote && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    };
    inside.iter().position(closes).map_or(inside.len(), |at| at + 1)
}

fn escaped_quote_end(inside: &[u8]) -> usize {
    memchr::memchr(b'"', inside).map_or(inside.len(), |at| at + 1)
}

fn bracket_end(text: &[u8]) -> usize {
    let mut depth = 0;
    let closes = |byte: &u8| {
        depth += i32::from(matches!(byte, b'(' | b'[' | b'{')) - i32::from(matches!(byte, b')' | b']' | b'}'));
        depth == 0
    };
    text.iter().position(closes).map_or(text.len(), |at| at + 1)
}
