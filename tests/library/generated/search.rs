//! The search players and the proof by search, against the plain recursion and the exact solver.

use proptest::prelude::*;
use tabletop::analysis::{MAX_STATES, Solver, Termination, Verdict, successors};
use tabletop::dice::Seeded;
use tabletop::players::{Mcts, Minimax};
use tabletop::{Game, Imagine, Player, Seat, Status, Table, Turn};

use super::game::{Chance, FaceUp, Kind, Node, State, Tabular};
use super::generator::Features;
use super::reference::Graph;
use super::scored::Scored;
use super::{ACYCLIC, games, sample};
use crate::{assert_near, seeded};

type Evaluation<G> = fn(&G, &<G as Game>::State, Seat) -> f64;

/// Any fixed function will do.
fn evaluate(_: &FaceUp, state: &State, seat: Seat) -> f64 {
    ((7 * state.node + 3 * usize::from(state.cards[0]) + seat) % 11) as f64 / 10.0
}

fn legal_actions<G: Game>(game: &G, state: &G::State) -> Vec<G::Action> {
    let mut legal = Vec::new();
    game.legal_actions(state, &mut legal);
    legal
}

/// Expectiminimax without pruning or a table, for `seat` against all the others.
fn plain<G: Game>(game: &G, state: &G::State, seat: Seat, depth: u16, evaluate: Evaluation<G>) -> f64 {
    match game.status(state) {
        Status::Over(outcome) => outcome.payoffs()[seat],
        Status::ToMove(_) if depth == 0 => evaluate(game, state, seat),
        Status::ToMove(mover) => {
            let legal = legal_actions(game, state);
            let values = legal.iter().map(|action| plain_after(game, state, action, seat, depth, evaluate));
            values.reduce(if mover == seat { f64::max } else { f64::min }).unwrap()
        }
    }
}

fn plain_after<G: Game>(
    game: &G,
    state: &G::State,
    action: &G::Action,
    seat: Seat,
    depth: u16,
    evaluate: Evaluation<G>,
) -> f64 {
    let results = successors(game, state, action).unwrap();
    results.iter().map(|(next, chance)| chance * plain(game, next, seat, depth - 1, evaluate)).sum()
}

fn check_minimax<S, G: Game<State = S, View = S>>(
    game: &G,
    state: &S,
    player: &Minimax<G>,
    depth: u16,
    evaluate: Evaluation<G>,
) {
    let Status::ToMove(seat) = game.status(state) else { return };
    let (choice, wanted) = (player.analyse(game, state).unwrap(), plain(game, state, seat, depth, evaluate));
    choice.payoff.into_iter().for_each(|payoff| assert_near(payoff, wanted, 1e-9));
    assert_near(plain_after(game, state, &choice.action, seat, depth, evaluate), wanted, 1e-9);
    assert_eq!(player.analyse(game, state), Some(choice));
}

/// The same game, but every roll has its first result, and no card is drawn.
fn without_chance(mut game: Tabular) -> Tabular {
    let fix = |chance: &mut Chance| {
        let (Chance::Roll(nodes) | Chance::Draw(nodes) | Chance::Weighted(_, nodes)) = chance;
        *chance = Chance::Roll(vec![nodes[0]]);
    };
    fix(&mut game.start);
    for node in &mut game.nodes {
        if let Node::Move(_, kind, chances) = node {
            *kind = if *kind == Kind::DrawCard { Kind::Simultaneous } else { *kind };
            chances.iter_mut().for_each(fix);
        }
    }
    game
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn minimax_equals_the_plain_recursion(
        (game, depth) in prop_oneof![(games(Features::ALL), 1..=4u16), (games(Features::ALL).prop_map(without_chance), 1..=8u16)],
    ) {
        let (face_up, scored) = (FaceUp(game.clone()), Scored { game: game.clone(), takes_totals: false });
        for state in Graph::of(&game, &[]).states.iter().take(4) {
            check_minimax(&face_up, state, &Minimax::depth(depth).evaluation(evaluate), depth, evaluate);
            check_minimax(&face_up, state, &Minimax::depth(depth), depth, |game, _, _| 1.0 / game.seats().max(2) as f64);
            check_minimax(&scored, &(state.clone(), [0; 4]), &Minimax::depth(depth), depth, |_, _, _| 0.0);
        }
    }
}

#[test]
fn a_proof_agrees_with_the_exact_solver() {
    let mut games = sample(Features { max_seats: 2, any_sum: false, ..ACYCLIC }, 200);
    games.retain(|game| game.seats == 2);
    assert!(games.len() > 70, "only {} games are for two", games.len());
    for game in games.into_iter().map(without_chance) {
        let solver = Solver::new(FaceUp(game.clone()));
        let exact = solver.solve().unwrap();
        for solver in [solver.clone(), solver.evaluation(evaluate).max_states(2)] {
            assert_near(solver.search().unwrap().shares()[0], exact.shares()[0], 1e-12);
        }
        let start = (game.initial_state(&mut Seeded::new(0)), [0; 4]);
        let solver = Solver::new(Scored { game, takes_totals: false }).at(start);
        assert_near(
            solver.search().unwrap().scores().unwrap()[0],
            solver.solve().unwrap().scores().unwrap()[0],
            1e-12,
        );
    }
}

#[test]
fn mcts_with_a_large_budget_picks_a_best_action() {
    let cyclic = Features { max_seats: 2, any_sum: false, rare_exits: false, secrets: false, cycles: true };
    for (features, within) in [(ACYCLIC, 1e-9), (cyclic, 0.03)] {
        let (mut choices, dice) = (0, &mut Seeded::new(1));
        // Where the sum varies or more than two play, a seat's choice among equals matters to the others.
        for game in sample(features, 150)
            .into_iter()
            .filter(|game| game.seats == 1 || game.seats == 2 && game.has_constant_sum())
        {
            let face_up = FaceUp(game.clone());
            // A playout cannot value play that never ends.
            if Termination::of(&face_up, MAX_STATES).verdict() == Verdict::CanStall {
                continue;
            }
            let solution = Solver::new(face_up.clone()).solve().unwrap();
            for state in Graph::of(&game, &[]).states.iter().take(3) {
                let (Status::ToMove(seat), Some(values)) = (game.status(state), solution.actions(state))
                else {
                    continue;
                };
                let legal = legal_actions(&game, state);
                let chosen =
                    Mcts::playouts(10_000).choose(Turn::new(&face_up, seat, state, &legal, dice)).unwrap();
                assert_near(
                    values[usize::from(chosen)].1,
                    values.iter().map(|value| value.1).fold(0.0, f64::max),
                    within,
                );
                choices += usize::from(legal.len() > 1);
            }
        }
        assert!(choices > 40, "only {choices} choices were checked");
    }
}

/// How much a seat gains by search when all follow `policy`, on the same deals, with the standard error of that.
fn gain_by_search<G: Imagine<Action = u8>>(
    game: &G,
    seat: Seat,
    policy: fn(&G, &G::State, &[u8]) -> u8,
) -> [f64; 2] {
    const GAMES: u32 = 60;
    let mut searcher =
        Mcts::playouts(1000).playout_policy(move |game, state, legal, _| policy(game, state, legal));
    let mut share = |seed, searches: bool| {
        let mut table = Table::new(game.clone(), seed);
        while let Some(mover) = table.mover() {
            if searches && mover == seat {
                table.ask(&mut searcher).unwrap();
            } else {
                table.act(policy(game, table.state(), table.legal_actions())).unwrap();
            }
        }
        table.outcome().unwrap().shares()[seat]
    };
    let gains = Vec::from_iter((0..GAMES.into()).map(|seed| share(seed, true) - share(seed, false)));
    [gains.iter().sum(), gains.iter().map(|gain| gain * gain).sum::<f64>().sqrt()]
        .map(|sum| sum / f64::from(GAMES))
}

#[test]
fn mcts_is_at_least_as_good_as_its_policy() {
    // The policy reads the mover's card, so its moves give that away.
    fn policy(game: &Tabular, state: &State, legal: &[u8]) -> u8 {
        let Status::ToMove(mover) = game.status(state) else { panic!("the game is over") };
        legal[(state.node + usize::from(state.cards[mover])) % legal.len()]
    }
    let mut gains = Vec::new();
    for game in sample(ACYCLIC, 80) {
        gains.extend((0..game.seats).map(|seat| gain_by_search(&game, seat, policy)));
        // Face up, search proves best play, which need not exploit the policy in each seat alone.
        if game.seats == 1 || game.seats == 2 && game.has_constant_sum() {
            let gain = |seat| {
                gain_by_search(&FaceUp(game.clone()), seat, |game, state, legal| {
                    policy(&game.0, state, legal)
                })
            };
            gains.push(
                (0..game.seats)
                    .map(gain)
                    .fold([0.0; 2], |sum, gain| [sum[0] + gain[0], sum[1].hypot(gain[1])]),
            );
        }
    }
    assert!(gains.iter().all(|[gain, error]| *gain >= -3.0 * error), "{gains:?}");
    assert!(gains.iter().filter(|[gain, error]| *gain > 3.0 * error).count() > 20, "{gains:?}");
}
