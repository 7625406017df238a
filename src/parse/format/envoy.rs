//! Envoy's access log, with the columns that Istio inserts and appends.

use super::{Format, Header, TEXT, sample};
use crate::api::Level::{Error, Info};
use crate::parse::cursor::Cursor;
use crate::parse::{Context, level, payload, stamp};

pub const ENVOY: Format = Format {
    name: "envoy",
    first_bytes: &[b"["],
    read,
    keyed: true,
    samples: &[
        sample(
            r#"[2024-03-09T14:05:07.123Z] "GET /bins HTTP/1.1" 503 UF 0 91 12 - "-" "pick/1" "ab-12" "shelf" "10.0.0.9:80""#,
            Error,
            r#""GET /bins HTTP/1.1" 503 UF"#,
        ),
        sample(
            r#"[2024-03-09T14:05:07.123Z] "GET /bins HTTP/1.1" 200 - via_upstream - "-" 0 91 12 11 "-" "pick/1" "ab-12" "shelf" "10.0.0.9:80" outbound|80||shelf 10.0.0.7:4000 10.96.0.9:80 10.0.0.7:5123 - default"#,
            Info,
            r#""GET /bins HTTP/1.1" 200 - via_upstream - "-""#,
        ),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    const MOST_INSERTED: usize = 4;
    let mut cursor = Cursor(&line[1..]);
    let stamp = stamp::rfc3339(&mut cursor)?;
    cursor.expect(b"] ")?;
    let start = cursor.0;
    let request = cursor.quoted()?;
    let status = cursor.expect(b" ").and_then(|()| cursor.number())?;
    let flags = cursor.column()?;
    let is_number = |column: &[u8]| !column.is_empty() && column.iter().all(u8::is_ascii_digit);
    (0..=MOST_INSERTED).find(|_| { cursor }.column().is_some_and(is_number) || cursor.column().is_none())?;
    let message = &start[..start.len() - cursor.0.len()];
    let [_, sent, milliseconds] = [(); 3].map(|()| cursor.column().filter(|column| is_number(column)));
    let (sent, milliseconds) = (sent?, milliseconds?);
    if context.wants_fields() {
        payload::request_line(request, context);
        context.common("status", if status == b"0" { b"" } else { status });
        context.present("flags", flags);
        context.common("latency", context.derive(&[milliseconds, b"ms"]));
        context.common("bytes", sent);
        // Istio's later `client` is the peer, and replaces the forwarded address.
        let names = ["", "client", "agent", "request_id", "authority", "upstream", "backend", "", "", "client"];
        let named = names.into_iter().zip(cursor.columns()).filter(|(name, _)| !name.is_empty());
        named.for_each(|(name, value)| context.present(name, value));
    }
    let (level, is_troubled_request) = (level::from_status(status), milliseconds.len() > 3);
    Some(Header { stamp: Some(stamp), level, message, is_troubled_request, ..Header::default() })
}
