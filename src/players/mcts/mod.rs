//! Monte Carlo tree search for any game that can sample a state from a view.
//!
//! A node is what the mover sees, found by the hash of its view. That one idea covers chance
//! (each roll leads to another view), secrets (nobody in the tree acts on what it cannot see)
//! and positions that repeat.

use std::fmt;
use std::hash::BuildHasher;
use std::ops::Range;
use std::time::{Duration, Instant};

use rand::Rng;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::dice::Seeded;
use crate::entry::ImagineFn;
use crate::{Dice, Game, Imagine, Outcome, Player, PlayerError, Seat, Status, Turn};

/// How much an action's uncertainty counts beside its mean payoff, as a part of the payoffs' range.
const EXPLORATION: f32 = 0.7;
/// The tree stops growing here, at about 100 MB; the search goes on.
const MAX_NODES: usize = 1 << 20;
const MAX_BRANCHES: usize = 1 << 22;
/// A descent leaves the tree after this number of steps, in case it is going round a loop.
const MAX_DEPTH: usize = 256;
/// A playout of this length is dropped, and not scored as a draw.
const MAX_PLAYOUT_STEPS: usize = 1_000_000;

/// A player that searches by random playouts, with the hidden parts imagined afresh for each.
///
/// It maximises its [payoff](Outcome::payoffs).
///
/// ```
/// use tabletop::{Player, Table, games::Tsuro};
/// use tabletop::players::{Mcts, Random};
///
/// let mut players: [&mut dyn Player<Tsuro>; 2] = [&mut Mcts::playouts(200), &mut Random];
/// let outcome = Table::new(Tsuro::default(), 1).play(&mut players)?;
/// assert_eq!(outcome.shares().iter().sum::<f64>(), 1.0);
/// # Ok::<(), tabletop::PlayError>(())
/// ```
#[derive(Clone)]
pub struct Mcts<G: Game> {
    imagine: ImagineFn<G>,
    playouts: u64,
    time: Option<Duration>,
    /// Where each node's branches are, one for each legal action.
    nodes: FxHashMap<u64, Range<u32>>,
    branches: Vec<Branch>,
    /// The branches of the current walk, and who took each.
    walk: Vec<(usize, Seat)>,
    legal: Vec<G::Action>,
    /// The lowest and highest payoff: 0 and 1 for shares, or else the scores seen in this search.
    range: [f64; 2],
}

#[derive(Clone, Copy, Default)]
struct Branch {
    visits: u32,
    /// The mean payoff of the seat that took it.
    mean: f64,
}

impl<G: Imagine> Mcts<G> {
    /// Searches with this number of playouts a move, so that a seed repeats its choices.
    pub fn playouts(playouts: u32) -> Self {
        Self::with(|game, view, dice| game.imagine(view, dice), Some(playouts), None)
    }

    /// Searches for this long on each move.
    pub fn time(time: Duration) -> Self {
        Self { playouts: u32::MAX.into(), time: Some(time), ..Self::playouts(0) }
    }
}

impl<G: Game> Mcts<G> {
    pub(super) fn with(imagine: ImagineFn<G>, playouts: Option<u32>, time: Option<Duration>) -> Self {
        let playouts = playouts.unwrap_or(u32::MAX).into();
        Self {
            imagine,
            playouts,
            time,
            nodes: FxHashMap::default(),
            branches: Vec::new(),
            walk: Vec::new(),
            legal: Vec::new(),
            range: [0.0, 1.0],
        }
    }

    /// Empties the tree, and makes room so that a search of ordinary size allocates nothing.
    fn clear(&mut self, choices: usize) {
        let nodes = self.playouts.min(1 << 14) as usize + 1;
        self.nodes.clear();
        self.nodes.reserve(nodes);
        self.branches.clear();
        self.branches.reserve((nodes * choices.max(8)).min(MAX_BRANCHES));
        self.walk.clear();
        self.walk.reserve(MAX_DEPTH);
    }

    /// Walks down the tree from `state`, until the game ends or the tree has grown by a node.
    fn descend(&mut self, game: &G, state: &mut G::State, chance: &mut Seeded, picks: &mut Seeded) {
        self.walk.clear();
        while self.walk.len() < MAX_DEPTH
            && let Status::ToMove(seat) = game.status(state)
        {
            self.legal.clear();
            game.legal_actions(state, &mut self.legal);
            let key = FxBuildHasher.hash_one((seat, game.view(state, seat), self.legal.len()));
            let (first, index, is_new) = match self.nodes.get(&key) {
                Some(node) if node.len() == self.legal.len() => (
                    node.start as usize,
                    select(&self.branches[node.start as usize..node.end as usize], self.range, picks),
                    false,
                ),
                None if self.nodes.len() < MAX_NODES && self.branches.len() < MAX_BRANCHES => {
                    let first = self.branches.len();
                    self.branches.resize(first + self.legal.len(), Branch::default());
                    self.nodes.insert(key, first as u32..self.branches.len() as u32);
                    (first, picks.draw(self.legal.len() as u32) as usize, true)
                }
                _ => return,
            };
            self.walk.push((first + index, seat));
            game.apply(state, self.legal.swap_remove(index), chance);
            if is_new {
                return;
            }
        }
    }

    fn play_out(
        &mut self,
        game: &G,
        state: &mut G::State,
        chance: &mut Seeded,
        picks: &mut Seeded,
    ) -> Option<Outcome> {
        for _ in 0..MAX_PLAYOUT_STEPS {
            if let Status::Over(outcome) = game.status(state) {
                return Some(outcome);
            }
            self.legal.clear();
            game.legal_actions(state, &mut self.legal);
            let action = self.legal[picks.draw(self.legal.len() as u32) as usize].clone();
            game.apply(state, action, chance);
        }
        None
    }
}

/// An action that has not been tried, or else the one with the highest upper confidence bound.
fn select(branches: &[Branch], [low, high]: [f64; 2], picks: &mut Seeded) -> usize {
    let mut untried = (0..branches.len()).filter(|&index| branches[index].visits == 0);
    match untried.clone().count() {
        0 if branches.len() > 1 => {}
        count => return untried.nth(picks.draw(count.max(1) as u32) as usize).unwrap_or(0),
    }
    let visits: u64 = branches.iter().map(|branch| u64::from(branch.visits)).sum();
    // A whole-number logarithm is close enough, and unlike `ln` is the same on every platform.
    let log = 0.7 * (visits.ilog2() as f32 + 0.5);
    // Without some noise, a guesser's node would move in step with the node whose secret it
    // guesses, and so seem to know it.
    let mut noise = picks.next_u64();
    let exploration = EXPLORATION * if high > low { (high - low) as f32 } else { 1.0 };
    let bound = |branch: &Branch| {
        noise = noise.rotate_right(7);
        let bonus = (log / branch.visits as f32).sqrt() * (0.75 + (noise % 128) as f32 / 256.0);
        (branch.mean - low) as f32 + exploration * bonus
    };
    let higher = |best: (usize, f32), other: (usize, f32)| if other.1 > best.1 { other } else { best };
    branches.iter().map(bound).enumerate().fold((0, f32::MIN), higher).0
}

impl<G: Game> Player<G> for Mcts<G> {
    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        let Turn { game, view, legal, dice: picks, .. } = turn;
        if let [only] = legal {
            return Ok(only.clone());
        }
        let own_deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        let deadline = own_deadline.into_iter().chain(turn.deadline).min();
        // Dice are fastest when asked for one kind of die, so the rules get their own.
        let chance = &mut Seeded::new(picks.next_u64());

        self.clear(legal.len());
        for playout in 1..=self.playouts {
            let mut state = (self.imagine)(game, view, chance);
            self.descend(game, &mut state, chance, picks);
            let Some(outcome) = self.play_out(game, &mut state, chance, picks) else {
                break;
            };
            let payoffs = outcome.payoffs();
            if outcome.plays_for_scores() {
                let seen = if playout == 1 { [f64::MAX, f64::MIN] } else { self.range };
                self.range =
                    payoffs.iter().fold(seen, |[low, high], &score| [low.min(score), high.max(score)]);
            }
            for &(branch, seat) in &self.walk {
                let branch = &mut self.branches[branch];
                branch.visits = branch.visits.saturating_add(1);
                branch.mean += (payoffs[seat] - branch.mean) / f64::from(branch.visits);
            }
            if playout % 4 == 0 && deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }

        // The root is the first node made. Starting anywhere among its branches breaks ties evenly.
        let tried = legal
            .iter()
            .zip(&self.branches)
            .cycle()
            .skip(picks.draw(legal.len() as u32) as usize)
            .take(legal.len());
        let best = tried.max_by(|(_, a), (_, b)| a.visits.cmp(&b.visits).then(a.mean.total_cmp(&b.mean)));
        Ok(best.map_or(&legal[0], |(action, _)| action).clone())
    }
}

impl<G: Game> fmt::Debug for Mcts<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mcts")
            .field("playouts", &self.playouts)
            .field("time", &self.time)
            .finish_non_exhaustive()
    }
}
