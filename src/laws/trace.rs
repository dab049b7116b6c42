//! A game that has been played, and what would have followed from another action or roll in it.
//!
//! Event 0 is the set-up, and event `n` is the `n`th action. A *variation* is another state in
//! place of the one after some event. It is followed through the game's later actions and rolls,
//! to see when a seat can first tell it from the real game.

use rustc_hash::FxHashSet;

use super::case::{Capped, Digits};
use super::position::{is_same_status, legal_actions};
use crate::dice::{Logged, Roll, Script, Seeded};
use crate::erased::{AnyAction, AnyGame, AnyState};
use crate::history::History;
use crate::players::Random;
use crate::{Dice, Game, Seat, Status, Table, panics};

/// A step whose dice can fall in more ways than this is taken to reveal nothing by its draws.
const MAX_FALLS: u64 = 256;
const MAX_SAMPLE_STEPS: usize = 100;

pub(super) struct Trace<'a> {
    pub(super) game: &'a AnyGame,
    pub(super) history: &'a History<AnyAction>,
    /// The state after each event.
    pub(super) states: &'a [AnyState],
    moves: Vec<(Seat, &'a AnyAction)>,
}

/// What can let a seat tell two states apart.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Channel {
    View,
    Status,
    LegalActions,
}

impl Channel {
    /// Its name, and what it gives `seat` in a state.
    pub(super) fn read(self, game: &AnyGame, state: &AnyState, seat: Seat) -> (&'static str, String) {
        match self {
            Self::View => ("view", format!("{:?}", game.view(state, seat))),
            Self::Status => ("status", format!("{:?}", game.status(state))),
            Self::LegalActions => ("legal actions", format!("{:?}", legal_actions(game, state))),
        }
    }
}

impl<'a> Trace<'a> {
    pub(super) fn new(game: &'a AnyGame, history: &'a History<AnyAction>, states: &'a [AnyState]) -> Self {
        let moves = history.steps().map(|(seat, action, _)| (seat, action)).collect();
        Self { game, history, states, moves }
    }

    /// Plays the start of a random game, and returns what `examine` makes of it. A panic gives `None`.
    pub(super) fn of_random_game<T>(game: &AnyGame, seed: u64, examine: impl Fn(&Trace) -> T) -> Option<T> {
        let play = || {
            let mut table = Table::with_dice(game.clone(), Capped::new(Seeded::new(seed)), seed);
            let mut states = vec![table.state().clone()];
            while states.len() <= MAX_SAMPLE_STEPS && table.ask(&mut Random).is_ok() {
                states.push(table.state().clone());
            }
            examine(&Trace::new(game, &table.history, &states))
        };
        panics::catch(play).ok()
    }

    pub(super) fn last_event(&self) -> usize {
        self.moves.len()
    }

    /// The seat and the action of an event after the set-up.
    pub(super) fn action(&self, event: usize) -> (Seat, &'a AnyAction) {
        self.moves[event - 1]
    }

    /// The state after `event` if its action had been this one, with the same rolls.
    pub(super) fn with_action(&self, event: usize, action: &AnyAction) -> Option<AnyState> {
        self.rerun(Some((&self.states[event - 1], action)), self.history.rolls(event))
    }

    /// The state after `event` if its rolls had been these.
    pub(super) fn with_rolls(&self, event: usize, rolls: &[Roll]) -> Option<AnyState> {
        self.rerun(event.checked_sub(1).map(|before| (&self.states[before], self.action(event).1)), rolls)
    }

    /// Has the mover of `event` take an action in another state, if it can.
    pub(super) fn retake(
        &self,
        event: usize,
        before: &AnyState,
        action: &AnyAction,
        rolls: &[Roll],
    ) -> Option<AnyState> {
        let is_legal = || {
            self.game.status(before) == Status::ToMove(self.action(event).0)
                && legal_actions(self.game, before).contains(action)
        };
        panics::catch(is_legal).ok().filter(|&is_legal| is_legal)?;
        self.rerun(Some((before, action)), rolls)
    }

    /// Takes a step, or with none sets the game up. It gives `None` unless the rules ask for `rolls`.
    ///
    /// A face-down draw may be among more cards or fewer, since nobody is told that.
    pub(super) fn rerun(&self, step: Option<(&AnyState, &AnyAction)>, rolls: &[Roll]) -> Option<AnyState> {
        let (script, mut log) = (Script::of(rolls), Vec::new());
        let state = self.run(step, &mut Logged { dice: &mut Capped::new(script), log: &mut log })?;
        let is_alike = |(a, b): (&Roll, &Roll)| {
            (a.value, a.open) == (b.value, b.open) && (a.range == b.range || !a.open)
        };
        (log.len() == rolls.len() && log.iter().zip(rolls).all(is_alike)).then_some(state)
    }

    /// A panic gives `None`. It is not in the case's own game, so the search must find it by itself.
    fn run(&self, step: Option<(&AnyState, &AnyAction)>, dice: &mut impl Dice) -> Option<AnyState> {
        let run = || match step {
            None => self.game.initial_state(dice),
            Some((before, action)) => {
                let mut state = before.clone();
                self.game.apply(&mut state, action.clone(), dice);
                state
            }
        };
        panics::catch(run).ok()
    }

    /// The channel through which `seat` can tell two states apart, if it can.
    pub(super) fn channel(&self, real: &AnyState, varied: &AnyState, seat: Seat) -> Option<Channel> {
        let game = self.game;
        let compare = || match game.status(real) {
            _ if game.view(real, seat) != game.view(varied, seat) => Some(Channel::View),
            status if !is_same_status(&status, &game.status(varied)) => Some(Channel::Status),
            status if status != Status::ToMove(seat) => None,
            _ => (legal_actions(game, real) != legal_actions(game, varied)).then_some(Channel::LegalActions),
        };
        (real != varied).then(|| panics::catch(compare).ok()?)?
    }

    pub(super) fn can_tell(&self, real: &AnyState, varied: &AnyState, seat: Seat) -> bool {
        self.channel(real, varied, seat).is_some()
    }

    /// A variation of the state after `event`, at that event and at each later one. It ends when
    /// it rejoins the real game, or cannot take the real game's next action with the same rolls.
    pub(super) fn follow(&self, event: usize, varied: AnyState) -> impl Iterator<Item = (usize, AnyState)> {
        let next = |(event, state): &(usize, AnyState)| {
            let (_, action) = self.moves.get(*event)?;
            Some((event + 1, self.retake(event + 1, state, action, self.history.rolls(event + 1))?))
        };
        std::iter::successors(Some((event, varied)), next)
            .take_while(|(event, state)| *state != self.states[*event])
    }

    /// Whether any seat can tell a variation from the real game, at once or later.
    pub(super) fn ever_shows(&self, event: usize, varied: &AnyState) -> bool {
        let shows = |(event, state): (usize, AnyState)| {
            (0..self.game.seats()).any(|seat| self.can_tell(&self.states[event], &state, seat))
        };
        self.follow(event, varied.clone()).any(shows)
    }

    /// The event, at most `within` after `event`, that first lets `seat` tell a variation from the real game.
    ///
    /// A draw that only picks another card, from a pile that the variation has changed, does not count.
    pub(super) fn revealed_at(
        &self,
        event: usize,
        varied: AnyState,
        seat: Seat,
        within: usize,
    ) -> Option<usize> {
        let mut before = None;
        for (event, state) in self.follow(event, varied).take(within + 1) {
            if self.can_tell(&self.states[event], &state, seat) {
                let counts = before.is_none_or(|before| self.reveals_whatever_is_drawn(event, &before, seat));
                return counts.then_some(event);
            }
            before = Some(state);
        }
        None
    }

    /// Whether no draws could give `seat` the same view after `event` in the real game and in the variation.
    fn reveals_whatever_is_drawn(&self, event: usize, varied_before: &AnyState, seat: Seat) -> bool {
        let views = |before: &AnyState| {
            let (mut views, mut fall, mut ways) = (FxHashSet::default(), 0, 1);
            while u64::from(fall) < ways {
                let dice = &mut Digits::new(fall);
                views.insert(self.game.view(&self.run(Some((before, self.action(event).1)), dice)?, seat));
                (fall, ways) = (fall + 1, Some(ways.max(dice.ways)).filter(|&ways| ways <= MAX_FALLS)?);
            }
            Some(views)
        };
        self.history.rolls(event).iter().all(|roll| roll.open)
            || views(&self.states[event - 1])
                .zip(views(varied_before))
                .is_some_and(|(real, varied)| real.is_disjoint(&varied))
    }
}
