//! Taking a move back, with the consent of the people at other screens.

use serde::Serialize;

use super::Session;
use crate::Seat;
use crate::record::Undo;
use crate::web::error::HttpError;
use crate::web::limits::MAX_UNDOS;
use crate::web::role::Role;

/// An undo that somebody has asked for. The machines wait for the answer, and it lapses if a person moves.
#[derive(Serialize)]
pub(super) struct Proposal {
    seat: Seat,
    /// How many actions would be left.
    to: usize,
    /// Those who have still to agree.
    awaited: Vec<Seat>,
    refused_by: Option<Seat>,
}

impl Session {
    /// How many actions came before the last that `role` took, and the seat of that one, if it can be taken back.
    pub(super) fn last_move_of(&self, role: Role) -> Option<(usize, Seat)> {
        // The end has shown every hand, and the other people must not be asked to play on so.
        let has_shown_hands = self.is_over() && !self.game().meta().is_solvable && self.people.len() > 1;
        let own = if has_shown_hands { Vec::new() } else { self.seats_of(role) };
        self.table
            .history
            .steps()
            .map(|(seat, ..)| seat)
            .enumerate()
            .filter(|(_, seat)| own.contains(seat))
            .last()
    }

    pub(in crate::web) fn awaits_consent(&self) -> bool {
        self.proposal.as_ref().is_some_and(|open| open.refused_by.is_none())
    }

    /// Asks to go back `to` this step, or agrees to that.
    pub(in crate::web) fn undo(&mut self, role: Role, to: usize) -> Result<(), HttpError> {
        let own = self.own_seats_for_undo(role)?;
        let mut proposal = match self.proposal.take_if(|open| open.to == to && open.refused_by.is_none()) {
            Some(open) => open,
            None => {
                let last = self.last_move_of(role).filter(|&(step, _)| step == to);
                let (_, seat) = last.ok_or_else(|| {
                    HttpError::conflict("that is not the step of your last move, or it cannot be taken back")
                })?;
                let awaited = self.playing().into_iter().filter(|&other| !self.is_out(other)).collect();
                Proposal { seat, to, awaited, refused_by: None }
            }
        };
        proposal.awaited.retain(|seat| !own.contains(seat));
        if !proposal.awaited.is_empty() {
            self.proposal = Some(proposal);
            return Ok(());
        }
        let earlier = self.table.history.clone();
        self.undos.push(Undo { seat: proposal.seat, step: to, actions: earlier.len() - to });
        let steps = self.fouls.iter_mut().map(|foul| &mut foul.step);
        steps.chain(self.undos.iter_mut().map(|undo| &mut undo.step)).for_each(|step| *step = to.min(*step));
        self.play_again(&earlier, to)
    }

    /// Refuses the undo that is asked for, or withdraws it.
    pub(in crate::web) fn refuse_undo(&mut self, role: Role) -> Result<(), HttpError> {
        let own = self.own_seats_for_undo(role)?;
        self.proposal.take_if(|open| own.contains(&open.seat));
        self.proposal.iter_mut().for_each(|open| open.refused_by = own.first().copied());
        Ok(())
    }

    fn own_seats_for_undo(&self, role: Role) -> Result<Vec<Seat>, HttpError> {
        match self.seats_of(role) {
            own if own.is_empty() => Err(HttpError::forbidden("only a player has a say in an undo")),
            _ if self.undos.len() >= MAX_UNDOS => {
                Err(HttpError::too_large(format!("a game in the page has at most {MAX_UNDOS} undos")))
            }
            own => Ok(own),
        }
    }
}
