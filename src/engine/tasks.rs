//! Runs long work so that it can be cancelled.

use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use futures::future::{AbortHandle, Abortable};

use super::{Engine, Host};
use crate::api::Failure;

/// Long work that the user can cancel.
#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    Loading,
    Searching,
    Analysing,
    /// For the page, which wants only the latest of each.
    Faceting,
    Tabulating,
}

impl<H: Host> Engine<H> {
    pub(super) async fn cancellable<T>(
        &self,
        activity: Activity,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let (handle, registration) = AbortHandle::new_pair();
        let handle = Rc::new(handle);
        self.state_mut().running.retain(|(_, other)| Rc::strong_count(other) > 1);
        self.state_mut().running.push((activity, handle.clone()));
        Abortable::new(Box::pin(apart(work)), registration).await.unwrap_or_else(|_| Err(Failure::superseded()))
    }

    pub(super) async fn only_latest<T>(
        &self,
        activity: Activity,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        self.cancel(|other| other == activity);
        self.cancellable(activity, work).await
    }

    pub(super) fn cancel_all(&self) {
        self.state_mut().cancels += 1;
        self.cancel(|_| true);
    }

    pub(super) fn cancel(&self, which: impl Fn(Activity) -> bool) {
        self.state().running.iter().filter(|(activity, _)| which(*activity)).for_each(|(_, handle)| handle.abort());
    }
}

/// Keeps a future's code in a function of its own. Inlined, it joins one huge function, which a browser takes long to
/// optimise as soon as any part of it is hot.
pub async fn apart<F: Future>(work: F) -> F::Output {
    #[inline(never)]
    fn poll<F: Future>(work: Pin<&mut F>, context: &mut Context) -> Poll<F::Output> {
        work.poll(context)
    }
    let mut work = Box::pin(work);
    std::future::poll_fn(|context| poll(work.as_mut(), context)).await
}
