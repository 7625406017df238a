//! `key=value` pairs, as structured klog and logfmt write them.

use super::cursor::{Cursor, find};
use super::{Context, Field};

/// A value as it was written.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Bare(&'a [u8]),
    /// Between quotes, still escaped.
    Quoted(&'a [u8]),
    /// The lines between `<` and ` >`, still indented.
    Block(&'a [u8]),
}

impl<'a> Value<'a> {
    pub fn decode(self, context: &mut Context<'a>) -> &'a [u8] {
        match self {
            Self::Bare(text) => text,
            Self::Quoted(text) => context.unescape(text),
            Self::Block(text) => {
                // The journal turns the tab into spaces.
                let unindent =
                    |line: &'a [u8]| line.strip_prefix(b"\t").or(line.strip_prefix(&[b' '; 8])).unwrap_or(line);
                context.join(&text.split_inclusive(|&byte| byte == b'\n').map(unindent).collect::<Vec<_>>())
            }
        }
    }
}

/// Reads a message that is all pairs, after a quoted text or not. Prose that merely holds a pair has no fields.
pub fn read_structured<'a>(message: &'a [u8], context: &mut Context<'a>) {
    context.attempt(|context| {
        let mut cursor = Cursor(message);
        cursor.quoted();
        loop {
            cursor.spaces();
            if matches!(cursor.0, [] | [b':'] | [b':', b' ', ..] | [b'\n', ..]) {
                return Some(());
            }
            let (key, value) = pair(&mut cursor)?;
            let value = value.decode(context);
            context.own(key, value);
        }
    });
}

/// Reads the pairs that end a message, for formats that append them to it.
pub fn read_trailing<'a>(message: &'a [u8], context: &mut Context<'a>) {
    const MOST_TRIES: usize = 4;
    if context.wants_fields() {
        let known = context.fields().len();
        let mut starts =
            memchr::memchr_iter(b'=', message).take(MOST_TRIES).filter_map(|at| memchr::memrchr(b' ', &message[..at]));
        starts.any(|start| {
            read_structured(&message[start..], context);
            context.fields().len() > known
        });
    }
}

pub fn pair<'a>(cursor: &mut Cursor<'a>) -> Option<(&'a [u8], Value<'a>)> {
    let key = key(cursor)?;
    cursor.expect(b"=")?;
    Some((key, value(cursor)?))
}

#[inline(always)]
pub fn key<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    cursor.some(|byte| byte > b' ' && byte != b'=' && byte != b'"')
}

#[inline(always)]
pub fn value<'a>(cursor: &mut Cursor<'a>) -> Option<Value<'a>> {
    Some(match cursor.0 {
        [b'"', ..] => Value::Quoted(cursor.quoted()?),
        [b'<', b'\n', lines @ ..] => {
            let length = find(lines, b"\n >").or_else(|| find(lines, b"\n>")).unwrap_or(lines.len());
            cursor.0 = &lines[length..];
            cursor.until(b'>');
            Value::Block(&lines[..length])
        }
        [b'{' | b'[', ..] | [b'&', b'{' | b'A'..=b'Z', ..] | [b'm', b'a', b'p', b'[', ..] => {
            Value::Bare(bracketed(cursor))
        }
        [b'\'', inside @ ..] if let Some(length) = single_quoted(inside) => {
            Value::Bare(&cursor.take(length + 2)?[1..=length])
        }
        _ => Value::Bare(cursor.take(memchr::memchr2(b' ', b'\n', cursor.0).unwrap_or(cursor.0.len()))?),
    })
}

/// The length of what Python and auditd put between `'`, where the next one ends the value.
fn single_quoted(inside: &[u8]) -> Option<usize> {
    let length = memchr::memchr2(b'\'', b'\n', inside)?;
    matches!(inside[length..], [b'\''] | [b'\'', b' ', ..]).then_some(length)
}

/// JSON or a Go value, which holds spaces: up to a space outside brackets and quotes.
fn bracketed<'a>(cursor: &mut Cursor<'a>) -> &'a [u8] {
    let (start, mut depth) = (cursor.0, 0u32);
    while let Some(byte) = cursor.peek().filter(|&byte| byte != b'\n' && (byte != b' ' || depth > 0)) {
        match byte {
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            b'"' if cursor.quoted().is_some() => continue,
            // No quote closes this one, so none of the later ones is a string either.
            b'"' => {
                cursor.any(|byte| byte != b'\n');
                break;
            }
            _ => {}
        }
        cursor.take(1);
    }
    &start[..start.len() - cursor.0.len()]
}

/// `key=value` on one line, for people to read: quotes show only where a value with spaces ends.
pub fn write(field: &Field, line: &mut Vec<u8>) {
    let needs_quotes = field.value.iter().any(u8::is_ascii_whitespace) && !matches!(field.value, [b'[' | b'{', ..]);
    let quote: &[u8] = if needs_quotes { b"\"" } else { b"" };
    let bytes = [field.name, b"=", quote, field.value, quote].into_iter().flatten();
    line.extend(bytes.map(|&byte| if byte.is_ascii_whitespace() { b' ' } else { byte }));
}
