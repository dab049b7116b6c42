//! One search: descents of the tree, the playouts below them, and the proofs that they bring back.

use std::time::Instant;

use rand::Rng;
use smallvec::SmallVec;

use super::Settings;
use super::root::{MAX_TRIALS, Root};
use super::tree::{MAX_DEPTH, ROOT, Tree};
use crate::analysis::search::counts::Counts;
use crate::analysis::{AllRolls, Fingerprint};
use crate::dice::Seeded;
use crate::opening::random_action;
use crate::{Game, Seat, Status, Turn};

/// A playout of this length is dropped, and not scored as a draw.
const MAX_PLAYOUT_STEPS: usize = 1_000_000;
/// Each dropped playout shortens the later ones, but not below this.
const MIN_PLAYOUT_STEPS: usize = 1000;
/// The most ways for an action's dice to fall that are tried for a proof.
const MAX_PROOF_WAYS: usize = 256;

type Payoffs = SmallVec<[f64; 8]>;

/// The memory that one search leaves to the next.
pub(super) struct Buffers<G: Game> {
    pub(super) tree: Tree,
    /// The root's actions whose proofs rest on a sample.
    pub(super) sampled: Vec<usize>,
    /// For each step of the tree's walk in a game without secrets, its position and its action.
    path: Vec<(G::State, G::Action)>,
    legal: Vec<G::Action>,
    all_rolls: AllRolls,
}

impl<G: Game> Default for Buffers<G> {
    fn default() -> Self {
        let (tree, all_rolls) = (Tree::default(), AllRolls::with_room());
        Self { tree, sampled: Vec::new(), path: Vec::new(), legal: Vec::new(), all_rolls }
    }
}

struct Search<'a, G: Game> {
    game: &'a G,
    settings: &'a Settings<G>,
    buffers: &'a mut Buffers<G>,
    /// The search's own choices. Dice are fastest when asked for one kind of die, so the rules get `chance`.
    picks: &'a mut Seeded,
    chance: Seeded,
    max_steps: usize,
    longest_playout: usize,
    /// Under a rule of repetition, the positions so far.
    counts: Option<Counts>,
}

/// Grows a tree for this turn. The root's branches follow `turn.legal`, which a host may have reordered or filtered.
pub(super) fn run<G: Game>(settings: &Settings<G>, buffers: &mut Buffers<G>, turn: &mut Turn<'_, G>) {
    let (game, legal) = (turn.game, turn.legal);
    let deadline = crate::analysis::search::deadline::earlier_deadline(settings.time, turn.deadline);
    let root = Root { game, seat: turn.seat, view: turn.view, imagine: &settings.imagine };
    let mut chance = Seeded::new(turn.dice.next_u64());
    buffers.tree.reset(game.seats(), turn.seat, legal.len(), settings.playouts);
    buffers.path.clear();
    buffers.path.reserve(MAX_DEPTH);
    buffers.sampled.clear();
    for (index, action) in legal.iter().enumerate() {
        let samples = settings.playouts.clamp(100, MAX_TRIALS);
        if let Some(ending) = root.sure_ending(action, samples, &mut buffers.all_rolls, &mut chance) {
            buffers.tree.note_ending(&ending.outcome);
            buffers.tree.prove(ROOT, index, ending.outcome.payoffs());
            buffers.sampled.extend((!ending.is_proven).then_some(index));
        }
    }
    let simultaneous = if settings.is_open { 0 } else { root.simultaneous_moves(legal, &mut chance) };

    // In a game with secrets, the earlier positions would give those away.
    let (picks, counts) = (&mut *turn.dice, turn.repetitions.filter(|_| settings.is_open).map(Counts::of));
    let mut search = Search {
        game,
        settings,
        buffers,
        picks,
        chance,
        max_steps: MAX_PLAYOUT_STEPS,
        longest_playout: 0,
        counts,
    };
    for playout in 1..=settings.playouts {
        if search.buffers.tree.node_proof(ROOT).is_some() {
            break;
        }
        let state = (settings.imagine.seeded)(game, turn.view, &mut search.chance);
        let is_finished = search.iterate(state, legal, simultaneous);
        if (playout % 4 == 0 || !is_finished) && deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            break;
        }
    }
}

impl<G: Game> Search<'_, G> {
    /// Makes one descent and values where it ends. Returns whether that gave a value.
    fn iterate(&mut self, mut state: G::State, root_actions: &[G::Action], simultaneous: usize) -> bool {
        self.counts.iter_mut().for_each(Counts::forget_line);
        let exact = self.descend(&mut state, root_actions, simultaneous);
        let is_exact = exact.is_some();
        let Some(mut payoffs) = exact.or_else(|| self.estimate(&mut state)) else {
            self.buffers.tree.count_visits();
            return false;
        };
        let Settings { is_open, evaluation, playout_policy, .. } = self.settings;
        if *is_open && evaluation.is_some() && playout_policy.is_none() {
            self.buffers.tree.back_up_greedily(&mut payoffs);
        } else {
            self.buffers.tree.back_up(&payoffs);
        }
        if is_exact {
            self.carry_proofs_up();
        }
        true
    }

    /// Walks down the tree until it has grown by a node. Gives the payoffs if the walk ends where they are certain.
    fn descend(
        &mut self,
        state: &mut G::State,
        root_actions: &[G::Action],
        simultaneous: usize,
    ) -> Option<Payoffs> {
        self.buffers.tree.walk.clear();
        self.buffers.path.clear();
        if let Some(proven) = self.take_branch(ROOT, state, Some(root_actions)) {
            return Some(proven);
        }
        // A seat that moves later in a round takes the earlier sealed moves for random, since that is what
        // `imagine` gives it. Taking the later ones for random too gives every seat the same search.
        for _ in 0..simultaneous {
            if !self.game.is_terminal(state) {
                self.step_at_random(state);
            }
        }
        while self.buffers.tree.walk.len() < MAX_DEPTH {
            let mover = match self.game.status(state) {
                Status::ToMove(mover) => mover,
                Status::Over(outcome) => return Some(outcome.payoffs().into()),
            };
            let key = key(self.game, self.settings.is_open, state, mover);
            self.list_actions(state);
            let Buffers { tree, legal, .. } = &mut *self.buffers;
            let known = tree.find(key);
            let node = known
                .or_else(|| tree.add(key, mover, legal.len()))
                .filter(|&node| tree.branches(node).len() == legal.len())?;
            if known.is_none() && self.settings.is_open {
                self.prove_endings(node, state);
            }
            let proven = self.buffers.tree.node_proof(node).map(Payoffs::from);
            // An evaluation is of the new node itself, while a playout's first action can count as a visit.
            let goes_on = known.is_some() || self.settings.evaluation.is_none();
            let proven = proven.or_else(|| goes_on.then(|| self.take_branch(node, state, None))?);
            if proven.is_some() || known.is_none() {
                return proven;
            }
        }
        None
    }

    /// Selects one of a node's actions, and takes it unless its payoffs are proven. Gives those, or those of a draw that it leads to.
    #[inline(always)]
    fn take_branch(
        &mut self,
        node: usize,
        state: &mut G::State,
        actions: Option<&[G::Action]>,
    ) -> Option<Payoffs> {
        let Buffers { tree, path, legal, .. } = &mut *self.buffers;
        let index = tree.select(node, self.settings.exploration, self.picks);
        tree.walk.push((node, index));
        if let Some(proven) = tree.branch_proof(node, index) {
            return Some(proven.into());
        }
        let action = actions.unwrap_or(legal)[index].clone();
        if self.settings.is_open {
            path.push((state.clone(), action.clone()));
        }
        self.game.apply(state, action, &mut self.chance);
        Some(self.counts.as_mut()?.visit(self.game, state)?.payoffs().into())
    }

    #[inline(always)]
    fn list_actions(&mut self, state: &G::State) {
        self.buffers.legal.clear();
        self.game.legal_actions(state, &mut self.buffers.legal);
    }

    #[inline(always)]
    fn step_at_random(&mut self, state: &mut G::State) {
        self.list_actions(state);
        self.game.apply(state, random_action(&self.buffers.legal, self.picks), &mut self.chance);
    }

    /// The game's evaluation or a playout. A game that has a playout policy too gets the mean of both.
    fn estimate(&mut self, state: &mut G::State) -> Option<Payoffs> {
        let (game, settings) = (self.game, self.settings);
        let Some(evaluate) = settings.evaluation.as_deref().filter(|_| !game.is_terminal(state)) else {
            return self.play_out(state);
        };
        let estimates = (0..game.seats()).map(|seat| evaluate(game, state, seat));
        let mut payoffs: Payoffs =
            estimates.map(|payoff| if payoff.is_finite() { payoff } else { 0.0 }).collect();
        if let Some(played) = settings.playout_policy.as_ref().and_then(|_| self.play_out(state)) {
            payoffs.iter_mut().zip(played).for_each(|(payoff, played)| *payoff = payoff.midpoint(played));
        }
        Some(payoffs)
    }

    fn play_out(&mut self, state: &mut G::State) -> Option<Payoffs> {
        if self.counts.is_some() {
            return self.play_out_counting(state);
        }
        let Self { game, buffers, picks, chance, max_steps, .. } = self;
        let (legal, steps) = (&mut buffers.legal, *max_steps);
        let steps = match self.settings.playout_policy.as_deref() {
            None => play_to_end(*game, state, legal, chance, steps, |_, legal| random_action(legal, picks)),
            Some(policy) => {
                play_to_end(*game, state, legal, chance, steps, |at, legal| policy(game, at, legal, picks))
            }
        };
        if let (Some(steps), Status::Over(outcome)) = (steps, self.game.status(state)) {
            self.longest_playout = self.longest_playout.max(steps);
            return Some(outcome.payoffs().into());
        }
        // In a game whose random play hardly ever ends, full-length playouts would take minutes a move.
        let enough = MIN_PLAYOUT_STEPS.max(4 * self.longest_playout).min(MAX_PLAYOUT_STEPS);
        self.max_steps = (self.max_steps / 4).max(enough);
        None
    }

    #[cold]
    fn play_out_counting(&mut self, state: &mut G::State) -> Option<Payoffs> {
        for _ in 0..MAX_PLAYOUT_STEPS {
            if let Status::Over(outcome) = self.game.status(state) {
                return Some(outcome.payoffs().into());
            }
            self.list_actions(state);
            let action = match self.settings.playout_policy.as_deref() {
                Some(policy) => policy(self.game, state, &self.buffers.legal, self.picks),
                None => random_action(&self.buffers.legal, self.picks),
            };
            self.game.apply(state, action, &mut self.chance);
            if let Some(draw) = self.counts.as_mut()?.visit(self.game, state) {
                return Some(draw.payoffs().into());
            }
        }
        None
    }

    /// Proves the actions of a new node that end the game, so that one visit finds a win at once.
    fn prove_endings(&mut self, node: usize, state: &G::State) {
        let Buffers { tree, legal, all_rolls, .. } = &mut *self.buffers;
        for (index, action) in legal.iter().enumerate() {
            prove_branch(
                (self.game, self.counts.as_ref()),
                tree,
                all_rolls,
                (node, index),
                (state, action),
                false,
            );
        }
    }

    /// Proves the walk's branches from the last one up, for as long as each proves its node.
    fn carry_proofs_up(&mut self) {
        let Buffers { tree, path, all_rolls, .. } = &mut *self.buffers;
        for (step, (state, action)) in path.iter().enumerate().rev() {
            let (node, index) = tree.walk[step];
            prove_branch(
                (self.game, self.counts.as_ref()),
                tree,
                all_rolls,
                (node, index),
                (state, action),
                true,
            );
            if tree.node_proof(node).is_none() {
                break;
            }
        }
    }
}

/// Gives the number of steps, unless the game outlasts `max_steps`. As a function of its own, it keeps its arguments in registers.
#[inline(never)]
fn play_to_end<G: Game>(
    game: &G,
    state: &mut G::State,
    legal: &mut Vec<G::Action>,
    chance: &mut Seeded,
    max_steps: usize,
    mut choose: impl FnMut(&G::State, &[G::Action]) -> G::Action,
) -> Option<usize> {
    for steps in 0..max_steps {
        if game.is_terminal(state) {
            return Some(steps);
        }
        legal.clear();
        game.legal_actions(state, legal);
        game.apply(state, choose(state, legal), chance);
    }
    None
}

/// A node is what its mover sees. That one idea covers chance (each roll leads to another view), secrets
/// (nobody in the tree acts on what it cannot see) and positions that repeat.
#[inline(always)]
fn key<G: Game>(game: &G, is_open: bool, state: &G::State, mover: Seat) -> u64 {
    let of_view = || Fingerprint::of(&(mover, game.view(state, mover)));
    if is_open { Fingerprint::of(state).mixed } else { of_view().mixed }
}

/// Proves a branch of a game without secrets, if every way that its dice can fall ends the game or,
/// with `through_nodes`, leads to a proven node.
fn prove_branch<G: Game>(
    (game, counts): (&G, Option<&Counts>),
    tree: &mut Tree,
    all_rolls: &mut AllRolls,
    (node, index): (usize, usize),
    (state, action): (&G::State, &G::Action),
    through_nodes: bool,
) {
    let branch = tree.branches(node)[index];
    if branch.is_proven() || branch.is_too_wide {
        return;
    }
    let (mut means, mut total, mut ways) = (Payoffs::new(), 0.0, 0);
    let after = |dice: &mut AllRolls| {
        let mut next = state.clone();
        game.apply(&mut next, action.clone(), dice);
        next
    };
    let listed = all_rolls.all(after, |next, chance| {
        // A proof holds however its node is reached, so only the positions of the real game count.
        let draw = counts.and_then(|counts| counts.draw_at(game, &next, false));
        let status = draw.map_or_else(|| game.status(&next), Status::Over);
        let payoffs = match &status {
            Status::Over(outcome) => {
                tree.note_ending(outcome);
                Some(outcome.payoffs())
            }
            &Status::ToMove(mover) if through_nodes => {
                tree.find(key(game, true, &next, mover)).and_then(|node| tree.node_proof(node))
            }
            Status::ToMove(_) => None,
        };
        let Some(payoffs) = payoffs.filter(|payoffs| payoffs.len() == game.seats() && ways < MAX_PROOF_WAYS)
        else {
            return false;
        };
        // A running mean, unlike a sum, is exact when all the payoffs are equal, as in a sure win.
        (total, ways) = (total + chance, ways + 1);
        means.resize(payoffs.len(), 0.0);
        means.iter_mut().zip(payoffs).for_each(|(mean, payoff)| *mean += (payoff - *mean) * (chance / total));
        true
    });
    match listed {
        Ok(true) => tree.prove(node, index, &means),
        _ => tree.branch_mut(node, index).is_too_wide = listed.is_err() || ways == MAX_PROOF_WAYS,
    }
}
