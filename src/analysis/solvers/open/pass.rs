//! The solver's walk over a game: each component is solved as soon as it is complete.

use super::SolveError;
use super::cycles::Cycles;
use super::values::Values;
use crate::Outcome;
use crate::analysis::Progress;
use crate::analysis::listing::graph::{Component, Graph, Visitor};
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::space::Space;

/// Gives the expected outcome at the start, and the value of every position.
///
/// With `values_every_action`, it also solves what each action at the start leads to, whatever the mover's policy.
pub(super) fn solve(
    space: &mut dyn Space,
    best_seats: usize,
    values_every_action: bool,
    max_states: usize,
    progress: &dyn Fn(Progress),
) -> Result<(Outcome, Values), SolveError> {
    let seats = space.seats();
    let (values, cycles) = (Values::new(seats), Cycles::new(max_states, progress));
    let mut pass = Pass { is_crowded: seats > 2 && best_seats > 1, values, cycles, progress };
    let mut graph = Graph::new(seats, max_states);
    let starts = graph.roots(space, None)?;
    graph.walk(space, &starts, &mut pass)?;
    if values_every_action {
        let start = starts.edges[0].to;
        for action in 0..space.turn(start).map_or(0, |(_, actions)| actions) {
            let onward = graph.roots(space, Some((start, action)))?;
            graph.walk(space, &onward, &mut pass)?;
        }
    }

    let mut values = pass.values;
    if graph.transitions.has_points {
        values.account_for_totals()?;
    }
    Ok((values.outcome(&starts.edges, &starts.points), values))
}

struct Pass<'a> {
    /// Whether a cycle would leave best play undefined.
    is_crowded: bool,
    values: Values,
    cycles: Cycles<'a>,
    progress: &'a dyn Fn(Progress),
}

impl Visitor for Pass<'_> {
    type Error = SolveError;

    #[inline]
    fn cycle(&mut self) -> Result<(), SolveError> {
        if self.is_crowded { Err(SolveError::Crowded) } else { Ok(()) }
    }

    fn end(&mut self, id: Id, outcome: &Outcome, positions: usize) -> Result<(), SolveError> {
        self.values.set_outcome(id, outcome, positions)
    }

    #[inline]
    fn component(&mut self, component: &Component<'_>, positions: usize) -> Result<(), SolveError> {
        self.values.make_room(positions);
        if component.is_cyclic() {
            return self.cycles.solve(component, &mut self.values, positions);
        }
        self.values.take_best(component, component.node(0));
        Ok(())
    }

    fn progress(&mut self, positions: usize) {
        (self.progress)(Progress::Listing { states: positions });
    }
}
