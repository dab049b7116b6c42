use proptest::prelude::*;
use tabletop::analysis::{MAX_STATES, Solver, Termination};
use tabletop::dice::Script;
use tabletop::games::twenty_one::Action::{Done, Roll, Skip};
use tabletop::games::twenty_one::{self, Action, Standing, TwentyOne, stand, watchful};
use tabletop::laws::Laws;
use tabletop::{Bounded, Game, Table, Turn};

use crate::{assert_near, seeded};

fn game(options: &str) -> TwentyOne {
    *twenty_one::entry().setup(options).unwrap().game()
}

fn after(options: &str, actions: &[Action], rolls: &[u32]) -> Table<TwentyOne, Script> {
    let mut table = Table::with_dice(game(options), Script::new(rolls.iter().copied()), 0);
    actions.iter().for_each(|&action| table.act(action).unwrap());
    table
}

#[test]
fn the_laws_hold() {
    Laws::new(twenty_one::entry())
        .vary("seats", 1..=8)
        .vary("target", 1..=25)
        .vary("rounds", 1..=8)
        .vary("rolls", 1..=4)
        .always("out means past the target", |game, state| {
            (0..game.seats())
                .all(|seat| (state.standing(seat) == Standing::Out) == (state.score(seat) > game.target()))
        })
        .each_step("watchful never stops behind a player who is done", |game, step| {
            let (state, mine) = (step.before, step.before.score(step.seat));
            let is_ahead = |seat| state.standing(seat) == Standing::Done && state.score(seat) > mine;
            !(0..game.seats()).any(is_ahead) || watchful(game, state) == Roll
        })
        .sometimes("everybody is out", |game, state| {
            (0..game.seats()).all(|seat| state.standing(seat) == Standing::Out)
        })
        .deny("warnings")
        .assert();
    Laws::new(twenty_one::entry()).options("rounds=none,rolls=1").deny("warnings").assert();
}

#[test]
fn a_turn_has_up_to_two_rolls() {
    assert_eq!(after("", &[Roll], &[3]).mover(), Some(0));
    assert_eq!(after("", &[Roll, Roll], &[3, 3]).mover(), Some(1));
    assert_eq!(after("", &[Roll, Skip], &[3]).mover(), Some(1));
    assert_eq!(after("rolls=1", &[Roll], &[3]).mover(), Some(1));
}

#[test]
fn a_lone_survivor_must_still_finish_and_can_lose() {
    assert_eq!(after("target=5", &[Roll], &[6]).mover(), Some(1));
    assert_eq!(after("target=5", &[Roll, Done], &[6]).outcome().unwrap().shares(), [0.0, 1.0]);
    assert_eq!(after("target=5", &[Roll, Roll], &[6, 6]).outcome().unwrap().shares(), [0.0, 0.0]);
}

#[test]
fn the_last_round_leaves_everybody_done_and_a_tie_is_shared() {
    let table = after("rounds=2", &[Roll, Skip, Skip, Skip, Roll, Skip], &[4, 4]);
    assert_eq!(table.outcome().unwrap().shares(), [0.5, 0.5]);
    assert_eq!(table.state().standing(0), Standing::Done);
}

#[test]
fn the_default_cap_never_stops_a_player_who_rolls_every_turn() {
    let ones = |options: &str, count| after(options, &vec![Roll; count], &vec![1; count]).state().standing(0);
    assert_eq!(ones("seats=1,rolls=1", 22), Standing::Out);
    assert_eq!(ones("seats=1,rolls=1,rounds=21", 21), Standing::Done);
}

#[test]
fn a_position_in_json_needs_a_mover_at_the_table() {
    let mut json = serde_json::json!(after("", &[Skip], &[]).state());
    assert!(serde_json::from_value::<twenty_one::State>(json.clone()).is_ok_and(|state| state.mover() == 1));
    json["mover"] = 2.into();
    assert!(serde_json::from_value::<twenty_one::State>(json).is_err());
}

#[test]
fn the_strategies_stop_when_they_should() {
    let ahead = after("", &[Done, Roll], &[1]);
    assert_eq!(watchful(ahead.game(), ahead.state()), Done, "it has already won");
    assert_eq!([1, 2].map(|score| stand(score)(ahead.game(), ahead.state())), [Done, Roll]);
}

#[test]
fn the_reference_figures() {
    for (options, share, longest) in
        [("", 0.453_411_412_303, 86), ("rolls=1", 0.477_299_724_598, 44), ("rounds=3", 0.462_407_570_501, 12)]
    {
        assert_near(Solver::new(game(options)).solve().unwrap().shares()[0], share, 1e-12);
        assert_eq!(Termination::of(&game(options), MAX_STATES).longest(), Some(longest));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn it_ends_within_its_bound_whatever_the_players_do(
        (seats, rounds, rolls) in (1..=8usize, 1..30usize, 1..4usize),
        pattern in prop::collection::vec(prop::sample::select(vec![Roll, Roll, Skip, Skip, Skip, Done]), 1..6),
        seed: u64,
    ) {
        let game = game(&format!("seats={seats},rounds={rounds},rolls={rolls}"));
        let mut table = Table::new(game, seed).step_limit(seats * rounds * rolls);
        prop_assert_eq!(game.steps_left(table.state()), Some((seats * rounds * rolls) as u64));
        let mut pattern = pattern.into_iter().cycle();
        prop_assert!(table.play(&mut vec![move |_: Turn<TwentyOne>| pattern.next().unwrap(); seats]).is_ok());
    }
}
