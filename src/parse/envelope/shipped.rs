//! The JSON of a log shipper or store, such as Fluent Bit, Vector or Cloud Logging, whose message is a program's line.

use super::{Envelope, Fit, Opened, starts_like_header};
use crate::api::Level;
use crate::hash::hash_bytes;
use crate::parse::Context;
use crate::parse::format::read_json;
use crate::parse::json::Members;

pub const SHIPPED: Envelope = Envelope {
    name: "a shipper's JSON",
    first_bytes: &[b"{"],
    open,
    proves_itself: Some(|_| false),
    count_proofs,
    samples: &[
        r#"{"@timestamp":"2024-03-09T14:05:07Z","stream":"stderr","log":"{escaped}","kubernetes":{"pod_name":"picker-0"}}"#,
        r#"{"timestamp":1709993107123,"message":"{escaped}\n","logStreamName":"picker-0"}"#,
    ],
};

fn open<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Opened<'a>> {
    let header = read_json(line, context).filter(|header| header.message != line && header.more.is_empty())?;
    let (mut writer, mut is_shipped) = (0, false);
    for (key, value) in Members::of(line) {
        is_shipped |= matches!(key, b"textPayload" | b"logtag" | b"log_type");
        if matches!(key, b"kubernetes" | b"resource" | b"stream" | b"logStreamName" | b"container_id") {
            writer = hash_bytes(writer, value);
        }
    }
    // A line with a level and a plain message is the program's own.
    (is_shipped || header.level == Level::None || starts_like_header(header.message)).then_some(())?;
    Some(Opened { content: header.message, stamp: header.stamp, level: header.level, writer, ..Opened::default() })
}

fn count_proofs(fits: &[Fit]) -> usize {
    fits.iter().filter(|fit| fit.is_proven && starts_like_header(fit.content)).count()
}
