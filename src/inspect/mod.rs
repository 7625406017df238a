//! Finds structure in one record's message: stacks, traces, health checks and values.
//!
//! This runs on the page's thread, so every inspector takes linear time and none uses `regex`.

pub mod health;
mod quoted;
pub mod stack;
pub mod trace;
pub mod value;

/// How much of a message is inspected.
pub const MAX_BYTES: usize = 16 << 20;
/// How many sections a message can give.
pub const MAX_INSPECTIONS: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub enum Inspection {
    Health(health::Health),
    Trace(trace::Trace),
    Stacks(stack::Stacks),
    Values(value::Tree),
    /// A limit was reached; says which, in words for the user.
    Limit(String),
}

impl Inspection {
    /// The limit that was reached, in words for the user.
    pub fn limit(&self) -> Option<&String> {
        match self {
            Self::Values(tree) => tree.limit.as_ref(),
            Self::Limit(message) => Some(message),
            _ => None,
        }
    }
}

#[derive(PartialEq)]
enum Reads {
    Message,
    /// Also each quoted string that holds escaped lines, such as `statusStack="…"`.
    QuotedLinesToo,
}

type Inspector = fn(&str) -> Option<Inspection>;

/// In the order of display.
const INSPECTORS: [(Inspector, Reads); 9] = [
    (health::inspect, Reads::QuotedLinesToo),
    (trace::inspect, Reads::Message),
    (stack::go::inspect, Reads::QuotedLinesToo),
    (stack::java::inspect, Reads::QuotedLinesToo),
    (stack::python::inspect, Reads::QuotedLinesToo),
    (stack::node::inspect, Reads::QuotedLinesToo),
    (stack::rust::inspect, Reads::QuotedLinesToo),
    (stack::dotnet::inspect, Reads::QuotedLinesToo),
    (value::inspect, Reads::Message),
];

/// Inspects a record's text, given without its headers and with `\n` before each continuation line.
pub fn inspect(message: &str) -> Vec<Inspection> {
    let text = &message[..message.floor_char_boundary(MAX_BYTES)];
    let quoted = quoted::multi_line_strings(text);
    let mut found = Vec::new();
    for (inspector, reads) in INSPECTORS {
        let inner = quoted.iter().map(String::as_str).filter(|_| reads == Reads::QuotedLinesToo);
        for inspection in [text].into_iter().chain(inner).filter_map(inspector) {
            if found.len() <= MAX_INSPECTIONS && !found.contains(&inspection) {
                found.push(inspection);
            }
        }
    }
    if found.len() > MAX_INSPECTIONS {
        found[MAX_INSPECTIONS] = Inspection::Limit(format!("Only the first {MAX_INSPECTIONS} parts are inspected."));
    }
    if text.len() < message.len() {
        found.push(Inspection::Limit(format!("Only the first {} MiB of this record are inspected.", MAX_BYTES >> 20)));
    }
    found
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
