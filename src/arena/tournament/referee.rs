//! Playing one game to its end, and recording each player's failure as a foul.

use crate::arena::TournamentError;
use crate::erased::{AnyAction, AnyGame};
use crate::referee::Refereed;
use crate::{Draws, Foul, Player, Record, Table, game_number, panics};

/// Plays game `number`, with the dice of that `stream` of the `seed`. It begins with `opening` random actions.
pub(crate) fn play(
    game: &AnyGame,
    (seed, stream, number): (u64, u64, u64),
    (opening, draw_after): (usize, Option<usize>),
    seats: Vec<(&str, &mut dyn Player<AnyGame>)>,
    on_foul: &dyn Fn(&Foul),
) -> Result<Record, TournamentError> {
    let names: Vec<_> = seats.iter().map(|(name, _)| name.to_string()).collect();
    let mut players = Vec::new();
    for (_, player) in seats {
        players.push(Refereed::new(player, opening, on_foul, AnyAction::to_string));
    }
    game_number::set(number);
    let failed = |problem: String| TournamentError::Game { number, problem };
    let played = panics::catch(|| {
        let mut table = Table::on_stream(game.clone(), seed, stream)
            .draws(draw_after.into_iter().fold(game.draws(), Draws::after));
        table.play(&mut players).map(|_| table)
    });
    let table = played.map_err(failed)?.map_err(|error| failed(format!("{error}{}", error.advice())))?;
    let mut record = table.record(&names).map_err(|error| failed(error.to_string()))?;
    (record.body.number, record.body.fixed_course) = (Some(number), table.fixed_course());
    record.body.fouls = players.into_iter().filter_map(|player| player.foul).collect();
    record.body.fouls.sort_by_key(|foul| foul.step);
    Ok(record)
}
