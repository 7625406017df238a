//! CoreDNS: its plugins' messages and its query log.

use super::{Format, Header, TEXT, sample};
use crate::api::Level::{Error, Info};
use crate::parse::cursor::Cursor;
use crate::parse::value::parse_duration;
use crate::parse::{Context, level};

pub const COREDNS: Format = Format {
    name: "coredns",
    first_bytes: &[b"["],
    read,
    samples: &[
        sample(
            r#"[INFO] 10.0.0.7:5123 - 4242 "A IN shelf.depot. udp 40 false 512" NXDOMAIN qr,aa,rd 133 0.000123s"#,
            Info,
            r#"10.0.0.7:5123 - 4242 "A IN shelf.depot. udp 40 false 512" NXDOMAIN qr,aa,rd 133 0.000123s"#,
        ),
        sample(
            "[ERROR] plugin/errors: 2 shelf.depot. A: i/o timeout",
            Error,
            "plugin/errors: 2 shelf.depot. A: i/o timeout",
        ),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let mut cursor = Cursor(&line[1..]);
    let level = level::from_word(cursor.any(|byte| byte.is_ascii_uppercase()))?;
    cursor.expect(b"] ")?;
    let header = Header { level, message: cursor.0, ..Header::default() };
    if cursor.skip(b"plugin/") {
        return Some(header);
    }
    let client = cursor.word()?;
    cursor.expect(b" - ").and(cursor.number()).and(cursor.expect(b" "))?;
    let mut question = Cursor(cursor.quoted()?).columns();
    let (kind, name) = (question.next()?, question.nth(1)?);
    let code = cursor.column()?;
    if context.wants_fields() {
        let latency = cursor.columns().last().filter(|latency| parse_duration(latency).is_some()).unwrap_or_default();
        for (name, value) in
            [("client", client), ("qtype", kind), ("qname", name), ("rcode", code), ("latency", latency)]
        {
            context.present(name, value);
        }
    }
    Some(header)
}
