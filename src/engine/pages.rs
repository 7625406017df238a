//! The first part of answers that can be too long for the page to take in at once.

use super::{Activity, Engine, Host};
use crate::api::{Failure, FindingsPage, Scope, Severity, TableOrder, TablePage};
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
        let mut table = self.only_latest(Activity::Tabulating, self.stats(query)).await?;
        let total = table.rows.len() as u32;
        if let Some(order) = order {
            let first = row_order(&table, order).into_iter().take(limit as usize);
            table.rows = first.map(|row| table.rows[row].clone()).collect();
        }
        table.rows.truncate(limit as usize);
        Ok(TablePage { table, total })
    }
}
