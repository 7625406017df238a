//! What applications write. A format is one file and one row of the table.

mod access;
mod apache;
mod auditd;
mod capnslog;
mod chromium;
mod coredns;
mod crash;
mod custom;
mod dmesg;
mod dotnet;
mod dump;
mod envoy;
mod general;
mod gin;
mod github;
mod go_log;
mod haproxy;
mod java;
mod json;
mod klog;
mod logfmt;
mod logrus;
mod nginx;
mod postgres;
mod python;
mod redis;
mod rust;
mod zap;

pub use dump::Section;
pub(super) use json::read as read_json;

use super::Context;
use super::stamp::Stamp;
use super::table::{FirstBytes, rows_of};
use crate::api::{CustomFormat, Level};

/// Tried in order, so the specific come before the general. Row 0 is for lines that no other reads.
pub const FORMATS: &[Format] = &[
    TEXT,
    custom::CUSTOM,
    klog::KLOG,
    json::JSON,
    json::ARRAY,
    auditd::AUDITD,
    logfmt::LOGFMT,
    crash::CRASH,
    zap::ZAP,
    capnslog::CAPNSLOG,
    nginx::NGINX,
    haproxy::HAPROXY,
    access::ACCESS,
    envoy::ENVOY,
    gin::GIN,
    apache::APACHE,
    coredns::COREDNS,
    dmesg::DMESG,
    chromium::CHROMIUM,
    github::GITHUB,
    dump::DUMP,
    go_log::GO_LOG,
    logrus::LOGRUS,
    dotnet::DOTNET,
    redis::REDIS,
    rust::RUST,
    python::PYTHON,
    postgres::POSTGRES,
    java::JAVA,
    general::GENERAL,
    general::LEVEL_ONLY,
];
const CUSTOM_ROW: usize = row_named("custom");
/// Records number the user's formats after the table's rows.
pub(super) const MOST_CUSTOM: usize = 256 - FORMATS.len();
const KLOG_ROW: u32 = row_named("klog") as u32;
const DUMP_ROW: usize = row_named("dump");

const fn row_named(name: &str) -> usize {
    let mut row = 0;
    while !FORMATS[row].name.eq_ignore_ascii_case(name) {
        row += 1;
    }
    row
}

const TEXT: Format =
    Format { name: "text", first_bytes: &[], read: |_, _| None, free_lines: false, keyed: false, samples: &[] };

#[derive(Clone, Copy)]
pub struct Format {
    /// The value of the `format` field. The user's formats answer to their own names too.
    pub name: &'static str,
    pub first_bytes: &'static [&'static [u8]],
    pub read: for<'a> fn(&'a [u8], &mut Context<'a>) -> Option<Header<'a>>,
    /// Whether a message can go on over lines of any look. Stack traces join a record in any case.
    pub free_lines: bool,
    /// Whether it has keys or columns besides the message, which a row of the list shows after it.
    pub keyed: bool,
    pub samples: &'static [Sample],
}

impl Format {
    /// The row for a record's `format`.
    pub fn of(format: u8) -> &'static Self {
        ROWS.get(usize::from(format)).unwrap_or(&ROWS[CUSTOM_ROW])
    }

    /// The value of the `format` field, given the user's formats.
    pub fn name_among(format: u8, custom: &[CustomFormat]) -> &str {
        let own = usize::from(format).checked_sub(ROWS.len()).and_then(|at| custom.get(at));
        own.map(|own| own.name.trim()).filter(|name| !name.is_empty()).unwrap_or(Self::of(format).name)
    }
}

/// A line, and what must be read from it.
pub struct Sample {
    pub line: &'static str,
    pub level: Level,
    pub message: &'static str,
}

const fn sample(line: &'static str, level: Level, message: &'static str) -> Sample {
    Sample { line, level, message }
}

/// What the first line of a record says.
#[derive(Clone, Copy, Default)]
pub struct Header<'a> {
    pub stamp: Option<Stamp>,
    pub level: Level,
    pub caller: &'a [u8],
    pub message: &'a [u8],
    /// Text beside the message that rules search too, such as the `error` key of a JSON line.
    pub detail: &'a [u8],
    /// Further lines of the message that were decoded from this line, such as a `stacktrace` key.
    pub more: &'a [u8],
    pub claim: Claim,
    /// Its keys or columns, which rules do not look through, tell of a request that was slow, shed or failed.
    pub is_troubled_request: bool,
    /// Tells apart processes whose records can get a [`Claim::Sequel`]; else 0.
    pub process: u32,
}

/// How sure it is that a line with a header starts a record.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Claim {
    #[default]
    Sure,
    /// Unless it is indented under a message.
    Likely,
    /// Only if it goes on with no record, and is not indented.
    Weak,
    /// As `Likely`, but each line of a stack trace may have this header.
    Repeatable,
    /// As `Repeatable`, and so may any line with the very time of a record that has a stack trace.
    Repeated,
    /// It goes on with its process's latest record.
    Sequel,
}

impl Claim {
    pub(super) fn may_repeat(self) -> bool {
        matches!(self, Self::Repeatable | Self::Repeated | Self::Sequel)
    }
}

impl<'a> Header<'a> {
    /// Keeps the first line of a decoded message, which gives the pattern, apart from the others.
    #[inline(never)]
    pub(super) fn split_lines(&mut self, context: &Context<'a>) {
        let Some(end) = memchr::memchr(b'\n', self.message) else { return };
        let (first, later) = (&self.message[..end], &self.message[end + 1..]);
        self.message = first.trim_suffix(b"\r");
        self.more = if self.more.is_empty() { later } else { context.derive(&[later, b"\n", self.more]) };
    }
}

/// `shelf/bin.go:9` or `Shelf.java:52`.
fn is_source_place(text: &[u8]) -> bool {
    let digits = text.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let Some(file) = text[..text.len() - digits].strip_suffix(b":").filter(|_| digits > 0) else { return false };
    let letters = file.iter().rev().take_while(|byte| byte.is_ascii_lowercase()).count();
    let extension = &file[file.len().saturating_sub(letters + 1)..];
    matches!(
        extension,
        b".go"
            | b".java"
            | b".scala"
            | b".kt"
            | b".py"
            | b".rs"
            | b".rb"
            | b".js"
            | b".ts"
            | b".c"
            | b".cc"
            | b".cpp"
            | b".h"
            | b".cs"
    ) && memchr::memchr(b' ', file).is_none()
}

/// The table as it is shipped: without the samples, which only the tests read.
static ROWS: [Format; FORMATS.len()] = {
    let (mut rows, mut row) = ([FORMATS[0]; _], 0);
    while row < rows.len() {
        rows[row] = Format { samples: &[], ..FORMATS[row] };
        row += 1;
    }
    rows
};

static FIRST_BYTES: FirstBytes = {
    let (mut table, mut row) = (FirstBytes::NONE, 0);
    while row < FORMATS.len() {
        table.allow(row, FORMATS[row].first_bytes);
        row += 1;
    }
    table
};

/// Puts the header of `line` into `header`, and returns its format's row.
#[inline(always)]
pub(super) fn read<'a>(line: &'a [u8], context: &mut Context<'a>, header: &mut Option<Header<'a>>) -> u8 {
    if !context.grammar.custom_formats.is_empty()
        && let Some((at, found)) = custom::read(line, context)
    {
        *header = Some(found);
        return (ROWS.len() + at) as u8;
    }
    let (rows, before) = (FIRST_BYTES.set(line), context.checkpoint());
    // Called directly, the reader of the largest logs is inlined, and its header is never copied.
    if rows.trailing_zeros() == KLOG_ROW {
        if let Some(found) = klog::read(line, context) {
            *header = Some(found);
            return KLOG_ROW as u8;
        }
        context.roll_back(before);
    }
    for row in rows_of(rows) {
        *header = (ROWS[row].read)(line, context);
        if header.is_some() {
            return row as u8;
        }
        context.roll_back(before);
    }
    *header = None;
    0
}
