//! A journal that is being added to, with all that must be kept in step with it.

use super::submissions::Submissions;
use crate::arena::JournalError;
use crate::arena::journal::writer::Writer;
use crate::arena::standings::tally::Tally;

pub(super) struct Ledger {
    pub(super) writer: Writer,
    pub(super) tally: Tally,
    pub(super) submissions: Submissions,
}

impl Ledger {
    pub(super) fn append(&mut self, line: &[u8]) -> Result<(), JournalError> {
        self.submissions.watch(&mut self.writer)?;
        self.writer.append(line)
    }

    /// The players must have ended.
    pub(super) fn close(&mut self) -> Result<(), JournalError> {
        self.submissions.end(&mut self.writer)
    }
}
