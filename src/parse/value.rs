//! Field values: quoted strings, numbers and Go durations.

use std::borrow::Cow;

use super::cursor::Cursor;
use crate::api::Unit;

/// Decodes Go and JSON escapes in what stood between quotes. An unknown escape stays as written.
pub fn unquote(escaped: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'\\', escaped).is_none() {
        return Cow::Borrowed(escaped);
    }
    let mut text = Vec::with_capacity(escaped.len());
    unquote_pieces(escaped, |piece| text.extend_from_slice(piece));
    Cow::Owned(text)
}

/// As [`unquote`], handing the text over piece by piece.
#[inline]
pub fn unquote_pieces(escaped: &[u8], mut write: impl FnMut(&[u8])) {
    let mut cursor = Cursor(escaped);
    while let Some(plain) = cursor.until(b'\\') {
        write(plain);
        let mut ahead = cursor;
        match decode_escape(&mut ahead, &mut write) {
            Some(()) => cursor = ahead,
            None => write(br"\"),
        }
    }
    write(cursor.0);
}

fn decode_escape(cursor: &mut Cursor, write: &mut impl FnMut(&[u8])) -> Option<()> {
    fn hex(cursor: &mut Cursor, digits: usize) -> Option<u32> {
        cursor.take(digits)?.iter().try_fold(0, |value, &digit| Some(value << 4 | char::from(digit).to_digit(16)?))
    }
    let code = match cursor.take(1)?[0] {
        b'x' => return hex(cursor, 2).map(|byte| write(&[byte as u8])),
        b'U' => hex(cursor, 8)?,
        b'u' => match hex(cursor, 4)? {
            high @ 0xd800..0xdc00 if cursor.skip(b"\\u") => 0x10000 + ((high & 0x3ff) << 10 | hex(cursor, 4)? & 0x3ff),
            code => code,
        },
        same @ (b'"' | b'\\' | b'/' | b'\'') => u32::from(same),
        letter => 7 + b"abtnvfr".iter().position(|&known| known == letter)? as u32,
    };
    let character = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
    write(character.encode_utf8(&mut [0; 4]).as_bytes());
    Some(())
}

/// A decimal number, with any sign or exponent.
pub fn parse_number(text: &[u8]) -> Option<f64> {
    text.last().filter(|last| last.is_ascii_digit())?;
    str::from_utf8(text).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A Go duration such as `1m0.5s`, in seconds.
pub fn parse_duration(text: &[u8]) -> Option<f64> {
    let mut cursor = Cursor(text);
    let sign = if cursor.skip(b"-") { -1.0 } else { 1.0 };
    let mut nanoseconds = 0.0;
    loop {
        let is_numeric = |byte: u8| byte.is_ascii_digit() || byte == b'.';
        let amount = parse_number(cursor.some(is_numeric)?)?;
        nanoseconds += amount
            * match cursor.any(|byte| !is_numeric(byte)) {
                b"ns" => 1.0,
                // The micro sign, the Greek letter, and the micro sign after a trip through Latin-1.
                b"us" | b"\xc2\xb5s" | b"\xce\xbcs" | b"\xc3\x82\xc2\xb5s" => 1e3,
                b"ms" => 1e6,
                b"s" => 1e9,
                b"m" => 60e9,
                b"h" => 3600e9,
                _ => return None,
            };
        if cursor.0.is_empty() {
            // Rounding makes equal durations equal, whatever their units.
            return Some(sign * (nanoseconds * 1e3).round() / 1e12);
        }
    }
}

/// A number, or a duration in seconds.
pub fn parse_quantity(text: &[u8]) -> Option<f64> {
    parse_with_unit(text).map(|(quantity, _)| quantity)
}

pub fn parse_with_unit(text: &[u8]) -> Option<(f64, Unit)> {
    parse_number(text).map(|number| (number, Unit::Number)).or_else(|| Some((parse_duration(text)?, Unit::Seconds)))
}

/// About three significant digits, in a form that `parse_duration` reads: `2.64s`, `1m30s`, `720h`.
pub fn format_duration(seconds: f64) -> String {
    let (sign, length) = (if seconds < 0.0 { "-" } else { "" }, seconds.abs());
    if length >= 59.95 {
        let whole = length.round() as u64;
        let parts = [(whole / 3600, "h"), (whole / 60 % 60, "m"), (whole % 60, "s")];
        let parts = parts.iter().filter(|(amount, _)| *amount > 0);
        return parts.fold(sign.to_owned(), |text, (amount, unit)| format!("{text}{amount}{unit}"));
    }
    let units = [(1.0, "s"), (1e3, "ms"), (1e6, "µs"), (1e9, "ns")];
    let (scale, unit) = units.into_iter().find(|(scale, _)| length * scale >= 0.9995).unwrap_or((0.0, "s"));
    let amount = length * scale;
    let precision = [(100.0, 1.0), (10.0, 10.0)].iter().find(|(least, _)| amount >= *least).map_or(100.0, |p| p.1);
    format!("{sign}{}{unit}", (amount * precision).round() / precision)
}
