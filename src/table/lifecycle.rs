//! What every loop that plays a game does with its players: it begins them, and tells them of the end.

use crate::dice::Seeded;
use crate::player::Past;
use crate::{Game, Outcome, PlayError, Player, Turn};

const BAD_OUTCOME: PlayError =
    PlayError::Rules("the outcome is not one share from 0 to 1 for each seat, or its scores are invalid");

#[inline(always)]
pub(crate) fn begin<G: Game>(game: &G, players: &mut [impl Player<G>]) -> Result<(), PlayError> {
    if players.len() != game.seats() {
        return Err(PlayError::Seats { seats: game.seats(), players: players.len() });
    }
    let mut seated = players.iter_mut().enumerate();
    seated.try_for_each(|(seat, player)| {
        player.begin(game, seat).map_err(|error| PlayError::Player { seat, error })
    })
}

#[inline(always)]
pub(crate) fn end<G: Game>(
    (game, state, past): (&G, &G::State, Past<'_, G::Action>),
    outcome: &Outcome,
    players: &mut [impl Player<G>],
    seat_dice: &mut [Seeded],
) -> Result<(), PlayError> {
    if !outcome.suits(seat_dice.len()) {
        return Err(BAD_OUTCOME);
    }
    for (seat, (player, dice)) in players.iter_mut().zip(seat_dice).enumerate() {
        let view = &game.view(state, seat);
        player.end(
            Turn {
                game,
                seat,
                view,
                legal: &[],
                dice,
                deadline: None,
                is_watched: false,
                past,
                state: None,
                repetitions: None,
            },
            outcome,
        );
    }
    Ok(())
}
