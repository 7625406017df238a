//! Each format and envelope reads its own samples and no others, and gives the fields that it has.

mod common;

use bumpalo::Bump;
use common::samples::{assert_fields, read_last};
use common::{Log, enveloped};
use logpane::api::*;
use logpane::parse::envelope::{ENVELOPES, EnvelopeSet};
use logpane::parse::format::FORMATS;
use logpane::parse::{self, Ending, Grammar};
use logpane::query::{equals, exact_name, quoted};

#[test]
fn each_sample_is_read_by_its_own_format_alone() {
    for format in FORMATS {
        for sample in format.samples {
            let (name, level, message, envelopes, has_time) = read_last(sample.line);
            assert_eq!((name, level, &*message, envelopes), (format.name, sample.level, sample.message, vec![]));
            let writes_time =
                ["05:07", "140507", "1709993107", "709993107123e"].iter().any(|time| sample.line.contains(time));
            assert_eq!(has_time, writes_time, "{}", sample.line);
        }
    }
}

#[test]
fn every_field_of_every_sample_can_be_queried() {
    let formats = FORMATS.iter().flat_map(|format| format.samples).map(|sample| sample.line.to_owned());
    let wrappers = ENVELOPES.iter().flat_map(|envelope| envelope.samples);
    for line in formats.chain(wrappers.map(|wrapper| enveloped(wrapper, "I0309 14:05:07.123456 1 a.go:1] ready"))) {
        let log = Log::of(&line);
        let record = log.records("").remove(0);
        let terms = record.fields.iter().flat_map(|(name, value)| {
            let name = if name.contains(' ') { format!(".{}", quoted(name)) } else { name.clone() };
            [equals(&name, value), format!("{}:*", exact_name(&name))]
        });
        let query = terms.chain([quoted(&record.message)]).collect::<Vec<_>>().join(" ");
        assert_eq!(log.count(&query), 1, "{line}\n{query}");
    }
}

#[test]
fn no_damage_to_a_sample_makes_a_reader_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let samples: Vec<&str> = FORMATS.iter().flat_map(|format| format.samples).map(|sample| sample.line).collect();
    let wrappers: Vec<&str> = ENVELOPES.iter().flat_map(|envelope| envelope.samples).copied().collect();
    let mut grammar = Grammar::default();
    grammar.profile.prefixes = EnvelopeSet(u32::MAX);
    for _ in 0..30_000 {
        let wrapper = if random.bool() { "{}" } else { random.choice(&wrappers).unwrap() };
        let mut line = enveloped(wrapper, random.choice(&samples).unwrap()).into_bytes();
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..=line.len());
            let end = line.len().min(start + random.choice([0, 1, 1, 3, 10, 1000]).unwrap());
            line.splice(start..end, random.choice(b" \t\"\\[]{}:,=-09aZ\xff").copied().filter(|_| random.bool()));
        }
        let arena = Bump::new();
        let parsed = parse::read(&line, Ending::File, &grammar, &arena);
        assert_eq!(parsed.records.len(), usize::from(!line.is_empty()));
        for record in &parsed.records {
            parsed.read_fields(record, &mut Vec::new());
            assert!(parsed.row_text(record, 2000).starts_with(parsed.first_line(record)));
        }
    }
}

fn sample(format: &str, at: usize) -> &'static str {
    FORMATS.iter().find(|row| row.name == format).unwrap().samples[at].line
}

#[test]
fn requests_have_the_shared_fields() {
    for (line, expected) in [
        (sample("access", 0), "method=GET, path=/bins, status=200, client=10.0.0.7, agent=pick/1, user=ana, referrer="),
        (sample("access", 0), "time=2024-03-09T14:05:07.000000Z, latency="),
        (sample("access", 2), "status=500, path=/bins, client="),
        (sample("gin", 0), "method=GET, path=/bins, status=200, latency=1.204ms, client=10.0.0.7"),
        (
            r#"INFO:     10.0.0.7:5123 - "PUT /bins/7?a=1 HTTP/1.1" 503 Unavailable"#,
            "method=PUT, path=/bins/7, status=503",
        ),
        (r#"INFO: sent "PUT /bins HTTP/1.1" twice"#, "method=, status="),
        (sample("access", 3), "latency=0.012s, backend=depot-shelf-80, upstream=10.0.0.9:80, request_id=ab12"),
        (sample("envoy", 0), "status=503, flags=UF, latency=12ms, agent=pick/1, upstream=10.0.0.9:80, client="),
        (sample("envoy", 1), "latency=12ms, client=10.0.0.7:5123, backend=outbound|80||shelf, authority=shelf"),
        (sample("haproxy", 0), "status=503, latency=13ms, path=/bins, client=10.0.0.7:5123, backend=bins/s1"),
        (sample("coredns", 0), "qname=shelf.depot., qtype=A, rcode=NXDOMAIN, latency=0.000123s"),
        (sample("apache", 0), "pid=31, client=10.0.0.7:5123, time=2024-03-09T14:05:07.123456Z"),
        (
            r#"2024/03/09 14:05:07 [error] 31#31: *9 refused, client: 10.0.0.7, server: shelf, request: "GET /bins?a=1 HTTP/1.1""#,
            "client=10.0.0.7, method=GET, path=/bins, server=shelf, pid=31",
        ),
        (
            r#"{"level":"Metadata","verb":"watch","requestURI":"/api/v1/bins?watch=1","sourceIPs":["10.0.0.7"],"userAgent":"pick/1","objectRef":{"namespace":"depot"},"responseStatus":{"code":200},"requestReceivedTimestamp":"2024-03-09T14:05:05.5Z","stageTimestamp":"2024-03-09T14:05:07Z"}"#,
            "path=/api/v1/bins, status=200, latency=1500ms, client=10.0.0.7, agent=pick/1, namespace=depot, watch=true",
        ),
        (
            r#"{"ts":1709993107.1,"msg":"done","request":{"method":"GET","uri":"/a"},"duration":2,"status":200}"#,
            "latency=2s",
        ),
        (
            r#"{"time":"2024-03-09T14:05:07Z","msg":"done","method":"GET","path":"/a","duration":1500}"#,
            "latency=1500ns",
        ),
        (r#"{"level":30,"msg":"done","req":{"method":"GET","url":"/a?b"},"responseTime":7}"#, "latency=7ms, path=/a"),
        ("at=info method=GET path=/a?b status=200 duration=3ms", "path=/a, latency=3ms, format=logfmt"),
    ] {
        assert_fields(line, expected);
    }
}

#[test]
fn keys_are_fields_as_written() {
    for (line, expected) in [
        (
            r#"{"msg":"a","id":18446744073709551615,"n":1.50,"a":{"b":{"c":"\u00e9"}},"l":[1, 2]}"#,
            "id=18446744073709551615, n=1.50, a.b.c=é",
        ),
        (
            r#"{"timeUnixNano":"1709993107123456789","attributes":[{"key":"bin","value":{"intValue":"7"}}]}"#,
            "attributes.bin=7, time=2024-03-09T14:05:07.123456Z",
        ),
        (
            r#"{"ts":1709993107123.456,"msg":"a","v":0,"pod":{"name":"picker-0","namespace":"depot"}}"#,
            "pod=picker-0, namespace=depot, time=2024-03-09T14:05:07.123456Z",
        ),
        (r#"{"level":"INFO","source":{"file":"/src/bin.go","line":9},"msg":"a"}"#, "caller=bin.go:9, .level=INFO"),
        (sample("logfmt", 2), "req.id=7, a b=1"),
        (sample("zap", 0), "bin=7, logger=shelf"),
        (sample("zap", 2), "time=2024-03-09T14:05:07.123000Z"),
        (sample("rust", 0), "n=3, logger=depot::shelf"),
        (sample("logrus", 0), "bin=7, time="),
        (sample("java", 1), "pid=77, thread=main, caller=c.d.Shelf, time=2024-03-09T14:05:07.123000Z"),
        (sample("postgres", 1), "pid=77, duration=1.2ms, time=2024-03-09T14:05:07.000000Z"),
        (
            r#"<132>1 2024-03-09T14:05:07Z node-a shelfd 77 - [bin@1 note="a \] b"] low"#,
            "host=node-a, unit=shelfd, pid=77, note=a ] b",
        ),
        ("[pod/picker-0/app] ready", "pod=picker-0, container=app"),
        ("+ depot picker-0 › app\ndepot picker-0 app ready", "namespace=depot, pod=picker-0, container=app"),
        (sample("auditd", 0), "time=2024-03-09T14:05:07.123000Z, type=USER_AUTH, serial=456, res=failed, UID=root"),
        (sample("auditd", 1), "time=2024-03-09T14:05:07.123000Z, host=node-a, pid=77, caller=AVC"),
        ("2:05PM ERR shelf/bin.go:9 > jam bin=7 why='no lid'", "caller=shelf/bin.go:9, bin=7, why=no lid"),
        ("14:05:07.123 job=7 queue=low [error] jam", "job=7, queue=low"),
        (sample("dump", 0), "namespace=depot, pod=picker-0, container=app"),
        ("picker-1  | ready", "container=picker-1"),
    ] {
        assert_fields(line, expected);
    }
}

#[test]
fn a_time_can_be_split_into_seconds_and_nanoseconds() {
    for line in [
        r#"{"instant":{"epochSecond":1709993107,"nanoOfSecond":12345678},"level":"WARN","message":"low"}"#,
        r#"{"timestamp":{"nanos":12345678,"seconds":1709993107},"severity":"WARNING","message":"low"}"#,
    ] {
        assert_fields(line, "time=2024-03-09T14:05:07.012345Z");
    }
}

#[test]
fn the_two_lines_of_java_util_logging_are_one_record() {
    let text = "Mar 09, 2024 2:05:07 PM com.depot.Shelf fill\nSEVERE: no such bin\njava.io.IOException: jam\n\
                \tat com.depot.Shelf.fill(Shelf.java:52)\nMar 09, 2024 2:05:08 PM com.depot.Shelf\nINFO: ready\n\
                Mar 09, 2024 2:05:09 PM is when it ended\nINFO: said another program";
    for margin in ["", "> ", "2024-03-09T14:05:07Z stdout F "] {
        let log = Log::of(text.lines().map(|line| format!("{margin}{line}\n")).collect::<String>());
        let found = log.records("").into_iter().map(|record| (record.line, record.level.unwrap_or_default()));
        assert_eq!(Vec::from_iter(found), [(1, Level::Error), (5, Level::Info), (7, Level::None), (8, Level::Info)]);
        assert_eq!(log.lines(r#"logger=com.depot.Shelf "Shelf fill" "SEVERE: no" time=2024-03-09T14:05:07Z"#), [1]);
        assert_eq!(log.records("line=5")[0].message, "ready");
    }
}

#[test]
fn ids_of_64_bits_keep_their_digits_in_queries_tables_and_rows() {
    let ids = ["9007199254740993", "9007199254740992"];
    let log = Log::of(ids.map(|id| format!("{{\"msg\":\"a\",\"id\":{id}}}\n")).concat());
    assert_eq!(log.lines("id=9007199254740993"), [1]);
    assert!(ids.iter().all(|id| log.stats("| stats count by id").contains(&format!("{id} 1"))));
    assert_eq!(log.rows().rows[0].message.text, "a  id=9007199254740993");
}

#[test]
fn json_nests_to_a_limit_and_survives_damage() {
    let deep = format!("{{\"msg\":\"deep\",\"a\":{}1{}}}", "{\"a\":".repeat(100_000), "}".repeat(100_000));
    let record = Log::of(deep).records("").remove(0);
    assert!(record.fields[&["a"; 16].join(".")].starts_with("{\"a\":"));
    let cut = r#"{"level":"error","ts":1709993107.1,"msg":"no such"#;
    assert_eq!(Log::of(format!("{cut}\n{{not json}}\n")).outline(), format!("1 error {cut}\n2 none {{not json}}\n"));
}

#[test]
fn a_batch_of_open_telemetry_entries_is_one_record() {
    let entry = |number, text| {
        format!(
            r#"{{"timeUnixNano":"0","observedTimeUnixNano":"1709993107000000000","severityNumber":{number},"body":{{"stringValue":"{text}"}}}}"#
        )
    };
    let log = Log::of(format!(
        r#"{{"resourceLogs":[{{"scopeLogs":[{{"logRecords":[{},{}]}}]}}]}}"#,
        entry(9, "ready"),
        entry(17, "jam")
    ));
    assert_eq!(log.outline(), "1 error ready⏎jam\n");
    assert_eq!(log.summary().first.unwrap(), "2024-03-09T14:05:07.000000Z");
}

#[test]
fn rows_show_the_other_keys_after_the_message() {
    let log = Log::of(
        [
            r#"{"level":"warn","ts":1709993107.1,"caller":"bin.go:9","msg":"bin low","bin":{"id":7},"error":"no \"lid\""}"#,
            "level=info msg=ready bins=3",
            sample("zap", 0),
            sample("access", 0),
            r#"{"bins":3}"#,
        ]
        .join("\n"),
    );
    let rows: Vec<String> = log.rows().rows.into_iter().map(|row| row.message.text).collect();
    let request = r#""GET /bins HTTP/1.1" 200 512  client=10.0.0.7 user=ana agent=pick/1"#;
    assert_eq!(
        rows,
        [r#"bin low  bin.id=7 error="no "lid"""#, "ready  bins=3", "Restock failed  bin=7", request, r#"{"bins":3}"#]
    );
    assert_eq!(log.records("")[0].message, "bin low");
    assert_eq!(log.lines(r#""no \"lid\"""#), [1]);
}

#[test]
fn only_formats_that_define_escapes_are_unescaped() {
    let log =
        Log::of("2024-03-09 14:05:07 INFO C:\\new\\table\n{\"msg\":\"C:\\\\new\\ttable\"}\nlevel=info msg=C:\\new\n");
    assert_eq!(log.outline(), "1 info C:\\new\\table\n2 none C:\\new\ttable\n3 info C:\\new\n");
}

#[test]
fn each_line_is_read_for_what_it_is() {
    let log = Log::of(["Starting up", sample("json", 0), sample("klog", 0), sample("json", 4), "bye"].join("\n"));
    let formats: Vec<_> = log.records("").into_iter().map(|record| record.fields["format"].clone()).collect();
    assert_eq!(formats, ["text", "json", "klog", "json", "text"]);
}

fn layout(regex: &str) -> CustomFormat {
    CustomFormat { name: "mine".into(), regex: regex.into() }
}

const MINE: &str = r"(?<time>\S+) <(?<level>\w)> (?<shelf>\w+) (?<message>.*)";

#[test]
fn a_users_format_comes_first_and_works_inside_envelopes() {
    let line = "2024-03-09T15:05:07+01:00 <W> north bin low";
    let log = Log::of(format!("{line}\n  more\n2024-03-09T14:05:08Z stdout F {line}\n"));
    log.ask::<()>(Request::Configure(Settings { formats: vec![layout(MINE)], ..Settings::default() }));
    assert_eq!(log.outline(), "1-2 warn bin low⏎  more\n3 warn bin low\n");
    assert_eq!(log.lines("format=custom shelf=north shelf:* time=2024-03-09T14:05:07Z"), [1, 3]);
}

#[test]
fn a_users_format_reads_past_an_invalid_byte() {
    let log = Log::of(b"2024-03-09T14:05:07Z <W> north Jos\xe9 is out");
    log.ask::<()>(Request::Configure(Settings { formats: vec![layout(MINE)], ..Settings::default() }));
    assert_eq!(log.outline(), "1 warn Jos\u{fffd} is out\n");
}

#[test]
fn a_users_format_goes_by_its_name_and_as_custom() {
    let log = Log::of("~a jam\n~a jam\n^b jam\n=c jam\nplain jam\n");
    let formats = [("pottery", "~"), ("kiln", r"\^"), ("", "=")]
        .map(|(name, regex)| CustomFormat { name: name.into(), regex: regex.into() });
    let rule = r#"{"id": "hot", "severity": "problem", "title": "Hot", "when": "format=custom -format=kiln"}"#;
    let rules = vec![serde_json::from_str(rule).unwrap()];
    log.ask::<()>(Request::Configure(Settings { formats: formats.into(), rules, ..Settings::default() }));
    let queries = ["format=pottery", "format=kiln", "format=custom", "finding=hot"];
    assert_eq!(queries.map(|query| log.lines(query)), [&[1, 2][..], &[3], &[1, 2, 3, 4], &[1, 2, 4]]);
    assert_eq!(log.status().reading, "pottery");
}

#[test]
fn a_format_can_be_previewed_on_the_view_or_on_text() {
    let log = Log::of("14:05:07 <E> north jam\n\nother\n");
    let preview = |regex, text: Option<&str>| {
        log.try_ask::<Vec<PreviewLine>>(Request::PreviewFormat { format: layout(regex), text: text.map(Into::into) })
    };
    let lines = preview(MINE, None).unwrap();
    let expected = PreviewLine {
        text: "14:05:07 <E> north jam".into(),
        matched: true,
        time: Some("14:05:07.000000".into()),
        level: Level::Error,
        message: "jam".into(),
        fields: vec![("shelf".into(), "north".into())],
    };
    assert_eq!((&lines[0], lines.last().unwrap().matched), (&expected, false));
    let lines = preview(MINE, Some("2024-03-09T15:05:07+01:00 <I> a b\nsoon <I> a b")).unwrap();
    assert_eq!((lines[0].time.as_deref(), &lines[1].time), (Some("2024-03-09T14:05:07.000000Z"), &None));
    assert!(preview("(", None).unwrap_err().message.contains("mine"));
}
