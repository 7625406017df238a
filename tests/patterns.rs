//! Message templates, through the engine and from the miner alone.

mod common;

use std::collections::HashSet;

use common::Log;
use logpane::classify::patterns::{Specimen, group, headline};
use logpane::classify::shape;

/// The counts and templates of messages that share one caller.
fn patterns(messages: &[&str]) -> Vec<String> {
    let log =
        Log::of(messages.iter().map(|text| format!("I0309 14:05:07.123456 1 a.go:1] {text}\n")).collect::<String>());
    log.patterns().iter().map(|pattern| format!("{} {}", pattern.count, pattern.template)).collect()
}

#[test]
fn numbers_names_and_quoted_values_are_wildcards() {
    assert_eq!(patterns(&["moved 3 bins in 2s", "moved 503 bins in 4ms"]), ["2 moved <*> bins in <*>"]);
    assert_eq!(patterns(&["opened shelf north-side", "opened shelf south.side"]), ["2 opened shelf <*>"]);
    assert_eq!(patterns(&[r#"label "red box" printed"#, r#"label "tin" printed"#]), ["2 label <*> printed"]);
}

#[test]
fn a_plain_word_is_a_value_where_the_log_shows_it() {
    assert_eq!(patterns(&["stocked shelf oak today", "stocked shelf 7 today"]), ["2 stocked shelf <*> today"]);
    let users = [
        "session opened for ana",
        "session opened for ben green",
        "session opened for the night shift",
        "session opened for cy",
    ];
    assert_eq!(patterns(&users), ["4 session opened for <*>"]);
}

#[test]
fn different_events_stay_apart() {
    for messages in [
        &["starting the sorter", "stopping the sorter", "pausing the sorter"][..],
        &["mount of shelf 3 succeeded", "mount of shelf 3 failed"],
        &[r#""Bin was just added" n=1"#, r#""Bin was just moved" n=1"#, r#""Bin was just removed" n=1"#],
        &["sorter: belt started", "sorter: no bins left"],
        &[r#""Unhandled Error" err="no bin to fill""#, r#""Unhandled Error" err="the belt has jammed""#],
        &[r#""msg"="belt started" "n"=1"#, r#""msg"="belt stopped" "n"=1"#],
    ] {
        assert_eq!(patterns(messages).len(), messages.len(), "{messages:?}");
    }
}

#[test]
fn structured_messages_group_by_their_message() {
    let messages = [r#""Sorted" bin="red" n=1"#, r#""Sorted" bin="deep blue" n=2 late=true"#];
    assert_eq!(patterns(&messages), [r#"2 "Sorted" bin=<*> n=<*>"#]);
    let messages = [r#""Filled bin \"red\" fully" n=1"#, r#""Filled bin \"blue\" fully" n=2"#];
    assert_eq!(patterns(&messages), [r#"2 "Filled bin <*> fully" n=<*>"#]);
}

#[test]
fn padding_errors_lists_and_dumps_do_not_split() {
    assert_eq!(patterns(&["slot    7 is free", "slot 1234  is free"]), ["2 slot <*> is free"]);
    let errors = ["could not fill bin-7: the belt has jammed", "could not fill bin-8: EOF"];
    assert_eq!(patterns(&errors), ["2 could not fill <*>: <*>"]);
    assert_eq!(patterns(&["waiting for 1, 2, 3 now", "waiting for 4 now"]), ["2 waiting for <*> now"]);
    assert_eq!(patterns(&["state is {a:[x y] b:{}} now", "state is {} now"]), ["2 state is <*> now"]);
}

#[test]
fn text_without_headers_has_patterns() {
    let patterns = Log::of("copied 3 files\nall done\ncopied 14 files\n").patterns();
    let found: Vec<_> = patterns.iter().map(|pattern| (pattern.count, pattern.template.as_str())).collect();
    assert_eq!(found, [(2, "copied <*> files"), (1, "all done")]);
}

#[test]
fn a_headline_is_the_message_and_its_error() {
    assert_eq!(headline(r#""Fill failed" bin=7 err="no \"red\" bin""#), r#"Fill failed: no "red" bin"#);
    assert_eq!(headline(r#""Unhandled Error" err="belt jammed" logger="x""#), "belt jammed");
    assert_eq!(headline("bin \x01 is full"), "bin <*> is full");
}

#[test]
fn any_text_gets_one_of_the_distinct_templates() {
    let mut random = fastrand::Rng::with_seed(5);
    let parts =
        ["bin", "belt", "é", " ", " ", " ", "7", ":", "=", ",", "\"", "\\\"", "\\", "'", "(", ")", "{", "]", "msg="];
    let mut line = |_| (0..random.usize(..30)).map(|_| *random.choice(&parts).unwrap()).collect::<String>();
    let shapes: Vec<String> =
        (0..5000).map(|at| String::from_utf8(shape::text(line(at).as_bytes())).unwrap()).collect();
    let grouping = group(&shapes.iter().map(|shape| Specimen { shape, caller: "" }).collect::<Vec<_>>());
    assert_eq!(grouping.template_of.len(), shapes.len());
    assert_eq!(grouping.template_of.iter().collect::<HashSet<_>>().len(), grouping.templates.len());
    assert_eq!(grouping.templates.iter().collect::<HashSet<_>>().len(), grouping.templates.len());
    let mut texts = shapes.iter().map(|shape| headline(shape)).chain(grouping.templates);
    assert!(texts.all(|text| !text.contains(shape::is_placeholder)));
}
