//! JSON records that are indented over several lines, or stand in an array.

mod common;

use common::{Log, enveloped};
use logpane::api::{LogRecord, Masking, Part, Request, ShareForm, SharePage, ShareSpec};
use logpane::parse::envelope::ENVELOPES;
use logpane::parse::format::FORMATS;

const JAM: &str = r#"{
  "time": "2024-03-09T14:05:07Z",
  "level": "error",
  "msg": "no such \"bin\"",
  "user": {
    "password": "hunter2-hunter2"
  }
}"#;
const KLOG: &str = "I0309 14:05:06.000000 1 shelf.go:88] got:";

fn indented(text: &str, margin: &str) -> String {
    text.lines().map(|line| format!("{margin}{line}\n")).collect()
}

/// As jq does, with the keys in their order.
fn pretty(line: &str) -> String {
    let (mut text, mut depth, mut in_string, mut is_escaped) = (String::new(), 0, false, false);
    for character in line.chars() {
        let structure = if in_string { '"' } else { character };
        in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        depth += isize::from("{[".contains(structure)) - isize::from("}]".contains(structure));
        let margin = "  ".repeat(depth as usize);
        text += &match structure {
            '{' | '[' | ',' => format!("{character}\n{margin}"),
            '}' | ']' => format!("\n{margin}{character}"),
            ':' => ": ".into(),
            ' ' => String::new(),
            _ => character.into(),
        };
    }
    text
}

#[test]
fn a_record_reads_the_same_on_one_line_and_on_many() {
    let json = FORMATS.iter().find(|format| format.name == "json").unwrap().samples.iter();
    let wrappers = ENVELOPES.iter().filter(|row| row.proves_itself.is_none());
    let wrappers = wrappers.flat_map(|row| row.samples).filter(|sample| sample.starts_with("{\""));
    let lines = json.map(|sample| sample.line.trim_end_matches(',').to_owned());
    for line in lines.chain(wrappers.flat_map(|wrapper| [KLOG, "plain"].map(|line| enveloped(wrapper, line)))) {
        let read = |text: &str| {
            let records = Log::of(text).records("").into_iter();
            Vec::from_iter(records.map(|record| (record.time, record.level, record.message, record.fields)))
        };
        assert_eq!(read(&pretty(&line)), read(&line), "{}", pretty(&line));
    }
}

#[test]
fn it_is_one_record_in_any_layer_and_among_other_lines() {
    let cri = "2024-03-09T14:05:07Z stdout F ";
    for margin in ["", "> ", cri, "Mar 09 14:05:07 node-a shelfd[7]: "] {
        let log = Log::of(indented(&format!("{KLOG}\n{JAM}\n{JAM}"), margin));
        assert_eq!(log.outline(), "1 info got:\n2-9 error no such \"bin\"\n10-17 error no such \"bin\"\n", "{margin}");
        assert_eq!(log.lines(r#"user.password:* "\"level\": \"error\"" /  }$/ time=2024-03-09T14:05:07Z"#), [2, 10]);
    }
    let mixed = indented(JAM, cri).replacen('\n', "\n2024-03-09T14:05:07Z stderr F other\n", 1);
    assert_eq!(Log::of(mixed).outline(), "1,3-9 error no such \"bin\"\n2 none other\n");
}

#[test]
fn each_item_of_an_array_is_a_record() {
    let log = Log::of(format!("[\n{}]\n", indented(&format!("{JAM},\n{JAM}"), "  ")));
    assert_eq!(log.outline(), "1 none [\n2-9 error no such \"bin\"\n10-17 error no such \"bin\"\n18 none ]\n");
    let line = r#"{"time":"2024-03-09T14:05:07Z","level":"warn","msg":"low"}"#;
    assert_eq!(Log::of(format!("[{line},\n {line},\n {line}]\n")).outline(), "1 warn low\n2 warn low\n3 warn low\n");
    assert_eq!(Log::of(format!("[{line},{}]", line.replace("warn", "error"))).outline(), "1 error low⏎low\n");
}

#[test]
fn other_json_stays_with_its_message_or_stays_text() {
    let untimed = JAM.replace("\"time\"", "\"when\"");
    for dump in [indented(JAM, "  "), untimed.clone()] {
        assert_eq!(Log::of(format!("{KLOG}\n{dump}")).records("")[0].message, format!("got:\n{}", dump.trim_end()));
    }
    for text in [&untimed.replace("level", "tier"), JAM.trim_end_matches('}'), "[{\"a\":1},{\"a\":2}]"] {
        assert_eq!(Log::of(text).count("format=text") as usize, text.lines().count());
    }
}

fn in_snapshot(text: &str) -> LogRecord {
    let (texts, notes) = Default::default();
    let spec =
        ShareSpec { part: Part::Log, form: ShareForm::Extract, masking: Masking::Secrets, texts, notes, limit: 9999 };
    let SharePage::Text { bytes, .. } = Log::of(text).ask(Request::Share { spec, skip: 0 }) else { panic!() };
    Log::of(bytes).records("").remove(0)
}

#[test]
fn a_snapshot_of_it_is_masked_and_reads_the_same() {
    let record = in_snapshot(JAM);
    assert_eq!((record.lines, &*record.fields["user.password"]), (vec![(1, 8)], "[masked]"));
    for secret in ["hun2", "hunter2-hunter2"] {
        let numbers = format!("\x1b[1mpassword={secret}").into_bytes();
        let entry = pretty(&format!(r#"{{"__REALTIME_TIMESTAMP":"1709993107123456","MESSAGE":{numbers:?}}}"#));
        assert_eq!(in_snapshot(&entry).message.trim_end(), "password=[masked]");
    }
}
