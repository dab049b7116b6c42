//! Every generic tool against a naive reference, on generated games.

mod game;
mod generator;
mod hidden;
mod hooks;
mod learning;
mod reference;
mod scored;
mod search;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use tabletop::analysis::{
    Comparison, MAX_STATES, Simulation, Solution, Solver, Termination, Verdict, Workers, initial_states,
    perft, successors,
};
use tabletop::dice::Script;
use tabletop::laws::Laws;
use tabletop::players::Random;
use tabletop::{Dice, Event, Game, Player, Record, Seat, Table, Turn};

use crate::{assert_near, naive, seeded};
use game::{FaceUp, Kind, Node, State, Tabular};
use generator::{BYTES, Features};
use reference::{Graph, to_float};
use scored::Scored;

fn games(features: Features) -> impl Strategy<Value = Tabular> {
    prop::collection::vec(any::<u8>(), BYTES).prop_map(move |bytes| features.generate(&bytes))
}

/// The same games in every run, for a test that counts how many of them are hard.
fn sample(features: Features, count: usize) -> Vec<Tabular> {
    let mut runner = TestRunner::new(seeded(1));
    (0..count).map(|_| games(features).new_tree(&mut runner).unwrap().current()).collect()
}

const ACYCLIC: Features = Features { cycles: false, rare_exits: false, ..Features::ALL };
/// Without secrets there are few enough positions to try every policy.
const CYCLIC: Features = Features { secrets: false, ..Features::ALL };

/// Values the solver's own policy exactly, and tries every way in which one seat could change it.
fn check_equilibrium(game: &Tabular, random: &[Seat]) -> Solution<FaceUp> {
    let graph = Graph::of(game, random);
    let solver = random.iter().fold(Solver::new(FaceUp(game.clone())), |solver, &seat| solver.random(seat));
    let solution = solver.solve().unwrap();
    let policy = graph.policy(|state| solution.best_action(state).unwrap().into());
    let (exact, mut gains) = (graph.evaluate(&policy), Vec::new());
    assert_near(solution.endless(), graph.at_start(&exact, game.seats), 1e-9);
    for seat in 0..game.seats {
        assert_near(solution.shares()[seat], graph.at_start(&exact, seat), 1e-9);
        gains.extend(
            (!random.contains(&seat)).then(|| graph.best_response(&policy, seat) - solution.shares()[seat]),
        );
    }
    assert_near(solution.exploitability(), gains.iter().sum::<f64>() / gains.len().max(1) as f64, 1e-9);
    if gains.len() < 2 || game.seats == 2 && game.has_constant_sum() {
        assert_eq!(solution.exploitability(), 0.0);
    }
    solution
}

/// Compares the solver with exact arithmetic in every position.
fn check_solver(game: &Tabular, random: &[Seat]) {
    let graph = Graph::of(game, random);
    let solved =
        random.iter().fold(Solver::new(FaceUp(game.clone())), |solver, &seat| solver.random(seat)).solve();
    if graph.longest().is_none() && graph.can_stall() {
        return drop(check_equilibrium(game, random));
    }
    let (solution, exact) = (solved.unwrap(), graph.solve());
    assert_eq!(solution.states(), graph.states.len());
    // Where the sum varies, a best seat's choice among equals can change the other seats' shares.
    let is_unique = |seat: &Seat| {
        graph.longest().is_some()
            || game.has_constant_sum() && game.seats == 2
            || random.len() == game.seats
            || !random.contains(seat)
    };
    for seat in (0..game.seats).filter(is_unique) {
        assert_near(solution.shares()[seat], graph.at_start(&exact, seat), 1e-9);
        for (state, exact) in graph.states.iter().zip(&exact) {
            assert_near(solution.outcome_at(state).unwrap().shares()[seat], to_float(&exact[seat]), 1e-9);
        }
    }
}

/// How many sequences of `depth` moves follow a position, counted one by one.
fn count_sequences(game: &Tabular, state: &State, depth: usize) -> u64 {
    let Some(depth) = depth.checked_sub(1) else { return 1 };
    let mut legal = Vec::new();
    game.legal_actions(state, &mut legal);
    let next = legal.into_iter().flat_map(|action| reference::successors(game, state, action).into_keys());
    next.map(|next| count_sequences(game, &next, depth)).sum()
}

/// The state and the latest event, as each seat sees it.
fn snapshot(table: &Table<Tabular, impl Dice>) -> (State, Vec<Event<u8>>) {
    (table.state().clone(), (0..table.game().seats).map(|seat| table.last_event(&[seat])).collect())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_laws_hold_and_warn_only_of_a_guess_that_cannot_occur(game in games(Features::ALL)) {
        // `imagine` deals cards even to seats that have drawn none.
        for warning in Laws::new(game.entry()).games(6).longest(24).run().unwrap().warnings {
            let (text, states) = (warning.to_string(), Graph::of(&game, &[]).states);
            prop_assert_eq!(warning.law(), "imagine-impossible", "{}", text);
            let is_among = |what: &str| states.iter().any(|state| text.contains(&format!("{what}: {state:?}")));
            prop_assert!(is_among("The true state") && !is_among("The guess"), "{}", text);
        }
    }

    #[test]
    fn the_runner_follows_the_table_and_its_record_replays_step_by_step(game in games(Features::ALL), seed: u64) {
        let mut table = Table::new(game.clone(), seed);
        prop_assert!(reference::starts(&game).contains_key(table.state()));
        let mut played = vec![snapshot(&table)];
        while let Some(mover) = table.mover().filter(|_| table.steps() < 40) {
            let before = table.state().clone();
            table.ask(&mut Random).unwrap();
            let action = table.last_event(&[mover]).action.unwrap();
            prop_assert!(reference::successors(&game, &before, action).contains_key(table.state()));

            played.push(snapshot(&table));
            let is_secret = matches!(game.nodes[before.node], Node::Move(_, Kind::Seal | Kind::Simultaneous, _));
            for (seat, event) in played[table.steps()].1.iter().enumerate() {
                prop_assert_eq!(event.action, (seat == mover || !is_secret).then_some(action));
            }
        }

        let setup = game.entry().setup("").unwrap();
        let json = Record::new(&setup, &table, vec!["player"; game.seats]).unwrap().to_json();
        let mut replayed = Vec::new();
        Record::from_json(&json).unwrap().replay(&game.entry(), |table| replayed.push(snapshot(table))).unwrap();
        prop_assert_eq!(replayed, played);
    }

    #[test]
    fn simulation_agrees_with_the_exact_values(
        game in prop_oneof![games(ACYCLIC), games(Features { rare_exits: false, ..CYCLIC })],
        seed: u64,
    ) {
        const GAMES: u64 = 2000;
        let graph = Graph::of(&game, &[0, 1, 2, 3]);
        if graph.longest().is_some() || !graph.can_stall() {
            let simulation = Simulation::new(game.clone(), GAMES).workers(Workers::new(2));
            let (shares, exact) = (simulation.run(seed, || vec![Random; game.seats]).unwrap(), graph.solve());
            for (seat, share) in shares.iter().enumerate() {
                // A share with the mean m has a variance of at most m (1 - m). Allow 5 standard errors, and 3 games.
                let mean = graph.at_start(&exact, seat);
                assert_near(share.mean(), mean, 5.0 * (mean * (1.0 - mean) / GAMES as f64).sqrt() + 3.0 / GAMES as f64);
            }
        }
    }

    #[test]
    fn the_statistics_agree_with_a_plain_count(game in games(ACYCLIC), seed: u64) {
        let entry = game.entry().measure("node", |_, end| end.node as f64).counter("stays", |_, before, _, after| before.node == after.node);
        crate::stats::check_against_a_plain_count(&game, &entry, seed, |steps| {
            let stays = steps.windows(2).filter(|pair| pair[0].node == pair[1].node).count();
            vec![steps[steps.len() - 1].node as f64, stays as f64]
        });
    }

    #[test]
    fn the_termination_check_agrees_with_brute_force(game in prop_oneof![games(ACYCLIC), games(CYCLIC), games(CYCLIC)]) {
        let (graph, found) = (Graph::of(&game, &[]), Termination::of(&game, MAX_STATES));
        let verdict = match graph.longest() {
            Some(_) => Verdict::Bounded,
            None if graph.can_stall() => Verdict::CanStall,
            None => Verdict::AlmostSurely,
        };
        prop_assert_eq!((found.verdict(), found.longest(), found.states()), (verdict, graph.longest(), graph.states.len()));

        // The way in and the loop can really be played, and the loop comes back to its start.
        if verdict == Verdict::CanStall {
            let rolls = found.way_in().iter().chain(found.cycle()).flat_map(|event| event.rolls.clone());
            let mut dice = Script::new(rolls);
            let mut table = Table::with_dice(game, &mut dice, 0);
            let mut play = |events: &[Event<u8>]| {
                events.iter().filter_map(|event| event.action).for_each(|action| table.act(action).unwrap());
                table.state().clone()
            };
            prop_assert_eq!(play(found.way_in()), play(found.cycle()));
            prop_assert!(!found.cycle().is_empty() && dice.finish().is_ok());
        }
    }

    #[test]
    fn without_cycles_the_solver_agrees_with_exact_arithmetic(game in games(ACYCLIC)) {
        check_solver(&game, &[]);
        check_solver(&game, &[0]);
    }

    #[test]
    fn with_cycles_and_one_best_seat_or_none_the_solver_agrees_with_exact_arithmetic(game in games(CYCLIC)) {
        let seats: Vec<_> = (0..game.seats).collect();
        check_solver(&game, &seats);
        check_solver(&game, &seats[1..]);
    }

    #[test]
    fn with_cycles_and_two_best_seats_the_solver_agrees_with_exact_arithmetic(game in games(Features { max_seats: 2, any_sum: false, ..CYCLIC })) {
        check_solver(&game, &[]);
    }

    #[test]
    fn a_mixed_strategy_is_worth_the_same_as_rolling_for_the_action(game in games(Features { rare_exits: false, ..CYCLIC })) {
        // The first action has three parts of the chance, the second none, and any third one part.
        let weights = |actions: usize| [3, 0, 1][..actions].to_vec();
        let mix = move |game: &FaceUp, state: &State| {
            let Node::Move(_, _, actions) = &game.0.nodes[state.node] else { panic!("the game is over") };
            let weights = weights(actions.len());
            (0..).zip(&weights).map(|(action, &weight)| (action, f64::from(weight) / f64::from(weights.iter().sum::<u32>()))).collect()
        };
        // The same game for a random seat: each action is listed as often as its weight.
        let mut repeated = game.clone();
        for node in &mut repeated.nodes {
            if let Node::Move(0, _, actions) = node {
                *actions = actions.iter().zip(weights(actions.len())).flat_map(|(action, weight)| vec![action.clone(); weight as usize]).collect();
            }
        }
        let solver = |game: &Tabular| (1..game.seats).fold(Solver::new(FaceUp(game.clone())), Solver::random);
        match (solver(&game).mixed_strategy(0, mix).solve(), solver(&repeated).random(0).solve()) {
            (Ok(mixed), Ok(wanted)) => assert_near(mixed.shares()[0], wanted.shares()[0], 1e-9),
            (mixed, wanted) => prop_assert_eq!(mixed.err(), wanted.err()),
        }
    }

    #[test]
    fn successors_and_perft_agree_with_the_table(game in games(Features::ALL)) {
        let starts = reference::starts(&game);
        let mut pairs = vec![(initial_states(&game).unwrap(), starts.clone())];
        for state in Graph::of(&game, &[]).states.iter().take(20) {
            let mut legal = Vec::new();
            game.legal_actions(state, &mut legal);
            pairs.extend(legal.iter().map(|action| (successors(&game, state, action).unwrap(), reference::successors(&game, state, *action))));
        }
        for (found, wanted) in pairs {
            prop_assert_eq!(found.len(), wanted.len());
            for (state, chance) in found {
                assert_near(chance / to_float(&wanted[&state]), 1.0, 1e-14);
            }
        }
        let counts = (1..=3).map(|depth| starts.keys().map(|start| count_sequences(&game, start, depth)).sum::<u64>());
        prop_assert_eq!(perft(&game, 3, MAX_STATES).unwrap(), Vec::from_iter(counts));
    }

    #[test]
    fn scores_are_the_same_with_and_without_running_totals(game in games(Features { rare_exits: false, secrets: false, ..ACYCLIC })) {
        let [kept, taken] = [false, true].map(|takes_totals| {
            let scored = Scored { game: game.clone(), takes_totals };
            naive::check_solver(&scored, &[]);
            Solver::new(scored).solve().unwrap()
        });
        prop_assert!(taken.states() < kept.states());
        for seat in 0..game.seats {
            assert_near(taken.scores().unwrap()[seat], kept.scores().unwrap()[seat], 1e-9);
        }
    }

    #[test]
    fn points_won_in_a_cycle_agree_with_plain_value_iteration(game in games(Features { max_seats: 2, any_sum: false, rare_exits: false, ..CYCLIC })) {
        if !Graph::of(&game, &[]).can_stall() {
            let scored = Scored { game, takes_totals: true };
            naive::check_solver(&scored, &[]);
            naive::check_solver(&scored, &[0]);
        }
    }
}

#[test]
fn no_seat_gains_more_than_is_reported_at_any_table_with_any_stalls() {
    let (mut endless, mut crowded, mut unsettled) = (0, 0, 0);
    for game in sample(CYCLIC, 1500) {
        let solution = check_equilibrium(&game, &[]);
        endless += usize::from(solution.endless() > 0.0);
        crowded += usize::from(game.seats > 2 && Graph::of(&game, &[]).longest().is_none());
        unsettled += usize::from(solution.exploitability() > 0.0);
    }
    assert!(endless > 50 && crowded > 300 && unsettled < 30, "{endless} {crowded} {unsettled}");
}

#[test]
fn a_comparison_covers_the_exact_difference() {
    // The first player takes the first legal action, and all the others play at random.
    let first = |_: &FaceUp, _: &State| 0;
    let misses = (0..).zip(sample(ACYCLIC, 100)).filter(|(seed, game)| {
        let (seats, game) = (game.seats, FaceUp(game.clone()));
        let random = || (0..seats).fold(Solver::new(game.clone()), Solver::random);
        let lead = |seat: Seat| {
            let shares = random().strategy(seat, first).solve().unwrap().shares().to_vec();
            let rival = if seats == 1 {
                random().solve().unwrap().shares()[0]
            } else {
                (shares.iter().sum::<f64>() - shares[seat]) / (seats - 1) as f64
            };
            shares[seat] - rival
        };
        let exact = (0..seats).map(lead).sum::<f64>() / seats as f64;
        let players = || {
            let mut players: Vec<Box<dyn Player<FaceUp> + Send>> =
                vec![Box::new(|turn: Turn<FaceUp>| turn.legal[0])];
            players.resize_with(seats.max(2), || Box::new(Random));
            players
        };
        let [low, high] =
            Comparison::new(game.clone()).margin(0.05).run(*seed, players).unwrap().share.interval;
        !(low..=high).contains(&exact)
    });
    assert!(misses.count() <= 5);
}

/// Without this, the tests above could pass for want of hard games.
#[test]
fn the_generator_makes_every_kind_of_game() {
    let (all, cyclic) = (sample(Features::ALL, 200), sample(CYCLIC, 200));
    let common = |games: &[Tabular], has: &dyn Fn(&Tabular) -> bool| {
        games.iter().filter(|game| has(game)).count() >= 15
    };
    let common_node = |has: &dyn Fn(&Node) -> bool| common(&all, &|game| game.nodes.iter().any(has));

    assert!((1..=4).all(|seats| common(&all, &|game| game.seats() == seats)));
    for kind in [Kind::Open, Kind::DrawCard, Kind::Seal, Kind::Reveal, Kind::Simultaneous] {
        assert!(common_node(&|node| matches!(node, Node::Move(_, other, _) if *other == kind)), "{kind:?}");
    }
    for shares in [[12, 0], [6, 6], [8, 4]] {
        assert!(
            all.iter()
                .flat_map(|game| &game.nodes)
                .any(|node| matches!(node, Node::End(parts) if *parts == shares))
        );
    }
    assert!(common(&all, &|game| game.seats > 1 && !game.has_constant_sum()));
    assert!(common(&cyclic, &|game| format!("{game:?}").contains(&(1 << 30).to_string())));
    for verdict in [Verdict::Bounded, Verdict::AlmostSurely, Verdict::CanStall] {
        assert!(
            common(&cyclic, &|game| Termination::of(game, MAX_STATES).verdict() == verdict),
            "{verdict:?}"
        );
    }
}
