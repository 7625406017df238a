//! nginx's and Apache's access logs, with the columns that ingress-nginx appends. Django's names no client.

use super::{Format, Header, TEXT, sample};
use crate::api::Level::{Error, Info, Warn};
use crate::parse::cursor::{Cursor, find};
use crate::parse::table::ALPHANUMERIC;
use crate::parse::value::parse_number;
use crate::parse::{Context, level, payload, spelling};

pub const ACCESS: Format = Format {
    name: "access",
    first_bytes: &[ALPHANUMERIC, b":["],
    read,
    keyed: true,
    samples: &[
        sample(
            r#"10.0.0.7 - ana [09/Mar/2024:15:05:07 +0100] "GET /bins HTTP/1.1" 200 512 "-" "pick/1""#,
            Info,
            r#""GET /bins HTTP/1.1" 200 512"#,
        ),
        sample(r#"::1 - - [09/Mar/2024:14:05:07 +0000] "\x16\x03" 400 -"#, Warn, r#""\x16\x03" 400 -"#),
        sample(r#"[09/Mar/2024 14:05:07] "GET /bins HTTP/1.1" 500 145"#, Error, r#""GET /bins HTTP/1.1" 500 145"#),
        sample(
            r#"10.0.0.7 - - [09/Mar/2024:14:05:07 +0000] "PUT /bins/7 HTTP/2.0" 502 9 "-" "pick/1" 310 0.012 [depot-shelf-80] [] 10.0.0.9:80 9 0.011 502 ab12"#,
            Error,
            r#""PUT /bins/7 HTTP/2.0" 502 9"#,
        ),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    const LONGEST_ORIGIN: usize = 200;
    let mut brackets = memchr::memchr_iter(b'[', &line[..line.len().min(LONGEST_ORIGIN)]);
    let (origin, rest) = line.split_at(brackets.find(|at| line.get(at + 3) == Some(&b'/'))?);
    let mut cursor = Cursor(&rest[1..]);
    let stamp = spelling::day_first(&mut cursor)?;
    cursor.expect(b"] ")?;
    let start = cursor.0;
    let request = cursor.quoted()?;
    cursor.spaces()?;
    let status = cursor.number().filter(|status| status.len() == 3)?;
    cursor.spaces();
    let bytes = cursor.word().unwrap_or_default();
    let message = &start[..start.len() - cursor.0.len()];
    let client = if origin.is_empty() { origin } else { client_in(origin)? };
    if context.wants_fields() {
        context.present("client", client);
        context.present("user", origin.trim_ascii_end().rsplit(|&byte| byte == b' ').next().unwrap_or_default());
        payload::request_line(request, context);
        context.common("status", status);
        context.present("bytes", bytes);
    }
    let is_troubled_request = later_columns(cursor, context).is_some_and(|seconds| !seconds.starts_with(b"0."));
    let level = level::from_status(status);
    Some(Header { stamp: Some(stamp), level, message, is_troubled_request, ..Header::default() })
}

/// A virtual host may come before the client, but a header of another format may not.
fn client_in(origin: &[u8]) -> Option<&[u8]> {
    let addresses = &origin[..find(origin, b" - ").or_else(|| memchr::memchr(b' ', origin))?];
    let mut addresses = addresses.rsplit(|&byte| byte == b' ');
    addresses.next().filter(|_| addresses.all(|host| host.contains(&b'.')))
}

/// Gives the request's duration in seconds.
fn later_columns<'a>(mut cursor: Cursor<'a>, context: &mut Context<'a>) -> Option<&'a [u8]> {
    for name in ["referrer", "agent"] {
        context.present(name, cursor.spaces().and_then(|()| cursor.quoted())?);
    }
    let mut columns = cursor.columns();
    // nginx writes seconds with three decimals, and no other column has them.
    let seconds = columns.by_ref().take(3).find_map(|column| {
        let amount = column.strip_prefix(b"rt=").or(column.strip_prefix(b"request_time=")).unwrap_or(column);
        (matches!(amount, [.., b'.', _, _, _]) && parse_number(amount).is_some()).then_some(amount)
    })?;
    if context.wants_fields() {
        context.common("latency", context.derive(&[seconds, b"s"]));
        ingress_columns(columns, context);
    }
    Some(seconds)
}

fn ingress_columns<'a>(mut columns: impl Iterator<Item = &'a [u8]>, context: &mut Context<'a>) -> Option<()> {
    context.common("backend", columns.next()?.strip_circumfix(b"[", b"]")?);
    let upstream = columns.find(|column| !column.starts_with(b"[") || !column.ends_with(b"]"))?;
    context.present("upstream", upstream.trim_suffix(b","));
    context.present("request_id", columns.last()?);
    Some(())
}
