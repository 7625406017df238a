//! Makes leaves readable: durations, times, pointers and bytes.

use jiff::Timestamp;

use super::entries::Entry;
use super::{Key, Kind, Node};
use crate::parse::stamp::month_number;
use crate::parse::value::{format_duration, parse_duration};

/// Seconds from Go's year 1 to 1970.
const UNIX_EPOCH: i64 = 62_135_596_800;
/// Seconds from year 1 to 1885, from where a time with a monotonic reading counts.
const WALL_EPOCH: i64 = 59_453_308_800;
/// How the names of `time.Duration` fields tend to end.
const DURATION_NAMES: [&str; 8] = ["timeout", "duration", "interval", "period", "delay", "deadline", "ttl", "latency"];
/// No number or address is longer.
const MAX_LITERAL_BYTES: usize = 400;

pub struct Leaf {
    pub kind: Kind,
    pub text: String,
    pub note: String,
}

impl Leaf {
    pub fn new(kind: Kind, text: impl Into<String>, note: impl Into<String>) -> Self {
        Self { kind, text: text.into(), note: note.into() }
    }

    fn unset_time() -> Self {
        Self::new(Kind::Empty, "unset", "time")
    }
}

fn literal_kind(text: &str) -> Option<Kind> {
    match text {
        "true" | "false" => Some(Kind::Bool),
        "null" | "nil" | "<nil>" => Some(Kind::Empty),
        _ if text.len() > MAX_LITERAL_BYTES => None,
        _ if hex(text).is_some() => Some(Kind::Number),
        _ => (text.parse::<f64>().is_ok() && !text.ends_with(['y', 'f', 'n'])).then_some(Kind::Number),
    }
}

pub fn is_literal(text: &str) -> bool {
    literal_kind(text).is_some()
}

fn hex(text: &str) -> Option<u64> {
    u64::from_str_radix(text.strip_prefix("0x")?, 16).ok()
}

/// Reads a value that is not in quotes.
pub fn read(written: &str, key: &Key) -> Leaf {
    match literal_kind(written) {
        Some(Kind::Number) => Leaf::new(Kind::Number, written, number_reading(written, key).unwrap_or_default()),
        Some(kind) => Leaf::new(kind, written, ""),
        None if written.is_empty() => Leaf::new(Kind::Empty, "\"\"", ""),
        None => (conversion(written).or_else(|| date_call(written)).or_else(|| time_or_duration(written)))
            .unwrap_or_else(|| Leaf::new(Kind::Text, written, "")),
    }
}

pub fn read_string(string: String) -> Leaf {
    time_or_duration(&string).unwrap_or_else(|| Leaf::new(Kind::String, string, ""))
}

/// What a number may mean. `%#v` writes unsigned numbers in hex, and durations as bare nanoseconds.
fn number_reading(written: &str, key: &Key) -> Option<String> {
    if let Some(number) = hex(written) {
        // Anything larger is probably an address.
        return u32::try_from(number).ok().filter(|&number| number > 9).map(|number| format!("= {number}"));
    }
    let nanoseconds = written.parse::<i64>().ok().filter(|number| number.unsigned_abs() >= 10_000_000)?;
    let name = key.to_string().to_lowercase();
    let is_duration = DURATION_NAMES.iter().any(|end| name.ends_with(end));
    is_duration.then(|| format!("{}, if nanoseconds", format_duration(nanoseconds as f64 / 1e9)))
}

/// `(*T)(nil)`, `[]string(nil)`, `(*T)(0xc0001)`
fn conversion(written: &str) -> Option<Leaf> {
    let (type_name, value) = written.strip_suffix(')')?.rsplit_once('(')?;
    let enclosed = type_name.strip_circumfix('(', ')');
    match value {
        "nil" if enclosed.is_some() || !type_name.replace(" {", "").contains(' ') => {
            Some(Leaf::new(Kind::Empty, value, enclosed.unwrap_or(type_name)))
        }
        _ => hex(value).and(enclosed).map(|type_name| Leaf::new(Kind::Pointer, value, type_name)),
    }
}

/// `time.Date(2024, time.March, 9, 14, 5, 7, 0, time.UTC)`
fn date_call(written: &str) -> Option<Leaf> {
    let arguments: Vec<&str> = written.strip_circumfix("time.Date(", ')')?.splitn(8, ", ").collect();
    let [year, month, day, hour, minute, second, nanos, zone] = arguments[..] else { return None };
    let month = month_number(month.trim_start_matches("time.").as_bytes())?;
    let fraction = format!(".{nanos:0>9}");
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    let zone = zone.split('"').nth(1).unwrap_or(zone.trim_start_matches("time."));
    time_or_duration(&format!("{year:0>4}-{month:02}-{day:0>2} {hour:0>2}:{minute:0>2}:{second:0>2}{fraction} {zone}"))
}

/// `1m30s`, RFC 3339, or Go's `2024-03-09 14:05:07.1 +0100 CET m=+19.07`.
fn time_or_duration(text: &str) -> Option<Leaf> {
    // Kubernetes writes a tenth of a CPU as `100m`; Go never ends a duration in minutes or hours.
    if text.ends_with('s') && parse_duration(text.as_bytes()).is_some() {
        return Some(Leaf::new(Kind::Duration, text, ""));
    }
    let fits =
        |(shape, byte): (u8, u8)| if shape == b'0' { byte.is_ascii_digit() } else { shape == byte || byte == b'T' };
    let shape = "0000-00-00 00:00:00";
    let (time, monotonic) = text.find(" m=").map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
    if time.len() < shape.len() || !shape.bytes().zip(time.bytes()).all(fits) || time.split(' ').count() > 4 {
        return None;
    }
    let is_unset = time.starts_with("0001-01-01") && time[11..].starts_with("00:00:00");
    Some(if is_unset { Leaf::unset_time() } else { Leaf::new(Kind::Time, time.replace("+0000 UTC", "UTC"), monotonic) })
}

/// Reads brackets that hold one value: the inside of a `time.Time`, or bytes.
pub fn read_composite(text: &str, type_name: &str, entries: &[Entry]) -> Option<Leaf> {
    let field = |name: &str| {
        let entry = entries.iter().find(|entry| entry.key.clone().is_some_and(|key| &text[key] == name))?;
        let value = &text[entry.value.clone()];
        hex(value).map(|bits| bits as i64).or_else(|| value.parse().ok())
    };
    match type_name.trim_start_matches('&') {
        "time.Time" => match field("wall").zip(field("ext")) {
            // The top bit says that `ext` is monotonic, and that the next 33 bits of `wall` hold the seconds.
            Some((wall, _)) if wall < 0 => instant(WALL_EPOCH + (wall >> 30 & 0x1_ffff_ffff), wall & 0x3fff_ffff),
            Some((wall, ext)) => instant(ext, wall & 0x3fff_ffff),
            None => instant(field("sec")?, field("nsec")?),
        },
        "[]byte" | "[]uint8" if (1..=super::MAX_NODES).contains(&entries.len()) => {
            let bytes = entries.iter().map(|entry| u8::try_from(hex(&text[entry.value.clone()])?).ok());
            let bytes: Vec<u8> = bytes.collect::<Option<_>>()?;
            let note = format!("{} bytes", bytes.len());
            Some(match str::from_utf8(&bytes) {
                Ok(text) if text.chars().all(|c| !c.is_control() || c.is_whitespace()) => {
                    Leaf::new(Kind::String, text, note)
                }
                _ => Leaf::new(Kind::Text, bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>(), note),
            })
        }
        _ => None,
    }
}

fn instant(since_year_1: i64, nanoseconds: i64) -> Option<Leaf> {
    let time = Timestamp::new(since_year_1.checked_sub(UNIX_EPOCH)?, nanoseconds.try_into().ok()?).ok()?;
    time_or_duration(&format!("{} UTC", time.to_string().replace('T', " ").trim_end_matches('Z')))
}

/// The leaf that a `Time` or `Duration` wrapper stands for.
pub fn unwrap(Node { key, kind, text, note, .. }: Node) -> Leaf {
    match text.parse::<i64>() {
        Ok(nanoseconds) if key == Key::Name("Duration".into()) => {
            let note = if nanoseconds == 0 { String::new() } else { format!("{text} ns") };
            Leaf::new(Kind::Duration, format_duration(nanoseconds as f64 / 1e9), note)
        }
        _ => Leaf { kind, text, note },
    }
}
