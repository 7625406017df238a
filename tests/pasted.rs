//! The known answers for five real pastes. These tests are extra: they skip where `../shared` is missing.

mod common;

use common::Log;

fn check(name: &str, lines: u32, levels: [u32; 4], last: &str, counts: &[(&str, u32)]) -> Option<Log> {
    let log = Log::shared(&format!("pasted/{name}.log"))?;
    assert_eq!(log.summary().files[0].lines, lines);
    assert_eq!(
        ["info", "warn", "error", "fatal"].map(|level| log.count(&format!("format=klog level={level}"))),
        levels
    );
    assert_eq!(log.records("format=klog").pop().and_then(|record| record.time).unwrap_or_default(), last);
    for (query, count) in counts {
        assert_eq!(log.count(query), *count, "{query}");
    }
    Some(log)
}

#[test]
fn api_server_in_a_bug_report() {
    let counts = [
        ("method:*", 1058),
        ("status>=500", 80),
        ("status=200", 965),
        ("method=PUT", 202),
        ("path=/healthz status=500 \"[-]etcd failed\"", 79),
        ("status=500 agent:kube-probe", 2),
        ("latency:Âµs", 370),
        ("latency>60s status=504 line=10086", 1),
        ("Trace[", 16),
        ("duration>2.6386s line=1378", 1),
        ("stack_id:*", 80),
        ("format=golog", 28),
        ("format=text", 28),
        ("caller:handler.go OR caller:pathrecorder.go", 5122),
    ];
    check("apiserver-bug-attachment", 11_471, [7151, 33, 3, 0], "2018-06-12T10:02:31.939114Z", &counts);
}

#[test]
fn controller_in_a_gist() {
    let counts = [("Throttling duration:*", 125), ("duration>=195.251901ms", 1), ("renewed", 208), ("format=text", 16)];
    check("service-catalog-gist", 932, [911, 1, 4, 0], "2017-11-06T21:37:00.145296Z", &counts);
}

#[test]
fn kubelet_in_a_terminal() {
    let counts = [("\"connection refused\"", 6), ("CrashLoopBackOff", 2), ("\"Get https://osiris-api\"", 4)];
    let Some(log) = check("kubelet-terminal-paste", 54, [5, 3, 9, 1], "2018-12-04T17:42:18.951875Z", &counts) else {
        return;
    };
    assert_eq!(log.records("\"is dead, but RestartPolicy\"")[0].lines, [(20, 28)]);
    assert_eq!(log.records("Trace[")[0].lines, [(50, 51)]);
    assert_eq!(log.records("line=41")[0].lines, [(41, 42)]);
}

#[test]
fn daemon_in_wrapped_cri() {
    let counts = [("GOAWAY", 8), ("\"too old resource version\"", 6), ("", 26)];
    check("machine-config-cri-wrapped", 40, [12, 6, 8, 0], "2019-10-16T02:44:34.029563Z", &counts);
}

#[test]
fn config_dump() {
    let Some(log) = check("controller-config-dump", 3, [0; 4], "", &[("time:* OR level:*", 0)]) else { return };
    assert!(log.records("config is")[0].message.starts_with(">>>>> config is"));
}
