//! The rules that ship with logpane, one file to a topic.

use crate::api::Rule;

/// Among rules of one severity, the earlier wins.
const FILES: [&str; 1] = [include_str!("rules/api_server.json")];

pub fn built_in_rules() -> Vec<Rule> {
    FILES.iter().flat_map(|file| serde_json::from_str::<Vec<Rule>>(file).expect("the tests read every rule")).collect()
}
