//! JSON and Go values, as `path = value` lines.

use logpane::inspect::value::{Kind, MAX_DEPTH, MAX_NODES, Tree};
use logpane::inspect::{Inspection, inspect};

fn tree(message: &str) -> Tree {
    let tree = |inspection| if let Inspection::Values(tree) = inspection { Some(tree) } else { None };
    inspect(message).into_iter().find_map(tree).unwrap_or_default()
}

#[track_caller]
fn check(message: &str, expected: &[&str]) {
    let tree = tree(message);
    let roots: Vec<String> = tree.children(None).map(|root| tree.assignments(root, usize::MAX)).collect();
    assert_eq!(roots.join("\n"), expected.join("\n"));
}

#[test]
fn json_keeps_its_digits() {
    check(
        "got {\"id\": 18446744073709551615, \"n\": 1.50,\n \"a.b\": [null, {\"s\": \"x\\\"}\\u00e9\"}], \"e\": {}} back",
        &["id = 18446744073709551615", "n = 1.50", "[\"a.b\"][0] = null", "[\"a.b\"][1].s = \"x\"}é\"", "e = {}"],
    );
}

#[test]
fn go_syntax() {
    check(
        r#"have &d.Bin{Name:"a, b:{", Lid:(*d.Lid)(0xc0001), Tags:[]string(nil), Err:error(nil), Any:interface {}(nil), M:map[string]interface {}{"k":1, "l":[]int{2}}, S:struct { A int }{A:1}, B:[]uint8{0x68, 0x69}, N:map[int]bool{1:true}}."#,
        &[
            r#"Name = "a, b:{""#,
            "Lid = 0xc0001",
            "Tags = nil",
            "Err = nil",
            "Any = nil",
            "M.k = 1",
            "M.l[0] = 2",
            "S.A = 1",
            "B = \"hi\"",
            "N.1 = true",
        ],
    );
}

#[test]
fn durations_and_times() {
    check(
        "d.T{A:v1.Duration{Duration:90000000000}, B:time.Date(2024, time.March, 9, 14, 5, 7, 5000000, time.UTC), \
         C:v1.Time{Time:time.Time{sec:63645600582, nsec:0, loc:(*time.Location)(0x25)}}, \
         D:time.Time{wall:0x0, ext:0, loc:(*time.Location)(nil)}, \
         E:time.Time{wall:0xbf8b5c2a00000005, ext:19, loc:(*time.Location)(nil)}}",
        &[
            "A = 1m30s",
            "B = 2024-03-09 14:05:07.005 UTC",
            "C = 2017-11-06 21:29:42 UTC",
            "D = unset",
            "E = 2020-02-19 09:00:24.000000005 UTC",
        ],
    );
    check(
        "{At:2024-03-09 14:05:07.1 +0100 CET m=+19.07 Took:1m0s}",
        &["At = 2024-03-09 14:05:07.1 +0100 CET", "Took = 1m0s"],
    );
    let guessed = tree("d.T{Timeout:30000000000, Size:30000000000, CPU:\"100m\"}");
    assert_eq!([&guessed.nodes[1].note, &guessed.nodes[2].note], ["30s, if nanoseconds", ""]);
    assert_eq!(guessed.nodes[3].kind, Kind::String);
}

#[test]
fn printed_structs_with_kubernetes_types_inside() {
    check(
        "Container {Name:a b Image:r.example/app@sha256:0a Dir: Ports:[{Name: Port:80} {Name:x Port:81}] \
         Limits:map[cpu:1 depot.example/bin:a b] Probe:&Probe{Get:&Get{Path:/a,b,Host:,},Labels:map[string]string{app: a,b/c: ,},Exec:nil,} P:<nil>} is dead",
        &[
            "Name = a b",
            "Image = r.example/app@sha256:0a",
            "Dir = \"\"",
            "Ports[0].Name = \"\"",
            "Ports[0].Port = 80",
            "Ports[1].Name = x",
            "Ports[1].Port = 81",
            "Limits.cpu = 1",
            "Limits[\"depot.example/bin\"] = a b",
            "Probe.Get.Path = /a,b",
            "Probe.Get.Host = \"\"",
            "Probe.Labels.app = a",
            "Probe.Labels.b/c = \"\"",
            "Probe.Exec = nil",
            "P = <nil>",
        ],
    );
}

#[test]
fn what_is_ambiguous_stays_as_written() {
    check("{Args:[a b] Meta:{a  b 3} N:1}", &["Args = [a b]", "Meta = {a  b 3}", "N = 1"]);
    check(
        "{Err:Get https://a/b: dial db:80 Failed: refused :) Code:3}",
        &["Err = Get https://a/b: dial db:80 Failed: refused :)", "Code = 3"],
    );
    check("{In:{Msg:a Msg:b} N:1}", &["In = {Msg:a Msg:b}", "N = 1"]);
    for prose in [
        "{Msg:a} b N:1}",
        "{a b 3}",
        "[INFO] bins[7] = {}",
        "pods=[\"a\"]",
        "{a: 1, b: 2}",
        "[::1]:80",
        "{\"cut\": \"o",
    ] {
        check(prose, &[]);
    }
}

#[test]
fn values_inside_quotes() {
    check(
        r#""Sent" pod={"name":"a"} event="&Event{Reason:Full,Note:\"x\",}" body="{\"spec\":\"{\\\"n\\\":1}\"}""#,
        &["pod.name = \"a\"", "event.Reason = Full", "event.Note = \"x\"", "body.spec.n = 1"],
    );
}

#[test]
fn search_finds_keys_values_and_paths() {
    let tree = tree(r#"{"Lease":{"Time":"15s","Lock":"maps"},"Time":"a.b"}"#);
    let paths = |needle| tree.search(needle).into_iter().map(|index| tree.path(index)).collect::<Vec<_>>();
    assert_eq!(paths("time"), ["Lease.Time", "Time"]);
    assert_eq!(paths("MAPS"), ["Lease.Lock"]);
    assert_eq!(paths("lease.ti"), ["Lease.Time"]);
    assert_eq!(paths("a.b"), ["Time"]);
}

#[test]
fn limits_are_named_and_lose_no_text() {
    for (open, close) in [("[", "]"), ("{\"a\":", "}"), ("&T{A:", ",}"), ("map[a:", "]")] {
        let tree = tree(&format!("{}1{}", open.repeat(200_000), close.repeat(200_000)));
        assert_eq!(tree.limit.as_deref(), Some("Values nested more than 64 deep are shown as text."));
        assert_eq!(tree.nodes[MAX_DEPTH].text.len(), (200_000 - MAX_DEPTH) * (open.len() + close.len()) + 1);
    }
    let list = format!("[{}1]", "1,".repeat(MAX_NODES));
    let tree = tree(&format!("{{\"a\":{list}}}"));
    assert_eq!(tree.limit.as_deref(), Some("Values beyond the first 200,000 are left as text."));
    assert_eq!(tree.nodes[1].text, list);
}

#[test]
fn a_real_config_dump() {
    let Ok(text) = std::fs::read_to_string("../shared/logs/pasted/controller-config-dump.log") else {
        return eprintln!("skipped: ../shared is not there");
    };
    let tree = tree(&text);
    let leaves = || tree.nodes.iter().filter(|node| !node.is_branch());
    assert_eq!(leaves().map(|node| node.depth).max(), Some(5));
    assert_eq!((leaves().count(), leaves().filter(|node| node.kind == Kind::Duration).count()), (152, 23));
    let all = tree.assignments(0, usize::MAX);
    assert!(all.contains("\nComponentConfig.Generic.LeaderElection.LeaseDuration = 15s\n"));
    assert!(all.contains("\nComponentConfig.CSRSigningController.ClusterSigningDuration = 720h\n"));
}
