//! A game with scores, through every tool.

use serde::{Deserialize, Serialize};
use tabletop::analysis::{Limit, Simulation, SolveError, Solver, Workers};
use tabletop::arena::{Standings, Tournament};
use tabletop::laws::Laws;
use tabletop::players::{Mcts, Random, Roster};
use tabletop::{Dice, Entry, Game, Outcome, Playable, Record, Seat, Status, Table};

use crate::assert_near;

/// Each of two seats bets twice. A small bet takes 1 chip from the other. A large one loses 1, but on a 6 takes 23.
///
/// So large bets win the most chips, and small ones the most games.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Wager {
    ForChips,
    /// The chips are only reported.
    ForWins,
    // The rest break the laws.
    TotalsForWins,
    TotalDoubled,
    TotalLimitsBets,
    TotalEarnsInterest,
    TotalNotCleared,
    DrawWithoutScores,
    ScoreIsNan,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct State {
    bets: usize,
    chips: [i32; 2],
}

const SMALL: u8 = 1;
const LARGE: u8 = 2;

impl Game for Wager {
    type State = State;
    type Action = u8;
    type View = State;

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, _: &mut impl Dice) -> State {
        State::default()
    }

    fn status(&self, &State { bets, chips }: &State) -> Status {
        Status::Over(match self {
            _ if bets < 4 => return Status::ToMove(bets % 2),
            Self::ForWins | Self::TotalsForWins => Outcome::highest(chips).with_scores(chips),
            Self::TotalDoubled => Outcome::from_scores(chips.map(|chips| 2 * chips)),
            Self::DrawWithoutScores if chips[0] == 0 => Outcome::draw(2),
            Self::ScoreIsNan => Outcome::from_scores([0.0, f64::NAN]),
            _ => Outcome::from_scores(chips),
        })
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<u8>) {
        let is_limited = *self == Self::TotalLimitsBets && state.chips[state.bets % 2] < 0;
        out.extend([SMALL, LARGE].into_iter().filter(|&bet| state.bets < 4 && (bet == SMALL || !is_limited)));
    }

    fn apply(&self, state: &mut State, bet: u8, dice: &mut impl Dice) {
        let mover = state.bets % 2;
        let interest = if *self == Self::TotalEarnsInterest { state.chips[mover] } else { 0 };
        let won = if bet == SMALL { 1 } else { [-1, 23][usize::from(dice.roll(6) == 6)] };
        state.chips[mover] += won + interest;
        state.chips[1 - mover] -= won + interest;
        state.bets += 1;
    }

    fn view(&self, state: &State, _: Seat) -> State {
        state.clone()
    }

    fn take_total(&self, state: &mut State, seat: Seat) -> f64 {
        match self {
            Self::ForWins | Self::DrawWithoutScores => 0.0,
            Self::TotalNotCleared => state.chips[seat].into(),
            _ => std::mem::take(&mut state.chips[seat]).into(),
        }
    }
}

impl Playable for Wager {
    fn show(&self, state: &State, _: &[String]) -> String {
        format!("{state:?}")
    }
}

fn entry(wager: Wager) -> Entry<Wager> {
    Entry::new("wager", move |_| Ok(wager)).solvable()
}

#[test]
fn the_solver_maximises_what_the_seats_play_for() {
    let for_chips = Solver::new(Wager::ForChips).random(1).solve().unwrap();
    // A large bet is worth 3 chips, and a random one 2.
    assert_near(for_chips.scores().unwrap()[0], 2.0 * 3.0 - 2.0 * 2.0, 1e-12);
    assert_eq!((for_chips.best_action(&State::default()), for_chips.states()), (Some(LARGE), 5));
    assert!(for_chips.shares()[0].is_nan(), "the winner depends on the totals");
    let ahead = State { bets: 2, chips: [22, -22] };
    assert_near(for_chips.outcome_at(&ahead).unwrap().payoffs()[0], 22.0 + 3.0 - 2.0, 1e-12);

    let for_wins = Solver::new(Wager::ForWins).random(1).solve().unwrap();
    assert_eq!(for_wins.best_action(&State::default()), Some(SMALL));
    assert!(for_wins.shares()[0] > 0.5 && for_wins.scores().unwrap()[0] < 0.0);
}

#[test]
fn a_fixed_strategy_sees_the_totals() {
    let chase = |_: &Wager, state: &State| if state.chips[1] < -1 { LARGE } else { SMALL };
    let solve = |wager| Solver::new(wager).strategy(0, |_, _| LARGE).strategy(1, chase).solve().unwrap();
    let (for_chips, for_wins) = (solve(Wager::ForChips), solve(Wager::ForWins));
    assert_eq!((for_chips.shares(), for_chips.scores()), (for_wins.shares(), for_wins.scores()));

    // Where there is no room for the totals, only a strategy that reads them is refused.
    let cramped = Solver::new(Wager::ForChips).max_states(6);
    let small = cramped.clone().strategy(0, |_, _| SMALL);
    assert_near(small.solve().unwrap().scores().unwrap()[0], 2.0 - 2.0 * 3.0, 1e-12);
    let chasing = cramped.strategy(1, chase);
    assert_eq!(chasing.solve().err(), Some(SolveError::TotalsKept(Limit::States(6))));
    assert_near(chasing.ignore_totals().solve().unwrap().scores().unwrap()[0], 2.0 * 3.0 - 2.0, 1e-12);
}

#[test]
fn search_maximises_what_the_seats_play_for() {
    for (wager, best) in [(Wager::ForChips, LARGE), (Wager::ForWins, SMALL)] {
        for seed in 0..5 {
            let mut table = Table::new(wager, seed);
            table.ask(&mut Mcts::playouts(20_000)).unwrap();
            assert_eq!(table.last_event(&[]).action, Some(best), "{wager:?}");
        }
    }
}

#[test]
fn a_simulation_gives_each_players_score_on_any_number_of_threads() {
    let run = |games, threads| {
        let simulation = Simulation::new(Wager::ForChips, games).rotate(true).workers(Workers::new(threads));
        simulation.run(1, || vec![Random; 2]).unwrap()
    };
    let results = run(20_000, 1);
    assert_eq!(results, run(20_000, 2));
    assert_eq!(results[0].score(), results[1].score().map(|score| -score));
    // A random bet has a mean square of 45 and a mean of 2, and a game has four.
    let [low, high] = results[0].score_interval().unwrap();
    assert_near((high - low) / 2.0, 1.96 * (4.0 * 41.0 / 20_000f64).sqrt(), 0.004);
    assert!(low < 0.0 && 0.0 < high);
    assert_eq!(run(1, 1)[0].score_interval(), None);
}

#[test]
fn a_record_keeps_the_scores_and_replay_checks_them() {
    let (entry, mut table) = (entry(Wager::ForChips), Table::new(Wager::ForChips, 1));
    (0..4).for_each(|_| table.act(SMALL).unwrap());
    let json = Record::new(&entry.setup("").unwrap(), &table, ["a", "b"]).unwrap().to_json();
    let keys = ",\n  \"scores\": [0.0,0.0],\n  \"plays_for_scores\": true";
    let replay = |json: &str| match Record::from_json(json) {
        Ok(record) => record.replay(&entry, |_| {}).map(drop).map_err(|error| error.to_string()),
        Err(error) => Err(error.to_string()),
    };
    assert!(json.contains(keys), "{json}");
    assert_eq!(Record::from_json(&json).unwrap().outcome(), table.outcome());
    assert_eq!((replay(&json), replay(&json.replace(keys, ""))), (Ok(()), Ok(())));
    assert!(replay(&json.replace("[0.0,0.0]", "[7,7]")).unwrap_err().contains("the scores [7.0, 7.0]"));
    assert!(replay(&json.replace("[0.0,0.0]", "[0]")).unwrap_err().contains("the scores are not"));
}

/// The standings of a seat that always bets small, one that always bets large, and one that fouls at once.
fn standings(wager: Wager) -> Standings {
    let entry = entry(wager)
        .strategy("small", "", |_| Ok(|_: &Wager, _: &State| SMALL))
        .strategy("large", "", |_| Ok(|_: &Wager, _: &State| LARGE))
        .strategy("illegal", "", |_| Ok(|_: &Wager, _: &State| 0));
    let (setup, folder) = (entry.setup("").unwrap(), tempfile::tempdir().unwrap());
    let (lineup, journal) =
        (Roster::new(&setup).lineup(["small", "large", "illegal"]).unwrap(), folder.path().join("j"));
    Tournament::new(&setup, lineup, 3000).seed(1).run(&journal).unwrap();
    Standings::read([&journal]).unwrap()
}

#[test]
fn standings_rank_by_what_the_seats_play_for_and_a_foul_gains_nothing() {
    let names = |standings: &Standings| Vec::from_iter(standings.players.iter().map(|row| row.name.clone()));
    let (for_chips, for_wins) = (standings(Wager::ForChips), standings(Wager::ForWins));
    assert_eq!(names(&for_chips), ["large", "small", "illegal"]);
    assert_eq!(names(&for_wins), ["small", "large", "illegal"]);

    // The large bettor wins 4 chips a game from the small one. After a foul it gets the higher of the two scores
    // against a random stand-in, which is 10.52 on average over the 36 results of their bets.
    let ([large, _, illegal], json) = (&for_chips.players[..], serde_json::to_value(&for_chips).unwrap())
    else {
        panic!()
    };
    let [low, high] = large.score_ci95.unwrap();
    assert!((low..high).contains(&f64::midpoint(4.0, 10.52)), "{large:?}");
    assert!(illegal.head_to_head.iter().all(|meeting| meeting.wins == 0));
    assert!(for_wins.players[2].score > illegal.score, "a score that is only reported has no penalty");
    assert_eq!(json["players"][0]["score_ci95"][0], low);
    insta::assert_snapshot!(format!("{for_chips}\n{}", for_chips.to_csv()));
}

#[test]
fn the_laws_find_each_misuse_of_scores_and_totals() {
    Laws::new(entry(Wager::ForChips)).deny("warnings").assert();
    Laws::new(entry(Wager::ForWins)).deny("warnings").assert();
    let faults = [
        (Wager::TotalsForWins, "totals", "not made by `Outcome::from_scores`"),
        (Wager::TotalDoubled, "totals", "the scores are"),
        (Wager::TotalLimitsBets, "totals", "the legal actions are different"),
        (Wager::TotalEarnsInterest, "totals", "takes the totals from"),
        (Wager::TotalNotCleared, "totals", "does not set them to 0"),
        (Wager::DrawWithoutScores, "outcome", "in one way"),
        (Wager::ScoreIsNan, "outcome", "a score within"),
    ];
    for (wager, law, words) in faults {
        let failure = Laws::new(entry(wager)).run().unwrap_err();
        assert!(failure.law() == law && failure.to_string().contains(words), "{wager:?}: {failure}");
    }
}

#[test]
fn the_solver_refuses_scores_that_it_cannot_add_up() {
    let refusal = |wager| Solver::new(wager).solve().err();
    assert_eq!(refusal(Wager::TotalsForWins), Some(SolveError::Totals));
    assert_eq!(refusal(Wager::DrawWithoutScores), Some(Limit::Outcome.into()));
    assert_eq!(refusal(Wager::ScoreIsNan), Some(Limit::Outcome.into()));
}
