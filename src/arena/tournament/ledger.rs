//! A journal that is being added to, with all that must be kept in step with it.

use super::digests::Digests;
use crate::arena::JournalError;
use crate::arena::journal::writer::Writer;
use crate::arena::standings::tally::Tally;

pub(super) struct Ledger {
    pub(super) writer: Writer,
    pub(super) tally: Tally,
    pub(super) digests: Digests,
}

impl Ledger {
    pub(super) fn append(&mut self, line: &[u8]) -> Result<(), JournalError> {
        self.digests.watch(&mut self.writer)?;
        self.writer.append(line)
    }

    /// The players must have ended.
    pub(super) fn close(&mut self) -> Result<(), JournalError> {
        self.digests.end(&mut self.writer)
    }
}
