//! The tree of values, and what a reader asks of it.

use std::fmt::{self, Write};

/// The values of one message. Nodes are in the order written, each before its descendants.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    pub nodes: Vec<Node>,
    /// Names the limit that left a part as text.
    pub limit: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub key: Key,
    pub kind: Kind,
    /// A leaf's value, made readable. Numbers keep their digits.
    pub text: String,
    /// Beside the value: its type, what was written, or a possible reading.
    pub note: String,
    pub parent: Option<usize>,
    /// 0 for a root.
    pub depth: usize,
    /// The index after its last descendant.
    pub end: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Key {
    /// A root that the message gives no name.
    #[default]
    None,
    Name(String),
    Index(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    /// A struct or a map.
    Object,
    List,
    /// A string that was quoted.
    String,
    Number,
    Bool,
    Duration,
    Time,
    /// Nil, null, an unset time, or a collection with nothing in it.
    Empty,
    Pointer,
    /// Unquoted or ambiguous, and so as written.
    #[default]
    Text,
}

impl Node {
    pub fn is_branch(&self) -> bool {
        matches!(self.kind, Kind::Object | Kind::List)
    }

    /// A leaf's value for display: a string is in quotes, so that an empty one shows.
    pub fn value(&self) -> String {
        if self.kind == Kind::String { format!("\"{}\"", self.text) } else { self.text.clone() }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Name(name) => f.write_str(name),
            Self::Index(index) => write!(f, "[{index}]"),
        }
    }
}

impl Tree {
    /// The children of a node, or the roots.
    pub fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        let (first, end) = parent.map_or((0, self.nodes.len()), |parent| (parent + 1, self.nodes[parent].end));
        let before_end = move |index: usize| (index < end).then_some(index);
        std::iter::successors(before_end(first), move |&index| before_end(self.nodes[index].end))
    }

    /// Such as `Spec.Ports[0].Name` or `Labels["app.example/tier"]`.
    pub fn path(&self, index: usize) -> String {
        let lineage: Vec<usize> = std::iter::successors(Some(index), |&index| self.nodes[index].parent).collect();
        let mut path = String::new();
        for key in lineage.into_iter().rev().map(|index| &self.nodes[index].key) {
            let _ = match key {
                Key::Name(name) if name.is_empty() || name.contains(['.', ' ', '[']) => write!(path, "[{name:?}]"),
                Key::Name(name) if !path.is_empty() => write!(path, ".{name}"),
                _ => write!(path, "{key}"),
            };
        }
        path
    }

    /// `path = value`, a line for each leaf at or below a node, until about `max_bytes` are written.
    pub fn assignments(&self, index: usize, max_bytes: usize) -> String {
        let mut lines = Vec::new();
        let mut bytes = 0;
        for leaf in (index..self.nodes[index].end).filter(|&index| !self.nodes[index].is_branch()) {
            if bytes > max_bytes {
                lines.push(format!("… cut at {max_bytes} bytes"));
                break;
            }
            let line = format!("{} = {}", self.path(leaf), self.nodes[leaf].value());
            bytes += line.len();
            lines.push(line);
        }
        lines.join("\n")
    }

    /// The nodes whose key or value holds `needle`, in any letter case. `a b` also finds the key `aB`, and `a.b` the
    /// key `b…` below `…a`.
    pub fn search(&self, needle: &str) -> Vec<usize> {
        let needle = needle.to_lowercase();
        let keys: Vec<String> = self.nodes.iter().map(|node| node.key.to_string().to_lowercase()).collect();
        let ends_path = |index: usize| {
            let lineage = std::iter::successors(Some(index), |&index| self.nodes[index].parent);
            let mut keys = lineage.map(|index| &keys[index]);
            needle.rsplit('.').all(|part| keys.next().is_some_and(|key| key.contains(part)))
        };
        let as_name = needle.replace(' ', "");
        let holds = |index: usize| {
            keys[index].contains(&needle)
                || keys[index].contains(&as_name)
                || self.nodes[index].text.to_lowercase().contains(&needle)
        };
        (0..self.nodes.len()).filter(|&index| holds(index) || ends_path(index)).collect()
    }
}
