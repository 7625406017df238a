//! Lists the view by a field.

use super::{Engine, Host};
use crate::api::Failure;
use crate::index::{Order, Records, bitmap_of};
use crate::query::names::Name;
use crate::scan::{Labels, Wanted};
use crate::sorting::Arrange;

const MAX_SORTED_TEXTS: usize = 1_000_000;

/// What the last sort read, so that the next by the same field reads only the records that are new to it.
#[derive(Default)]
pub struct SortKeys {
    field: String,
    numbers: Keys,
    texts: Keys,
}

#[derive(Default)]
struct Keys {
    read: Records,
    /// Only of the records that have a value, and mostly in order already.
    list: Vec<Key>,
    labels: Labels,
}

struct Key {
    /// NaN for a text among numbers.
    size: f64,
    record: u32,
    label: u32,
}

impl<H: Host> Engine<H> {
    /// By size where the field holds any number or duration, else by its text. Equal values keep the timeline's order.
    pub(super) async fn sort_view(&self) -> Result<(), Failure> {
        let known = std::mem::take(&mut self.state_mut().view.sort_keys);
        let Some(sort) = self.state().view.spec.sort.clone().filter(|_| self.state().loading.is_none()) else {
            return Ok(());
        };
        self.state_mut().update_view();
        let (records, name) = (self.state().view.matched.clone(), Name::parse(&sort.field));
        // What the index holds costs no reading, and can change.
        let is_same = known.field == sort.field && name.indexed().is_none();
        let mut known = if is_same { known } else { SortKeys { field: sort.field, ..SortKeys::default() } };
        let mut keys = &mut known.numbers;
        self.complete(keys, &records, Wanted { name: name.clone(), as_quantity: true }).await?;
        if !keys.list.is_empty() && keys.list.iter().all(|key| key.size.is_nan()) {
            keys = &mut known.texts;
            self.complete(keys, &records, Wanted { name, as_quantity: false }).await?;
            keys.rank();
        }
        let view = &mut self.state_mut().view;
        view.sorted = Some(keys.order(&records, &view.timeline, sort.descending));
        view.sort_keys = known;
        Ok(())
    }

    async fn complete(&self, keys: &mut Keys, records: &Records, wanted: Wanted) -> Result<(), Failure> {
        let (gone, unread) = (&keys.read - records, records - &keys.read);
        keys.list.retain(|key| !gone.contains(key.record));
        keys.read = records.clone();
        self.gather(&unread, &[wanted], "Sorting", |these, columns| {
            let (column, labels) = (&columns[0], keys.labels.absorb(&columns[0].labels));
            for (at, &record) in these.iter().enumerate() {
                let label = column.codes.get(at).map_or(0, |&code| labels[code as usize]);
                let size = column.quantities.get(at).copied().unwrap_or(f64::INFINITY);
                keys.list.extend((label > 0 || !size.is_infinite()).then_some(Key { size, record, label }));
            }
            let too_many =
                || Failure::invalid("The field has more different values than the limit of a million for sorting.");
            (keys.labels.list.len() <= MAX_SORTED_TEXTS).ok_or_else(too_many)
        })
        .await
    }
}

impl Keys {
    /// Gives each text its place in the alphabet as its size.
    fn rank(&mut self) {
        let mut codes: Vec<usize> = (0..self.labels.list.len()).collect();
        codes.arrange_by_key(|&code| &self.labels.list[code]);
        let mut ranks = vec![0; codes.len()];
        (0..).zip(codes).for_each(|(rank, code)| ranks[code] = rank);
        self.list.iter_mut().for_each(|key| key.size = ranks[key.label as usize - 1].into());
    }

    /// The records with no value come last.
    #[inline(never)]
    fn order(&mut self, records: &Records, timeline: &Order, descending: bool) -> Order {
        self.list.retain_mut(|key| timeline.position_of(key.record).map(|position| key.record = position).is_some());
        // The stable sort only merges in what is new.
        self.list.sort_by_key(|key| (rising_bits(if descending { -key.size } else { key.size }), key.record));
        let sized = &self.list[..self.list.partition_point(|key| !key.size.is_nan())];
        let all = timeline.positions(records);
        let rest = &all
            - bitmap_of(0..timeline.all.max().map_or(0, |last| last + 1), sized.iter().map(|key| (key.record, true)));
        let positions = sized.iter().map(|key| key.record).chain(rest);
        let order = Order::listing(positions.map(|position| timeline.record_at(position)).collect());
        self.list.iter_mut().for_each(|key| key.record = timeline.record_at(key.record));
        order
    }
}

/// In the order of the numbers, and NaN last.
fn rising_bits(size: f64) -> i64 {
    let bits = (size + 0.0).to_bits() as i64;
    if size.is_nan() { i64::MAX } else { bits ^ ((bits >> 63) & i64::MAX) }
}
