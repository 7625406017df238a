//! HAProxy's HTTP and TCP logs.

use super::{Format, Header, TEXT, sample};
use crate::api::Level::{Error, Info};
use crate::parse::cursor::Cursor;
use crate::parse::table::DIGITS;
use crate::parse::{Context, level, payload, spelling};

pub const HAPROXY: Format = Format {
    name: "haproxy",
    first_bytes: &[DIGITS, b":fu"],
    read,
    samples: &[
        sample(
            r#"10.0.0.7:5123 [09/Mar/2024:14:05:07.123] web bins/s1 0/0/1/12/13 503 512 - - SC-- 3/3/1/1/0 0/0 "GET /bins HTTP/1.1""#,
            Error,
            r#"web bins/s1 0/0/1/12/13 503 512 - - SC-- 3/3/1/1/0 0/0 "GET /bins HTTP/1.1""#,
        ),
        sample(
            "10.0.0.7:5123 [09/Mar/2024:14:05:07.123] db pg/s1 1/0/50 212 -- 1/1/0/0/0 0/0",
            Info,
            "db pg/s1 1/0/50 212 -- 1/1/0/0/0 0/0",
        ),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let mut cursor = Cursor(line);
    let client = cursor.word().filter(|_| cursor.skip(b" ["))?;
    let stamp = spelling::day_first(&mut cursor)?;
    cursor.expect(b"] ")?;
    let header = Header { stamp: Some(stamp), message: cursor.0, ..Header::default() };
    context.common("client", client);
    let frontend = cursor.word()?;
    // A failed handshake: `web/1: SSL handshake failure`.
    if frontend.ends_with(b":") {
        return Some(header);
    }
    let (backend, timers) = (cursor.column()?, cursor.column()?);
    timers.iter().all(|byte| byte.is_ascii_digit() || b"/+-".contains(byte)).then_some(())?;
    let status = match memchr::memchr_iter(b'/', timers).count() {
        2 => &b""[..],
        4 => cursor.column()?,
        _ => return None,
    };
    let total = timers.rsplit(|byte| !byte.is_ascii_digit()).next().unwrap_or_default();
    if context.wants_fields() {
        context.common("frontend", frontend);
        context.common("backend", backend);
        context.common("bytes", cursor.column().unwrap_or_default());
        context.common(if status.is_empty() { "duration" } else { "latency" }, context.derive(&[total, b"ms"]));
        context.common("status", Cursor(status).number().unwrap_or_default());
        if let Some(request) = cursor.0.strip_suffix(b"\"").and_then(|rest| rest.rsplit(|&byte| byte == b'"').next()) {
            payload::request_line(request, context);
        }
    }
    // No response was sent.
    let level = if status == b"-1" { Error } else { level::from_status(status) };
    Some(Header { level, is_troubled_request: total.len() > 3 || status == b"429", ..header })
}
