//! A game as numbered positions, so that the walk in `graph.rs` is compiled once.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::all_rolls::AllRolls;
use super::positions::{Id, Positions};
use super::transitions::{Edge, Transitions};
use crate::analysis::Limit;
use crate::draws::take_totals;
use crate::draws::without_totals;
use crate::masking::is_masked;
use crate::strategy::{Policy, chances_of};
use crate::teams::Teams;
use crate::{Dice, Game, Seat, Status};

/// Is told the points that a step gives to a seat.
type Points<'a> = &'a mut dyn FnMut(Seat, f64);

/// A position and the index of one of its legal actions, or `None` for the set-up.
pub(crate) type Step = Option<(Id, usize)>;

/// What a solver has kept of a position.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Known {
    /// The seats' shares, and any other values.
    pub(crate) row: SmallVec<[f64; 4]>,
    /// The most actions that are still to come, if the result is certain.
    pub(crate) length: Option<u32>,
    /// The index of the choice to take, unless that is the first of the best.
    pub(crate) choice: Option<u32>,
}

pub(crate) type Recall<'a, S> = &'a (dyn Fn(&S) -> Option<Known> + Sync);

/// With symmetry a position is a representative, turned round the table by some number of seats.
pub(crate) trait Space {
    fn seats(&self) -> usize;

    fn teams(&self) -> Teams;

    /// The running totals that a position still holds.
    fn totals(&self, id: Id) -> Vec<f64>;

    /// A number above that of every position found so far.
    fn len(&self) -> usize;

    /// What was kept of a position's representative, and by how many seats to turn it.
    fn recall(&self, id: Id) -> Option<(Known, Seat)>;

    fn is_checkpoint(&self, id: Id) -> bool;

    /// Whether some positions have been found that need not be kept.
    fn has_surplus(&self) -> bool;

    /// Pushes the choices of a position, if its game is running. This is the hot path.
    fn expand(&mut self, id: Id, out: &mut Transitions) -> Result<Status, Limit>;

    /// The mover and its number of legal actions, unless the game is over.
    fn turn(&mut self, id: Id) -> Option<(Seat, usize)>;

    /// Takes one step with these dice, and gives each seat's running total to `points`.
    ///
    /// A position that is new is numbered only if `add` is true.
    fn step(&mut self, step: Step, dice: &mut dyn Dice, add: bool, points: Points) -> Option<Id>;
}

pub(crate) struct GameSpace<'a, G: Game> {
    pub(crate) game: &'a G,
    pub(crate) positions: Positions<G::State>,
    /// With symmetry, how many of an id's low bits say how its position is turned.
    turn_bits: Option<u32>,
    pub(crate) uses_checkpoints: bool,
    /// Whether a position has been expanded that is no checkpoint.
    pub(crate) has_skipped: bool,
    pub(crate) recall: Option<Recall<'a, G::State>>,
    pub(crate) recalls_only_checkpoints: bool,
    /// A position to begin at, in place of the set-up.
    pub(crate) start: Option<&'a G::State>,
    /// By seat. If it is empty, every seat is `Best`.
    pub(crate) policies: &'a [Policy<G>],
    /// Whether running totals are taken out of the positions. A fixed strategy might read them.
    pub(crate) takes_totals: bool,
    /// Whether each mover must see the whole state.
    pub(crate) must_be_open: bool,
    all_rolls: AllRolls,
    legal: Vec<G::Action>,
    batch: Batch<G::State>,
}

/// The successors of some actions. Making them all, and only then looking them up, lets the processor overlap its waits.
struct Batch<S> {
    states: Vec<S>,
    edges: Vec<Edge>,
    /// Where each action's successors end.
    ends: Vec<usize>,
}

/// A batch ends with the action that takes it past this number of successors.
const BATCH: usize = 256;

impl<'a, G: Game> GameSpace<'a, G> {
    pub(crate) fn new(game: &'a G, start: Option<&'a G::State>, policies: &'a [Policy<G>]) -> Self {
        let takes_totals = policies.iter().all(|policy| matches!(policy, Policy::Best | Policy::Random));
        let (positions, all_rolls) = (Positions::new(), AllRolls::default());
        Self {
            game,
            positions,
            turn_bits: None,
            uses_checkpoints: false,
            has_skipped: false,
            recall: None,
            recalls_only_checkpoints: false,
            start,
            policies,
            takes_totals,
            must_be_open: false,
            all_rolls,
            legal: Vec::new(),
            batch: Batch { states: Vec::new(), edges: Vec::new(), ends: Vec::new() },
        }
    }

    /// Lists only representatives. Call it before any position is listed.
    pub(crate) fn use_symmetry(&mut self) {
        self.turn_bits = Some(self.game.seats().next_power_of_two().ilog2());
    }

    /// A position's place in `positions`, and by how many seats it is turned.
    #[inline(always)]
    pub(crate) fn split(&self, id: Id) -> (Id, Seat) {
        let bits = self.turn_bits.unwrap_or(0);
        (id >> bits, id as Seat & ((1 << bits) - 1))
    }

    #[inline(always)]
    pub(crate) fn state(&self, id: Id) -> &G::State {
        self.positions.state(self.split(id).0)
    }

    /// The numbers of the other turns of a position's representative.
    pub(crate) fn twins(&self, id: Id) -> impl Iterator<Item = Id> + use<G> {
        let (first, turns) = (id - self.split(id).1 as Id, self.turn_bits.map_or(1, |_| self.game.seats()));
        (first..first + turns as Id).filter(move |&twin| twin != id)
    }

    /// Numbers a position that is a representative already, and has no running totals.
    pub(crate) fn add(&mut self, position: &G::State) -> Id {
        self.positions.add(position) << self.turn_bits.unwrap_or(0)
    }

    /// The position that stands for a state.
    pub(crate) fn position_of(&self, mut state: G::State) -> G::State {
        if self.takes_totals {
            take_totals(self.game, &mut state, |_, _| {});
        }
        represent(self.game, self.turn_bits.is_some(), &mut state, 0);
        state
    }

    /// Whether the mover of a position has a fixed strategy that would choose otherwise without the running totals.
    pub(crate) fn reads_totals(&self, id: Id) -> bool {
        let (game, state) = (self.game, self.state(id));
        let Status::ToMove(seat) = game.status(state) else { return false };
        let [with, without] = [state, &without_totals(game, state)].map(|state| game.view(state, seat));
        match self.policies.get(seat).filter(|_| with != without) {
            Some(Policy::Pure(strategy)) => strategy(game, &with) != strategy(game, &without),
            Some(Policy::Mixed(strategy)) => {
                let mut legal = Vec::new();
                game.legal_actions(state, &mut legal);
                strategy(game, &with, seat, &legal) != strategy(game, &without, seat, &legal)
            }
            _ => false,
        }
    }

    pub(crate) fn action(&mut self, id: Id, index: usize) -> G::Action {
        self.turn(id);
        self.legal.swap_remove(index)
    }
}

/// With symmetry, replaces a state that is turned by `turn` seats with its representative. Gives by how many that is turned.
#[inline(always)]
pub(crate) fn represent<G: Game>(game: &G, is_symmetric: bool, state: &mut G::State, turn: Seat) -> Seat {
    let Some((representative, first)) = is_symmetric.then(|| game.representative(state)).flatten() else {
        return turn;
    };
    *state = representative;
    turned(first, turn, game.seats())
}

#[inline(always)]
fn turned(seat: Seat, turn: Seat, seats: usize) -> Seat {
    match seat + turn {
        sum if sum < seats => sum,
        sum if sum < 2 * seats => sum - seats,
        sum => sum % seats,
    }
}

fn totals_of<G: Game>(game: &G, state: &G::State) -> Vec<f64> {
    let mut totals = vec![0.0; game.seats()];
    take_totals(game, &mut state.clone(), |seat, total| totals[seat] = total);
    totals
}

/// Drops the legal actions that `mix` never takes, and gives the chances of the rest.
#[cold]
fn keep_possible<A: Eq>(legal: &mut Vec<A>, mix: &[(A, f64)]) -> Option<Vec<f64>> {
    let mut chances = chances_of(legal, mix)?;
    let mut is_possible = chances.iter().map(|&chance| chance > 0.0);
    legal.retain(|_| is_possible.next() == Some(true));
    chances.retain(|&chance| chance > 0.0);
    Some(chances)
}

impl<G: Game> Space for GameSpace<'_, G> {
    fn seats(&self) -> usize {
        self.game.seats()
    }

    fn teams(&self) -> Teams {
        Teams::of(self.game)
    }

    fn totals(&self, id: Id) -> Vec<f64> {
        let mut totals = totals_of(self.game, self.state(id));
        totals.rotate_right(self.split(id).1);
        totals
    }

    fn len(&self) -> usize {
        self.positions.len() << self.turn_bits.unwrap_or(0)
    }

    fn recall(&self, id: Id) -> Option<(Known, Seat)> {
        let recall = self.recall.filter(|_| !self.recalls_only_checkpoints || self.is_checkpoint(id))?;
        Some((recall(self.state(id))?, self.split(id).1))
    }

    fn is_checkpoint(&self, id: Id) -> bool {
        !self.uses_checkpoints || self.game.is_checkpoint(self.state(id))
    }

    fn has_surplus(&self) -> bool {
        self.has_skipped || self.turn_bits.is_some()
    }

    fn expand(&mut self, id: Id, out: &mut Transitions) -> Result<Status, Limit> {
        let (state, turn, seats) = (self.state(id).clone(), self.split(id).1, self.game.seats());
        self.has_skipped |= !self.game.is_checkpoint(&state) && self.uses_checkpoints;
        let (is_symmetric, turn_bits) = (self.turn_bits.is_some(), self.turn_bits.unwrap_or(0));
        let Self { game, positions, all_rolls, legal, batch, takes_totals, .. } = self;
        let seat = match game.status(&state) {
            Status::ToMove(seat) => seat,
            Status::Over(outcome) => return Ok(Status::Over(outcome.rotated(turn))),
        };
        legal.clear();
        game.legal_actions(&state, legal);
        if seat >= game.seats() || legal.is_empty() {
            return Err(Limit::Rules);
        }
        if self.must_be_open && is_masked(*game, &state, seat) {
            return Err(Limit::Masked);
        }
        let mut chances = Vec::new();
        let (actions, is_one_choice) = match self.policies.get(seat) {
            None | Some(Policy::Best | Policy::Optimal) => (&legal[..], false),
            Some(Policy::Random) => (&legal[..], true),
            Some(Policy::Pure(strategy)) => {
                let chosen = strategy(game, &game.view(&state, seat));
                let action = legal.iter().find(|action| **action == chosen);
                (std::slice::from_ref(action.ok_or(Limit::Strategy(seat))?), false)
            }
            Some(Policy::Mixed(strategy)) => {
                let mix = strategy(game, &game.view(&state, seat), seat, legal);
                chances = keep_possible(legal, &mix).ok_or(Limit::Strategy(seat))?;
                (&legal[..], true)
            }
        };

        let even = if is_one_choice { 1.0 / actions.len() as f64 } else { 1.0 };
        let Batch { states, edges, ends } = batch;
        states.clear();
        edges.clear();
        ends.clear();
        for (taken, action) in (1..).zip(actions) {
            let weight = chances.get(taken - 1).copied().unwrap_or(even);
            let apply = |dice: &mut AllRolls| {
                states.push(state.clone());
                states.last_mut().into_iter().for_each(|next| game.apply(next, action.clone(), dice));
            };
            all_rolls
                .each(apply, |(), chance| edges.push(Edge { to: turn as Id, chance: weight * chance }))?;
            ends.push(states.len());
            if states.len() < BATCH && taken < actions.len() {
                continue;
            }

            let (mut action, choice) = (0, out.len());
            for (index, (next, edge)) in states.iter_mut().zip(&mut *edges).enumerate() {
                if *takes_totals {
                    take_totals(*game, next, |seat, total| {
                        while !is_one_choice && index >= ends[action as usize] {
                            action += 1;
                        }
                        out.add_points(choice + action, turned(seat, turn, seats), edge.chance * total);
                    });
                }
                edge.to = represent(*game, is_symmetric, next, turn) as Id;
            }
            positions.add_all(states, |index, id| edges[index].to |= id << turn_bits);
            let mut start = 0;
            for end in ends.drain(..) {
                out.push_action(&edges[std::mem::replace(&mut start, end)..end], positions.len())?;
                if !is_one_choice {
                    out.end_choice();
                }
            }
            states.clear();
            edges.clear();
        }
        if is_one_choice {
            out.end_choice();
        }
        Ok(Status::ToMove(turned(seat, turn, seats)))
    }

    fn turn(&mut self, id: Id) -> Option<(Seat, usize)> {
        let (index, turn) = self.split(id);
        let state = self.positions.state(index);
        let Status::ToMove(seat) = self.game.status(state) else { return None };
        self.legal.clear();
        self.game.legal_actions(state, &mut self.legal);
        Some((turned(seat, turn, self.game.seats()), self.legal.len()))
    }

    fn step(&mut self, step: Step, mut dice: &mut dyn Dice, add: bool, points: Points) -> Option<Id> {
        let mut state = match (step, self.start) {
            (None, None) => self.game.initial_state(&mut dice),
            (None, Some(start)) => start.clone(),
            (Some((id, index)), _) => {
                let mut state = self.state(id).clone();
                self.game.apply(&mut state, self.action(id, index), &mut dice);
                state
            }
        };
        let turn = step.map_or(0, |(id, _)| self.split(id).1);
        if self.takes_totals {
            take_totals(self.game, &mut state, |seat, total| {
                points(turned(seat, turn, self.game.seats()), total)
            });
        }
        let turn = represent(self.game, self.turn_bits.is_some(), &mut state, turn);
        let index = if add { self.positions.add(&state) } else { self.positions.find(&state)? };
        Some(index << self.turn_bits.unwrap_or(0) | turn as Id)
    }
}
