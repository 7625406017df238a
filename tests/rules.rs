//! The built-in rules, through the engine.

mod common;

use std::collections::HashSet;

use common::Log;
use futures::executor::block_on;
use logpane::api::{Request, Rule, Settings};
use logpane::classify::{RuleBook, active_rules, shape};

const HEADER_BYTES: usize = "I0309 14:05:07.123456 1 main.go:42] ".len();

fn rules_with_samples() -> Vec<Rule> {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/rules-with-samples.json"))).unwrap()
}

/// Each text as a file of its own.
fn open(texts: &[&String]) -> Log {
    let names: Vec<String> = (0..texts.len()).map(|at| format!("{at}.log")).collect();
    let files: Vec<_> = names.iter().zip(texts).map(|(name, text)| (name.as_str(), text.as_bytes())).collect();
    Log::of_files(&files)
}

#[test]
fn every_rule_is_complete() {
    let mut ids = HashSet::new();
    for rule in rules_with_samples() {
        assert!(ids.insert(rule.id.clone()), "{} is used twice", rule.id);
        assert!(!rule.phrases.is_empty(), "{} would run on every record", rule.id);
        assert!(!rule.examples.is_empty() && !rule.near_misses.is_empty(), "{} lacks samples", rule.id);
        assert!(rule.title.len() <= 40 && rule.reason.ends_with('.'), "{} is badly worded", rule.id);
    }
}

#[test]
fn examples_match_and_near_misses_do_not() {
    let rules = rules_with_samples();
    let samples = rules.iter().flat_map(|rule| {
        let examples = rule.examples.iter().map(move |text| (rule, text, 1));
        examples.chain(rule.near_misses.iter().map(move |text| (rule, text, 0)))
    });
    let samples: Vec<_> = samples.collect();
    let log = open(&samples.iter().map(|(_, text, _)| *text).collect::<Vec<_>>());
    let wrong = samples.iter().enumerate().filter_map(|(at, (rule, text, wanted))| {
        let found = log.count(&format!("file={at}.log finding={}", rule.id));
        (found != *wanted).then(|| format!("{} has {found} of: {text}", rule.id))
    });
    assert_eq!(wrong.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn no_rule_runs_on_ordinary_lines() {
    let mut rules = RuleBook::new(&active_rules(&Settings::default())).unwrap();
    for line in [
        "GET /api/v1/bins?limit=500&timeoutSeconds=504: (2.1ms) 200 [[sorter/1.0] 10.0.0.7:5123]",
        r#""HTTP" verb="LIST" URI="/bins?limit=500&timeout=32s" latency="812.5µs" userAgent="sorter/1.0" resp=200"#,
        r#""SyncLoop (PLEG): event for pod" pod="shop/sorter-0" event={"ID":"4f1c","Type":"ContainerStarted"}"#,
        r#"FLAG: --oom-score-adj="-999""#,
        r#"FLAG: --request-timeout="1m0s""#,
        "[-] Synchronizing the state of 3 instances",
        "successfully renewed lease shop/sorter",
        "finished with 0 errors, and the error rate is fine",
    ] {
        let shapes = &mut shape::Hasher::new(line.as_bytes());
        let gate = rules.gate(line.as_bytes(), shapes.hash(line.as_bytes()), shapes);
        assert!(rules.is_shut(gate), "{line}");
    }
}

/// The same rule with its phrases as a regex in its query, which no gate holds back.
fn ungated(rule: Rule) -> Rule {
    let as_regex = |phrase: &String| {
        let markers = [
            ("{*}", r"[[:^space:]]*[0-9/][[:^space:]]*"),
            ("{4xx}", r":?4[0-9][0-9](?-u:\b)"),
            ("{5xx}", r":?5[0-9][0-9](?-u:\b)"),
            ("{seconds}", r"([1-9]([0-9.hm]*[0-9])?s|[1-9][0-9]{3}[0-9.]*ms)"),
        ];
        let fill = |text: String, (marker, regex): &(&str, &str)| text.replace(&regex::escape(marker), regex);
        markers.iter().fold(regex::escape(phrase), fill).replace('/', r"\x2f")
    };
    let phrases = rule.phrases.iter().map(as_regex).collect::<Vec<_>>().join("|");
    let condition = if rule.when.is_empty() { String::new() } else { format!(" ({})", rule.when) };
    Rule { when: format!("/{phrases}/i{condition}"), phrases: Vec::new(), ..rule }
}

#[test]
fn gates_find_what_running_every_rule_on_every_record_finds() {
    let rules = rules_with_samples();
    let samples: Vec<&String> = rules.iter().flat_map(|rule| rule.examples.iter().chain(&rule.near_misses)).collect();
    let samples: Vec<&String> = samples.into_iter().filter(|sample| sample.contains("main.go:42] ")).collect();
    let mut random = fastrand::Rng::with_seed(3);
    let mut text = String::new();
    for _ in 0..1500 {
        // Other numbers give records of one shape different verdicts, and a second message gives them two.
        let (header, message) = random.choice(&samples).unwrap().split_at(HEADER_BYTES);
        let renumber =
            |digit: char| if digit.is_ascii_digit() && random.u8(..4) == 0 { random.digit(10) } else { digit };
        text += &format!("{header}{}", message.chars().map(renumber).collect::<String>());
        if random.u8(..4) == 0 {
            text += &format!(
                "{}{}",
                random.choice([" and ", "\n\t"]).unwrap(),
                &random.choice(&samples).unwrap()[HEADER_BYTES..]
            );
        }
        text.push('\n');
    }
    let log = Log::of(text);
    let verdicts =
        || -> Vec<_> { rules.iter().map(|rule| (&rule.id, log.lines(&format!("finding={}", rule.id)))).collect() };
    let gated = verdicts();
    assert!(gated.iter().map(|(_, lines)| lines.len()).sum::<usize>() > 500);
    let settings = Settings { rules: rules.iter().cloned().map(ungated).collect(), ..Settings::default() };
    block_on(log.0.handle(Request::Configure(settings))).unwrap();
    gated.iter().zip(verdicts()).for_each(|(gated, ungated)| assert_eq!(*gated, ungated));
}
