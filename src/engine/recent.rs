//! Answers that took reading, kept so that sorting, a click on a row or going back to a filter reads nothing.

use std::rc::Rc;

use super::{Engine, Host, State};
use crate::api::Failure;
use crate::index::Records;

const MOST_KEPT: usize = 4;

/// The latest first.
pub type Recent<T> = Vec<(Question, Rc<T>)>;

#[derive(PartialEq)]
pub struct Question {
    /// An append can change the last record without adding one.
    indexed_bytes: u64,
    text: String,
    records: Records,
}

impl<H: Host> Engine<H> {
    /// The answer to `text` about `records`: from those that are `kept`, or else by `work`.
    pub(super) async fn recall<T>(
        &self,
        kept: fn(&mut State) -> &mut Recent<T>,
        text: &str,
        records: &Records,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<Rc<T>, Failure> {
        let (epoch, is_settled) = (self.state().epoch, self.state().loading.is_none());
        let indexed_bytes = self.state().index.files.iter().map(|file| file.indexed_to).sum();
        let question = Question { indexed_bytes, text: text.to_owned(), records: records.clone() };
        if let Some((_, answer)) = kept(&mut self.state_mut()).iter().find(|known| known.0 == question) {
            return Ok(answer.clone());
        }
        let answer = Rc::new(work.await?);
        // Patterns and times change once more when a load ends.
        if is_settled && let Ok(mut state) = self.state_at(epoch) {
            kept(&mut state).truncate(MOST_KEPT - 1);
            kept(&mut state).insert(0, (question, answer.clone()));
        }
        Ok(answer)
    }
}
