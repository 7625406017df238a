//! The view: which records are listed, and in which order.

use std::cell::OnceCell;
use std::rc::Rc;

use futures::channel::oneshot;
use roaring::RoaringBitmap;

use super::select::{Bounds, Plan};
use super::sort::SortKeys;
use super::{Activity, Engine, Host, State};
use crate::api::{Failure, Level, MarkKind, Micros, Place, Progress, ViewSpec, ViewStatus};
use crate::index::{Order, Records, bitmap_of};
use crate::query::{Expr, TextFinder};

#[derive(Default)]
pub struct View {
    pub spec: ViewSpec,
    pub status: ViewStatus,
    plans: Plans,
    /// What to mark in the text.
    pub finders: Vec<(TextFinder, MarkKind)>,
    /// The timeline's order, and the records that it was made for.
    pub timeline: Order,
    timeline_of: Rc<Records>,
    /// Takes the timeline's place while the view is sorted by a field.
    pub sorted: Option<Order>,
    pub sort_keys: SortKeys,
    pub revealed: Records,
    pub matched: Rc<Records>,
    /// Positions in [`View::order`]: of the matched records, of the rows, and of the hits.
    pub passing: Rc<RoaringBitmap>,
    pub shown: Rc<RoaringBitmap>,
    pub hits: Rc<RoaringBitmap>,
    /// A longer time between rows is a silence.
    pub long_gap: OnceCell<Micros>,
}

#[derive(Clone, Default)]
struct Plans {
    query: Plan,
    filters: Plan,
    levels: Plan,
}

impl View {
    pub fn order(&self) -> &Order {
        self.sorted.as_ref().unwrap_or(&self.timeline)
    }

    pub fn reset(&mut self) {
        *self = Self {
            status: ViewStatus { generation: self.status.generation + 1, ..ViewStatus::default() },
            ..Self::default()
        };
    }
}

impl<H: Host> Engine<H> {
    pub(super) async fn set_view(&self, spec: ViewSpec, near: Option<Place>) -> Result<ViewStatus, Failure> {
        self.state_mut().apply(spec)?;
        self.cancel(|activity| matches!(activity, Activity::Searching | Activity::Faceting));
        let generation = {
            let mut state = self.state_mut();
            state.next_announcement = 0.0;
            state.view.status.generation += 1;
            state.view.status.generation
        };
        let search = async |near| {
            self.until_current(async || {
                let is_latest = self.state().view.status.generation == generation;
                if is_latest { self.search_view(near).await } else { Err(Failure::superseded()) }
            })
            .await
        };
        search(near).await?;
        // The search ends with what is indexed; the answer waits for the rest.
        while self.state().loading.is_some() {
            let (sender, more) = oneshot::channel();
            self.state_mut().waiting_for_index.push(sender);
            more.await.ok();
            search(None).await?;
        }
        Ok(self.state().view.status.clone())
    }

    /// Brings the view up to date after the index changed. A failure to search shows in its status.
    pub(super) async fn follow_index(&self) {
        self.search_view(None).await.ok();
    }

    async fn search_view(&self, near: Option<Place>) -> Result<(), Failure> {
        let generation = self.state().view.status.generation;
        let in_turn = async {
            let _only_searcher = match self.searcher.try_lock() {
                Some(turn) => turn,
                None => {
                    self.start_search();
                    self.announce();
                    self.searcher.lock().await
                }
            };
            let (plan, among) = self.start_search();
            let near = near.and_then(|place| self.state().index.record_at(place)).unwrap_or(0);
            let report = |done| {
                self.state_mut().view.status.searching = searching(done);
                self.announce_if_due();
            };
            self.settle(&plan, &among, near, report).await?;
            self.sort_view().await
        };
        let result = self.cancellable(Activity::Searching, in_turn).await;
        if self.state().view.status.generation == generation {
            self.state_mut().view.status.searching = None;
            self.announce();
        }
        result
    }

    /// What to search for, and where.
    fn start_search(&self) -> (Plan, Rc<Records>) {
        let mut state = self.state_mut();
        let Plans { query, filters, .. } = state.view.plans.clone();
        let (plan, among) = (Expr::And(vec![filters, query]), Rc::new(state.index.included()));
        if !state.doubtful(&plan, &among).is_empty() {
            state.view.status.searching = searching(0.0);
            // No row of an earlier query may be served under this one.
            state.update_view();
        }
        (plan, among)
    }
}

fn searching(done: f32) -> Option<Progress> {
    Some(Progress { doing: "Searching".to_owned(), done })
}

impl State {
    /// Leaves the view as it was if any part of `spec` is at fault.
    fn apply(&mut self, spec: ViewSpec) -> Result<(), Failure> {
        let query = self.plan(&spec.query)?;
        let mut outside_box =
            |text: &String| self.plan(text).map_err(|failure| Failure::invalid(format!("{text}: {failure}")));
        let filters = Expr::And(spec.filters.iter().map(&mut outside_box).collect::<Result<_, _>>()?);
        let pinned = spec.pinned.iter().map(&mut outside_box).collect::<Result<Vec<_>, _>>()?;
        let levels = self.plan(&crate::query::of_levels(&spec))?;
        let marked = [(&query, MarkKind::Hit), (&filters, MarkKind::Hit)]
            .into_iter()
            .chain(pinned.iter().zip((0..=u8::MAX).map(MarkKind::Pinned)));
        self.view.finders = marked
            .flat_map(|(plan, kind)| {
                let wanted = plan.terms().into_iter().filter(|(_, is_wanted)| *is_wanted);
                wanted.filter_map(move |(leaf, _)| Some((leaf.matcher.finder()?.clone(), kind)))
            })
            .collect();
        (self.view.spec, self.view.plans) = (spec, Plans { query, filters, levels });
        (self.view.revealed, self.view.sorted) = Default::default();
        Ok(())
    }

    /// After the index was replaced.
    pub(super) fn restart_view(&mut self) {
        self.apply(self.view.spec.clone()).ok();
        (self.view.timeline, self.view.timeline_of, self.view.sort_keys) = Default::default();
        self.update_view();
    }

    /// Works the view out again from what is known now.
    #[inline(never)]
    pub(super) fn update_view(&mut self) {
        let all = Rc::new(self.index.included());
        if self.view.timeline_of != all {
            (self.view.timeline, self.view.sorted) = Default::default();
            (self.view.timeline, self.view.timeline_of) = (Order::of(&self.index), all.clone());
        }
        let View { spec, plans, .. } = &self.view;
        let filtered = self.bounds(&plans.filters, &all);
        let Bounds { sure: found, doubtful } = filtered.and(self.bounds(&plans.query, &filtered.possible()));
        let is_partial = !doubtful.is_empty() || !filtered.doubtful.is_empty();
        let before_chips = if spec.search_only { &filtered.sure } else { &found };
        let matched = self.bounds(&plans.levels, before_chips).sure;

        let (mut levels, mut problems) = ([0; Level::ALL.len()], 0);
        let hiding = [Some(&plans.filters), (!spec.search_only).then_some(&plans.query)];
        let hiding = Expr::And(hiding.into_iter().flatten().cloned().collect());
        for (kind, count) in (0..).zip(self.count_matched(&hiding, &all, before_chips)) {
            let facts = self.index.kinds.facts(kind);
            levels[facts.level as usize] += if facts.is_problem || !spec.problems_only { count } else { 0 };
            problems += if facts.is_problem && (spec.levels.is_empty() || spec.levels.contains(&facts.level)) {
                count
            } else {
                0
            };
        }

        let order = self.view.order();
        // In a merged timeline this costs a look-up for each record, so the usual cases do without.
        let is_whole = self.view.sorted.is_none() && matched.len() == all.len();
        let passing = match is_whole {
            _ if order.is_as_written() => matched.clone(),
            true => Rc::new(order.all.clone()),
            false => Rc::new(order.positions(&matched)),
        };
        let hits = match spec.search_only {
            _ if plans.query.is_empty() => Rc::default(),
            true => Rc::new(order.positions(&(&*found & &*matched))),
            false => passing.clone(),
        };
        let mut shown = if spec.collapse_repeats { Rc::new(self.without_repeats(&passing)) } else { passing.clone() };
        if !self.view.revealed.is_empty() {
            *Rc::make_mut(&mut shown) |= order.positions(&self.view.revealed);
        }
        let view = &mut self.view;
        view.status = ViewStatus {
            rows: shown.len() as u32,
            matched: matched.len() as u32,
            hits: hits.len() as u32,
            levels,
            problems,
            partial: is_partial && view.status.searching.is_none() && self.loading.is_none(),
            ..view.status.clone()
        };
        (view.matched, view.passing, view.shown, view.hits, view.long_gap) =
            (matched, passing, shown, hits, OnceCell::new());
        self.revision += 1;
    }

    fn without_repeats(&self, passing: &RoaringBitmap) -> RoaringBitmap {
        let (order, patterns) = (self.view.order(), &self.index.kinds.patterns().of_kind);
        let (mut last, mut entries) = (None, self.index.cursor());
        let firsts = passing.iter().map(|position| {
            let pattern = Some(patterns[entries(order.record_at(position)).kind() as usize]);
            (position, std::mem::replace(&mut last, pattern) != pattern)
        });
        bitmap_of(0..passing.max().map_or(0, |last| last + 1), firsts)
    }
}
