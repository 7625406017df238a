//! Which rows of a value tree show: folds, search and the cursor.

use std::rc::Rc;

use logpane::inspect::value::{Key, Tree};
use yew::Reducible;

/// A larger tree starts with only its roots open.
const MAX_OPEN_NODES: usize = 600;
/// A list item with at most this many nodes starts folded, since its preview shows it in one line.
const MAX_INLINE_NODES: usize = 5;

#[derive(Clone)]
pub struct Outline {
    pub tree: Rc<Tree>,
    pub needle: String,
    /// The nodes that show, in order.
    pub rows: Vec<usize>,
    /// The current node.
    pub cursor: usize,
    /// These three have an entry for each node.
    pub open: Vec<bool>,
    pub hit: Vec<bool>,
    /// False for what the search leaves out.
    kept: Vec<bool>,
}

pub enum Action {
    Search(String),
    OpenAll(bool),
    /// Makes a node the current one, and folds or unfolds it.
    Toggle(usize),
    Move(isize),
    Inward,
    Outward,
}

impl Outline {
    pub fn new(tree: Rc<Tree>, needle: String) -> Self {
        let nodes = &tree.nodes;
        let is_inline =
            |index: usize| matches!(nodes[index].key, Key::Index(_)) && nodes[index].end - index <= MAX_INLINE_NODES;
        let starts_open = |index: usize| nodes[index].depth == 0 || nodes.len() <= MAX_OPEN_NODES && !is_inline(index);
        let mut open: Vec<bool> = (0..nodes.len()).map(starts_open).collect();
        let hits = if needle.trim().is_empty() { None } else { Some(tree.search(needle.trim())) };
        let (mut hit, mut kept) = (vec![false; nodes.len()], vec![hits.is_none(); nodes.len()]);
        for &index in hits.iter().flatten() {
            hit[index] = true;
            kept[index..nodes[index].end].fill(true);
            for ancestor in std::iter::successors(nodes[index].parent, |&index| nodes[index].parent) {
                (kept[ancestor], open[ancestor]) = (true, true);
            }
        }
        let cursor = hits.and_then(|hits| hits.first().copied()).unwrap_or(0);
        Self { tree, needle, rows: Vec::new(), cursor, open, hit, kept }.with_rows()
    }

    /// The cursor's place in `rows`; when it is folded away, that of the row before.
    pub fn position(&self) -> usize {
        self.rows.partition_point(|&row| row <= self.cursor).saturating_sub(1)
    }

    pub fn has_open_branch(&self) -> bool {
        self.rows
            .iter()
            .any(|&row| self.open[row] && self.tree.nodes[row].depth > 0 && self.tree.nodes[row].is_branch())
    }

    fn with_rows(mut self) -> Self {
        let nodes = &self.tree.nodes;
        let next = |&index: &usize| {
            Some(if self.open[index] { index + 1 } else { nodes[index].end }).filter(|&next| next < nodes.len())
        };
        self.rows = std::iter::successors(Some(0), next).filter(|&index| self.kept[index]).collect();
        self.moved(0)
    }

    fn moved(mut self, by: isize) -> Self {
        let row = self.rows.get(self.position().saturating_add_signed(by)).or(self.rows.last());
        self.cursor = row.copied().unwrap_or(0);
        self
    }

    fn toggled(mut self, index: usize) -> Self {
        self.cursor = index;
        self.open[index] ^= true;
        self.with_rows()
    }
}

impl Reducible for Outline {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut this = Rc::unwrap_or_clone(self);
        let (cursor, tree) = (this.cursor, this.tree.clone());
        let node = &tree.nodes[cursor];
        Rc::new(match action {
            Action::Search(needle) => Self::new(this.tree, needle),
            Action::OpenAll(open) => {
                this.open = tree.nodes.iter().map(|node| open || node.depth == 0).collect();
                this.with_rows()
            }
            Action::Toggle(index) => this.toggled(index),
            Action::Move(by) => this.moved(by),
            Action::Inward if node.is_branch() && !this.open[cursor] => this.toggled(cursor),
            Action::Inward => this.moved(isize::from(node.is_branch())),
            Action::Outward if node.is_branch() && this.open[cursor] => this.toggled(cursor),
            Action::Outward => Self { cursor: node.parent.unwrap_or(cursor), ..this },
        })
    }
}
