//! Playing one game to its end, and recording each player's failure as a foul.

use crate::arena::TournamentError;
use crate::arena::protocol::json::illegal;
use crate::erased::{AnyAction, AnyGame};
use crate::players::Random;
use crate::{Fault, Foul, Outcome, Player, PlayerError, Record, Seat, Table, Turn, panics};

/// A player whose first failure is noted as a foul. A random player takes the seat from there on.
struct Refereed<'a> {
    player: &'a mut dyn Player<AnyGame>,
    foul: Option<Foul>,
    on_foul: &'a dyn Fn(&Foul),
}

impl Refereed<'_> {
    fn attempt<T>(
        &mut self,
        seat: Seat,
        step: usize,
        act: impl FnOnce(&mut dyn Player<AnyGame>) -> Result<T, PlayerError>,
    ) -> Option<T> {
        if self.foul.is_some() {
            return None;
        }
        let crashed = |message| Err(PlayerError::new(Fault::Crash, format!("it panicked: {message}")));
        let result = panics::catch(|| act(self.player)).unwrap_or_else(crashed);
        let note = |error: PlayerError| {
            (self.on_foul)(self.foul.insert(Foul { seat, step, kind: error.fault, reason: error.reason }))
        };
        result.map_err(note).ok()
    }
}

impl Player<AnyGame> for Refereed<'_> {
    fn begin(&mut self, game: &AnyGame, seat: Seat) -> Result<(), PlayerError> {
        self.attempt(seat, 0, |player| player.begin(game, seat));
        Ok(())
    }

    fn choose(&mut self, mut turn: Turn<'_, AnyGame>) -> Result<AnyAction, PlayerError> {
        let chosen = self.attempt(turn.seat, turn.event_count() - 1, |player| {
            match player.choose(turn.reborrow())? {
                action if turn.legal.contains(&action) => Ok(action),
                action => Err(illegal(&action.to_string())),
            }
        });
        chosen.map_or_else(|| Random.choose(turn), Ok)
    }

    fn end(&mut self, last: Turn<'_, AnyGame>, outcome: &Outcome) {
        let _ = panics::catch(|| self.player.end(last, outcome));
    }
}

/// Plays game `number` of the tournament with this `seed`.
pub(crate) fn play(
    game: &AnyGame,
    (seed, number): (u64, u64),
    seats: Vec<(&str, &mut dyn Player<AnyGame>)>,
    on_foul: &dyn Fn(&Foul),
) -> Result<Record, TournamentError> {
    let (names, mut players): (Vec<_>, Vec<_>) = seats
        .into_iter()
        .map(|(name, player)| (name.to_owned(), Refereed { player: &mut *player, foul: None, on_foul }))
        .unzip();
    let failed = |problem: String| TournamentError::Game { number, problem };
    let played = panics::catch(|| {
        let mut table = Table::on_stream(game.clone(), seed, number);
        table.play(&mut players).map(|_| table)
    });
    let table = played.map_err(failed)?.map_err(|error| failed(error.to_string()))?;
    let mut record = table.record(&names).map_err(|error| failed(error.to_string()))?;
    record.body.number = Some(number);
    record.body.fouls = players.into_iter().filter_map(|player| player.foul).collect();
    record.body.fouls.sort_by_key(|foul| foul.step);
    Ok(record)
}
