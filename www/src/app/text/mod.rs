//! Log text on the page: coloured, marked, and never markup.

mod pages;
mod paint;
mod tokens;

pub use pages::RecordText;
pub use paint::{coloured, hit_beyond, marked, painted, painted_within, stretches};
