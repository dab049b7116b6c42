//! Imagining the secrets in the light of what the other seats have done, on the assumption that they follow the policy.
//!
//! It is rejection sampling. A state is imagined for an earlier turn, the events since are replayed on it, and
//! it is kept only if they come out as they were seen. Without this, a bet would say nothing of the card behind it.

use super::Settings;
use crate::analysis::InformationSet;
use crate::dice::{Logged, Roll, Seeded};
use crate::samples::random_action;
use crate::{Dice, Event, Game, Status, Turn};

/// If this number of replays in a row fail, they begin a turn later from then on.
const MAX_TRIES: usize = 1000;
/// One replay in this many is kept although the policy would have acted otherwise, since a rival may not follow it.
const DOUBT: u32 = 32;

pub(super) struct Beliefs<G: Game> {
    known: InformationSet<G>,
    /// The number of events before each turn that is known. The last turn is the present one.
    marks: Vec<usize>,
    /// Replays begin with the set-up if this is 0, and otherwise at this known turn, counted from 1.
    start: usize,
    legal: Vec<G::Action>,
    rolls: Vec<Roll>,
}

impl<G: Game> Default for Beliefs<G> {
    fn default() -> Self {
        let (known, marks, start, legal, rolls) = Default::default();
        Self { known, marks, start, legal, rolls }
    }
}

impl<G: Game> Beliefs<G> {
    pub(super) fn of(known: InformationSet<G>) -> Self {
        let own = (0..known.events.len()).filter(|&event| known.events[event].seat == Some(known.seat));
        let mut marks = Vec::from_iter(own.chain([known.events.len()]));
        marks.drain(..marks.len().saturating_sub(known.turns.len()));
        Self { known, marks, ..Self::default() }
    }

    pub(super) fn observe(&mut self, turn: &Turn<'_, G>) {
        self.known.observe(turn);
        if self.known.turns.len() == 1 {
            (self.marks, self.start) = (Vec::new(), 0);
        }
        self.marks.push(self.known.events.len());
    }

    /// A state for the present turn, unless the past is unknown or too unlikely to be replayed.
    pub(super) fn sample(&mut self, game: &G, settings: &Settings<G>, dice: &mut Seeded) -> Option<G::State> {
        while self.start < self.marks.len() && !self.known.events.is_empty() {
            if let Some(state) = (0..MAX_TRIES).find_map(|_| self.replay(game, settings, dice)) {
                return Some(state);
            }
            self.start += 1;
        }
        None
    }

    fn replay(&mut self, game: &G, settings: &Settings<G>, dice: &mut Seeded) -> Option<G::State> {
        let Self { known: InformationSet { seat, events, turns }, marks, start, legal, rolls } = self;
        let policy = settings.playout_policy.as_deref()?;
        let are_as_seen = |rolls: &mut Vec<Roll>, event: &Event<_>| {
            rolls.drain(..).filter(|roll| roll.open).map(|roll| roll.value).eq(event.rolls.iter().copied())
        };
        let (mut done, mut state) = match start.checked_sub(1) {
            Some(turn) => (marks[turn], (settings.imagine.seeded)(game, &turns[turn].0, dice)),
            None => {
                let state = game.initial_state(&mut Logged { dice, log: rolls });
                are_as_seen(rolls, &events[0]).then_some((1, state))?
            }
        };
        for (until, (view, _)) in marks.iter().zip(&*turns).skip(*start) {
            for event in &events[done..*until] {
                let mover = event.seat.filter(|&mover| game.status(&state) == Status::ToMove(mover))?;
                legal.clear();
                game.legal_actions(&state, legal);
                let action = match &event.action {
                    Some(action) if !legal.contains(action) => return None,
                    Some(action) if mover == *seat || dice.draw(DOUBT) == 0 => action.clone(),
                    Some(action) => Some(policy(game, &state, legal, dice)).filter(|own| own == action)?,
                    None if dice.draw(DOUBT) == 0 => random_action(legal, dice),
                    None => policy(game, &state, legal, dice),
                };
                let is_seen = mover == *seat || game.sees(&state, &action, *seat);
                game.apply(&mut state, action, &mut Logged { dice, log: rolls });
                (are_as_seen(rolls, event) && is_seen == event.action.is_some()).then_some(())?;
            }
            (game.status(&state) == Status::ToMove(*seat) && game.view(&state, *seat) == *view)
                .then_some(())?;
            done = *until;
        }
        Some(state)
    }
}
