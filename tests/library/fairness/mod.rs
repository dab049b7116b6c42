//! Every figure with an interval, at every size of table: copies of a player tie, and intervals cover the truth.

mod contest;
mod long_odds;
mod pools;
mod seating;

use std::path::PathBuf;

use contest::{Contest, Ending, Level, entrants, player};
use tabletop::Game;
use tabletop::analysis::{Comparison, ComparisonVerdict, Share, Simulation, Workers};
use tabletop::arena::{Row, Standings, Tournament};

/// The first two players of any field are copies, and the third is the weak neighbour.
const FIELD: [Level; 9] = [2, 2, 0, 3, 1, 2, 0, 1, 2];

/// How many intervals held the truth.
#[derive(Debug, Default)]
struct Coverage {
    held: u32,
    tried: u32,
}

impl Coverage {
    fn add(&mut self, [low, high]: [f64; 2], truth: f64) {
        self.tried += 1;
        self.held += u32::from((low - 1e-9..=high + 1e-9).contains(&truth));
    }

    /// Counts whether two intervals allow that their players are equal.
    ///
    /// Rivals at one table win at each other's cost, so their errors add up, and only an overlap is sure.
    fn add_copies(&mut self, [a, b]: [[f64; 2]; 2]) {
        self.add([a[0] - b[1], a[1] - b[0]], 0.0);
    }

    /// Allows 2.5 standard errors below 95%.
    #[track_caller]
    fn assert_enough(&self, what: impl std::fmt::Debug) {
        let tried = f64::from(self.tried);
        let least = 0.95 * tried - 2.5 * (0.95 * 0.05 * tried).sqrt();
        assert!(self.tried >= 18 && f64::from(self.held) >= least, "{what:?}: {self:?}");
    }

    /// As `assert_enough`, and the intervals are not so wide that they never miss.
    #[track_caller]
    fn assert_about_95(&self, what: impl std::fmt::Debug) {
        self.assert_enough(&what);
        assert!(self.held < self.tried - self.tried / 200, "{what:?}: {self:?}");
    }
}

/// Journals in a folder that is removed afterwards.
struct Journals(tempfile::TempDir, u32);

impl Journals {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), 0)
    }

    fn hold(&mut self, tournament: Tournament<'_, Contest>) -> (Standings, PathBuf) {
        self.1 += 1;
        let path = self.0.path().join(self.1.to_string());
        (tournament.workers(Workers::new(1)).run(&path).unwrap(), path)
    }
}

fn tournament(game: &Contest, levels: &[Level], games: u64, seed: u64) -> Tournament<'static, Contest> {
    Tournament::new(&game.setup(), entrants(levels), games).seed(seed)
}

fn row(standings: &Standings, player: usize) -> &Row {
    standings.players.iter().find(|row| row.name == player.to_string()).unwrap()
}

/// A generated game for each size of table and each of some seeds.
fn games(ending: Ending, seeds: u64) -> impl Iterator<Item = (Contest, u64)> {
    let at = move |seats| {
        (0..seeds).map(move |seed| (Contest::generate(ending, seats, seed), 100 * seed + seats as u64))
    };
    ending.seats().into_iter().flat_map(at)
}

#[test]
fn simulations() {
    for ending in Ending::ALL {
        let (mut truths, mut copies) = (Coverage::default(), Coverage::default());
        for (game, seed) in games(ending, 6) {
            // Partners stay together, so in teams it is two partnerships that are copies.
            let levels: Vec<_> = (0..game.seats())
                .map(|seat| FIELD[if ending == Ending::Teams { seat & !1 } else { seat }])
                .collect();
            let keeps_partners = |seating: &[usize]| {
                ending != Ending::Teams
                    || seating.iter().step_by(2).all(|player| player % 2 == seating[0] % 2)
            };
            let truth = game.truth(&levels, keeps_partners);
            for seed in 10 * seed..10 * seed + 4 {
                let simulation = Simulation::new(game.clone(), 1000).rotate(true).workers(Workers::new(1));
                let results =
                    simulation.run(seed, || levels.iter().map(|&level| player(level)).collect()).unwrap();
                let interval = |results: &Share| results.score_interval().unwrap_or(results.interval());
                results.iter().zip(&truth).for_each(|(results, &truth)| truths.add(interval(results), truth));
                copies.add_copies([interval(&results[0]), interval(&results[1])]);
            }
        }
        truths.assert_about_95(ending);
        copies.assert_enough(ending);
    }
}

#[test]
#[ignore = "slow"]
fn comparisons() {
    for ending in Ending::ALL {
        let mut truths = Coverage::default();
        // A comparison in scores plays thousands of deals, unless the game is small enough to list.
        for (game, seed) in games(ending, 6).filter(|(game, _)| ending != Ending::Scores || game.seats() <= 4)
        {
            let compare = |levels: &[Level]| {
                let comparison = Comparison::new(game.clone()).margin(0.2).workers(Workers::new(1));
                comparison.run(seed, || levels.iter().map(|&level| player(level)).collect()).unwrap()
            };
            let mut levels = FIELD[..game.seats()].to_vec();
            assert_eq!(compare(&levels).verdict, ComparisonVerdict::Level, "{game:?}");

            levels[0] = 3;
            let team_of = |seating: &[usize], player| {
                game.team(seating.iter().position(|&other| other == player).unwrap())
            };
            let truth = game.truth(&levels, |seating| team_of(seating, 0) != team_of(seating, 1));
            let decision = compare(&levels);
            truths.add(decision.score.unwrap_or(decision.share).interval, truth[0] - truth[1]);
        }
        truths.assert_enough(ending);
    }
}

/// Holds tournaments of generated games, in each of which `challenger` plays if there is one.
fn check_tournaments(challenger: Option<usize>) {
    let (mut all, mut journals) = (Coverage::default(), Journals::new());
    for ending in Ending::ALL {
        let [mut truths, mut copies, mut ratings] = [(); 3].map(|()| Coverage::default());
        for (game, seed) in games(ending, 6) {
            // At the largest tables everybody is in every game, since the truth takes long to work out.
            let levels = &FIELD[..if game.seats() < 6 { game.seats() + 3 } else { game.seats() }];
            let truth =
                game.truth(levels, |seating| challenger.is_none_or(|player| seating.contains(&player)));
            let plain = tournament(&game, levels, 800, seed);
            let standings = journals
                .hold(challenger.into_iter().fold(plain, |plain, player| plain.gauntlet(&player.to_string())))
                .0;
            let interval =
                |player| row(&standings, player).score_ci95.unwrap_or(row(&standings, player).ci95);
            for (player, &truth) in truth.iter().enumerate() {
                truths.add(interval(player), truth);
                all.add(interval(player), truth);
            }
            copies.add_copies([0, 1].map(interval));
            ratings.add_copies([0, 1].map(|player| row(&standings, player).rating_ci95));
        }
        truths.assert_enough((ending, "payoffs"));
        copies.assert_enough((ending, "payoffs of copies"));
        ratings.assert_enough((ending, "ratings of copies"));
    }
    all.assert_about_95(challenger);
}

#[test]
#[ignore = "slow"]
fn tournaments() {
    check_tournaments(None);
}

#[test]
#[ignore = "slow"]
fn gauntlets() {
    check_tournaments(Some(3));
}

#[test]
#[ignore = "slow"]
fn pools() {
    let mut journals = Journals::new();
    for ending in Ending::ALL {
        let [mut truths, mut ratings] = [(); 2].map(|()| Coverage::default());
        for (game, seed) in games(ending, 6) {
            let levels = &FIELD[..if game.seats() < 6 { game.seats() + 3 } else { game.seats() }];
            let parts = [seed, seed + 50].map(|seed| journals.hold(tournament(&game, levels, 200, seed)).1);
            let pool = Standings::pool(parts).unwrap();
            for (player, truth) in game.truth(levels, |_| true).into_iter().enumerate() {
                truths.add(row(&pool, player).score_ci95.unwrap_or(row(&pool, player).ci95), truth);
            }
            ratings.add_copies([0, 1].map(|player| row(&pool, player).rating_ci95));
        }
        truths.assert_enough((ending, "payoffs"));
        ratings.assert_enough((ending, "ratings of copies"));
    }
}

#[test]
fn a_rating_covers_the_true_strength() {
    let mut journals = Journals::new();
    let unequal = [3, 0, 0, 1, 0, 0, 1, 0, 0];
    for (ending, levels) in [
        (Ending::Win, unequal),
        (Ending::Graded, unequal),
        (Ending::Graded, [1; 9]),
        (Ending::Teams, [1; 9]),
        (Ending::Scores, [1; 9]),
    ] {
        let (mut all, mut first) = (Coverage::default(), Coverage::default());
        for (seats, seed) in
            ending.seats().into_iter().flat_map(|seats| (0..10).map(move |seed| (seats, seed)))
        {
            let levels = &levels[..=seats];
            let standings = journals
                .hold(tournament(&Contest::even(ending, seats), levels, 200, 100 * seed + seats as u64))
                .0;
            let mean = levels.iter().copied().map(f64::from).sum::<f64>() / levels.len() as f64;
            let truth = |player: usize| 1500.0 + 400.0 * 2f64.log10() * (f64::from(levels[player]) - mean);
            (0..levels.len()).for_each(|player| all.add(row(&standings, player).rating_ci95, truth(player)));
            first.add(row(&standings, 0).rating_ci95, truth(0));
        }
        all.assert_about_95((ending, levels));
        first.assert_enough((ending, levels));
    }
}
