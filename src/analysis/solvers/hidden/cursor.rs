//! A depth-first walk's hold on a game: its states stay here, and its views and actions become numbers.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::analysis::listing::positions::{Id, Positions};
use crate::analysis::listing::successors::after;
use crate::strategy::{Policy, chances_of};
use crate::{Dice, Game, Seat, Status};

/// The most different actions in a game. Numbering them takes time by the square of this.
pub(super) const MAX_ACTIONS: usize = 20_000;

/// How a seat plays.
pub(super) enum Kind {
    /// As the solver finds best.
    Solved,
    Random,
    Fixed,
}

/// The path from the start to the current position, and a stack of positions that are still to be entered.
#[cfg_attr(not(feature = "lp"), allow(dead_code, reason = "only sealed rounds number their positions"))]
pub(super) trait Cursor {
    fn seats(&self) -> usize;

    fn kind(&self, seat: Seat) -> Kind;

    /// The chances that a seat's fixed strategy gives the legal actions, if they are valid.
    fn chances(&self, seat: Seat, view: Id, legal: &[Id]) -> Option<Vec<f64>>;

    /// Pushes the result of an action in the current position, or for `None` of the set-up.
    fn push(&mut self, action: Option<Id>, dice: &mut dyn Dice);

    /// The hash of the position on top of the stack.
    fn hash_top(&self) -> u64;

    /// Drops the top of the stack if it equals the position at this index, and says whether it did.
    fn drop_top_if_equal(&mut self, index: usize) -> bool;

    /// Pops a position, and makes it the current one, after the first `depth` positions of the path.
    fn enter(&mut self, depth: usize) -> Status;

    /// Whether the current position equals the one at this depth.
    fn repeats(&self, depth: usize) -> bool;

    /// Whether `seat` was told of `action`, which led to the current position.
    fn was_told(&self, action: Id, seat: Seat) -> bool;

    /// The mover's view of the current position. Its legal actions replace the contents of `legal`.
    fn turn(&mut self, mover: Seat, legal: &mut Vec<Id>) -> Id;

    /// Pops a position, and gives it a number unless it has one.
    fn number_top(&mut self) -> Id;

    /// How many positions have a number.
    fn numbered(&self) -> usize;

    /// Makes a numbered position the whole of the path.
    fn go_to(&mut self, id: Id) -> Status;
}

/// The views and actions that the numbers stand for.
pub(super) struct Labels<G: Game> {
    pub(super) views: Positions<G::View>,
    pub(super) actions: Vec<G::Action>,
}

impl<G: Game> Labels<G> {
    /// An action's number. Actions have no hash, but a legal list usually keeps one order, so the
    /// search begins at `hint`.
    pub(super) fn find_action(&self, action: &G::Action, hint: usize) -> Option<Id> {
        let mut ids = (hint..self.actions.len()).chain(0..hint);
        ids.find(|&id| self.actions[id] == *action).map(|id| id as Id)
    }

    pub(super) fn actions(&self, ids: &[Id]) -> Vec<G::Action> {
        ids.iter().map(|&id| self.actions[id as usize].clone()).collect()
    }
}

pub(super) struct GameCursor<'a, G: Game> {
    game: &'a G,
    policies: &'a [Policy<G>],
    numbered: Positions<G::State>,
    path: Vec<G::State>,
    stack: Vec<G::State>,
    legal: Vec<G::Action>,
    labels: Labels<G>,
}

impl<'a, G: Game> GameCursor<'a, G> {
    pub(super) fn new(game: &'a G, policies: &'a [Policy<G>]) -> Self {
        let labels = Labels { views: Positions::new(), actions: Vec::new() };
        Self {
            game,
            policies,
            numbered: Positions::new(),
            path: Vec::new(),
            stack: Vec::new(),
            legal: Vec::new(),
            labels,
        }
    }

    pub(super) fn into_labels(self) -> Labels<G> {
        self.labels
    }
}

impl<G: Game> Cursor for GameCursor<'_, G> {
    fn seats(&self) -> usize {
        self.game.seats()
    }

    fn kind(&self, seat: Seat) -> Kind {
        match self.policies[seat] {
            Policy::Best | Policy::Optimal => Kind::Solved,
            Policy::Random => Kind::Random,
            Policy::Pure(_) | Policy::Mixed(_) => Kind::Fixed,
        }
    }

    fn chances(&self, seat: Seat, view: Id, legal: &[Id]) -> Option<Vec<f64>> {
        let (view, legal) = (self.labels.views.state(view), self.labels.actions(legal));
        let mix = match &self.policies[seat] {
            Policy::Pure(strategy) => vec![(strategy(self.game, view), 1.0)],
            Policy::Mixed(strategy) => strategy(self.game, view, seat, &legal),
            _ => return None,
        };
        chances_of(&legal, &mix)
    }

    fn push(&mut self, action: Option<Id>, mut dice: &mut dyn Dice) {
        self.stack.push(match action.zip(self.path.last()) {
            None => self.game.initial_state(&mut dice),
            Some((action, current)) => {
                after(self.game, current, &self.labels.actions[action as usize], &mut dice)
            }
        });
    }

    fn hash_top(&self) -> u64 {
        FxBuildHasher.hash_one(self.stack.last())
    }

    fn drop_top_if_equal(&mut self, index: usize) -> bool {
        self.stack.last() == self.stack.get(index) && self.stack.pop().is_some()
    }

    fn enter(&mut self, depth: usize) -> Status {
        self.path.truncate(depth);
        self.path.extend(self.stack.pop());
        self.game.status(&self.path[depth])
    }

    fn repeats(&self, depth: usize) -> bool {
        self.path.last() == self.path.get(depth)
    }

    fn was_told(&self, action: Id, seat: Seat) -> bool {
        self.game.sees(&self.path[self.path.len() - 2], &self.labels.actions[action as usize], seat)
    }

    fn turn(&mut self, mover: Seat, legal: &mut Vec<Id>) -> Id {
        let (current, labels) = (&self.path[self.path.len() - 1], &mut self.labels);
        self.game.legal_actions(current, &mut self.legal);
        legal.clear();
        for action in self.legal.drain(..).take(MAX_ACTIONS + 1) {
            let known = labels.find_action(&action, legal.last().map_or(0, |&id| id as usize));
            legal.push(known.unwrap_or_else(|| {
                labels.actions.push(action);
                labels.actions.len() as Id - 1
            }));
        }
        labels.views.add(&self.game.view(current, mover))
    }

    fn number_top(&mut self) -> Id {
        self.numbered.add(&self.stack.pop().expect("a position has been pushed"))
    }

    fn numbered(&self) -> usize {
        self.numbered.len()
    }

    fn go_to(&mut self, id: Id) -> Status {
        self.stack.push(self.numbered.state(id).clone());
        self.enter(0)
    }
}
