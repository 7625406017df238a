//! Writes the benchmark's logs, once, into the cache.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::story::{Messages, Record, Story};
use crate::tools;

/// Appends one record to the text.
type Layout = fn(&Record, &mut String);

enum Form {
    File,
    Gzip,
    Folder { files: u64 },
}

const KINDS: [(&str, Layout, Messages, Form); 8] = [
    ("klog", klog, Messages::Usual, Form::File),
    ("cri", cri, Messages::Usual, Form::File),
    ("journal", journal, Messages::Usual, Form::File),
    ("json", json, Messages::Usual, Form::File),
    ("gzip", klog, Messages::Usual, Form::Gzip),
    ("distinct", klog, Messages::Distinct, Form::File),
    ("long", klog, Messages::Long, Form::File),
    ("files", klog, Messages::Usual, Form::Folder { files: 5000 }),
];

const DAY_MICROS: u64 = 86_400_000_000;
const MEAN_RECORD_BYTES: u64 = 150;
/// 2024-03-12, so that a reader that takes the year from the file gets it right.
const MODIFIED: Duration = Duration::from_secs(1_710_201_600);

/// Gives the path of a file or folder with about `mib` MiB of text. The klog spans one day at any size.
pub fn generate(kind: &str, mib: u64) -> Result<PathBuf> {
    let (_, layout, messages, form) = KINDS.iter().find(|(name, ..)| *name == kind).with_context(|| {
        format!("no kind of log is named {kind}; there are {}", KINDS.map(|(name, ..)| name).join(", "))
    })?;
    // A change to the generator makes new files.
    let version = tools::fingerprint(&[include_str!("generate.rs"), include_str!("story.rs")]);
    let folder = tools::cache()?.join(format!("logs-{version}"));
    let extension = match form {
        Form::File => ".log",
        Form::Gzip => ".log.gz",
        Form::Folder { .. } => "",
    };
    let (path, draft) = (folder.join(format!("{kind}-{mib}{extension}")), folder.join(format!("{kind}-{mib}.draft")));
    if path.exists() {
        return Ok(path);
    }
    eprintln!("Writing {}", path.display());
    fs::create_dir_all(if matches!(form, Form::Folder { .. }) { &draft } else { &folder })?;
    let bytes = mib.max(1) << 20;
    let mut story = Story::new(*messages, DAY_MICROS * MEAN_RECORD_BYTES / bytes);
    let mut write = |out: &mut dyn Write, bytes: u64| {
        let (mut text, mut written) = (String::new(), 0);
        while written < bytes {
            text.clear();
            layout(story.next(), &mut text);
            out.write_all(text.as_bytes())?;
            written += text.len() as u64;
        }
        Ok(())
    };
    match *form {
        Form::File => create(&draft, |out| write(out, bytes))?,
        Form::Gzip => create(&draft, |out| {
            let mut text = BufWriter::new(GzEncoder::new(out, Compression::default()));
            write(&mut text, bytes)?;
            text.into_inner().map_err(io::IntoInnerError::into_error)?.try_finish()
        })?,
        Form::Folder { files } => {
            for number in 0..files {
                create(&draft.join(format!("pod-{number:04}.log")), |out| write(out, bytes / files))?;
            }
        }
    }
    fs::rename(draft, &path)?;
    Ok(path)
}

fn create(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 20, File::create(path)?);
    fill(&mut out)?;
    Ok(out.into_inner()?.set_modified(UNIX_EPOCH + MODIFIED)?)
}

/// The day of March 2024, and the time of day.
fn clock(record: &Record) -> (u64, String) {
    let (seconds, micros) = (record.micros / 1_000_000, record.micros % 1_000_000);
    (
        9 + seconds / 86_400,
        format!("{:02}:{:02}:{:02}.{micros:06}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60),
    )
}

fn klog(record: &Record, out: &mut String) {
    let (Record { level, caller, message, fields, .. }, (day, time)) = (record, clock(record));
    let quote = if fields.is_empty() { "" } else { "\"" };
    _ = write!(out, "{level}03{day:02} {time}       1 {caller}] {quote}{message}{quote}");
    fields.iter().for_each(|(key, value)| _ = write!(out, " {key}={value}"));
    out.push('\n');
}

fn cri(record: &Record, out: &mut String) {
    let (day, time) = clock(record);
    enveloped(record, &format!("2024-03-{day:02}T{time}417+00:00 stderr F "), out);
}

fn journal(record: &Record, out: &mut String) {
    let (day, time) = clock(record);
    enveloped(record, &format!("Mar {day:02} {time} depot-node-1 kubelet[2217]: "), out);
}

fn enveloped(record: &Record, prefix: &str, out: &mut String) {
    let mut text = String::new();
    klog(record, &mut text);
    out.extend(text.split_inclusive('\n').flat_map(|line| [prefix, line]));
}

/// As zap writes it. For the story's ASCII text, Rust's quoting is JSON's.
fn json(record: &Record, out: &mut String) {
    let (Record { caller, message, fields, .. }, (day, time)) = (record, clock(record));
    let level = match record.level {
        'E' => "error",
        'W' => "warn",
        _ => "info",
    };
    _ = write!(out, r#"{{"level":"{level}","ts":"2024-03-{day:02}T{time}Z","caller":"{caller}","msg":{message:?}"#);
    fields.iter().for_each(|(key, value)| _ = write!(out, ",\"{key}\":{value}"));
    out.push_str("}\n");
}
