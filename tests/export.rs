//! The view as original text, JSON lines and CSV, and blocks for issue trackers.

mod common;

use common::Log;
use logpane::api::*;
use logpane::engine::{MemoryHost, Tuning};
use logpane::export::csv;
use logpane::export::markup::Markup;

fn export(log: &Log, part: Part, form: ExportForm) -> String {
    let (mut bytes, mut next) = (Vec::new(), Some(0));
    while let Some(skip) = next {
        let page: ExportPage = log.ask(Request::Export { part, form, skip });
        bytes.extend(page.bytes);
        next = page.next;
    }
    String::from_utf8(bytes).unwrap()
}

fn filter(log: &Log, query: &str) {
    log.view(ViewSpec { query: query.into(), ..ViewSpec::default() });
}

#[test]
fn original_text_is_the_bytes_of_the_shown_lines() {
    let line = |n: u32| {
        format!("I0612 10:00:00.{n:06}       1 a.go:1] {} {n}\r\n", if n % 700 < 400 { "kept" } else { "lost" })
    };
    let text: String =
        (0..30_000).map(line).chain(["I0612 10:00:01.000000       1 a.go:1] kept with no end".into()]).collect();
    let tuning = Tuning { block: 4096, ..Tuning::default() };
    let log = Log::tuned(&[("a.log", text.as_bytes())], tuning, MemoryHost::default());
    assert!(export(&log, Part::View, ExportForm::Original) == text);

    filter(&log, "kept");
    let kept: String = text.split_inclusive('\n').filter(|line| line.contains("kept")).collect();
    assert!(export(&log, Part::View, ExportForm::Original) == kept);
    assert!(export(&log, Part::Log, ExportForm::Original) == text);
    let between = Part::Between(Place { file: 0, line: 701 }, Place { file: 0, line: 400 });
    assert_eq!(export(&log, between, ExportForm::Original), line(399) + &line(700));
    assert_eq!(export(&log, Part::View, ExportForm::Csv).lines().count(), kept.lines().count() + 1);
}

#[test]
fn merged_files_come_out_by_time_and_each_line_ends() {
    let (a, b) = (
        "I0612 10:00:01.000000 1 a.go:1] one\nI0612 10:00:03.000000 1 a.go:1] three",
        "I0612 10:00:02.000000 1 b.go:1] two",
    );
    let log = Log::of_files(&[("a.log", a.as_bytes()), ("b.log", b.as_bytes())]);
    assert_eq!(export(&log, Part::View, ExportForm::Original), a.replace('\n', &format!("\n{b}\n")));
}

#[test]
fn json_lines_are_the_records_and_csv_has_the_columns_of_the_view() {
    let log = Log::of("E0612 10:00:01.000000 7 a.go:1] \"Failed, twice\" pod=\"=1+1\"\n\tdetail\n");
    let json = export(&log, Part::View, ExportForm::JsonLines);
    assert_eq!(
        json.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<LogRecord>>(),
        log.records("")
    );

    log.view(ViewSpec { columns: vec!["pod".into(), "level".into()], ..ViewSpec::default() });
    assert_eq!(
        export(&log, Part::View, ExportForm::Csv),
        "file,line,time,level,caller,pod,message\r\n\
         test.log,1,2024-06-12T10:00:01.000000Z,error,a.go:1,'=1+1,\"\"\"Failed, twice\"\" pod=\"\"=1+1\"\"\n\tdetail\"\r\n"
    );
    filter(&log, "nothing");
    assert_eq!(export(&log, Part::View, ExportForm::Csv), "file,line,time,level,caller,message\r\n");
}

#[test]
fn cells_that_a_spreadsheet_would_run_stay_text() {
    let mut row = Vec::new();
    csv::write_row(["=A1", "+cmd|x", "-2+3", "@SUM(1)", "  =A1", "\t1", "a;=A1", "-5", "-inf", "a=b", ""], &mut row);
    assert_eq!(str::from_utf8(&row), Ok("'=A1,'+cmd|x,'-2+3,'@SUM(1),'  =A1,\"'\t1\",\"a;=A1\",-5,'-inf,a=b,\r\n"));
}

#[test]
fn nothing_in_the_text_ends_its_block() {
    assert_eq!(Markup::Markdown.block("a\n"), "```text\na\n```\n");
    assert_eq!(Markup::Markdown.block("```\n````x"), "`````text\n```\n````x\n`````\n");
    assert_eq!(Markup::Jira.block("{code} {NoFormat} b\n"), "{noformat}\n{code} {\u{200b}NoFormat} b\n{noformat}\n");
}
