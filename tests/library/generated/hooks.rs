//! The solver with checkpoints and symmetry, against the solver without them.

use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use rustc_hash::FxBuildHasher;
use tabletop::analysis::{Progress, Solution, SolveError, Solver, initial_states, successors};
use tabletop::{Dice, Game, Outcome, Seat, Status};

use super::game::FaceUp;
use super::generator::Features;
use super::scored::Scored;
use super::{CYCLIC, games};
use crate::{assert_near, seeded};

/// Any game, at a table that turns after some actions, so that the seats take over each other's parts.
#[derive(Clone, Debug)]
struct Turning<G> {
    game: G,
    /// Picks the checkpoints: at random, or for 0 as the game itself does.
    checkpoints: Option<u64>,
    is_symmetric: bool,
}

/// The game's own state, by how many seats the table is turned, and the running totals.
type Turned<S> = (S, Seat, [i32; 4]);

fn random(of: impl Hash, below: usize) -> usize {
    (FxBuildHasher.hash_one(FxBuildHasher.hash_one(of)) >> 20) as usize % below
}

impl<G: Game> Turning<G> {
    fn collect(&self, (state, turn, totals): &mut Turned<G::State>) {
        for seat in 0..self.seats() {
            totals[(seat + *turn) % self.seats()] += self.game.take_total(state, seat) as i32;
        }
    }
}

impl<G: Game> Game for Turning<G> {
    type State = Turned<G::State>;
    type Action = G::Action;
    type View = Self::State;

    fn seats(&self) -> usize {
        self.game.seats()
    }

    fn initial_state(&self, dice: &mut impl Dice) -> Self::State {
        let mut state = (self.game.initial_state(dice), self.seats() - 1, [0; 4]);
        self.collect(&mut state);
        state
    }

    fn status(&self, (state, turn, totals): &Self::State) -> Status {
        let outcome = match self.game.status(state) {
            Status::ToMove(seat) => return Status::ToMove((seat + turn) % self.seats()),
            Status::Over(outcome) => outcome,
        };
        let mut payoffs = outcome.payoffs().to_vec();
        payoffs.rotate_right(*turn);
        let scores = payoffs.iter().zip(totals).map(|(payoff, &total)| payoff + f64::from(total));
        Status::Over(if outcome.plays_for_scores() {
            Outcome::from_scores(scores)
        } else {
            Outcome::from_shares(payoffs)
        })
    }

    /// Symmetric positions need not list their actions in one order.
    fn legal_actions(&self, (state, turn, _): &Self::State, out: &mut Vec<G::Action>) {
        self.game.legal_actions(state, out);
        if turn % 2 == 1 {
            out.reverse();
        }
    }

    fn apply(&self, state: &mut Self::State, action: G::Action, dice: &mut impl Dice) {
        self.game.apply(&mut state.0, action, dice);
        self.collect(state);
        state.1 = (state.1 + random(&state.0, 3) / 2) % self.seats();
    }

    fn view(&self, state: &Self::State, _: Seat) -> Self::State {
        state.clone()
    }

    fn take_total(&self, state: &mut Self::State, seat: Seat) -> f64 {
        std::mem::take(&mut state.2[seat]).into()
    }

    fn is_checkpoint(&self, (state, ..): &Self::State) -> bool {
        self.checkpoints.is_none_or(|salt| {
            if salt == 0 { self.game.is_checkpoint(state) } else { random((salt, state), 3) == 0 }
        })
    }

    fn representative(&self, (state, turn, _): &Self::State) -> Option<(Self::State, Seat)> {
        self.is_symmetric.then(|| ((state.clone(), 0, [0; 4]), *turn))
    }
}

/// The first positions that a game can reach, without their totals.
fn positions<G: Game>(game: &G, most: usize) -> Vec<G::State> {
    let (mut queue, mut seen) = (Vec::new(), HashSet::new());
    let mut add = |queue: &mut Vec<_>, states: Vec<(G::State, f64)>| {
        for (mut state, _) in states {
            (0..game.seats()).for_each(|seat| _ = game.take_total(&mut state, seat));
            queue.extend(seen.insert(state.clone()).then_some(state));
        }
    };
    add(&mut queue, initial_states(game).unwrap());
    for index in 0..most {
        let (Some(state), mut legal) = (queue.get(index).cloned(), Vec::new()) else { break };
        game.legal_actions(&state, &mut legal);
        legal.iter().for_each(|action| add(&mut queue, successors(game, &state, action).unwrap()));
    }
    queue
}

#[track_caller]
fn assert_alike(found: &Outcome, wanted: &Outcome) {
    for (&found, &wanted) in
        found.payoffs().iter().zip(wanted.payoffs()).filter(|(_, wanted)| wanted.is_finite())
    {
        assert_near(found, wanted, 1e-9 * wanted.abs().max(1.0));
    }
}

/// Checks that the actions of a solution get its values and, if it claims an equilibrium, that no seat can do better.
fn check_policy<G: Game>(plain: &Turning<G>, solution: &Solution<Turning<G>>) {
    let against = |best: Option<Seat>| {
        let follow = |solver: Solver<_>, seat| {
            let solution = solution.clone();
            solver.strategy(seat, move |_, state| solution.best_action(state).unwrap())
        };
        let others = (0..plain.seats()).filter(|&seat| Some(seat) != best);
        others.fold(Solver::new(plain.clone()).ignore_totals(), follow).solve()
    };
    let played = against(None).unwrap();
    assert_alike(played.outcome(), solution.outcome());
    assert_near(played.endless(), solution.endless(), 1e-9);
    for seat in (0..plain.seats()).filter(|_| solution.exploitability() == 0.0) {
        let (payoff, response) = (solution.outcome().payoffs()[seat], against(Some(seat)));
        // A seat that gains nothing by it may still send two others round a loop with points.
        if plain.seats() <= 2 || !matches!(response, Err(SolveError::Unbounded(_))) {
            assert_near(response.unwrap().outcome().payoffs()[seat], payoff, 1e-9 * payoff.abs().max(1.0));
        }
    }
}

/// `has_value` says whether best play has only one set of values.
fn check<G: Game + Debug>(game: &G, salt: u64, has_value: bool) {
    let with = |checkpoints, is_symmetric| Turning { game: game.clone(), checkpoints, is_symmetric };
    let plain = with(None, false);
    let (states, best) = (positions(&plain, 300), Solver::new(plain.clone()).solve());
    let at_random =
        |game: &Turning<G>| (0..game.seats()).fold(Solver::new(game.clone()), Solver::random).solve();
    let random = at_random(&plain);
    for hooked in [with(Some(salt), false), with(None, true), with(Some(salt), true)] {
        let solved = Solver::new(hooked.clone()).solve();
        solved.iter().for_each(|solution| check_policy(&plain, solution));
        for pair in
            [(&at_random(&hooked), &random), (&solved, &best)].into_iter().take(1 + usize::from(has_value))
        {
            match pair {
                (Ok(found), Ok(wanted)) => {
                    assert_alike(found.outcome(), wanted.outcome());
                    assert_eq!(found.moves(), wanted.moves());
                    for state in &states {
                        assert_alike(&found.outcome_at(state).unwrap(), &wanted.outcome_at(state).unwrap());
                    }
                }
                (Err(SolveError::Unbounded(_)), Err(SolveError::Unbounded(_))) => {}
                pair => panic!("{pair:?}"),
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn neither_hook_changes_a_share(game in games(CYCLIC), salt in 1..u64::MAX) {
        let has_value = game.seats == 1 || game.seats == 2 && game.has_constant_sum();
        check(&FaceUp(game), salt, has_value);
    }

    #[test]
    fn neither_hook_changes_a_score(game in games(Features { rare_exits: false, any_sum: false, ..CYCLIC }), salt in 1..u64::MAX) {
        let has_value = game.seats <= 2;
        check(&Scored { game, takes_totals: true }, salt, has_value);
    }
}

/// A large random game of turns: a throw, and then a choice. If it has one layer of positions, they form one cycle.
#[derive(Clone, Copy, Debug)]
struct Maze {
    seats: usize,
    layers: usize,
    width: usize,
    /// Whether a turn can lead to its own layer.
    has_cycles: bool,
    has_scores: bool,
}

impl Game for Maze {
    /// The layer, the place in it, the throw or 0, and the points that the first seat has just won from the last.
    type State = (usize, usize, u32, i32);
    type Action = usize;
    type View = Self::State;

    fn seats(&self) -> usize {
        self.seats
    }

    fn initial_state(&self, _: &mut impl Dice) -> Self::State {
        (0, 0, 0, 0)
    }

    fn status(&self, &(layer, place, ..): &Self::State) -> Status {
        match layer == self.layers {
            false => Status::ToMove(place % self.seats),
            true if self.has_scores => Status::Over(Outcome::from_scores(vec![0; self.seats])),
            true => Status::Over(Outcome::winners(
                self.seats,
                (place % 7 > 0 || self.seats > 1).then_some(place % self.seats),
            )),
        }
    }

    fn legal_actions(&self, &(layer, place, throw, _): &Self::State, out: &mut Vec<usize>) {
        out.extend(
            (0..if throw == 0 { 1 } else { 1 + random((place, throw), 3) }).filter(|_| layer < self.layers),
        );
    }

    fn apply(&self, state: &mut Self::State, action: usize, dice: &mut impl Dice) {
        let (layer, place, throw, _) = *state;
        let next = random((layer, place, throw, action), self.width);
        *state = match throw {
            0 => (layer, place, dice.roll(4), 0),
            _ => (
                layer + usize::from(!self.has_cycles || throw == 4),
                next,
                0,
                if self.has_scores { next as i32 % 5 - 2 } else { 0 },
            ),
        };
    }

    fn view(&self, state: &Self::State, _: Seat) -> Self::State {
        *state
    }

    fn take_total(&self, state: &mut Self::State, seat: Seat) -> f64 {
        let points = if seat + 1 == self.seats {
            -std::mem::take(&mut state.3)
        } else {
            state.3 * i32::from(seat == 0)
        };
        points.into()
    }

    fn is_checkpoint(&self, state: &Self::State) -> bool {
        state.2 == 0
    }
}

const MAZE: Maze = Maze { seats: 2, layers: 2, width: 1500, has_cycles: true, has_scores: false };

#[test]
#[ignore = "slow"]
fn neither_hook_changes_a_large_cycle() {
    for maze in [MAZE, Maze { seats: 1, ..MAZE }, Maze { has_scores: true, ..MAZE }] {
        check(&maze, 0, true);
    }
    check(&Maze { layers: 1, ..MAZE }, 1, true);
    check(&Maze { layers: 1, seats: 3, ..MAZE }, 0, false);
}

#[test]
#[ignore = "slow"]
fn neither_hook_changes_a_game_that_takes_many_walks() {
    let long = Maze { layers: 40, width: 150, has_cycles: false, ..MAZE };
    check(&long, 0, true);
    check(&Maze { seats: 3, has_scores: true, ..long }, 1, false);
    check(&Maze { width: 20, layers: 300, has_cycles: true, has_scores: true, ..MAZE }, 0, true);
}

#[test]
fn only_checkpoints_are_kept_or_iterated_and_any_number_of_threads_gives_the_same_digits() {
    let long = Maze { layers: 60, width: 400, has_cycles: false, has_scores: true, ..MAZE };
    for maze in [Maze { width: 25_000, ..MAZE }, long] {
        let game = Turning { game: maze, checkpoints: Some(0), is_symmetric: true };
        let states = positions(&game, 300);
        let solve = |threads| {
            let largest = Arc::new(Mutex::new(0));
            let log = Arc::clone(&largest);
            let solver = Solver::new(game.clone()).threads(threads).progress(move |progress| {
                if let Progress::Iterating { states, .. } = progress {
                    log.lock().map(|mut largest| *largest = states.max(*largest)).unwrap();
                }
            });
            let solution = solver.solve().unwrap();
            assert!(solution.states() <= (maze.layers + 1) * maze.width, "{solution:?}");
            let largest = *largest.lock().unwrap();
            assert!(!maze.has_cycles || (maze.width / 2..=2 * maze.width).contains(&largest), "{largest}");
            let payoffs = states.iter().map(|state| solution.outcome_at(state).unwrap().payoffs().to_vec());
            (solution.states(), solution.error_bound(), Vec::from_iter(payoffs))
        };
        let one = solve(1);
        assert!(solve(2) == one && solve(5) == one, "{maze:?}");
    }
}
