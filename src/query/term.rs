//! Parses one term: a word, a phrase, a regex or a test of a field.

use super::names::{Name, is_bare_name, is_name_character};
use super::syntax::{Parser, Role};
use super::{Comparison, Expr, Located, RegexSource, Term, Test, fault};
use crate::api::Failure;

/// Longer ones first.
const OPERATORS: [&str; 8] = ["!=", "=~", ">=", "<=", "=", ":", ">", "<"];

impl<'a> Parser<'a> {
    pub(super) fn term(&mut self) -> Result<Expr, Failure> {
        let (start, roles) = (self.at, self.roles.len());
        let mut is_negated = false;
        let term = if self.rest().starts_with('"') {
            Term::Text(self.quoted(Role::Phrase)?)
        } else if let Some(regex) = self.regex() {
            Term::Regex(regex)
        } else if let Some(term) = self.field_test(&mut is_negated)? {
            term
        } else {
            self.at = start;
            self.roles.truncate(roles);
            Term::Text(self.word(Role::Word).to_owned())
        };
        let expr = Expr::Term(Located { term, at: start..self.at });
        Ok(if is_negated { Expr::Not(Box::new(expr)) } else { expr })
    }

    /// `None` where it is only a word.
    fn field_test(&mut self, is_negated: &mut bool) -> Result<Option<Term>, Failure> {
        let start = self.at;
        let Some(name) = self.name() else { return Ok(None) };
        let Some(operator) = OPERATORS.into_iter().find(|operator| self.symbol(operator, Role::Operator)) else {
            return Ok(None);
        };
        if operator == "=~" {
            let regex = self.regex().ok_or_else(|| self.fault("After “=~” comes a regex, such as /time(d )?out/."))?;
            return Ok(Some(Term::Field { name, test: Test::Matches(regex), or_text: None }));
        }
        let is_quoted = self.rest().starts_with('"');
        let value = if is_quoted { self.quoted(Role::Value)? } else { self.word(Role::Value).to_owned() };
        let written = &self.text[start..self.at];
        if written == "is:problem" {
            return Ok(Some(Term::Problem));
        }
        if value.is_empty() && !is_quoted {
            let missing = || fault(start..self.at, format!("A value is missing after “{written}”."));
            return if name.is_exact() && operator != ":" { Err(missing()) } else { Ok(None) };
        }
        *is_negated = operator == "!=";
        let test = match operator {
            "=" | "!=" => Test::Equals(value),
            ":" if value == "*" && !is_quoted => Test::Exists,
            ":" => Test::Contains(value),
            // Pasted text such as `a<nil>`.
            _ if !name.is_exact() && !value.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) => {
                return Ok(None);
            }
            "<" => Test::Compare(Comparison::Below, value),
            "<=" => Test::Compare(Comparison::AtMost, value),
            ">=" => Test::Compare(Comparison::AtLeast, value),
            _ => Test::Compare(Comparison::Above, value),
        };
        let may_be_text = !name.is_exact() && !*is_negated && matches!(test, Test::Equals(_) | Test::Contains(_));
        Ok(Some(Term::Field { name, test, or_text: may_be_text.then(|| written.to_owned()) }))
    }

    pub(super) fn name(&mut self) -> Option<Name> {
        if self.rest().starts_with(".\"") {
            self.symbol(".", Role::Field);
            return Some(Name { key: self.quoted(Role::Field).ok()?, own: true });
        }
        let length = self.rest().find(|character| !is_name_character(character)).unwrap_or(self.rest().len());
        let written = &self.rest()[..length];
        let key = written.trim_prefix('.');
        is_bare_name(key).then(|| Name { key: key.to_owned(), own: self.take(length, Role::Field) != key })
    }

    /// Up to a space, or to a `)` that closes a group and no bracket of the word's own.
    fn word(&mut self, role: Role) -> &'a str {
        let (mut open, in_group) = (0, self.groups > 0);
        let length = self.rest().find(|character: char| {
            open += i32::from(character == '(') - i32::from(character == ')');
            character.is_whitespace() || (in_group && open < 0)
        });
        self.take(length.unwrap_or(self.rest().len()), role)
    }

    fn quoted(&mut self, role: Role) -> Result<String, Failure> {
        let mut text = String::new();
        let mut characters = self.rest().char_indices().skip(1).peekable();
        while let Some((at, character)) = characters.next() {
            if character == '"' {
                self.take(at + 1, role);
                return Ok(text);
            }
            let escaped = characters.next_if(|(_, next)| character == '\\' && matches!(next, '"' | '\\'));
            text.push(escaped.map_or(character, |(_, next)| next));
        }
        let unclosed = self.fault("This quote is never closed.");
        self.take(self.rest().len(), role);
        Err(unclosed)
    }

    /// Paths are words, so a regex must end where the term does.
    fn regex(&mut self) -> Option<RegexSource> {
        let body = self.rest().strip_prefix('/')?;
        let mut is_escaped = false;
        let length = body.find(|character| {
            let ends = character == '/' && !is_escaped;
            is_escaped = character == '\\' && !is_escaped;
            ends
        })?;
        let ignore_case = body[length + 1..].starts_with('i');
        let whole = length + 2 + usize::from(ignore_case);
        let ends_term = self.rest()[whole..].chars().next().is_none_or(|next| next.is_whitespace() || next == ')');
        (ends_term && length > 0).then(|| self.take(whole, Role::Regex))?;
        Some(RegexSource { pattern: body[..length].to_owned(), ignore_case })
    }
}
