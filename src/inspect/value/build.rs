//! Finds the values in a message and descends into them.

use std::ops::Range;

use super::brackets::Brackets;
use super::entries::{self, Entry};
use super::{Key, Kind, MAX_DEPTH, MAX_NODES, Node, Tree, scalar};
use crate::inspect::quoted::{MAX_QUOTING, unescape};

/// A list with no key anywhere in it is worth a tree from this many nodes; `[1]` and `["a"]` are prose.
const MIN_KEYLESS_NODES: usize = 5;
const MAX_LABEL_BYTES: usize = 60;

pub fn find_values(text: &str) -> Tree {
    let mut tree = Tree::default();
    tree.add_roots(text, &Key::None, MAX_QUOTING);
    tree
}

impl Tree {
    fn add_roots(&mut self, text: &str, outer_label: &Key, quoting: usize) {
        if !text.contains(['{', '[']) {
            return;
        }
        let brackets = Brackets::new(text);
        let mut next = 0;
        for (open, byte) in text.bytes().enumerate() {
            let Some(close) = brackets.close(open).filter(|_| open >= next && byte != b'(') else { continue };
            let label = |start: usize| label(&text[..start]).unwrap_or_else(|| outer_label.clone());
            if self.nodes.len() >= MAX_NODES {
                self.limit = Some(too_many());
                return;
            } else if byte == b'"' {
                next = close + 1;
                if quoting > 0 {
                    self.add_roots(&unescape(&text[open + 1..close]), &label(open), quoting - 1);
                }
            } else {
                let is_map = text[..open].ends_with("map");
                let start = if byte == b'{' || is_map { brackets.type_start(open) } else { open };
                if entries::split(&brackets, start, open).is_some_and(|entries| !entries.is_empty()) {
                    next = close + 1;
                    self.add_if_structured(&brackets, start..next, Node { key: label(start), ..Node::default() });
                }
            }
        }
    }

    /// Adds a value unless it reads as well in its line of text.
    fn add_if_structured(&mut self, brackets: &Brackets, range: Range<usize>, place: Node) -> bool {
        let (index, limit) = (self.nodes.len(), self.limit.clone());
        self.add(brackets, range, place);
        let added = &self.nodes[index..];
        let is_structured = added.len() >= MIN_KEYLESS_NODES || added.iter().any(|node| node.kind == Kind::Object);
        let keep = is_structured || self.limit != limit;
        if !keep {
            self.nodes.truncate(index);
        }
        keep
    }

    /// Adds the value in `range` with the key, parent and depth of `place`.
    fn add(&mut self, brackets: &Brackets, range: Range<usize>, place: Node) {
        let written = &brackets.text[range.clone()];
        let open = brackets.last_open(&range);
        if open == Some(range.start) && written.starts_with('"') {
            return self.add_string(unescape(&written[1..written.len() - 1]), place);
        }
        let bracket = open.filter(|&open| brackets.type_start(open) == range.start);
        let entries = bracket.and_then(|open| entries::split(brackets, range.start, open));
        let Some((open, entries)) = bracket.zip(entries) else {
            return self.add_leaf(scalar::read(written, &place.key), place);
        };
        let type_name = &brackets.text[range.start..open];
        if let Some(leaf) = scalar::read_composite(brackets.text, type_name, &entries) {
            self.add_leaf(leaf, place);
        } else if entries.is_empty() {
            self.add_leaf(scalar::Leaf::new(Kind::Empty, &brackets.text[open..range.end], type_name), place);
        } else if let Some(limit) = self.limit_for(&place, entries.len()) {
            self.limit = Some(limit);
            self.add_leaf(scalar::Leaf::new(Kind::Text, written, ""), place);
        } else {
            self.add_branch(brackets, type_name, entries, place);
        }
    }

    fn limit_for(&self, place: &Node, entries: usize) -> Option<String> {
        if place.depth >= MAX_DEPTH {
            return Some(format!("Values nested more than {MAX_DEPTH} deep are shown as text."));
        }
        (self.nodes.len() + entries > MAX_NODES).then(too_many)
    }

    fn add_branch(&mut self, brackets: &Brackets, type_name: &str, entries: Vec<Entry>, place: Node) {
        let (index, depth) = (self.nodes.len(), place.depth + 1);
        let kind = if entries[0].key.is_some() { Kind::Object } else { Kind::List };
        self.nodes.push(Node { kind, note: type_name.trim_start_matches('&').into(), ..place });
        for (position, Entry { key, value }) in entries.into_iter().enumerate() {
            let key = key.map_or(Key::Index(position), |key| {
                let key = &brackets.text[key];
                Key::Name(key.strip_circumfix('"', '"').map_or(key.into(), unescape))
            });
            self.add(brackets, value, Node { key, parent: Some(index), depth, ..Node::default() });
        }
        self.nodes[index].end = self.nodes.len();
        // `v1.Time{Time:…}` and `v1.Duration{Duration:…}` only wrap.
        if let [wrapper, inner] = &mut self.nodes[index..]
            && !inner.is_branch()
            && matches!(&inner.key, Key::Name(name) if matches!(&**name, "Time" | "Duration") && type_name.ends_with(name))
        {
            let leaf = scalar::unwrap(std::mem::take(inner));
            let place = std::mem::take(wrapper);
            self.nodes.truncate(index);
            self.add_leaf(leaf, place);
        }
    }

    /// A string that is one value, as many annotations are, opens as that value.
    fn add_string(&mut self, string: String, place: Node) {
        let (index, value) = (self.nodes.len(), string.trim());
        if value.ends_with(['}', ']']) && self.add_if_structured(&Brackets::new(value), 0..value.len(), place.clone()) {
            self.nodes[index].note = "in a string".into();
        } else {
            self.add_leaf(scalar::read_string(string), place);
        }
    }

    fn add_leaf(&mut self, scalar::Leaf { kind, text, note }: scalar::Leaf, place: Node) {
        self.nodes.push(Node { kind, text, note, end: self.nodes.len() + 1, ..place });
    }
}

fn too_many() -> String {
    format!("Values beyond the first {},000 are left as text.", MAX_NODES / 1000)
}

/// The `name` of a `name=` or `name:` that ends `before`.
fn label(before: &str) -> Option<Key> {
    let before = before.strip_suffix(['=', ':'])?.trim_end_matches('"');
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let length = before.bytes().rev().take(MAX_LABEL_BYTES).take_while(is_name).count();
    (length > 0).then(|| Key::Name(before[before.len() - length..].into()))
}
