//! Makes a snapshot, an excerpt link or a block of markup, masked, for the user to check.

use std::collections::BTreeMap;
use std::fmt::Write;

use logpane::api::{
    Failure, FileId, Masking, Note, Part, Place, Request, ShareForm, SharePage, ShareSpec, Shared, ViewSpec,
};
use logpane::export::markup::Markup;
use logpane::export::mask::Tally;
use web_sys::{Blob, Url};

use super::bundle;
use super::parts::{Parts, read};
use crate::app::address::{Address, Line, Lines, Logs};
use crate::app::{App, format};
use crate::viewer_html::viewer_html;

/// Chat programs and issue trackers take this much.
pub const LONGEST_LINK: u32 = 16_000;
/// No chat has to carry a frame's link. This leaves room for the view, within what the viewer reads.
const LONGEST_FRAME_LINK: u32 = 90_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    Markup(Markup),
    Excerpt,
    /// An excerpt link inside an iframe.
    Frame,
    Snapshot,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Choices {
    pub part: Part,
    pub masking: Masking,
    pub with_notes: bool,
}

pub struct Prepared {
    pub output: Output,
    pub records: u32,
    /// Marks and notes that were asked for, and are on other records.
    pub notes_left_out: usize,
    pub masked: Vec<Tally>,
}

pub enum Output {
    Text(String),
    /// With its name.
    File(String, Blob),
}

impl Product {
    /// The most log text that it holds, in bytes.
    pub fn limit(self) -> u32 {
        if self == Self::Snapshot { 256 << 20 } else { 1 << 20 }
    }

    fn too_large(self) -> Failure {
        let limit = format::bytes(self.limit().into());
        Failure::invalid(match self {
            Self::Snapshot => format!("A snapshot holds up to {limit} of log. Filter the view, and take only that."),
            Self::Markup(_) => format!("Over {limit} is too much to paste. Select fewer records, or make a snapshot."),
            Self::Frame => "These records do not fit in a frame's address. Filter them further, or attach the log to \
                the wiki and open it here with #url=… at the end of this page's address."
                .into(),
            Self::Excerpt => format!(
                "These records do not fit in a link of {} characters. Select fewer, or make a snapshot.",
                format::count(LONGEST_LINK)
            ),
        })
    }
}

/// `progress` hears the share that is done.
pub async fn prepare(
    app: &App,
    product: Product,
    choices: Choices,
    progress: impl Fn(f32),
) -> Result<Prepared, Failure> {
    app.until(|state| !state.is_busy()).await;
    let Address { mut view, logs, .. } = Address::of(&app.state());
    if choices.part != Part::Log {
        // What is excluded was picked from records that are left out.
        view.filters.retain(|filter| !filter.starts_with('-'));
    }
    let urls = logs.urls.iter().filter(|_| matches!(product, Product::Markup(_))).filter_map(|url| bare(url));
    let spec = ShareSpec {
        part: choices.part,
        form: if matches!(product, Product::Markup(_)) { ShareForm::Numbered } else { ShareForm::Extract },
        masking: choices.masking,
        texts: [view.query.clone()].into_iter().chain(view.filters.clone()).chain(urls).collect(),
        notes: if choices.with_notes { app.state().notes.list() } else { Vec::new() },
        limit: product.limit(),
    };
    let (texts, mut shared) = gather(app, spec, progress).await?.ok_or_else(|| product.too_large())?;
    if shared.records == 0 {
        return Err(Failure::invalid("There are no records in this view."));
    }
    let urls = shared.texts.split_off(1 + view.filters.len());
    view.filters = shared.texts.split_off(1);
    view.query = shared.texts.remove(0);

    let output = if let Product::Markup(markup) = product {
        let lines = String::from_utf8_lossy(&read(&texts[0]).await?.to_vec()).into_owned();
        Output::Text(markup.block(&captioned(&lines, &shared, &view, &urls)))
    } else {
        let packed = pack(app, choices.part, view, &shared, texts).await?;
        match product {
            Product::Snapshot => Output::File(snapshot_name(&shared), viewer_html(&packed).await?),
            _ => {
                let embed = product == Product::Frame;
                let link = excerpt_link(&packed, embed).await?.ok_or_else(|| product.too_large())?;
                Output::Text(if embed { iframe(&link) } else { link })
            }
        }
    };
    let wanted = if choices.with_notes { app.state().notes.by_place.len() } else { 0 };
    let notes_left_out = wanted.saturating_sub(shared.notes.len());
    Ok(Prepared { output, records: shared.records, notes_left_out, masked: shared.masked })
}

/// The text of each file, and what goes with it. `None` where it is too large.
async fn gather(app: &App, spec: ShareSpec, progress: impl Fn(f32)) -> Result<Option<(Vec<Blob>, Shared)>, Failure> {
    let (mut files, mut skip) = (BTreeMap::<FileId, Parts>::new(), 0);
    loop {
        match app.link.call(Request::Share { spec: spec.clone(), skip }).await? {
            SharePage::TooLarge => return Ok(None),
            SharePage::Text { bytes, file, next, total } => {
                files.entry(file).or_default().add(bytes.as_slice().into()).await?;
                progress(next as f32 / total as f32);
                skip = next;
            }
            SharePage::End(shared) => {
                let texts = futures::future::try_join_all(files.into_values().map(Parts::finish)).await?;
                return Ok(Some((texts, shared)));
            }
        }
    }
}

async fn pack(app: &App, part: Part, view: ViewSpec, shared: &Shared, texts: Vec<Blob>) -> Result<Blob, Failure> {
    let index = |place: Place| shared.files.iter().position(|(file, _)| *file == place.file);
    let line = |place: Place| Some(Line { file: Some(shared.files[index(place)?].1.clone()), line: place.line });
    let selection = app.state().selection.filter(|_| !matches!(part, Part::Between(..)));
    let lines = selection.and_then(|ends| Some(Lines { anchor: line(ends.anchor)?, cursor: line(ends.cursor)? }));
    let renumbered =
        |Note { place, text }: Note| Some(Note { place: Place { file: index(place)? as u32, ..place }, text });
    let notes = shared.notes.iter().cloned().filter_map(renumbered).collect();
    let files: Vec<_> = shared.files.iter().map(|(_, name)| name.clone()).zip(texts).collect();
    bundle::pack(&files, &Address { view, lines, ..Address::default() }, notes, part != Part::Log).await
}

/// `None` where it would be too long.
async fn excerpt_link(packed: &Blob, embed: bool) -> Result<Option<String>, Failure> {
    let logs = Logs { excerpt: Some(bundle::to_link_text(packed).await?), ..Logs::default() };
    let fragment = Address { logs, embed, ..Address::default() }.write();
    let page = Address::default().link();
    let link = format!("{}#{fragment}", page.split('?').next().unwrap_or_default());
    Ok((link.len() as u32 <= if embed { LONGEST_FRAME_LINK } else { LONGEST_LINK }).then_some(link))
}

pub fn iframe(link: &str) -> String {
    let source = link.replace('&', "&amp;").replace('"', "%22");
    format!(
        r#"<iframe width="100%" height="480" allow="clipboard-write; fullscreen" title="Log" src="{source}"></iframe>"#
    )
}

/// Names, the query and the notes go inside the block with the lines, where none of them can be taken for markup.
fn captioned(lines: &str, shared: &Shared, view: &ViewSpec, urls: &[String]) -> String {
    let names: Vec<_> = shared.files.iter().map(|(_, name)| name.as_str()).collect();
    let mut text = format!("Log: {}\n", names.join(", "));
    urls.iter().for_each(|url| _ = writeln!(text, "From: {url}"));
    let terms = [&view.query].into_iter().filter(|_| !view.search_only).chain(&view.filters);
    terms.filter(|term| !term.trim().is_empty()).for_each(|term| _ = writeln!(text, "Filter: {term}"));
    _ = write!(text, "\n{lines}");
    for (nth, Note { place, text: note }) in shared.notes.iter().filter(|note| !note.text.is_empty()).enumerate() {
        let file = shared.files.iter().find(|(file, _)| *file == place.file && names.len() > 1);
        let file = file.map_or(String::new(), |(_, name)| format!(" of {name}"));
        _ = writeln!(text, "{}Note on line {}{file}: {note}", if nth == 0 { "\n" } else { "" }, place.line);
    }
    text
}

/// Without the login and the query string, which can hold credentials.
fn bare(url: &str) -> Option<String> {
    let url = Url::new(url).ok().filter(|url| url.protocol().starts_with("http"))?;
    Some(url.origin() + url.pathname().split(';').next().unwrap_or_default())
}

fn snapshot_name(shared: &Shared) -> String {
    let name = if let [(_, name)] = &shared.files[..] { name } else { "logs" };
    format!("{}-snapshot.html", stem(name))
}

/// A log's name without its folders and endings, to name other files after.
pub fn stem(name: &str) -> &str {
    let mut name = name.rsplit('/').next().unwrap_or_default();
    for ending in [".gz", ".zst", ".xz", ".bz2", ".zip", ".tgz", ".tar", ".log", ".txt", ".jsonl", ".json"] {
        name = name.trim_suffix(ending);
    }
    if name.is_empty() { "log" } else { name }
}
