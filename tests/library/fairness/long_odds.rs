//! Results that are rare, and so may not have been seen yet.

use tabletop::analysis::{Comparison, ComparisonVerdict, Simulation, Workers};
use tabletop::laws::Laws;
use tabletop::{Dice, Entry, Game, Outcome, Playable, Seat, Status, Turn};

use super::Coverage;

/// Each seat takes a sure point, or a gamble that is worth two.
#[derive(Clone)]
pub(super) struct Gamble {
    pub(super) seats: usize,
    pub(super) odds: u32,
    /// The faces of a die that changes nothing, but can make the game too large to list.
    pub(super) clutter: u32,
}

impl Game for Gamble {
    type State = Vec<u32>;
    type Action = bool;
    type View = Vec<u32>;

    fn seats(&self) -> usize {
        self.seats
    }

    fn initial_state(&self, _: &mut impl Dice) -> Vec<u32> {
        Vec::new()
    }

    fn status(&self, scores: &Vec<u32>) -> Status {
        if scores.len() < self.seats {
            Status::ToMove(scores.len())
        } else {
            Status::Over(Outcome::from_scores(scores.clone()))
        }
    }

    fn legal_actions(&self, scores: &Vec<u32>, out: &mut Vec<bool>) {
        out.extend([false, true].into_iter().filter(|_| scores.len() < self.seats));
    }

    fn apply(&self, scores: &mut Vec<u32>, gambles: bool, dice: &mut impl Dice) {
        dice.roll(self.clutter);
        scores.push(if gambles { 2 * self.odds * dice.weighted(&[self.odds - 1, 1]) as u32 } else { 1 });
    }

    fn view(&self, scores: &Vec<u32>, _: Seat) -> Vec<u32> {
        scores.clone()
    }
}

pub(super) fn sure_and_gambler() -> Vec<impl Fn(Turn<Gamble>) -> bool> {
    [false, true].map(|gambles| move |_: Turn<Gamble>| gambles).into()
}

#[test]
#[ignore = "slow"]
fn a_sure_point_is_not_called_better_than_a_gamble_worth_two() {
    for (seats, odds, clutter) in
        [(1, 20, 1), (2, 100, 1), (2, 1000, 1), (1, 20, 1 << 30), (1, 1000, 1 << 30)]
    {
        let (game, mut truths) = (Gamble { seats, odds, clutter }, Coverage::default());
        let comparison = Comparison::new(game).max_games(11_000).workers(Workers::new(1));
        let decisions: Vec<_> = (0..20).map(|seed| comparison.run(seed, sure_and_gambler).unwrap()).collect();
        decisions.iter().for_each(|decision| truths.add(decision.score.unwrap().interval, -1.0));
        truths.assert_enough(odds);
        let count = |verdict| decisions.iter().filter(|decision| decision.verdict == verdict).count();
        assert!(count(ComparisonVerdict::Better) <= 1, "{odds}");
        assert!(odds > 20 || count(ComparisonVerdict::Worse) == 20);
    }
}

#[test]
fn a_mean_score_allows_for_a_rare_prize() {
    // The prize comes about 2, 5 and 10 times. If it never comes, the games say nothing of the scores' spread.
    for games in [200, 500, 1000] {
        let simulation =
            Simulation::new(Gamble { seats: 2, odds: 100, clutter: 1 }, games).workers(Workers::new(1));
        let mut truths = Coverage::default();
        let intervals =
            (0..400).filter_map(|seed| simulation.run(seed, sure_and_gambler).unwrap()[1].score_interval());
        intervals.for_each(|interval| truths.add(interval, 2.0));
        truths.assert_enough(games);
    }
}

/// A draw, but for some games in a hundred that the first seat wins.
#[derive(Clone)]
struct Drawish {
    seats: usize,
    percent: u32,
}

impl Game for Drawish {
    type State = bool;
    type Action = ();
    type View = bool;

    fn seats(&self) -> usize {
        self.seats
    }

    fn initial_state(&self, dice: &mut impl Dice) -> bool {
        dice.roll(100) <= self.percent
    }

    fn status(&self, &is_won: &bool) -> Status {
        Status::Over(if is_won { Outcome::winners(self.seats, [0]) } else { Outcome::draw(self.seats) })
    }

    fn legal_actions(&self, _: &bool, _: &mut Vec<()>) {}

    fn apply(&self, _: &mut bool, (): (), _: &mut impl Dice) {}

    fn view(&self, &is_won: &bool, _: Seat) -> bool {
        is_won
    }
}

#[test]
fn a_share_allows_for_rare_wins_among_draws() {
    for (seats, percent) in
        [2, 3, 8].into_iter().flat_map(|seats| [1, 2, 3, 5, 7, 20].map(|percent| (seats, percent)))
    {
        let simulation = Simulation::new(Drawish { seats, percent }, 100).workers(Workers::new(1));
        let (chance, mut truths) = (f64::from(percent) / 100.0, Coverage::default());
        for seed in 0..200 {
            let shares = simulation.run(seed, || vec![tabletop::players::Random; seats]).unwrap();
            let drawn = (1.0 - chance) / seats as f64;
            truths
                .add(shares[seed as usize % 2].interval(), drawn + if seed % 2 == 0 { chance } else { 0.0 });
        }
        truths.assert_enough((seats, percent));
    }
}

impl Playable for Gamble {
    fn show(&self, view: &Vec<u32>, _: &[String]) -> String {
        format!("{view:?}")
    }
}

#[test]
fn a_declared_range_saves_games_and_is_checked() {
    let game = Gamble { seats: 1, odds: 2, clutter: 1 << 30 };
    let compare = |comparison: Comparison<Gamble>| comparison.run(1, sure_and_gambler);
    let comparison = || Comparison::new(game.clone());
    let [without, with] = [comparison(), comparison().score_range(0.0..=4.0)].map(|it| compare(it).unwrap());
    assert_eq!([without.verdict, with.verdict], [ComparisonVerdict::Worse; 2]);
    assert!(without.games >= 10_000 && with.games < 500, "{without:?} {with:?}");
    assert_eq!(compare(comparison().max_games(9000)).unwrap().score.unwrap().interval[1], f64::INFINITY);
    assert!(
        compare(comparison().score_range(0.0..=3.0)).unwrap_err().to_string().contains("outside the range")
    );

    let entry = Entry::new("gamble", move |_| Ok(game.clone()));
    Laws::new(entry.clone().score_range(|game| 0.0..=f64::from(2 * game.odds))).assert();
    assert_eq!(Laws::new(entry.score_range(|_| 0.0..=3.0)).run().unwrap_err().law(), "score-range");
}
