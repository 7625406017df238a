//! The accuracy of the patterns on real logs. `xtask/bench/patterns.py` does the scoring, as Drain3 is Python's.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools;

const DRAIN: &str = "drain3==0.9.11";
const LOGS: &str = "../shared/logs/kubernetes";

pub fn score(sh: &Shell) -> Result<()> {
    if !sh.path_exists(LOGS) {
        eprintln!("Skipping the accuracy of patterns: {LOGS} is not there");
        return Ok(());
    }
    if cmd!(sh, "python3 -m pip --version").ignore_stderr().read().is_err() {
        eprintln!("Skipping the accuracy of patterns: it needs python3 with pip");
        return Ok(());
    }
    let packages = tools::cache()?.join(DRAIN.replace("==", "-"));
    if !packages.join("drain3").exists() {
        cmd!(sh, "python3 -m pip install --quiet --target {packages} {DRAIN}").run()?;
    }
    let ask = ["cargo", "run", "--quiet", "--example", "ask", "--"];
    Ok(cmd!(sh, "python3 xtask/bench/patterns.py {LOGS} {ask...}").env("PYTHONPATH", packages).run()?)
}
