//! JSON and Go values (`%#v`, `%+v` and Kubernetes' `&Type{…}`), alone or inside a message, as a tree.
//!
//! [`brackets`] pairs the brackets once, [`entries`] splits one pair's content, and [`build`] descends. A part that
//! cannot be split with confidence is a leaf with its original text.

mod brackets;
mod build;
mod entries;
mod scalar;
mod tree;

pub use tree::{Key, Kind, Node, Tree};

use super::Inspection;

/// Deeper values stay text.
pub const MAX_DEPTH: usize = 64;
/// Values that would take the tree past this many nodes stay text.
pub const MAX_NODES: usize = 200_000;

pub(super) fn inspect(text: &str) -> Option<Inspection> {
    let tree = build::find_values(text);
    (!tree.nodes.is_empty()).then_some(Inspection::Values(tree))
}
