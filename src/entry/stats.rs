//! What an entry tells the statistics.

use std::sync::Arc;

use super::Entry;
use crate::Playable;

impl<G: Playable> Entry<G> {
    /// Gives the [statistics](crate::analysis::Stats) a figure of each game's last position, within ±10⁹.
    ///
    /// A game for which it is NaN is left out, and so is one that a limit or a repetition has drawn. It replaces any measure or counter of the same name.
    pub fn measure(
        mut self,
        name: impl Into<String>,
        measure: impl Fn(&G, &G::State) -> f64 + Send + Sync + 'static,
    ) -> Self {
        let name = self.free_name(name.into());
        self.stats.measures.push((name, Arc::new(measure)));
        self
    }

    /// As [`measure`](Self::measure), for what no position holds: the number of steps in a game for which `counts` is true.
    ///
    /// It is given the state before an action, the action, and the state after it.
    pub fn counter(
        mut self,
        name: impl Into<String>,
        counts: impl Fn(&G, &G::State, &G::Action, &G::State) -> bool + Send + Sync + 'static,
    ) -> Self {
        let name = self.free_name(name.into());
        self.stats.counters.push((name, Arc::new(counts)));
        self
    }

    fn free_name(&mut self, name: String) -> String {
        self.stats.measures.retain(|measure| measure.0 != name);
        self.stats.counters.retain(|counter| counter.0 != name);
        name
    }

    /// Has the [statistics](crate::analysis::Stats) count actions by the kind that this function names, and not one by one.
    pub fn action_kinds(
        mut self,
        kind_of: impl Fn(&G, &G::State, &G::Action) -> &'static str + Send + Sync + 'static,
    ) -> Self {
        self.stats.action_kind = Some(Arc::new(kind_of));
        self
    }
}
