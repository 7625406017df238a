//! The part of a link after `#`, which is never sent to a server.

use logpane::api::{Failure, Level, Sort, ViewSpec};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::app::format;
use crate::app::prefs::Theme;

/// A link without one is of the first version.
const VERSION: u32 = 1;
pub const MOST_CHARACTERS: usize = 100_000;
/// What stays readable is safe in Markdown, wikis and mail.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'/').remove(b':').remove(b'=').remove(b',');

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Address {
    pub logs: Logs,
    /// Only what selects and orders records. Columns and highlights are the reader's own.
    pub view: ViewSpec,
    pub lines: Option<Lines>,
    pub theme: Option<Theme>,
    pub embed: bool,
}

/// What a link shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Logs {
    pub urls: Vec<String>,
    /// The names of local files and folders, which the reader is asked for.
    pub files: Vec<String>,
    pub demo: bool,
    /// The records themselves, packed.
    pub excerpt: Option<String>,
}

/// A selection, in terms that outlast the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lines {
    pub anchor: Line,
    pub cursor: Line,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// Needed only where several files are open.
    pub file: Option<String>,
    pub line: u32,
}

impl Address {
    /// Names that it does not know are passed over.
    pub fn read(fragment: &str) -> Result<Self, Failure> {
        if fragment.len() > MOST_CHARACTERS {
            let limit = format::count(MOST_CHARACTERS as u64);
            return Err(Failure::invalid(format!("The link is too long: the limit is {limit} characters.")));
        }
        let (mut address, mut numbers, mut files) = (Self::default(), None, Vec::new());
        for part in fragment.trim_start_matches('#').split('&') {
            let (name, written) = part.split_once('=').unwrap_or((part, "1"));
            let value = decode(name, written);
            let damaged = || Failure::invalid(format!("The link is damaged: its “{name}” part makes no sense."));
            let (view, is_on) = (&mut address.view, !matches!(value.as_str(), "0" | "false"));
            match name {
                _ if value.is_empty() => {}
                "v" if value.parse::<u32>().map_err(|_| damaged())? > VERSION => return Err(too_new("link")),
                "url" => address.logs.urls.push(value),
                "file" => address.logs.files.push(value),
                "demo" => address.logs.demo = is_on,
                "excerpt" => address.logs.excerpt = Some(value),
                "q" => view.query = value,
                "search" => view.search_only = is_on,
                "filter" => view.filters.push(value),
                "levels" => view.levels = value.split(',').map(level).collect::<Option<_>>().ok_or_else(damaged)?,
                "problems" => view.problems_only = is_on,
                "sort" => {
                    let field = value.strip_prefix('-');
                    view.sort = Some(Sort { field: field.unwrap_or(&value).into(), descending: field.is_some() });
                }
                "line" => {
                    let (from, to) = value.split_once('-').unwrap_or((&value, &value));
                    numbers = Some(from.parse().ok().zip(to.parse().ok()).ok_or_else(damaged)?);
                }
                "in" => files.push(value),
                "theme" => address.theme = Theme::named(&value),
                "embed" => address.embed = is_on,
                _ => {}
            }
        }
        address.lines = numbers.map(|(from, to)| Lines {
            anchor: Line { file: files.first().cloned(), line: from },
            cursor: Line { file: files.last().cloned(), line: to },
        });
        Ok(address)
    }

    /// Without the `#`. Empty where there is nothing to say.
    pub fn write(&self) -> String {
        let Self { logs, view, .. } = self;
        let mut parts = Vec::new();
        let mut add = |name: &str, value: &str| {
            if !value.is_empty() {
                parts.push(format!("{name}={}", utf8_percent_encode(value, ESCAPED)));
            }
        };
        let flag = |is_on: bool| if is_on { "1" } else { "" };
        logs.urls.iter().for_each(|url| add("url", url));
        logs.files.iter().for_each(|file| add("file", file));
        add("demo", flag(logs.demo));
        add("excerpt", logs.excerpt.as_deref().unwrap_or_default());
        add("q", &view.query);
        add("search", flag(view.search_only));
        view.filters.iter().for_each(|filter| add("filter", filter));
        add("levels", &view.levels.iter().map(|level| level.name()).collect::<Vec<_>>().join(","));
        add("problems", flag(view.problems_only));
        if let Some(Sort { field, descending }) = &view.sort {
            add("sort", &format!("{}{field}", if *descending { "-" } else { "" }));
        }
        if let Some(Lines { anchor, cursor }) = &self.lines {
            add(
                "line",
                &if anchor == cursor { anchor.line.to_string() } else { format!("{}-{}", anchor.line, cursor.line) },
            );
            add("in", anchor.file.as_deref().unwrap_or_default());
            add("in", cursor.file.as_deref().filter(|_| cursor.file != anchor.file).unwrap_or_default());
        }
        add("theme", self.theme.map_or("", Theme::name));
        add("embed", flag(self.embed));
        if !parts.is_empty() {
            parts.push(format!("v={VERSION}"));
        }
        parts.join("&")
    }
}

pub fn too_new(what: &str) -> Failure {
    Failure::invalid(format!("This {what} was made by a newer logpane. Open it with that one."))
}

/// Forms write a space as `+`, and escape slashes. So in a URL with bare slashes, `+` is meant as it stands.
fn decode(name: &str, written: &str) -> String {
    let spaced = if name == "url" && written.contains('/') { written.into() } else { written.replace('+', " ") };
    percent_decode_str(&spaced).decode_utf8_lossy().into_owned()
}

fn level(name: &str) -> Option<Level> {
    Level::ALL.into_iter().find(|level| level.name() == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(file: &str, line: u32) -> Line {
        Line { file: Some(file.into()), line }
    }

    #[test]
    fn a_link_of_the_first_version_is_read_and_written_in_full() {
        let link = include_str!("../../../../tests/fixtures/sharing/link-1.txt").trim();
        let address = Address {
            logs: Logs {
                urls: vec!["/logs/a+b.log?at=1&to=2".into(), "b.log".into()],
                files: vec!["Größe #1.log".into()],
                ..Logs::default()
            },
            view: ViewSpec {
                query: "level>=warn /a+ \"50%\"/".into(),
                search_only: true,
                filters: vec!["time>=2018-06-12T10:02:00Z".into(), "-status=200".into()],
                levels: vec![Level::Warn, Level::Error],
                problems_only: true,
                sort: Some(Sort { field: "latency".into(), descending: true }),
                ..ViewSpec::default()
            },
            lines: Some(Lines { anchor: line("a+b.log", 40), cursor: line("b.log", 12) }),
            theme: Some(Theme::Dark),
            embed: true,
        };
        assert_eq!(address.write(), link);
        assert_eq!(Address::read(link), Ok(address));
    }

    #[test]
    fn hand_written_and_form_encoded_links_are_read() {
        let address = Address::read("#url=/a+b.log&url=%2Fa+b.log&q=level>=warn+100%&line=12&utm=x&embed").unwrap();
        assert_eq!(address.logs.urls, ["/a+b.log", "/a b.log"]);
        assert_eq!(address.view.query, "level>=warn 100%");
        assert_eq!(address.lines.map(|lines| lines.cursor), Some(Line { file: None, line: 12 }));
        assert!(address.embed);
        assert_eq!(Address::read("").unwrap().write(), "");
    }

    #[test]
    fn a_link_that_cannot_be_followed_says_why() {
        let too_long = "a".repeat(MOST_CHARACTERS + 1);
        for (link, cause) in
            [("line=x", "“line”"), ("levels=loud", "“levels”"), ("v=2", "newer"), (&too_long, "too long")]
        {
            assert!(Address::read(link).unwrap_err().message.contains(cause), "{cause}");
        }
    }
}
