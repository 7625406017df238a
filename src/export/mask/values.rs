//! Where the value after a key ends, and which values are no secret.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{line_end, pattern};

static OPENING_QUOTE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^(?:Some\(|[bu])?\\*["'`]"#));
static OPENING_LIST: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\[(?:\](?:byte|uint8|string)\{)?"));
static OPENING_BLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[|>][-+]?|<) *\r?\n([ \t]+)"));
static WORD_BELOW: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^\r?\n[ \t]+["']?([\w+/=~!@$%^&*][^\s:"']*)["']? *(?:\r?\n|$)"#));
/// A mark ends a bare value only where it cannot be one of the value's own characters.
static BARE_END: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) [,;}\])]* (?: \s | $ | \\+[nrt"'] | ["'`](?:\W|$) | </ )
        | [,;}\])]* (?: [,;&] | \\u0026 | %26 ) (?: [\w.%\[\]-]+ (?:[=:]|%3[dD]) | \\*" | \w*\{ )"#,
    )
});
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi) ^(?: true | false | null | nil | none | undefined | <nil> | <none> | <empty> | -+ | [|>][-+]? | \*+ | x{3,} | \.{3}
        | [<\[(]* (?:redacted|masked|hidden|omitted|filtered|sensitive) [>\])]* | (?-i:\$[A-Z_]+) | \$[{(]\w+[})]? | %[svq] )?$",
    )
});
static WORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[A-Z]?[a-z]{1,15}(?:[-'/][a-z]{1,15})?|[A-Z]{1,5})[.:]?$"));

pub fn is_placeholder(value: &[u8]) -> bool {
    PLACEHOLDER.is_match(value)
}

/// Whether it could be a word of a sentence.
pub fn is_word(value: &[u8]) -> bool {
    WORD.is_match(value)
}

/// The inside of the quotes or of the list that opens at `start`. One that is cut off runs to the end of the line.
pub fn enclosed(text: &[u8], start: usize) -> Option<Range<usize>> {
    let Some(opener) = OPENING_LIST.find(&text[start..]) else { return quoted(text, start) };
    let start = start + opener.len();
    let Some(mut items) = quoted(text, start) else {
        let length = text[start..].iter().position(|byte| b"]}\r\n".contains(byte));
        return Some(start..length.map_or(text.len(), |length| start + length));
    };
    while let Some(next) = next_item(text, items.end).and_then(|start| quoted(text, start)) {
        items.end = next.end;
    }
    Some(items)
}

/// Steps over the `", ` between two strings.
fn next_item(text: &[u8], end: usize) -> Option<usize> {
    let escapes = text[end..].iter().take_while(|&&byte| byte == b'\\').count();
    let rest = text.get(end + escapes + 1..)?.strip_prefix(b",")?;
    Some(text.len() - rest.trim_prefix(b" ").len())
}

fn quoted(text: &[u8], start: usize) -> Option<Range<usize>> {
    let opener = OPENING_QUOTE.find(&text[start..])?.as_bytes();
    let (start, quote) = (start + opener.len(), opener[opener.len() - 1]);
    // Each level of quoting doubles the backslashes, and adds one before a quote.
    let escapes = opener.iter().filter(|&&byte| byte == b'\\').count();
    let mut backslashes = 0;
    for (at, &byte) in text.iter().enumerate().skip(start) {
        if byte == b'\n' || byte == b'\r' {
            return Some(start..at);
        }
        if byte == quote && backslashes % (2 * escapes + 2) <= escapes {
            return Some(start..at - backslashes.min(escapes));
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
    }
    Some(start..text.len())
}

/// The indented lines after YAML's `key: |` or klog's `key=<`, or the one word that stands indented below a bare key.
pub fn block(text: &[u8], start: usize) -> Option<Vec<Range<usize>>> {
    if let Some(word) = WORD_BELOW.captures(&text[start..]).and_then(|found| found.get(1)) {
        let range = start + word.start()..start + word.end();
        return Some(Vec::from_iter((!is_placeholder(word.as_bytes())).then_some(range)));
    }
    let indent = OPENING_BLOCK.captures(&text[start..])?.get(1)?;
    let mut at = start + indent.start();
    let mut lines = Vec::new();
    for line in text[at..].split_inclusive(|&byte| byte == b'\n') {
        if line.starts_with(indent.as_bytes()) && !line.starts_with(b" >") {
            lines.push(at + indent.len()..line_end(text, at));
        } else if !line.trim_ascii().is_empty() {
            break;
        }
        at += line.len();
    }
    lines.retain(|line| !is_placeholder(&text[line.clone()]));
    Some(lines)
}

pub fn bare(text: &[u8], start: usize) -> Range<usize> {
    start..BARE_END.find_at(text, start).map_or(text.len(), |end| end.start())
}

/// From `start` to the first match of `end`, or to the end of the line.
pub fn until(text: &[u8], start: usize, end: &Regex) -> Range<usize> {
    let end = end.find_at(text, start).map_or(text.len(), |end| end.start());
    start..line_end(&text[..end], start)
}
