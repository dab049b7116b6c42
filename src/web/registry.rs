//! The tables that are open, by their ids.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::error::HttpError;
use super::ids::Ids;
use super::open_table::OpenTable;
use super::role::Role;
use super::store::TableFile;
use crate::sync::lock;

const MAX_TABLES: usize = 100;
/// A table that is idle for this long may make room for a new one.
const MAX_IDLE_TIME: Duration = Duration::from_secs(30 * 60);
/// For how many closed tables the server can still say why.
const MAX_CLOSED: usize = 1000;

#[derive(Default)]
pub(super) struct Registry {
    open: Mutex<Vec<Arc<OpenTable>>>,
    closed: Mutex<VecDeque<(Ids, String)>>,
    opened: AtomicU64,
}

impl Registry {
    /// The stream of dice for the next table.
    pub(super) fn next_stream(&self) -> u64 {
        self.opened.fetch_add(1, Relaxed)
    }

    pub(super) fn add(&self, table: &Arc<OpenTable>) -> Result<(), HttpError> {
        let mut open = lock(&self.open);
        if open.len() == MAX_TABLES {
            // A saved table can be loaded again, so no request may still be able to change it.
            let can_go = |table: &&Arc<OpenTable>| {
                (lock(&table.last_used).elapsed() > MAX_IDLE_TIME || table.seems_over())
                    && (table.file.is_none() || Arc::strong_count(table) == 1)
            };
            let oldest = open.iter().filter(can_go).min_by_key(|table| *lock(&table.last_used)).cloned();
            let oldest = oldest.ok_or_else(|| {
                HttpError::busy(format!("{MAX_TABLES} games are open, which is the limit; finish or end one"))
            })?;
            match oldest.file {
                Some(_) => open.retain(|other| !Arc::ptr_eq(other, &oldest)),
                None => {
                    self.remove(&mut open, &oldest, "this game was closed to make room for a new one".into())
                }
            }
        }
        open.push(Arc::clone(table));
        Ok(())
    }

    /// It fails for a table that has been closed.
    pub(super) fn get(&self, id: &str) -> Result<Option<(Arc<OpenTable>, Role)>, HttpError> {
        if let Some((_, reason)) = lock(&self.closed).iter().find(|(ids, _)| ids.role_of(id).is_some()) {
            return Err(HttpError::not_found(reason));
        }
        let with_role = |table: &Arc<OpenTable>| table.ids.role_of(id).map(|role| (Arc::clone(table), role));
        Ok(lock(&self.open).iter().find_map(with_role).inspect(|(table, _)| table.touch()))
    }

    pub(super) fn close(&self, table: &Arc<OpenTable>, reason: String) {
        self.remove(&mut lock(&self.open), table, reason);
    }

    fn remove(&self, open: &mut Vec<Arc<OpenTable>>, table: &Arc<OpenTable>, reason: String) {
        open.retain(|other| !Arc::ptr_eq(other, table));
        table.file.iter().for_each(TableFile::delete);
        let mut closed = lock(&self.closed);
        closed.truncate(MAX_CLOSED - 1);
        closed.push_front((table.ids.clone(), table.closed.get_or_init(|| reason).clone()));
        table.announce();
    }
}
