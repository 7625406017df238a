//! Years and zones that headers lack. The files were last written on 2025-06-01.

mod common;

use common::Log;
use logpane::api::{ClockOverride, Request};

fn klog(stamp: &str, message: &str) -> String {
    format!("I{stamp}.000000 1 shelf.go:88] {message}\n")
}

fn times(log: &Log) -> Vec<String> {
    log.records("time:*").into_iter().map(|record| record.time.unwrap().replace(".000000Z", "")).collect()
}

#[track_caller]
fn check(lines: &[String], expected: &[&str]) -> String {
    let log = Log::of(lines.concat());
    assert_eq!(times(&log), expected);
    log.status().clock
}

#[test]
fn with_no_evidence_the_year_is_the_files_and_never_in_the_future() {
    assert!(check(&[klog("0309 14:05:07", "a")], &["2025-03-09T14:05:07"]).contains("file's date"));
    check(&[klog("0909 14:05:07", "a")], &["2024-09-09T14:05:07"]);
    check(&[klog("0229 14:05:07", "a")], &["2024-02-29T14:05:07"]);
}

#[test]
fn the_year_turns_at_new_year_and_nowhere_else() {
    check(&[klog("1231 23:59:59", "a"), klog("0101 00:00:01", "a")], &["2024-12-31T23:59:59", "2025-01-01T00:00:01"]);
    check(&[klog("0310 00:00:01", "a"), klog("0309 23:59:59", "a")], &["2025-03-10T00:00:01", "2025-03-09T23:59:59"]);
    check(&[klog("0101 00:00:01", "a"), klog("1231 23:59:59", "a")], &["2025-01-01T00:00:01", "2024-12-31T23:59:59"]);
}

#[test]
fn a_date_on_one_of_the_logs_days_gives_the_year() {
    for date in ["2019-03-09T14:00:00Z", "2019/03/09", "09-Mar-2019", "March 9, 2019", "Sat Mar  9 14:05:07 UTC 2019"] {
        let clock = check(
            &[klog("0309 14:05:07", "born 2011-04-01"), klog("0309 14:05:08", date)],
            &["2019-03-09T14:05:07", "2019-03-09T14:05:08"],
        );
        assert!(clock.contains("line 2"), "{clock}");
    }
    check(&[klog("0309 14:05:07", "valid 2019-03-09 to 2020-03-09, unset 0001-01-01")], &["2019-03-09T14:05:07"]);
    assert_eq!(
        times(&Log::of_files(&[("shelf.INFO.20190309-140507.7", klog("0309 14:05:07", "a").as_bytes())])),
        ["2019-03-09T14:05:07"]
    );
}

#[test]
fn evidence_counts_wherever_it_stands_in_a_large_file() {
    let log =
        Log::of(klog("0309 14:05:07", &"tick ".repeat(200)).repeat(5000) + &klog("0309 14:05:08", "since 2019-03-09"));
    assert_eq!(log.summary().first.unwrap(), "2019-03-09T14:05:07.000000Z");
}

#[test]
fn an_outer_stamp_gives_year_and_zone() {
    let within = |outer: &str, inner: &str| format!("{outer} {}", klog(inner, "a"));
    check(&[within("2019-03-09T12:05:07.9Z", "0309 14:05:07")], &["2019-03-09T12:05:07"]);
    check(&[within("2019-03-09T14:05:08+05:45", "0309 08:20:07")], &["2019-03-09T08:20:07"]);
    check(&[within("2019-12-31T23:30:00Z", "0101 00:30:00")], &["2019-12-31T23:30:00"]);
    check(&[within("2019-03-20T10:00:00Z", "0309 14:05:07")], &["2019-03-09T14:05:07"]);
    check(
        &["2019-03-09T14:00:00+02:00 a\n".into(), "2019-03-09T14:00:00Z b\n".into()],
        &["2019-03-09T12:00:00", "2019-03-09T14:00:00"],
    );
}

#[test]
fn a_zoned_date_at_the_records_own_time_gives_the_zone() {
    let clock = check(&[klog("0309 14:05:07", "started: 2019-03-09 14:05:05.5 +0100 CET")], &["2019-03-09T13:05:07"]);
    assert!(clock.contains("UTC+01:00"), "{clock}");
    check(&[klog("0309 14:05:07", "expires 2019-03-09T20:00:00+01:00")], &["2019-03-09T14:05:07"]);
}

#[test]
fn the_user_overrides_the_guesses() {
    let log = Log::of(klog("0309 14:05:07", "a"));
    log.ask::<()>(Request::SetClock {
        file: 0,
        clock: ClockOverride { year: Some(2001), zone: Some(3600), shift: 2_000_000 },
    });
    assert_eq!(times(&log), ["2001-03-09T13:05:09"]);
}

#[test]
fn an_override_leaves_no_trace_in_the_next() {
    let lines = [
        klog("0228 23:00:00", "a"),
        "$ b\n".into(),
        klog("0229 01:00:00", "c"),
        "2024-03-01T00:00:00Z INFO d\n".into(),
    ];
    let log = Log::of(lines.concat());
    let set = |clock| log.ask::<()>(Request::SetClock { file: 0, clock });
    set(ClockOverride { year: Some(2001), zone: Some(-3600), shift: 1_000_000 });
    assert_eq!(times(&log), ["2001-03-01T00:00:01", "2001-03-01T02:00:01", "2024-03-01T00:00:01"]);
    set(ClockOverride::default());
    assert_eq!(times(&log), ["2024-02-28T23:00:00", "2024-02-29T01:00:00", "2024-03-01T00:00:00"]);
}

#[test]
fn files_merge_by_time_and_equal_times_keep_their_order() {
    let first =
        [klog("0309 14:00:01", "a1"), klog("0309 14:00:03", "a2"), "$ a3\n".into(), klog("0309 14:00:03", "a4")]
            .concat();
    let second = ["b1\n".into(), klog("0309 14:00:02", "b2"), klog("0309 14:00:03", "b3")].concat();
    let log = Log::of_files(&[("a.log", first.as_bytes()), ("b.log", second.as_bytes())]);
    assert_eq!(
        log.records("").into_iter().map(|record| record.message).collect::<Vec<_>>(),
        ["a1", "b1", "b2", "a2", "$ a3", "a4", "b3"]
    );
}
