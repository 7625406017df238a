//! Odd logs are read whole, or up to a limit that a warning names.
//! `LIMITS_IN_FULL=1 cargo test --release --test limits` tries them at full size.

mod common;

use std::time::Instant;

use common::Log;
use logpane::api::*;

fn is_in_full() -> bool {
    std::env::var_os("LIMITS_IN_FULL").is_some()
}

fn scaled(full: usize) -> usize {
    if is_in_full() { full } else { full / 100 }
}

/// The one warning of a record that is huge at full size.
fn of_huge_record() -> &'static str {
    if is_in_full() { "Only the first 16 MiB of this record are inspected." } else { "" }
}

const HEADER: &str = "E0309 14:00:00.000000 7 a.go:1] ";

/// A different one for each number, with no digit that would make it a value.
fn word(n: usize) -> String {
    String::from_iter(n.to_string().bytes().map(|digit| char::from(digit - b'0' + b'g')))
}

/// Asks all that the page does of a log, checks that no line is lost and that memory stays in proportion, and gives
/// the warnings. With `--nocapture`, it prints what that took.
fn warnings_of(bytes: impl AsRef<[u8]>) -> String {
    let (bytes, started, mut warnings) = (bytes.as_ref(), Instant::now(), String::new());
    let peak = allocation_counter::measure(|| warnings = look_at(bytes)).bytes_max as usize;
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(50)]);
    println!("{} MB, {:.1?}, {} MB at most: {start:?}", bytes.len() / 1_000_000, started.elapsed(), peak / 1_000_000);
    let lines = memchr::memchr_iter(b'\n', bytes).count();
    assert!(peak < (128 << 20) + 12 * bytes.len() + 300 * lines);
    warnings
}

fn look_at(bytes: &[u8]) -> String {
    let (log, place) = (Log::of(bytes), Place { file: 0, line: 1 });
    let summary = log.summary();
    assert_eq!(summary.files[0].lines as usize, bytes.split_inclusive(|&byte| byte == b'\n').count());
    for query in ["x", "/x$/", "a.k=1 OR k7>0", ""] {
        let view = log.view(ViewSpec { query: query.into(), ..ViewSpec::default() });
        assert_eq!(log.rows().total, view.rows);
    }
    assert_eq!(log.patterns().iter().map(|pattern| pattern.count).sum::<u32>(), summary.records);
    assert!(log.patterns().iter().all(|pattern| pattern.spread.levels.iter().sum::<u32>() == pattern.count));
    log.findings();
    log.ask::<Timeline>(Request::Timeline { buckets: 100, track_cells: 100 });
    log.ask::<Vec<Facet>>(Request::Facets { indexed_only: false });
    if summary.records > 0 {
        log.ask::<Detail>(Request::Detail(place));
        log.ask::<TextPage>(Request::Text { place, form: TextForm::Original, from: 0 });
        let found = logpane::inspect::inspect(&log.ask::<String>(Request::Message(place)));
        for limit in found.iter().filter_map(|inspection| inspection.limit()) {
            log.ask::<()>(Request::WarnOfLimit(limit.clone()));
        }
    }
    assert!(log.exported() == bytes);
    log.summary().warnings.into_iter().map(|warning| warning.message).collect()
}

#[test]
fn an_empty_file() {
    assert_eq!(warnings_of(""), "");
}

#[test]
fn a_binary() {
    let mut random = fastrand::Rng::with_seed(1);
    assert_eq!(warnings_of(Vec::from_iter((0..scaled(20_000_000)).map(|_| random.u8(..)))), "");
}

#[test]
fn a_line_of_fifty_megabytes() {
    let line = |word: &str| format!("{HEADER}{}\n", word.repeat(scaled(50_000_000) / word.len()));
    for word in ["x", "\"", "é 7 "] {
        assert_eq!(warnings_of(line(word)), of_huge_record());
    }
    // Colour codes are no part of the message.
    for word in ["\x1b[31m", "\x1b[1mx"] {
        assert_eq!(warnings_of(line(word)), "");
    }
}

#[test]
fn a_huge_line_that_is_wrapped_or_in_parts() {
    let wrapped =
        |line: String| String::from_iter(line.as_bytes().chunks(120).map(|it| String::from_utf8_lossy(it) + "\n"));
    let line = |bytes: usize| wrapped(format!("{HEADER}{}", "ab ".repeat(bytes / 3)));
    assert_eq!(warnings_of(line(300).repeat(20) + &line(scaled(50_000_000))), "");
    let part = |tag: &str| format!("2024-03-09T14:00:00.000000000Z stdout {tag} {}\n", "ab ".repeat(5000));
    assert_eq!(warnings_of(part("P").repeat(scaled(3300)) + &part("F")), of_huge_record());
}

#[test]
fn a_huge_line_of_fields_keeps_the_first() {
    let nested = format!("{{\"msg\":\"m\",\"{}\":{{\"b\":1", "k".repeat(240));
    for (start, field, end) in [(HEADER, "a=1 ", ""), ("level=info msg=m ", "a=1 ", ""), (&nested, ",\"a\":1", "}}")] {
        let line = |count: usize| format!("{start}{}{end}\n", field.repeat(count));
        let warned = "A record has more fields than the limit of 250,000. Its later keys are found only as text.";
        assert_eq!(warnings_of(line(scaled(50_000_000) / field.len())).contains(warned), is_in_full());
        assert_eq!(Log::of(line(249_990)).summary().warnings, []);
        assert_eq!(Log::of(line(250_001)).summary().warnings[0].message, warned);
    }
    let log = Log::of(format!("{HEADER}first=1 {}last=2\n", "a=1 ".repeat(250_000)));
    assert_eq!(["first>0", "last>0", "last=2"].map(|query| log.count(query)), [1, 0, 1]);
}

#[test]
fn the_latest_refusal_names_its_limit_in_the_summary() {
    let log = Log::of("a\n");
    for query in ["/\\w{999}{999}/".into(), "(".repeat(200), "a".repeat(100_001)] {
        let failure = log.try_ask::<Records>(Request::Records { query, offset: 0, limit: 1 }).unwrap_err();
        assert_eq!(
            log.summary().warnings,
            [Warning { file: String::new(), kind: WarningKind::Limit, message: failure.message }]
        );
    }
    assert_eq!(log.status().warnings, []);
    log.ask::<()>(Request::Close);
    assert!(log.try_ask::<Table>(Request::Stats { query: "(".into() }).is_err());
    assert_eq!(log.summary().warnings, []);
}

#[test]
fn a_line_past_the_limit_ends_the_reading_of_its_file() {
    if is_in_full() {
        let summary = Log::of(format!("{HEADER}a\n{HEADER}b\n{HEADER}{}\n", "x".repeat(257 << 20))).summary();
        assert_eq!(summary.records, 2);
        assert!(summary.warnings.iter().any(|it| it.message.contains("line 3, which is over the limit of 256 MiB")));
    }
}

#[test]
fn too_many_values_to_count_or_sort_by_are_refused() {
    if is_in_full() {
        let log = Log::of(String::from_iter((0..1_000_001).map(|n| format!("{HEADER}id=x{n}\n"))));
        let view = ViewSpec { sort: Some(Sort { field: "id".into(), descending: false }), ..ViewSpec::default() };
        let refusal = |request| log.try_ask::<()>(request).unwrap_err().message;
        assert!(refusal(Request::SetView { view, near: None }).contains("limit of a million"));
        assert!(refusal(Request::Stats { query: "| stats count by id".into() }).contains("limit of 200,000"));
    }
}

#[test]
fn a_record_of_a_million_lines() {
    let frames = "depot.Fill(0xc000)\n\t/src/bin.go:52 +0x1d\n".repeat(scaled(500_000));
    let text = format!("{HEADER}failed\ngoroutine 1 [running]:\n{frames}");
    assert_eq!((warnings_of(&text), Log::of(&text).summary().records), (of_huge_record().to_owned(), 1));
}

#[test]
fn millions_of_empty_lines() {
    assert_eq!(warnings_of("\n".repeat(scaled(10_000_000))), "");
}

#[test]
fn values_nested_200_000_deep() {
    for (start, open, close) in [("", "{\"a\":", "}"), ("", "[", "]"), (HEADER, "&T{a:", "}"), (HEADER, "map[a:", "]")]
    {
        let depth = scaled(200_000);
        let warnings = warnings_of(format!("{start}{}1{}\n", open.repeat(depth), close.repeat(depth)));
        assert!(warnings.contains("nested more than 64 deep"), "{open}: {warnings}");
    }
}

#[test]
fn a_record_with_countless_fields() {
    let count = 2000 + scaled(200_000);
    let text = format!("{{\"msg\":\"m\"{}}}\n", String::from_iter((0..count).map(|n| format!(",\"k{n}\":1"))));
    assert!(warnings_of(&text).contains("different fields than the limit of 2000"));
    let detail: Detail = Log::of(&text).ask(Request::Detail(Place { file: 0, line: 1 }));
    assert_eq!((detail.fields.len(), detail.more_fields as usize), (501, count + 1 - 500));
}

#[test]
fn a_field_with_countless_values() {
    let text = String::from_iter((0..20_001).map(|n| format!("{HEADER}id={n}\n")));
    assert!(warnings_of(text).contains("more than 20,000 different ones"));
}

#[test]
fn half_a_million_different_messages() {
    let text = String::from_iter((0..scaled(500_000)).map(|n| format!("{HEADER}{} met {}\n", word(n), word(7 * n))));
    assert_eq!(warnings_of(text).contains("different messages than the limit of 250,000"), is_in_full());
}

#[test]
fn callers_past_the_limit_are_counted_together_and_found_as_text() {
    let log =
        Log::of(String::from_iter((0..300_010).map(|n| format!("I0309 14:00:00.000000 7 {}.go:1] a\n", word(n)))));
    assert!(log.summary().warnings[0].message.contains("After 50,000 more callers"));
    assert_eq!(log.count(&format!("caller={}.go:1", word(299_999))), 1);
    assert_eq!(log.count("caller=\"(past the limit)\""), 10);
    assert_eq!(log.lines(&format!("{}.go:1", word(300_009))), [300_010]);
}

#[test]
fn subjects_past_the_limit_are_counted_and_warned_of() {
    let log = Log::of(String::from_iter((0..50_010).map(|n| format!("{HEADER}dial tcp: lookup b{n}: no such host\n"))));
    assert_eq!(log.findings()[0].count, 50_010);
    assert!(log.summary().warnings[0].message.contains("messages and subjects than the limit of 50,000"));
}

#[test]
fn the_row_of_a_huge_record_follows_the_view() {
    let log = Log::of(format!("{HEADER}small\n{HEADER}k=1 text={} last=2\n", "x".repeat(3 << 20)));
    let row = |query: &str, columns: &[&str]| {
        let columns = columns.iter().map(|name| name.to_string()).collect();
        log.view(ViewSpec { query: query.into(), columns, ..ViewSpec::default() });
        assert_eq!(log.rows(), log.rows());
        log.rows().rows.pop().unwrap()
    };
    assert_eq!((row("", &[]).excerpts.len(), row("last", &[]).excerpts.len()), (0, 1));
    assert_eq!(row("last", &["k"]).columns, [Some("1".into())]);
    let fields = |line| log.ask::<Detail>(Request::Detail(Place { file: 0, line })).fields.len();
    assert_eq!([1, 2, 1, 2].map(fields), [3, 6, 3, 6]);
}

#[test]
fn a_record_past_the_limit_on_lines_goes_on_as_another() {
    let lines = scaled(2_000_000);
    let summary = Log::of(format!("{HEADER}failed\n{}", "\tx\n".repeat(lines))).summary();
    assert_eq!((summary.records, summary.files[0].lines as usize), (1 + u32::from(is_in_full()), lines + 1));
    let warning = summary.warnings.first().map(|warning| warning.message.as_str());
    assert_eq!(warning, is_in_full().then_some("A record is shown in parts: the limit is 2 million lines."));
}
