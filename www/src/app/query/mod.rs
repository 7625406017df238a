//! Saying which records to show: the query box, the chips, and going to a line.

mod chips;
mod completion;
mod go_to;
mod input;
mod label;
mod suggestions;

pub use chips::Chips;
pub use go_to::GoToDialog;
pub use input::QueryBox;
pub use label::place_name;
