//! Paths as the rows of a tree. A chain of folders that hold one thing each is one row.

use std::ops::Range;

/// A file, or a folder with the files under it.
#[derive(Clone)]
pub struct Node {
    /// Places in the sorted paths.
    pub files: Range<usize>,
    /// The bytes of its files' paths that name it.
    pub name: Range<usize>,
    pub depth: usize,
    /// For a folder, whether its rows follow.
    pub open: Option<bool>,
}

/// `paths` are sorted. `is_open` hears each folder's path, and whether it holds most of the files beside it.
pub fn rows(paths: &[&str], is_open: impl Fn(&str, bool) -> bool) -> Vec<Node> {
    let mut rows = Vec::new();
    // The files of each open folder that are still to come, how many it holds, and the length of its path.
    let mut folders = vec![(0..paths.len(), paths.len(), 0)];
    while let Some((rest, total, known)) = folders.pop() {
        let Some(first) = paths[rest.clone()].first() else { continue };
        let step = first[known..].find('/').map(|at| &first[..=known + at]);
        let count = step.map_or(1, |step| paths[rest.clone()].partition_point(|path| path.starts_with(step)));
        let (files, depth) = (rest.start..rest.start + count, folders.len());
        folders.push((files.end..rest.end, total, known));
        if count == 1 {
            rows.push(Node { files, name: known..first.len(), depth, open: None });
            continue;
        }
        let same = shared_start(first.as_bytes(), paths[files.end - 1].as_bytes());
        let end = first.as_bytes()[..same].iter().rposition(|&byte| byte == b'/').map_or(known, |at| at + 1);
        let open = is_open(&first[..end], 2 * count > total);
        if open {
            folders.push((files.clone(), count, end));
        }
        rows.push(Node { files, name: known..end, depth, open: Some(open) });
    }
    rows
}

pub fn shared_start(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// Selects the records of all files whose path starts so: those of a folder, or of a pod.
pub fn folder_query(path: &str) -> String {
    format!("file=~/^{}/", logpane::query::escaped_for_regex(path))
}

/// A short name for what [`folder_query`] selects.
pub fn folder_of(filter: &str) -> Option<String> {
    let path = filter.strip_circumfix("file=~/^", '/').filter(|path| path.ends_with(['/', '_']))?;
    Some(last_part(path).replace('\\', ""))
}

/// With its slash, if it has one.
pub fn last_part(path: &str) -> &str {
    path.split_inclusive('/').next_back().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chains_are_one_row_and_shut_folders_hide_theirs() {
        let paths = ["b/n/a/logs/now.log", "b/n/a/logs/old.log", "b/n/c/d/é.log", "b/n/s/1", "b/n/s/2", "top", "top"];
        let line = |node: &Node| {
            format!("{}{} {}", " ".repeat(node.depth), &paths[node.files.start][node.name.clone()], node.files.len())
        };
        assert_eq!(
            rows(&paths, |path, _| path != "b/n/s/").iter().map(line).collect::<Vec<_>>(),
            ["b/n/ 5", " a/logs/ 2", "  now.log 1", "  old.log 1", " c/d/é.log 1", " s/ 2", "top 1", "top 1"]
        );
    }

    #[test]
    fn a_folder_is_read_back_from_its_query() {
        let query = folder_query("bundle (1).tar/pods/etcd-0.a/");
        assert!(logpane::query::parse(&query).is_ok());
        assert_eq!(folder_of(&query).as_deref(), Some("etcd-0.a/"));
        assert_eq!(folder_of(&folder_query("pods/shop_till_")).as_deref(), Some("shop_till_"));
    }
}
