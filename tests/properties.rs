//! What holds for any log. `PROPERTY_CASES=5000 cargo test --release --test properties` tries more seeds.

mod common;

use std::collections::BTreeMap;

use bumpalo::Bump;
use common::messy::{WORDS, messy_log};
use common::{Log, MODIFIED, cases};
use fastrand::Rng;
use logpane::api::*;
use logpane::engine::{MemoryHost, Tuning};
use logpane::parse::envelope::ENVELOPES;
use logpane::parse::{self, Ending, Grammar};

fn for_each_log(check: impl Fn(&mut Rng, &[u8])) {
    for seed in cases(12) {
        let mut random = Rng::with_seed(seed);
        let entries = random.usize(1..200);
        let bytes = messy_log(&mut random, entries);
        check(&mut random, &bytes);
    }
}

fn in_small_pieces(random: &mut Rng, bytes: &[u8]) -> Log {
    let small_job = random.u64(100..4000);
    let tuning =
        Tuning { block: random.usize(1..2000), small_job, large_job: small_job * 3, run_up: random.u64(..1000) };
    let mut host = MemoryHost::default();
    (host.workers, host.feed_bytes) = (random.usize(1..9), random.usize(1..3000));
    Log::tuned(&[("test.log", bytes)], tuning, host)
}

#[track_caller]
fn assert_same(one: &Log, other: &Log) {
    one.records("").iter().zip(other.records("")).for_each(|(one, other)| assert_eq!(*one, other));
    assert_eq!(one.summary(), other.summary());
    assert_eq!(one.findings(), other.findings());
    let counts =
        |log: &Log| log.patterns().into_iter().map(|found| (found.template, found.count)).collect::<BTreeMap<_, _>>();
    assert_eq!(counts(one), counts(other));
}

#[test]
fn every_line_belongs_to_exactly_one_record() {
    for_each_log(|random, bytes| {
        let log = in_small_pieces(random, bytes);
        let mut lines: Vec<u32> =
            log.records("").iter().flat_map(|record| &record.lines).flat_map(|&(from, to)| from..=to).collect();
        lines.sort_unstable();
        let count = bytes.split_inclusive(|&byte| byte == b'\n').count() as u32;
        assert_eq!(lines, (1..=count).collect::<Vec<_>>());
        assert_eq!(log.summary().files[0].lines, count);
        assert_eq!(log.patterns().iter().map(|pattern| pattern.count).sum::<u32>(), log.summary().records);
    });
}

#[test]
fn block_size_and_worker_count_change_nothing() {
    for_each_log(|random, bytes| assert_same(&in_small_pieces(random, bytes), &Log::of(bytes)));
}

#[test]
fn lines_inside_json_read_the_same_in_any_blocks() {
    let wrappers: Vec<&str> = ENVELOPES
        .iter()
        .flat_map(|envelope| envelope.samples)
        .copied()
        .filter(|sample| sample.starts_with("{\""))
        .collect();
    for_each_log(|random, bytes| {
        let wrapper = random.choice(&wrappers).unwrap();
        let wrap = |line: &str| match random.u8(..10) {
            0 => common::enveloped(&wrapper.replace("}\\n", "}"), line) + "\n",
            _ => common::enveloped(wrapper, line) + "\n",
        };
        let text: String = String::from_utf8_lossy(bytes).lines().take(100).map(wrap).collect();
        assert_same(&in_small_pieces(random, text.as_bytes()), &Log::of(&text));
    });
}

#[test]
fn no_block_ends_between_a_blank_line_and_the_traceback_that_decides_its_record() {
    let bytes =
        b"2024-03-09 14:00:02.000 INFO [main] c.d.Shelf - up\n\nTraceback (most recent call last):\nup\n".repeat(3);
    let tuning = Tuning { block: 1, ..Tuning::default() };
    assert_same(&Log::tuned(&[("test.log", &bytes)], tuning, MemoryHost::default()), &Log::of(&bytes));
}

#[test]
fn a_line_that_two_layers_call_their_rest_belongs_to_one_record() {
    let docker = |text: &str| {
        format!(r#"{{"log":"2024-03-09T14:05:07Z stderr {text}","stream":"stdout","time":"2024-03-09T14:05:07Z"}}"#)
    };
    let log = Log::of(["P a\\n", "F b", "F c\\n", "P d\\n", "F e\\n"].map(docker).join("\n"));
    let mut lines =
        Vec::from_iter(log.records("").into_iter().flat_map(|record| record.lines).flat_map(|(from, to)| from..=to));
    lines.sort_unstable();
    assert_eq!(lines, [1, 2, 3, 4, 5]);
}

#[test]
fn a_half_written_line_leaves_no_trace_in_a_finding() {
    let line = b"E0309 14:00:00.000000 7 a.go:1] no way to 10.0.0.7:80\n";
    let log = Log::of(&line[..line.len() - 8]);
    refresh(&log, &mut 0, line);
    assert_eq!(log.findings()[0].title, "no way to 10.0.0.7:80");
}

fn refresh(log: &Log, previous: &mut BlobId, bytes: &[u8]) {
    let input = log.0.host().input("test.log", bytes, MODIFIED);
    log.ask::<()>(Request::Refresh { previous: std::mem::replace(previous, input.blob), input });
}

#[test]
fn appending_in_pieces_equals_opening_whole() {
    for_each_log(|random, bytes| {
        let (mut end, mut blob) = (random.usize(..bytes.len()), 0);
        let log = in_small_pieces(random, &bytes[..end]);
        while end < bytes.len() {
            end = random.usize(end + 1..=bytes.len());
            refresh(&log, &mut blob, &bytes[..end]);
        }
        assert_same(&log, &Log::of(bytes));
    });
}

#[test]
fn a_large_file_that_grows_is_read_only_at_its_end_and_one_that_is_replaced_anew() {
    let mut random = Rng::with_seed(1);
    let mut bytes = format!("I0309 14:00:00.000000 7 a.go:1] {}\n", "filler ".repeat(300)).repeat(600).into_bytes();
    let (log, mut blob, mut end) = (Log::of(&bytes), 0, bytes.len());
    bytes.extend(messy_log(&mut random, 300));
    log.view(ViewSpec { query: "refused".into(), ..ViewSpec::default() });
    while end < bytes.len() {
        end = bytes.len().min(end + random.usize(1..3000));
        refresh(&log, &mut blob, &bytes[..end]);
    }
    assert!(log.0.host().bytes_scanned.get() < 5 * bytes.len() as u64);
    let whole = Log::of(&bytes);
    assert_same(&log, &whole);
    assert_eq!(log.rows().total, whole.count("refused"));
    for rotated in [bytes[1..].repeat(2), b"refused\n".to_vec()] {
        refresh(&log, &mut blob, &rotated);
        assert_eq!(
            (log.summary(), log.rows().total),
            (Log::of(&rotated).summary(), Log::of(&rotated).count("refused"))
        );
    }
}

#[test]
fn exporting_the_original_text_gives_back_the_bytes() {
    for_each_log(|random, bytes| assert!(in_small_pieces(random, bytes).exported() == bytes));
}

type Oracle = Box<dyn Fn(&LogRecord, &str) -> bool>;

/// A query, and a plain test of a record and its lower-case text that means the same.
fn any_query(random: &mut Rng, depth: u8) -> (String, Oracle) {
    let (word, number) = (random.choice(WORDS).unwrap(), random.u32(..5));
    let field = |record: &LogRecord, name: &str| record.fields.get(name).cloned();
    match random.u8(..if depth == 0 { 11 } else { 20 }) {
        0 | 1 => {
            let phrase = format!("{word}{}", random.choice(["", " ", " bin", "red"]).unwrap());
            (logpane::query::quoted(&phrase), Box::new(move |_, text| text.contains(&phrase.to_lowercase())))
        }
        2 => ("/bin$/".into(), Box::new(|_, text| text.split('\n').any(|line| line.ends_with("bin")))),
        3 => (
            "/\\n.*GOROUTINE 2/i".into(),
            Box::new(|_, text| text.split('\n').skip(1).any(|line| line.contains("goroutine 2"))),
        ),
        4 => ("level>=warn".into(), Box::new(|record, _| record.level >= Some(Level::Warn))),
        5 => ("status=500".into(), Box::new(move |record, _| field(record, "status").as_deref() == Some("500"))),
        6 => (
            format!("tries>{number}"),
            Box::new(move |record, _| field(record, "tries").and_then(|tries| tries.parse().ok()) > Some(number)),
        ),
        7 => (
            "a=1".into(),
            Box::new(move |record, text| field(record, "a").map_or(text.contains("a=1"), |value| value == "1")),
        ),
        8 => (
            format!("caller=shelf.go:{number}"),
            Box::new(move |record, _| field(record, "caller") == Some(format!("shelf.go:{number}"))),
        ),
        9 => (
            "time>=2024-03-09T14:01:00Z".into(),
            Box::new(|record, _| record.time.as_deref() >= Some("2024-03-09T14:01:00")),
        ),
        10 => (
            ".to:\"y \\\"b\"".into(),
            Box::new(move |record, _| field(record, "to").is_some_and(|to| to.contains("y \"b"))),
        ),
        operator => {
            let ((first, one), (second, other)) = (any_query(random, depth - 1), any_query(random, depth - 1));
            match operator % 3 {
                0 => (
                    format!("({first} {second})"),
                    Box::new(move |record, text| one(record, text) && other(record, text)),
                ),
                1 => (
                    format!("({first} OR {second})"),
                    Box::new(move |record, text| one(record, text) || other(record, text)),
                ),
                _ => (format!("NOT {first}"), Box::new(move |record, text| !one(record, text))),
            }
        }
    }
}

#[test]
fn any_query_gives_what_a_plain_evaluation_does() {
    for_each_log(|random, bytes| {
        let (log, grammar, arena) = (in_small_pieces(random, bytes), Grammar::default().fitted_to(bytes), Bump::new());
        let parsed = parse::read(bytes, Ending::File, &grammar, &arena);
        let texts: Vec<_> =
            parsed.records.iter().map(|record| String::from_utf8_lossy(parsed.text(record)).to_lowercase()).collect();
        let records = log.records("");
        assert_eq!(records.len(), texts.len());
        for _ in 0..10 {
            let (query, oracle) = any_query(random, 3);
            let expected: Vec<u32> = records
                .iter()
                .zip(&texts)
                .filter(|(record, text)| oracle(record, text))
                .map(|(record, _)| record.line)
                .collect();
            assert_eq!(log.lines(&query), expected, "{query}");
        }
    });
}

#[test]
fn jobs_that_end_early_for_their_many_kinds_change_nothing() {
    let word = |n: usize| String::from_iter(n.to_string().bytes().map(|digit| char::from(digit - b'0' + b'g')));
    let text = String::from_iter((0..110_000).map(|n| format!("I0309 14:00:00.{n:06} 7 a.go:1] {}\n", word(n))));
    let tuning = Tuning { small_job: 800_000, ..Tuning::default() };
    let (pieces, whole) = (Log::tuned(&[("test.log", text.as_bytes())], tuning, MemoryHost::default()), Log::of(&text));
    assert_eq!(pieces.lines(&word(109_999)), [110_000]);
    assert_eq!((pieces.summary(), pieces.patterns()), (whole.summary(), whole.patterns()));
}

#[test]
fn a_file_counts_as_a_log_by_all_its_records() {
    let mixed =
        "plain words\n{\"level\":\"info\",\"time\":\"2024-03-09T14:05:07Z\",\"msg\":\"a\"}\n".repeat(512) + "end\n";
    let log = Log::of_files(&[("mixed.txt", mixed.as_bytes()), ("a.log", b"I0309 14:00:00.000000 7 a.go:1] a\n")]);
    assert_eq!(log.count("file=mixed.txt"), 1025);
}
