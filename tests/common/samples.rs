//! Checks on how one line is read.

use bumpalo::Bump;
use logpane::api::Level;
use logpane::parse::{self, Ending, Grammar};

use super::Log;

/// The format, level, message and envelopes of the last record, and whether it has a time.
pub fn read_last(text: &str) -> (&'static str, Level, String, Vec<&'static str>, bool) {
    let (grammar, arena) = (Grammar::default().fitted_to(text.as_bytes()), Bump::new());
    let parsed = parse::read(text.as_bytes(), Ending::File, &grammar, &arena);
    let record = parsed.records.last().unwrap();
    let message = String::from_utf8_lossy(parsed.message(record)).into_owned();
    let envelopes = record.envelopes.names().collect();
    (record.format_name(), record.header.level, message, envelopes, record.header.stamp.is_some())
}

#[track_caller]
pub fn assert_fields(line: &str, expected: &str) {
    let record = Log::of(line).records("").pop().unwrap();
    for (name, value) in expected.split(", ").map(|pair| pair.split_once('=').unwrap()) {
        let found = if name == "time" { record.time.as_ref() } else { record.fields.get(name) };
        assert_eq!(found.map_or("", String::as_str), value, "{name} of {line}");
    }
}
