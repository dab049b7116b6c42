//! The search tree's statistics and proofs, which do not depend on the game's types.

use std::num::NonZeroU32;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::analysis::floats::widen;
use crate::dice::{Quick, Seeded};
use crate::{Dice, Outcome, Seat};

/// The tree stops growing here, at about 120 MB; the search goes on.
const MAX_NODES: usize = 1 << 20;
const MAX_BRANCHES: usize = 1 << 22;
const MAX_PROOF_PAYOFFS: usize = 1 << 22;
/// A descent leaves the tree after this number of steps, in case it is going round a loop.
pub(super) const MAX_DEPTH: usize = 256;

/// With this little exploration, the doubt of an action that has not been tried still outweighs any mean.
const MIN_EXPLORATION: f32 = 1e-9;
const UNTRIED: f32 = 1e20;

pub(super) const ROOT: usize = 0;

/// Where every seat's exact payoff ends in [`Tree::proofs`].
type Proof = Option<NonZeroU32>;

/// What a mover knows, with a branch for each legal action.
#[derive(Clone)]
struct Node {
    branches: Range<u32>,
    mover: u32,
    visits: u32,
    /// The root of the logarithm of its visits.
    eagerness: f32,
    proof: Proof,
}

#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub(super) visits: u32,
    /// One over the root of its visits, or 0 once it is proven. It is kept so that a descent waits for no division.
    doubt: f32,
    proof: Proof,
    /// Whether its dice fall in too many ways to try for a proof.
    pub(super) is_too_wide: bool,
    /// The mean payoff of the seat that takes it. It is exact once there is a proof.
    pub(super) mean: f64,
}

impl Branch {
    pub(super) fn is_proven(&self) -> bool {
        self.proof.is_some()
    }
}

#[derive(Clone, Default)]
pub(super) struct Tree {
    seats: usize,
    /// Each node but the root, by the hash of what its mover sees.
    index: FxHashMap<u64, u32>,
    nodes: Vec<Node>,
    branches: Vec<Branch>,
    proofs: Vec<f64>,
    /// For [`back_up_greedily`](Self::back_up_greedily): each node's payoffs, and how many values are in those means.
    values: Vec<f64>,
    samples: Vec<u32>,
    /// For each of the root's branches, the sum of its payoffs' squared distances from their mean.
    root_squares: Vec<f64>,
    /// The nodes of the current descent, and the index of the action taken in each.
    pub(super) walk: Vec<(usize, usize)>,
    /// The lowest and the highest payoff seen in this search.
    range: [f64; 2],
    /// A payoff that nothing can beat: a whole share, once the game is known to be played for shares.
    win: f64,
    pub(super) noise: Quick,
}

impl Tree {
    /// Leaves only a root, and makes room so that a search of ordinary size allocates nothing.
    pub(super) fn reset(&mut self, seats: usize, mover: Seat, actions: usize, playouts: u64) {
        fn clear<T>(list: &mut Vec<T>, room: usize) {
            list.clear();
            list.reserve(room);
        }
        let nodes = playouts.min(1 << 14) as usize + 1;
        self.index.clear();
        self.index.reserve(nodes);
        clear(&mut self.nodes, nodes);
        clear(&mut self.branches, (nodes * actions.max(8)).min(MAX_BRANCHES));
        clear(&mut self.proofs, (self.branches.capacity() * seats).min(MAX_PROOF_PAYOFFS));
        self.values.clear();
        self.samples.clear();
        self.root_squares.clear();
        self.root_squares.resize(actions, 0.0);
        clear(&mut self.walk, MAX_DEPTH);
        (self.seats, self.range, self.win) = (seats, [f64::MAX, f64::MIN], f64::INFINITY);
        self.push_node(mover, actions);
    }

    fn push_node(&mut self, mover: Seat, actions: usize) {
        let first = self.branches.len();
        self.branches.resize(
            first + actions,
            Branch { visits: 0, doubt: UNTRIED, proof: None, is_too_wide: false, mean: 0.0 },
        );
        let branches = first as u32..self.branches.len() as u32;
        self.nodes.push(Node { branches, mover: mover as u32, visits: 0, eagerness: 1.0, proof: None });
    }

    #[inline]
    pub(super) fn find(&self, key: u64) -> Option<usize> {
        self.index.get(&key).map(|&node| node as usize)
    }

    /// Adds a node, unless the tree is full.
    pub(super) fn add(&mut self, key: u64, mover: Seat, actions: usize) -> Option<usize> {
        (self.nodes.len() < MAX_NODES && self.branches.len() < MAX_BRANCHES).then(|| {
            self.index.insert(key, self.nodes.len() as u32);
            self.push_node(mover, actions);
            self.nodes.len() - 1
        })
    }

    #[inline]
    pub(super) fn branches(&self, node: usize) -> &[Branch] {
        let Range { start, end } = self.nodes[node].branches;
        &self.branches[start as usize..end as usize]
    }

    #[inline]
    pub(super) fn branch_mut(&mut self, node: usize, action: usize) -> &mut Branch {
        &mut self.branches[self.nodes[node].branches.start as usize + action]
    }

    /// An action that has not been tried, or else the one with the highest upper confidence bound.
    #[inline(always)]
    pub(super) fn select(&mut self, node: usize, exploration: f32) -> usize {
        let (Node { branches, eagerness, .. }, [low, high]) = (&self.nodes[node], self.range);
        let (floor, spread) = if high > low { (low, (high - low) as f32) } else { (0.0, 1.0) };
        let weight = eagerness * (exploration.max(MIN_EXPLORATION) * spread);
        // Without some noise, a guesser's node would move in step with the node whose secret it
        // guesses, and so seem to know it.
        let bound = |branch: &Branch| {
            (branch.mean - floor) as f32 + branch.doubt * (weight * (0.75 + 0.5 * self.noise.fraction()))
        };
        let higher = |best: (usize, f32), other: (usize, f32)| if other.1 > best.1 { other } else { best };
        let branches = &self.branches[branches.start as usize..branches.end as usize];
        if branches.len() <= 1 {
            return 0;
        }
        branches.iter().map(bound).enumerate().fold((0, f32::MIN), higher).0
    }

    /// Adds each seat's payoff to the branches of the walk.
    pub(super) fn back_up(&mut self, payoffs: &[f64]) {
        self.widen_range(payoffs);
        (0..self.walk.len()).for_each(|step| self.visit(step, payoffs));
    }

    /// As [`back_up`](Self::back_up), but where the walk only explored an action that seems worse, the nodes
    /// above get that node's value so far. An evaluation's differences are small, and exploring would drown them.
    pub(super) fn back_up_greedily(&mut self, payoffs: &mut [f64]) {
        self.widen_range(payoffs);
        // A node that has no value yet is the walk's new one, or the root.
        while self.samples.len() < self.nodes.len() {
            self.samples.push(1);
            self.values.extend(&*payoffs);
        }
        for step in (0..self.walk.len()).rev() {
            let (node, action) = self.walk[step];
            let branches = self.branches(node);
            let is_known = |branch: &Branch| branch.visits > 0 || branch.is_proven();
            let is_greedy = branches.len() == 1
                || branches.iter().all(|other| is_known(other) && other.mean <= branches[action].mean);
            self.visit(step, payoffs);
            let (values, samples) =
                (&mut self.values[node * self.seats..][..self.seats], &mut self.samples[node]);
            if is_greedy {
                *samples = samples.saturating_add(1);
                for (mean, payoff) in values.iter_mut().zip(&*payoffs) {
                    *mean += (payoff - *mean) / f64::from(*samples);
                }
            } else {
                payoffs.copy_from_slice(values);
            }
        }
    }

    #[inline(always)]
    fn count_visit(&mut self, node: usize, action: usize) -> &mut Branch {
        let Node { visits, eagerness, .. } = &mut self.nodes[node];
        *visits = visits.saturating_add(1);
        // A whole-number logarithm is close enough, and unlike `ln` is the same on every platform.
        *eagerness = (0.7 * (visits.ilog2() as f32 + 0.5)).sqrt();
        let branch = self.branch_mut(node, action);
        branch.visits = branch.visits.saturating_add(1);
        branch.doubt = if branch.is_proven() { 0.0 } else { (branch.visits as f32).sqrt().recip() };
        branch
    }

    #[inline(always)]
    fn visit(&mut self, step: usize, payoffs: &[f64]) {
        let (node, action) = self.walk[step];
        let payoff = payoffs[self.nodes[node].mover as usize];
        let branch = self.count_visit(node, action);
        if !branch.is_proven() {
            let gap = payoff - branch.mean;
            branch.mean += gap / f64::from(branch.visits);
            let square = gap * (payoff - branch.mean);
            if node == ROOT {
                self.root_squares[action] += square;
            }
        }
    }

    /// Counts a walk whose playout gave no result, so that the next one goes elsewhere. It leaves the means
    /// alone, except that a branch which has none yet is taken to be as bad as any.
    pub(super) fn count_visits(&mut self) {
        let worst = self.worst();
        for step in 0..self.walk.len() {
            let (node, action) = self.walk[step];
            let branch = self.count_visit(node, action);
            branch.mean = if branch.visits == 1 { worst } else { branch.mean };
        }
    }

    /// What a playout that gave no result is taken to be worth.
    pub(super) fn worst(&self) -> f64 {
        self.range[0].min(0.0)
    }

    /// The nearest to an estimate that a mean of the payoffs so far can be.
    pub(super) fn within_range(&self, estimate: f64) -> f64 {
        estimate.min(self.range[1]).max(self.range[0])
    }

    pub(super) fn widen_range(&mut self, payoffs: &[f64]) {
        self.range = payoffs.iter().fold(self.range, |range, &payoff| widen(range, [payoff; 2]));
    }

    /// Learns from a finished game whether there is a payoff that nothing can beat.
    #[inline]
    pub(super) fn note_ending(&mut self, outcome: &Outcome) {
        self.win = if outcome.plays_for_scores() { f64::INFINITY } else { 1.0 };
    }

    #[inline]
    fn payoffs(&self, proof: Proof) -> Option<&[f64]> {
        proof.map(|end| &self.proofs[end.get() as usize - self.seats..][..self.seats])
    }

    /// Every seat's exact payoff at a node, if it is proven.
    #[inline]
    pub(super) fn node_proof(&self, node: usize) -> Option<&[f64]> {
        self.payoffs(self.nodes[node].proof)
    }

    /// Every seat's exact payoff after an action, if it is proven.
    #[inline(always)]
    pub(super) fn branch_proof(&self, node: usize, action: usize) -> Option<&[f64]> {
        self.payoffs(self.branches(node)[action].proof)
    }

    /// Records an action's exact payoffs. Its node is then proven too, if it wins or was the last without a proof.
    pub(super) fn prove(&mut self, node: usize, action: usize, payoffs: &[f64]) {
        if self.proofs.len() > MAX_PROOF_PAYOFFS {
            return;
        }
        self.proofs.extend(payoffs);
        let (proof, mean) =
            (NonZeroU32::new(self.proofs.len() as u32), payoffs[self.nodes[node].mover as usize]);
        self.widen_range(payoffs);
        let branch = self.branch_mut(node, action);
        (branch.proof, branch.mean, branch.doubt) = (proof, mean, 0.0);

        let branches = self.branches(node);
        if mean >= self.win {
            self.nodes[node].proof = proof;
        } else if branches.iter().all(Branch::is_proven) {
            let first_best = branches.iter().min_by(|a, b| b.mean.total_cmp(&a.mean));
            self.nodes[node].proof = first_best.and_then(|best| best.proof);
        }
    }

    /// Whether one of the root's actions leads another by more than this number of standard errors.
    pub(super) fn leads(&self, [action, other]: [usize; 2], errors: f64) -> bool {
        let (branches, spread) = (self.branches(ROOT), (self.range[1] - self.range[0]).max(0.0));
        // One payoff as far off as any keeps a few equal ones from seeming certain.
        let variance = |action: usize| match branches[action] {
            branch if branch.is_proven() => 0.0,
            branch => (self.root_squares[action] + spread * spread) / f64::from(branch.visits.max(1)).powi(2),
        };
        branches[action].mean - branches[other].mean > errors * (variance(action) + variance(other)).sqrt()
    }

    /// The root's best action: the most visited, unless a proven one is at least as good.
    ///
    /// A real proof beats an equal one that is only `sampled`. Starting anywhere among the actions breaks ties evenly.
    pub(super) fn best(&self, sampled: &[usize], picks: &mut Seeded) -> usize {
        let branches = self.branches(ROOT);
        let start = picks.draw(branches.len() as u32) as usize;
        let in_turn = || (start..branches.len()).chain(0..start);
        let actions = |is_proven| in_turn().filter(move |&action| branches[action].is_proven() == is_proven);
        let visits = |a: &usize, b: &usize| branches[*a].visits.cmp(&branches[*b].visits);
        let means = |a: &usize, b: &usize| branches[*a].mean.total_cmp(&branches[*b].mean);
        let certainty = |a: &usize, b: &usize| sampled.contains(b).cmp(&sampled.contains(a));
        let open = actions(false).max_by(|a, b| visits(a, b).then(means(a, b)));
        // Among proven losses, the most visited was the hardest to refute.
        let proven = actions(true).max_by(|a, b| means(a, b).then(certainty(a, b)).then(visits(a, b)));
        let beats_open = |&proven: &usize| {
            let mean = branches[proven].mean;
            mean >= self.win || open.is_none_or(|open| mean >= branches[open].mean && mean > self.range[0])
        };
        proven.filter(beats_open).or(open).unwrap_or(0)
    }
}
