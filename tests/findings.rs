//! The titles, facts and order of findings. The tests of real pastes are extra, and skip without `../shared`.

mod common;

use common::Log;
use logpane::api::{Finding, Request, Scope, Severity};

const REFUSED: &str = "dial tcp 10.0.0.1:443: connect: connection refused";

/// So many klog records of each level and message, a second apart.
fn log(runs: &[(usize, char, &str)]) -> Log {
    let records = runs.iter().flat_map(|&(count, level, message)| std::iter::repeat_n((level, message), count));
    let line =
        |(at, (level, message))| format!("{level}0309 14:{:02}:{:02}.000000 1 a.go:1] {message}\n", at / 60, at % 60);
    Log::of((0..3600).zip(records).map(line).collect::<String>())
}

fn listed(log: &Log) -> Vec<String> {
    let describe = |finding: Finding| {
        assert_eq!(log.count(&finding.query), finding.count);
        format!("{:?} {} {}", finding.severity, finding.count, finding.title)
    };
    log.findings().into_iter().map(describe).collect()
}

#[test]
fn only_the_end_of_the_whole_log_counts_as_the_end() {
    let still_occurs = |log: &Log, query: &str| {
        let findings: Vec<Finding> = log.ask(Request::Findings(Scope::Query(query.into())));
        findings[0].reason.contains("Still occurring")
    };
    assert!(still_occurs(&log(&[(50, 'I', "bin sorted"), (50, 'E', REFUSED)]), ""));
    let healed = log(&[(50, 'E', REFUSED), (50, 'I', "bin sorted")]);
    assert!(!still_occurs(&healed, "") && !still_occurs(&healed, "level=error"));
}

#[test]
fn a_fatal_comes_first_and_a_lone_known_problem_buries_no_flood() {
    let log = log(&[
        (40, 'W', "watch ended with: too old resource version: 4 (9)"),
        (1, 'E', REFUSED),
        (2, 'E', "label printer is offline"),
        (300, 'E', "bin 7 fell off the belt"),
        (1, 'E', "write bins: no space left on device"),
        (9, 'I', "Throttling request took 90ms, request: GET:/bins"),
        (1, 'F', "cannot go on after 3 jams"),
    ]);
    let wanted = [
        "Problem 1 cannot go on after 3 jams",
        "Problem 1 Disk full",
        "Problem 300 bin <*> fell off the belt",
        "Problem 1 Connection refused: 10.0.0.1:443",
        "Problem 2 label printer is offline",
        "Notice 9 Client throttled itself",
        "Harmless 40 Watch expired",
    ];
    assert_eq!(listed(&log), wanted);
}

#[test]
fn noise_excuses_neither_a_fatal_nor_a_real_failure() {
    let both = format!("too old resource version, then {REFUSED}");
    let log = log(&[(1, 'W', &both), (1, 'F', "too old resource version"), (1, 'F', "write: broken pipe")]);
    assert_eq!(log.findings().iter().map(|finding| finding.severity).collect::<Vec<_>>(), [Severity::Problem; 3]);
}

#[test]
fn titles_name_the_most_frequent_subjects() {
    let [second, third] = ["10.0.0.2", "10.0.0.3"].map(|address| REFUSED.replace("10.0.0.1", address));
    let two = log(&[(1, 'E', REFUSED), (2, 'E', &second)]);
    assert_eq!(listed(&two), ["Problem 3 Connection refused: 10.0.0.2:443, 10.0.0.1:443"]);
    let three = log(&[(1, 'E', REFUSED), (1, 'E', &second), (2, 'E', &third)]);
    assert_eq!(listed(&three), ["Problem 4 Connection refused: 10.0.0.3:443 and 2 more"]);
}

#[test]
fn the_longest_duration_is_stated_only_where_it_is_known() {
    let log = log(&[
        (1, 'I', "GET /bins: (9s) 200"),
        (1, 'I', "GET /bins: (2s) 200"),
        (1, 'I', "GET /bins?watch=true: (50s) 200"),
    ]);
    assert_eq!(listed(&log), ["Notice 2 Slow requests: /bins"]);
    assert!(log.findings()[0].reason.starts_with("Up to 9s. "));
    let part: Vec<Finding> = log.ask(Request::Findings(Scope::Query("line=2".into())));
    assert!(!part[0].reason.contains("9s"));
}

#[test]
fn says_whether_a_problem_lasts_to_the_end() {
    let lasts = |log: Log| log.findings()[0].reason.contains("near the end");
    assert!(lasts(log(&[(30, 'I', "sorting"), (30, 'E', REFUSED)])));
    assert!(!lasts(log(&[(30, 'E', REFUSED), (30, 'I', "sorting")])));
}

#[test]
fn an_unknown_error_shows_the_error_beside_its_message() {
    let finding = &Log::of(r#"{"level":"error","msg":"Restock failed","error":"no red bin"}"#).findings()[0];
    assert_eq!(finding.title, "Restock failed");
    assert!(finding.reason.starts_with("First error: no red bin."));
}

#[test]
fn an_unknown_error_owns_up_to_other_wordings_and_shows_its_values() {
    let log = log(&[(2, 'E', "belt 3 has stopped: no power in hall 7"), (1, 'E', "belt 4 has stopped: jam")]);
    assert_eq!(listed(&log), ["Problem 3 belt <*> has stopped: no power in hall <*> (and similar)"]);
    let reason = &log.findings()[0].reason;
    assert!(reason.contains("First: “belt 3 has stopped: no power in hall 7”. The most frequent of 2 wordings."));
}

#[test]
fn words_about_errors_make_no_finding() {
    let log =
        Log::of("2024-03-09 14:05:07 INFO 0 errors\n2024-03-09 14:05:08 INFO error rate is fine\nerror rate is fine\n");
    assert_eq!((log.count("level=info"), log.count("is:problem"), log.findings().len()), (2, 0, 0));
}

#[test]
fn noise_says_how_much_of_it_was_logged_as_errors() {
    let log = log(&[(2, 'E', "the object has been modified"), (2, 'I', "retrying: the object has been modified")]);
    assert!(log.findings()[0].reason.starts_with("2 of them logged at Error. "));
}

/// The first findings, and others that must be there.
fn check_paste(name: &str, first: &[&str], others: &[&str]) -> Option<Log> {
    let log = Log::shared(&format!("pasted/{name}.log"))?;
    let found = listed(&log);
    assert_eq!(found[..first.len()], *first);
    others.iter().for_each(|other| assert!(found.contains(&other.to_string()), "{other} is not in {found:#?}"));
    Some(log)
}

#[test]
fn api_server_that_never_becomes_healthy() {
    let first = [
        "Problem 79 Health check failing: etcd",
        "Problem 1 Request timed out (504): /apis/user.openshift.io/v1/groups",
    ];
    let others = [
        "Notice 16 Slow operations",
        "Notice 16 Slow requests: /api/v1/namespaces and 15 more",
        "Harmless 10 Update conflict",
    ];
    let Some(log) = check_paste("apiserver-bug-attachment", &first, &others) else { return };
    let findings = log.findings();
    assert!(findings[0].reason.starts_with("Logged at Info. Still occurring near the end."));
    assert!(findings.iter().any(|finding| finding.reason.starts_with("Up to 2.64s.")));
    assert_eq!(log.lines("finding=health-check")[0], 3166);
    assert_eq!(log.count("finding=panic"), 0);
    assert_eq!(log.stats("status:* | stats count by status"), "200 965, 500 79, 409 12, 403 1, 504 1");
    assert_eq!(log.stats("method:* | stats count by method"), "GET 822, PUT 202, PATCH 22, POST 12");
    assert_eq!(log.stats("| stats p50(latency), p99(latency)"), "0.001540905 2.55529378");
    assert_eq!(
        log.stats("stack_id:* | stats count by stack_id").split(' ').skip(1).step_by(2).collect::<String>(),
        "79,1"
    );
    assert_eq!(log.count("finding=slow-request"), log.count("latency>=1s status<500 -watch=true"));
}

#[test]
fn controller_that_heals_itself() {
    let first = ["Problem 2 Connection timed out: asb.ansible-service-broker.svc:1338"];
    let others = ["Notice 125 Client throttled itself", "Notice 2 Became ready: ansible-service-broker"];
    let Some(log) = check_paste("service-catalog-gist", &first, &others) else { return };
    assert_eq!(log.lines("finding=recovered level=info")[0], 545);
    assert!(log.patterns().iter().any(|pattern| pattern.count == 208 && pattern.template.contains("renewed lease")));
    assert_eq!(log.lines("finding=connection-timeout")[0], 207);
    assert_eq!(log.count("finding=update-conflict level=error -is:problem"), 3);
    assert!(log.findings().iter().any(|finding| finding.reason.starts_with("Up to 195ms.")));
}

#[test]
fn kubelet_whose_api_server_lost_etcd() {
    let first = [
        "Problem 1 API server cannot reach etcd",
        "Problem 2 Container in a crash loop: openshift-apiserver, operator",
        "Problem 6 Connection refused: 192.168.126.11:6443, 127.0.0.1:6443",
    ];
    check_paste("kubelet-terminal-paste", &first, &["Notice 1 Slow operations"]);
}

#[test]
fn pastes_without_a_fault() {
    check_paste("machine-config-cri-wrapped", &["Harmless 8 Graceful GOAWAY", "Harmless 6 Watch expired"], &[]);
    assert!(Log::shared("pasted/controller-config-dump.log").is_none_or(|log| log.findings().is_empty()));
}
