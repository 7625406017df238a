//! The user's own rules and formats: kept in storage, and sent to the engine.

mod file;
mod formats;
mod rule_editor;
mod rules;

use std::pin::pin;
use std::rc::Rc;

use futures::FutureExt;
use futures::future::{Either, select};
use logpane::api::{Failure, Request, Settings, Target};
use yew::prelude::*;

pub use formats::FormatsDialog;
pub use rules::RulesDialog;

use super::{App, storage};
use crate::link::Origin;

const NAME: &str = "settings";
const VERSION: u32 = 1;

pub fn load() -> Rc<Settings> {
    Rc::new(storage::load(NAME, VERSION).unwrap_or_default())
}

impl App {
    /// Brings an engine that may be new up to date. Settings that it refuses do not keep a log from opening.
    ///
    /// What only other pages handed over is read without the user's settings, since they can read the findings back.
    pub(super) async fn send_settings(&self, is_new_log: bool) {
        if self.state().sources.iter().all(|source| matches!(source.origin, Origin::Page(_))) {
            if is_new_log {
                self.link.drop_settings().await;
            }
            return;
        }
        let settings = self.state().settings.clone();
        if *settings != Settings::default()
            && let Err(failure) = self.link.tell(Request::Configure((*settings).clone())).await
            && failure.kind == logpane::api::FailureKind::Invalid
        {
            self.toast(format!("Your rules and formats are not in use. {failure}"));
        }
    }

    /// Nothing changes if the engine refuses.
    async fn change_settings(&self, change: impl FnOnce(&mut Settings)) -> Result<(), Failure> {
        let mut settings = (*self.state().settings).clone();
        change(&mut settings);
        self.read_again(Request::Configure(settings.clone())).await?;
        if !storage::save(NAME, VERSION, &settings) {
            self.toast("The browser does not let this page store anything. Export the rules to keep them.");
        }
        self.update(|state| state.settings = Rc::new(settings));
        Ok(())
    }

    /// Sends a request that makes the engine read the log again, and ends as soon as it is accepted or refused.
    pub async fn read_again(&self, request: Request) -> Result<(), Failure> {
        let app = self.clone();
        let reading = async move {
            app.link.tell(request).await?;
            app.refresh_files().await
        };
        // The engine refuses at once, so a later call that is answered first means that it has accepted.
        let later = self.link.tell(Request::Locate(Target::Line { file: None, line: 1 }));
        match select(reading.boxed_local(), pin!(later)).await {
            Either::Left((outcome, _)) => outcome,
            Either::Right((_, reading)) => {
                self.spawn(async |_| reading.await);
                Ok(())
            }
        }
    }

    /// Runs a dialog's task, then closes the dialog or shows the failure in it.
    pub fn submit(
        &self,
        task: impl AsyncFnOnce(&Self) -> Result<(), Failure> + 'static,
        error: &UseStateSetter<Option<String>>,
    ) {
        self.attempt(async |app| task(app).await.map(|()| app.close_dialog()), error);
    }

    /// As [`Self::submit`], and the dialog stays.
    fn attempt(
        &self,
        task: impl AsyncFnOnce(&Self) -> Result<(), Failure> + 'static,
        error: &UseStateSetter<Option<String>>,
    ) {
        let error = error.clone();
        self.spawn(async move |app| {
            error.set(task(app).await.err().map(|failure| failure.message));
            Ok(())
        });
    }
}

/// Puts `item` in the place of the one with the same key, or else appends it.
fn put<T>(list: &mut Vec<T>, item: T, key: fn(&T) -> &String) {
    match list.iter().position(|other| key(other) == key(&item)) {
        Some(index) => list[index] = item,
        None => list.push(item),
    }
}
