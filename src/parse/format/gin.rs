//! The request log of Go's Gin: `[GIN] 2024/03/09 - 14:05:07 | 200 | 1.2ms | 10.0.0.7 | GET "/bins"`.

use super::{Format, Header, TEXT, sample};
use crate::api::Level::{Error, Info};
use crate::parse::cursor::Cursor;
use crate::parse::value::parse_duration;
use crate::parse::{Context, level, payload, spelling};

pub const GIN: Format = Format {
    name: "gin",
    first_bytes: &[b"["],
    read,
    keyed: true,
    samples: &[
        sample(
            r#"[GIN] 2024/03/09 - 14:05:07 | 200 |     1.204ms |        10.0.0.7 | GET      "/bins?low=1""#,
            Info,
            r#"GET      "/bins?low=1""#,
        ),
        sample("[GIN] 2024/03/09 - 14:05:07 | 503 |  2.5s | ::1 | DELETE   /bins/7", Error, "DELETE   /bins/7"),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let mut cursor = Cursor(line);
    let stamp = cursor.expect(b"[GIN] ").and_then(|()| spelling::full(&mut cursor))?;
    cursor.expect(b" |")?;
    let mut column = || cursor.until(b'|').map(<[u8]>::trim_ascii);
    let (status, latency, client) = (column()?, column()?, column()?);
    let message = cursor.0.trim_ascii_start();
    let mut request = Cursor(message).columns();
    payload::request(request.next()?, request.next()?, context);
    for (name, value) in [("status", status), ("latency", latency), ("client", client)] {
        context.common(name, value);
    }
    let level = level::from_status(status);
    let is_troubled_request = level == Error || status == b"429" || parse_duration(latency) >= Some(1.0);
    Some(Header { stamp: Some(stamp), level, message, is_troubled_request, ..Header::default() })
}
