//! Who sits where, as the journals and the players show it.

use std::collections::BTreeMap;
use std::sync::Mutex;

use tabletop::Turn;
use tabletop::analysis::{Simulation, Workers};
use tabletop::arena::read_games;

use super::contest::{Contest, Ending};
use super::{Journals, tournament};

/// Checks that each of this number of seatings occurs, about as often as chance would have it or more evenly.
#[track_caller]
fn assert_even<T: Ord + std::fmt::Debug>(seatings: impl IntoIterator<Item = T>, possible: usize) {
    let mut counts = BTreeMap::new();
    seatings.into_iter().for_each(|seating| *counts.entry(seating).or_insert(0.0) += 1.0);
    let (mean, degrees) = (counts.values().sum::<f64>() / possible as f64, possible as f64 - 1.0);
    let chi_square: f64 = counts.values().map(|count| (count - mean) * (count - mean) / mean).sum();
    assert!(counts.len() == possible && chi_square < degrees + 4.0 * (2.0 * degrees).sqrt(), "{counts:?}");
}

#[test]
fn every_table_and_order_is_as_likely_in_a_tournament_a_gauntlet_a_shard_and_the_first_games() {
    let mut journals = Journals::new();
    for (entrants, seats, is_gauntlet, possible) in [
        (2, 2, false, 2),
        (4, 2, false, 12),
        (4, 2, true, 6),
        (3, 3, false, 6),
        (7, 3, false, 210),
        (4, 4, false, 24),
        (5, 3, true, 36),
    ] {
        let (game, games) = (Contest::even(Ending::Win, seats), 30 * possible);
        let mut seatings = |shards| {
            let plain = tournament(&game, &vec![0; entrants], games as u64, 1).shard(1, shards);
            let journal = journals.hold(if is_gauntlet { plain.gauntlet("0") } else { plain }).1;
            Vec::from_iter(read_games(journal).unwrap().map(|record| record.unwrap().players().to_vec()))
        };
        let whole = seatings(1);
        assert_even(&whole, possible);
        assert_even(&whole[..games / 2], possible);
        assert_even(seatings(2), possible);
    }
}

/// The players of each game of a rotated simulation, by seat.
fn rotated(ending: Ending, seats: usize, games: u64) -> Vec<Vec<usize>> {
    let moves = &Mutex::new(Vec::new());
    let player = |index| {
        move |_: Turn<Contest>| {
            moves.lock().unwrap().push(index);
            0
        }
    };
    let simulation =
        Simulation::new(Contest::even(ending, seats), games).rotate(true).workers(Workers::new(1));
    simulation.run(1, || (0..seats).map(player).collect()).unwrap();
    moves.lock().unwrap().chunks(seats).map(Vec::from).collect()
}

#[test]
fn rotation_goes_through_every_order_and_gives_everybody_each_seat_in_turn() {
    assert_eq!(rotated(Ending::Win, 2, 3), [[0, 1], [1, 0], [0, 1]]);
    for (ending, seats, orders) in [
        (Ending::Win, 3, 6),
        (Ending::Win, 4, 24),
        (Ending::Win, 6, 720),
        (Ending::Teams, 4, 8),
        (Ending::Teams, 6, 72),
    ] {
        let seatings = rotated(ending, seats, 2 * orders as u64);
        seatings.chunks(orders).for_each(|cycle| assert_even(cycle, orders));
        for round in seatings.chunks(seats) {
            assert_even(round.iter().flat_map(|seating| seating.iter().enumerate()), seats * seats);
        }
        let are_partners =
            |seating: &Vec<usize>| seating.iter().step_by(2).all(|player| player % 2 == seating[0] % 2);
        assert_eq!(seatings.iter().all(are_partners), ending == Ending::Teams);
    }
    // Far fewer games than orders are still a fair sample: here, of who sits in the last three seats.
    assert_even(rotated(Ending::Win, 8, 4000).iter().map(|seating| &seating[5..]), 8 * 7 * 6);
}
