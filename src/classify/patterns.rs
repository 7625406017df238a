//! Merges the distinct shapes of a log into message templates.

use super::shape;

/// The records of one shape from one call site.
pub struct Specimen<'a> {
    /// See [`shape`]. Clipped when long.
    pub shape: &'a str,
    /// The first such message, clipped.
    pub example: &'a str,
    /// Empty where the format has none.
    pub caller: &'a str,
    pub count: u32,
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
    let mut grouping = Grouping::default();
    let mut known = std::collections::HashMap::new();
    for specimen in specimens {
        let template = specimen.shape.replace(shape::is_placeholder, "<*>");
        grouping.template_of.push(*known.entry(template).or_insert_with_key(|template| {
            grouping.templates.push(template.clone());
            grouping.templates.len() as u32 - 1
        }));
    }
    grouping
}
