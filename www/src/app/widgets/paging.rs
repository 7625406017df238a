use yew::prelude::*;

use super::control;
use crate::app::format;

/// How much of a long list is drawn.
pub struct Paging {
    pub shown: usize,
    page: usize,
    set: UseStateSetter<usize>,
}

#[hook]
pub fn use_paging(page: usize) -> Paging {
    let shown = use_state(|| page);
    Paging { shown: *shown, page, set: shown.setter() }
}

impl Paging {
    pub fn more(&self, total: usize) -> Html {
        let (left, next, set) = (total.saturating_sub(self.shown), self.shown + self.page, self.set.clone());
        let label = format!("Show more ({} left)", format::count(left as u64));
        if left == 0 {
            Html::default()
        } else {
            control("link panel-note", &label, "", (move |_| set.set(next)).into())
        }
    }
}
