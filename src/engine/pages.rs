//! The first part of answers that can be too long for the page to take in at once.

use super::{Activity, Engine, Host};
use crate::api::{Failure, FindingsPage, Scope, Severity, Table, TableOrder, TablePage};
use crate::query::row_order;

impl<H: Host> Engine<H> {
    pub(super) async fn findings_page(&self, scope: &Scope, limit: u32) -> Result<FindingsPage, Failure> {
        let mut serious = self.findings(scope).await?;
        let mut harmless = serious.split_off(serious.partition_point(|found| found.severity != Severity::Harmless));
        let (serious_total, harmless_total) = (serious.len() as u32, harmless.len() as u32);
        serious.truncate(limit as usize);
        harmless.truncate(limit as usize);
        Ok(FindingsPage { serious, serious_total, harmless, harmless_total })
    }

    pub(super) async fn table_page(
        &self,
        query: &str,
        order: Option<TableOrder>,
        limit: u32,
    ) -> Result<TablePage, Failure> {
        let whole = self.only_latest(Activity::Tabulating, self.stats(query)).await?;
        let places = order.map_or_else(|| (0..whole.rows.len()).collect(), |order| row_order(&whole, order));
        let rows = places.into_iter().take(limit as usize).map(|row| whole.rows[row].clone()).collect();
        let table = Table { keys: whole.keys.clone(), measures: whole.measures.clone(), rows };
        Ok(TablePage { table, total: whole.rows.len() as u32 })
    }
}
