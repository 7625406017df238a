//! What is being typed at the caret, and how a suggestion replaces it.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Stub {
    /// Set when a value is being typed.
    pub field: Option<String>,
    pub prefix: String,
    /// The bytes of the query that a suggestion replaces.
    pub span: Range<usize>,
}

/// `None` in the middle of a word, a phrase or a regex.
pub fn stub_at(query: &str, caret: usize) -> Option<Stub> {
    let (before, after) = query.split_at_checked(caret)?;
    if before.matches('"').count() % 2 == 1 || after.starts_with(|next: char| !" ),".contains(next)) {
        return None;
    }
    let term = before.rsplit([' ', '(', ',', '|']).next()?;
    let term = term.trim_prefix('-');
    let name_end = term.find(|c: char| !c.is_alphanumeric() && !"._-@".contains(c)).unwrap_or(term.len());
    let (name, rest) = term.split_at(name_end);
    let value = ["!=", ">=", "<=", "=", ":", ">", "<"].iter().find_map(|operator| rest.strip_prefix(operator));
    let (field, prefix) = match value {
        _ if name.is_empty() => return None,
        Some(value) if !value.starts_with(['~', '"']) => (Some(name.to_owned()), value),
        None if rest.is_empty() => (None, name),
        _ => return None,
    };
    Some(Stub { field, prefix: prefix.into(), span: caret - prefix.len()..caret })
}

impl Stub {
    /// The new query, and the caret in it.
    pub fn complete(&self, query: &str, text: &str) -> (String, usize) {
        let (before, after) = (&query[..self.span.start], &query[self.span.end..]);
        let ending = match self.field {
            None if before.contains('|') || text.contains(':') => "",
            None => "=",
            Some(_) if after.is_empty() => " ",
            Some(_) => "",
        };
        let start = format!("{before}{text}{ending}");
        (format!("{start}{after}"), start.len())
    }
}

/// The byte offset of a position that the browser gives in UTF-16 units.
pub fn byte_offset(text: &str, units: u32) -> usize {
    let mut seen = 0;
    let reached = |(_, character): &(usize, char)| {
        seen += character.len_utf16();
        seen > units as usize
    };
    text.char_indices().find(reached).map_or(text.len(), |(offset, _)| offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `^` is the caret.
    fn check(typed: &str, suggestion: &str, expected: Option<&str>) {
        let (query, caret) = (typed.replace('^', ""), typed.find('^').unwrap());
        let completed = stub_at(&query, caret).map(|stub| stub.complete(&query, suggestion));
        let shown = completed.map(|(query, caret)| format!("{}^{}", &query[..caret], &query[caret..]));
        assert_eq!(shown.as_deref(), expected, "{typed}");
    }

    #[test]
    fn names_and_values() {
        check("é -sta^ x", "status", Some("é -status=^ x"));
        check("(status>=5^)", "500", Some("(status>=500^)"));
        check("path=^", "/healthz", Some("path=/healthz ^"));
        check("| stats count by me^", "method", Some("| stats count by method^"));
    }

    #[test]
    fn nothing_inside_other_terms() {
        for typed in ["sta^tus", "\"a sta^", "/sta^", "a=~/b^", "a ^"] {
            check(typed, "x", None);
        }
    }

    #[test]
    fn offsets() {
        assert_eq!([0, 1, 3, 4, 9].map(|units| byte_offset("é😀a", units)), [0, 2, 6, 7, 7]);
    }
}
