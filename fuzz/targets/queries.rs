//! Any text is a query, or is refused at a place within it. Quoted, it is a phrase.
#![no_main]

use logpane::api::FailureKind;
use logpane::query::{self, Expr, Matcher, Term};

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(query::roles(text).into_iter().all(|(at, _)| text.get(at).is_some()));
    match query::parse(text).map_err(|failure| failure.kind) {
        Ok(query) => query.filter.terms().into_iter().for_each(|(at, _)| drop(Matcher::new(&at.term))),
        Err(FailureKind::Query { from, to }) => assert!(text.get(from as usize..to as usize).is_some()),
        Err(other) => panic!("{other:?}"),
    }
    query::negated(text);
    let phrase = query::parse(&query::quoted(text)).unwrap().filter;
    assert!(matches!(phrase, Expr::Term(found) if found.term == Term::Text(text.to_owned())));
});
