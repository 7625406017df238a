//! Tells the page how things stand.

use super::{Engine, Host, State};
use crate::api::{FileInfo, Progress, Status, Warning, WarningKind};
use crate::index::{File, Index, labels, short_names};
use crate::query;

/// Interim statuses come at most this often, in milliseconds, and take at most a tenth of the time. Each has the page
/// draw again, on a core that the scan could use, so they slow down once the screen is full.
const INTERVAL: f64 = 100.0;
const SLOW_INTERVAL: f64 = 900.0;
const PLENTY_OF_ROWS: u32 = 100;

impl<H: Host> Engine<H> {
    pub(super) fn announce_if_due(&self) {
        if self.host.now() >= self.state().next_announcement {
            self.announce();
        }
    }

    pub(super) fn announce_analysis(&self, progress: Option<Progress>) {
        self.state_mut().analysing = progress;
        self.announce_same_revision();
    }

    /// For a limit that shows only when something is looked at.
    pub(super) fn warn_of_limit(&self, message: String) {
        self.state_mut().warn(Warning { file: String::new(), kind: WarningKind::Limit, message });
        self.announce_same_revision();
    }

    /// With a new revision, the page would ask for the same analysis again.
    fn announce_same_revision(&self) {
        let status = self.state().status();
        self.host.announce(status);
    }

    pub(super) fn announce(&self) {
        let started = self.host.now();
        let mut state = self.state_mut();
        state.choose_included();
        state.update_view();
        let status = state.status();
        let now = self.host.now();
        // Until there are rows, the next news is never too soon.
        let is_empty = status.view.rows == 0 && status.files > 0 && status.view.searching.is_none();
        let interval = if status.view.rows < PLENTY_OF_ROWS { INTERVAL } else { SLOW_INTERVAL };
        state.next_announcement = if is_empty { now } else { now + interval.max(9.0 * (now - started)) };
        state.waiting_for_index.clear();
        drop(state);
        self.host.announce(status);
    }
}

impl State {
    #[inline(never)]
    fn status(&self) -> Status {
        let included: Vec<&File> = self.index.files.iter().filter(|file| file.included).collect();
        let span = Index::time_span(included.iter().flat_map(|file| self.index.blocks_of(file)));
        let largest = included.iter().max_by_key(|file| file.records);
        let describe = |describe: &dyn Fn(&File) -> String| {
            let text = largest.map(|file| describe(file)).unwrap_or_default();
            let differs = included.iter().take(100).any(|file| describe(file) != text);
            if differs { format!("{text} (other files differ)").trim_start().to_owned() } else { text }
        };
        Status {
            revision: self.revision,
            opening: self.opening,
            title: match &self.inputs[..] {
                [] => String::new(),
                [input] => input.name.clone(),
                inputs => format!("{} files", inputs.len()),
            },
            files: self.index.files.len() as u32,
            bytes: self.index.files.iter().map(|file| file.member.span.len()).sum(),
            records: included.iter().map(|file| file.records).sum(),
            loading: self.loading.clone(),
            analysing: self.analysing.clone(),
            first: span.map(|span| span.0),
            last: span.map(|span| span.1),
            reading: describe(&|file| file.describe_reading(&self.index.kinds.custom_formats)),
            clock: describe(&File::describe_clock),
            warnings: self.all_warnings(),
            view: self.view.status.clone(),
        }
    }

    pub(super) fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(super) fn all_warnings(&self) -> Vec<Warning> {
        let overflow = self.inputs.first().zip(self.index.kinds.warning());
        let overflow =
            overflow.map(|(input, message)| Warning { file: input.name.clone(), kind: WarningKind::Limit, message });
        let of_files = self.index.files.iter().flat_map(|file| &file.warnings);
        self.warnings.iter().chain(of_files).cloned().chain(overflow).collect()
    }

    pub(super) fn files(&self) -> Vec<FileInfo> {
        let files = &self.index.files;
        let names = short_names(&files.iter().map(|file| file.member.name.as_str()).collect::<Vec<_>>());
        let listed = files.iter().zip(&names).map(|(file, name)| if file.included { name.as_str() } else { "" });
        let labels = labels(&listed.collect::<Vec<_>>());
        let info = |(((id, file), short_name), label): (((u32, &File), String), String)| {
            let span = Index::time_span(self.index.blocks_of(file));
            FileInfo {
                id,
                name: file.member.name.clone(),
                short_name,
                label,
                pod_prefix: crate::index::pod_prefix(&file.member.name) as u32,
                content: file.content(),
                included: file.included,
                bytes: file.member.span.len(),
                lines: file.lines,
                records: file.records,
                problems: self.index.blocks_of(file).map(|block| block.problems).sum(),
                first: span.map(|span| span.0),
                last: span.map(|span| span.1),
                reading: file.describe_reading(&self.index.kinds.custom_formats),
                clock: file.describe_clock(),
                clock_override: file.calendar.wishes(),
                query: query::equals("file", &file.member.name),
            }
        };
        (0..).zip(files).zip(names).zip(labels).map(info).collect()
    }
}
