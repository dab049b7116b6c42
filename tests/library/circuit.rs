use proptest::prelude::*;
use tabletop::analysis::Workers;
use tabletop::dice::{Glibc, Seeded};
use tabletop::games::circuit::{self, BoardCircuit, IntervalError, Landings, most_landings, roll_n_dice};
use tabletop::laws::Laws;
use tabletop::players::Random;
use tabletop::{Bounded, Dice, Table};

use crate::{assert_near, seeded};

/// The spots landed on, through the generic runner.
fn laps(board: BoardCircuit, count: u64, mut dice: impl Dice) -> Vec<usize> {
    let mut spots = Vec::new();
    for _ in 0..count {
        let mut table = Table::with_dice(board, &mut dice, 0);
        table.play_observed(&mut [Random], |table| spots.extend(board.landing(table.state()))).unwrap();
    }
    spots
}

#[test]
fn the_laws_hold() {
    Laws::new(circuit::entry())
        .vary("sides", 1..=6)
        .vary("cells", 1..=12)
        .vary("dice", 1..=4)
        .vary("faces", 1..=8)
        .always("no landing is past the last spot", |board, state| {
            board.landing(state).is_none_or(|spot| spot <= board.spots())
        })
        .each_step("the piece moves by its throw", |board, step| {
            let to = board.landing(step.before).unwrap_or(0) + step.rolls.iter().sum::<u32>() as usize;
            board.landing(step.after) == (to <= board.spots()).then_some(to)
        })
        .sometimes("a landing on the last spot", |board, state| board.landing(state) == Some(board.spots()))
        .deny("warnings")
        .assert();
}

#[test]
fn the_first_two_laps_after_srand_333() {
    assert_eq!(laps(BoardCircuit::default(), 2, Glibc::new(333)), [9, 16, 23, 30, 39, 5, 15, 21, 31, 38]);
    assert_eq!(roll_n_dice(4, 6, &mut Glibc::new(333)), 16);
    assert_eq!(roll_n_dice(0, 6, &mut Glibc::new(333)), 0);
}

#[test]
fn a_landing_on_the_last_spot_counts_and_one_past_it_does_not() {
    let by_threes =
        |cells| laps(BoardCircuit::new(1, cells).unwrap().with_dice(3, 1).unwrap(), 1, Seeded::new(0));
    assert_eq!((by_threes(6), by_threes(5)), (vec![3, 6], vec![3]));
}

#[test]
fn a_board_knows_its_size_and_its_longest_lap() {
    let board = BoardCircuit::new(3, 5).unwrap();
    assert_eq!((board.sides(), board.cells(), board.spots()), (3, 5, 15));
    assert_eq!(board.steps_left(Table::new(board, 0).state()), Some(8), "eight throws of 2");
}

#[test]
fn most_landings_refuses_an_empty_or_stray_interval() {
    let (from, to) = (2, 1);
    assert_eq!(most_landings(&[1, 2, 3], from..=to), Err(IntervalError::Empty(from..=to)));
    assert_eq!(most_landings(&[1, 2, 3], 1..=3), Err(IntervalError::OutOfRange(1..=3, 3)));
    assert!(most_landings::<u64>(&[], 0..=0).is_err());
}

#[test]
fn the_exact_chances() {
    let chances = BoardCircuit::new(6, 12).unwrap().chances().unwrap();
    for (spot, chance) in [(1, 0.0), (7, 0.182_227_366), (13, 0.124_703_575), (16, 0.148_354_627)] {
        assert_near(chances[spot - 1], chance, 5e-10);
    }
    let best = (0..6).map(|side| most_landings(&chances, 12 * side..=12 * side + 11).unwrap() + 1);
    assert_eq!(best.collect::<Vec<_>>(), [7, 16, 26, 43, 51, 61]);
    assert_near(BoardCircuit::new(1, 500).unwrap().chances().unwrap()[499], 1.0 / 7.0, 1e-12);
    assert!(BoardCircuit::new(1, 10_000_000).unwrap().with_dice(1000, 1000).unwrap().chances().is_err());
}

#[test]
fn simulations_agree_with_the_exact_chances_on_any_number_of_threads() {
    for (dice, faces) in [(2, 6), (3, 4), (1, 100)] {
        let board = BoardCircuit::new(3, 9).unwrap().with_dice(dice, faces).unwrap();
        let count = 2 * board.laps_in_batch() + 5;
        let landings = Landings::simulate(board, count, 1, Workers::new(1));
        assert_eq!(landings.by_spot(), Landings::simulate(board, count, 1, Workers::new(3)).by_spot());
        for (&landed, chance) in landings.by_spot().iter().zip(board.chances().unwrap()) {
            assert_near(landed as f64 / count as f64, chance, 4.0 * (chance / count as f64).sqrt());
        }
    }
}

#[test]
fn limits_are_refused_at_once() {
    assert!(BoardCircuit::new(1000, 10_000).is_ok());
    for (sides, cells) in [(0, 1), (1, 0), (20_000_000, 20_000_000), (usize::MAX, 2)] {
        assert!(BoardCircuit::new(sides, cells).is_err());
    }
}

#[test]
fn the_chart_has_a_cell_and_an_error_bar_for_each_spot_up_to_a_limit() {
    for (sides, cells, marks) in [(4, 10, 40), (1, 1, 1), (2, 5, 10), (1000, 720, 720)] {
        let board = BoardCircuit::new(sides, cells).unwrap();
        let svg = circuit::svg(&board, Some(&Landings::simulate(board, 3, 1, Workers::new(1)))).unwrap();
        assert_eq!((svg.matches("<polygon").count(), svg.matches("h6m-3 0V").count()), (marks, marks));
        assert!(!svg.contains("NaN") && !svg.contains("inf"));
    }
}

fn tuned_equals_generic(board: BoardCircuit, count: u64, dice: impl Dice + Clone) {
    let (mut tuned, mut generic) = (dice.clone(), dice);
    let mut landings = Landings::new(board);
    landings.add_laps(count / 3, &mut tuned);
    landings.add_laps(count - count / 3, &mut tuned);
    let mut counts = vec![0; board.spots()];
    laps(board, count, &mut generic).into_iter().for_each(|spot| counts[spot - 1] += 1);
    assert_eq!(landings.by_spot(), counts);
    assert_eq!(tuned.roll(1 << 30), generic.roll(1 << 30), "they took different numbers of rolls");
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_tuned_laps_equal_the_generic_runner(
        seed: u32,
        (sides, cells) in (1..7usize, 1..20usize),
        (dice, faces) in prop_oneof![Just((2, 6)), (1..5u32, 1..12u32), (1..3u32, 50..300u32)],
        count in 0..1500u64,
    ) {
        let board = BoardCircuit::new(sides, cells).unwrap().with_dice(dice, faces).unwrap();
        tuned_equals_generic(board, count, Glibc::new(seed));
        tuned_equals_generic(board, count, Seeded::new(seed.into()));
    }

    #[test]
    fn most_landings_agrees_with_a_naive_search(landings in prop::collection::vec(0..4u64, 1..20), from in 0..20usize, to in 0..20usize) {
        let naive = landings.get(from..=to).filter(|_| from <= to).map(|cells| {
            from + cells.iter().position(|count| cells.iter().all(|other| other <= count)).unwrap()
        });
        prop_assert_eq!(most_landings(&landings, from..=to).ok(), naive);
    }
}
