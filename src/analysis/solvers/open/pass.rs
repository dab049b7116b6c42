//! The solver's walk over a game: each component is solved as soon as it is complete.

use super::SolveError;
use super::cycles::Cycles;
use super::lengths::Lengths;
use super::values::Values;
use crate::Outcome;
use crate::analysis::Resources;
use crate::analysis::listing::graph::{Component, Graph, Roots, Visitor};
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::space::Space;
use crate::draws::drawn;
use crate::teams::Teams;

/// What a walk is asked for.
pub(super) struct Task<'a> {
    /// Whether to solve what each action at the start leads to, whatever the mover's policy.
    pub(super) values_every_action: bool,
    /// Whether a repeated position is a draw.
    pub(super) counts_repetitions: bool,
    pub(super) resources: &'a Resources,
}

/// What is known of every position.
#[derive(Clone)]
pub(super) struct Solved {
    pub(super) values: Values,
    pub(super) lengths: Lengths,
    /// Whether points can be scored inside a cycle, so that the running totals have no end.
    pub(super) scores_in_cycles: bool,
}

/// Gives where the game starts, and the value of every position.
pub(super) fn solve(space: &mut dyn Space, task: &Task<'_>) -> Result<(Roots, Solved), SolveError> {
    let (seats, teams) = (space.seats(), space.teams());
    let solved = Solved { values: Values::new(seats), lengths: Lengths::default(), scores_in_cycles: false };
    let cycles = Cycles::new(teams.clone(), task.resources);
    let mut pass = Pass { task, teams, solved, cycles, without_end: Vec::new() };
    let mut graph = Graph::new(seats, task.resources.states());
    let starts = graph.roots(space, None)?;
    graph.walk(space, &starts, &mut pass)?;
    if task.values_every_action {
        let start = starts.edges[0].to;
        for action in 0..space.turn(start).map_or(0, |(_, actions)| actions) {
            let onward = graph.roots(space, Some((start, action)))?;
            graph.walk(space, &onward, &mut pass)?;
        }
    }

    let has_points = graph.transitions.has_points;
    pass.learn_scoring((has_points, has_points), space.len());
    if has_points {
        pass.solved.values.account_for_totals()?;
    }
    Ok((starts, pass.solved))
}

struct Pass<'a> {
    task: &'a Task<'a>,
    teams: Teams,
    solved: Solved,
    cycles: Cycles<'a>,
    /// The positions that were done before anything showed whether the game has scores. No ending follows them.
    without_end: Vec<Id>,
}

impl Pass<'_> {
    /// Lays out the values for endings of this kind, unless an earlier one has.
    fn learn_scoring(&mut self, scoring: (bool, bool), positions: usize) {
        let Solved { values, lengths, .. } = &mut self.solved;
        if values.columns > 0 {
            return;
        }
        values.set_scoring(scoring);
        values.make_room(positions);
        *lengths = Lengths::new(self.teams.has_rivals(values.seats), values.plays_for_scores);
        if !self.without_end.is_empty() {
            values.allow_endless_play();
            let mut row = vec![0.0; values.columns];
            values.fill_endless(
                &mut row,
                drawn(&vec![0.0; values.seats], &self.teams, scoring).values(),
                false,
            );
            self.without_end.drain(..).for_each(|id| values.row_mut(id).copy_from_slice(&row));
        }
    }

    #[cold]
    fn before_any_ending(&mut self, component: &Component<'_>, space: &dyn Space) {
        let has_totals =
            component.nodes().any(|node| space.totals(node.id).iter().any(|&total| total != 0.0));
        if has_totals || component.all_choices().any(|choice| component.scores(choice)) {
            self.learn_scoring((true, true), space.len());
        } else {
            self.without_end.extend(component.nodes().map(|node| node.id));
        }
    }
}

impl Visitor for Pass<'_> {
    type Error = SolveError;

    fn end(&mut self, id: Id, outcome: &Outcome, positions: usize) -> Result<(), SolveError> {
        self.learn_scoring(outcome.scoring(), positions);
        self.solved.values.set_outcome(id, outcome, positions)?;
        self.solved.lengths.add_ending(id, outcome);
        Ok(())
    }

    #[inline]
    fn component(&mut self, component: &Component<'_>, space: &dyn Space) -> Result<(), SolveError> {
        if self.solved.values.columns == 0 {
            self.before_any_ending(component, space);
            if self.solved.values.columns == 0 {
                return Ok(());
            }
        }
        let Solved { values, lengths, scores_in_cycles } = &mut self.solved;
        values.make_room(space.len());
        if component.is_cyclic() {
            let any_that_stays = |is_so: &dyn Fn(u32) -> bool| {
                component.all_choices().any(|choice| is_so(choice) && component.may_stay(choice))
            };
            *scores_in_cycles |=
                values.plays_for_scores && any_that_stays(&|choice| component.scores(choice));
            // Otherwise best play repeats a position only if it would do so for ever, so the rule changes no value.
            let has_chance = |choice| component.edges(choice).windows(2).any(|pair| pair[0].to != pair[1].to);
            if self.task.counts_repetitions && (*scores_in_cycles || any_that_stays(&has_chance)) {
                return Err(SolveError::Repetition);
            }
            return self.cycles.solve(component, space, values, lengths);
        }
        let node = component.node(0);
        let first = values.first_best(component, node);
        values.take(component, node.id, first);
        let chosen = if lengths.may_matter(component, values) {
            lengths.settle_one(component, values, first)
        } else {
            first
        };
        if chosen != first || values.has_drifts() {
            values.take(component, node.id, chosen);
            values.remember(node, chosen);
        }
        Ok(())
    }

    fn progress(&mut self, positions: usize) -> Result<(), SolveError> {
        Ok(self.task.resources.listed(positions)?)
    }
}
