//! Entries that are put together at run time: their options, their players, and the cache of their solutions.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tabletop::erased::AnyEntry;
use tabletop::games::pig::{self, Action, Pig};
use tabletop::players::{Random, Roster, Solutions};
use tabletop::{Entry, Game, Options, Record, Table};

fn options(typed: &str) -> Options {
    typed.parse().unwrap()
}

#[test]
fn an_entry_can_own_its_name_and_its_hooks_can_hold_data() {
    let (goal, weight) = (7, 0.01);
    let entry = Entry::new(format!("pig-{goal}"), move |_| Pig::new(2, goal, 6))
        .solvable()
        .evaluation(move |_, state, seat| 0.5 + weight * f64::from(state.score(seat) + 3));
    let game = AnyEntry::from(entry).setup(Options::default(), None).unwrap();
    let mut table = Table::new(game.clone(), 1);
    assert_eq!((game.name(), game.evaluation(table.state(), 0)), ("pig-7", Some(0.53)));

    let outcome = table.play(&mut [Random, Random]).unwrap();
    let mut typed = Table::new(Pig::new(2, goal, 6).unwrap(), 1);
    assert_eq!(typed.play(&mut [Random, Random]).unwrap(), outcome);
    assert_eq!(table.state().get::<pig::State>(), typed.state());
}

#[test]
fn an_option_can_be_a_fraction_a_text_or_a_path() {
    assert_eq!(options("p=1/4").fraction("p", 0.5, 0.0..=1.0), Ok(0.25));
    assert_eq!(options("p=0.125").fraction("p", 0.5, 0.0..=1.0), Ok(0.125));
    for bad in ["p=2", "p=1/0", "p=nan", "p=half"] {
        let error = options(bad).fraction("p", 0.5, 0.0..=1.0).unwrap_err().to_string();
        assert!(error.starts_with("p must be from 0 to 1"), "{error}");
    }
    assert_eq!(options("Motto=Roll On").text("motto", ""), "Roll On");
    assert_eq!(options("net=Nets/A.bin").path("net"), Ok(Some("Nets/A.bin".into())));
    assert_eq!(options("").path("net"), Ok(None));
}

#[test]
fn such_options_survive_a_record() {
    let entry = Entry::new("odd", |options| {
        let (part, word) = (options.fraction("part", 1.0, 0.0..=1.0)?, options.text("word", "a"));
        Pig::new(2, (30.0 * part).round() as u16 + word.matches('B').count() as u16, 6)
    });
    let setup = entry.setup("part=1/3,word=BB").unwrap();
    let mut table = Table::new(*setup.game(), 1);
    table.play(&mut [Random, Random]).unwrap();
    let record = Record::from_json(&Record::new(&setup, &table, ["a", "b"]).unwrap().to_json()).unwrap();
    assert_eq!(record.replay(&entry, |_| {}).unwrap().game().goal(), 12);
}

#[test]
fn an_option_that_is_read_twice_has_the_same_value() {
    let mut given = options("goal=50");
    assert_eq!([given.number("goal", 100, 1..=1000), given.number("goal", 100, 1..=1000)], [Ok(50), Ok(50)]);
}

#[test]
fn a_player_is_chosen_as_it_is_listed_and_replaces_an_earlier_one_of_its_name() {
    let entry = pig::entry().strategy("Bold", "the first", |_| Ok(pig::hold(1))).strategy(
        "BOLD",
        "the second",
        |_| Ok(pig::hold(90)),
    );
    let setup = entry.setup("").unwrap();
    let listed: Vec<_> = Roster::new(&setup).players().into_iter().filter(|one| one.spec == "bold").collect();
    assert_eq!(Vec::from_iter(listed.iter().map(|one| &*one.about)), ["the second"]);

    let mut table = Table::with_dice(*setup.game(), tabletop::dice::Script::new([4, 4]), 0);
    table.act(Action::Roll).unwrap();
    table.ask(&mut Roster::new(&setup).lineup(["Bold"]).unwrap()[0].player().unwrap()).unwrap();
    assert_eq!(table.state().turn_total(), 8);
}

/// Pig, which counts how often its rules are asked for a status.
#[derive(Clone)]
struct Counted(Pig, Arc<AtomicUsize>);

impl Game for Counted {
    type State = pig::State;
    type Action = Action;
    type View = pig::State;

    fn seats(&self) -> usize {
        2
    }
    fn initial_state(&self, dice: &mut impl tabletop::Dice) -> pig::State {
        self.0.initial_state(dice)
    }
    fn status(&self, state: &pig::State) -> tabletop::Status {
        self.1.fetch_add(1, Relaxed);
        self.0.status(state)
    }
    fn legal_actions(&self, state: &pig::State, out: &mut Vec<Action>) {
        self.0.legal_actions(state, out);
    }
    fn apply(&self, state: &mut pig::State, action: Action, dice: &mut impl tabletop::Dice) {
        self.0.apply(state, action, dice);
    }
    fn view(&self, state: &pig::State, _: usize) -> pig::State {
        *state
    }
}

impl tabletop::Playable for Counted {
    fn show(&self, _: &pig::State, _: &[String]) -> String {
        String::new()
    }
}

#[test]
fn a_cache_solves_each_game_once() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&calls);
    let build = move |options: &mut Options| {
        Ok(Counted(Pig::new(2, options.number("goal", 5, 1..=20)?, 6)?, Arc::clone(&counter)))
    };
    let (entry, solutions) = (AnyEntry::from(Entry::new("counted", build).solvable()), Solutions::new(1));
    let work = ["goal=10", "goal=10", "goal=11"].map(|typed| {
        entry.setup(options(typed), None).unwrap().lineup(&["optimal"], &solutions).unwrap();
        calls.swap(0, Relaxed)
    });
    assert!(work[0] > 100 && work[1] == 0 && work[2] > work[0], "{work:?}");
}
