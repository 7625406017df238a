//! The rules that ship with logpane. `build.rs` joins them from `rules/`, which has one file to a topic.

use std::sync::LazyLock;

use crate::api::Rule;

const JOINED: &str = include_str!(concat!(env!("OUT_DIR"), "/rules.json"));

pub fn built_in_rules() -> Vec<Rule> {
    static RULES: LazyLock<Vec<Rule>> =
        LazyLock::new(|| serde_json::from_str(JOINED).expect("the tests read every rule"));
    RULES.clone()
}
