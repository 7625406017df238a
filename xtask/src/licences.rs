//! The licence notices of the crates that are compiled into the site.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::tools::WASM;

const INTRODUCTION: &str = "\
logpane is under MIT OR Apache-2.0. Its code includes Rust's standard library (MIT OR Apache-2.0, copyright the Rust
Project Contributors) and these crates. Their licence texts follow the list.
";

/// A text that several crates share is given once.
pub fn notices(sh: &Shell) -> Result<String> {
    let tree =
        cmd!(sh, "cargo tree -p logpane-web --target {WASM} --edges normal,no-proc-macro --prefix none").read()?;
    let used: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let metadata = cmd!(sh, "cargo metadata --format-version 1 --filter-platform {WASM}").read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;

    let (mut notices, mut texts) = (INTRODUCTION.to_owned(), BTreeMap::<String, Vec<String>>::new());
    for package in metadata["packages"].as_array().context("cargo lists no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if !used.contains(name.as_str()) {
            continue;
        }
        let authors: Vec<_> = package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        let facts = [field("license"), &authors.join(", "), field("repository")].map(str::to_owned);
        write!(notices, "\n{name}")?;
        facts.iter().filter(|fact| !fact.is_empty()).try_for_each(|fact| write!(notices, "\n    {fact}"))?;
        for file in sh.read_dir(Path::new(field("manifest_path")).with_file_name(""))? {
            if is_licence(&file) {
                texts.entry(sh.read_file(file)?.trim().replace('\r', "")).or_default().push(name.clone());
            }
        }
    }
    for (text, names) in texts {
        write!(notices, "\n\n{}\n{}\n\n{text}", "=".repeat(80), names.join(", "))?;
    }
    Ok(notices + "\n")
}

fn is_licence(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    file.is_file() && ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|start| name.starts_with(start))
}
