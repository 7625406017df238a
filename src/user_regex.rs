//! The one meaning of a regex that a user wrote, in a query or in a format.

use regex::bytes::{Regex, RegexBuilder};

const MAX_REGEX_BYTES: usize = 10 << 20;

/// `^` and `$` match at each line of a record.
pub fn compile_regex(pattern: &str, ignore_case: bool) -> Result<Regex, String> {
    let mut builder = RegexBuilder::new(pattern);
    builder.case_insensitive(ignore_case).multi_line(true).size_limit(MAX_REGEX_BYTES);
    builder.build().map_err(|error| match error {
        regex::Error::Syntax(report) => {
            format!("This regex is not valid: {}.", report.rsplit("error: ").next().unwrap_or_default())
        }
        _ => "This regex is too large: the limit is 10 MiB once compiled.".to_owned(),
    })
}
