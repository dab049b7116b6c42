//! The schedule for two seats, in which everybody meets everybody before any pair meets again.

use super::Seating;
use crate::dice::Seeded;

/// Games in which each entrant starts once against each other. The first half is a single round robin.
pub(super) fn double(entrants: usize, dice: &mut Seeded) -> Vec<Seating> {
    let (names, rounds) = (dice.shuffled(0..entrants), rounds(entrants));
    let mut games = Vec::new();
    // The second half takes the rounds backwards, which keeps the counts as even as the first half does.
    let halves =
        rounds.iter().map(|round| (round, [0, 1])).chain(rounds.iter().rev().map(|round| (round, [1, 0])));
    for (round, seats) in halves {
        let seating = |game: usize| seats.iter().map(|&seat| names[round[game][seat]]).collect();
        games.extend(dice.shuffled(0..round.len()).into_iter().map(seating));
    }
    games
}

/// Every pair once, in rounds that have nobody twice.
///
/// Walecki's construction splits the pairs into cycles through all the entrants. In a cycle each entrant starts against
/// the next, so everybody has each seat once. Every other game of a cycle makes a round.
fn rounds(entrants: usize) -> Vec<Vec<[usize; 2]>> {
    let (ring, mut rounds) = (entrants - 1, Vec::new());
    for start in 0..entrants / 2 {
        // One entrant is in the middle, and a cycle zigzags across the ring of the others.
        let stop = |place: usize| match place % entrants {
            0 => ring,
            place if place % 2 == 0 => (start + place / 2) % ring,
            place => (start + ring - place / 2) % ring,
        };
        let round = |places: std::ops::Range<usize>| {
            places.step_by(2).map(|place| [stop(place), stop(place + 1)]).collect()
        };
        rounds.push(round(0..ring));
        if entrants % 2 == 1 {
            rounds.push(round(ring..entrants));
        }
        // With an even number of entrants, half of the last cycle is all that is left.
        if 2 * start + 2 != entrants {
            rounds.push(round(1..entrants));
        }
    }
    rounds
}
