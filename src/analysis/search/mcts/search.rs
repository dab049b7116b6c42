//! One search: descents of the tree, and the proofs that they bring back.

use std::time::Instant;

use rand::Rng;

use super::Settings;
use super::beliefs::Beliefs;
use super::playouts::{MAX_PLAYOUT_STEPS, Payoffs};
use super::race::{Prior, Race};
use super::root::{MAX_TRIALS, Root};
use super::tree::{MAX_DEPTH, ROOT, Tree};
use crate::analysis::listing::successors::after;
use crate::analysis::search::counts::Counts;
use crate::analysis::{AllRolls, Fingerprint};
use crate::dice::{Quick, Seeded, sealed::Sealed};
use crate::samples::random_action;
use crate::{Draws, Game, Seat, Status, Turn};

/// With a policy, one playout in this many goes to the tree in any case, to find proofs and whether the game has chance.
const TREE_PART: u32 = 8;
/// The most ways for an action's dice to fall that are tried for a proof.
const MAX_PROOF_WAYS: usize = 256;

/// The memory that one search leaves to the next.
pub(super) struct Buffers<G: Game> {
    pub(super) tree: Tree,
    pub(super) beliefs: Beliefs<G>,
    pub(super) prior: Prior,
    pub(super) race: Race,
    pub(super) draws: Draws,
    /// The root's actions whose proofs rest on a sample.
    pub(super) sampled: Vec<usize>,
    /// For each step of the tree's walk in a game without secrets, its position and its action.
    path: Vec<(G::State, G::Action)>,
    pub(super) legal: Vec<G::Action>,
    all_rolls: AllRolls,
}

impl<G: Game> Default for Buffers<G> {
    fn default() -> Self {
        let (tree, all_rolls) = (Tree::default(), AllRolls::with_room());
        let (beliefs, prior, race, draws, sampled, path, legal) = Default::default();
        Self { tree, beliefs, prior, race, draws, sampled, path, legal, all_rolls }
    }
}

pub(super) struct Search<'a, G: Game> {
    pub(super) game: &'a G,
    pub(super) settings: &'a Settings<G>,
    pub(super) buffers: &'a mut Buffers<G>,
    /// The search's own choices. Dice are fastest when asked for one kind of die, so the rules get `chance`.
    pub(super) picks: &'a mut Seeded,
    pub(super) chance: Seeded,
    pub(super) max_steps: usize,
    pub(super) longest_playout: usize,
    /// Under a rule of repetition, the positions so far.
    pub(super) counts: Option<Counts>,
    pub(super) deadline: Option<Instant>,
    /// Whether the actions' means will be shown.
    pub(super) wants_means: bool,
}

/// Which of the buffers has the result of a search.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    Tree,
    Race,
}

/// Searches this turn. The results follow `turn.legal`, which a host may have reordered or filtered.
pub(super) fn run<G: Game>(
    settings: &Settings<G>,
    buffers: &mut Buffers<G>,
    turn: &mut Turn<'_, G>,
    wants_means: bool,
) -> Method {
    let (game, legal) = (turn.game, turn.legal);
    let deadline = crate::analysis::search::earlier_deadline(settings.time, turn.deadline);
    let root = Root { game, seat: turn.seat, view: turn.view, imagine: &settings.imagine };
    let mut chance = Seeded::new(turn.dice.next_u64());
    buffers.tree.reset(game.seats(), turn.seat, legal.len(), settings.playouts);
    buffers.tree.noise = Quick(turn.dice.next_u64());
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
        deadline,
        wants_means,
    };
    let Some(policy) = &settings.playout_policy else {
        search.grow(turn.view, legal, simultaneous, settings.playouts);
        return Method::Tree;
    };
    search.ask_policy(policy, turn.view, legal);
    let mut playouts = settings.playouts;
    if settings.is_open {
        let now = deadline.map(|deadline| (Instant::now(), deadline));
        search.deadline = now.map(|(now, end)| now + end.saturating_duration_since(now) / TREE_PART);
        playouts -= search.grow(turn.view, legal, 0, playouts.div_ceil(TREE_PART.into()));
        search.deadline = deadline;
    }
    if search.buffers.tree.node_proof(ROOT).is_some() || settings.is_open && !search.chance.is_used() {
        search.grow(turn.view, legal, simultaneous, playouts);
        return Method::Tree;
    }
    // The race sets the dice for each playout, so it cannot have the player's own.
    let picks = &mut Seeded::new(search.picks.next_u64());
    Search { picks, ..search }.race(turn.seat, turn.view, legal, playouts);
    Method::Race
}

impl<G: Game> Search<'_, G> {
    /// Makes up to this number of descents, and gives how many it made.
    fn grow(&mut self, view: &G::View, legal: &[G::Action], simultaneous: usize, playouts: u64) -> u64 {
        for playout in 1..=playouts {
            if self.buffers.tree.node_proof(ROOT).is_some() {
                return playout - 1;
            }
            let state = (self.settings.imagine.seeded)(self.game, view, &mut self.chance);
            let is_finished = self.iterate(state, legal, simultaneous);
            if playout % 256 == 0 || !is_finished {
                crate::interrupt::check();
            }
            if (playout % 4 == 0 || !is_finished) && self.deadline.is_some_and(|end| Instant::now() >= end) {
                return playout;
            }
        }
        playouts
    }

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
            // Only a random playout may begin with a random action, which then counts as a visit.
            let Settings { evaluation, playout_policy, .. } = self.settings;
            let goes_on = known.is_some() || evaluation.is_none() && playout_policy.is_none();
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
        let index = tree.select(node, self.settings.exploration);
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
    pub(super) fn list_actions(&mut self, state: &G::State) {
        self.buffers.legal.clear();
        self.game.legal_actions(state, &mut self.buffers.legal);
    }

    #[inline(always)]
    fn step_at_random(&mut self, state: &mut G::State) {
        self.list_actions(state);
        self.game.apply(state, random_action(&self.buffers.legal, self.picks), &mut self.chance);
    }

    /// Proves the actions of a new node that end the game, so that one visit finds a win at once.
    fn prove_endings(&mut self, node: usize, state: &G::State) {
        let Buffers { tree, legal, all_rolls, .. } = &mut *self.buffers;
        // Most actions can go on, which any one fall of the dice shows at little cost.
        let may_end = |action: &G::Action| {
            self.counts.is_some()
                || self.game.is_terminal(&after(self.game, state, action, &mut Quick::default()))
        };
        for (index, action) in legal.iter().enumerate().filter(|(_, action)| may_end(action)) {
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
    let step = |dice: &mut AllRolls| after(game, state, action, dice);
    let listed = all_rolls.all(step, |next, chance| {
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
