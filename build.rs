//! Joins the built-in rules into one compact list. Their samples are for the tests, and would only add to the download.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use serde_json::{Map, Value};

const FOLDER: &str = "src/classify/rules";
/// Among rules of one severity, the earlier wins, so what failed comes before the ways in which anything can fail.
const TOPICS: &[&str] = &[
    "crashes",
    "host",
    "health",
    "etcd",
    "pods",
    "nodes",
    "control_plane",
    "security",
    "network",
    "requests",
    "noise",
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut rules: Vec<Map<String, Value>> = Vec::new();
    for path in TOPICS.iter().map(|topic| format!("{FOLDER}/{topic}.json")) {
        let of_topic = serde_json::from_slice(&fs::read(&path)?).map_err(|error| format!("{path}: {error}"));
        rules.append(&mut of_topic?);
    }
    let out = env::var("OUT_DIR")?;
    fs::write(Path::new(&out).join("rules-with-samples.json"), serde_json::to_vec(&rules)?)?;
    rules.iter_mut().for_each(|rule| rule.retain(|key, _| key != "examples" && key != "near_misses"));
    Ok(fs::write(Path::new(&out).join("rules.json"), serde_json::to_vec(&rules)?)?)
}
