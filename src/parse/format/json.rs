//! One JSON object on a line, from any logger. `keys` knows what its keys mean.

use super::{Claim, Format, Header, TEXT, sample};
use crate::api::Level::{self, Debug, Error, Fatal, Info, Trace, Warn};
use crate::parse::Context;
use crate::parse::json::{Members, items};
use crate::parse::keys::{Keys, as_batch, entries};

pub const JSON: Format = Format {
    name: "json",
    first_bytes: &[b"{"],
    read,
    keyed: true,
    samples: &[
        sample(r#"{"level":"info","ts":1709993107.123,"caller":"shelf/bin.go:9","msg":"ready"}"#, Info, "ready"),
        sample(r#"{"ts":1709993107123.456,"caller":"depot/sync.go:41","msg":"Restocked","v":2}"#, Info, "Restocked"),
        sample(r#"{"ts":1709993107123.456,"msg":"Restock failed","err":"no bin"}"#, Error, "Restock failed"),
        sample(r#"{"time":"2024-03-09T14:05:07.123Z","level":"WARN+2","msg":"bin \"7\" low"}"#, Warn, "bin \"7\" low"),
        sample(r#"{"level":50,"time":1709993107123,"pid":7,"hostname":"node-a","msg":"jam"}"#, Error, "jam"),
        sample(r#"{"short_message":"bin low","timestamp":1709993107.123,"level":4}"#, Warn, "bin low"),
        sample(r#"{"logger":"shelf","ts":"2024-03-09 14:05:07.123456","level":0,"msg":"ready"}"#, Info, "ready"),
        sample(r#"{"name":"shelf","level":20,"msg":"scan","time":"2024-03-09T14:05:07.123Z","v":0}"#, Debug, "scan"),
        sample(r#"{"@t":"2024-03-09T14:05:07.1234567Z","@mt":"Bin {Id} low","Id":7}"#, Info, "Bin 7 low"),
        sample(r#"{"@timestamp":"2024-03-09T14:05:07Z","log.level":"warn","message":"bin low"}"#, Warn, "bin low"),
        sample(r#"{"@timestamp":"2024-03-09T14:05:07Z","log":{"level":"error"},"message":"jam"}"#, Error, "jam"),
        sample(
            r#"{"timeUnixNano":"1709993107123456789","severityNumber":13,"body":{"stringValue":"bin low"}}"#,
            Warn,
            "bin low",
        ),
        sample(r#"{"timestamp":"2024-03-09T14:05:07Z","level":"TRACE","fields":{"message":"hi"}}"#, Trace, "hi"),
        sample(r#"{"asctime": "2024-03-09 14:05:07,123", "levelname": "CRITICAL", "message": "x"}"#, Fatal, "x"),
        sample(
            r#"{"kind":"Event","level":"Metadata","stage":"ResponseComplete","verb":"get","requestURI":"/api/v1/bins","user":{"username":"ana"},"responseStatus":{"code":403},"stageTimestamp":"2024-03-09T14:05:07.123456Z"}"#,
            Warn,
            "ana get /api/v1/bins 403",
        ),
        sample(
            r#"{"duration":12,"method":"GET","path":"/bins","response_code":503,"response_flags":"UF","start_time":"2024-03-09T14:05:07.123Z"}"#,
            Error,
            "GET /bins 503 UF",
        ),
        sample(
            r#"{"instant":{"epochSecond":1709993107,"nanoOfSecond":5000},"level":"WARN","message":"low"}"#,
            Warn,
            "low",
        ),
        sample(
            r#"{"record":{"level":{"name":"ERROR","no":40},"message":"jam","time":{"repr":"2024-03-09 14:05:07.1+00:00"}}}"#,
            Error,
            "jam",
        ),
        sample(
            r#"{"DownstreamStatus":502,"RequestMethod":"GET","RequestPath":"/bins","level":"info","msg":"","time":"2024-03-09T14:05:07Z"}"#,
            Info,
            "GET /bins 502",
        ),
        sample(r#"{"level":"warn","time":"2024-03-09T14:05:07Z","msg":"in an array"},"#, Warn, "in an array"),
    ],
    ..TEXT
};

/// A line of an array that starts with its bracket: the first record, or all of them.
pub const ARRAY: Format = Format {
    name: "json",
    first_bytes: &[b"["],
    read: read_array,
    keyed: true,
    samples: &[sample(r#"[{"level":"warn","time":"2024-03-09T14:05:07Z","msg":"bin low"},"#, Warn, "bin low")],
    ..TEXT
};

fn read_array<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let is_record = |header: &Header| header.stamp.is_some() && header.level != Level::None;
    let first = items(line).next().filter(|first| first[0] == b'{')?;
    let header = read(first, context).filter(is_record)?;
    let (entries, rest) = entries(line, context);
    matches!(rest.trim_ascii(), b"" | b"," | b"]")
        .then(|| if entries.len() == 1 { Some(header) } else { as_batch(&entries, context) })?
}

#[inline(never)]
pub fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let (mut members, mut keys, mut is_empty) = (Members::of(line), Keys::default(), true);
    for (key, value) in &mut members {
        keys.note(key, value);
        is_empty = false;
    }
    let is_whole = members.was_whole() && !is_empty;
    let mut header = keys.header(line, is_whole, context);
    header.claim = match keys.evidence(&header) {
        0 if !is_whole => return None,
        0 => Claim::Weak,
        _ => Claim::Likely,
    };
    if context.wants_fields() {
        keys.add_object(line, context);
    }
    Some(header)
}
