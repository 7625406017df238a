//! Lines to records: klog and Go logs inside envelopes and paste damage.

mod common;

use common::Log;
use logpane::api::{AnsiColour, Content, FileInfo, MarkKind, Request};

const I: &str = "I0309 14:05:07.123456    4121 shelf.go:88]";
const E: &str = "E0309 14:05:08.000000    4121 sync.go:41]";
const STACK: &str =
    "goroutine 41 [running]:\ndepot/shelf.(*Bin).Fill(0xc000123000, {0x5a1b20?, 0x3})\n\t/src/shelf/bin.go:52 +0x1d";

#[track_caller]
fn check(text: impl AsRef<[u8]>, expected: &str) {
    assert_eq!(Log::of(text).outline().replace(&STACK.replace('\n', "⏎"), "STACK").trim_end(), expected);
}

fn prefixed(prefix: &str, text: &str) -> String {
    text.lines().map(|line| format!("{prefix}{line}\n")).collect()
}

/// Cuts lines as a terminal does.
fn wrapped(text: &str, width: usize) -> String {
    let pieces = |line: &str| {
        line.chars().collect::<Vec<_>>().chunks(width).map(|piece| String::from_iter(piece) + "\n").collect::<String>()
    };
    text.lines().map(pieces).collect()
}

#[test]
fn any_stack_of_layers_gives_the_same_records() {
    let log = format!(
        "{I} ready\n{E} failed:\nno such bin\n{STACK}\n\n{STACK}\n{I} \"Sync\" err=<\n\t{E} inner\n > tries=3\n"
    );
    let clean = Log::of(&log).outline();
    assert_eq!(clean.lines().count(), 3, "{clean}");
    let cri = "2024-03-09T14:05:08.123456789+00:00 stderr F ";
    let journal = "Mar 09 14:05:08 node-a shelfd[4121]: ";
    let layers = ["", ">", "> ", "> > ", "    ", "\t", cri, "2024-03-09T14:05:08.1Z ", journal];
    for outer in layers {
        for inner in layers {
            assert_eq!(Log::of(prefixed(outer, &prefixed(inner, &log))).outline(), clean, "{outer:?} around {inner:?}");
        }
    }
}

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    let log = format!("{I} größe 在庫\n{E} failed\n{STACK}\n{I} done\n");
    let utf16: Vec<u8> =
        format!("\u{feff}{}", log.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        log.replace('\n', "\r\n").into_bytes(),
        log.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{log}").into_bytes(),
        log.trim_end().into(),
        utf16,
        format!("\0\0\0{log}").into_bytes(),
    ];
    for variant in variants {
        assert_eq!(Log::of(variant).records(""), Log::of(&log).records(""));
    }
}

#[test]
fn a_long_progress_bar_at_the_start_is_one_line() {
    let log = Log::of(format!("{}\n{I} ready\n", "fetching 10%\r".repeat(9000)));
    assert_eq!((log.summary().files[0].lines, log.lines("ready")), (2, vec![2]));
}

#[test]
fn odd_bytes_spoil_nothing_else() {
    check(format!("{I} 10%\r50%\r100%\n{I} C:\\new\\table"), "1 info 10%\r50%\r100%\n2 info C:\\new\\table");
    check(
        [I.as_bytes(), b" bad \xff\xfe bytes\n", E.as_bytes(), b" next"].concat(),
        "1 info bad \u{fffd}\u{fffd} bytes\n2 error next",
    );
    let latin_1 = Log::of([I.as_bytes(), b" user Jos\xe9 failed\n", I.as_bytes(), b" user ana passed"].concat());
    assert_eq!([r"/user.*failed/", r"/user \S+ failed/", "/Jos\u{fffd}/"].map(|query| latin_1.lines(query)), [[1]; 3]);
    check(format!("{I} 0 errors, error rate is fine"), "1 info 0 errors, error rate is fine");
}

#[test]
fn colour_is_drawn_but_not_parsed_or_searched() {
    let log = Log::of(format!(
        "\x1b[31mE\x1b[0m{} bin \x1b[1;32mre\x1b[0mady \x1b]8;;https://x.example\x1b\\link\x1b]8;;\x1b\\",
        &E[1..]
    ));
    assert_eq!(log.outline(), "1 error bin ready link\n");
    assert_eq!((log.count("ready"), log.count("32m"), log.count("x.example")), (1, 0, 0));
    let mark = log.rows().rows[0].message.marks[0];
    assert_eq!((mark.from, mark.to), (4, 6));
    assert!(matches!(mark.kind, MarkKind::Ansi(style) if style.bold && style.foreground == Some(AnsiColour::Named(2))));
}

#[test]
fn partial_lines_join_per_stream_as_bytes() {
    let line =
        |stream: &str, content: &[u8]| [format!("2024-03-09T14:05:07Z {stream} ").as_bytes(), content, b"\n"].concat();
    let text = [
        line("stdout P", format!("{I} caf").as_bytes()),
        line("stderr P", format!("{E} bro").as_bytes()),
        line("stdout P", b"\xc3"),
        line("stderr F", b"ken"),
        line("stdout F", b"\xa9 open"),
        line("stdout P", format!("{I} cut off").as_bytes()),
    ];
    check(text.concat(), "1,3,5 info café open\n2,4 error broken\n6 info cut off");
    assert_eq!(Log::of(text.concat()).lines("CAFÉ stream=stdout"), [1]);
}

#[test]
fn stacks_stay_whole_among_other_hosts_lines() {
    let (a, b) = ("Mar 09 14:05:08 node-a shelfd[7]: ", "Mar 09 14:05:08 node-b shelfd[7]: ");
    let stack: String = STACK.lines().map(|line| format!("{a}{line}\n{b}{I} tick\n")).collect();
    check(format!("{a}{E} failed\n{stack}"), "1-2,4,6 error failed⏎STACK\n3 info tick\n5 info tick\n7 info tick");
}

#[test]
fn later_lines_of_a_journal_entry_are_indented_to_its_prefix() {
    let prefix = "Mar 09 14:05:08 node-a shelfd[7]: ";
    check(
        format!("{prefix}first\n{}  second\n-- Reboot --", " ".repeat(prefix.len())),
        "1-2 none first⏎  second\n3 none -- Reboot --",
    );
}

#[test]
fn a_panic_is_a_fatal_record_of_its_own() {
    check(
        format!("{I} ready\npanic: no bin [recovered]\n\tpanic: again\n\n{STACK}\n{I} up"),
        "1 info ready\n2-7 fatal panic: no bin [recovered]⏎\tpanic: again⏎⏎STACK\n8 info up",
    );
}

#[test]
fn text_around_a_log_belongs_to_no_record() {
    check(
        format!("Bug 7\n\n{I} one\n$ crictl logs 7\n...\n{I} two\nSign in to comment"),
        "1 none Bug 7\n2 none\n3 info one\n4 none $ crictl logs 7\n5 none ...\n6 info two\n7 none Sign in to comment",
    );
    check(format!("> {E} one\n> more\nthanks"), "1-2 error one⏎more\n3 none thanks");
    check(
        format!("```\n{E} one\n```\n>>>>> is content"),
        "1 none ```\n2 error one\n3 none ```\n4 none >>>>> is content",
    );
    check(
        format!("{E} one\nPlease retry the request\n{I} two\nlast words"),
        "1-2 error one⏎Please retry the request\n3-4 info two⏎last words",
    );
}

#[test]
fn wraps_are_joined_only_on_evidence() {
    let messages = [
        "the größer picker could not reach the loading dock and will try again in a little while, it says",
        "short",
        "restocking of the northern aisle was postponed until the forklift has been recharged and has been inspected by somebody from the day shift",
        "every label on the top shelf has faded, so the scanner gave up after several attempts",
    ];
    let log: String = messages.iter().map(|message| format!("{I} {message}\n")).collect();
    for width in 60..128 {
        for margin in ["", "> ", "    "] {
            let records = Log::of(prefixed(margin, &wrapped(&log, width))).records("");
            assert_eq!(
                records.iter().map(|record| &record.message).collect::<Vec<_>>(),
                messages,
                "{width} {margin:?}"
            );
        }
    }
    let repeats = format!("{I} shutdown check failed for the readiness probe\nbecause it is stopping\n").repeat(50);
    assert_eq!(Log::of(repeats).count("/probe\\nbecause/"), 50);
    assert_eq!(Log::of(format!("{E} failed\n{STACK}\n").repeat(50)).count("/\\)\\n\\t/"), 50);
}

#[test]
fn structured_messages_have_fields() {
    let log = Log::of(format!(
        "{E} \"Restock failed\" err=<\n\tno such\n\tbin\n > pod=\"depot/a\\tb\" obj={{Name:a b Size:3}} level=7\n{I} \"quoted\" prose a=1"
    ));
    let fields = |line: usize| log.records("")[line].fields.clone();
    for (name, value) in [
        ("err", "no such\nbin"),
        ("pod", "depot/a\tb"),
        ("obj", "{Name:a b Size:3}"),
        (".level", "7"),
        ("pid", "4121"),
        ("caller", "sync.go:41"),
    ] {
        assert_eq!(fields(0)[name], value);
    }
    assert!(!fields(1).contains_key("a"));
}

#[test]
fn requests_have_the_same_fields_in_every_form() {
    for message in [
        "GET /bins?limit=5: (1.2ms) 200 [[pick/v1 (linux)] 10.0.0.7:5123]",
        "GET /bins: (1.2ms) 200 [pick/v1 (linux) 10.0.0.7:5123]",
        &format!("GET /bins: (1.2ms) 200\n{STACK}\n\nlogging error output: \"x\"\n [[pick/v1 (linux)] 10.0.0.7:5123]"),
        r#"verb="GET" URI="/bins" latency=1.2ms resp=200 UserAgent="pick/v1 (linux)" srcIP="10.0.0.7:5123": "#,
        r#""HTTP" verb="GET" URI="/bins" latency="1.2ms" userAgent="pick/v1 (linux)" audit-ID="ab" srcIP="10.0.0.7:5123" resp=200"#,
    ] {
        let query =
            r#"method=GET path=/bins latency=1.2ms status=200 agent="pick/v1 (linux)" client=10.0.0.7:5123 -watch:*"#;
        assert_eq!(Log::of(format!("{I} {message}")).count(query), 1, "{message}");
    }
}

#[test]
fn files_that_are_no_logs_stay_out_of_a_bundles_timeline() {
    let (log, binary) = (format!("{I} ready\n"), (0..4000u32).map(|n| (n * n % 251) as u8).collect::<Vec<_>>());
    let bundle = Log::of_files(&[
        ("b/pods/depot_picker-0_7/app/0.log", log.as_bytes()),
        ("b/pod.yaml", b"kind: Pod\n"),
        ("b/core", &binary),
        ("b/old.log", b""),
    ]);
    let files: Vec<FileInfo> = bundle.ask(Request::Files);
    assert_eq!(
        files.iter().map(|file| file.content).collect::<Vec<_>>(),
        [Content::Log, Content::Text, Content::Binary, Content::Empty]
    );
    assert_eq!((bundle.count(""), bundle.count("namespace=depot pod=picker-0 container=app")), (1, 1));
    bundle.ask::<()>(Request::Include { files: vec![1], included: true });
    assert_eq!(bundle.count("Pod"), 1);
    assert_eq!(Log::of_files(&[("pod.yaml", b"kind: Pod\n")]).count(""), 1);
}

#[test]
fn a_cluster_dump_gives_each_section_its_pod() {
    let section = |pod: &str| {
        let marker = |word| format!("==== {word} logs for container app of pod depot/{pod} ====\n");
        marker("START") + &format!("{I} ready\n").repeat(4000) + &marker("END") + "kind: List\n"
    };
    let log = Log::of(section("picker-0") + &section("picker-1"));
    assert_eq!([log.count("format=klog pod=picker-1 namespace=depot container=app"), log.count("-pod:*")], [4000, 2]);
    assert_eq!(log.records("line=3999")[0].fields["pod"], "picker-0");
}

#[test]
fn padding_that_a_web_page_made_unbreakable_is_still_padding() {
    let log = format!("Mar 09 14:05:08 node-a shelfd[7]: {E} no such bin\n{I} ready\n");
    for pasted in [log.replace(' ', "\u{a0}"), log.replace("  ", "\u{a0} ")] {
        assert_eq!(Log::of(&pasted).records(""), Log::of(&log).records(""));
        assert_eq!(Log::of(&pasted).lines("\"such bin\""), [1]);
    }
}

#[test]
fn a_blank_line_inside_an_indented_listing_does_not_end_the_message() {
    check(
        format!("{I} Writing:\nrun: |\n  set -e\n\n  exit\nkind: Pod\n\nthanks"),
        "1-6 info Writing:⏎run: |⏎  set -e⏎⏎  exit⏎kind: Pod\n7 none\n8 none thanks",
    );
}
