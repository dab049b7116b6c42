//! Ratings of players who have not met the same rivals.

use std::path::PathBuf;

use tabletop::arena::{Standings, Tournament};
use tabletop::players::Contender;
use tabletop::{Dice, Entry, Game, Outcome, Playable, Seat, Status, Turn};

use super::contest::{Contest, Ending, Level, player};
use super::{Coverage, Journals, row, tournament};
use crate::assert_near;

#[test]
fn a_late_entrant_who_meets_only_the_weak_is_level_with_its_copies() {
    let (class, mut journals): ([Level; 8], _) = ([0, 0, 0, 0, 3, 3, 3, 3], Journals::new());
    let mut copies = Coverage::default();
    for (ending, seats, seed) in [Ending::Win, Ending::Graded]
        .into_iter()
        .flat_map(|ending| (0..12).map(move |seed| (ending, 2 + seed as usize % 4, seed)))
    {
        let game = Contest::even(ending, seats);
        let mut late = super::entrants(&class[..4]);
        late.push(Contender::new("8", player(3)));
        let late = Tournament::new(&game.setup(), late, 400).seed(seed + 100).gauntlet("8");
        let pool =
            Standings::pool([journals.hold(tournament(&game, &class, 800, seed)).1, journals.hold(late).1])
                .unwrap();
        copies.add_copies([7, 8].map(|player| row(&pool, player).rating_ci95));
    }
    copies.assert_enough("a late entrant");
}

/// Writes the journal of a match in which the first of two players wins and loses these numbers of games.
fn write_match(journals: &Journals, players: [usize; 2], [wins, losses]: [u32; 2]) -> PathBuf {
    let ([a, b], games) = (players, wins + losses);
    let mut journal = format!(
        r#"{{"format":"tabletop-journal","version":1,"game":"g","rules":1,"options":{{}},"games":{games},"seed":{a},"move_time_ms":1,"remote":2,"players":[{{"name":"{a}","spec":null}},{{"name":"{b}","spec":null}}],"shard":[1,1]}}"#
    );
    for number in 1..=games {
        let outcome = if number <= wins { "[1,0]" } else { "[0,1]" };
        journal += &format!(
            "\n{{\"format\":\"tabletop-record\",\"version\":1,\"number\":{number},\"game\":\"g\",\"rules\":1,\"options\":{{}},\"players\":[\"{a}\",\"{b}\"],\"opening\":[],\"steps\":[],\"outcome\":{outcome}}}"
        );
    }
    let path = journals.0.path().join(format!("{a}-{b}"));
    std::fs::write(&path, journal + "\n").unwrap();
    path
}

#[test]
fn a_chain_of_versions_keeps_its_span() {
    // Odds of 4 to 3 are 49.98 points.
    let journals = Journals::new();
    let pool =
        Standings::pool((1..40).map(|version| write_match(&journals, [version, version - 1], [400, 300])))
            .unwrap();
    for version in 0..40 {
        assert_near(row(&pool, version).rating, 1500.0 + 49.98 * (version as f64 - 19.5), 2.0);
    }
}

#[test]
fn a_weak_link_between_long_matches_is_fitted_to_the_end() {
    let journals = Journals::new();
    let matches = [([0, 1], [25_000, 25_000]), ([1, 2], [40, 10]), ([2, 3], [25_000, 25_000])];
    let pool =
        Standings::pool(matches.map(|(players, result)| write_match(&journals, players, result))).unwrap();
    // The link has half a drawn game of the prior.
    assert_near(row(&pool, 1).rating - row(&pool, 2).rating, 400.0 * (40.25f64 / 10.25).log10(), 0.2);
}

#[test]
fn a_pool_with_no_player_in_common_is_refused() {
    let journals = Journals::new();
    let refusal =
        Standings::pool([[0, 1], [2, 3], [3, 4]].map(|players| write_match(&journals, players, [3, 2])))
            .unwrap_err();
    assert!(refusal.to_string().contains("(0, 1) and (2, 3, 4)"), "{refusal}");
}

#[test]
fn a_game_counts_once_however_many_journals_hold_it() {
    let (game, levels, mut journals) = (Contest::even(Ending::Win, 3), [0, 1, 2, 3], Journals::new());
    let mut hold = |games, seed, [index, count]: [u64; 2]| {
        journals.hold(tournament(&game, &levels, games, seed).shard(index, count)).1
    };
    let (whole, other) = (hold(120, 1, [1, 1]), hold(60, 2, [1, 1]));
    let repeats = [hold(120, 1, [1, 2]), hold(120, 1, [2, 2]), hold(120, 1, [2, 3]), hold(100, 1, [1, 1])];
    let [once, often] =
        [&[][..], &repeats].map(|more| Standings::pool(more.iter().chain([&whole, &other])).unwrap());
    assert_eq!((often.games, often.scheduled, often.repeated_games), (180, 180, 260));
    assert_eq!((once.players, often.missing_shards), (often.players, vec![]));
}

#[test]
fn different_games_under_one_seed_and_number_both_count() {
    let journals = Journals::new();
    let first = write_match(&journals, [0, 1], [3, 1]);
    let (second, text) = (first.with_extension("rerun"), std::fs::read_to_string(&first).unwrap());
    std::fs::write(&second, text.replace(r#"["0","1"]"#, r#"["1","0"]"#)).unwrap();
    let pool = Standings::pool([first, second]).unwrap();
    assert_eq!((pool.games, pool.scheduled, pool.repeated_games, row(&pool, 0).share), (8, 8, 0, 0.5));
}

/// Each seat takes some points, or takes some from each rival. The first choice is a gamble.
#[derive(Clone)]
struct Spite(usize);

impl Game for Spite {
    type State = Vec<[i32; 2]>;
    type Action = u8;
    type View = Self::State;

    fn seats(&self) -> usize {
        self.0
    }

    fn initial_state(&self, _: &mut impl Dice) -> Self::State {
        Vec::new()
    }

    fn status(&self, taken: &Self::State) -> Status {
        let harm: i32 = taken.iter().map(|[_, harm]| harm).sum();
        let scores = taken.iter().map(|[gain, own_harm]| gain - (harm - own_harm));
        if taken.len() < self.0 {
            Status::ToMove(taken.len())
        } else {
            Status::Over(Outcome::from_scores(scores))
        }
    }

    fn legal_actions(&self, taken: &Self::State, out: &mut Vec<u8>) {
        out.extend((0..4).filter(|_| taken.len() < self.0));
    }

    fn apply(&self, taken: &mut Self::State, choice: u8, dice: &mut impl Dice) {
        // The first choice seldom has the highest score, and the last always has.
        let [gain, harm] =
            [[100 * i32::from(dice.roll(5) == 1), 0], [12, 0], [6, 0], [0, 200]][usize::from(choice)];
        taken.push([gain, harm]);
    }

    fn view(&self, taken: &Self::State, _: Seat) -> Self::State {
        taken.clone()
    }
}

impl Playable for Spite {
    fn show(&self, view: &Self::State, _: &[String]) -> String {
        format!("{view:?}")
    }
}

#[test]
fn a_game_for_scores_is_rated_by_the_scores() {
    for seats in 1..=3 {
        let (setup, folder) =
            (Entry::new("spite", move |_| Ok(Spite(seats))).setup("").unwrap(), tempfile::tempdir().unwrap());
        let among = |choices: &[u8], seed| {
            let entrant =
                |&choice: &u8| Contender::new(&choice.to_string(), move |_: Turn<Spite>| choice % 4);
            Tournament::new(&setup, choices.iter().map(entrant).collect(), 3000).seed(seed)
        };
        let names = |standings: &Standings| {
            Vec::from_iter(standings.players.iter().map(|row| row.name.clone())).concat()
        };
        let [class, late, once] = ["class", "late", "once"].map(|name| folder.path().join(name));
        among(&[0, 1, 2, 3], 1).run(&class).unwrap();
        let gauntlet = among(&[0, 1, 2, 3, 5], 2).gauntlet("5").run(&late).unwrap();
        assert!(seats == 1 || names(&gauntlet).replace('5', "") == "0123", "{gauntlet}");
        if seats == 3 {
            // One game cannot tell two newcomers apart, and that must not unsettle the others.
            let trio = [1, 6, 7].map(|name| Contender::new(&name.to_string(), |_: Turn<Spite>| 1));
            Tournament::new(&setup, trio.into(), 1).seed(3).run(&once).unwrap();
            let pool = Standings::pool([&class, &once]).unwrap();
            assert_eq!(names(&pool).replace(['6', '7'], ""), "0123", "{pool}");
        }
        let pool = Standings::pool([class, late]).unwrap();
        assert!(["01523", "05123"].contains(&&*names(&pool)), "{pool}");
        let mut copies = Coverage::default();
        copies.add_copies([1, 5].map(|player| row(&pool, player).rating_ci95));
        assert_eq!(copies.held, 1, "{pool}");
    }
}
