//! The query language, stats and facets.

mod common;

use common::{Log, enveloped};
use logpane::api::*;
use logpane::parse::envelope::ENVELOPES;
use logpane::parse::format::FORMATS;
use logpane::query::names::is_bare_name;
use logpane::query::{equals, negated, quoted};

const LOG: &str = r#"I0309 14:05:01.000000 7 wrap.go:42] GET /healthz: (1.5s) 500 [[probe/1] 10.0.0.7:1]
I0309 14:05:02.000000 7 wrap.go:42] GET /api/v1/pods?watch=true: (900µs) 200 [[pick/1] 10.0.0.8:1]
W0309 14:05:03.000000 7 sync.go:10] bin not found at https://host:6443/api --config=x tries=3 (Größe)
E0309 14:05:04.500000 7 sync.go:20] "Restock failed" err="say \"no\"" tries=12 level="deep" a/b="c d"
I0309 14:05:05.000000 7 wrap.go:42] PUT /api/v1/pods: (2ms) 200 [[pick/1] 10.0.0.8:2]

plain text"#;

#[test]
fn terms_select_what_they_say() {
    let log = Log::of(LOG);
    for (query, lines) in [
        ("RESTOCK", &[4][..]),
        ("größe", &[3]),
        ("not found", &[3]),
        ("\"found not\"", &[]),
        ("/healthz", &[1]),
        ("/api/v1/pods", &[2, 5]),
        ("/G.T \\//", &[1, 2]),
        ("/^w0309/i", &[3]),
        ("/^$/", &[6]),
        ("(/PUT/ OR /GET/) -healthz", &[2, 5]),
        ("wrap.go:42", &[1, 2, 5]),
        ("https://host:6443/api", &[3]),
        ("--config=x", &[3]),
        ("watch=true", &[2]),
        ("tries=3", &[3]),
        (".tries=3", &[]),
        ("tries>3", &[4]),
        ("tries=1", &[]),
        ("status=200 method!=GET", &[5]),
        ("status!=200", &[1, 3, 4, 6, 7]),
        ("status:*", &[1, 2, 5]),
        ("path=~/^\\/api/ NOT latency<1ms", &[5]),
        ("latency>=1500ms", &[1]),
        ("level>=warn", &[3, 4]),
        ("level<warn", &[1, 2, 5]),
        ("level=none", &[6, 7]),
        (".level=deep err=\"say \\\"no\\\"\" .\"a/b\"=\"c d\"", &[4]),
        ("time>=2025-03-09T14:05:04Z", &[4, 5]),
        ("time<2025-03-09T15:05:02+01:00", &[1]),
        ("time=2025-03-09T14:05:04", &[4]),
        ("line>5 format=text file=test.log", &[6, 7]),
        ("caller:SYNC -(level=error OR line=1)", &[3]),
        ("(Größe) OR plain", &[3, 7]),
        ("/healthz:", &[1]),
    ] {
        assert_eq!(log.lines(query), lines, "{query}");
    }
}

#[test]
fn a_field_is_found_by_its_value_whatever_looks_like_it() {
    let lookalikes = [
        r#"I0309 14:05:01.500000 7 a.go:500] "HTTP" verb="LIST" URI="/bins?limit=500&a=500" resp=500"#,
        r#"I0309 14:05:01.000000 7 a.go:1] "Sent" /bins?limit=500 a&b=500 c=5001 d=1500"#,
        r#"{"level":"info","msg":"\u0022Sent\u0022 tries\u003d500 GET\u0020500"}"#,
        r#"{"level":"info","msg":"GET /bins: (1ms)\u0020500 [probe 10.0.0.7:1]"}"#,
    ];
    let samples = FORMATS.iter().flat_map(|format| format.samples).map(|sample| sample.line).chain(lookalikes);
    let wrappers = ENVELOPES.iter().flat_map(|envelope| envelope.samples);
    let lines = samples.map(str::to_owned).chain(wrappers.map(|wrapper| enveloped(wrapper, lookalikes[0])));
    for line in lines {
        let log = Log::of(&line);
        for (name, value) in &log.records("")[0].fields {
            let name = if is_bare_name(name.trim_prefix('.')) { name.clone() } else { format!(".{}", quoted(name)) };
            let query = format!("{name}={}", quoted(value));
            assert_eq!(log.count(&query), 1, "{query} in {line}");
        }
    }
}

#[test]
fn a_faulty_query_points_at_the_place_and_leaves_the_view() {
    let log = Log::of(LOG);
    log.view(ViewSpec { query: "PUT".into(), ..ViewSpec::default() });
    let deep = "(".repeat(5000);
    for (query, culprit) in [
        ("a (b", "("),
        ("a \"b", "\""),
        ("a )", ")"),
        ("a OR", "R"),
        ("a /(/", "/(/"),
        ("level>=loud", "level>=loud"),
        ("latency>slow", "latency>slow"),
        ("time>=noon", "time>=noon"),
        ("/\\w{999}{999}/", "/\\w{999}{999}/"),
        ("| stats median(x)", "median"),
        (&deep, "("),
    ] {
        let view = ViewSpec { query: query.into(), ..ViewSpec::default() };
        let failure = log.try_ask::<ViewStatus>(Request::SetView { view, near: None }).unwrap_err();
        let FailureKind::Query { from, to } = failure.kind else { panic!("{failure:?}") };
        assert_eq!(&query[from as usize..to as usize], culprit, "{failure}");
    }
    assert_eq!(log.rows().total, 1);
}

#[test]
fn every_clickable_count_gives_that_many_records() {
    let log = Log::of(LOG);
    let facets: Vec<Facet> = log.ask(Request::Facets { indexed_only: false });
    assert!(
        ["level", "caller", "latency", ".level", ".\"a/b\""]
            .iter()
            .all(|name| facets.iter().any(|facet| facet.name == *name))
    );
    let bins = facets.iter().flat_map(|facet| &facet.distribution).flat_map(|distribution| &distribution.bins);
    for counted in facets.iter().flat_map(|facet| &facet.top).chain(bins) {
        assert_eq!(
            (log.count(&counted.query), log.count(&negated(&counted.query))),
            (counted.count, 7 - counted.count),
            "{counted:?}"
        );
    }
    let detail: Detail = log.ask(Request::Detail(Place { file: 0, line: 4 }));
    assert!(detail.fields.iter().all(|field| log.lines(&field.query).contains(&4)));
    assert_eq!(equals("tries", "3"), ".tries=3");
}

fn table(log: &Log, query: &str) -> Vec<String> {
    let table: Table = log.ask(Request::Stats { query: query.into() });
    table
        .rows
        .iter()
        .map(|row| format!("{} {:?}", row.keys.join(" "), row.measures.iter().flatten().collect::<Vec<_>>()))
        .collect()
}

#[test]
fn stats_group_by_any_mix_of_fields() {
    let log = Log::of(LOG);
    assert_eq!(table(&log, "| stats count by level"), ["info [3.0]", "none [2.0]", "error [1.0]", "warn [1.0]"]);
    assert_eq!(
        table(&log, "GET OR PUT | stats count, max(latency) by status, level"),
        ["200 info [2.0, 0.002]", "500 info [1.0, 1.5]"]
    );
    assert_eq!(
        table(&log, "| stats count(status), sum(tries), avg(status), p50(latency), min(line)"),
        [" [3.0, 12.0, 300.0, 0.002, 1.0]"]
    );
    assert_eq!(table(&log, "nothing | stats count"), [" [0.0]"]);
}

#[test]
fn percentiles_of_many_values_are_within_one_percent() {
    let log = Log::of(
        (1..=30_000).map(|n| format!("I0309 14:05:01.000000 7 a.go:1] \"Done\" took=\"{n}ms\"\n")).collect::<String>(),
    );
    let table: Table = log.ask(Request::Stats { query: "| stats p1(took), p50(took), p99.9(took)".into() });
    for (found, exact) in table.rows[0].measures.iter().zip([0.3, 15.0, 29.97]) {
        assert!((found.unwrap() / exact - 1.0).abs() < 0.01, "{found:?} for {exact}");
    }
}

#[test]
fn names_and_values_are_completed() {
    let log = Log::of(LOG);
    let suggest = |field: Option<&str>, prefix: &str| {
        let found: Vec<Suggestion> = log.ask(Request::Suggest { field: field.map(Into::into), prefix: prefix.into() });
        found.into_iter().map(|suggestion| suggestion.text).collect::<Vec<_>>()
    };
    assert_eq!(suggest(None, "la"), ["latency"]);
    assert_eq!(suggest(Some("method"), ""), ["GET", "PUT"]);
    assert_eq!(suggest(Some("caller"), "wr"), ["wrap.go:42"]);
}
