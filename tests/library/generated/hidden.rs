//! The solver for games with secrets, against trying every pure strategy and against the exact solver.

use std::collections::BTreeMap;

use proptest::prelude::*;
use tabletop::analysis::{HiddenError, HiddenSolution, HiddenSolver, Simulation, Solver, Workers};
use tabletop::{Draws, Game, Seat, Status};

use super::game::{Chance, FaceUp, Kind, Node, State, Tabular, VALUES, View};
use super::generator::Features;
use super::reference::Graph;
use super::scored::Scored;
use super::{ACYCLIC, games, sample};
use crate::{assert_near, seeded};

const TWO_SEATS: Features = Features { max_seats: 2, any_sum: false, ..ACYCLIC };
/// The most pure strategies, times endings, that brute force tries.
const MAX_WORK: usize = 30_000;

/// What a seat has been told: each event as (mover, action, open rolls), and its view at each of its turns.
type Known = (Vec<(Option<Seat>, Option<u8>, Vec<u32>)>, Vec<View>);

/// A history, read from the game's table.
#[derive(Clone)]
struct History {
    state: State,
    chance: f64,
    known: Vec<Known>,
    choices: Vec<Choice>,
}

#[derive(Clone)]
struct Choice {
    seat: Seat,
    /// The mover's `Known`, as text.
    set: String,
    view: View,
    action: usize,
    actions: usize,
}

/// Each way that a `Chance` can fall: the node, its chance, and the rolls that everybody sees.
fn falls(chance: &Chance) -> Vec<(usize, f64, Vec<u32>)> {
    let (Chance::Roll(nodes) | Chance::Draw(nodes) | Chance::Weighted(_, nodes)) = chance;
    let fall = |(index, &node): (u32, &usize)| match chance {
        Chance::Roll(_) => (node, 1.0 / nodes.len() as f64, vec![index + 1]),
        Chance::Draw(_) => (node, 1.0 / nodes.len() as f64, vec![]),
        Chance::Weighted(weights, _) => {
            (node, f64::from(weights[index as usize]) / f64::from(weights.iter().sum::<u32>()), vec![index])
        }
    };
    (0..).zip(nodes).map(fall).filter(|fall| fall.1 > 0.0).collect()
}

/// Every finished history, or `None` if there are too many.
fn endings(game: &Tabular) -> Option<Vec<History>> {
    let start = |(node, chance, rolls)| {
        let mut state = State::default();
        state.node = node;
        History {
            state,
            chance,
            known: vec![(vec![(None, None, rolls)], vec![]); game.seats],
            choices: vec![],
        }
    };
    let (mut running, mut endings) = (Vec::from_iter(falls(&game.start).into_iter().map(start)), Vec::new());
    while let Some(mut history) = running.pop() {
        let (Status::ToMove(seat), Node::Move(_, _, chances)) =
            (game.status(&history.state), &game.nodes[history.state.node])
        else {
            endings.push(history);
            continue;
        };
        history.known[seat].1.push(game.view(&history.state, seat));
        for action in 0..chances.len() as u8 {
            let mut next = history.clone();
            let set = format!("{:?}", history.known[seat]);
            next.choices.push(Choice {
                seat,
                set,
                view: game.view(&history.state, seat),
                action: action.into(),
                actions: chances.len(),
            });
            let (drawer, chance) = game.before_chance(&mut next.state, action);
            let cards = if drawer.is_some() { VALUES } else { 1 };
            for (node, chance, rolls) in chance.map_or(vec![(next.state.node, 1.0, vec![])], falls) {
                for card in 0..cards {
                    let mut next = next.clone();
                    (next.state.node, next.chance) = (node, next.chance * chance / f64::from(cards));
                    drawer.into_iter().for_each(|drawer| next.state.cards[drawer] = card);
                    for (other, known) in next.known.iter_mut().enumerate() {
                        let is_told = other == seat || game.sees(&history.state, &action, other);
                        known.0.push((Some(seat), is_told.then_some(action), rolls.clone()));
                    }
                    running.push(next);
                }
            }
        }
        if endings.len() + running.len() > 1500 {
            return None;
        }
    }
    Some(endings)
}

/// The seat's expected share, if each choice is made with this chance.
fn share(game: &Tabular, endings: &[History], seat: Seat, chance_of: &dyn Fn(&Choice) -> f64) -> f64 {
    let worth = |ending: &History| {
        let Status::Over(outcome) = game.status(&ending.state) else { panic!("the game is running") };
        ending.chance * ending.choices.iter().map(chance_of).product::<f64>() * outcome.shares()[seat]
    };
    endings.iter().map(worth).sum()
}

/// The best share of all the seat's pure strategies, unless there are too many to try.
fn brute_force(
    game: &Tabular,
    endings: &[History],
    seat: Seat,
    others: &dyn Fn(&Choice) -> f64,
) -> Option<f64> {
    // A strategy is a number, with a digit for each information set.
    let (mut places, mut count) = (BTreeMap::new(), 1);
    for choice in endings.iter().flat_map(|ending| &ending.choices).filter(|choice| choice.seat == seat) {
        if !places.contains_key(&choice.set) {
            places.insert(&choice.set, count);
            count = Some(count * choice.actions).filter(|&count| count * endings.len() <= MAX_WORK)?;
        }
    }
    let worth = |strategy: usize| {
        share(game, endings, seat, &|choice| {
            if choice.seat == seat {
                f64::from(strategy / places[&choice.set] % choice.actions == choice.action)
            } else {
                others(choice)
            }
        })
    };
    (0..count).map(worth).reduce(f64::max)
}

/// Checks a solution's shares and best responses from its strategies alone. Returns how many could be brute-forced.
fn check(game: &Tabular, solution: &HiddenSolution<Tabular>) -> usize {
    let Some(endings) = endings(game) else { return 0 };
    let mut strategies = BTreeMap::new();
    for (known, mix) in solution.strategies() {
        let events = known.events().iter().map(|event| (event.seat, event.action, event.rolls.clone()));
        let set: Known = (events.collect(), known.views().cloned().collect());
        assert!(strategies.insert((known.seat(), format!("{set:?}")), mix).is_none(), "{set:?} comes twice");
    }
    let chance_of = |choice: &Choice| {
        // A game that is solved by position has sets with no past.
        let by_position: Known = (vec![], vec![choice.view.clone()]);
        let find = |set: String| strategies.get(&(choice.seat, set));
        find(choice.set.clone())
            .or_else(|| find(format!("{by_position:?}")))
            .map_or(0.0, |mix| mix[choice.action].1)
    };
    let check_seat = |&seat: &Seat| {
        assert_near(solution.shares()[seat], share(game, &endings, seat, &chance_of), 1e-12);
        let best = brute_force(game, &endings, seat, &chance_of);
        best.inspect(|&best| assert_near(solution.best_responses()[seat], best, 1e-12)).is_some()
    };
    (0..game.seats).filter(check_seat).count()
}

/// A mixed strategy that depends on the view, and never takes some actions.
fn skewed(game: &Tabular, view: &View) -> Vec<(u8, f64)> {
    let Node::Move(_, _, chances) = &game.nodes[view.node] else { panic!("the game is over") };
    let weights: Vec<_> = (0..chances.len() as u8)
        .map(|action| f64::from((action + view.card) % 3 + u8::from(action == 0)))
        .collect();
    (0..).zip(&weights).map(|(action, weight)| (action, weight / weights.iter().sum::<f64>())).collect()
}

#[test]
fn a_best_response_is_the_best_of_all_pure_strategies() {
    let (mut checked, mut hurt_by_secrets) = (0, 0);
    for game in sample(ACYCLIC, 300) {
        let others =
            (1..game.seats).fold(HiddenSolver::new(game.clone()).max_states(20_000), |solver, seat| {
                if seat == 2 { solver.random(seat) } else { solver.mixed_strategy(seat, skewed) }
            });
        let solution = match others.solve() {
            Err(HiddenError::Histories(_)) => continue,
            solution => solution.unwrap(),
        };
        assert_near(solution.shares()[0], solution.best_responses()[0], 1e-12);
        checked += check(&game, &solution);

        let face_up = (1..game.seats).fold(Solver::new(FaceUp(game.clone())), |solver, seat| {
            let strategy = move |game: &FaceUp, state: &State| skewed(&game.0, &game.0.view(state, seat));
            if seat == 2 { solver.random(seat) } else { solver.mixed_strategy(seat, strategy) }
        });
        let lost = face_up.solve().unwrap().shares()[0] - solution.shares()[0];
        assert!(lost > -1e-12, "seeing everything cannot be worse");
        hurt_by_secrets += usize::from(lost > 1e-6);
    }
    assert!(
        checked > 300 && hurt_by_secrets > 10,
        "{checked} responses checked, {hurt_by_secrets} games with secrets"
    );
}

#[test]
fn no_pure_strategy_gains_more_than_the_tolerance_against_an_equilibrium() {
    let (mut checked, mut mixed) = (0, 0);
    for game in sample(TWO_SEATS, 400).into_iter().filter(|game| game.seats == 2) {
        let solution = HiddenSolver::new(game.clone()).tolerance(1e-6).solve().unwrap();
        let gains = solution.best_responses().iter().sum::<f64>() - 1.0;
        assert!(gains / 2.0 <= 1e-6);
        assert_near(solution.exploitability(), gains / 2.0, 1e-12);
        checked += check(&game, &solution);
        let face_up = Solver::new(FaceUp(game)).solve().unwrap();
        mixed += usize::from((face_up.shares()[0] - solution.shares()[0]).abs() > 1e-3);
    }
    assert!(checked > 200 && mixed > 20, "{checked} responses checked, {mixed} games with secrets");
}

/// Games for two in which most moves are simultaneous, and the rest are open.
fn sealed(features: Features, count: usize) -> impl Iterator<Item = Tabular> {
    sample(features, count).into_iter().filter(|game| game.seats == 2).map(|mut game| {
        for node in &mut game.nodes {
            if let Node::Move(_, kind @ (Kind::DrawCard | Kind::Seal | Kind::Reveal), _) = node {
                *kind = Kind::Simultaneous;
            }
        }
        game
    })
}

#[test]
fn no_strategy_that_remembers_everything_gains_against_sealed_rounds_solved_by_position() {
    let (mut checked, mut mixed) = (0, 0);
    for game in sealed(TWO_SEATS, 600) {
        let solver = HiddenSolver::new(game.clone());
        let solution = solver.solve().unwrap();
        if solution.iterations() == 0 {
            assert!(solution.exploitability() < 1e-12);
            checked += check(&game, &solution);
            mixed += usize::from(
                solution.strategies().any(|(_, mix)| mix.iter().all(|(_, chance)| *chance < 1.0)),
            );
            let response = solver.mixed_strategy(1, skewed).solve().unwrap();
            assert_near(response.shares()[0], response.best_responses()[0], 1e-12);
            check(&game, &response);
        }
    }
    assert!(checked > 150 && mixed > 50, "{checked} responses checked, {mixed} games with a mix");
}

/// The first seat's share in each node after many more rounds, if play that is still running then is worth `unended`.
///
/// A simultaneous move here goes by the sum of the bids, so an even mix is optimal for both seats.
fn iterate(game: &Tabular, unended: f64) -> f64 {
    let mut values = vec![unended; game.nodes.len()];
    let mean = |chance: &Chance, values: &[f64]| {
        falls(chance).iter().map(|fall| fall.1 * values[fall.0]).sum::<f64>()
    };
    for index in (0..values.len()).cycle().take(20_000) {
        values[index] = match &game.nodes[index] {
            Node::End(parts) => f64::from(parts[0]) / 12.0,
            Node::Move(seat, kind, chances) => {
                let each = chances.iter().map(|chance| mean(chance, &values));
                match (kind, seat) {
                    (Kind::Simultaneous, _) => each.sum::<f64>() / chances.len() as f64,
                    (_, 0) => each.fold(0.0, f64::max),
                    _ => each.fold(1.0, f64::min),
                }
            }
        };
    }
    mean(&game.start, &values)
}

#[test]
fn sealed_rounds_that_repeat_agree_with_plain_iteration() {
    let mut solved = 0;
    for game in sealed(Features { cycles: true, ..TWO_SEATS }, 400) {
        match HiddenSolver::new(game.clone()).solve() {
            Ok(solution) => {
                for unended in [0.0, 1.0] {
                    assert_near(solution.shares()[0], iterate(&game, unended), solution.error_bound() + 1e-9);
                }
                let repeats = Graph::of(&game, &[]).longest().is_none();
                let with_rule = HiddenSolver::new(game).draws(Draws::default().on_repetition(2));
                assert_eq!(with_rule.solve().err(), repeats.then_some(HiddenError::Repeats));
                solved += usize::from(repeats);
            }
            Err(error) => assert_eq!(error, HiddenError::Repeats),
        }
    }
    assert!(solved > 50, "{solved}");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn on_open_games_cfr_agrees_with_the_exact_solver(game in games(TWO_SEATS)) {
        let found = HiddenSolver::new(FaceUp(game.clone())).tolerance(1e-6).solve().unwrap();
        let exact = Solver::new(FaceUp(game.clone())).solve().unwrap();
        assert_near(found.shares()[0], exact.shares()[0], found.error_bound() + 1e-12);
        prop_assert!(found.error_bound() <= 2e-6);

        // The scores' sum varies, so only one seat plays its best.
        let scored = Scored { game, takes_totals: false };
        let found = (1..scored.seats()).fold(HiddenSolver::new(scored.clone()), HiddenSolver::random).solve().unwrap();
        let exact = (1..scored.seats()).fold(Solver::new(scored), Solver::random).solve().unwrap();
        assert_near(found.scores().unwrap()[0], exact.scores().unwrap()[0], 1e-9);
    }

    #[test]
    fn the_solutions_player_gets_its_share_at_a_table(game in games(TWO_SEATS), seed: u64) {
        const GAMES: u64 = 1000;
        let solution = HiddenSolver::new(game.clone()).solve().unwrap();
        let simulation = Simulation::new(game.clone(), GAMES).workers(Workers::new(1));
        let share = simulation.run(seed, || vec![solution.player(); game.seats]).unwrap()[0].mean();
        let mean = solution.shares()[0];
        assert_near(share, mean, 5.0 * ((mean * (1.0 - mean)).abs() / GAMES as f64).sqrt() + 3.0 / GAMES as f64);
    }

    #[test]
    fn a_game_is_refused_exactly_if_a_position_can_repeat(game in games(Features { secrets: false, ..Features::ALL })) {
        let solver = (0..game.seats).fold(HiddenSolver::new(game.clone()), HiddenSolver::random);
        let can_repeat = Graph::of(&game, &[]).longest().is_none();
        prop_assert_eq!(solver.solve().err(), can_repeat.then_some(HiddenError::Repeats));
    }
}
