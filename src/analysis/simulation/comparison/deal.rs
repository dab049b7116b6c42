//! One deal of a comparison: the same luck, played from every seating.

use crate::analysis::SimulationError;
use crate::analysis::simulation::hooks::{Hooks, Kept};
use crate::dice::Seeded;
use crate::referee::Refereed;
use crate::scoring::Scoring;
use crate::teams::Teams;
use crate::{Draws, Foul, Game, Outcome, PlayError, Player, Seat, Table, game_number};

/// How many games a deal takes. In a game without rivals, each of the two has a table to itself.
pub(super) fn games_in_deal(seats: usize, teams: &Teams) -> u64 {
    let rivals = |seat| (0..seats).filter(|&other| !teams.are_together(seat, other)).count() as u64;
    if teams.has_rivals(seats) { (0..seats).map(rivals).sum() } else { 2 }
}

/// The player in each seat, for each game of a deal. Players 0 and 1 take every pair of rival seats, and the others
/// sit in an order that is drawn for the deal.
fn seatings(seats: usize, teams: &Teams, mut dice: Seeded) -> Vec<Vec<usize>> {
    if !teams.has_rivals(seats) {
        return vec![vec![0; seats], vec![1; seats]];
    }
    let others = dice.shuffled(2..seats);
    let seating = |pair: usize| {
        let mut seating = others.clone();
        seating.insert(pair / seats, 1);
        seating.insert(pair % seats, 0);
        seating
    };
    let are_rivals = |seating: &Vec<usize>| {
        let seat_of = |player| seating.iter().position(|&other| other == player).unwrap_or(0);
        !teams.are_together(seat_of(0), seat_of(1))
    };
    (0..seats * (seats - 1)).map(seating).filter(are_rivals).collect()
}

/// A finished game, as it counts after its fouls.
pub(crate) struct Played {
    pub(super) number: u64,
    pub(super) seating: Vec<usize>,
    pub(super) outcome: Outcome,
    pub(super) fouls: Vec<Foul>,
    /// As [`Table::fixed_course`] gives it.
    pub(super) course: Option<u32>,
    /// Whether a limit on its actions ended it.
    pub(super) is_drawn: bool,
}

/// Plays a deal from every seating. In a game without rivals, `players` has the two once for each seat.
pub(super) fn play<G: Game>(
    game: &G,
    teams: &Teams,
    (opening, draws, hooks): (usize, &Draws, Hooks),
    (seed, deal): (u64, u64),
    players: &mut [impl Player<G>],
) -> Result<Vec<Played>, SimulationError> {
    let seats = game.seats();
    let mut play = |number, seating: Vec<usize>| {
        game_number::set(number);
        let mut unseated: Vec<_> = players.iter_mut().map(Some).collect();
        let stride = if teams.has_rivals(seats) { 0 } else { 2 };
        let seated = (0..seats).filter_map(|seat| unseated[stride * seat + seating[seat]].take());
        let referee = |player| Refereed::new(player, opening, &|_| {}, |action| format!("{action:?}"));
        let mut refereed: Vec<_> = seated.map(|player| referee(player as _)).collect();
        let (outcome, table) = play_game(game, draws, (seed, deal), &mut refereed)
            .map_err(|error| SimulationError { number, error, seating: seating.clone() })?;
        let fouls: Vec<_> = refereed.into_iter().filter_map(|player| player.foul).collect();
        let (history, drawn_after) = (&table.history, table.watch.drawn_after());
        if let Some(keep) = hooks.keep {
            keep(Kept { seating: &seating, history, outcome: Some(&outcome), drawn_after, fouls: &fouls });
        }
        let outcome = Scoring::Redistribute.apply(&outcome, &fouls, teams);
        Ok(Played {
            number,
            seating,
            outcome,
            fouls,
            course: table.fixed_course(),
            is_drawn: drawn_after.is_some(),
        })
    };
    each_seating(seats, teams, seed, deal, &mut play)
}

fn each_seating(
    seats: usize,
    teams: &Teams,
    seed: u64,
    deal: u64,
    play: &mut dyn FnMut(u64, Vec<usize>) -> Result<Played, SimulationError>,
) -> Result<Vec<Played>, SimulationError> {
    // The dice of a seat that the table lacks are used for nothing else.
    let seatings = seatings(seats, teams, Seeded::for_seat(seed, deal, seats));
    (deal * seatings.len() as u64 + 1..)
        .zip(seatings)
        .map(|(number, seating)| play(number, seating))
        .collect()
}

/// Gives each turn of each seat dice of its own. Otherwise one extra roll would shift all the luck that follows it.
fn play_game<G: Game>(
    game: &G,
    draws: &Draws,
    (seed, deal): (u64, u64),
    players: &mut [Refereed<'_, G>],
) -> Result<(Outcome, Table<G>), PlayError> {
    let (mut turns, mut last_mover) = (vec![0; game.seats()], None::<Seat>);
    let mut table = Table::on_stream(game.clone(), seed, deal).draws(draws.clone());
    let outcome = table.play_with(players, |table| {
        if let Some(seat) = table.mover().filter(|&seat| last_mover.replace(seat) != Some(seat))
            && let Some(turn) = turns.get_mut(seat)
        {
            *turn += 1;
            table.dice = Seeded::for_turn(seed, deal, seat, *turn);
        }
    })?;
    Ok((outcome, table))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::{Seeded, Teams, games_in_deal, seatings};

    #[test]
    fn the_two_take_every_pair_of_seats_and_over_many_deals_every_order_comes() {
        let teams = &Teams::default();
        for (seats, orders) in [(1, 2), (2, 2), (3, 6), (4, 24), (5, 120)] {
            let places =
                |seating: &Vec<usize>| [0, 1].map(|player| seating.iter().position(|&other| other == player));
            let pairs: HashSet<_> = seatings(seats, teams, Seeded::new(1)).iter().map(places).collect();
            assert_eq!(pairs.len() as u64, games_in_deal(seats, teams));
            let all: HashSet<_> =
                (0..100).flat_map(|deal| seatings(seats, teams, Seeded::new(deal))).collect();
            assert_eq!(all.len(), orders);
        }
    }
}
