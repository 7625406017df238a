//! What is decided once for a whole file, from its start.

use std::rc::Rc;

use bumpalo::Bump;
use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use super::envelope::{self, EnvelopeSet};
use super::format::MOST_CUSTOM;
use super::lines::Lines;
use super::wrap::{self, Wrap};
use super::{Context, Ending, extract};
use crate::api::{CustomFormat, Failure};
use crate::user_regex::compile_regex;

/// How much of a file its profile is taken from.
pub const PROFILE_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub wrap: Option<Wrap>,
    pub binary: bool,
    /// Its lines have the tags of [`extract`].
    pub is_extract: bool,
    /// The envelopes that count only where a file is full of them.
    pub prefixes: EnvelopeSet,
}

/// All that the reading of a line depends on, besides the lines around it.
#[derive(Clone, Default)]
pub struct Grammar {
    pub profile: Profile,
    pub custom_formats: Rc<[Regex]>,
    /// The same, as the user wrote them.
    pub custom_sources: Rc<[CustomFormat]>,
}

impl Grammar {
    pub fn new(formats: &[CustomFormat]) -> Result<Self, Failure> {
        if formats.len() > MOST_CUSTOM {
            return Err(Failure::invalid(format!("There can be at most {MOST_CUSTOM} formats of your own.")));
        }
        let compile = |format: &CustomFormat| {
            let invalid = |message| Failure::invalid(format!("Format “{}”: {message}", format.name));
            // Alone first, so that a message points into the regex as it was written.
            let anchored = |_| compile_regex(&format!(r"\A(?:{})", format.regex), false);
            compile_regex(&format.regex, false).and_then(anchored).map_err(invalid)
        };
        let custom_formats = formats.iter().map(compile).collect::<Result<_, _>>()?;
        Ok(Self { profile: Profile::default(), custom_formats, custom_sources: formats.into() })
    }

    /// The grammar for a file that starts with `head`.
    pub fn fitted_to(&self, head: &[u8]) -> Self {
        let head = &head[..head.len().min(PROFILE_BYTES)];
        if let Some(profile) = extract::profile(head) {
            return self.with(profile);
        }
        let mut fitted = self.with(Profile { binary: is_binary(head), ..Profile::default() });
        if !fitted.profile.binary {
            let arena = Bump::new();
            let plain = fitted.clone();
            let context = &mut Context::new(&plain, &arena);
            let lines = Lines::new(head, Ending::File, false).texts(context);
            fitted.profile.prefixes = envelope::detect(&lines, context);
            let wrap = wrap::detect(&lines, &mut Context::new(&fitted, &arena));
            fitted.profile.wrap = wrap;
        }
        fitted
    }

    pub fn with(&self, profile: Profile) -> Self {
        Self { profile, custom_formats: self.custom_formats.clone(), custom_sources: self.custom_sources.clone() }
    }
}

/// Logs do hold stray control bytes and runs of NUL, so each run counts once, and it takes many.
fn is_binary(head: &[u8]) -> bool {
    let sample = &head[..head.len().min(8192)];
    let is_control = |byte: u8| matches!(byte, 0..=6 | 14..=26 | 28..=31);
    let runs = sample.windows(2).filter(|pair| is_control(pair[1]) && pair[0] != pair[1]).count();
    runs >= 8 && runs * 25 > sample.len()
}
