//! Controls that know nothing of logs.

mod dialog;
mod form;
mod menu;
mod paging;
mod parts;
mod splitter;
mod windowed;

pub use dialog::Dialog;
pub use form::{edit, form_error, labelled, search_field, segments, set_value, sets, text_input, value_of};
pub use menu::{Menu, menu_item, open_menu};
pub use paging::use_paging;
pub use parts::{button, control, cut_in_the_middle, latch, link, named, note, paragraph, span, tick, tool};
pub use splitter::{Edge, Splitter};
pub use windowed::use_windowed;
