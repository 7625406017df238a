//! Opening files, and reading them again when the way to read them changes.

use std::rc::Rc;

use super::{Activity, Engine, Host, State};
use crate::api::{
    ClockOverride, Content, Failure, FailureKind, FileId, Input, Progress, Settings, Summary, Warning, WarningKind,
};
use crate::classify::{RuleBook, active_rules};
use crate::index::{File, Index, Kinds};
use crate::parse::Grammar;
use crate::parse::stamp::YEARS;
use crate::time::DAY;

impl<H: Host> Engine<H> {
    pub(super) async fn open(&self, inputs: Vec<Input>, replace: bool) -> Result<Summary, Failure> {
        if replace {
            self.cancel_all();
        }
        self.load(async {
            {
                let mut state = self.state_mut();
                if replace || state.inputs.is_empty() {
                    state.opening += 1;
                    (state.inputs, state.warnings, state.refusal) = Default::default();
                    state.view.reset();
                    state.replace_index(Vec::new());
                }
                state.inputs.extend(inputs.iter().cloned());
            }
            self.add_files(inputs).await?;
            self.release_blobs();
            Ok(())
        })
        .await?;
        Ok(self.state().summary())
    }

    pub(super) async fn configure(&self, settings: Settings) -> Result<(), Failure> {
        Grammar::new(&settings.formats)?;
        RuleBook::new(&active_rules(&settings))?;
        let is_in_force = *self.state().settings == settings;
        self.state_mut().next_settings = (!is_in_force).then_some(settings);
        if is_in_force { Ok(()) } else { self.load(async { Ok(()) }).await }
    }

    pub(super) async fn set_clock(&self, target: FileId, clock: ClockOverride) -> Result<(), Failure> {
        let is_sane = clock.year.is_none_or(|year| YEARS.contains(&year))
            && clock.zone.is_none_or(|zone| zone.unsigned_abs() <= 14 * 3600)
            && clock.shift.unsigned_abs() <= 50 * 366 * DAY as u64;
        if !is_sane {
            return Err(Failure::invalid(
                "Use a year from 1969 to 2200, a zone within 14 hours, and a shift of under 50 years.",
            ));
        }
        self.load(async {
            self.state_mut()
                .index
                .files
                .get_mut(target as usize)
                .into_iter()
                .for_each(|file| file.calendar.wish(clock));
            Ok(())
        })
        .await
    }

    pub(super) async fn include(&self, files: &[FileId], included: bool) -> Result<(), Failure> {
        {
            let mut state = self.state_mut();
            for &id in files {
                state.index.files.get_mut(id as usize).into_iter().for_each(|file| file.wanted = Some(included));
            }
            state.choose_included();
        }
        self.follow_index().await;
        Ok(())
    }

    /// Makes a change to the list of files, then indexes all that is unread. What was read stays, however that ends.
    pub(super) async fn load(&self, change: impl Future<Output = Result<(), Failure>>) -> Result<(), Failure> {
        let result = self.cancellable(Activity::Loading, async {
            let _only_loader = self.loader.lock().await;
            let mut loading = Loading { engine: self, failure: Some(Failure::superseded()) };
            let result = async {
                self.state_mut().take_up_settings();
                change.await?;
                self.index_unread(self.most_jobs()).await?;
                let mut state = self.state_mut();
                if state.index.settle_times() {
                    state.forget_results();
                }
                state.index.kinds.settle_patterns();
                Ok(())
            };
            let result = result.await;
            loading.failure = result.clone().err();
            result
        });
        let result = result.await;
        self.follow_index().await;
        self.state().index.kinds.patterns();
        result
    }

    pub(super) fn release_blobs(&self) {
        let state = self.state();
        let blobs = state.index.files.iter().map(|file| file.member.span.blob);
        let mut blobs: Vec<_> = blobs.chain(state.inputs.iter().map(|input| input.blob)).collect();
        blobs.dedup();
        self.host.keep_only(&blobs);
    }

    pub(super) fn report_loading(&self, doing: &str, done: f32) {
        self.state_mut().loading = Some(Progress { doing: doing.to_owned(), done });
        self.announce_if_due();
    }
}

/// Tidies up after a load, also after one that is dropped half-way.
struct Loading<'a, H> {
    engine: &'a Engine<H>,
    failure: Option<Failure>,
}

impl<H> Drop for Loading<'_, H> {
    fn drop(&mut self) {
        let mut state = self.engine.state.borrow_mut();
        state.loading = None;
        state.waiting_for_index.clear();
        if let Some(failure) = &self.failure {
            let (kind, cause) = match failure.kind {
                FailureKind::Superseded => (WarningKind::Truncated, "Reading was cancelled."),
                FailureKind::Changed => (WarningKind::Changed, failure.message.as_str()),
                _ => (WarningKind::Truncated, failure.message.as_str()),
            };
            // Apart from the file's own warnings, since reading again does not unpack again.
            if let Some(growing) = state.index.files.last().filter(|file| file.ready_to.is_some()) {
                let message = format!("{cause} The rest of it was not unpacked, and the files after it are missing.");
                let file = growing.member.name.clone();
                state.warn(Warning { file, kind, message });
            }
            for file in state.index.files.iter_mut().filter(|file| file.is_pending() || file.ready_to.is_some()) {
                (file.stopped, file.ready_to) = (true, None);
                file.warn(kind, format!("{cause} Only the first {} lines are shown.", file.lines));
            }
        }
        state.choose_included();
    }
}

impl State {
    fn take_up_settings(&mut self) {
        if let Some(settings) = self.next_settings.take() {
            self.settings = Rc::new(settings);
            self.read_again();
        }
    }

    pub(super) fn read_again(&mut self) {
        self.replace_index(self.index.files.iter().map(File::afresh).collect());
    }

    fn replace_index(&mut self, files: Vec<File>) {
        self.index = Index::new(files, Kinds::new(active_rules(&self.settings).into(), self.settings.formats.clone()));
        // Or a status before the first job ends would tell of a finished, empty log.
        self.loading = Some(Progress { doing: "Indexing".to_owned(), done: 0.0 });
        self.forget_results();
    }

    fn forget_results(&mut self) {
        self.epoch += 1;
        self.next_announcement = 0.0;
        (self.leaves, self.texts, self.sample, self.recent_facets, self.recent_tables) = Default::default();
        self.restart_view();
    }

    /// Logs go into the timeline. Other text does too where there is no log, so that what was opened is shown.
    pub(super) fn choose_included(&mut self) {
        let files = &mut self.index.files;
        let has_logs = files.iter().any(|file| file.records > 0 && file.content() == Content::Log);
        for file in files {
            file.included = file.wanted.unwrap_or(!has_logs || file.content() == Content::Log) && file.records > 0;
        }
    }
}
