//! A game as numbered positions. This is the only part of listing them that is compiled for each game.

use super::all_rolls::AllRolls;
use super::positions::{Id, Positions};
use super::transitions::{Edge, Transitions};
use crate::analysis::Limit;
use crate::draws::without_totals;
use crate::masking::is_masked;
use crate::strategy::{Policy, chances_of};
use crate::teams::Teams;
use crate::{Dice, Game, Seat, Status};

/// Is told the points that a step gives to a seat.
type Points<'a> = &'a mut dyn FnMut(Seat, f64);

/// A position and the index of one of its legal actions, or `None` for the set-up.
pub(crate) type Step = Option<(Id, usize)>;

pub(crate) trait Space {
    fn seats(&self) -> usize;

    fn teams(&self) -> Teams;

    /// The running totals that a position still holds.
    fn totals(&self, id: Id) -> Vec<f64>;

    /// The number of positions found so far.
    fn len(&self) -> usize;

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
    game: &'a G,
    pub(crate) positions: Positions<G::State>,
    /// A position to begin at, in place of the set-up.
    start: Option<&'a G::State>,
    /// By seat. If it is empty, every seat is `Best`.
    policies: &'a [Policy<G>],
    /// Whether running totals are taken out of the positions. A fixed strategy might read them.
    pub(crate) takes_totals: bool,
    /// Whether each mover must see the whole state.
    pub(crate) must_be_open: bool,
    all_rolls: AllRolls,
    legal: Vec<G::Action>,
}

impl<'a, G: Game> GameSpace<'a, G> {
    pub(crate) fn new(game: &'a G, start: Option<&'a G::State>, policies: &'a [Policy<G>]) -> Self {
        let takes_totals = policies.iter().all(|policy| matches!(policy, Policy::Best | Policy::Random));
        let (positions, all_rolls) = (Positions::new(), AllRolls::default());
        Self {
            game,
            positions,
            start,
            policies,
            takes_totals,
            must_be_open: false,
            all_rolls,
            legal: Vec::new(),
        }
    }

    /// Whether the mover of a position has a fixed strategy that would choose otherwise without the running totals.
    pub(crate) fn reads_totals(&self, id: Id) -> bool {
        let (game, state) = (self.game, self.positions.state(id));
        let Status::ToMove(seat) = game.status(state) else { return false };
        let [with, without] = [state, &without_totals(game, state)].map(|state| game.view(state, seat));
        match self.policies.get(seat).filter(|_| with != without) {
            Some(Policy::Pure(strategy)) => strategy(game, &with) != strategy(game, &without),
            Some(Policy::Mixed(strategy)) => strategy(game, &with) != strategy(game, &without),
            _ => false,
        }
    }

    pub(crate) fn action(&mut self, id: Id, index: usize) -> G::Action {
        self.turn(id);
        self.legal.swap_remove(index)
    }
}

/// Takes every running total out of a state, and gives `points` each that is not 0.
#[inline(always)]
pub(crate) fn take_totals<G: Game>(game: &G, state: &mut G::State, mut points: impl FnMut(Seat, f64)) {
    for seat in 0..game.seats() {
        let total = game.take_total(state, seat);
        if total != 0.0 {
            points(seat, total);
        }
    }
}

pub(crate) fn totals_of<G: Game>(game: &G, state: &G::State) -> Vec<f64> {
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
        totals_of(self.game, self.positions.state(id))
    }

    fn len(&self) -> usize {
        self.positions.len()
    }

    fn expand(&mut self, id: Id, out: &mut Transitions) -> Result<Status, Limit> {
        let Self { game, positions, all_rolls, legal, takes_totals, .. } = self;
        let state = positions.state(id).clone();
        let seat = match game.status(&state) {
            Status::ToMove(seat) => seat,
            over => return Ok(over),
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
                let mix = strategy(game, &game.view(&state, seat));
                chances = keep_possible(legal, &mix).ok_or(Limit::Strategy(seat))?;
                (&legal[..], true)
            }
        };

        let even = if is_one_choice { 1.0 / actions.len() as f64 } else { 1.0 };
        for (taken, action) in (1..).zip(actions) {
            let (first, weight) = (out.edges.len(), chances.get(taken - 1).copied().unwrap_or(even));
            let apply = |dice: &mut AllRolls| {
                let mut next = state.clone();
                game.apply(&mut next, action.clone(), dice);
                next
            };
            all_rolls.each(apply, |mut next, chance| {
                let chance = weight * chance;
                if *takes_totals {
                    take_totals(*game, &mut next, |seat, total| out.add_points(seat, chance * total));
                }
                out.edges.push(Edge { to: positions.add(&next), chance });
            })?;
            out.end_action(first, positions.len())?;
            if !is_one_choice || taken == actions.len() {
                out.end_choice();
            }
        }
        Ok(Status::ToMove(seat))
    }

    fn turn(&mut self, id: Id) -> Option<(Seat, usize)> {
        let state = self.positions.state(id);
        let Status::ToMove(seat) = self.game.status(state) else { return None };
        self.legal.clear();
        self.game.legal_actions(state, &mut self.legal);
        Some((seat, self.legal.len()))
    }

    fn step(&mut self, step: Step, mut dice: &mut dyn Dice, add: bool, points: Points) -> Option<Id> {
        let mut state = match (step, self.start) {
            (None, None) => self.game.initial_state(&mut dice),
            (None, Some(start)) => start.clone(),
            (Some((id, index)), _) => {
                let mut state = self.positions.state(id).clone();
                self.game.apply(&mut state, self.action(id, index), &mut dice);
                state
            }
        };
        if self.takes_totals {
            take_totals(self.game, &mut state, points);
        }
        if add { Some(self.positions.add(&state)) } else { self.positions.find(&state) }
    }
}
