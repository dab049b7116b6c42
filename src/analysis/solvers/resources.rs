//! What a solver may use.

use std::sync::Arc;

use crate::analysis::listing::limit::MAX_INDEXED_STATES;
use crate::analysis::listing::memory;
use crate::analysis::{Limit, MAX_STATES, OnProgress, Progress, Workers};

/// The visits to edges that one iterative solve may take, for each state that is allowed: by default about a minute.
pub(super) const WORK_PER_STATE: u64 = 5000;

#[derive(Clone)]
pub(crate) struct Resources {
    /// Without it, only the memory limits the states.
    pub(crate) max_states: Option<usize>,
    /// How many transitions the solver for open games may explore, if that should be less than its limit on states allows.
    pub(crate) max_transitions: Option<u64>,
    /// Without it, there is one for each core.
    pub(crate) threads: Option<usize>,
    pub(crate) progress: OnProgress,
}

impl Default for Resources {
    fn default() -> Self {
        let max_states = cfg!(not(feature = "os-memory")).then_some(MAX_STATES);
        Self { max_states, max_transitions: None, threads: None, progress: Arc::new(|_| {}) }
    }
}

impl Resources {
    /// The same, with a limit of at most [`MAX_STATES`] unless one was given.
    pub(crate) fn small(&self) -> Self {
        Self { max_states: self.max_states.or(Some(MAX_STATES)), ..self.clone() }
    }

    pub(crate) fn states(&self) -> usize {
        self.max_states.map_or(MAX_INDEXED_STATES, |max| max.min(MAX_INDEXED_STATES))
    }

    /// The number of states from which the limit on the work of iterating over these is reckoned.
    pub(crate) fn work_for(&self, states: usize) -> usize {
        self.max_states.unwrap_or(MAX_STATES.max(4 * states))
    }

    pub(crate) fn workers(&self) -> Workers<'static> {
        self.threads.map_or_else(Workers::default, Workers::new)
    }

    /// Reports that this number of states has been listed, and fails if the memory is nearly used up.
    pub(crate) fn listed(&self, states: usize) -> Result<(), Limit> {
        (self.progress)(Progress::Listing { states });
        memory::check(states)
    }
}

debug_fields!(Resources, max_states, threads);
