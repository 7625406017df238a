//! Double-quoted strings in free text, where a quote need not open one.

use crate::parse::value::unquote;

/// Strings are followed into strings this often; `addedInfo` quotes a body twice.
pub const MAX_QUOTING: usize = 3;

/// The position of the closing quote, if a string opens at `open`. A string lies on one line, between words.
pub fn closing_quote(text: &[u8], open: usize) -> Option<usize> {
    if text.get(open) != Some(&b'"') || text[..open].last().is_some_and(|&b| b == b'\\' || b.is_ascii_alphanumeric()) {
        return None;
    }
    let mut at = open + 1;
    loop {
        at += memchr::memchr3(b'"', b'\\', b'\n', text.get(at..)?)?;
        match text[at] {
            b'\\' => at += 2,
            b'"' if !text.get(at + 1).is_some_and(u8::is_ascii_alphanumeric) => return Some(at),
            _ => return None,
        }
    }
}

pub fn unescape(between_quotes: &str) -> String {
    String::from_utf8_lossy(&unquote(between_quotes.as_bytes())).into_owned()
}

/// The unescaped strings of `text` that hold line breaks, and those inside them.
pub fn multi_line_strings(text: &str) -> Vec<String> {
    let mut strings = Vec::new();
    collect(text, MAX_QUOTING, &mut strings);
    strings
}

fn collect(text: &str, levels: usize, strings: &mut Vec<String>) {
    let mut next = 0;
    for open in memchr::memchr_iter(b'"', text.as_bytes()) {
        if open >= next
            && let Some(close) = closing_quote(text.as_bytes(), open)
        {
            next = close + 1;
            if text[open..close].contains("\\n") {
                let string = unescape(&text[open + 1..close]);
                if levels > 1 {
                    collect(&string, levels - 1, strings);
                }
                strings.push(string);
            }
        }
    }
}
