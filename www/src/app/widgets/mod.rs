//! Controls that know nothing of logs.

mod dialog;
mod form;
mod menu;
mod parts;
mod splitter;
mod windowed;

pub use dialog::Dialog;
pub use form::{edit, form_error, labelled, segments, set_value, tool, value_of};
pub use menu::{Menu, MenuItem, open_menu};
pub use parts::cut_in_the_middle;
pub use splitter::{Edge, Splitter};
pub use windowed::use_windowed;
