//! What each browser is shown of a game.

use serde_json::{Value, json};

use super::Session;
use crate::erased::AnyAction;
use crate::scoring::Scoring;
use crate::web::error::HttpError;
use crate::web::frame::Frame;
use crate::web::role::Role;

impl Session {
    /// With `uncover`, people who share a screen are shown the mover's hand.
    pub(in crate::web) fn show(&self, role: Role, uncover: bool) -> Result<Value, HttpError> {
        let (_, log) = self.logs.iter().find(|(other, _)| *other == role).expect("every role has a log");
        let (own_seats, mover) = (role.seats(&self.people), self.mover_for(role));
        let seat = mover.or(own_seats.first().copied()).unwrap_or(0);
        let may_look = own_seats.len() == 1 || self.is_over() || (uncover && mover.is_some());
        let mut frame = Frame::of(&self.table, &self.names, &log.narration, seat, may_look)?;
        if mover.is_some() && frame.seat == mover {
            let offer = |action: &AnyAction| json!({ "text": action.to_string(), "action": action });
            frame.actions = self.table.legal_actions().iter().map(offer).collect();
        }
        if self.is_over() && !self.fouls.is_empty() {
            frame.count_fouls(&self.record()?, Some(Scoring::Redistribute));
        }
        let moves = log.moves(|other| self.is_over() || (may_look && other == seat));
        Ok(json!({
            "frame": frame,
            "people": self.people,
            "own_seats": own_seats,
            "left": self.left,
            "fouls": self.fouls,
            "undos": self.undos,
            "undo": self.last_move_of(role).map(|(to, seat)| json!({ "to": to, "seat": seat })),
            "proposal": self.proposal,
            "log": moves.iter().map(|told| &told.line).collect::<Vec<_>>(),
            "moves": moves,
            "hints": self.has_hints,
            "rules": self.game().meta().about,
        }))
    }
}
