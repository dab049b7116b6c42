//! Alpha-beta search for a game without secrets, which `minimax` and `solve --search` share.
//!
//! One seat and its partners maximise its payoff, and every other seat minimises it. A result at a depth is exactly
//! that of the plain recursion: the table gives values only for the same depth, or ones that are proven.

mod budget;
mod order;
pub(crate) mod proof;
mod scale;
mod table;

use std::hash::Hash;

use super::counts::Counts;
use crate::analysis::Limit;
use crate::analysis::fingerprint::Fingerprint;
use crate::analysis::listing::all_rolls::AllRolls;
use crate::analysis::listing::successors::after;
use crate::masking::is_masked;
use crate::strategy::Evaluation;
use crate::{Game, Outcome, Seat, Status};
pub(crate) use budget::{Budget, Stop};
use order::{History, Ranked};
use scale::Scale;
use table::{Bound, Entry, Key, Table};

/// This many results of the dice are listed before search asks whether they have an end, or looks at the clock.
const FEW_WAYS: usize = 256;

/// The longest line of play that is followed, which bounds the stack.
pub(crate) const MAX_DEPTH: u16 = 500;
/// A depth that is never used up.
const TO_THE_END: u16 = u16::MAX;

/// A value, and whether it rests on finished games alone.
#[derive(Clone, Copy)]
struct Found {
    value: f64,
    is_proven: bool,
}

/// The result of a search to some depth.
#[derive(Clone, Copy)]
pub(crate) struct Best {
    /// The index of the best action among those offered.
    pub(crate) action: usize,
    pub(crate) payoff: Option<f64>,
    pub(crate) depth: u16,
    pub(crate) is_proven: bool,
    is_lost: bool,
}

/// A running game.
struct Node<S> {
    state: S,
    mover: Seat,
    fingerprint: Fingerprint,
}

impl<S: Hash> Node<S> {
    #[inline(always)]
    fn new(state: S, mover: Seat) -> Self {
        Self { fingerprint: Fingerprint::of(&state), state, mover }
    }
}

/// What an action leads to.
enum Child<S> {
    Running(Node<S>),
    /// The game is over, or the search goes no deeper. The value is for the side that moved.
    Leaf(Found),
    /// It depends on the dice, whose results are listed only if they are needed.
    Chance,
}

/// One position's actions and their children, kept between positions so that a search seldom allocates.
struct Moves<G: Game> {
    legal: Vec<G::Action>,
    children: Vec<Child<G::State>>,
    order: Vec<Ranked>,
}

pub(crate) struct Search<'a, G: Game> {
    game: &'a G,
    seat: Seat,
    evaluation: Option<Evaluation<G>>,
    is_proof: bool,
    scale: Scale,
    budget: Budget<'a>,
    table: Table,
    history: History,
    /// Dice bring a position back at many depths, so the table then keeps each depth apart.
    has_chance: bool,
    ply: u16,
    spare: Vec<Moves<G>>,
    all_rolls: AllRolls,
    /// Under a rule of repetition, the positions so far, and the sum of the keys of those in the line.
    pub(super) counts: Option<Counts>,
    line: u64,
}

impl<'a, G: Game> Search<'a, G> {
    pub(crate) fn new(
        game: &'a G,
        seat: Seat,
        evaluation: Option<Evaluation<G>>,
        max_entries: usize,
        budget: Budget<'a>,
    ) -> Self {
        Self {
            game,
            seat,
            is_proof: false,
            scale: Scale::new(seat, game.seats(), evaluation.is_some(), false),
            evaluation,
            budget,
            table: Table::new(max_entries),
            history: History::new(),
            has_chance: false,
            ply: 0,
            spare: Vec::new(),
            all_rolls: AllRolls::default(),
            counts: None,
            line: 0,
        }
    }

    /// Iterative deepening for the seat's own move. It gives the last search that was finished in time.
    pub(crate) fn deepen(&mut self, state: &G::State, legal: &[G::Action], max_depth: u16) -> Option<Best> {
        // The first search ignores the clock, so that there is an answer, and a win at once is never missed.
        let (deadline, mut best) = (self.budget.deadline.take(), None::<Best>);
        // Without a clock only the last search counts, and every second depth prepares it at half the cost.
        let (max_depth, mut skips, mut done) = (max_depth.clamp(1, MAX_DEPTH), deadline.is_none(), 0);
        while done < max_depth {
            let depth = done + if skips && done > 0 && (max_depth - done).is_multiple_of(2) { 2 } else { 1 };
            let Ok(deeper) = self.root(state, self.seat, legal, depth, best.map(|best| best.action)) else {
                break;
            };
            // The quickest win, or the slowest loss, may show at the depth that was skipped.
            if deeper.is_proven && depth > done + 1 {
                skips = false;
                continue;
            }
            // If every action loses, the last choice puts the loss off longest.
            let action = best.filter(|_| deeper.is_lost).map_or(deeper.action, |best| best.action);
            (best, done, self.budget.deadline) = (Some(Best { action, ..deeper }), depth, deadline);
            if deeper.is_proven {
                break;
            }
        }
        best
    }

    fn root(
        &mut self,
        state: &G::State,
        mover: Seat,
        legal: &[G::Action],
        depth: u16,
        first: Option<usize>,
    ) -> Result<Best, Stop> {
        let node = Node::new(state.clone(), mover);
        let mut moves = Moves { legal: legal.to_vec(), children: Vec::new(), order: Vec::new() };
        self.ply = 0;
        let (found, action) =
            self.best_action(&node, &mut moves, first, depth, f64::NEG_INFINITY, f64::INFINITY)?;
        let (sign, Found { value, is_proven }) = (self.sign(mover), found);
        let (payoff, is_lost) = (self.scale.payoff(sign * value), -value >= self.highest(-sign));
        Ok(Best { action, payoff, depth, is_proven, is_lost })
    }

    #[inline(always)]
    fn status(&self, state: &G::State) -> Status {
        let draw = self.counts.as_ref().and_then(|counts| counts.draw_at(self.game, state, true));
        draw.map_or_else(|| self.game.status(state), Status::Over)
    }

    /// Under a rule of repetition a value depends on the positions in the line too, though not on their order.
    #[inline(always)]
    fn key(&self, Fingerprint { linear, mixed }: Fingerprint, salt: u16) -> Key {
        Key::new(Fingerprint { linear: linear ^ self.line, mixed: mixed ^ self.line }, salt)
    }

    /// 1 for the seat that maximises, and -1 for the others.
    #[inline(always)]
    fn sign(&self, mover: Seat) -> f64 {
        if self.game.team(mover) == self.game.team(self.seat) { 1.0 } else { -1.0 }
    }

    /// A position's value for the side with this sign. Outside `alpha` to `beta` it is only a bound.
    #[inline(always)]
    fn value(
        &mut self,
        node: &Node<G::State>,
        sign: f64,
        depth: u16,
        alpha: f64,
        beta: f64,
    ) -> Result<Found, Stop> {
        if depth == 0 {
            Ok(self.horizon(&node.state, sign))
        } else if self.sign(node.mover) == sign {
            self.search(node, depth, alpha, beta)
        } else {
            self.search(node, depth, -beta, -alpha).map(|found| Found { value: -found.value, ..found })
        }
    }

    #[inline(always)]
    fn horizon(&self, state: &G::State, sign: f64) -> Found {
        let value = self.evaluation.as_ref().map_or(0.0, |evaluate| evaluate(self.game, state, self.seat));
        Found { value: if value.is_finite() { sign * value } else { 0.0 }, is_proven: false }
    }

    #[inline(always)]
    fn ending(&mut self, outcome: &Outcome, sign: f64) -> Result<Found, Stop> {
        Ok(Found { value: sign * self.scale.value(outcome)?, is_proven: true })
    }

    /// A position's value for its mover's side, from the table if that settles it.
    fn search(&mut self, node: &Node<G::State>, depth: u16, alpha: f64, beta: f64) -> Result<Found, Stop> {
        let key = self.key(node.fingerprint, if self.has_chance { depth } else { 0 });
        // One step from the horizon, searching costs less than a look at the table, which is seldom in the cache.
        let uses_table = depth > 1 || self.has_chance;
        let known = if uses_table { self.table.get(key) } else { None };
        if let Some(&Entry { value, is_proven, .. }) = known.filter(|entry| entry.settles(depth, alpha, beta))
        {
            return Ok(Found { value, is_proven });
        }
        let (first, work_before) = (known.map(|entry| entry.best.into()), self.budget.work);
        self.budget.check()?;
        if self.ply == MAX_DEPTH {
            return Err(Stop::TooLong);
        }

        let mut moves =
            self.spare.pop().unwrap_or_else(|| Moves { legal: vec![], children: vec![], order: vec![] });
        moves.legal.clear();
        self.game.legal_actions(&node.state, &mut moves.legal);
        self.ply += 1;
        let counted = self.counts.as_mut().map(|counts| {
            let key = Counts::key(self.game, &node.state);
            self.line = self.line.wrapping_add(key);
            counts.enter(key);
            key
        });
        let (found, best) = self.best_action(node, &mut moves, first, depth, alpha, beta)?;
        if let Some((counts, key)) = self.counts.as_mut().zip(counted) {
            self.line = self.line.wrapping_sub(key);
            counts.leave(key);
        }
        self.ply -= 1;
        self.spare.push(moves);

        let Found { value, is_proven } = found;
        if uses_table {
            let (bound, cost) =
                (Bound::of(value, alpha, beta), (self.budget.work - work_before).ilog2() as u8 + 1);
            self.table.insert(key, Entry { value, bound, is_proven, depth, best: best as u16, cost });
        }
        Ok(found)
    }

    /// Searches the actions in `moves`, beginning with `first`. Gives the mover's value, and the best action's index.
    #[inline(always)]
    fn best_action(
        &mut self,
        node: &Node<G::State>,
        moves: &mut Moves<G>,
        first: Option<usize>,
        depth: u16,
        mut alpha: f64,
        beta: f64,
    ) -> Result<(Found, usize), Stop> {
        if self.is_proof && is_masked(self.game, &node.state, node.mover) {
            return Err(Stop::Masked);
        }
        let sign = self.sign(node.mover);
        if let Some(won) = self.list_children(node, moves, first, depth, beta)? {
            return Ok(won);
        }
        let depth = below(depth);
        let (mut best, mut is_proven) = ((f64::NEG_INFINITY, 0), true);
        for (tried, ranked) in moves.order.iter().enumerate() {
            let action = ranked.action as usize;
            let found = match &moves.children[action] {
                &Child::Leaf(found) => found,
                Child::Chance => self.expectation(node, &moves.legal[action], depth)?,
                Child::Running(child) if tried == 0 || self.has_chance => {
                    self.value(child, sign, depth, alpha, beta)?
                }
                // Principal variation search: showing that an action is no better is cheaper than valuing it.
                Child::Running(child) => match self.value(child, sign, depth, alpha, alpha.next_up())? {
                    found if alpha < found.value && found.value < beta.min(self.highest(sign)) => {
                        self.value(child, sign, depth, alpha, beta)?
                    }
                    found => found,
                },
            };
            if found.value >= beta.min(self.highest(sign)) {
                self.history.learn(&moves.order[..=tried]);
                return Ok((found, action));
            }
            is_proven &= found.is_proven;
            if found.value > best.0 {
                (best, alpha) =
                    ((found.value, action), if found.value > alpha { found.value } else { alpha });
            }
        }
        Ok((Found { value: best.0, is_proven }, best.1))
    }

    /// The best value that the side with this sign could have.
    #[inline(always)]
    fn highest(&self, sign: f64) -> f64 {
        sign * self.scale.range[usize::from(sign > 0.0)]
    }

    /// Makes each action's child, and puts them in order. It stops at one that is known to be good enough.
    #[inline(always)]
    fn list_children(
        &mut self,
        node: &Node<G::State>,
        Moves { legal, children, order }: &mut Moves<G>,
        first: Option<usize>,
        depth: u16,
        beta: f64,
    ) -> Result<Option<(Found, usize)>, Stop> {
        if legal.is_empty() {
            return Err(Stop::Rules);
        }
        let (game, sign) = (self.game, self.sign(node.mover));
        children.clear();
        order.clear();
        self.budget.work += legal.len() as u64;
        for (index, action) in legal.iter().enumerate() {
            let child = match self.all_rolls.only(|dice| after(game, &node.state, action, dice)) {
                Some(state) => match self.status(&state) {
                    Status::ToMove(_) if depth == 1 => Child::Leaf(self.horizon(&state, sign)),
                    Status::ToMove(mover) => Child::Running(Node::new(state, mover)),
                    Status::Over(outcome) => Child::Leaf(self.ending(&outcome, sign)?),
                },
                None if self.is_proof => return Err(Stop::Chance),
                None => Child::Chance,
            };
            let change = match &child {
                &Child::Leaf(found)
                    if found.value >= beta || found.is_proven && found.value >= self.highest(sign) =>
                {
                    return Ok(Some((found, index)));
                }
                Child::Running(child) => child.fingerprint.linear.wrapping_sub(node.fingerprint.linear),
                _ => index as u64,
            };
            let estimate = match &child {
                _ if first == Some(index) => f64::INFINITY,
                Child::Running(child) if !self.has_chance => self.horizon(&child.state, sign).value,
                _ => 0.0,
            };
            children.push(child);
            order.push(self.history.rank(index, change, estimate));
        }
        order::sort(order);
        if depth <= 2 || self.has_chance {
            return Ok(None);
        }
        let known = |(index, child)| Some((self.known_cutoff(child, sign, below(depth), beta)?, index));
        Ok(children.iter().enumerate().find_map(known))
    }

    /// The enhanced transposition cutoff: a child's value, if the table shows it to be at least `beta`.
    #[inline(always)]
    fn known_cutoff(&self, child: &Child<G::State>, sign: f64, depth: u16, beta: f64) -> Option<Found> {
        let Child::Running(child) = child else { return None };
        let entry = self.table.get(self.key(child.fingerprint, 0))?;
        let (value, is_settled) = if self.sign(child.mover) == sign {
            (entry.value, entry.settles(depth, f64::NEG_INFINITY, beta))
        } else {
            (-entry.value, entry.settles(depth, -beta, f64::INFINITY))
        };
        (is_settled && value >= beta).then_some(Found { value, is_proven: entry.is_proven })
    }

    /// Lists a step's many results anew. It says no if they plainly have no end, or the time runs out.
    #[cold]
    fn list_many(
        &mut self,
        state: &G::State,
        action: &G::Action,
        results: &mut Vec<(G::State, f64)>,
    ) -> Result<bool, Limit> {
        let game = self.game;
        let step: &dyn Fn(&mut AllRolls) -> G::State = &|dice| after(game, state, action, dice);
        if self.all_rolls.seems_too_many(step) {
            return Ok(false);
        }
        results.clear();
        self.all_rolls.all(step, |state, chance| {
            results.push((state, chance));
            !results.len().is_multiple_of(FEW_WAYS) || !self.budget.is_late()
        })
    }

    /// The exact mean, over the dice, of an action's value for the mover.
    #[inline(never)]
    fn expectation(&mut self, node: &Node<G::State>, action: &G::Action, depth: u16) -> Result<Found, Stop> {
        let (game, sign, mut results) = (self.game, self.sign(node.mover), Vec::with_capacity(8));
        self.has_chance = true;
        let step = |dice: &mut _| after(game, &node.state, action, dice);
        let mut listed = self.all_rolls.all(step, |state, chance| {
            results.push((state, chance));
            results.len() < FEW_WAYS
        });
        if listed == Ok(false) {
            listed = self.list_many(&node.state, action, &mut results);
        }
        self.budget.work += results.len() as u64;
        self.budget.check()?;
        // Dice that cannot be listed end the search of this line.
        if listed != Ok(true) {
            return Ok(self.horizon(&node.state, sign));
        }
        let (mut mean, mut total, mut is_proven) = (0.0, 0.0, true);
        for (state, chance) in results {
            let found = match self.status(&state) {
                Status::ToMove(mover) => {
                    self.value(&Node::new(state, mover), sign, depth, f64::NEG_INFINITY, f64::INFINITY)?
                }
                Status::Over(outcome) => self.ending(&outcome, sign)?,
            };
            // A running mean, unlike a sum, is exact when all the values are equal, as in a sure win.
            total += chance;
            mean += (found.value - mean) * (chance / total);
            is_proven &= found.is_proven;
        }
        Ok(Found { value: mean, is_proven })
    }
}

/// The depth of a position's children.
#[inline(always)]
fn below(depth: u16) -> u16 {
    if depth == TO_THE_END { depth } else { depth - 1 }
}
