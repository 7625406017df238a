//! The other columns of a header, and what parts them.

use crate::parse::cursor::Cursor;

pub const LONGEST_COLUMN: usize = 120;

#[derive(Clone, Copy, PartialEq)]
pub enum Column<'a> {
    Bracketed(&'a [u8]),
    Word(&'a [u8]),
}

/// A thread, a logger or an id. A final colon is left to come next.
pub fn column<'a>(cursor: &mut Cursor<'a>) -> Option<Column<'a>> {
    let near = &cursor.0[..cursor.0.len().min(LONGEST_COLUMN)];
    let closer = match *near.first()? {
        b'[' => b']',
        b'(' => b')',
        b'{' => b'}',
        first if first.is_ascii_alphanumeric() || b"_#<".contains(&first) => {
            let word = Cursor(near).any(|byte| !matches!(byte, b' ' | b'\t' | b'|' | b'"' | b'=' | b','));
            (!matches!(near.get(word.len()), Some(b'"' | b'='))).then_some(())?;
            return cursor.take(word.trim_suffix(b":").len()).map(Column::Word);
        }
        _ => return None,
    };
    let mut depth = 0;
    let end = near.iter().position(|&byte| {
        depth += i32::from(byte == near[0]) - i32::from(byte == closer);
        depth == 0
    })?;
    cursor.take(end + 1).map(|text| Column::Bracketed(text[1..end].trim_ascii()))
}

pub fn skip_gap(cursor: &mut Cursor) {
    for _ in 0..3 {
        skip_separator(cursor);
    }
}

/// Padding, and at most one mark that parts columns.
pub fn skip_separator(cursor: &mut Cursor) {
    let is_padding = |byte| byte == b' ' || byte == b'\t';
    let is_attached = cursor.any(is_padding).is_empty();
    match cursor.0 {
        [b'-', b'-', b' ', b':', b' ', rest @ ..] | [b'-' | b':', b'-', b' ', rest @ ..] => cursor.0 = rest,
        [b'-' | b':' | b'|', b' ' | b'\t', rest @ ..] | [b'|', rest @ ..] => cursor.0 = rest,
        [b':' | b',' | b';', rest @ ..] if is_attached => cursor.0 = rest,
        _ => return,
    }
    cursor.any(is_padding);
}
