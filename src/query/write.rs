//! Exact queries, as clicks write them.

use super::names::Name;
use super::{Expr, Role, parse, roles};
use crate::api::{Micros, ViewSpec};
use crate::time::format_utc;

/// `name=value`, in a form that is only ever about the field.
pub fn equals(name: &str, value: &str) -> String {
    let (name, value) = (exact_name(name), as_value(value));
    if name.is_exact() { format!("{name}={value}") } else { format!("{name}:* {name}={value}") }
}

/// With a leading dot where the name alone could be read as text.
pub fn exact_name(name: &str) -> Name {
    let name = Name::parse(name);
    let own = !name.is_exact() && !name.is_computed();
    Name { own: name.own || own, ..name }
}

/// Quoted only where the language needs it.
pub fn as_value(value: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "_.-:/@+".contains(character);
    if !value.is_empty() && value.chars().all(is_plain) { value.to_owned() } else { quoted(value) }
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// What matches `text` itself, between the slashes of a regex.
pub fn escaped_for_regex(text: &str) -> String {
    regex::escape(text).replace('/', "\\/")
}

/// The opposite of a query.
pub fn negated(query: &str) -> String {
    let query = query.trim();
    match (parse(query).map(|parsed| parsed.filter), query.strip_prefix('-')) {
        (Ok(Expr::Not(_)), Some(positive)) if !positive.starts_with('-') => positive.to_owned(),
        (Ok(Expr::Term(_)), None) => format!("-{query}"),
        _ => format!("-({query})"),
    }
}

/// Both queries at once.
pub fn both(first: &str, second: &str) -> String {
    let part = |query: &str| if has_bare_or(query) { format!("({query})") } else { query.to_owned() };
    format!("{} {}", part(first.trim()), part(second.trim())).trim().to_owned()
}

/// Whether an `OR` stands outside all brackets.
fn has_bare_or(query: &str) -> bool {
    let mut depth = 0;
    roles(query).into_iter().any(|(at, role)| {
        if role == Role::Bracket {
            depth += if &query[at.clone()] == "(" { 1 } else { -1 };
        }
        depth == 0 && role == Role::Keyword && &query[at] == "OR"
    })
}

/// What a view's level chips and its problems chip select.
pub fn of_levels(view: &ViewSpec) -> String {
    let levels: Vec<_> = view.levels.iter().map(|level| equals("level", level.name())).collect();
    both(&levels.join(" OR "), if view.problems_only { "is:problem" } else { "" })
}

/// From `start` up to, and without, `end`.
pub fn time_range(start: Micros, end: Micros) -> String {
    format!("time>={} time<{}", short_time(start), short_time(end))
}

/// RFC 3339 without trailing zeros.
pub fn short_time(time: Micros) -> String {
    format!("{}Z", format_utc(time).trim_end_matches(['0', 'Z']).trim_end_matches('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bare_or_gets_brackets() {
        assert_eq!(both("a OR b", "(c OR d)"), "(a OR b) (c OR d)");
        assert_eq!(both("(a) OR (b)", "\"(\" OR c"), "((a) OR (b)) (\"(\" OR c)");
        assert_eq!(both("", "\"a OR b\" x=OR"), "\"a OR b\" x=OR");
    }
}
