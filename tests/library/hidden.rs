//! The solver for games with secrets. The generated games hold it against brute force.

use std::sync::{Arc, Mutex};

use tabletop::analysis::{HiddenError, HiddenSolver, InformationSet, Limit, Progress, Simulation, Workers};
use tabletop::dice::{Script, Seeded};
use tabletop::games::liars_dice::{self, Action, Bid};
use tabletop::games::{LiarsDice, Pig, Tsuro, tsuro, twenty_one};
use tabletop::players::{Random, Roster};
use tabletop::{Entry, Fault, Player, Table, Turn};

use crate::assert_near;
use crate::goofspiel::Goofspiel;
use crate::toys::{GraphGame, Node, Pennies, RollOff, SURE_THING};

#[test]
fn a_hidden_coin_is_tossed_evenly() {
    let solution = HiddenSolver::new(Pennies).tolerance(1e-9).solve().unwrap();
    let mixes: Vec<_> = solution.strategies().map(|(_, mix)| mix).collect();
    assert_eq!(mixes.len(), 2, "the guesser cannot tell the coins apart");
    for (action, chance) in mixes.concat() {
        assert_near(chance, if action == SURE_THING { 0.0 } else { 0.5 }, 1e-6);
    }
}

#[test]
fn goofspiel_is_even_for_any_player_against_itself() {
    let game = Goofspiel { seats: 2, cards: 4 };
    let solver = HiddenSolver::new(game);
    let equilibrium = solver.solve().unwrap();
    assert_near(equilibrium.shares()[0], 0.5, equilibrium.error_bound());
    assert_near(solver.random(0).random(1).solve().unwrap().shares()[0], 0.5, 1e-12);

    let three = (0..3).fold(HiddenSolver::new(Goofspiel { seats: 3, cards: 3 }), HiddenSolver::random);
    three.solve().unwrap().shares().iter().for_each(|&share| assert_near(share, 1.0 / 3.0, 1e-12));
}

#[test]
fn a_strategy_is_asked_only_where_its_own_play_leads() {
    // After any other bid, this strategy would ask for a card that is spent.
    let solver = HiddenSolver::new(Goofspiel { seats: 2, cards: 4 }).strategy(0, Goofspiel::bid_the_prize);
    let solution = solver.solve().unwrap();
    assert_near(solution.shares()[1], 1.0, 1e-12);
}

#[test]
fn optimal_holds_a_best_response_to_the_value_of_the_game() {
    let solver = HiddenSolver::new(LiarsDice::new(2, 1, 4).unwrap()).tolerance(1e-6);
    assert_near(solver.clone().optimal(0).solve().unwrap().shares()[0], 17.0 / 32.0, 2e-6);
    assert!(solver.optimal(0).random(1).solve().unwrap().shares()[0] > 0.6);
}

#[test]
fn what_has_no_answer_is_refused() {
    fn refusal(solver: &HiddenSolver<impl tabletop::Game>) -> HiddenError {
        solver.solve().unwrap_err()
    }
    let dice = || HiddenSolver::new(LiarsDice::new(2, 1, 3).unwrap());
    assert_eq!(refusal(&HiddenSolver::new(Pig::new(2, 4, 2).unwrap())), HiddenError::Repeats);
    assert_eq!(refusal(&HiddenSolver::new(Tsuro::default())), Limit::Ways.into());
    assert_eq!(refusal(&HiddenSolver::new(RollOff)), Limit::Rolls.into());
    assert_eq!(refusal(&dice().max_states(1000)), HiddenError::Histories(1000));
    assert_eq!(refusal(&dice().max_states(2000).tolerance(f64::NAN)), HiddenError::Tolerance);
    assert_eq!(refusal(&dice().random(2)), Limit::Strategy(2).into());

    let three = HiddenSolver::new(Goofspiel { seats: 3, cards: 2 });
    assert_eq!(refusal(&three), HiddenError::TooManyBest);
    assert_eq!(refusal(&three.clone().optimal(0).random(1).random(2)), HiddenError::TooManyBest);
    assert_eq!(refusal(&three.random(2)), HiddenError::SumVaries);

    let stuck = GraphGame { seats: 1, nodes: vec![Node::Choice(0, vec![])] };
    assert_eq!(refusal(&HiddenSolver::new(stuck)), Limit::Rules.into());
    let overpaid = GraphGame { seats: 1, nodes: vec![Node::End(vec![2.0])] };
    assert_eq!(refusal(&HiddenSolver::new(overpaid)), Limit::Outcome.into());
}

#[test]
fn chances_that_are_no_distribution_are_refused_by_the_solver_and_at_the_table() {
    let bad: [&[(u8, f64)]; 5] =
        [&[], &[(0, 0.5)], &[(0, 1.5), (1, -0.5)], &[(0, f64::NAN)], &[(0, 0.5), (7, 0.5)]];
    for mix in bad {
        let strategy = move |_: &Pennies, _: &usize| mix.to_vec();
        assert_eq!(
            HiddenSolver::new(Pennies).mixed_strategy(0, strategy).solve().err(),
            Some(Limit::Strategy(0).into())
        );

        let entry = Entry::new("pennies", |_| Ok(Pennies)).mixed_strategy("bad", "", move |_| Ok(strategy));
        let mut player = Roster::new(&entry.setup("").unwrap()).lineup(["bad"]).unwrap()[0].player().unwrap();
        let chosen = player.choose(Turn::new(&Pennies, 0, &0, &[0, 1, 2], &mut Seeded::new(0)));
        assert_eq!(chosen.unwrap_err().fault, Fault::Illegal);
    }
}

#[test]
fn a_mixed_strategy_plays_as_the_solver_judges_it() {
    let strategy = |_: &Pennies, _: &usize| vec![(0, 0.2), (1, 0.8), (7, 0.0)];
    let exact =
        HiddenSolver::new(Pennies).mixed_strategy(0, strategy).mixed_strategy(1, strategy).solve().unwrap();
    assert_near(exact.shares()[0], 2.0 * 0.2 * 0.8, 1e-15);

    let entry = Entry::new("pennies", |_| Ok(Pennies)).mixed_strategy("skewed", "", move |_| Ok(strategy));
    let lineup = Roster::new(&entry.setup("").unwrap()).lineup(["skewed"; 2]).unwrap();
    let players = || lineup.iter().map(|contender| contender.player().unwrap()).collect();
    assert_near(Simulation::new(Pennies, 20_000).run(1, players).unwrap()[0].mean(), 0.32, 0.012);
}

#[test]
#[ignore = "slow"]
fn a_game_that_is_too_long_or_too_wide_is_refused_whatever_the_limit_on_states() {
    let solve = |length: usize, width: usize| {
        let mut nodes: Vec<_> =
            (1..=length).map(|next| Node::Choice(0, vec![vec![(1, next)]; width])).collect();
        nodes.push(Node::End(vec![0.25]));
        HiddenSolver::new(GraphGame { seats: 1, nodes }).max_states(usize::MAX).solve()
    };
    assert_eq!(solve(2000, 1).unwrap().shares(), [0.25]);
    assert_eq!(solve(2001, 1).err(), Some(HiddenError::Length(2000)));
    assert_eq!(solve(1, 20_001).err(), Some(HiddenError::Actions(20_000)));
}

#[test]
fn the_solutions_player_goes_on_after_turns_that_it_missed() {
    let game = Goofspiel { seats: 2, cards: 4 };
    let solution = HiddenSolver::new(game).solve().unwrap();
    let (mut player, mut has_ruled_out) = (solution.player(), false);
    for (seed, asked_at) in [[0, 4], [4, 4], [4, 4], [2, 6], [1, 5]].into_iter().cycle().take(100).enumerate()
    {
        let (mut table, mut known) =
            (Table::new(game, seed as u64), [(); 2].map(|()| InformationSet::default()));
        while table.mover().is_some() {
            let is_asked = asked_at.contains(&table.steps());
            let mut choose = |mut turn: Turn<Goofspiel>| {
                known[turn.seat].observe(&turn);
                if !is_asked {
                    return Random.choose(turn).unwrap();
                }
                // The player takes only what the strategy would with every turn known.
                let (action, mix) =
                    (player.choose(turn.reborrow()).unwrap(), solution.chances(&known[turn.seat]).unwrap());
                assert!(
                    mix.iter().any(|&(other, chance)| other == action && chance > 1e-6),
                    "{action:?} in {mix:?}"
                );
                has_ruled_out |= mix.iter().any(|&(_, chance)| chance <= 1e-6);
                action
            };
            table.ask(&mut choose).unwrap();
        }
    }
    assert!(has_ruled_out);
}

#[test]
fn optimal_is_listed_only_where_it_may_work() {
    fn is_listed<G: tabletop::Playable>(entry: &Entry<G>, options: &str) -> bool {
        let unknown = Roster::new(&entry.setup(options).unwrap()).lineup(["nobody"]).unwrap_err();
        unknown.to_string().contains("optimal")
    }
    assert!(is_listed(&liars_dice::entry(), "") && is_listed(&Goofspiel { seats: 2, cards: 4 }.entry(), ""));
    assert!(!is_listed(&liars_dice::entry(), "dice=3") && !is_listed(&tsuro::entry(), ""));
    assert!(!is_listed(&Goofspiel { seats: 3, cards: 2 }.entry(), ""));
    assert!(!is_listed(&Entry::new("repeats", |_| Pig::new(2, 2, 2)), ""));
    assert!(!is_listed(
        &Entry::new("all-may-lose", |_| Ok(*twenty_one::entry().setup("target=1,rounds=1")?.game())),
        ""
    ));
}

#[test]
fn progress_is_reported_while_listing_and_while_converging() {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let kept = Arc::clone(&reports);
    let solver = HiddenSolver::new(LiarsDice::new(2, 1, 4).unwrap());
    let solution = solver.progress(move |report| kept.lock().unwrap().push(report)).solve().unwrap();
    let reports = reports.lock().unwrap();
    assert!(matches!(reports[0], Progress::Listing { .. }));
    let Some(&Progress::Converging { iterations, exploitability, .. }) = reports.last() else { panic!() };
    assert_eq!(iterations, solution.iterations());
    assert_near(exploitability, solution.exploitability(), 1e-12);
}

#[test]
fn optimal_plays_the_same_on_any_number_of_threads() {
    let setup = liars_dice::entry().setup("faces=3").unwrap();
    let lineup = Roster::new(&setup).lineup(["optimal", "random"]).unwrap();
    let players = || lineup.iter().map(|contender| contender.player().unwrap()).collect();
    let run = |threads| {
        Simulation::new(*setup.game(), 2000).rotate(true).workers(Workers::new(threads)).run(1, players)
    };
    assert_eq!(run(1).unwrap()[0].mean(), run(3).unwrap()[0].mean());
}

/// The first seat's chances after some bids, if it holds `own` and the other seat `other`.
fn chances_after(own: u32, other: u32, bids: &[(u8, u8)], offer: fn(&mut Vec<Action>)) -> Vec<(Action, f64)> {
    let game = LiarsDice::new(2, 1, 4).unwrap();
    let mut table = Table::with_dice(game, Script::new([own - 1, other - 1]), 0);
    bids.iter().for_each(|&(count, face)| table.act(Action::Bid(Bid { count, face })).unwrap());
    let mut known = InformationSet::default();
    let mut observer = |turn: Turn<LiarsDice>| {
        let mut legal = turn.legal.to_vec();
        offer(&mut legal);
        let mut offered = turn;
        let first = offered.legal[0];
        let mut offered = offered.reborrow();
        offered.legal = &legal;
        known.observe(&offered);
        first
    };
    table.ask(&mut observer).unwrap();
    HiddenSolver::new(game).solve().unwrap().chances(&known).unwrap()
}

#[test]
fn the_chances_follow_what_the_seat_knows_and_nothing_else() {
    let chances = |own, other| chances_after(own, other, &[(1, 2), (2, 1)], |_| {});
    assert!((2..=4).all(|other| chances(2, other) == chances(2, 1)));
    assert_ne!(chances(2, 1), chances(4, 1));
}

#[test]
fn a_bid_that_cannot_be_true_is_called_even_after_an_opening_that_optimal_never_makes() {
    for opening in 1..=4 {
        let chances = chances_after(1, 1, &[(1, opening), (2, 3)], |_| {});
        assert!(
            chances.iter().any(|&(action, chance)| action == Action::Call && chance > 0.99),
            "{chances:?}"
        );
    }
}

#[test]
fn a_host_may_reorder_or_filter_the_legal_actions() {
    let chances = |offer| chances_after(2, 1, &[], offer);
    let (all, mut reversed) = (chances(|_| {}), chances(|legal| legal.reverse()));
    reversed.reverse();
    for (found, wanted) in reversed.iter().zip(&all) {
        assert_eq!(found.0, wanted.0);
        assert_near(found.1, wanted.1, 1e-15);
    }
    assert_eq!(chances(|legal| legal.truncate(1)), [(all[0].0, 1.0)]);
}
