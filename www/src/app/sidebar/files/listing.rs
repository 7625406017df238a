//! Which files are listed, in which order, and with which counts.

use std::cmp::{Ordering, Reverse};
use std::rc::Rc;

use logpane::api::{FileCounts, FileInfo};
use logpane::sorting::Arrange;

use super::tree::{self, Node, shared_start};

/// With more files than this, folders start out shut unless they hold most.
const FEW_FILES: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Tree,
    Problems,
    Records,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub records: u32,
    pub problems: u32,
}

pub struct Listing {
    files: Rc<Vec<FileInfo>>,
    /// Places in `files`.
    listed: Vec<(usize, Counts)>,
    order: Order,
    pub rows: Vec<Node>,
}

/// Places in `files`, in the order of their paths.
pub fn by_name(files: &[FileInfo]) -> Vec<usize> {
    let first = files.first().map_or(&[][..], |file| file.name.as_bytes());
    // A bundle's paths have a long start in common, which need not be compared again and again.
    let common = files.iter().fold(first.len(), |most, file| shared_start(&first[..most], file.name.as_bytes()));
    let rest = |index: usize| &files[index].name.as_bytes()[common.saturating_sub(1)..];
    let mut places: Vec<_> = (0..files.len()).collect();
    places.arrange_by(|&a, &b| compare_names(rest(a), rest(b)));
    places
}

/// Where both have a number, the shorter comes first: `ns2` before `ns10`.
fn compare_names(a: &[u8], b: &[u8]) -> Ordering {
    let at = shared_start(a, b);
    let [in_a, in_b] = [a, b].map(|name| name[at..].iter().take_while(|byte| byte.is_ascii_digit()).count());
    let are_numbers = in_a.min(in_b) > 0 || a[..at].last().is_some_and(u8::is_ascii_digit);
    (if are_numbers { in_a.cmp(&in_b) } else { Ordering::Equal }).then(a.get(at).cmp(&b.get(at)))
}

impl Listing {
    /// `filtered` is set when the view has filters. `toggled` has the folders and pods that the user opened or shut.
    pub fn new(
        files: Rc<Vec<FileInfo>>,
        by_name: &[usize],
        filtered: Option<&FileCounts>,
        wanted: &str,
        order: Order,
        toggled: &[String],
    ) -> Self {
        let counts = |file: &FileInfo| match filtered {
            _ if !file.included => Counts::default(),
            Some(FileCounts { records, problems }) => {
                let of = |counts: &[u32]| counts.get(file.id as usize).copied().unwrap_or(0);
                Counts { records: of(records), problems: of(problems) }
            }
            None => Counts { records: file.records, problems: file.problems },
        };
        let words: Vec<_> = wanted.split_whitespace().map(str::to_lowercase).collect();
        let is_wanted = |file: &FileInfo| {
            let name = if words.is_empty() { String::new() } else { file.name.to_lowercase() };
            words.iter().all(|word| name.contains(word))
        };
        let wanted = by_name.iter().filter(|&&index| is_wanted(&files[index]));
        let listed = wanted.map(|&index| (index, counts(&files[index]))).collect();
        let is_toggled = |path: &str| toggled.iter().any(|other| other == path);
        let mut this = Self { files, listed, order, rows: Vec::new() };
        this.rows = if order == Order::Tree {
            let paths: Vec<_> = this.files_of(&this.all()).map(|file| file.name.as_str()).collect();
            let starts_open = paths.len() <= FEW_FILES || !words.is_empty();
            tree::rows(&paths, |path, is_main| (starts_open || is_main) != is_toggled(path))
        } else {
            this.ranked(&is_toggled)
        };
        this
    }

    /// The files of a pod rank as one, and among themselves once it is unfolded. Its empty ones are left out.
    fn ranked(&self, is_toggled: &dyn Fn(&str) -> bool) -> Vec<Node> {
        let file = |at: usize| &self.files[self.listed[at].0];
        let pod = |at| &file(at).name[..file(at).pod_prefix as usize];
        let rank = |nodes: Vec<Node>| {
            let mut counted: Vec<_> = nodes.into_iter().map(|node| (self.counts_of(&node), node)).collect();
            counted.arrange_by_key(|(counts, node)| {
                let is_included = self.files_of(node).any(|file| file.included);
                Reverse((if self.order == Order::Problems { counts.problems } else { 0 }, counts.records, is_included))
            });
            counted.into_iter().map(|(_, node)| node)
        };
        let mut groups = Vec::<Node>::new();
        for at in 0..self.listed.len() {
            let path = pod(at);
            match groups.last_mut() {
                Some(group) if !path.is_empty() && pod(group.files.start) == path => group.files.end += 1,
                _ => {
                    let name = path.len() - tree::last_part(path).len()..path.len();
                    groups.push(Node {
                        files: at..at + 1,
                        name,
                        depth: 0,
                        open: (!path.is_empty()).then(|| is_toggled(path)),
                    });
                }
            }
        }
        let mut rows = Vec::new();
        for group in rank(groups) {
            let member =
                |at| Node { files: at..at + 1, name: group.name.end..file(at).name.len(), depth: 1, open: None };
            let members = group
                .files
                .clone()
                .filter(|&at| group.open == Some(true) && file(at).records > 0)
                .map(member)
                .collect();
            rows.push(group);
            rows.extend(rank(members));
        }
        rows
    }

    pub fn files_of(&self, node: &Node) -> impl Iterator<Item = &FileInfo> + use<'_> {
        self.listed[node.files.clone()].iter().map(|&(index, _)| &self.files[index])
    }

    /// A file's path, or what the paths in a folder or a pod start with.
    pub fn path_of(&self, node: &Node) -> &str {
        let name = &self.first_of(node).name;
        if node.open.is_some() { &name[..node.name.end] } else { name }
    }

    pub fn name_of(&self, node: &Node) -> &str {
        let file = self.first_of(node);
        let (above, name) = (&file.name[..node.name.start], &file.name[node.name.clone()]);
        match file.short_name.split_once('/') {
            // The path of a pod's only file would be cut just where it names the pod.
            _ if self.order == Order::Tree && node.open.is_none() && above.len() + 1 < file.pod_prefix as usize => {
                &file.short_name
            }
            _ if self.order == Order::Tree => name,
            _ if node.open.is_some() => name.trim_end_matches(['/', '_']),
            Some((pod, container)) if above.contains(pod) => container,
            _ if !name.is_empty() => name,
            _ if file.label.is_empty() => &file.short_name,
            _ => &file.label,
        }
    }

    pub fn first_of(&self, node: &Node) -> &FileInfo {
        &self.files[self.listed[node.files.start].0]
    }

    pub fn counts_of(&self, node: &Node) -> Counts {
        self.listed[node.files.clone()].iter().fold(Counts::default(), |sum, (_, counts)| Counts {
            records: sum.records + counts.records,
            problems: sum.problems + counts.problems,
        })
    }

    pub fn all(&self) -> Node {
        Node { files: 0..self.listed.len(), name: 0..0, depth: 0, open: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_names_sort_by_size() {
        let sorted = ["ns/a", "ns1/a.log.2", "ns1/a.log.10", "ns1x/a", "ns2/a", "ns10/a", "ns10/b", "nsx/a"];
        for (at, a) in sorted.iter().enumerate() {
            for (other, b) in sorted.iter().enumerate() {
                assert_eq!(compare_names(a.as_bytes(), b.as_bytes()), at.cmp(&other), "{a} and {b}");
            }
        }
    }
}
