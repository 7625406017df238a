//! What a file's path says about it.

use std::collections::HashMap;

/// `namespace`, `pod` and `container`, in the layouts of must-gather, nodes, kind and `cluster-info dump`.
pub fn fields(path: &str) -> Vec<(String, String)> {
    let parts: Vec<&str> = path.split('/').collect();
    let found = (0..parts.len()).find_map(|at| match parts[at..] {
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
    });
    let named = ["namespace", "pod", "container"].into_iter().zip(found.unwrap_or_default());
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
