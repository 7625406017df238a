//! Which files are listed, in which order, and with which counts.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

use logpane::api::{FileInfo, Table};
use logpane::sorting::Arrange;

use super::tree::{self, Node};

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
    pub rows: Vec<Node>,
}

impl Listing {
    /// `filtered` has the records and the problems by file, when the view has filters. `toggled` has the folders that
    /// the user opened or shut.
    pub fn new(
        files: Rc<Vec<FileInfo>>,
        filtered: Option<[&Table; 2]>,
        wanted: &str,
        order: Order,
        toggled: &[String],
    ) -> Self {
        let filtered = filtered.map(|tables| tables.map(by_file));
        let counts = |file: &FileInfo| match &filtered {
            _ if !file.included => Counts::default(),
            Some(tables) => {
                let [records, problems] = tables.each_ref().map(|table| *table.get(file.name.as_str()).unwrap_or(&0));
                Counts { records, problems }
            }
            None => Counts { records: file.records, problems: file.problems },
        };
        let words: Vec<_> = wanted.split_whitespace().map(str::to_lowercase).collect();
        let is_wanted = |file: &FileInfo| {
            let name = if words.is_empty() { String::new() } else { file.name.to_lowercase() };
            words.iter().all(|word| name.contains(word))
        };
        let wanted = files.iter().enumerate().filter(|(_, file)| is_wanted(file));
        let mut listed: Vec<_> = wanted.map(|(index, file)| (index, counts(file))).collect();
        let rows = if order == Order::Tree {
            listed.arrange_by_key(|&(index, _)| &files[index].name);
            let paths: Vec<_> = listed.iter().map(|&(index, _)| files[index].name.as_str()).collect();
            let starts_open = paths.len() <= FEW_FILES || !words.is_empty();
            tree::rows(&paths, |path, is_main| (starts_open || is_main) != toggled.iter().any(|other| other == path))
        } else {
            let key = |Counts { records, problems }| (if order == Order::Problems { problems } else { 0 }, records);
            listed.arrange_by_key(|&(_, counts)| Reverse(key(counts)));
            (0..listed.len()).map(|at| Node { files: at..at + 1, name: 0..0, depth: 0, open: None }).collect()
        };
        Self { files, listed, rows }
    }

    pub fn files_of(&self, node: &Node) -> impl Iterator<Item = &FileInfo> + use<'_> {
        self.listed[node.files.clone()].iter().map(|&(index, _)| &self.files[index])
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

fn by_file(table: &Table) -> HashMap<&str, u32> {
    table.rows.iter().map(|row| (row.keys[0].as_str(), row.measures[0].unwrap_or(0.0) as u32)).collect()
}
