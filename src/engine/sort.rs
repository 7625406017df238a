//! Lists the view by a field.

use super::{Engine, Host};
use crate::api::Failure;
use crate::index::Order;
use crate::query::names::Name;
use crate::scan::{Labels, Wanted};

const MAX_SORTED_TEXTS: usize = 1_000_000;

impl<H: Host> Engine<H> {
    /// By size where the field holds any number or duration, else by its text. Equal values keep the timeline's order.
    pub(super) async fn sort_view(&self) -> Result<(), Failure> {
        let Some(sort) = self.state().view.spec.sort.clone().filter(|_| self.state().loading.is_none()) else {
            return Ok(());
        };
        self.state_mut().update_view();
        let (records, name) = (self.state().view.matched.clone(), Name::parse(&sort.field));
        let mut keyed: Vec<(f64, u32)> = Vec::with_capacity(records.len() as usize);
        self.gather(&records, &[Wanted { name: name.clone(), as_quantity: true }], "Sorting", |these, columns| {
            keyed.extend(columns[0].quantities.iter().copied().zip(these.iter().copied()));
            Ok(())
        })
        .await?;
        if keyed.iter().all(|(key, _)| !key.is_finite()) && keyed.iter().any(|(key, _)| key.is_nan()) {
            let mut labels = Labels::default();
            keyed.clear();
            self.gather(&records, &[Wanted { name, as_quantity: false }], "Sorting", |these, columns| {
                let recoded = labels.absorb(&columns[0].labels);
                keyed.extend(
                    columns[0].codes.iter().map(|&code| f64::from(recoded[code as usize])).zip(these.iter().copied()),
                );
                let too_many =
                    || Failure::invalid("The field has more different values than the limit of a million for sorting.");
                (labels.list.len() <= MAX_SORTED_TEXTS).then_some(()).ok_or_else(too_many)
            })
            .await?;
            let mut codes: Vec<u32> = (1..=labels.list.len() as u32).collect();
            codes.sort_unstable_by_key(|&code| labels.get(code));
            let mut ranks = vec![f64::NAN; codes.len() + 1];
            (0..).zip(codes).for_each(|(rank, code)| ranks[code as usize] = f64::from(rank));
            keyed.iter_mut().for_each(|(key, _)| *key = ranks[*key as usize]);
        }
        let view = &mut self.state_mut().view;
        let sign = if sort.descending { -1.0 } else { 1.0 };
        keyed.retain_mut(|(key, record)| {
            *key = if key.is_finite() { sign * *key + 0.0 } else { f64::INFINITY };
            view.timeline.position_of(*record).map(|position| *record = position).is_some()
        });
        keyed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        view.sorted =
            Some(Order::listing(keyed.into_iter().map(|(_, position)| view.timeline.record_at(position)).collect()));
        Ok(())
    }
}
