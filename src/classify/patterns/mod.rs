//! Merges the distinct shapes of a log into message templates.
//!
//! Each shape is cut down to an outline: the words that say what happened. Outlines that differ only where the log
//! shows a value to stand are merged. A template is then the text that all shapes of a group share.

mod merge;
mod outline;
mod template;
mod tokens;

use std::collections::HashMap;

use self::outline::Outline;
use self::template::{Template, with_wildcards};
use self::tokens::Message;
use crate::hash::HashedMap;

/// The records of one shape from one call site.
pub struct Specimen<'a> {
    /// See [`super::shape`]. Clipped when long.
    pub shape: &'a str,
    /// Empty where the format has none.
    pub caller: &'a str,
}

#[derive(Default)]
pub struct Grouping {
    /// With `<*>` for the parts that vary. No two are the same.
    pub templates: Vec<String>,
    /// For each specimen, its template.
    pub template_of: Vec<u32>,
}

/// `specimens` are in the order of their first records.
pub fn group(specimens: &[Specimen]) -> Grouping {
    let (mut outlines, mut known, mut message) = (Vec::new(), HashedMap::default(), Message::default());
    let outline_of = specimens.iter().map(|specimen| {
        message.read(specimen.shape);
        let outline = Outline::new(&message, specimen.caller);
        *known.entry(outline.key()).or_insert_with(|| {
            outlines.push(outline);
            outlines.len() - 1
        })
    });
    let outline_of: Vec<usize> = outline_of.collect();
    let group_of = merge::groups(outlines);

    let mut templates: Vec<Option<Template>> = group_of.iter().map(|_| None).collect();
    for (specimen, &outline) in specimens.iter().zip(&outline_of) {
        message.read(specimen.shape);
        match &mut templates[group_of[outline]] {
            Some(template) => template.widen(&message.tokens),
            unseen => *unseen = Some(Template::new(&message.tokens)),
        }
    }

    let (mut grouping, mut known) = (Grouping::default(), HashMap::new());
    let mut number = |text: String| {
        *known.entry(text).or_insert_with_key(|text| {
            grouping.templates.push(text.clone());
            grouping.templates.len() as u32 - 1
        })
    };
    let numbers: Vec<u32> = templates.into_iter().map(|template| template.map_or(0, |it| number(it.text()))).collect();
    grouping.template_of = outline_of.iter().map(|&outline| numbers[group_of[outline]]).collect();
    grouping
}

/// A message or a shape as a title. Of a structured one that is the text and the error, without other values.
pub fn headline(text: &str) -> String {
    let mut message = Message::default();
    message.read(text);
    let Message { tokens, statement, .. } = &message;
    if statement.len() == tokens.len() {
        return with_wildcards(text.trim());
    }
    let error = tokens[statement.end..].windows(2).find(|pair| matches!(pair[0].text, "err=" | "error="));
    let error = error.map(|pair| pair[1].text.trim_matches('"')).filter(|error| error.len() > 1);
    let error = error.map_or(String::new(), |error| format!(": {error}"));
    with_wildcards(&(Template::new(&tokens[statement.clone()]).text() + &error).replace("\\\"", "\""))
}
