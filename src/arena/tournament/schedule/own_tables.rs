//! The tables at which a player partners itself, in a game where all the seats are partners.

use super::Seating;
use crate::dice::Seeded;

/// Spreads tables of each of `players` among the `mixed` ones, so that each has itself as a partner as often as any one
/// of the other entrants.
pub(in crate::arena::tournament) fn add(
    mut mixed: impl Iterator<Item = Seating> + Send,
    players: Vec<usize>,
    (entrants, seats): (usize, usize),
    is_gauntlet: bool,
    seed: u64,
) -> impl Iterator<Item = Seating> + Send {
    // Each player is due an own table whenever the mixed ones have had as many pairs as the whole field has.
    // In a gauntlet only the challenger's pairs count.
    let pairs_among = |count: usize| if is_gauntlet { count - 1 } else { count * (count - 1) / 2 };
    let (pairs, gain) = (pairs_among(entrants), players.len() * pairs_among(seats));
    let (mut dice, mut waiting, mut due) = (Seeded::for_seat(seed, 0, 0), Vec::new(), 0);
    std::iter::from_fn(move || {
        if due < pairs || players.is_empty() {
            due += gain;
            return mixed.next();
        }
        due -= pairs;
        if waiting.is_empty() {
            waiting = dice.shuffled(players.iter().copied());
        }
        waiting.pop().map(|player| vec![player; seats])
    })
}

#[cfg(test)]
mod tests {
    use super::super::schedule;
    use super::add;

    #[test]
    fn a_player_partners_itself_as_often_as_any_other_unless_it_is_left_out() {
        for (entrants, seats, challenger) in
            [(2, 2, None), (5, 2, None), (5, 3, None), (6, 4, None), (5, 3, Some(0))]
        {
            let (mixed, own) = (
                schedule(entrants, seats, challenger, 1),
                if challenger.is_some() { 1 } else { entrants - 1 },
            );
            let tables = Vec::from_iter(
                add(mixed, (0..own).collect(), (entrants, seats), challenger.is_some(), 1).take(3000),
            );
            let alone = |player| tables.iter().filter(|table| **table == vec![player; seats]).count();
            let with =
                |other| tables.iter().filter(|table| table.contains(&0) && table.contains(&other)).count();
            assert!((1..entrants).all(|other| with(other).abs_diff(alone(0)) <= 5), "{entrants} {seats}");
            assert!((0..own).all(|player| alone(player).abs_diff(alone(0)) <= 1) && alone(entrants - 1) == 0);
        }
    }
}
