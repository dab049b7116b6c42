use proptest::prelude::*;
use tabletop::Dice;
use tabletop::dice::{Glibc, Script, ScriptError, Seeded};

use crate::seeded;

fn rolls(mut dice: impl Dice, faces: u32, count: usize) -> Vec<u32> {
    (0..count).map(|_| dice.roll(faces)).collect()
}

#[test]
fn the_first_rolls_after_srand_333() {
    let rolls = format!("{:?}", rolls(Glibc::new(333), 6, 24));
    insta::assert_snapshot!(rolls, @"[5, 4, 4, 3, 3, 4, 5, 2, 3, 6, 5, 2, 4, 1, 5, 5, 3, 3, 6, 4, 4, 3, 4, 2]");
}

#[test]
fn glibc_reads_seed_0_as_1() {
    assert_eq!(Glibc::new(0).roll(u32::MAX) - 1, 1_804_289_383);
    assert_eq!(rolls(Glibc::new(0), 1000, 50), rolls(Glibc::new(1), 1000, 50));
}

/// What a seed means is a promise: this snapshot must never change.
#[test]
fn the_seeded_stream() {
    let mut dice = Seeded::new(1);
    let mixed = [1, 2, 2, 6, 6, 35, 63, 64, 1000, u32::MAX].map(|faces| dice.roll(faces));
    insta::assert_snapshot!(format!(
        "d6: {:?}\nstream 7: {:?}\nmixed: {mixed:?}\ndraw: {}\nweighted: {}",
        rolls(Seeded::new(1), 6, 50),
        rolls(Seeded::stream(1, 7), 6, 10),
        dice.draw(52),
        dice.weighted(&[5, 0, 9, 100, 3]),
    ));
}

/// Pearson's statistic, as a multiple of its mean for a fair sampler.
fn chi_squared_ratio(weights: &[u32], mut sample: impl FnMut() -> usize) -> f64 {
    let (total, mut counts) = (weights.iter().sum::<u32>(), vec![0.0; weights.len()]);
    (0..total * 500).for_each(|_| counts[sample()] += 1.0);
    let term = |(count, &weight): (&f64, &u32)| {
        (count - 500.0 * f64::from(weight)).powi(2) / (500.0 * f64::from(weight))
    };
    counts.iter().zip(weights).map(term).sum::<f64>() / (weights.len() - 1) as f64
}

#[test]
fn seeded_dice_are_fair_singly_and_in_pairs() {
    let mut dice = Seeded::new(3);
    for faces in [6, 7, 35, 63, 64, 100] {
        assert!(chi_squared_ratio(&vec![1; faces], || dice.draw(faces as u32) as usize) < 3.0, "{faces}");
    }
    assert!(
        chi_squared_ratio(&[1; 216], || (36 * dice.draw(6) + 6 * dice.draw(6) + dice.draw(6)) as usize) < 1.3
    );
    let weights = [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1];
    assert!(chi_squared_ratio(&weights, || dice.weighted(&weights)) < 3.0);
}

#[test]
fn a_script_reports_what_it_could_not_answer() {
    let finish = |values: &[u32]| {
        let mut dice = Script::new(values.iter().copied());
        assert!((1..=6).contains(&dice.roll(6)));
        assert_eq!(dice.weighted(&[0, 1]), 1);
        dice.finish()
    };
    assert_eq!(finish(&[6, 1]), Ok(()));
    assert_eq!(finish(&[6]), Err(ScriptError::Exhausted));
    assert_eq!(finish(&[7, 1]), Err(ScriptError::Impossible(7)));
    assert_eq!(finish(&[6, 0]), Err(ScriptError::Impossible(0)));
    assert_eq!(finish(&[6, 1, 2, 2]), Err(ScriptError::Unused(2)));
}

fn throws_equal_rolls(mut dice: impl Dice + Clone, before: u32, count: u32, faces: u32, times: u64) {
    (0..before).for_each(|_| _ = dice.roll(6));
    let (mut plain, mut sums) = (dice.clone(), Vec::new());
    dice.throw_many(count, faces, times, |sum| sums.push(sum));
    assert_eq!(sums, (0..times).map(|_| (0..count).map(|_| plain.roll(faces)).sum()).collect::<Vec<u32>>());
    assert_eq!(rolls(dice, 6, 30), rolls(plain, 6, 30));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn many_throws_are_the_rolls_one_by_one(
        seed: u32,
        before in 0..30u32,
        (count, faces) in prop_oneof![Just((2, 6)), (0..5u32, 1..70u32)],
        times in 0..3000u64,
    ) {
        throws_equal_rolls(Seeded::new(seed.into()), before, count, faces, times);
        throws_equal_rolls(Glibc::new(seed), before, count, faces, times);
    }
}
