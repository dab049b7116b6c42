//! Can't Stop, by default with small dice and short columns. As printed it is `sides=6,shortest=3`. Alone, each turn costs a point.

use std::fmt;

use serde::{Deserialize, Serialize};
use tabletop::{Dice, Entry, Game, Outcome, Playable, Seat, Status};

/// The height in each column, by the sum that it stands for.
type Heights = [u8; 13];

#[derive(Clone)]
pub(crate) struct CantStop {
    seats: usize,
    sides: u8,
    tops: Heights,
    /// As printed, a third column wins only once its climber stops.
    must_stop: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct State {
    camps: [Heights; 2],
    /// How far the mover has climbed above its camps in this turn.
    climbed: Heights,
    throw: Option<[u8; 4]>,
    mover: Seat,
    turns: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Action {
    Roll,
    Stop,
    Climb(u8, Option<u8>),
}

impl CantStop {
    fn summits(&self, heights: Heights) -> usize {
        heights.iter().zip(self.tops).filter(|&(&height, top)| top > 0 && height == top).count()
    }

    fn reached(state: &State) -> Heights {
        std::array::from_fn(|sum| state.camps[state.mover][sum] + state.climbed[sum])
    }

    fn climb(&self, mut state: State, sum: u8) -> Option<State> {
        let sum = usize::from(sum);
        let is_open =
            Self::reached(&state)[sum] < self.tops[sum] && state.camps[1 - state.mover][sum] < self.tops[sum];
        state.climbed[sum] += 1;
        (is_open && state.climbed.iter().filter(|&&steps| steps > 0).count() <= 3).then_some(state)
    }

    fn climbs(&self, state: &State, [a, b, c, d]: [u8; 4]) -> Vec<Action> {
        let mut actions = Vec::new();
        for (x, y) in [(a + b, c + d), (a + c, b + d), (a + d, b + c)] {
            let found = match self.climb(*state, x).and_then(|next| self.climb(next, y)) {
                Some(_) => [Some(Action::Climb(x.min(y), Some(x.max(y)))), None],
                None => [x, y].map(|sum| self.climb(*state, sum).map(|_| Action::Climb(sum, None))),
            };
            for action in found.into_iter().flatten() {
                actions.extend((!actions.contains(&action)).then_some(action));
            }
        }
        actions
    }

    fn pass_dice(&self, state: &mut State) {
        let (mover, turns) = ((state.mover + 1) % self.seats, state.turns + u32::from(self.seats == 1));
        *state = State { camps: state.camps, mover, turns, ..State::default() };
    }

    fn stop(&self, state: &mut State) {
        state.camps[state.mover] = Self::reached(state);
        for sum in 0..self.tops.len() {
            if state.camps[state.mover][sum] == self.tops[sum] {
                state.camps[1 - state.mover][sum] = 0;
            }
        }
        self.pass_dice(state);
    }
}

impl Game for CantStop {
    type State = State;
    type Action = Action;
    type View = State;

    fn seats(&self) -> usize {
        self.seats
    }

    fn initial_state(&self, _: &mut impl Dice) -> State {
        State::default()
    }

    fn status(&self, state: &State) -> Status {
        match state.camps.iter().position(|&camps| self.summits(camps) >= 3) {
            Some(_) if self.seats == 1 => Status::Over(Outcome::from_scores([-f64::from(state.turns)])),
            Some(winner) => Status::Over(Outcome::winners(2, [winner])),
            None => Status::ToMove(state.mover),
        }
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<Action>) {
        match state.throw {
            _ if self.is_terminal(state) => {}
            Some(throw) => out.extend(self.climbs(state, throw)),
            None if state.climbed == Heights::default() => out.push(Action::Roll),
            None => out.extend([Action::Roll, Action::Stop]),
        }
    }

    fn apply(&self, state: &mut State, action: Action, dice: &mut impl Dice) {
        match action {
            Action::Stop => self.stop(state),
            Action::Roll => {
                let mut throw = [(); 4].map(|()| dice.roll(self.sides.into()) as u8);
                throw.sort_unstable();
                state.throw = Some(throw);
                if self.climbs(state, throw).is_empty() {
                    self.pass_dice(state);
                }
            }
            Action::Climb(first, second) => {
                second.into_iter().chain([first]).for_each(|sum| state.climbed[usize::from(sum)] += 1);
                state.throw = None;
                if !self.must_stop && self.summits(Self::reached(state)) >= 3 {
                    self.stop(state);
                }
            }
        }
    }

    fn view(&self, state: &State, _: Seat) -> State {
        *state
    }

    fn take_total(&self, state: &mut State, _: Seat) -> f64 {
        -f64::from(std::mem::take(&mut state.turns))
    }

    fn is_checkpoint(&self, state: &State) -> bool {
        state.throw.is_none() && state.climbed == Heights::default()
    }

    fn representative(&self, state: &State) -> Option<(State, Seat)> {
        let [first, second] = state.camps;
        (state.mover == 1).then_some((State { camps: [second, first], mover: 0, ..*state }, 1))
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Roll => write!(f, "roll"),
            Self::Stop => write!(f, "stop"),
            Self::Climb(first, None) => write!(f, "{first}"),
            Self::Climb(first, Some(second)) => write!(f, "{first} and {second}"),
        }
    }
}

impl Playable for CantStop {
    fn show(&self, state: &State, _: &[String]) -> String {
        format!("{state:?}\n")
    }
}

/// Glenn and Aloi's weights for the Rule of 28.
fn glenn(game: &CantStop, state: &State) -> Action {
    const RISKS: [i32; 13] = [0, 0, 7, 7, 3, 2, 2, 1, 2, 2, 3, 7, 7];
    const WORTHS: [i32; 13] = [0, 0, 7, 0, 2, 0, 4, 3, 4, 0, 2, 0, 7];
    let columns = |climbed: Heights| (0..climbed.len()).filter(move |&sum| climbed[sum] > 0);
    if let Some(throw) = state.throw {
        let merit = |action: &Action| {
            let &Action::Climb(first, second) = action else { return 0 };
            let mut climbed = state.climbed;
            second.into_iter().chain([first]).for_each(|sum| climbed[usize::from(sum)] += 1);
            columns(climbed).map(|sum| i32::from(climbed[sum]) * WORTHS[sum] - 6).sum()
        };
        return game.climbs(state, throw).into_iter().rev().max_by_key(merit).unwrap();
    }
    let (sums, reached) = (|| columns(state.climbed), CantStop::reached(state));
    let all = |is_so: fn(usize) -> bool| i32::from(sums().all(is_so));
    let for_kinds = 7 * all(|sum| sum % 2 == 1)
        + all(|sum| sum % 2 == 0)
        + 5 * all(|sum| sum < 8)
        + 6 * all(|sum| sum > 6);
    let risk = for_kinds + sums().map(|sum| (i32::from(state.climbed[sum]) + 1) * RISKS[sum]).sum::<i32>();
    let is_wary = sums().count() == 3 && (risk >= 29 || sums().any(|sum| reached[sum] == game.tops[sum]));
    if is_wary || game.summits(reached) >= 3 { Action::Stop } else { Action::Roll }
}

pub(crate) fn entry() -> Entry<CantStop> {
    Entry::new("cant-stop", |options| {
        let (seats, sides) = (options.seats(1..=2)?, options.number("sides", 3, 2..=6)?);
        let shortest: u8 = options.number("shortest", 1, 1..=3)?;
        let top = |sum: u8| {
            if (2..=2 * sides).contains(&sum) { shortest + 2 * (sum - 2).min(2 * sides - sum) } else { 0 }
        };
        let must_stop = options.word("finish", &["auto", "stop"])? == "stop";
        Ok(CantStop { seats, sides, tops: std::array::from_fn(|sum| top(sum as u8)), must_stop })
    })
    .solvable()
    .strategy("glenn", "Glenn and Aloi's rule of thumb", |_| Ok(glenn))
    .strategy("timid", "stops whenever it may", |_| {
        Ok(|game: &CantStop, state: &State| last_legal(game, state))
    })
    .strategy("greedy", "never stops", |_| {
        Ok(
            |game: &CantStop, state: &State| {
                if state.throw.is_some() { last_legal(game, state) } else { Action::Roll }
            },
        )
    })
}

fn last_legal(game: &CantStop, state: &State) -> Action {
    let mut legal = Vec::new();
    game.legal_actions(state, &mut legal);
    legal[legal.len() - 1]
}
