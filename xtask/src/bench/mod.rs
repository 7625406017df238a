//! The benchmark's set-up and logs. `xtask/bench/` has its jobs and does the timing.

mod generate;
mod patterns;
mod story;

use std::ffi::OsString;

use anyhow::Result;
use xshell::{Shell, cmd};

pub use self::generate::generate;
use crate::site::{self, Build};
use crate::tools::{self, Tool};

const PEERS: [Tool; 2] = [
    // conda-forge's build gives a commit in place of its version.
    Tool { program: "lnav", version: "", conda: Some("lnav=0.13"), cargo: None },
    Tool { program: "rg", version: "", conda: Some("ripgrep"), cargo: Some("ripgrep") },
];

pub fn run(sh: &Shell, build: Build, mut options: Vec<OsString>) -> Result<()> {
    let names_job = |option: &OsString| option.to_string_lossy().starts_with(char::is_alphabetic);
    let wants_all = !options.iter().any(names_job);
    if options.extract_if(.., |option| option == "patterns").count() > 0 || wants_all {
        patterns::score(sh)?;
    }
    if !wants_all && !options.iter().any(names_job) {
        return Ok(());
    }
    site::build(sh, build)?;
    tools::browser(sh)?;
    for peer in PEERS {
        peer.provide(sh).unwrap_or_else(|error| eprintln!("Going on without {}: {error}", peer.program));
    }
    Ok(cmd!(sh, "node xtask/bench/run.mjs {options...}").run()?)
}
