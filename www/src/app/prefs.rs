//! The choices that are remembered between visits.

use serde::{Deserialize, Serialize};

use super::storage;

const NAME: &str = "preferences";
const VERSION: u32 = 1;
const HISTORY_LENGTH: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Prefs {
    pub theme: Theme,
    pub time: TimeMode,
    pub wrap: bool,
    pub collapse_repeats: bool,
    pub show_caller: bool,
    pub show_histogram: bool,
    pub columns: Vec<String>,
    pub pinned: Vec<String>,
    pub sidebar_open: bool,
    /// In CSS pixels.
    pub sidebar_width: i32,
    pub details_height: i32,
    /// Newest first.
    pub history: Vec<String>,
    pub saved_queries: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    System,
    Light,
    Dark,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TimeMode {
    Utc,
    Local,
    Written,
    Relative,
}

impl Default for Prefs {
    fn default() -> Self {
        Self {
            theme: Theme::System,
            time: TimeMode::Utc,
            wrap: false,
            collapse_repeats: false,
            show_caller: true,
            show_histogram: true,
            columns: Vec::new(),
            pinned: Vec::new(),
            sidebar_open: true,
            sidebar_width: 340,
            details_height: 230,
            history: Vec::new(),
            saved_queries: Vec::new(),
        }
    }
}

impl Prefs {
    pub fn load() -> Self {
        storage::load(NAME, VERSION).unwrap_or_default()
    }

    pub fn save(&self) {
        storage::save(NAME, VERSION, self);
    }

    pub fn remember_query(&mut self, query: &str) {
        let query = query.trim();
        if !query.is_empty() {
            self.history.retain(|earlier| earlier != query);
            self.history.insert(0, query.into());
            self.history.truncate(HISTORY_LENGTH);
        }
    }
}

impl Theme {
    pub fn named(name: &str) -> Option<Self> {
        [Self::System, Self::Light, Self::Dark].into_iter().find(|theme| theme.name() == name)
    }

    /// The value of `data-theme` on the root element.
    pub fn name(self) -> &'static str {
        ["system", "light", "dark"][self as usize]
    }
}
