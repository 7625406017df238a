//! The licence notices of the crates that are compiled into the site.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::tools::WASM;

const INTRODUCTION: &str = "\
logpane is under MIT OR Apache-2.0, copyright the logpane contributors. Its code includes Rust's standard library \
(MIT OR Apache-2.0, copyright the Rust Project Contributors) and these crates. Where there is a choice, each is used \
under the MIT licence, or else under Apache-2.0. The licence texts follow the list.
";

/// Words of the licences that crates offer side by side, the preferred first.
const CHOICES: [&str; 4] =
    ["sublicense, and/or sell", "TERMS AND CONDITIONS FOR USE", "Boost Software", "GNU GENERAL PUBLIC"];

/// Every snapshot carries this, so each crate has only its copyright lines, and a text that several share is given once.
pub fn notices(sh: &Shell) -> Result<String> {
    let tree =
        cmd!(sh, "cargo tree -p logpane-web --target {WASM} --edges normal,no-proc-macro --prefix none").read()?;
    let used: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let metadata = cmd!(sh, "cargo metadata --format-version 1 --filter-platform {WASM}").read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;

    let apache = sh.read_file("LICENSE-APACHE")?;
    let (mut notices, mut texts) = (INTRODUCTION.to_owned(), BTreeMap::<String, Vec<String>>::new());
    for package in metadata["packages"].as_array().context("cargo lists no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if !used.contains(name.as_str()) {
            continue;
        }
        write!(notices, "\n{name}: {}", field("license"))?;
        let mut files = sh.read_dir(Path::new(field("manifest_path")).with_file_name(""))?;
        files.retain(|file| is_licence(file));
        let own = files.iter().map(|file| sh.read_file(file)).collect::<Result<Vec<_>, _>>()?;
        let chosen = CHOICES.iter().find(|choice| own.iter().any(|text| says(text, choice)));
        // Whatever is no choice, such as a notice, holds as well.
        let holds =
            |text: &&String| CHOICES.iter().find(|choice| says(text, choice)).is_none_or(|its| Some(its) == chosen);
        let own: Vec<_> = own.iter().filter(holds).collect();
        let mut holders: Vec<_> = own.iter().flat_map(|text| text.lines()).filter(|line| is_copyright(line)).collect();
        if holders.is_empty() {
            holders.extend(package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str));
        }
        holders.dedup();
        holders.iter().try_for_each(|holder| write!(notices, "\n    {}", holder.trim()))?;
        for text in own {
            let is_apache = text.trim_start().starts_with("Apache License");
            texts.entry(terms(if is_apache { &apache } else { text })).or_default().push(field("name").to_owned());
        }
    }
    for (text, names) in texts {
        write!(notices, "\n\n{}\n{}\n\n{text}", "=".repeat(40), names.join(", "))?;
    }
    Ok(notices + "\n")
}

/// Wherever its lines break.
fn says(text: &str, words: &str) -> bool {
    text.split_whitespace().collect::<Vec<_>>().join(" ").contains(words)
}

fn is_copyright(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("Copyright ") && !line.contains("yyyy")
}

/// A licence without its copyright lines, a paragraph to a line.
fn terms(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !is_copyright(line)).collect();
    let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| lines.join(" ")).collect::<Vec<_>>().join("\n\n")
}

fn is_licence(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    file.is_file() && ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|start| name.starts_with(start))
}
