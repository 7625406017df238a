//! What a file's path says about it.

use std::collections::HashMap;

/// `namespace`, `pod` and `container`, in the layouts of must-gather, nodes, kind and `cluster-info dump`.
fn workload(path: &str) -> Option<[&str; 3]> {
    let parts: Vec<&str> = path.split('/').collect();
    (0..parts.len()).find_map(|at| match parts[at..] {
        ["namespaces", namespace, "pods", pod, container, _, "logs", _, ..] => Some([namespace, pod, container]),
        ["pods", directory, container, _] | ["pods", directory, container, _, _] => {
            let [namespace, pod, _uid] = underscored(directory)?;
            Some([namespace, pod, container])
        }
        ["containers", name] => {
            let [pod, namespace, container] = underscored(name.strip_suffix(".log")?)?;
            Some([namespace, pod, container.rsplit_once('-')?.0])
        }
        [namespace, pod, "logs.txt"] => Some([namespace, pod, ""]),
        _ => None,
    })
}

/// The length of what the paths of one pod's files start with: its namespace and name, and the separator after them.
pub fn pod_prefix(path: &str) -> usize {
    let end = |part: &str| part.as_ptr().addr() - path.as_ptr().addr() + part.len() + 1;
    workload(path).map_or(0, |[namespace, pod, _]| end(namespace).max(end(pod)))
}

pub fn fields(path: &str) -> Vec<(String, String)> {
    let named = ["namespace", "pod", "container"].into_iter().zip(workload(path).unwrap_or_default());
    named.filter(|(_, value)| !value.is_empty()).map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

fn underscored(name: &str) -> Option<[&str; 3]> {
    name.split('_').collect::<Vec<_>>().try_into().ok()
}

/// For text with no times or levels. What the user picked one by one is meant to be read, unless it is a document.
pub fn is_named_like_log(path: &str) -> bool {
    const DOCUMENTS: [&str; 9] = ["yaml", "yml", "json", "toml", "xml", "html", "md", "conf", "csv"];
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_document = name.rsplit_once('.').is_some_and(|(_, extension)| DOCUMENTS.contains(&extension));
    !is_document && (name == path || name.split(['.', '-', '_']).any(|word| matches!(word, "log" | "logs" | "out")))
}

/// For each path, its pod and container or its last parts: as few as tell it from the others.
pub fn short_names(paths: &[&str]) -> Vec<String> {
    let choices: Vec<Vec<String>> = paths.iter().map(|path| names_by_length(path)).collect();
    let mut uses = HashMap::<&str, u32>::new();
    choices.iter().flatten().for_each(|name| *uses.entry(name).or_default() += 1);
    let shortest = |names: &Vec<String>| names.iter().find(|name| uses[name.as_str()] == 1).or(names.last()).cloned();
    choices.iter().map(|names| shortest(names).unwrap_or_default()).collect()
}

fn names_by_length(path: &str) -> Vec<String> {
    let file_name = path.rsplit('/').next().unwrap_or(path);
    let workload: Vec<String> = fields(path).into_iter().skip(1).map(|(_, value)| value).collect();
    let mut names = match workload.join("/") {
        name if name.is_empty() => Vec::new(),
        name if matches!(file_name, "current.log" | "logs.txt") => vec![name],
        name if path.contains("namespaces/") => vec![format!("{name}/{file_name}")],
        name => vec![name.clone(), format!("{name}/{file_name}")],
    };
    names.extend(path.rmatch_indices('/').map(|(at, _)| path[at + 1..].to_owned()));
    names.push(path.to_owned());
    names
}

/// Cuts names down for a narrow column. Words go from the left, but never one at which a name parts from another.
pub fn labels(names: &[&str]) -> Vec<String> {
    const ROOM: usize = 20;
    fn word_ends(name: &str) -> impl Iterator<Item = usize> {
        name.match_indices(['-', '.', '_', '/']).map(|(at, _)| at).chain([name.len()])
    }
    let mut uses = HashMap::<&str, u32>::new();
    names.iter().for_each(|name| word_ends(name).for_each(|end| *uses.entry(&name[..end]).or_default() += 1));
    let label = |&name: &&str| {
        let (mut label, mut length) = (String::new(), name.len());
        let (mut start, mut alike, mut skipped) = (0, names.len() as u32, false);
        for end in word_ends(name) {
            let (word, still_alike) = (&name[start..end], uses[&name[..end]]);
            if length > ROOM && still_alike == alike {
                (length, skipped) = (length - word.len(), true);
            } else if std::mem::take(&mut skipped) {
                label.extend((!label.is_empty()).then_some('…'));
                label += word.get(1..).unwrap_or_default();
            } else {
                label += word;
            }
            (start, alike) = (end, still_alike);
        }
        label
    };
    names.iter().map(label).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pods_files_share_a_prefix_in_every_layout() {
        for path in [
            "b/namespaces/shop/pods/till/|till/till/logs/current.log",
            "var/log/pods/shop_till_|7/app/0.log",
            "containers/till_shop_|app-1f.log",
            "dump/shop/till/|logs.txt",
            "|shop/till.log",
        ] {
            assert_eq!(Some(pod_prefix(&path.replace('|', ""))), path.find('|'), "{path}");
        }
    }

    #[test]
    fn labels_keep_the_words_that_tell_files_apart() {
        assert_eq!(labels(&["a.log", "é.log", "", "--"]), ["a.log", "é.log", "", "--"]);
        assert_eq!(
            labels(&["shop-db.east-member.log", "shop-db.western-member.log"]),
            ["db.east-member.log", "western-member.log"]
        );
        assert_eq!(
            labels(&[
                "setup-1-on-big-shop-node-0/setup",
                "setup-1-on-big-shop-node-2/setup",
                "setup-2-on-big-shop/setup"
            ]),
            ["1…shop-node-0/setup", "1…shop-node-2/setup", "2-on-big-shop/setup"]
        );
    }
}
