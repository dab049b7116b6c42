//! Adapters between the players of a game and those of its erased form.

use std::sync::Arc;

use super::game::AnyGame;
use super::value::{AnyAction, AnyView, WRONG_GAME, erased_actions};
use crate::analysis::InformationSet;
use crate::draws::Repetitions;
use crate::player::Past;
use crate::players::{Console, Contender, Human, Solutions};
use crate::strategy::{PlayerKind, Policy};
use crate::{Event, Game, Outcome, Playable, Player, PlayerError, Seat, Turn};

type Choice<G> = Result<<G as Game>::Action, PlayerError>;

/// Which of a player's methods a turn is for. One conversion of a turn then serves them all.
#[derive(Clone, Copy)]
enum Call<'a> {
    Choose,
    Recall,
    End(&'a Outcome),
}

fn pass<G: Game>(player: &mut dyn Player<G>, turn: Turn<G>, call: Call) -> Option<Choice<G>> {
    match call {
        Call::Choose => return Some(player.choose(turn)),
        Call::Recall => player.recall(turn),
        Call::End(outcome) => player.end(turn, outcome),
    }
    None
}

/// A player of `G`, at a table of [`AnyGame`].
pub(crate) struct ErasedPlayer<G: Game> {
    player: Box<dyn Player<G> + Send>,
    /// The events of the current game, each converted once.
    events: Vec<Event<G::Action>>,
    /// Its positions likewise, under a rule of repetition.
    repetitions: Option<Repetitions<G::State>>,
    /// Kept so that a turn allocates nothing.
    legal: Vec<G::Action>,
}

impl<G: Playable> ErasedPlayer<G> {
    pub(crate) fn new(player: Box<dyn Player<G> + Send>) -> Self {
        Self { player, events: Vec::new(), legal: Vec::new(), repetitions: None }
    }

    #[inline(never)]
    fn ask(&mut self, turn: Turn<AnyGame>, call: Call) -> Option<Choice<G>> {
        if self.player.reads_events() {
            let new = turn.events(self.events.len());
            self.events.extend(new.map(|event| event.map(|action| action.get::<G::Action>().clone())));
        }
        if let Some(Repetitions { draws, positions, .. }) = turn.repetitions {
            self.repetitions = self.repetitions.take().or_else(|| Repetitions::under(draws));
            if let Some(typed) = &mut self.repetitions {
                for position in positions.iter().skip(typed.positions.len()) {
                    typed.add(turn.game.get::<G>(), position.get());
                }
            }
        }
        let Turn { game, seat, view, legal, dice, deadline, is_watched, .. } = turn;
        self.legal.clear();
        self.legal.extend(legal.iter().map(|action| action.get::<G::Action>().clone()));
        let (legal, past) = (&self.legal, Past::Events(&self.events));
        let turn = Turn {
            game: game.get(),
            seat,
            view: view.get(),
            legal,
            dice,
            deadline,
            is_watched,
            past,
            state: None,
            repetitions: self.repetitions.as_ref(),
        };
        pass(&mut *self.player, turn, call)
    }
}

impl<G: Playable> Player<AnyGame> for ErasedPlayer<G> {
    fn begin(&mut self, game: &AnyGame, seat: Seat) -> Result<(), PlayerError> {
        self.events.clear();
        self.repetitions = None;
        self.player.begin(game.get(), seat)
    }

    fn choose(&mut self, turn: Turn<'_, AnyGame>) -> Result<AnyAction, PlayerError> {
        self.ask(turn, Call::Choose).expect("it was asked").map(AnyAction::new)
    }

    fn recall(&mut self, turn: Turn<'_, AnyGame>) {
        self.ask(turn, Call::Recall);
    }

    fn end(&mut self, last: Turn<'_, AnyGame>, outcome: &Outcome) {
        self.ask(last, Call::End(outcome));
    }
}

/// A player of [`AnyGame`], at a table of the game that `game` erases.
pub(crate) struct TypedPlayer<P> {
    pub(crate) player: P,
    game: AnyGame,
    /// The events of the current game, each converted once.
    events: Vec<Event<AnyAction>>,
}

impl<P: Player<AnyGame>> TypedPlayer<P> {
    pub(crate) fn new(game: AnyGame, player: P) -> Self {
        Self { player, game, events: Vec::new() }
    }

    #[inline(never)]
    fn ask<G: Playable>(&mut self, turn: Turn<G>, call: Call) -> Option<Choice<AnyGame>> {
        for event in turn.events(self.events.len()) {
            self.events.push(event.map(AnyAction::new));
        }
        let Turn { seat, view, legal, dice, deadline, is_watched, .. } = turn;
        let legal = &erased_actions(legal);
        let (view, past) = (&AnyView::new(view.clone()), Past::Events(&self.events));
        pass(
            &mut self.player,
            Turn {
                game: &self.game,
                seat,
                view,
                legal,
                dice,
                deadline,
                is_watched,
                past,
                state: None,
                repetitions: None,
            },
            call,
        )
    }
}

impl<G: Playable, P: Player<AnyGame>> Player<G> for TypedPlayer<P> {
    fn begin(&mut self, _: &G, seat: Seat) -> Result<(), PlayerError> {
        self.events.clear();
        self.player.begin(&self.game, seat)
    }

    fn choose(&mut self, turn: Turn<'_, G>) -> Result<G::Action, PlayerError> {
        Ok(self.ask(turn, Call::Choose).expect("it was asked")?.get::<G::Action>().clone())
    }

    fn end(&mut self, last: Turn<'_, G>, outcome: &Outcome) {
        self.ask(last, Call::End(outcome));
    }
}

impl<G: Playable> Contender<G> {
    /// The same player, for the [`AnyGame`] of its game.
    pub(crate) fn erase(self) -> Contender<AnyGame> {
        let Self { name, spec, kind, is_exact, .. } = self;
        let typed = kind.clone().map(|kind| Arc::new(kind) as _);
        let erase = |PlayerKind { make, .. }: PlayerKind<G>| PlayerKind {
            make: Arc::new(move || Ok(Box::new(ErasedPlayer::new(make()?)))),
            policy: None,
            evaluation: None,
        };
        Contender { name, spec, kind: kind.map(erase), is_exact, typed }
    }
}

impl Contender<AnyGame> {
    pub(super) fn typed<G: Game>(&self) -> Option<&PlayerKind<G>> {
        Some(self.typed.as_ref()?.downcast_ref().expect(WRONG_GAME))
    }

    pub(super) fn policy<G: Game>(&self) -> Option<&Policy<G>> {
        self.typed()?.policy.as_ref()
    }
}

impl Human<AnyGame> {
    /// As [`Human::new`], for an erased game.
    pub(crate) fn for_any(console: Console, game: &AnyGame, solutions: &Solutions, names: &[String]) -> Self {
        let (meta, hint, known) =
            (game.meta().clone(), game.tools().hinter(solutions), InformationSet::default());
        let prompt = |game: &AnyGame, view: &_, legal: &_, names: &_| game.prompt(view, legal, names);
        Self { console, names: names.into(), meta, prompt, hint, known }
    }
}
