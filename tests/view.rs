//! The list: rows, context, steps, sorting and the timeline.

mod common;

use common::Log;
use logpane::api::*;
use logpane::engine::{MemoryHost, Tuning};

/// A record a second; every tenth is a warning, and each has a duration that falls.
fn ticking(count: u32) -> String {
    let line = |n: u32| {
        format!(
            "{}0309 14:{:02}:{:02}.000000 7 a.go:1] \"Tick\" n={n} took=\"{}ms\"\n",
            if n % 10 == 9 { 'W' } else { 'I' },
            n / 60,
            n % 60,
            2000 - n
        )
    };
    (0..count).map(line).collect()
}

fn filtered(query: &str) -> ViewSpec {
    ViewSpec { query: query.into(), ..ViewSpec::default() }
}

fn listed(log: &Log) -> Vec<(u32, u32)> {
    log.rows().rows.iter().map(|row| (row.place.line, row.hidden_before)).collect()
}

fn place(line: u32) -> Place {
    Place { file: 0, line }
}

#[test]
fn hidden_records_are_counted_and_can_be_revealed() {
    let log = Log::of(ticking(25));
    log.view(filtered("level=warn"));
    assert_eq!((listed(&log), log.rows().hidden_at_end), (vec![(10, 9), (20, 9)], 5));
    log.ask::<()>(Request::Reveal { from: place(20), direction: Direction::Backward, count: 2 });
    assert_eq!(listed(&log), [(10, 9), (18, 7), (19, 0), (20, 0)]);
    assert_eq!(log.ask::<Rows>(Request::Rows { at: Anchor::Place(place(12)), before: 0, after: 0 }).anchor, 1);
}

#[test]
fn chips_count_what_they_would_show() {
    let log = Log::of(ticking(100));
    let status = log.view(ViewSpec { levels: vec![Level::Warn], filters: vec!["n<50".into()], ..filtered("tick") });
    assert_eq!((status.matched, status.levels[Level::Info as usize], status.levels[Level::Warn as usize]), (5, 45, 5));
}

#[test]
fn searching_keeps_all_rows_and_steps_round() {
    let log = Log::of(ticking(25));
    let status = log.view(ViewSpec { search_only: true, ..filtered("n=3 OR n=20") });
    assert_eq!((status.rows, status.hits), (25, 2));
    let step =
        |line, direction, to| log.ask::<Located>(Request::Step { from: Some(place(line)), direction, to }).place.line;
    assert_eq!([step(4, Direction::Forward, Stop::Hit), step(21, Direction::Forward, Stop::Hit)], [21, 4]);
    assert_eq!(step(5, Direction::Backward, Stop::Warning), 20);
    let row_at = |time: &str| log.ask::<Located>(Request::Locate(Target::Time(time.into()))).row.unwrap();
    assert_eq!(["14:00:07", "01:00:07+11:00", "13:00", "15:00"].map(row_at), [7, 7, 0, 24]);
}

#[test]
fn a_hit_in_a_folded_or_clipped_part_is_shown() {
    let log = Log::of(format!(
        "E0309 14:00:00.000000 7 a.go:1] {} needle\nsecond line\nthird Needle",
        "hay ".repeat(500_000)
    ));
    log.view(filtered("needle"));
    let row = log.rows().rows.remove(0);
    let marked = |line: &Styled| line.text[line.marks[0].from as usize..line.marks[0].to as usize].to_owned();
    assert_eq!((row.more_lines, row.message.clipped_end), (2, true));
    assert_eq!(row.excerpts.iter().map(marked).collect::<Vec<_>>(), ["needle", "Needle"]);
    let (mut text, mut from) = (String::new(), Some(0));
    while let Some(page) =
        from.map(|from| log.ask::<TextPage>(Request::Text { place: place(1), form: TextForm::Message, from }))
    {
        page.lines.iter().for_each(|line| text.extend([line.text.as_str(), if line.clipped_end { "" } else { "\n" }]));
        from = page.next;
    }
    assert!(text.trim_end() == log.records("")[0].message);
}

#[test]
fn rows_sort_by_a_field_with_the_lacking_last() {
    let log = Log::of("plain\n".to_owned() + &ticking(3));
    let sorted = |field: &str, descending| {
        log.view(ViewSpec { sort: Some(Sort { field: field.into(), descending }), ..ViewSpec::default() });
        listed(&log).into_iter().map(|row| row.0).collect::<Vec<_>>()
    };
    assert_eq!(
        [sorted("took", false), sorted("took", true), sorted("format", false)],
        [[4, 3, 2, 1], [2, 3, 4, 1], [2, 3, 4, 1]]
    );
}

#[test]
fn a_sorted_view_reads_only_what_is_new_to_it() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut line = |_| match random.i32(-9..30) {
        20.. => "I0309 14:00:00.000000 7 a.go:1] idle\n".to_owned(),
        19 => "I0309 14:00:00.000000 7 a.go:1] size=vast\n".to_owned(),
        size => format!("I0309 14:00:00.000000 7 a.go:1] size={size} name=n{size} pad={}\n", "x".repeat(1000)),
    };
    let (start, more) = (String::from_iter((0..1700).map(&mut line)), String::from_iter((0..20).map(line)));
    let lines = |log: &Log| listed(log).into_iter().map(|row| row.0).collect::<Vec<_>>();
    for field in ["size", "name"] {
        let view = |query: &str, descending| ViewSpec {
            query: query.into(),
            sort: Some(Sort { field: field.into(), descending }),
            ..ViewSpec::default()
        };
        let (log, whole) = (Log::of(&start), start.clone() + &more);
        log.view(view("", false));
        let (host, before) = (log.0.host(), log.0.host().bytes_scanned.get());
        log.ask::<()>(Request::Refresh {
            previous: 0,
            input: host.input("test.log", whole.as_bytes(), common::MODIFIED),
        });
        for next in [view("", false), view("", true), view("line>900", true), view("line>880", false)] {
            let fresh = Log::of(&whole);
            assert_eq!(log.view(next.clone()).rows, fresh.view(next).rows);
            assert_eq!(lines(&log), lines(&fresh));
        }
        assert!(host.bytes_scanned.get() - before < start.len() as u64 / 2);
    }
}

#[test]
fn repeats_collapse_and_silences_follow_the_filter() {
    let log = Log::of(ticking(200) + "E0309 14:03:20.000000 7 b.go:2] gone\n");
    log.view(ViewSpec { collapse_repeats: true, ..ViewSpec::default() });
    assert_eq!(
        log.rows().rows.iter().map(|row| (row.repeats, row.silence)).collect::<Vec<_>>(),
        [(200, None), (1, None)]
    );
    log.view(filtered("n<50 OR n>=150"));
    let silences: Vec<_> = log.rows().rows.iter().filter_map(|row| Some((row.place.line, row.silence?))).collect();
    assert_eq!(silences, [(151, 101_000_000)]);
}

#[test]
fn a_silence_after_untimed_text_does_not_depend_on_the_blocks() {
    let text = "page text\n".repeat(50) + &ticking(150) + "E0309 14:10:00.000000 7 b.go:2] gone\n";
    let silences = |block| {
        let log =
            Log::tuned(&[("a.log", text.as_bytes())], Tuning { block, ..Tuning::default() }, MemoryHost::default());
        log.view(filtered("page OR gone"));
        Vec::from_iter(log.rows().rows.iter().filter_map(|row| row.silence))
    };
    assert_eq!([silences(100), silences(100_000)], [[600_000_000]; 2]);
}

#[test]
fn one_stray_time_does_not_flatten_the_timeline() {
    let log = Log::of("W0309 06:00:00.000000 7 b.go:2] early\n".to_owned() + &ticking(100));
    let timeline: Timeline = log.ask(Request::Timeline { buckets: 100, track_cells: 10 });
    let strays = timeline.earlier.unwrap();
    assert_eq!((timeline.step, timeline.buckets.len(), strays.count, log.count(&strays.query)), (1_000_000, 100, 1, 1));
}

#[test]
fn narrowing_reads_only_where_the_wider_query_matched_and_going_back_reads_nothing() {
    let log = Log::of(ticking(1000).repeat(30) + "rare words\n");
    let read_by = |query: &str| {
        let before = log.0.host().bytes_scanned.get();
        log.view(filtered(query));
        log.0.host().bytes_scanned.get() - before
    };
    assert_eq!(read_by("rare"), log.summary().files[0].bytes);
    assert!(read_by("\"rare words\"") < 1000 && read_by("rare tick") < 1000);
    assert_eq!([read_by("rare"), read_by("-rare"), read_by("level=warn caller:a.go")], [0; 3]);
}

#[test]
fn the_fields_and_the_table_of_a_recent_view_are_not_read_again_unless_the_log_has_grown() {
    let start = "level=info msg=filled bin=1\nlevel=warn msg=low bin=2";
    let log = Log::of(start);
    let bins = |view: ViewSpec| {
        log.view(view.clone());
        let before = log.0.host().bytes_scanned.get();
        let sum = log.stats(&format!("{} | stats sum(bin)", view.query));
        let facets: Vec<Facet> = log.ask(Request::Facets { indexed_only: false });
        let values = facets.into_iter().find(|facet| facet.name == "bin").unwrap().top.into_iter();
        (
            Vec::from_iter(values.map(|value| value.label)).join("+") + "=" + &sum,
            log.0.host().bytes_scanned.get() > before,
        )
    };
    assert_eq!(bins(filtered("")), ("1+2=3".into(), true));
    assert_eq!(bins(filtered("level=warn")), ("2=2".into(), true));
    let sorted = ViewSpec { sort: Some(Sort { field: "bin".into(), descending: true }), ..filtered("") };
    assert_eq!(bins(sorted), ("1+2=3".into(), false));
    let input = log.0.host().input("test.log", format!("{start}5").as_bytes(), common::MODIFIED);
    log.ask::<()>(Request::Refresh { previous: 0, input });
    assert_eq!(bins(filtered("")), ("1+25=26".into(), true));
}

#[test]
fn a_comparison_shows_what_is_new_gone_or_much_more_frequent() {
    let line =
        |second: u32, caller: &str, message: &str| format!("I0309 14:00:{second:02}.000000 7 {caller}] {message}\n");
    let steady = line(0, "a.go:1", "heartbeat") + &line(59, "a.go:1", "heartbeat") + &line(5, "b.go:1", "retrying");
    let (quiet, noisy) = (
        steady.clone() + &line(1, "c.go:1", "idle"),
        steady + &line(2, "b.go:1", "retrying").repeat(9) + &line(3, "d.go:1", "jammed"),
    );
    let log = Log::of_files(&[("quiet.log", quiet.as_bytes()), ("noisy.log", noisy.as_bytes())]);
    let found: Comparison =
        log.ask(Request::Compare { baseline: "file=quiet.log".into(), current: "file=noisy.log".into() });
    let changes: Vec<_> = found.patterns.iter().map(|found| (found.change, found.label.as_str())).collect();
    assert_eq!(changes, [(Change::New, "jammed"), (Change::MoreFrequent, "retrying"), (Change::Gone, "idle")]);
}
