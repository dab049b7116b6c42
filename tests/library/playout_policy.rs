//! Search that improves on a policy.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tabletop::Entry;
use tabletop::analysis::Solver;
use tabletop::dice::Seeded;
use tabletop::games::pig::{self, Action, Pig};
use tabletop::laws::Laws;
use tabletop::players::{Mcts, Roster};

use crate::connect_four;
use crate::goofspiel::Goofspiel;
use crate::mcts::{choice, report, shares, with_turn};

/// The first seat holds at 20 in these playouts, and the second at 2.
fn lopsided(pig: &Pig, state: &pig::State, _: &[Action], _: &mut Seeded) -> Action {
    pig::hold([20, 2][state.mover()])(pig, state)
}

fn plain_pig() -> Entry<Pig> {
    Entry::new("pig", |_| Ok(Pig::default())).solvable()
}

#[test]
fn an_actions_mean_is_its_exact_value_under_the_policy() {
    let (pig, state) = (Pig::new(2, 40, 6).unwrap(), Pig::default().position(&[0, 10], 12).unwrap());
    let solver = Solver::new(pig).at(state).strategy(0, pig::hold(20)).strategy(1, pig::hold(2));
    let exact = solver.solve().unwrap().actions(&state).unwrap();
    // An evaluation that is wrong must not matter.
    let player = &mut Mcts::playouts(20_000).playout_policy(lopsided).evaluation(|_, _, _| 0.5);
    for (stats, (_, exact)) in report(player, &pig, &state).iter().zip(exact) {
        crate::assert_near(stats.mean.unwrap(), exact, 0.03);
    }
}

#[test]
fn the_laws_check_a_policy() {
    Laws::new(plain_pig().playout_policy(lopsided)).games(8).assert();
    let holds = plain_pig().playout_policy(|_, _, _, _| Action::Hold);
    assert_eq!(Laws::new(holds).run().unwrap_err().law(), "playout");
}

#[test]
fn the_policy_and_the_evaluation_are_switched_separately() {
    static CALLS: [AtomicU32; 3] = [const { AtomicU32::new(0) }; 3];
    let roll = |which: usize| (CALLS[which].fetch_add(1, Relaxed), Action::Roll).1;
    let entry = plain_pig()
        .evaluation(move |_, _, _| (roll(0), 0.5).1)
        .playout_policy(move |_, _, _, _| roll(1))
        .strategy("bold", "", move |_| Ok(move |_: &Pig, _: &pig::State| roll(2)));
    let (roster, state) =
        (Roster::new(&entry.setup("").unwrap()), Pig::default().position(&[0, 0], 2).unwrap());
    for (options, used) in [
        ("", [true, true, false]),
        (",knowledge=off", [false, false, false]),
        (",policy=off", [true, false, false]),
        (",evaluation=off", [false, true, false]),
        (",policy=Bold", [true, false, true]),
        (",knowledge=off,policy=bold", [false, false, true]),
        (",knowledge=off,evaluation=on", [true, false, false]),
    ] {
        let contender = roster.lineup([format!("mcts:20{options}")]).unwrap().remove(0);
        choice(&mut contender.player().unwrap(), &Pig::default(), &state, 1);
        assert_eq!(CALLS.each_ref().map(|calls| calls.swap(0, Relaxed) > 0), used, "{options}");
    }
}

#[test]
fn a_policy_must_be_a_strategy() {
    let roster = Roster::new(&pig::entry().setup("").unwrap());
    for (policy, problem) in [
        ("hodl", "hodl"),
        ("hold:0", "N must be"),
        ("human", "not a strategy"),
        ("optimal", "not a strategy"),
        ("mcts", "not a strategy"),
        ("minimax:500", "not a strategy"),
        ("exec:ls", "not a strategy"),
    ] {
        let error = roster.lineup([format!("mcts:policy={policy}")]).unwrap_err().to_string();
        assert!(error.contains("the policy of mcts") && error.contains(problem), "{error}");
    }
}

#[test]
#[ignore = "slow"]
fn a_weak_policy_gains_more_from_more_playouts() {
    let setup = pig::entry().setup("goal=30").unwrap();
    let share = |spec: String| shares(&setup, &[&spec, "hold:8"], 1000, true)[0];
    let shares = [1, 100, 1000].map(|playouts| share(format!("mcts:{playouts},policy=hold:8")));
    assert!(shares[0] > 0.46 && shares[0] + 0.02 < shares[1] && shares[1] + 0.02 < shares[2], "{shares:?}");
}

#[test]
fn a_perfect_policy_is_not_harmed() {
    let game = Pig::new(2, 40, 6).unwrap();
    let solution = Arc::new(Solver::new(game).solve().unwrap());
    let (mut loss, mut choices, best) = (0.0, 0.0, Arc::clone(&solution));
    let mut player =
        Mcts::playouts(1000).playout_policy(move |_, state, _, _| best.best_action(state).unwrap());
    for (seed, (own, rival, total)) in
        (0..).zip((0..100).map(|n| (2 * (n % 5), 8 * (n / 5 % 5), 6 + 6 * (n / 25))))
    {
        let state = game.position(&[own, rival], total).unwrap();
        let (values, chosen) = (solution.actions(&state).unwrap(), choice(&mut player, &game, &state, seed));
        loss += values[0].1.max(values[1].1) - values[usize::from(chosen == Action::Hold)].1;
        choices += 1.0;
    }
    assert!(loss / choices < 0.0005, "{loss}");
}

#[test]
fn without_chance_the_tree_sees_what_the_policy_does_not() {
    let entry = connect_four::entry().playout_policy(|_, _, legal, _| legal[0]);
    let setup = entry.setup("").unwrap();
    assert!(shares(&setup, &["mcts:300,evaluation=off", "mcts:10,knowledge=off"], 40, true)[0] > 0.7);
}

#[test]
fn a_sealed_bid_is_taken_to_be_the_policys() {
    // Against a rival who bids its lowest card, either seat wins all prizes but one by bidding one higher.
    let entry = Goofspiel { seats: 2, cards: 5 }.entry().playout_policy(|_, _, legal, _| legal[0]);
    let setup = entry.setup("").unwrap();
    for seat in 0..2 {
        // With one playout, search just follows the policy.
        let mut specs = ["mcts:1"; 2];
        specs[seat] = "mcts";
        assert!(shares(&setup, &specs, 40, false)[seat] > 0.95, "seat {seat}");
    }
}

#[test]
fn actions_are_too_close_only_if_search_cannot_tell_them_apart() {
    let pig = Pig::default();
    for mut player in [Mcts::playouts(4000), Mcts::playouts(4000).playout_policy(lopsided)] {
        // In how many of 20 searches each action may be the best.
        let mut may_be_best = |scores, total| {
            let (state, mut counts) = (pig.position(scores, total).unwrap(), [0; 2]);
            for seed in 0..20 {
                let report = with_turn(&pig, &state, seed, |turn| player.analyse(turn));
                (0..2).for_each(|action| counts[action] += u32::from(report[action].1.may_be_best));
            }
            counts
        };
        assert_eq!(may_be_best(&[0, 60], 80), [0, 20]);
        // Luck gives a lead of two standard errors about one time in twenty.
        assert!(may_be_best(&[0, 0], 18).iter().all(|&count| count >= 17));
    }
}

#[test]
fn no_action_is_said_to_have_a_share_outside_0_to_1() {
    let game = Pig::default();
    for (seed, scores) in (0..60).zip([[0, 80], [80, 0]].into_iter().cycle()) {
        let mut player = Mcts::playouts(64).playout_policy(|pig, state, _, _| pig::hold(8)(pig, state));
        let report = with_turn(&game, &game.position(&scores, 6).unwrap(), seed, |turn| player.analyse(turn));
        assert!(report.iter().all(|(_, stats)| (0.0..=1.0).contains(&stats.mean.unwrap())), "{report:?}");
    }
}
