//! Odd logs are read whole, or up to a limit that a warning names.
//! `LIMITS_IN_FULL=1 cargo test --release --test limits` tries them at full size.

mod common;

use common::Log;
use logpane::api::*;

fn is_in_full() -> bool {
    std::env::var_os("LIMITS_IN_FULL").is_some()
}

fn scaled(full: usize) -> usize {
    if is_in_full() { full } else { full / 100 }
}

const HEADER: &str = "E0309 14:00:00.000000 7 a.go:1] ";

/// A different one for each number, with no digit that would make it a value.
fn word(n: usize) -> String {
    String::from_iter(n.to_string().bytes().map(|digit| char::from(digit - b'0' + b'g')))
}

/// Asks all that the page does of a log, checks that no line is lost, and gives the warnings.
fn warnings_of(bytes: impl AsRef<[u8]>) -> String {
    let (log, place) = (Log::of(&bytes), Place { file: 0, line: 1 });
    let summary = log.summary();
    assert_eq!(summary.files[0].lines as usize, bytes.as_ref().split_inclusive(|&byte| byte == b'\n').count());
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
        logpane::inspect::inspect(&log.ask::<String>(Request::Message(place)));
    }
    assert!(log.exported() == bytes.as_ref());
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
    for word in ["x", "a=1 ", "\"", "\x1b[31m", "é 7 "] {
        assert_eq!(warnings_of(format!("{HEADER}{}\n", word.repeat(scaled(50_000_000) / word.len()))), "");
    }
}

#[test]
fn a_record_of_a_million_lines() {
    let frames = "depot.Fill(0xc000)\n\t/src/bin.go:52 +0x1d\n".repeat(scaled(500_000));
    let text = format!("{HEADER}failed\ngoroutine 1 [running]:\n{frames}");
    assert_eq!((warnings_of(&text), Log::of(&text).summary().records), (String::new(), 1));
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
