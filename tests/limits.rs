//! Odd logs are read whole, or up to a limit that a warning names.
//! `LIMITS_IN_FULL=1 cargo test --release --test limits -- --include-ignored` tries them at full size.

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
        assert_eq!(warnings_of(format!("{start}{}1{}\n", open.repeat(depth), close.repeat(depth))), "");
    }
}

#[test]
fn a_record_with_countless_fields() {
    let count = 2000 + scaled(200_000);
    let text = format!("{{\"msg\":\"m\"{}}}\n", String::from_iter((0..count).map(|n| format!(",\"k{n}\":1"))));
    assert!(warnings_of(&text).contains("different fields than the limit of 2000"));
    let detail: Detail = Log::of(&text).ask(Request::Detail(Place { file: 0, line: 1 }));
    assert!(detail.fields.len() == 500 && detail.more_fields as usize >= count - 500);
}

#[test]
fn half_a_million_different_messages() {
    let word = |n: usize| String::from_iter(n.to_string().bytes().map(|digit| char::from(digit - b'0' + b'g')));
    let text = String::from_iter((0..scaled(500_000)).map(|n| format!("{HEADER}{} met {}\n", word(n), word(7 * n))));
    assert_eq!(warnings_of(text).contains("different messages than the limit of 250,000"), is_in_full());
}

#[test]
#[ignore = "slow without optimisation"]
fn a_record_past_the_limit_on_lines_goes_on_as_another() {
    let log = Log::of(format!("{HEADER}failed\n{}", "\tx\n".repeat(2_000_000)));
    let summary = log.summary();
    assert_eq!((summary.records, summary.files[0].lines), (2, 2_000_001));
    assert_eq!(summary.warnings[0].message, "A record is shown in parts: the limit is 2 million lines.");
}
