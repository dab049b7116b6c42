//! Who sits where in each game.
//!
//! A schedule never ends, and a tournament plays its first games. After any number of those, the numbers of games that
//! two entrants have had differ by one at most, and so do their turns in any seat. Every other choice is made by lot
//! or by who has met least, and never by an entrant's place in the list. So every table, and every order round it, is
//! equally likely in every game.

pub(super) mod own_tables;
mod round_robin;
mod rounds;
mod seats;

use crate::dice::Seeded;

/// The entrants of one game, in seat order.
pub(crate) type Seating = Vec<usize>;

/// The games among at least as many entrants as seats. A `challenger` is in all of them, as in a gauntlet.
pub(crate) fn schedule(
    entrants: usize,
    seats: usize,
    challenger: Option<usize>,
    seed: u64,
) -> Box<dyn Iterator<Item = Seating> + Send> {
    // Each game has the stream of its number, from 1.
    let mut dice = Seeded::stream(seed, 0);
    if seats == 2 && challenger.is_none() {
        Box::new(std::iter::repeat_with(move || round_robin::double(entrants, &mut dice)).flatten())
    } else {
        Box::new(rounds::Rounds::new(entrants, seats, challenger, dice).flatten())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::schedule;

    fn spread(counts: impl Iterator<Item = u64> + Clone) -> u64 {
        counts.clone().max().unwrap_or(0) - counts.min().unwrap_or(0)
    }

    /// Checks the games and the seats after every game, and gives the gap between the most and the fewest meetings of a pair.
    fn check(entrants: usize, seats: usize, challenger: Option<usize>, games: usize) -> u64 {
        let (mut sat, mut met) = (vec![vec![0; seats]; entrants], vec![vec![0; entrants]; entrants]);
        let others: Vec<_> = (0..entrants).filter(|&entrant| Some(entrant) != challenger).collect();
        for table in schedule(entrants, seats, challenger, games as u64).take(games) {
            assert_eq!((table.len(), HashSet::<&usize>::from_iter(&table).len()), (seats, seats));
            for (seat, &entrant) in table.iter().enumerate() {
                sat[entrant][seat] += 1;
                table.iter().for_each(|&other| met[entrant][other] += 1);
            }
            let played = spread(others.iter().map(|&entrant| met[entrant][entrant]));
            let seated = spread(others.iter().flat_map(|&entrant| sat[entrant].iter().copied()));
            assert!(played <= 1 && seated <= 1, "{entrants} {seats} {challenger:?}: {sat:?}");
            assert!(challenger.is_none_or(|it| table.contains(&it) && spread(sat[it].iter().copied()) <= 1));
        }
        let met = &met;
        spread(others.iter().flat_map(|&a| others.iter().filter(move |&&b| b < a).map(move |&b| met[a][b])))
    }

    #[test]
    fn games_and_seats_always_differ_by_one_at_most_and_meetings_by_few() {
        for entrants in [1, 2, 3, 4, 5, 7, 8, 9, 12, 30, 64] {
            for seats in 1..=entrants.min(8) {
                for games in [11, 100, 435, 1001] {
                    let met = check(entrants, seats, None, games);
                    assert!(met <= if seats == 2 { 1 } else { 5 }, "{entrants} {seats} {games}: {met}");
                }
                check(entrants, seats, Some(entrants / 2), 1001);
            }
        }
    }

    #[test]
    fn a_round_robin_is_exact() {
        for entrants in 2..40 {
            let pairs = entrants * (entrants - 1) / 2;
            assert_eq!(check(entrants, 2, None, pairs), 0, "{entrants}");
            let games: HashSet<_> = schedule(entrants, 2, None, 1).take(2 * pairs).collect();
            assert_eq!(games.len(), 2 * pairs, "each of {entrants} starts once against each other");
        }
    }
}
