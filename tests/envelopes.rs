//! What collectors, tools and bug reports put around a line, and what only looks so.

mod common;

use common::samples::{assert_fields, read_last};
use common::{Log, enveloped};
use logpane::api::Level;
use logpane::parse::envelope::ENVELOPES;
use logpane::parse::format::FORMATS;

#[test]
fn each_sample_is_read_inside_each_envelope() {
    // A prefix that looks like any text needs a line that proves it.
    let first = r#"{"level":"info","ts":1709993107.1,"msg":"started"}"#;
    for (envelope, wrapper) in ENVELOPES.iter().flat_map(|row| row.samples.iter().map(move |sample| (row, sample))) {
        for (format, sample) in FORMATS.iter().flat_map(|row| row.samples.iter().map(move |sample| (row, sample))) {
            let text = format!("{}\n{}", enveloped(wrapper, first), enveloped(wrapper, sample.line));
            let (name, level, message, envelopes, _) = read_last(&text);
            assert_eq!((name, &*message), (format.name, sample.message), "{text}");
            assert!(level == sample.level || (sample.level, envelope.name) == (Level::None, "syslog"), "{text}");
            assert!(envelopes.contains(&envelope.name), "{text}");
        }
    }
}

#[test]
fn syslog_escapes_are_decoded_only_in_syslog() {
    let text = "jam in bin #7#012#011at shop.Bins.find(Bins.java:12)#015#012";
    for header in
        ["Mar  9 14:05:07 elm app[7]:", "2024-03-09T14:05:07.123456+00:00 elm app[7]:", "<14>1 - elm app - - -"]
    {
        let log = Log::of(format!("{header} {text}\n"));
        assert_eq!(log.records("")[0].message, "jam in bin #7\n\tat shop.Bins.find(Bins.java:12)");
        assert_eq!([log.count("#012"), log.count("/^\\tat shop/"), log.count("stack_id:*")], [1; 3], "{header}");
    }
    for header in ["Mar 09 14:05:07 elm app[7]:", "Mar 19 14:05:07.123456 elm app[7]:", "2024-03-09T14:05:07Z stdout F"]
    {
        assert_eq!(Log::of(format!("{header} {text}\n")).records("")[0].message, text);
    }
    let lines =
        "Mar  9 14:05:07 elm app[7]: ERROR #033[31mjam#033[0m\nMar  9 14:05:07 elm app[7]: #011at a.B.c(B.java:1)\n";
    assert_eq!(Log::of(lines).outline(), "1-2 error jam⏎\tat a.B.c(B.java:1)\n");
}

#[test]
fn docker_joins_partial_lines_by_stream() {
    let line = |log, stream| format!(r#"{{"log":"{log}","stream":"{stream}","time":"2024-03-09T14:05:07Z"}}"#);
    let pieces = [
        line(r#"{\"level\":\"warn\",\"msg\":\"bin"#, "stdout"),
        line(r"C:\\n\n", "stderr"),
        line(r#" low\",\"n\":7}\n"#, "stdout"),
    ];
    let log = Log::of(pieces.join("\n"));
    assert_eq!(log.outline(), "1,3 warn bin low\n2 none C:\\n\n");
    assert_eq!(log.lines("\"bin low\" n=7 stream=stdout"), [1]);
}

#[test]
fn journal_json_takes_bytes_and_null_and_yields_to_the_inner_level() {
    let line = |pid, message| {
        format!(
            r#"{{"PRIORITY":"6","_PID":"{pid}","__REALTIME_TIMESTAMP":"1709993107123456","_SYSTEMD_UNIT":"shelf.service","MESSAGE":{message}}}"#
        )
    };
    let messages =
        ["[104,27,91,49,109,105]", "null", r#""E0309 14:05:07.123456 1 a.go:1] jam\nstuck""#, r#"["a",[98]]"#];
    let log = Log::of((0..).zip(messages).map(|(pid, message)| line(pid, message) + "\n").collect::<String>());
    assert_eq!(log.outline(), "1 info hi\n2 info\n3 error jam⏎stuck\n4 info a⏎b\n");
    assert_eq!(log.lines("hi unit=shelf.service"), [1]);
}

#[test]
fn a_log_reads_the_same_as_grep_a_log_browser_or_a_bug_report_hands_it_on() {
    let stack = "goroutine 1 [running]:\nmain.fill(0x1)\n\t/src/bin.go:52 +0x1d";
    let read = |text: &str| {
        let clock = |time: String| time[5..].to_owned();
        Vec::from_iter(
            Log::of(text).records("").into_iter().map(|it| (it.lines, it.time.map(clock), it.level, it.message)),
        )
    };
    for header in ["E0309 14:05:07.123456 1 a.go:1]", "2024-03-09 14:05:07 ERROR", "2024-03-09T14:05:07Z ERROR"] {
        let text = format!("{header} first\n{header} jam\n{stack}\n{header} last");
        for prefix in [
            "#:",
            "#-",
            "    #\t",
            "a.log:",
            "a.log-#-",
            "/var/log/messages:#:",
            "a.log-20240309.gz:",
            "     # ",
            "10.5.0.2: ",
            "[2024-03-09T14:05:07.123Z] ",
            "[picker-0 app] ",
            "2024-03-09 14:05:07\t",
        ] {
            let numbered = (98..).zip(text.lines()).map(|(n, line)| prefix.replace('#', &n.to_string()) + line + "\n");
            assert_eq!(read(&String::from_iter(numbered)), read(&text), "{prefix}{header}");
        }
        for markup in ["`", "```", "{code}", "{code:java}", "{noformat}"] {
            assert_eq!(read(&format!("{markup}{text}")), read(&text), "{markup}{header}");
        }
    }
    assert_fields("a/b.log:7:I0309 14:05:07.123456 1 a.go:1] ready", "origin=a/b.log, format=klog");
}

#[test]
fn numbers_and_stamps_of_the_log_itself_are_no_prefixes() {
    for line in [
        "202#-03-09 14:05:07 WARN low",
        "77:M 09 Mar 2024 14:05:0#.123 # WARNING low",
        r#"2001:db8::# - - [09/Mar/2024:14:05:07 +0000] "GET /bins HTTP/1.1" 404 5"#,
        r#"2024-03-09 14:05:0#,123 WARNING 10.0.0.7 - - [09/Mar/2024 14:05:07] "GET /bins HTTP/1.1" 404 -"#,
    ] {
        let text = String::from_iter((1..5).map(|n| line.replacen('#', &n.to_string(), 1) + "\n"));
        let (_, level, _, envelopes, has_time) = read_last(&text);
        assert_eq!((level, envelopes, has_time), (Level::Warn, vec![], true), "{line}");
    }
}

#[test]
fn a_shippers_json_yields_to_the_line_inside_and_a_programs_own_does_not() {
    let shipped = |pod: &str, text: &str| {
        format!(
            r#"{{"severity":"ERROR","timestamp":"2024-03-09T14:05:07Z","textPayload":"{text}","resource":"{pod}"}}"#
        )
    };
    let lines = [
        shipped("a", "W0309 14:05:07.123456 1 a.go:1] low"),
        shipped("b", "I0309 14:05:07.123456 1 a.go:1] ready"),
        shipped("a", "goroutine 1 [running]:"),
        r#"{"level":"error","ts":1709993107.1,"msg":"jam","error":"no bin"}"#.to_owned(),
    ];
    let log = Log::of(lines.join("\n"));
    assert_eq!(log.outline(), "1,3 warn low⏎goroutine 1 [running]:\n2 info ready\n4 error jam\n");
    assert_eq!((log.lines("resource=b format=klog"), log.lines("format=json")), (vec![2], vec![4]));
}

#[test]
fn first_words_are_no_labels_where_they_differ_or_belong_to_the_format() {
    let build = "+ make test\n./run.sh --all\nbins_test.go:32: I0309 14:05:07.123456 1 a.go:1] ready\nPASS: 3 of 3\n";
    let messages: String = Log::of(build).records("").into_iter().map(|record| record.message + "\n").collect();
    assert_eq!(messages, build);
    let pairs = "app=shelf time=2024-03-09T14:05:07Z level=info msg=up\napp=shelf time=2024-03-09T14:05:07Z msg=low";
    assert_fields(pairs, "app=shelf, origin=");
    let java = "[Thread-1] 2024-03-09 14:05:07,123 ERROR c.d.Shelf - jam\njava.io.IOException: lid\n\tat c.d.Lid.shut(Lid.java:9)";
    assert_fields(java, "format=java, thread=Thread-1, origin=");
}

#[test]
fn a_prefix_on_a_third_of_the_lines_is_found_in_any_rhythm() {
    let line = "I0309 14:05:07.000000 7 a.go:1] ready\n";
    for (run, rounds) in [(1, 600), (1, 64), (2, 96), (3, 7), (21, 21), (600, 1)] {
        let round = line.repeat(2 * run) + &format!("picker-1  | {line}").repeat(run);
        assert_eq!(Log::of(round.repeat(rounds)).count("container=picker-1") as usize, run * rounds, "{run}");
    }
}

#[test]
fn tables_and_threads_are_no_prefixes() {
    for text in
        ["name | size\nbolt | 7\nnut | 8\n", "re-run the job\nre-check the bins\n", "[kubeconfig] Writing a file\n"]
    {
        let messages: String = Log::of(text).records("").into_iter().map(|record| record.message + "\n").collect();
        assert_eq!(messages, text);
    }
    assert_fields("[main] INFO com.depot.Shelf - ready", "format=java, thread=main, unit=");
}
