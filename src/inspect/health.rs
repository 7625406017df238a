//! The body of `/healthz`, `/readyz` and `/livez`: one `[+]name ok` or `[-]name failed: reason` a line.

use super::Inspection;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Health {
    pub failing: Vec<Check>,
    pub passing: Vec<Check>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub name: String,
    /// As written: `ok`, `excluded: ok`, `failed: reason withheld`.
    pub result: String,
}

pub(super) fn inspect(text: &str) -> Option<Inspection> {
    let mut health = Health::default();
    for line in text.lines() {
        if let Some(check) = check(line, "[-]").filter(|check| check.result.starts_with("failed")) {
            health.failing.push(check);
        } else if let Some(check) = check(line, "[+]").filter(|check| matches!(&*check.result, "ok" | "excluded: ok")) {
            health.passing.push(check);
        }
    }
    (health != Health::default()).then_some(Inspection::Health(health))
}

fn check(line: &str, sign: &str) -> Option<Check> {
    let (before, rest) = line.split_once(sign)?;
    // The body can start in mid-line, after `start-of-body=`. One that is still escaped is read once it is unquoted.
    if !before.trim().is_empty() && rest.contains("\\n") || before.ends_with("\\n") {
        return None;
    }
    let (name, result) = rest.trim_end().split_once(' ')?;
    (!name.is_empty()).then(|| Check { name: name.into(), result: result.into() })
}
