//! One walk over a game: each component is solved as soon as it is complete.
//!
//! A walk stops at the positions whose values were kept earlier. If it has listed many that need not be kept, it halts, so that
//! they can be dropped and the next walk can begin with an empty cache.

use super::SolveError;
use super::cycles::Cycles;
use super::solved::Solved;
use crate::Outcome;
use crate::analysis::listing::graph::{Component, Graph, Node, Roots, Visitor};
use crate::analysis::listing::marks::Marks;
use crate::analysis::listing::memory;
use crate::analysis::listing::positions::Id;
use crate::analysis::listing::space::Space;
use crate::analysis::{Limit, Resources};
use crate::draws::drawn;
use crate::teams::Teams;

/// How many positions a walk lists before it drops those that need not be kept. So many stay in the processor's cache.
const WINDOW: usize = 1 << 14;
/// A cycle with this number of checkpoints is a large one.
const LARGE_CYCLE: usize = 1024;

/// What a walk is asked for.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub(super) goal: Goal<'a>,
    /// Whether a repeated position is a draw.
    pub(super) counts_repetitions: bool,
    /// After how many positions it halts if all of them are to be kept.
    pub(super) window: usize,
    pub(super) halts_at_large_cycles: bool,
    /// With a seed, it walks in a random order.
    pub(super) seed: Option<u64>,
    /// How many edges earlier walks have generated.
    pub(super) generated: u64,
    pub(super) resources: &'a Resources,
    /// Is told now and then how many positions have been listed, and can stop the walk.
    pub(super) report: &'a (dyn Fn(usize) -> Result<(), Limit> + Sync),
}

impl<'a> Task<'a> {
    pub(super) fn new(goal: Goal<'a>, counts_repetitions: bool, resources: &'a Resources) -> Self {
        let (window, report) = (usize::MAX, &memory::check);
        Self {
            goal,
            counts_repetitions,
            window,
            halts_at_large_cycles: false,
            seed: None,
            generated: 0,
            resources,
            report,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Goal<'a> {
    /// The start of the game, and perhaps what each action there leads to, whatever the mover's policy.
    Start { values_every_action: bool },
    /// These positions, without halting.
    Positions(&'a [Id]),
    /// One position, from which play must lead only to checkpoints that were kept.
    Turn(Id),
}

/// Why a walk ended before its goal.
pub(super) enum Halt {
    Full,
    /// This checkpoint is in a large cycle.
    LargeCycle(Id),
    /// A checkpoint was not kept.
    Unknown,
    Failed(SolveError),
}

impl<E: Into<SolveError>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

pub(super) struct Walk {
    /// Where the game starts, if that was the goal.
    pub(super) result: Result<Option<Roots>, Halt>,
    pub(super) solved: Solved,
    /// The positions that have their values, and those of them whose values were recalled.
    pub(super) done: Marks,
    pub(super) recalled: Marks,
    /// The positions that could not be worked out again from the checkpoints.
    pub(super) needed: Marks,
    pub(super) generated: u64,
    pub(super) is_cyclic: bool,
}

/// `solved` has no positions yet.
pub(super) fn walk(space: &mut dyn Space, solved: Solved, task: &Task<'_>, recalls: bool) -> Walk {
    let (teams, mut graph) = (space.teams(), Graph::new(space.seats(), task.resources.states()));
    (graph.seed, graph.transitions.generated) = (task.seed, task.generated);
    let mut pass = Pass {
        task,
        cycles: Cycles::new(teams.clone(), task.resources),
        teams,
        solved,
        recalls,
        recalled: Marks::default(),
        without_end: Vec::new(),
        listed_at_first_checkpoint: None,
        next_look: 0,
        next_reach: if task.halts_at_large_cycles { LARGE_CYCLE } else { usize::MAX },
        is_cyclic: false,
    };
    let result = match task.goal {
        Goal::Start { values_every_action } => {
            pass.walk_from_start(&mut graph, space, values_every_action).map(Some)
        }
        Goal::Positions(roots) => graph.walk(space, roots.iter().copied(), &mut pass).map(|()| None),
        Goal::Turn(root) => graph.walk(space, [root], &mut pass).map(|()| None),
    };
    let (has_points, generated) = (graph.transitions.has_points, graph.transitions.generated);
    if result.is_ok() {
        pass.learn_scoring((has_points, has_points), space.len());
    }
    pass.solved.has_points |= has_points;
    let Pass { solved, recalled, is_cyclic, cycles: Cycles { needed, .. }, .. } = pass;
    let done = if solved.values.columns > 0 { graph.into_done() } else { Marks::default() };
    Walk { result, solved, done, recalled, needed, generated, is_cyclic }
}

struct Pass<'a> {
    task: &'a Task<'a>,
    teams: Teams,
    solved: Solved,
    cycles: Cycles<'a>,
    /// Whether anything was kept earlier.
    recalls: bool,
    recalled: Marks,
    /// The positions that were done before anything showed whether the game has scores. No ending follows them.
    without_end: Vec<Id>,
    /// How many positions it took to solve a checkpoint. The next walk may have to list about as many again.
    listed_at_first_checkpoint: Option<usize>,
    /// After how many more positions to consider halting.
    next_look: usize,
    /// A cycle is looked at if it has this number of nodes.
    next_reach: usize,
    is_cyclic: bool,
}

impl Pass<'_> {
    fn walk_from_start(
        &mut self,
        graph: &mut Graph,
        space: &mut dyn Space,
        values_every_action: bool,
    ) -> Result<Roots, Halt> {
        let starts = graph.roots(space, None)?;
        graph.walk(space, starts.edges.iter().map(|edge| edge.to), self)?;
        if values_every_action {
            let start = starts.edges[0].to;
            for action in 0..space.turn(start).map_or(0, |(_, actions)| actions) {
                let onward = graph.roots(space, Some((start, action)))?;
                graph.walk(space, onward.edges.iter().map(|edge| edge.to), self)?;
            }
        }
        Ok(starts)
    }

    fn learn_scoring(&mut self, scoring: (bool, bool), positions: usize) {
        self.solved.learn_scoring(scoring);
        if !self.without_end.is_empty() {
            let values = &mut self.solved.values;
            values.allow_endless_play();
            values.make_room(positions);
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

    /// Whether halting now would drop many positions, and lose little of the work.
    #[cold]
    fn is_full(&self, space: &dyn Space, waiting: usize) -> bool {
        let window =
            if space.has_surplus() { WINDOW.min(self.task.resources.states() / 4) } else { self.task.window };
        let again = self.listed_at_first_checkpoint.map_or(usize::MAX, |listed| 8 * listed.max(2 * waiting));
        matches!(self.task.goal, Goal::Start { .. }) && space.len() > window.max(again)
    }
}

impl Visitor for Pass<'_> {
    type Error = Halt;

    #[inline(always)]
    fn knows(&mut self, id: Id, space: &dyn Space, waiting: usize) -> Result<bool, Halt> {
        if self.next_look == 0 {
            self.next_look = 64;
            if self.is_full(space, waiting) {
                return Err(Halt::Full);
            }
        }
        self.next_look -= 1;
        if !self.recalls {
            return Ok(false);
        }
        let Some((known, turn)) = space.recall(id) else {
            let is_missing = matches!(self.task.goal, Goal::Turn(_)) && space.is_checkpoint(id);
            return if is_missing { Err(Halt::Unknown) } else { Ok(false) };
        };
        self.solved.set(id, known, turn);
        self.recalled.set(id);
        Ok(true)
    }

    #[inline(always)]
    fn cycle(&mut self, nodes: &[Node], space: &dyn Space) -> Result<(), Halt> {
        self.is_cyclic = true;
        if nodes.len() >= self.next_reach {
            self.next_reach = 2 * nodes.len();
            let mut checkpoints =
                nodes.iter().rev().map(|node| node.id).filter(|&id| space.is_checkpoint(id));
            if let Some(last) =
                checkpoints.next().filter(|_| space.has_surplus() && checkpoints.count() >= LARGE_CYCLE)
            {
                return Err(Halt::LargeCycle(last));
            }
        }
        Ok(())
    }

    fn end(&mut self, id: Id, outcome: &Outcome, positions: usize) -> Result<(), Halt> {
        self.learn_scoring(outcome.scoring(), positions);
        self.solved.values.set_outcome(id, outcome, positions)?;
        self.solved.lengths.add_ending(id, outcome);
        Ok(())
    }

    #[inline]
    fn component(&mut self, component: &Component<'_>, space: &dyn Space) -> Result<(), Halt> {
        if self.solved.values.columns == 0 {
            self.before_any_ending(component, space);
            if self.solved.values.columns == 0 {
                return Ok(());
            }
        }
        if self.listed_at_first_checkpoint.is_none()
            && component.nodes().any(|node| space.is_checkpoint(node.id))
        {
            self.listed_at_first_checkpoint = Some(space.len());
        }
        let Solved { values, lengths, scores_in_cycles, .. } = &mut self.solved;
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
                return Err(SolveError::Repetition.into());
            }
            return Ok(self.cycles.solve(component, space, values, lengths)?);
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

    fn progress(&mut self, positions: usize) -> Result<(), Halt> {
        Ok((self.task.report)(positions)?)
    }
}
