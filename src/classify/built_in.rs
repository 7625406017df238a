//! The rules that ship with logpane, one file to a topic.

use std::sync::LazyLock;

use crate::api::Rule;

/// Among rules of one severity, the earlier wins, so what failed comes before the ways in which anything can fail.
const FILES: &[&str] = &[
    include_str!("rules/crashes.json"),
    include_str!("rules/host.json"),
    include_str!("rules/health.json"),
    include_str!("rules/etcd.json"),
    include_str!("rules/pods.json"),
    include_str!("rules/nodes.json"),
    include_str!("rules/control_plane.json"),
    include_str!("rules/security.json"),
    include_str!("rules/network.json"),
    include_str!("rules/requests.json"),
    include_str!("rules/noise.json"),
];

pub fn built_in_rules() -> Vec<Rule> {
    static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
        let read = |file| serde_json::from_str::<Vec<Rule>>(file).expect("the tests read every rule");
        FILES.iter().copied().flat_map(read).collect()
    });
    RULES.clone()
}
