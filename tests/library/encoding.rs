use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use tabletop::games::pig::{self, Action, Pig};
use tabletop::games::{liars_dice, tsuro, twenty_one};
use tabletop::laws::Laws;
use tabletop::players::Random;
use tabletop::{Dice, Encoding, Entry, Game, Outcome, Playable, Seat, Status, Table};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Piece {
    Plain,
    Pair(bool, i8),
    Named { name: String, letter: char },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Medley {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    maybe: Option<u8>,
    pieces: Vec<Piece>,
    map: BTreeMap<u8, u8>,
    set: u128,
    is_over: bool,
}

/// One move, in a position with every kind of data.
#[derive(Clone)]
struct Medleys;

impl Game for Medleys {
    type State = Medley;
    type Action = u8;
    type View = Medley;

    fn seats(&self) -> usize {
        1
    }

    fn initial_state(&self, dice: &mut impl Dice) -> Medley {
        let mut draw = |among| dice.draw(among) as u8;
        let piece = |kind: u8| match kind {
            0 => Piece::Plain,
            1..=4 => Piece::Pair(kind > 2, -i8::from(kind.is_multiple_of(2))),
            _ => Piece::Named {
                name: "a".repeat(usize::from(kind % 2)),
                letter: if kind > 6 { 'x' } else { 'y' },
            },
        };
        Medley {
            maybe: draw(3).checked_sub(1),
            pieces: (0..draw(3)).map(|_| piece(draw(9))).collect(),
            map: (0..draw(3)).map(|_| (draw(2), draw(2))).collect(),
            set: [0, 1 << 63, 1 << 63 | 1, 1 << 100][usize::from(draw(4))],
            is_over: false,
        }
    }

    fn status(&self, state: &Medley) -> Status {
        if state.is_over { Status::Over(Outcome::winners(1, [0])) } else { Status::ToMove(0) }
    }

    fn legal_actions(&self, state: &Medley, out: &mut Vec<u8>) {
        out.extend((0..3).filter(|_| !state.is_over));
    }

    fn apply(&self, state: &mut Medley, _: u8, _: &mut impl Dice) {
        state.is_over = true;
    }

    fn view(&self, state: &Medley, _: Seat) -> Medley {
        state.clone()
    }
}

impl Playable for Medleys {
    fn show(&self, view: &Medley, _: &[String]) -> String {
        format!("{view:?}")
    }
}

/// Gives how many different views it met.
fn check_that_nothing_is_lost<G: Playable>(entry: &Entry<G>, options: &str, games: u64) -> usize {
    let setup = entry.setup(options).unwrap();
    let (encoding, again, mut seen) = (Encoding::new(&setup), Encoding::new(&setup), HashMap::new());
    for seed in 0..games {
        let observe = |table: &Table<G>| {
            let Some(view) = table.mover().map(|mover| table.view(mover)) else { return };
            let inputs = encoding.encode(&view);
            assert!(inputs.len() == encoding.inputs() && inputs == again.encode(&view));
            let bits = Vec::from_iter(inputs.iter().map(|input| input.to_bits()));
            assert_eq!(*seen.entry(bits).or_insert_with(|| view.clone()), view);

            let mut numbers =
                Vec::from_iter(table.legal_actions().iter().map(|action| encoding.number(&view, action)));
            numbers.sort_unstable();
            assert!(
                numbers.is_sorted_by(|a, b| a < b)
                    && numbers.iter().all(|&number| number < encoding.actions())
            );
        };
        Table::new(setup.game().clone(), seed)
            .play_observed(&mut vec![Random; setup.game().seats()], observe)
            .unwrap();
    }
    seen.len()
}

#[test]
fn different_views_have_different_inputs_and_different_actions_different_numbers() {
    assert!(check_that_nothing_is_lost(&Entry::new("medley", |_| Ok(Medleys)), "", 5000) > 2000);
    assert!(check_that_nothing_is_lost(&pig::entry(), "seats=3", 20) > 1000);
    assert!(check_that_nothing_is_lost(&twenty_one::entry(), "", 200) > 200);
    assert!(check_that_nothing_is_lost(&liars_dice::entry(), "dice=2", 200) > 200);
}

#[test]
fn an_action_that_was_never_offered_has_the_last_number() {
    let encoding = Encoding::new(&Entry::new("medley", |_| Ok(Medleys)).setup("").unwrap());
    let view = Table::new(Medleys, 1).view(0);
    assert_eq!(
        ([0, 1, 2, 9].map(|action| encoding.number(&view, &action)), encoding.actions()),
        ([0, 1, 2, 3], 4)
    );
}

#[test]
fn an_entry_can_give_its_own_and_the_laws_check_them() {
    let entry = || Entry::new("pig", |_| Pig::new(2, 20, 6)).solvable();
    let own = entry()
        .features(|_, view, features| features.extend([0.0, f32::from(view.turn_total())]))
        .action_numbers(|_| 7, |_, _, action| if *action == Action::Roll { 6 } else { 2 });
    let (encoding, view) =
        (Encoding::new(&own.setup("").unwrap()), Pig::default().position(&[0, 0], 5).unwrap());
    assert_eq!(
        (encoding.encode(&view), encoding.number(&view, &Action::Roll), encoding.actions()),
        (vec![0.0, 5.0], 6, 7)
    );
    Laws::new(own).games(8).assert();
    assert_eq!(Encoding::new(&tsuro::entry().setup("seats=8").unwrap()).actions(), 60);

    for (wrong, law) in [
        (entry().features(|_, view, features| features.resize(view.turn_total().into(), 1.0)), "features"),
        (entry().features(|_, view, features| features.push(1.0 / f32::from(view.turn_total()))), "features"),
        (entry().action_numbers(|_| 2, |_, _, _| 0), "action-numbers"),
        (
            entry().action_numbers(|_| 1, |_, _, action| usize::from(*action == Action::Hold)),
            "action-numbers",
        ),
    ] {
        assert_eq!(Laws::new(wrong).run().unwrap_err().law(), law);
    }
}
