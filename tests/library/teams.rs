//! Games in teams: Whist without trumps, for four with partners opposite.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tabletop::analysis::{Comparison, ComparisonError, Simulation};
use tabletop::arena::{Standings, Tournament, read_games};
use tabletop::laws::Laws;
use tabletop::players::{Contender, Minimax, Random};
use tabletop::{Dice, Entry, Game, Outcome, Playable, Record, Seat, Status, Table, Turn};

use crate::assert_near;

/// A card is four times its rank, plus its suit.
type Card = u8;

#[derive(Clone)]
struct Whist {
    ranks: u8,
    is_scored: bool,
    /// What `team` says, which is true only if it is `[0, 1, 0, 1]`.
    teams: [usize; 4],
}

/// The state and, with the other hands emptied, a view.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Cards {
    hands: [Vec<Card>; 4],
    trick: Vec<Card>,
    won: [u8; 2],
    mover: Seat,
}

impl Game for Whist {
    type State = Cards;
    type Action = Card;
    type View = Cards;

    fn seats(&self) -> usize {
        4
    }

    fn team(&self, seat: Seat) -> usize {
        self.teams[seat]
    }

    fn initial_state(&self, dice: &mut impl Dice) -> Cards {
        let mut pile: Vec<_> = (0..4 * self.ranks).collect();
        let mut draw = |_| pile.remove(dice.draw(pile.len() as u32) as usize);
        Cards { hands: [(); 4].map(|()| (0..self.ranks).map(&mut draw).collect()), ..Cards::default() }
    }

    fn status(&self, &Cards { won: [even, odd], mover, .. }: &Cards) -> Status {
        match [even, odd, even, odd] {
            _ if even + odd < self.ranks => Status::ToMove(mover),
            tricks if self.is_scored => Status::Over(Outcome::from_scores(tricks)),
            tricks => Status::Over(Outcome::highest(tricks)),
        }
    }

    fn legal_actions(&self, state: &Cards, out: &mut Vec<Card>) {
        let hand = &state.hands[state.mover];
        out.extend(hand.iter().filter(|&card| state.trick.first().is_some_and(|lead| lead % 4 == card % 4)));
        if out.is_empty() {
            out.extend(hand);
        }
    }

    fn apply(&self, state: &mut Cards, card: Card, _: &mut impl Dice) {
        state.hands[state.mover].retain(|&held| held != card);
        state.trick.push(card);
        state.mover = (state.mover + 1) % 4;
        if let Ok(trick) = <[Card; 4]>::try_from(&state.trick[..]) {
            let best =
                (0..4).filter(|&place| trick[place] % 4 == trick[0] % 4).max_by_key(|&place| trick[place]);
            state.mover = (state.mover + best.unwrap()) % 4;
            state.won[state.mover % 2] += 1;
            state.trick.clear();
        }
    }

    fn view(&self, state: &Cards, seat: Seat) -> Cards {
        let hands =
            std::array::from_fn(|other| if other == seat { state.hands[seat].clone() } else { Vec::new() });
        Cards { hands, ..state.clone() }
    }
}

impl Playable for Whist {
    fn show(&self, view: &Cards, _: &[String]) -> String {
        format!("{view:?}\n")
    }
}

fn whist(ranks: u8) -> Whist {
    Whist { ranks, is_scored: false, teams: [0, 1, 0, 1] }
}

fn entry(game: Whist) -> Entry<Whist> {
    Entry::new("whist", move |_| Ok(game.clone()))
}

/// Plays its highest card if that beats the trick so far, and otherwise its lowest.
fn careful(turn: Turn<Whist>) -> Card {
    let (highest, trick) = (*turn.legal.iter().max().unwrap(), &turn.view.trick);
    let wins =
        trick.iter().all(|card| card % 4 != trick[0] % 4 || (highest % 4 == card % 4 && highest > *card));
    if wins { highest } else { *turn.legal.iter().min().unwrap() }
}

fn cheat(_: Turn<Whist>) -> Card {
    Card::MAX
}

/// Holds a tournament of `first` and random players, and gives each game's players by seat.
fn hold(
    game: Whist,
    first: fn(Turn<Whist>) -> Card,
    (entrants, games): (usize, u64),
    is_gauntlet: bool,
) -> (Standings, Vec<Vec<String>>) {
    let (setup, folder) = (entry(game).setup("").unwrap(), tempfile::tempdir().unwrap());
    let others = (1..entrants).map(|index| Contender::new(&index.to_string(), Random));
    let tournament =
        Tournament::new(&setup, others.chain([Contender::new("first", first)]).collect(), games).seed(1);
    let journal = folder.path().join("j");
    let standings =
        if is_gauntlet { tournament.gauntlet("first") } else { tournament }.run(&journal).unwrap();
    (standings, read_games(&journal).unwrap().map(|record| record.unwrap().players().to_vec()).collect())
}

#[test]
fn the_laws_hold_only_if_partners_win_together() {
    Laws::new(entry(whist(4))).games(20).deny("warnings").assert();
    let failure = Laws::new(entry(Whist { teams: [0, 0, 1, 1], ..whist(3) })).run().unwrap_err();
    assert!(failure.to_string().contains("seats 1 and 2 are partners"), "{failure}");
}

#[test]
fn a_tournament_plays_every_pairing_of_teams_about_as_often_and_keeps_the_seats_even() {
    for (entrants, pairings) in [(4, 3), (5, 15), (6, 45)] {
        let (games, mut played, mut seats) = (200 * pairings, BTreeMap::new(), BTreeMap::new());
        for names in hold(whist(1), careful, (entrants, games as u64), false).1 {
            let team = |seat: usize| BTreeSet::from([names[seat].clone(), names[seat + 2].clone()]);
            *played.entry(BTreeSet::from([team(0), team(1)])).or_insert(0) += 1;
            names.into_iter().enumerate().for_each(|place| *seats.entry(place).or_insert(0) += 1);
        }
        assert_eq!(played.len(), pairings);
        assert!(played.values().all(|count| (130..270).contains(count)), "{played:?}");
        assert!(seats.values().all(|&count| count == games / entrants), "{seats:?}");
    }
}

#[test]
fn a_record_with_other_teams_is_refused() {
    let (entry, mut table) = (entry(whist(1)), Table::new(whist(1), 1));
    table.play(&mut [Random; 4]).unwrap();
    let json = Record::new(&entry.setup("").unwrap(), &table, ["a", "b", "c", "d"]).unwrap().to_json();
    let with = |teams| Record::from_json(&json.replace("[0,1,0,1]", teams));
    assert!(with("[0,1]").unwrap_err().to_string().contains("one number for each player"));
    let replays = |teams| with(teams).unwrap().replay(&entry, |_| {}).is_ok();
    assert!(replays("[0,1,0,1]") && replays("[]") && !replays("[0,0,1,1]"));
}

#[test]
fn a_gauntlet_varies_the_challengers_partner() {
    let mut partners = BTreeMap::new();
    for names in hold(whist(1), careful, (4, 900), true).1 {
        let seat = names.iter().position(|name| name == "first").unwrap();
        *partners.entry(names[(seat + 2) % 4].clone()).or_insert(0) += 1;
    }
    assert!(partners.len() == 3 && partners.values().all(|count| (250..350).contains(count)), "{partners:?}");
}

#[test]
fn equal_players_are_level_beside_a_better_one_and_partners_do_not_meet() {
    let rows = hold(whist(5), careful, (4, 3000), false).0.players;
    assert_eq!(rows[0].name, "first");
    for row in &rows[1..] {
        assert_near(row.share, rows[2].share, 0.015);
        assert_eq!(row.head_to_head.iter().map(|meeting| meeting.ties).sum::<u64>(), 0);
        assert!((1850..2150).contains(&(row.head_to_head[0].wins + row.head_to_head[0].losses)));
    }
}

#[test]
fn a_foul_loses_the_game_for_the_whole_team() {
    let (Standings { players: rows, .. }, tables) =
        hold(Whist { is_scored: true, ..whist(1) }, cheat, (4, 60), false);
    assert_eq!(
        (rows[3].name.as_str(), rows[3].share, rows[3].score, rows[3].fouls),
        ("first", 0.0, Some(0.0), 60)
    );
    // Each of the others has the one trick and half of the win whenever it is the offender's rival.
    for row in &rows[..3] {
        let as_rival = tables.iter().filter(|names| {
            let seat_of = |name: &str| names.iter().position(|other| other == name).unwrap();
            seat_of(&row.name) % 2 != seat_of("first") % 2
        });
        let part = as_rival.count() as f64 / 60.0;
        assert_near(row.share, part / 2.0, 1e-6);
        assert_near(row.score.unwrap(), part, 1e-6);
        assert_eq!(row.fouls, 0);
    }
}

#[test]
fn only_a_draw_between_teams_is_a_tie() {
    let stats = |ranks| {
        let entry = entry(whist(ranks)).measure("drawn", |_, end| f64::from(end.won[0] == end.won[1]));
        Simulation::new(whist(ranks), 500).stats(&entry, 1, || vec![Random; 4]).unwrap()
    };
    assert_eq!(stats(3).ties.mean(), 0.0);
    let even = stats(4);
    assert!(even.ties.mean() > 0.1);
    assert_near(even.ties.mean(), even.measures[0].mean().unwrap(), 1e-6);
}

#[test]
fn a_comparison_never_seats_the_two_as_partners() {
    let players = || vec![careful, cheat, careful, careful];
    let decision = Comparison::new(whist(3)).run(1, players).unwrap();
    assert_eq!((decision.share.mean, decision.games % 8), (0.5, 0));
    let together = Comparison::new(Whist { teams: [0; 4], ..whist(3) }).run(1, players);
    assert_eq!(together, Err(ComparisonError::Players(2)));
}

#[test]
fn minimax_counts_on_its_partner() {
    /// The first seat takes a draw, or leaves the third to win or to lose.
    #[derive(Clone)]
    struct Trust([usize; 3]);
    impl Game for Trust {
        type State = Vec<bool>;
        type Action = bool;
        type View = Vec<bool>;

        fn seats(&self) -> usize {
            3
        }
        fn team(&self, seat: Seat) -> usize {
            self.0[seat]
        }
        fn initial_state(&self, _: &mut impl Dice) -> Vec<bool> {
            Vec::new()
        }
        fn status(&self, choices: &Vec<bool>) -> Status {
            match choices[..] {
                [] => Status::ToMove(0),
                [false] => Status::Over(Outcome::draw(3)),
                [true] => Status::ToMove(2),
                [_, true] => Status::Over(Outcome::winners(3, [0, 2])),
                _ => Status::Over(Outcome::winners(3, [1])),
            }
        }
        fn legal_actions(&self, _: &Vec<bool>, out: &mut Vec<bool>) {
            out.extend([false, true]);
        }
        fn apply(&self, choices: &mut Vec<bool>, choice: bool, _: &mut impl Dice) {
            choices.push(choice);
        }
        fn view(&self, choices: &Vec<bool>, _: Seat) -> Vec<bool> {
            choices.clone()
        }
    }
    let trusts = |teams| Minimax::depth(2).analyse(&Trust(teams), &Vec::new()).unwrap().action;
    assert!(trusts([0, 1, 0]) && !trusts([0, 1, 2]));
}
