use serde_json::json;
use tabletop::analysis::{Simulation, Solution, Solver};
use tabletop::dice::Script;
use tabletop::games::pig::Action::{Hold, Roll};
use tabletop::games::pig::{self, Action, Pig, State, chase, hold, keep_pace};
use tabletop::laws::Laws;
use tabletop::{Game, Table, Turn};

use crate::assert_near;

static BEST: std::sync::LazyLock<Solution<Pig>> =
    std::sync::LazyLock::new(|| Solver::new(Pig::default()).solve().unwrap());

fn optimal(_: &Pig, state: &State) -> Action {
    BEST.best_action(state).unwrap()
}

fn at(scores: &[u16], total: u16) -> State {
    Pig::new(scores.len(), 100, 6).unwrap().position(scores, total).unwrap()
}

#[test]
fn the_laws_hold() {
    Laws::new(pig::entry())
        .vary("seats", 2..=8)
        .vary("goal", 1..=60)
        .vary("faces", 2..=8)
        .each_step("scores never fall", |pig, step| {
            (0..pig.seats()).all(|seat| step.after.score(seat) >= step.before.score(seat))
        })
        .each_step("any other face is added to the mover's points", |_, step| {
            let points = |state: &State| u32::from(state.score(step.seat) + state.turn_total());
            matches!(step.rolls, [] | [1]) || points(step.after) == points(step.before) + step.rolls[0]
        })
        .each_step("a 1 loses the turn and nothing else", |pig, step| {
            let passed = step.after.mover() == (step.seat + 1) % pig.seats() && step.after.turn_total() == 0;
            step.rolls != [1] || (passed && step.after.score(step.seat) == step.before.score(step.seat))
        })
        .always("reaching the goal ends the game", |pig, state| {
            pig.is_terminal(state) == (state.score(state.mover()) + state.turn_total() >= pig.goal())
        })
        .sometimes("the eighth seat wins", |pig, state| pig.is_terminal(state) && state.mover() == 7)
        .deny("warnings")
        .assert();
}

#[test]
fn the_first_roll_is_compulsory_and_the_goal_wins_without_holding() {
    let mut table = Table::with_dice(Pig::new(2, 10, 6).unwrap(), Script::new([6, 4]), 0);
    assert_eq!(table.legal_actions(), [Roll]);
    table.act(Roll).unwrap();
    assert_eq!(table.legal_actions(), [Roll, Hold]);
    table.act(Roll).unwrap();
    assert_eq!(table.outcome().unwrap().shares(), [1.0, 0.0]);
}

#[test]
fn a_position_from_outside_is_checked() {
    let pig = Pig::default();
    assert!(pig.position(&[78, 99], 21).is_ok());
    for (scores, total) in [(&[78, 100][..], 0), (&[78, 99], 22), (&[78], 0)] {
        assert!(pig.position(scores, total).is_err(), "{scores:?} {total}");
    }
    let read =
        |mover| serde_json::from_value::<State>(json!({ "scores": [0, 0], "turn_total": 0, "mover": mover }));
    assert!(read(1).is_ok() && read(2).is_err());
}

#[test]
fn the_strategies_turn_at_their_thresholds() {
    let pig = &Pig::default();
    let around = |strategy: &dyn Fn(&Pig, &State) -> Action, scores: &[u16], total| {
        let pig = &Pig::new(scores.len(), 100, 6).unwrap();
        assert_eq!(
            [strategy(pig, &at(scores, total - 1)), strategy(pig, &at(scores, total))],
            [Roll, Hold],
            "{scores:?}"
        );
    };
    around(&hold(20), &[0, 99], 20);
    around(&chase, &[0, 80], 20);
    // Halves round up: 4 behind is +1, and 4 ahead is 0.
    for (scores, total) in
        [(&[0, 3][..], 21), (&[0, 4], 22), (&[4, 0], 21), (&[5, 0], 20), (&[0, 70], 30), (&[10, 0, 26], 23)]
    {
        around(&keep_pace, scores, total);
    }
    assert_eq!(
        [chase(pig, &at(&[0, 81], 50)), keep_pace(pig, &at(&[0, 71], 50)), keep_pace(pig, &at(&[71, 0], 28))],
        [Roll; 3]
    );

    let half = &Pig::new(2, 50, 6).unwrap();
    assert_eq!([40, 41].map(|theirs| chase(half, &half.position(&[0, theirs], 25).unwrap())), [Hold, Roll]);
    assert_eq!(
        [35, 36].map(|theirs| keep_pace(half, &half.position(&[0, theirs], 30).unwrap())),
        [Hold, Roll]
    );
}

#[test]
fn the_reference_figures() {
    let first = |solver: Solver<Pig>| solver.solve().unwrap().shares()[0];
    let solver = || Solver::new(Pig::default());
    assert_near(BEST.shares()[0], 0.530_592_725_274, 1e-12);
    assert_near(first(solver().strategy(1, hold(20))), 0.587_368, 5e-7);
    assert_near(first(solver().strategy(0, hold(20))), 0.477_618, 5e-7);
    assert_near(first(solver().strategy(0, optimal).strategy(1, hold(20))), 0.571_498, 5e-7);
    assert_near(first(solver().strategy(0, hold(20)).strategy(1, hold(20))), 0.534_698_326, 5e-10);
    assert_near(first(solver().strategy(0, chase).strategy(1, hold(20))), 0.578_643_657, 5e-10);
    assert_near(first(Solver::new(Pig::new(2, 4, 2).unwrap())), 4.0 / 7.0, 1e-14);
}

#[test]
fn the_margins_of_optimal_play() {
    fn margin(rival: impl Fn(&Pig, &State) -> Action + Clone + Send + Sync + 'static) -> f64 {
        let share = |seat: usize| {
            Solver::new(Pig::default())
                .strategy(seat, optimal)
                .strategy(1 - seat, rival.clone())
                .solve()
                .unwrap()
                .shares()[seat]
        };
        100.0 * (share(0) + share(1) - 1.0)
    }
    assert_near(margin(hold(20)), 7.984, 5e-4);
    assert_near(margin(hold(25)), 4.214, 5e-4);
    assert_near(margin(keep_pace), 0.922, 5e-4);
}

#[test]
fn the_optimal_policy_is_no_threshold() {
    assert_near(BEST.outcome_at(&at(&[78, 99], 0)).unwrap().shares()[0], 0.385_185_866, 5e-10);
    assert!((2..22).all(|total| BEST.best_action(&at(&[78, 99], total)) == Some(Roll)));
    assert_eq!([22, 27].map(|total| BEST.best_action(&at(&[41, 49], total))), [Some(Hold), Some(Roll)]);
}

#[test]
fn simulations_fall_within_their_intervals_of_the_exact_shares() {
    let exact =
        Solver::new(Pig::default()).strategy(0, hold(20)).strategy(1, hold(20)).solve().unwrap().shares()[0];
    let covers = |&seed: &u64| {
        let players = || vec![|turn: Turn<Pig>| hold(20)(turn.game, turn.view); 2];
        let [low, high] = Simulation::new(Pig::default(), 1000).run(seed, players).unwrap()[0].interval();
        (low..=high).contains(&exact)
    };
    let covered = (0..200).filter(covers).count();
    assert!((181..=197).contains(&covered), "{covered} of 200 intervals hold the truth, not about 190");
}

#[test]
fn rolls_add_up_in_a_turn() {
    let (pig, dice) = (Pig::default(), &mut Script::new([4]));
    let mut state = pig.position(&[10, 0], 5).unwrap();
    pig.apply(&mut state, Action::Roll, dice);
    assert_eq!(state, pig.position(&[10, 0], 9).unwrap());
    pig.apply(&mut state, Action::Hold, dice);
    assert_eq!(state.score(0), 19);
}
