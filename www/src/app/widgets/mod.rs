//! Controls that know nothing of logs.

mod dialog;
mod menu;
mod splitter;

pub use dialog::Dialog;
pub use menu::{Menu, MenuItem};
pub use splitter::{Edge, Splitter};
