//! Stack traces are whole records, whatever stands before each of their lines.

mod common;

use common::{Log, enveloped};
use logpane::parse::envelope::ENVELOPES;

const JAVA: &str = "\
com.depot.BinException: jam
\tat com.depot.Shelf.fill(Shelf.java:52)
\tSuppressed: java.io.IOException: lid
\t\tat com.depot.Lid.close(Lid.java:9)
Caused by: java.lang.IllegalStateException: full
\tat com.depot.Bin.add(Bin.java:7)
\t... 3 more";

const PYTHON: &str = "\
Traceback (most recent call last):
  File \"shelf.py\", line 5, in fill
    bins[name]
    ~~~~^^^^^^
KeyError: 'bin'

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File \"shelf.py\", line 7, in fill
    raise BinError(name)
depot.BinError: bin";

const NODE: &str = "\
TypeError: bins is not iterable
    at fill (/srv/shelf.js:5:9)
    at async main (/srv/shelf.js:9:3) {
  code: 'E_BIN'
}";

const DOTNET: &str = "\
Depot.BinException: jam
 ---> System.IO.IOException: lid
   at Depot.Lid.Close() in Lid.cs:line 9
   --- End of inner exception stack trace ---
--- End of stack trace from previous location ---
   at Depot.Shelf.Fill(Int32 id) in Shelf.cs:line 52";

const RUST: &str = "\
thread 'main' panicked at src/bin.rs:5:9:
No such bin
stack backtrace:
   0: depot::fill
             at ./src/bin.rs:5:9
note: Some details are omitted.";

const READY: &str = "2024-03-09 14:05:07,123 - shelf - INFO - ready";
const FAILED: &str = "2024-03-09 14:05:07,123 ERROR [main] c.d.Shelf - Restock stopped";

/// The levels and line counts of the records, which must be the same inside every envelope.
#[track_caller]
fn assert_records(text: &str, expected: &[(&str, usize)]) {
    let wrappers = ENVELOPES.iter().filter_map(|envelope| envelope.samples.first());
    for wrapper in ["{}"].iter().chain(wrappers) {
        let wrapped: String = text.lines().map(|line| enveloped(wrapper, line) + "\n").collect();
        let log = Log::of(&wrapped);
        let found: Vec<_> = log
            .records("")
            .iter()
            .map(|record| (record.level.unwrap_or_default().name(), record.message.split('\n').count()))
            .collect();
        assert_eq!(found, expected, "{wrapped}");
        assert_eq!(log.count("stack_id:*"), 1, "{wrapped}");
    }
}

#[test]
fn a_logged_exception_stays_with_its_record() {
    for stack in [JAVA, PYTHON, NODE, DOTNET] {
        assert_records(&format!("{FAILED}\n{stack}\n{READY}"), &[("error", 1 + stack.lines().count()), ("info", 1)]);
    }
    assert_records(&format!("{FAILED}\n\n{JAVA}"), &[("error", 9)]);
    assert_records(&format!("{READY} to retry\n{PYTHON}"), &[("info", 13)]);
}

#[test]
fn a_crash_is_a_fatal_record_of_its_own() {
    for crash in [
        format!("Exception in thread \"main\" {JAVA}"),
        PYTHON.to_owned(),
        format!("/srv/shelf.js:5\n  for (bin of bins) {{}}\n  ^\n\n{NODE}\n\nNode.js v20.11.0"),
        format!("Unhandled exception. {DOTNET}"),
        RUST.to_owned(),
    ] {
        let text = format!("{READY}\n{crash}\n{READY}");
        assert_records(&text, &[("info", 1), ("fatal", crash.lines().count()), ("info", 1)]);
        assert_eq!(Log::of(text).lines("format=crash"), [2]);
    }
    assert_eq!(Log::of(format!("{FAILED}\n{PYTHON}\n{PYTHON}")).lines("format=crash"), [14]);
}

#[test]
fn an_exception_after_a_json_line_is_an_error_of_its_own() {
    assert_records(
        &format!("{{\"level\":30,\"time\":1709993107123,\"msg\":\"ready\"}}\n{NODE}"),
        &[("info", 1), ("error", 5)],
    );
}

#[test]
fn a_stack_whose_lines_repeat_the_header_is_one_record() {
    let under = |header: &str, stack: &str| stack.lines().map(|line| format!("{header} {line}\n")).collect::<String>();
    assert_records(&(under("14:05:07,123 ERROR [stderr]", JAVA) + READY), &[("error", 7), ("info", 1)]);
    assert_records(&(under("[2024/03/09 14:05:07.123] WARN", PYTHON) + READY), &[("warn", 12), ("info", 1)]);

    let [one, other] = [17, 18].map(|pid| format!("2024-03-09 14:05:07.123 {pid} ERROR depot.shelf"));
    let [one, other] = [one, other].map(|header| format!("{header} [-] Restock stopped\n{}", under(&header, PYTHON)));
    let log =
        Log::of(one.lines().zip(other.lines()).map(|(one, other)| format!("{one}\n{other}\n")).collect::<String>());
    let messages: Vec<String> = log.records("").into_iter().map(|record| record.message).collect();
    assert_eq!(messages, vec![format!("Restock stopped\n{PYTHON}"); 2]);
}

#[test]
fn a_stack_in_a_key_becomes_further_lines() {
    let stack = serde_json::to_string(JAVA).unwrap();
    for key in ["\"stacktrace\":{}", "\"@x\":{}", "\"error.stack_trace\":{}", "\"err\":{\"stack\":{}}"] {
        let log =
            Log::of(format!("{{\"level\":\"error\",\"msg\":\"jam\",{}}}\n{FAILED}\n{JAVA}", key.replace("{}", &stack)));
        assert_eq!(log.records("")[0].message, format!("jam\n{JAVA}"));
        let same = log.ask::<logpane::api::Detail>(logpane::api::Request::Detail(log.rows().rows[0].place)).same_stack;
        assert_eq!(same.unwrap().count, 2);
    }
}

#[test]
fn postgres_details_join_their_process() {
    let log = Log::of(
        "\
2024-03-09 14:05:07.123 UTC [77] ERROR:  no such bin
2024-03-09 14:05:07.123 UTC [78] LOG:  checkpoint starting
2024-03-09 14:05:07.123 UTC [77] STATEMENT:  SELECT *
\tFROM bins
2024-03-09 14:05:07.124 UTC [79] HINT:  of a record before the file
2024-03-09 14:05:07.124 UTC [78] DETAIL: collapsed by a paste
",
    );
    let expected = "\
1,3-4 error no such bin⏎STATEMENT:  SELECT *⏎\tFROM bins
2,6 info checkpoint starting⏎DETAIL: collapsed by a paste
5 none HINT:  of a record before the file
";
    assert_eq!(log.outline(), expected);
}
