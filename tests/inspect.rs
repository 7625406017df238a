//! Traces, health checks, and what holds for every inspector.

use logpane::inspect::{Inspection, MAX_INSPECTIONS, inspect};

/// The total, then `start+duration name` for each step, in milliseconds.
fn trace(message: &str) -> Vec<String> {
    let [Inspection::Trace(trace)] = &inspect(message)[..] else { panic!("no lone trace in {message}") };
    let steps = trace.steps.iter().map(|step| {
        format!(
            "{}{:.0}+{:.0} {} {}",
            " ".repeat(step.depth),
            step.start * 1e3,
            step.duration * 1e3,
            step.name,
            step.fields
        )
    });
    let title = format!("{} {} {:.1}", trace.name, trace.fields, trace.total * 1e3);
    [title].into_iter().chain(steps).map(|line| line.trim_end().into()).collect()
}

fn health(message: &str) -> Vec<String> {
    let [Inspection::Health(health)] = &inspect(message)[..] else { panic!("no lone body in {message}") };
    health.failing.iter().chain(&health.passing).map(|check| format!("{} {}", check.name, check.result)).collect()
}

#[test]
fn old_trace() {
    let message = r#"Trace[42]: "Get /bins/7" (started: 2018-03-09 14:05:07 +0000 UTC m=+19.0) (total time: 2.5s):
Trace[42]: [900Âµs] [900Âµs] About to read
Trace[42]: [2.4s] [2.399s] Shelf read (3 items)
Trace[42]: [2.5s] [100ms] END"#;
    assert_eq!(
        trace(message),
        ["Get /bins/7  2500.0", "0+1 About to read", "1+2399 Shelf read (3 items)", "2400+100 END"]
    );
}

#[test]
fn nested_trace() {
    let message = r#"Trace[42]: "Update" kind:bins,agent:pick/1 (linux) (09-Mar-2024 23:59:59.000) (total time: 2500ms):
Trace[42]: ["Store txn" key:/bins/7 2400ms (23:59:59.100)
Trace[42]:  ---"Commit done" err:Get "a" (b) 2200ms (00:00:01.400)]
Trace[42]: ---"Reply sent" 90ms (00:00:01.500)
Trace[42]: [2.5001s] [2.5001s] END"#;
    let steps = ["100+2400 Store txn key:/bins/7", " 200+2200 Commit done err:Get \"a\" (b)", "2410+90 Reply sent"];
    assert_eq!(trace(message)[0], "Update kind:bins,agent:pick/1 (linux) 2500.1");
    assert_eq!(trace(message)[1..], steps);
}

#[test]
fn steps_whose_clocks_lack_seconds_lie_end_to_end() {
    let message = r#"Trace[42]: "List" (09-Mar-2021 14:05:00.100) (total time: 3000ms):
Trace[42]: ---"Read" 200ms (14:05:00.300)
Trace[42]: ---"Sent" 2000ms (14:05:00.300)"#;
    assert_eq!(trace(message), ["List  3000.0", "0+200 Read", "200+2000 Sent"]);
}

#[test]
fn health_bodies_raw_and_quoted() {
    let body = "[+]ping ok\n[-]store failed: \"db\" is down\n[+]lid excluded: ok\nhealthz check failed\n";
    let old = format!("logging error output: {body:?}\n");
    let forms = [
        format!("Probe failed start-of-body={body}"),
        format!("\"HTTP\" resp=500 addedInfo={old:?}"),
        format!("addedInfo=<\n\t{old} >"),
        old,
    ];
    for message in forms {
        assert_eq!(health(&message), ["store failed: \"db\" is down", "ping ok", "lid excluded: ok"]);
    }
    assert_eq!(inspect("[+] Building 2.1s\n[-]x removed"), []);
}

#[test]
fn too_many_parts_are_named() {
    let message: String = (0..50).map(|n| format!("a=\"[-]c{n} failed\\n\" ")).collect();
    assert_eq!(
        inspect(&message)[MAX_INSPECTIONS..],
        [Inspection::Limit("Only the first 12 parts are inspected.".into())]
    );
}

#[test]
fn any_text_gives_a_well_formed_result() {
    let pieces: Vec<&str> = "{|}|[|]|(|)|\"|\\|\\n|:|,| |\n|\t|é|A|map|&T|1|0x1|nil|interface |time.Time|Duration|Time|at a.b(|\
        a.go:1|a.js:1:2|goroutine 1 [x]:|Caused by:|Caused by: |---> |File \"a\", line 1|E: x|+- 1|stack backtrace:|0: a|\
        thread 'a' panicked at |Trace[1]: |\"a\" (1) (total time: 1s)|---\"a\" 1s (1)|[-]a failed|0001-01-01 00:00:00"
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..30_000 {
        let vocabulary = random.usize(8..=pieces.len());
        let text: String = (0..random.usize(..24)).map(|_| pieces[random.usize(..vocabulary)]).collect();
        for inspection in inspect(&text) {
            match inspection {
                Inspection::Values(tree) => {
                    for (index, node) in tree.nodes.iter().enumerate() {
                        assert_eq!(node.is_branch(), node.end > index + 1, "{text:?}");
                        assert!(tree.children(node.parent).any(|child| child == index), "{text:?}");
                    }
                }
                Inspection::Stacks(all) => {
                    for stack in all.stacks {
                        assert!(
                            stack.runs().into_iter().flat_map(|run| run.frames).eq(0..stack.frames.len()),
                            "{text:?}"
                        );
                    }
                }
                _ => {}
            }
        }
    }
}
