//! The laws of one position.

use std::fmt::Debug;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::Serialize;

use super::breach::{Breach, require};
use crate::dice::Seeded;
use crate::erased::{AnyAction, AnyGame, AnyState};
use crate::masking::MASKED;
use crate::{Game, Outcome, Seat, Status, text};

const MAX_KNOWN_ACTIONS: usize = 100_000;

/// A position that has been found lawful.
#[derive(Clone)]
pub(super) struct Position {
    pub(super) state: AnyState,
    /// 0 in a finished game.
    pub(super) mover: Seat,
    /// Empty exactly when the game is over.
    pub(super) legal: Vec<AnyAction>,
    pub(super) outcome: Option<Outcome>,
}

impl Position {
    /// Checks the status and the legal actions.
    pub(super) fn check(game: &AnyGame, state: AnyState, actions: &mut KnownActions) -> Result<Self, Breach> {
        let (seats, status, legal) = (game.seats(), game.status(&state), legal_actions(game, &state));
        if let Status::Over(outcome) = &status {
            let (wanted, advice) = match outcome.scores() {
                Some(_) => (" and a score within ±10⁹", ""),
                None => ("", "; for points, use `Outcome::from_scores`"),
            };
            let wanted = format_args!("a share from 0 to 1{wanted} for each of {seats} seats");
            require!(outcome.suits(seats), "outcome", "{} is not {wanted}{advice}", outcome.describe());
        }
        let again = game.status(&state);
        let (same_status, same_actions) =
            (is_same_status(&status, &again), legal == legal_actions(game, &state));
        let change = format_args!("from {status:?} to {again:?}");
        require!(same_status, "determinism", "the status changed between two calls, {change}");
        require!(same_actions, "determinism", "the legal actions changed between two calls");
        let is_over = matches!(status, Status::Over(_));
        require!(game.is_terminal(&state) == is_over, "finished", "is_terminal disagrees with status");
        match status {
            Status::ToMove(mover) => {
                let given = format_args!("status gives the move to seat {mover}");
                require!(mover < seats, "seat", "{given}, but the seats are 0..{seats}");
                require!(!legal.is_empty(), "moves", "the game is running, but there is no legal action");
                actions.check(game, &legal)?;
                Ok(Self { state, mover, legal, outcome: None })
            }
            Status::Over(outcome) => {
                require!(legal.is_empty(), "finished", "the game is over, but {legal:?} is still legal");
                Ok(Self { state, mover: 0, legal, outcome: Some(outcome) })
            }
        }
    }

    pub(super) fn check_view(&self, game: &AnyGame, seat: Seat) -> Result<(), Breach> {
        let view = game.view(&self.state, seat);
        let is_same = view == game.view(&self.state, seat);
        require!(is_same, "determinism", "the view of seat {} changed between two calls", seat + 1);
        check_json(&view, |json| game.read_view(json))
    }

    /// Checks that the view is the state, if the entry has the solver or search take it for that.
    pub(super) fn check_unmasked(&self, game: &AnyGame) -> Result<(), Breach> {
        let mut seats = (0..game.seats()).filter(|_| game.meta().is_searchable && self.outcome.is_none());
        let Some(seat) = seats.find(|&seat| game.is_masked(&self.state, seat)) else { return Ok(()) };
        let detail =
            format!("{MASKED}.\n  The view of seat {}: {:?}", seat + 1, game.view(&self.state, seat));
        Err(Breach { law: "masked-view", detail })
    }

    /// Checks what the entry tells search. `is_share` says whether the game is known to be played for shares.
    pub(super) fn check_knowledge(
        &self,
        game: &AnyGame,
        is_share: impl Fn() -> bool,
        dice: &mut Seeded,
    ) -> Result<(), Breach> {
        if self.outcome.is_some() {
            return Ok(());
        }
        for seat in 0..game.seats() {
            let Some(estimate) = game.evaluation(&self.state, seat) else { break };
            let wanted = if estimate.is_finite() { "a share from 0 to 1" } else { "a finite number" };
            let given = format_args!("the evaluation gives seat {} {estimate}", seat + 1);
            let is_fit = (0.0..=1.0).contains(&estimate) || estimate.is_finite() && !is_share();
            require!(is_fit, "evaluation", "{given}, which is not {wanted}");
        }
        let Some(action) = game.playout_policy(&self.state, &self.legal, dice) else { return Ok(()) };
        let is_legal = self.legal.contains(&action);
        require!(is_legal, "playout", "the playout policy picks {action:?}, which is not legal");
        Ok(())
    }

    /// Checks the entry's own features and action numbers.
    pub(super) fn check_encoding(&self, game: &AnyGame, dice: &mut Seeded) -> Result<(), Breach> {
        if self.outcome.is_some() {
            return Ok(());
        }
        let view = game.view(&self.state, self.mover);
        if let Some(features) = game.features(&view) {
            let start = game.initial_state(dice);
            let at_start = if let Status::ToMove(seat) = game.status(&start) {
                game.features(&game.view(&start, seat))
            } else {
                None
            };
            let (count, first) = (features.len(), at_start.map_or(features.len(), |features| features.len()));
            require!(
                count == first,
                "features",
                "this view has {count} features, and the first of a game has {first}"
            );
            require!(
                features.iter().all(|feature| feature.is_finite()),
                "features",
                "a feature is not finite: {features:?}"
            );
        }
        let Some((count, numbers)) = game.action_numbers(&view, &self.legal) else { return Ok(()) };
        for (index, (action, number)) in self.legal.iter().zip(&numbers).enumerate() {
            require!(
                *number < count,
                "action-numbers",
                "`{action}` has the number {number}, which is not below {count}"
            );
            let is_unique = !numbers[..index].contains(number);
            require!(
                is_unique,
                "action-numbers",
                "`{action}` has the number {number}, as another legal action does"
            );
        }
        Ok(())
    }

    pub(super) fn check_imagine(&self, game: &AnyGame, dice: &mut Seeded) -> Result<(), Breach> {
        if self.outcome.is_some() {
            return Ok(());
        }
        let view = game.view(&self.state, self.mover);
        let Some(guess) = game.imagine(&view, dice) else { return Ok(()) };
        let problem = match () {
            () if game.status(&guess) != Status::ToMove(self.mover) => "another seat to move",
            () if game.view(&guess, self.mover) != view => "another view",
            () if legal_actions(game, &guess) != self.legal => "other legal actions",
            () => return Ok(()),
        };
        Err(Breach { law: "imagine", detail: format!("the imagined state {guess:?} has {problem}") })
    }
}

pub(super) fn legal_actions(game: &AnyGame, state: &AnyState) -> Vec<AnyAction> {
    let mut legal = Vec::new();
    game.legal_actions(state, &mut legal);
    legal
}

/// Shares may differ by rounding, as when they are summed in a hash map's order.
pub(super) fn is_same_status(a: &Status, b: &Status) -> bool {
    match (a, b) {
        (Status::Over(a), Status::Over(b)) => a.is_close_to(b),
        _ => a == b,
    }
}

/// The actions that have been found lawful by themselves, by their texts, each with its text as it is compared with an answer.
#[derive(Default)]
pub(super) struct KnownActions(FxHashMap<String, (AnyAction, Rc<str>)>);

impl KnownActions {
    fn check(&mut self, game: &AnyGame, legal: &[AnyAction]) -> Result<(), Breach> {
        let mut texts = FxHashSet::with_capacity_and_hasher(legal.len(), FxBuildHasher);
        for (index, action) in legal.iter().enumerate() {
            let written = action.to_string();
            let known = self
                .0
                .get(&written)
                .filter(|(known, _)| known == action)
                .map(|(_, folded)| Rc::clone(folded));
            let folded = known.clone().unwrap_or_else(|| text::fold(&written).into());
            let is_new = texts.insert(Rc::clone(&folded));
            require!(is_new || !legal[..index].contains(action), "distinct", "{action:?} is listed twice");
            require!(is_new, "text", "{action:?} is written `{written}`, just as another legal action is");
            if known.is_none() {
                let can_be_typed = !text::trim(&written).is_empty() && text::plain(&written) == written;
                require!(can_be_typed, "text", "{action:?} is written {written:?}, which nobody can type");
                check_json(action, |json| game.read_action(json))?;
                if self.0.len() < MAX_KNOWN_ACTIONS {
                    self.0.insert(written, (action.clone(), folded));
                }
            }
        }
        Ok(())
    }
}

fn check_json<T: Eq + Debug + Serialize>(
    value: &T,
    read: impl Fn(&str) -> serde_json::Result<T>,
) -> Result<(), Breach> {
    let back = serde_json::to_string(value).and_then(|json| read(&json));
    require!(back.as_ref().ok() == Some(value), "json", "{value:?} came back from JSON as {back:?}");
    Ok(())
}
