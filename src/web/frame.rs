//! One position of a game, as it is sent to the page.

use serde::Serialize;
use serde_json::{Value, json};

use super::error::HttpError;
use crate::erased::AnyGame;
use crate::narration::{Narration, describe_outcome};
use crate::scoring::Scoring;
use crate::teams::Teams;
use crate::{Dice, Game, Record, Seat, Table};

#[derive(Serialize)]
pub(super) struct Frame {
    game: String,
    names: Vec<String>,
    step: usize,
    mover: Option<Seat>,
    /// Whose view this is, or `None` while every hand is covered.
    pub(super) seat: Option<Seat>,
    /// Whether another seat's view could differ.
    is_private: bool,
    text: Option<String>,
    picture: Option<String>,
    /// What the game's own script draws.
    scene: Option<Value>,
    /// What the last action rolled in the open.
    rolls: Vec<u32>,
    /// Who took that action.
    roller: Option<Seat>,
    /// By seat, why each that has been knocked out is.
    out: Vec<Option<String>>,
    /// The choices, if somebody at the screen is to move.
    pub(super) actions: Vec<Value>,
    verdict: Option<String>,
    /// Why the game ended.
    reason: Option<String>,
    shares: Option<Vec<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scores: Option<Vec<f64>>,
}

impl Frame {
    /// The table as `seat` sees it. Unless it `may_look` in that seat's hand, the frame has only what all may see.
    pub(super) fn of(
        table: &Table<AnyGame, impl Dice>,
        names: &[String],
        narration: &Narration,
        seat: Seat,
        may_look: bool,
    ) -> Result<Self, HttpError> {
        let (game, view, event) = (table.game(), table.view(seat), table.last_event(&[]));
        let scene = game.scene(&view).map(|[open, hand]| open.and_then(|open| Ok((open, hand?))));
        let scene = scene.transpose().map_err(HttpError::failed)?;
        // An empty hand has nothing to hide.
        let is_empty_handed =
            scene.as_ref().is_some_and(|(_, hand)| hand.as_array().is_some_and(Vec::is_empty));
        let is_shown = may_look || is_empty_handed || game.meta().is_solvable;
        Ok(Self {
            game: game.name().into(),
            names: names.to_vec(),
            step: table.steps(),
            mover: table.mover(),
            seat: is_shown.then_some(seat),
            is_private: !game.meta().is_solvable && game.seats() > 1,
            text: (is_shown && scene.is_none()).then(|| game.show(&view, names)),
            picture: (is_shown && scene.is_none()).then(|| game.picture(&view, names)).flatten(),
            scene: scene.map(|(open, hand)| json!({ "open": open, "hand": is_shown.then_some(hand) })),
            rolls: event.rolls,
            roller: event.seat,
            out: narration.out.clone(),
            reason: narration.reason.clone(),
            actions: Vec::new(),
            verdict: table.outcome().map(|outcome| describe_outcome(outcome, names, &Teams::of(game))),
            shares: table.outcome().map(|outcome| outcome.shares().to_vec()),
            scores: table.outcome().and_then(|outcome| outcome.scores()).map(Vec::from),
        })
    }

    /// Has the last frame of a finished game say what its fouls cost, under this rule if that is known.
    pub(super) fn count_fouls(&mut self, record: &Record, scoring: Option<Scoring>) {
        let Some(outcome) = record.outcome() else { return };
        if !record.fouls().is_empty() {
            self.reason = self.reason.take().map(|reason| format!("As it was played out: {reason}"));
        }
        self.verdict = Some(record.verdict(outcome, scoring, &self.names));
        let counted = scoring.unwrap_or(Scoring::StandIn).apply(outcome, record.fouls(), &record.body.teams);
        (self.shares, self.scores) = (Some(counted.shares().to_vec()), counted.scores().map(Vec::from));
    }
}
